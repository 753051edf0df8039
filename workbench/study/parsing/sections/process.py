"""Tasks, examples and simulators: the sections that say how a study is worked on and tested."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial
from pathlib import PureWindowsPath
from typing import Literal

from workbench.formulas.errors import FormulaError, quoted
from workbench.formulas.kinds import Kind
from workbench.formulas.parser import is_name
from workbench.formulas.quantity import ONE, Quantity
from workbench.formulas.turns import counted_like
from workbench.formulas.unit_text.units import convert, parse_quantity, parse_unit
from workbench.study.model import Example, Parameter, Simulator, SimulatorOutput, Task, Variable
from workbench.study.parsing.fields import Fields, require_known
from workbench.study.parsing.nodes import TextNode
from workbench.study.values import quantity_for

MAX_TIMEOUT_SECONDS = 7 * 24 * 3600
_KINDS: tuple[Literal["golden", "poison", "boundary"], ...] = ("golden", "poison", "boundary")
_STATUSES: tuple[Literal["pass", "fail"], ...] = ("pass", "fail")


def read_task(entry: Fields, known: Mapping[str, Collection[str]], owners: dict[tuple[str, str], str]) -> Task:
    """`known` gives the names that each key may list; `owners` remembers the task that each belongs to."""
    entry.expect("title", "text", "variables", "outputs", "constraints", "after", "parent")
    nouns = {"variables": "a variable", "outputs": "a derived value", "constraints": "a constraint"}
    listed = {key: entry.names(key, known[key], noun) for key, noun in nouns.items()}
    for key, names in listed.items():
        for name in names:
            if (owner := owners.setdefault((key, name), entry.name)) != entry.name:
                raise entry.error(f"{quoted(name)} already belongs to the task {quoted(owner)}.", key)
    return Task(
        name=entry.name,
        text=entry.text("text"),
        place=entry.place,
        title=entry.text("title"),
        variables=listed["variables"],
        outputs=listed["outputs"],
        constraints=listed["constraints"],
        after=entry.names("after", known["tasks"], "a task"),
        parent=entry.optional("parent", lambda name: require_known(name, known["tasks"], "a task")) or "",
    )


def read_example(entry: Fields, settable: Mapping[str, Parameter | Variable], constraints: Collection[str]) -> Example:
    """A bare number is in its name's own unit. Only a boundary example may choose what it expects."""
    entry.expect("kind", "constraint", "values", "expect", "text")
    entry.read("kind", str)
    kind = entry.one_of("kind", _KINDS, "golden")
    usual = _STATUSES[kind == "poison"]
    if (expect := entry.one_of("expect", _STATUSES, usual)) != usual and kind != "boundary":
        raise entry.error(f"A {kind} example must {usual}.", "expect")
    if kind != "golden" and not entry.has("constraint"):
        raise entry.error(f"A {kind} example must name its constraint.", "constraint")

    def value(name: str, text: str) -> Quantity:
        return quantity_for(settable[require_known(name, settable, "a variable or a parameter")], text, bare=True)

    return Example(
        name=entry.name,
        text=entry.text("text"),
        place=entry.place,
        kind=kind,
        constraint=entry.optional("constraint", lambda name: require_known(name, constraints, "a constraint")) or "",
        values={name: entry.parsed(n, "values", partial(value, name)) for name, n in entry.pairs("values").items()},
        expect=expect,
    )


