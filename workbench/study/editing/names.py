"""Where a name is used, and renaming or deleting it everywhere."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Literal

from workbench.formulas.parser import Token, is_name, tokens
from workbench.formulas.tree import FUNCTIONS
from workbench.study.editing import entries
from workbench.study.editing.document import Document, EditError, Value, list_of, mapping_of, text_of, with_key
from workbench.study.editing.entries import FORMULA_NAMES, Fields, long_form, with_fields

_How = Literal["formula", "call", "list", "keys"]
_Link = tuple[str, str, _How]
_SINGLE = ("objective", "cost")
_FORMULAS = (
    ("derived", "formula"),
    ("constraints", "assert"),
    ("cost", "formula"),
    *(("objective", sense) for sense in ("minimise", "maximise", "minimize", "maximize")),
)
_OF_VALUES: tuple[_Link, ...] = (
    *((section, field, "formula") for section, field in _FORMULAS),
    ("cases", "values", "keys"),
    ("simulators", "inputs", "keys"),
    ("tasks", "variables", "list"),
    ("tasks", "outputs", "list"),
    ("examples", "values", "keys"),
)
_OF_REQUIREMENTS: tuple[_Link, ...] = (
    ("constraints", "after", "list"),
    ("unchecked", "after", "list"),
    ("tasks", "constraints", "list"),
    ("examples", "constraint", "list"),
)
_LINKS: Mapping[str, tuple[_Link, ...]] = {
    **dict.fromkeys(("parameters", "variables", "derived"), _OF_VALUES),
    **dict.fromkeys(("constraints", "unchecked"), _OF_REQUIREMENTS),
    "tables": tuple((section, field, "call") for section, field in _FORMULAS),
    "catalogues": (("variables", "catalogue", "list"),),
    "cases": (("constraints", "cases", "list"),),
    "tasks": (("tasks", "after", "list"), ("tasks", "parent", "list")),
}
"""For the names of each section, the fields that can refer to them."""


@dataclass(frozen=True, slots=True)
class Use:
    section: str
    name: str
    field: str
    text: str


def uses_of(document: Document, section: str, name: str) -> tuple[Use, ...]:
    return tuple(
        Use(where, user, field, text_of(value))
        for where, field, how in _LINKS.get(section, ())
        for user, entry in _entries(document.data, where).items()
        if (value := long_form(where, entry).get(field)) and _renamed(value, how, name, "") != value
    )


def rename_everywhere(document: Document, section: str, old: str, new: str) -> Document:
    if new == old:
        return document
    entries.require_free(new, entries.names_beside(document, section))
    if section in FORMULA_NAMES and (not is_name(new) or (section == "tables" and new in FUNCTIONS)):
        raise EditError(f"{new} cannot be used in a formula. Use letters, digits and _, starting with a letter.")
    if tool := next((use.name for use in uses_of(document, section, old) if use.section == "simulators"), None):
        raise EditError(f"The simulator {tool} knows {old} by that name, so renaming it here would break the tool.")
    data = {**document.data, section: with_key(mapping_of(document.get(section)), old, new)}
    for where, field, how in _LINKS.get(section, ()):
        _rewrite(data, where, field, partial(_renamed, how=how, old=old, new=new))
    return document.holding(data)


def delete_everywhere(document: Document, section: str, names: Collection[str]) -> Document:
    """Delete entries, with their examples and their places in tasks and cases.

    Whatever would change its meaning without them, such as a formula, is left to show an error.
    """
    document = entries.remove_entries(document, section, names)
    if section == "constraints":
        examples = entries.entries_of(document, "examples").items()
        if orphans := [name for name, fields in examples if text_of(fields.get("constraint")) in names]:
            document = entries.remove_entries(document, "examples", orphans)

    def without(value: Value) -> Value:
        if isinstance(value, Mapping):
            return {key: item for key, item in value.items() if key not in names}
        if isinstance(value, str):
            return "" if value in names else value
        return [item for item in value if text_of(item) not in names]

    data = dict(document.data)
    for where, field, _ in _LINKS.get(section, ()):
        if where in ("tasks", "cases", "examples") or field == "after":
            _rewrite(data, where, field, without)
    return document.holding(data)


def rename_attribute(document: Document, catalogue: str, old: str, new: str) -> Document:
    """Rename a catalogue's column, in its items and in the formulas that read it."""
    choosers, data = _choosers(document, catalogue), dict(document.data)

    def read_from_catalogue(found: list[Token], index: int) -> bool:
        return index > 1 and found[index - 1].kind == "." and found[index - 2].text in choosers

    for where, field in _FORMULAS:
        _rewrite(data, where, field, lambda value: _respelt(value, old, new, read_from_catalogue))
    document, path = document.holding(data), ("catalogues", catalogue)
    items = mapping_of(document.get(*path, "items"))
    document = document.rename((*path, "units", old), new)
    return document.update((*path, "items"), {k: with_key(mapping_of(v), old, new) for k, v in items.items()})


def rename_item(document: Document, catalogue: str, old: str, new: str) -> Document:
    """Rename one of a catalogue's choices, in the starts and the examples that name it too."""
    document = document.rename(("catalogues", catalogue, "items", old), new)
    for variable in _choosers(document, catalogue):
        examples = [("examples", name, "values", variable) for name in mapping_of(document.get("examples"))]
        for path in (("variables", variable, "start"), *examples):
            if document.get(*path) == old:
                document = document.set(path, new)
    return document


def as_identifier(text: str) -> str:
    """A heading such as `Target speed` as a name that formulas can use."""
    name = re.sub(r"[\s\-]+", "_", text.strip())
    return name if is_name(name) else text.strip()


def _choosers(document: Document, catalogue: str) -> list[str]:
    variables = entries.entries_of(document, "variables")
    return [name for name, fields in variables.items() if fields.get("catalogue") == catalogue]


def _entries(data: Mapping[str, Value], section: str) -> Mapping[str, Value]:
    if section in _SINGLE:
        return {section: data[section]} if section in data else {}
    return mapping_of(data.get(section))


def _rewrite(data: dict[str, Value], section: str, field: str, change: Callable[[Value], Value]) -> None:
    def changes() -> Iterator[tuple[str, Value]]:
        for name, entry in _entries(data, section).items():
            fields: Fields = long_form(section, entry)
            if field in fields and (new := change(fields[field])) != fields[field]:
                yield name, with_fields(section, entry, {field: new})

    if changed := dict(changes()):
        data[section] = changed[section] if section in _SINGLE else {**mapping_of(data[section]), **changed}


def _renamed(value: Value, how: _How, old: str, new: str) -> Value:
    if how == "keys":
        return with_key(value, old, new) if isinstance(value, Mapping) else value
    if how == "list":
        if isinstance(value, str):
            return new if value == old else value
        return [new if item == old else item for item in list_of(value)]

    def meant(found: list[Token], index: int) -> bool:
        return (found[index + 1].kind == "(") == (how == "call") and found[index - 1].kind != "."

    return _respelt(value, old, new, meant)


def _respelt(formula: Value, old: str, new: str, meant: Callable[[list[Token], int], bool]) -> Value:
    """Only whole names change: not a unit, a function or an attribute that is spelt the same."""
    if not isinstance(formula, str) or old not in formula:
        return formula
    found = tokens(formula)
    for index, token in reversed(list(enumerate(found))):
        if token.kind == "name" and token.text == old and meant(found, index):
            formula = formula[: token.span[0]] + new + formula[token.span[1] :]
    return formula
