"""Units as they were typed: those with several sizes, look-alikes, and values given on the wrong scale."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from workbench.formulas import tree
from workbench.formulas.errors import FormulaError
from workbench.formulas.full_width import plain_width
from workbench.formulas.quantity import ONE, Unit
from workbench.formulas.tree import Span
from workbench.formulas.unit_list import ABSOLUTE
from workbench.formulas.unit_text.unit_names import ATMOSPHERE_NOTE
from workbench.formulas.unit_text.unit_questions import UnitQuestion, may_be_asked_about, question_about, words_of
from workbench.formulas.unit_text.units import KELVIN, NUMBER, PASCAL, parse_unit
from workbench.study.doubts.doubt import Doubt, Remedy, Rewrite
from workbench.study.doubts.levels import names_a_difference
from workbench.study.doubts.model import ExaminedStudy
from workbench.study.doubts.written import Scalar, Written
from workbench.study.keys import names_meant
from workbench.study.model import Variable
from workbench.wording import some_names

_IN_FORMULA = re.compile(rf"(?<![\w.]){NUMBER}\s*\[\s*([^\[\]]+?)\s*\]")
_IN_VALUE = re.compile(rf"\s*(?:±|\+/?-)?\s*[-+−–]?{NUMBER}(?![0-9.])\s*\[?\s*([^\[\]]+?)\s*\]?\s*$")
_WHOLE = re.compile(r"\s*(\S.*?)\s*$")
_NAME = re.compile(r"[^\W\d]\w*")
_THERMAL = re.compile(r"temp|^t\b|ambient|junction|温")
_STEPS = ("tolerance", "tolerances", "finest")
_MOST_NAMED = 3


@dataclass(frozen=True, slots=True)
class _Use:
    """A unit's text at one place in the file."""

    entry: Written
    scalar: Scalar
    span: Span

    @property
    def unit(self) -> str:
        return self.scalar.text[slice(*self.span)]

    @property
    def name(self) -> str:
        """The name of the quantity that has the unit: the entry's, or that of an attribute, an output or a setting."""
        path, section = self.scalar.path, self.entry.section
        if section in ("cases", "examples", "simulators") or (section == "catalogues" and path[2] == "units"):
            return str(path[3]) if path[3:] else ""
        return str(path[-1]) if section == "catalogues" else self.entry.key


def of_study(model: ExaminedStudy) -> Iterator[Doubt]:
    """One doubt for each unit that is asked about, however often it is used, since it must be mended everywhere."""
    asked: dict[tuple[str, UnitQuestion], list[_Use]] = {}
    names = _Names(model)
    for entry in model.written.values():
        for use in _uses(entry):
            question = names.question(use) if may_be_asked_about(use.unit) else None
            if question is None and use.scalar.role == "value" and use.scalar.field not in _STEPS:
                question = _other_scale(use.unit, names.member(use.name), model)
            if question and not model.is_meant(question.kind, entry.section, names.member(entry.key, entry.section)):
                asked.setdefault((entry.library, question), []).append(use)
    for (library, question), uses in asked.items():
        entries = tuple(dict.fromkeys((use.entry.section, use.entry.key) for use in uses))
        keys = [key for _, key in entries]
        who = some_names(keys, _MOST_NAMED)
        remedies = [
            Remedy(f"Write {each.unit}", _rewrites(uses, each.unit), each.meaning) for each in question.readings
        ]
        text = f"{who}{f' ({library})' * bool(library)}: {question}"
        yield Doubt(question.kind, *entries[0], text, () if library else tuple(remedies), entries, library)


def of_settings(model: ExaminedStudy, values: Mapping[str, str]) -> Iterator[Doubt]:
    """The doubts about the units of values typed for names. Unknown names and bare numbers raise none."""
    study = model.study
    for typed, text in values.items():
        name = names_meant(study, typed, "parameters", "variables")[0]
        entry = study.parameters.get(name) or study.variables.get(name)
        found = _IN_VALUE.match(plain_width(text))
        if not entry or not found or (isinstance(entry, Variable) and entry.labels):
            continue
        if question := about_typed(text, entry.unit, name) or _other_scale(found[1], name, model):
            yield Doubt(question.kind, model.section_of(name), name, f"{typed}={text}: {question}")


def about_typed(text: str, own: Unit, name: str) -> UnitQuestion | None:
    """What to ask about the unit of a value that is typed for something in the unit `own`."""
    found = _IN_VALUE.match(plain_width(text))
    # In its own unit it adds nothing to the study's doubt, and a coulomb or a farad that fits is one.
    return question_about(found[1], name) if found and found[1] not in (own.text, "C", "F") else None


def respelled(model: ExaminedStudy, name: str, new: str) -> Remedy | None:
    """Give a name another unit: in its entry, in cases and examples, and in the numbers that it is compared with."""
    if not (section := model.section_of(name)) or not (own := model.entry(section, name)):
        return None
    old, bare = model.study.unit_of(name).text, name.partition("[")[0]
    uses = [use for use in _uses(own) if use.scalar.role != "formula"]
    limit = rf"{NUMBER}\s*\[\s*{re.escape(old)}\s*\]"
    named = rf"(?<![\w.]){re.escape(bare)}(?:\[[^\]]*\])?"
    compared = re.compile(rf"\s*(?:-?{limit}\s*[<>=≤≥]+\s*)?{named}(?:\s*[<>=≤≥]+\s*-?{limit})?\s*")
    for entry in model.mentions.get(bare, ()):
        if entry.section in ("cases", "examples"):
            uses += [use for use in _uses(entry) if use.name.partition("[")[0] == bare]
        elif entry.section == "constraints" and section != "parameters":
            uses += [use for use in _uses(entry) if compared.fullmatch(use.scalar.text)]
    if any(use.entry.library for use in uses):
        return None
    return Remedy(f"Give {bare} in {new}", _rewrites([use for use in uses if plain_width(use.unit) == old], new))