def read_simulator(entry: Fields) -> Simulator:
    """Nothing is run, and no file is looked for. Its inputs are checked later, by `with_checked_inputs`."""
    entry.expect("command", "fmu", "plugin", "inputs", "outputs", "template", "files", "timeout", "options", "text")
    if sum(entry.has(key) for key in ("command", "fmu", "plugin")) != 1:
        raise entry.error("Give exactly one of 'command', 'fmu' and 'plugin'.")
    if entry.has("command") and (isinstance(entry.values["command"], TextNode) or not entry.items("command")):
        raise entry.error(
            "'command' is a list of arguments, as in [tool, -b, input.txt]. No shell reads it.", "command"
        )
    outputs = {}
    for name, node in entry.pairs("outputs").items():
        if not is_name(name):
            raise entry.error(f"{quoted(name)} cannot be used in a formula. Use letters, digits and _.", "outputs")
        output = entry.inner(node).expect("unit", "key", "pattern", short="unit")
        unit = output.optional("unit", parse_unit) or ONE
        outputs[name] = SimulatorOutput(unit, output.text("key"), output.optional("pattern", _pattern) or "")
    if not outputs:
        raise entry.error("'outputs' must name each result with its unit.", "outputs")
    options = {name: entry.parsed(node, "options", str) for name, node in entry.pairs("options").items()}
    _check_keys_of_kind(entry, options, outputs.values())
    return Simulator(
        name=entry.name,
        text=entry.text("text"),
        place=entry.place,
        inputs={name: entry.parsed(node, "inputs", parse_unit) for name, node in entry.pairs("inputs").items()},
        outputs=outputs,
        command=entry.each("command", str),
        fmu=entry.text("fmu"),
        plugin=entry.text("plugin"),
        template=entry.text("template"),
        files=entry.each("files", str),
        timeout=entry.optional("timeout", _seconds) or 60.0,
        options=options,
    )


def _check_keys_of_kind(entry: Fields, options: Mapping[str, str], outputs: Collection[SimulatorOutput]) -> None:
    if entry.has("command"):
        known = ["environment", "result"]
    elif entry.has("fmu"):
        known = ["environment", "stop_time", "step", *(f"input.{name}" for name in entry.pairs("inputs"))]
    else:
        known = list(options)
    for name, value in options.items():
        entry.parsed(TextNode(entry.line, name), "options", lambda n: require_known(n, known, "an option of this tool"))
        if entry.has("fmu") and name in ("stop_time", "step"):
            entry.parsed(TextNode(entry.line, value), "options", lambda t: convert(parse_quantity(t), parse_unit("s")))
    if not entry.has("command") and any(output.pattern for output in outputs):
        raise entry.error("Only a command's outputs are found by a pattern. Use 'key'.", "outputs")
    if PureWindowsPath(entry.text("template")).anchor:
        raise entry.error("Give the template's path from the study's folder.", "template")
    result = PureWindowsPath(options.get("result", "") if entry.has("command") else "")
    if result.anchor or ".." in result.parts:
        raise entry.error("'result' must name a file within the tool's working folder.", "options")


def _pattern(text: str) -> str:
    try:
        pattern = re.compile(text)
    except (re.error, RecursionError, OverflowError) as error:
        raise FormulaError(f"The pattern is not a regular expression: {error}.") from None
    if not pattern.groups or pattern.groupindex.get("unit") == 1:
        raise FormulaError(r"The pattern's first brackets must hold the number, as in 'gain = (\S+)'.")
    return text


def with_checked_inputs(entry: Fields, simulator: Simulator, kinds: Mapping[str, Kind]) -> Simulator:
    """The simulator, with `1/min` read as turns where a rotation is sent in it, and the reverse.

    Raises StudyError unless each input is among `kinds`, and can be sent in the unit that the tool expects.
    """
    inputs = {}
    for name, wanted in simulator.inputs.items():
        entry.parsed(TextNode(entry.line, name), "inputs", lambda n: require_known(n, kinds, "defined"))
        unit = kinds[name].unit
        if unit.dimension != wanted.dimension or {unit.flavour, wanted.flavour} == {"rotation", "frequency"}:
            cause = f"{name} is in {unit.text or 'no unit'}, and cannot be sent in {wanted.text or 'no unit'}."
            raise entry.error(cause, "inputs")
        inputs[name] = counted_like(wanted, kinds[name])
    return replace(simulator, inputs=inputs)


def _seconds(text: str) -> float:
    seconds = convert(parse_quantity(text), parse_unit("s")).number
    if not 0 < seconds <= MAX_TIMEOUT_SECONDS:
        raise FormulaError("The time-out must be above 0 and at most 7 days.")
    return float(seconds)
