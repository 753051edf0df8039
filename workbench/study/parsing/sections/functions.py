"""The study's own functions."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from functools import partial
from graphlib import CycleError, TopologicalSorter

from workbench.formulas import templates, tree
from workbench.formulas.errors import UndefinedName, quoted, suggestion
from workbench.formulas.functions import RESERVED
from workbench.formulas.parser import parse_template
from workbench.formulas.templates import FunctionBody, StudyDefinitions
from workbench.study.errors import Fault
from workbench.study.keys import split_signature
from workbench.study.model import Function
from workbench.study.parsing.fields import Fields, collecting
from workbench.study.parsing.nodes import TextNode


def read_functions(
    entries: Mapping[str, Fields], definitions: StudyDefinitions, names: Collection[str], faults: list[Fault]
) -> dict[str, Function]:
    """Read the functions and add them to `definitions`. `names` are the values that a body may read."""
    heads: dict[str, tuple[Fields, tuple[str, ...]]] = {}
    bodies: dict[str, FunctionBody | None] = {key.partition("(")[0].strip(): None for key in entries}
    definitions.functions = bodies
    for entry in entries.values():
        with collecting(faults):
            name, arguments = _signature(entry, definitions)
            if name in heads:
                raise entry.error(f"The name is taken by the {heads[name][0].entry} on line {heads[name][0].line}.")
            heads[name] = entry, arguments
    functions = {}
    for name, (entry, arguments) in heads.items():
        with collecting(faults):
            functions[name] = _read(entry, name, arguments, definitions)
    for cycle in _cycles(functions):
        path = " → ".join(cycle[:12])
        cause = f"A function cannot call itself: {path}. For a value that depends on itself, use an unknown."
        faults += heads[cycle[0]][0].error(cause, "formula").faults
        for name in cycle[1:]:
            del functions[name]
    for name, function in functions.items():
        with collecting(faults):
            bodies[name] = heads[name][0].read("formula", partial(_defined, function.body, definitions, names))
    return functions


def calls_in(body: FunctionBody) -> set[str]:
    """The study's own functions that a body calls directly, in any branch."""
    return {node.function for node in templates.walk(body.formula) if isinstance(node, templates.Applied)}


def _signature(entry: Fields, definitions: StudyDefinitions) -> tuple[str, tuple[str, ...]]:
    name, arguments = entry.parsed(TextNode(entry.line, entry.name), "", split_signature)
    if name in RESERVED or name in tree.KEYWORDS:
        raise entry.error("This word is part of the formula language. Choose another name.")
    if name in definitions.tables:
        raise entry.error("A table has this name. Choose another.")
    return name, arguments


def _read(entry: Fields, name: str, arguments: tuple[str, ...], definitions: StudyDefinitions) -> Function:
    entry.expect("formula", "text", short="formula")
    return Function(
        name=name,
        text=entry.text("text"),
        place=entry.place,
        key=entry.name,
        body=FunctionBody(arguments, entry.read("formula", lambda text: parse_template(text, definitions))),
        formula=entry.text("formula"),
    )


def _defined(body: FunctionBody, definitions: StudyDefinitions, names: Collection[str], _text: str) -> FunctionBody:
    """The body, if all the names that it reads exist. Their units are checked at each call."""
    nodes = list(templates.walk(body.formula))
    local = {*body.arguments, *definitions.sets, *definitions.faulty}
    local.update(clause.index for node in nodes if isinstance(node, templates.Aggregate) for clause in node.clauses)
    local.update(
        item.id for n in nodes if isinstance(n, templates.Listed) for item in n.items if isinstance(item, tree.Name)
    )
    if definitions.faulty:  # a faulty set's members are not known
        local.update(
            i.id for n in nodes if isinstance(n, templates.Indexed) for i in n.indices if isinstance(i, tree.Name)
        )
    for node in nodes:
        match node:
            case tree.Name(name) | tree.Attribute(name) | templates.Indexed(name):
                if not any(name in known for known in (local, names, definitions.families, definitions.labels)):
                    hint = suggestion(name, [*local, *names])
                    raise UndefinedName(f"{quoted(name)} is not defined.{hint}", node.span)
    return body


def _cycles(functions: Mapping[str, Function]) -> Iterator[list[str]]:
    graph = {name: sorted(calls_in(function.body)) for name, function in functions.items()}
    while True:
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as error:
            yield (cycle := error.args[1][::-1])
            for name in cycle[1:]:
                del graph[name]
        else:
            return