def _uses(entry: Written) -> Iterator[_Use]:
    for scalar in entry.scalars():
        text = plain_width(scalar.text)
        if scalar.role == "formula":
            yield from (_Use(entry, scalar, found.span(1)) for found in _IN_FORMULA.finditer(text))
        elif (found := (_WHOLE if scalar.role == "unit" else _IN_VALUE).match(text)) and _unit(found[1]) is not ONE:
            yield _Use(entry, scalar, found.span(1))


def _rewrites(uses: Sequence[_Use], unit: str) -> tuple[Rewrite, ...]:
    texts: dict[Scalar, str] = {}
    for use in sorted(uses, key=lambda use: use.span, reverse=True):
        (start, end), text = use.span, texts.get(use.scalar, use.scalar.text)
        gap = " " * text[start - 1 : start].isdigit() if start else ""
        texts[use.scalar] = text[:start] + gap + unit + text[end:]
    return tuple(Rewrite(scalar.path, scalar.text, text) for scalar, text in texts.items())


@lru_cache(maxsize=4096)
def _unit(text: str) -> Unit:
    """ONE for what is no unit, such as the rest of a catalogue choice's name."""
    try:
        return ONE if text[0] in "eE" and text[1:].lstrip("+-").isdigit() else parse_unit(text)
    except FormulaError:
        return ONE


def _other_scale(text: str, name: str, model: ExaminedStudy) -> UnitQuestion | None:
    """A value is converted to its name's unit, which shifts it if only one of the two has an offset."""
    given = _unit(text)
    if given.dimension not in (KELVIN, PASCAL) or not model.section_of(name):
        return None
    own = model.study.unit_of(name)
    if own.dimension != given.dimension or bool(own.offset) == bool(given.offset):
        return None
    if own.dimension == KELVIN:
        if not names_a_difference(model.words(tree.Name(name))):
            return None
        cause = f"It is named as a difference, but the value in {text} is converted as an absolute temperature."
        return UnitQuestion.of("difference", cause, {given.difference.text: "a difference"} if given.offset else {})
    plain = own if given.offset else given
    if plain.text in ABSOLUTE or re.search(r"\babs", model.words(tree.Name(name))):
        return None
    cause = (
        f"The value in {text} is converted to {own.text}, with {plain.text} as an absolute pressure. {ATMOSPHERE_NOTE}"
    )
    readings = {given.difference.text: "no shift"} if given.offset else {f"{text}g": "gauge", f"{text}a": "absolute"}
    return UnitQuestion.of(
        "gauge", cause, {unit: meaning for unit, meaning in readings.items() if _unit(unit) is not ONE}
    )


class _Names:
    """Settles a unit by what it is used for."""

    def __init__(self, model: ExaminedStudy) -> None:
        self._model, self._study = model, model.study

    def member(self, key: str, section: str = "") -> str:
        """The name of an entry that was written under this key: for a family, its first member."""
        if section == "functions":
            return key.partition("(")[0].strip()
        return self._first_members.get(key, key)

    def question(self, use: _Use) -> UnitQuestion | None:
        unit = _unit(use.unit)
        if use.scalar.role != "formula":
            name = self.member(use.name)
            if use.entry.section in ("cases", "examples") and self._is_choice(name):
                return None
            return self._about(use.unit, name)
        # A number in a formula goes with the names of its kind there.
        read = [self._first_members.get(word, word) for word in _NAME.findall(use.scalar.text)]
        read += [self.member(use.entry.key)] * (use.entry.section == "derived")
        alike = [n for n in read if self._model.section_of(n) and self._study.unit_of(n).dimension == unit.dimension]
        if alike:
            return next(filter(None, (self._about(use.unit, name) for name in alike)), None)
        if use.unit in ("C", "F") and (use.entry.section, self.member(use.entry.key)) in self._electrical:
            return None
        return question_about(use.unit)

    def _about(self, unit: str, name: str) -> UnitQuestion | None:
        words = self._model.words(tree.Name(name)) or words_of(name)
        if unit in ("C", "F") and not _THERMAL.search(words):
            own = self._study.unit_of(name) if self._model.section_of(name) else ONE
            if _is_electrical(own) or ("", name) in self._electrical:
                return None
        return question_about(unit, words)

    def _is_choice(self, name: str) -> bool:
        return name in self._study.variables and bool(self._study.variables[name].labels)

    @cached_property
    def _first_members(self) -> dict[str, str]:
        """By each family's keys, and by its bare name."""
        return {
            key: member
            for family in self._study.families.values()
            for member, written in reversed(list(family.members.items()))
            for key in (written, family.name)
        }

    @cached_property
    def _electrical(self) -> set[tuple[str, str]]:
        """The formulas that hold a plainly electrical unit, and with no section the names in them."""
        found = set()
        for formula in self._model.formulas:
            leaves = [node for node in tree.walk(formula.expression) if not tree.children(node)]
            units = [formula.unit or ONE, *(self._model.kind(leaf).unit for leaf in leaves)]
            if any(map(_is_electrical, units)):
                found |= {(formula.section, formula.name), ("", formula.name)}
                found |= {("", name) for name in tree.names_in(formula.expression)}
                found |= {("", leaf.attribute) for leaf in leaves if isinstance(leaf, tree.Attribute)}
        return found


def _is_electrical(unit: Unit) -> bool:
    return "A" in dict(unit.dimension) and not question_about(unit.text)
