"""Whether a unit's text may mean something other than it is read as, and what to offer in its place."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from workbench.formulas.errors import FormulaError, quoted
from workbench.formulas.unit_list import LISTED
from workbench.formulas.unit_text.look_alikes import CAPITALS, CELSIUS, FAHRENHEIT, MISTAKABLE, MistakableUnit
from workbench.formulas.unit_text.unit_names import COMMON_UNITS, described
from workbench.formulas.unit_text.unit_spellings import plain_characters, plain_spelling
from workbench.formulas.unit_text.units import MAX_UNIT_LENGTH, parse_unit, unit_names_in

_ELECTRICAL = re.compile(r"charge(?! temp| air)|capacitan|capacitor|coulomb|farad|电容|电荷|^[cq](?:\d|in|out|\w)?\b")
_WORD = re.compile(r"[^\W\d]+")
_THERMAL = re.compile(r"temp|温")
_TIMED = re.compile(r"time|durat|period|delay|interval|life|cycle|endurance|latency|dwell|soak|hold|时")


@dataclass(frozen=True, slots=True)
class UnitReading:
    """One thing that a doubted unit may have meant."""

    unit: str
    """The whole unit to write in place of the one asked about. It is empty where the text is no unit at all."""
    meaning: str


@dataclass(frozen=True, slots=True)
class UnitQuestion:
    """Why a unit's text is doubted. As text it is whole sentences, with what to write in its place."""

    kind: str
    """`size`, `look_alike` or `unlisted`."""
    cause: str
    readings: tuple[UnitReading, ...]
    """The likeliest first. There may be none."""
    readable: bool
    """The text can also be kept as it is."""

    @classmethod
    def of(cls, kind: str, cause: str, readings: Mapping[str, str]) -> UnitQuestion:
        """About a unit that can be kept, with the meaning of each other that may be written."""
        return cls(kind, cause, tuple(UnitReading(unit, meaning) for unit, meaning in readings.items()), True)

    def __str__(self) -> str:
        offers = [f"{each.unit or 'no unit'} ({each.meaning})" for each in self.readings]
        return f"{self.cause} Write {' or '.join(offers)}." if offers else self.cause


def question_about(unit: str, name: str = "", *, heading: bool = False) -> UnitQuestion | None:
    """What to ask before taking a unit, or None if it is plain or simply no unit.

    `name` is that of the quantity, in any style, which settles `g` for a shock and `C` for a charge.
    With `heading`, the text stood in brackets after a column's name, where `min` may be a minimum.
    """
    text = plain_characters(unit)
    if heading and text.lower().rstrip(".") == "min" and not _TIMED.search(words_of(name)):
        cause = f"{quoted(text)} is the minute, but may stand for a minimum."
        return UnitQuestion.of("look_alike", cause, {"": "a minimum", "minute": "a time"})
    if len(text) > MAX_UNIT_LENGTH:
        return None
    for rule, question in _questions(text):
        if rule is None or _applies(rule, words_of(name)):
            return question
    return None


def may_be_asked_about(unit: str) -> bool:
    """Whether `question_about` asks about this unit for any name. It is quick for a unit seen before."""
    return len(unit) <= MAX_UNIT_LENGTH and bool(_questions(unit))


@lru_cache(maxsize=65536)
def words_of(name: str) -> str:
    """A name in lower-case words: `maxTempRise` and `max_temp_rise` are `max temp rise`."""
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]", " ", name).lower().split())


def _applies(rule: MistakableUnit, words: str) -> bool:
    if rule in (CELSIUS, FAHRENHEIT):
        return bool(_THERMAL.search(words)) or not _ELECTRICAL.search(words)
    return rule.about is None or bool(rule.about.search(words))


@lru_cache(maxsize=4096)
def _questions(unit: str) -> tuple[tuple[MistakableUnit | None, UnitQuestion], ...]:
    text, readable = plain_spelling(unit), _readable(unit)
    found: list[tuple[MistakableUnit | None, UnitQuestion]] = []
    if (usual := _in_usual_case(text, readable)) != text:
        cause = f"{quoted(unit)} is in capitals, which change the meaning of a unit."
        found.append((None, UnitQuestion("look_alike", cause, (UnitReading(usual, "in its usual case"),), readable)))
    for rule in MISTAKABLE:
        if match := rule.pattern.search(text):
            readings = _offered(UnitReading(rule.pattern.sub(new, text), words) for new, words in rule.readings.items())
            found.append((rule, UnitQuestion(rule.kind, f"{quoted(match[0])} {rule.says}.", readings, readable)))
    if readable and (name := next((name for name in unit_names_in(unit) if name not in LISTED), "")):
        cause = f"{quoted(name)} is not among the usual engineering units. It is read as {described(name)}."
        near = [UnitReading(each, described(each)) for each in COMMON_UNITS if each.lower() == name.lower()]
        near += [UnitReading("pcs", "a count")] * (len(name) > 3 and name.endswith("s"))
        whole = re.compile(rf"(?<![^\W\d]){re.escape(name)}(?![^\W\d])")
        readings = _offered(UnitReading(whole.sub(each.unit, text), each.meaning) for each in near)
        found.append((None, UnitQuestion("unlisted", cause, readings, True)))
    return tuple(found)


def _in_usual_case(text: str, readable: bool) -> str:
    """`KG/M` as `kg/m`. What is not all in capitals, or is rightly read in them, comes back as it is."""
    names = _WORD.findall(text)
    if not text.isupper() or text in ("M", "S", "G", "H", "T") or re.search("M ?[€$£]", text):
        return text
    if readable and all(name in LISTED and name not in ("M", "S", "H", "MS", "ML") for name in names):
        return text
    # Siemens and henries per length keep their capital.
    kept = text[0] if re.fullmatch(r"[SH]/C?M", text) else ""
    usual = _WORD.sub(lambda name: name[0] if name[0] == kept else CAPITALS.get(name[0], name[0]), text)
    return usual if _readable(usual) and LISTED.issuperset(unit_names_in(usual)) else text


def _offered(readings: Iterable[UnitReading]) -> tuple[UnitReading, ...]:
    tidy = (UnitReading(re.sub(r"\(\((.*)\)\)", r"(\1)", each.unit), each.meaning) for each in readings)
    return tuple(each for each in tidy if _readable(each.unit))


def _readable(unit: str) -> bool:
    try:
        parse_unit(unit)
    except FormulaError:
        return False
    return True
