"""What the unfinished word in a formula could become."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from workbench.editing.entries import entries_of
from workbench.editing.families import WrittenFamilies
from workbench.editing.yaml_text.document import mapping_of, text_of
from workbench.formulas.functions import FUNCTIONS
from workbench.formulas.parser import IDENTIFIER
from workbench.formulas.templates import AGGREGATES
from workbench.formulas.unit_text.units import COMMON_UNITS
from workbench.study.keys import split_key
from workbench.study.model import Study

_OPEN_BRACKET = re.compile(rf"(?:(?<![\w.])({IDENTIFIER}))?\[([^\[\]]*)$")
_ATTRIBUTE = re.compile(rf"(?<![\w.])({IDENTIFIER})\[[^\[\]]*\]\.(\w*)$")
_WORD = re.compile(rf"(?<![\w.]){IDENTIFIER}(?:\.\w*)?$")
_BINDER = re.compile(rf"({IDENTIFIER})\s+in\b")
_DOMAIN = re.compile(r"\w\s+in\s+(\w*)$")
_NEW_INDEX = re.compile(r"[\w)\]]\s+for\s+\w*(?:\s+in?)?$")
_NOUNS = {"variables": "variable", "unknowns": "unknown", "derived": "derived", "parameters": "parameter"}


class Completion(NamedTuple):
    text: str
    note: str = ""
    closing: str = ""
    """What follows it, unless that is there already."""


def completions(
    study: Study, known: WrittenFamilies, before: str, after: str = "", local: Collection[str] = ()
) -> tuple[int, list[Completion]]:
    """Where the unfinished word before the cursor starts, and what it could become. A finished word has none.

    `local` are the indices or the arguments in the row's name.
    """
    tail, local = before[-200:], [*local, *_BINDER.findall(before + after)]
    if (found := _OPEN_BRACKET.search(tail)) and (not found[1] or found[1] in local):
        names = (*study.variables, *study.unknowns, *study.derived, *study.parameters)
        units = dict.fromkeys(filter(None, (*(study.unit_of(name).text for name in names), *COMMON_UNITS)))
        word = found[2]
        offers = [Completion(unit, closing="]") for unit in units if unit.startswith(word)]
        return len(before) - len(word), sorted(offers, key=lambda offer: offer.text != word)
    if found:
        word = re.split(r"\W", found[2])[-1]
        offers = [each for each in _indices(known, found[1], found[2].count(","), local) if each.text.startswith(word)]
        return len(before) - len(word), sorted(offers, key=lambda offer: offer.text != word)
    if found := _ATTRIBUTE.search(tail):
        word, possible = found[2], list(_attributes(known, found[1]))
    elif found := _DOMAIN.search(tail):
        word, possible = found[1], [Completion(name, "set") for name in known.sets]
    elif (found := _WORD.search(tail)) and found[0] not in ("and", "or", "not", "for") and not _NEW_INDEX.search(tail):
        word, possible = found[0], [*map(Completion, local), *_names(study, known)]
    else:
        return 0, []
    if any(each.text == word and not each.closing for each in possible):
        return 0, []
    folded = word.casefold()
    offers = [each for each in possible if each.text.casefold().startswith(folded)]
    offers += [each for each in possible if len(word) > 1 and each.text.casefold().find(folded) > 0]
    return len(before) - len(word), sorted(offers, key=lambda offer: offer.text != word)


def _names(study: Study, known: WrittenFamilies) -> Iterator[Completion]:
    """As written, so that an entry that still has an error is offered too."""
    seen = set()
    for section, noun in _NOUNS.items():
        for key in known.keys(section):
            if (name := split_key(key).name) not in seen:
                seen.add(name)
                first = next((each.name for each in known.members(key)), key)
                unit = study.unit_of(first).symbol if first in getattr(study, section) else ""
                if name == key and key in study.variables and study.variables[key].catalogue:
                    yield from (each._replace(text=f"{name}.{each.text}") for each in _attributes(known, name))
                else:
                    yield Completion(name, f"{noun}  {unit}", "[" * (name != key))
    yield from (Completion(name, f"simulated  {study.unit_of(name).symbol}") for name in study.simulated)
    for name, table in {split_key(name).name: table for name, table in study.tables.items()}.items():
        inputs = ", ".join(axis.unit.symbol or "1" for axis in table.axes)
        note = f"{'map' if table.axes[1:] else 'table'}({inputs})  {table.output_unit.symbol}"
        yield Completion(name, note, "(" if name in study.tables else "[")
    yield from (Completion(known.bare("functions", key), key, "(") for key in known.keys("functions"))
    yield from (Completion(name, f"{each.usage}  {each.summary}"[:60], "(") for name, each in FUNCTIONS.items())
    yield from (Completion(name, f"{name}(x[i] for i in a set)", "(") for name in AGGREGATES if name not in FUNCTIONS)
    yield Completion("if", "if(condition, then, otherwise)", "(")
    yield Completion("pi")


def _indices(known: WrittenFamilies, family: str, place: int, local: Collection[str]) -> Iterator[Completion]:
    keys = (key for section in (*_NOUNS, "tables") for key in known.keys(section) if split_key(key).name == family)
    members = [each.members for key in keys for each in known.members(key) if place < len(each.members)]
    closing = ", " if members and place + 1 < len(members[0]) else "]"
    yield from (Completion(index, "index", closing) for index in dict.fromkeys(local))
    yield from (Completion(name, "member", closing) for name in dict.fromkeys(str(each[place]) for each in members))


def _attributes(known: WrittenFamilies, variable: str) -> Iterator[Completion]:
    for document in known.documents:
        for key, fields in entries_of(document, "variables").items():
            for source in known.documents if split_key(key).name == variable else ():
                units = mapping_of(source.get("catalogues", text_of(fields.get("catalogue")), "units"))
                yield from (Completion(name, "" if unit == "1" else text_of(unit)) for name, unit in units.items())
