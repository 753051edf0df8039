"""Which of a study's names a phrase means."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass

from workbench.agents.quantities import HAN, fits
from workbench.formulas.parser import is_name
from workbench.formulas.quantity import Unit
from workbench.formulas.unit_text.units import parse_unit
from workbench.study.model import Study

_ARTICLES = ("the", "an", "of", "its", "s")
_NEUTRAL = ("total", "overall", "system", "product", "design", "device")
_SAME = {
    "weight": "mass",
    "velocity": "speed",
    "temp": "temperature",
    "price": "cost",
    "maximum": "max",
    "minimum": "min",
}
USUAL_UNITS = {
    "mass": "kg",
    "temperature": "K",
    "acceleration": "m/s^2",
    "deceleration": "m/s^2",
    "length": "m",
    "width": "m",
    "height": "m",
    "thickness": "m",
    "diameter": "m",
    "distance": "m",
    "time": "s",
    "duration": "s",
    "voltage": "V",
    "current": "A",
    "pressure": "Pa",
    "stress": "Pa",
    "force": "N",
    "torque": "N*m",
    "area": "m^2",
    "energy": "J",
    "shock": "m/s^2",
}
_MEASURES = {
    "temperature": ("K",), "pressure": ("Pa",), "speed": ("rpm", "m/s"), "time": ("s",), "flow rate": ("L/s", "kg/s"),
    "current": ("A",), "voltage": ("V",), "mass": ("kg",), "power": ("W",),
}  # fmt: skip
_IN_CHINESE = {"temperature": ("温度",), "pressure": ("压力",), "speed": ("转速", "速度"), "time": ("时间",)}
_AMOUNT = re.compile(r"(?: (?:concentration|content|level|value|emission|reading)s?)+$", re.IGNORECASE)
_AKIN = {
    **dict.fromkeys(("agitator", "agitation", "stirring", "mixer", "impeller"), "stirrer"),
    **dict.fromkeys(("dosing", "addition", "feeding"), "feed"),
    **dict.fromkeys(("reaction", "batch"), "reactor"),
    "holding": "hold",
    "o2": "oxygen",
    "duration": "time",
    "period": "time",
    "flow": "rate",
}
"""Words that may stand for one another. A name found through them is a guess."""
_AKIN_IN_CHINESE = {
    "速度|速率|转速|流量|流速": "速",
    "时长": "时间",
    "浓度": "含量",
    "加料|滴加|投料": "进料",
    "压强": "压力",
}


class UnreadableError(ValueError):
    """Why no rule compiles a fragment."""


@dataclass(frozen=True, slots=True)
class Referent:
    name: str
    new: bool = False
    doubt: str = ""


def words_in(text: str) -> list[str]:
    """The words of a phrase or a name, in one spelling and in the singular."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text).lower())
    singular = (w[:-1] if len(w) > 3 and w.endswith("s") and not w.endswith(("ss", "us")) else w for w in words)
    return [_SAME.get(word, word) for word in singular if word not in _ARTICLES]


def measure_of(unit: Unit) -> str:
    """What a unit usually measures, or nothing."""
    return next((name for name, units in _MEASURES.items() if any(fits(unit, parse_unit(u)) for u in units)), "")


class NameResolver:
    def __init__(self, study: Study) -> None:
        self.study = study
        self._neutral = {*_NEUTRAL, *words_in(study.title)}
        self._spellings: dict[str, list[frozenset[str]]] = {}
        self._by_word: dict[str, dict[str, None]] = defaultdict(dict)
        parts = (study.variables, study.derived, study.unknowns, study.parameters)
        texts = {name: entry.text for part in parts for name, entry in part.items()}
        for name in [*texts, *study.simulated]:
            if name not in study.variables or not study.variables[name].labels:
                spelled = (name, texts.get(name), study.label(name))
                self._spellings[name] = [frozenset(words_in(text)) for text in spelled if text]
                for word in frozenset().union(*self._spellings[name]):
                    self._by_word[word][name] = None

    def known(self, phrase: str) -> str:
        """The name that the phrase spells out, if there is just one."""
        if (written := re.sub(r"^[Tt]he ", "", phrase)) in self._spellings:
            return written
        words = words_in(phrase)
        exact = [name for name in self._sharing(words) if frozenset(words) in self._spellings[name]]
        return exact[0] if len(exact) == 1 else ""

    def measured(self, phrase: str, unit: Unit) -> str:
        """As `known`, where the unit may supply the last word: "the jacket", in °C, is the jacket's temperature."""
        if name := self.known(phrase):
            return name
        measure = measure_of(unit)
        endings = (measure, measure.removeprefix("flow "), *_IN_CHINESE.get(measure, ()))
        spellings = (_AMOUNT.sub("", phrase), *(f"{phrase}{' ' * end.isascii()}{end}" for end in endings))
        return next((n for each in spellings if (n := self.known(each)) and fits(unit, self.study.unit_of(n))), "")

    def resolve(self, phrase: str, unit: Unit) -> Referent:
        """The name that is limited by a value in this unit: the study's own, or else a new variable."""
        words = words_in(phrase)
        if name := self.measured(phrase, unit):
            return self._referent(name, "")
        words = words_in(_AMOUNT.sub("", phrase)) if self._sharing(words[-2:-1]) and not unit.dimension else words
        said = frozenset(words)
        related = [
            name
            for name in self._sharing(words[-1:])
            if fits(unit, self.study.unit_of(name))
            and (self._spellings[name][0] <= said or said - self._neutral <= self._spellings[name][0])
        ]
        related = [name for name in related if name not in self.study.parameters] or related
        related = related or self._akin(phrase, unit)
        shared = {name: len(said & self._spellings[name][0]) for name in related}
        best = [name for name in related if shared[name] == max(shared.values())]
        if len(best) > 1:
            raise UnreadableError(f"'{phrase}' could mean {' or '.join(best[:4])}.")
        if best:
            certain = said ^ self._spellings[best[0]][0] <= self._neutral - {words[-1]}
            return self._referent(best[0], "" if certain else f"'{phrase}' was read as {best[0]}.")
        return self._new(phrase, unit)

    def mentioned(self, text: str) -> list[str]:
        """The names that share a word, or the start of one, with a text."""
        stems = {word[:4] for word in words_in(re.sub(f"[{HAN}]", " ", text))}
        return self._sharing([w for w in self._by_word if w[:4] in stems or (not w.isascii() and w[:2] in text)])

    def _akin(self, phrase: str, unit: Unit) -> list[str]:
        if re.search(f"[{HAN}]", phrase):
            said = _levelled(phrase)
            spelled = [word for word in self._by_word if not word.isascii() and _alike(said, _levelled(word))]
            found = self._sharing(spelled)
        else:
            words = [_AKIN.get(word, word) for word in words_in(_AMOUNT.sub("", phrase))]
            found = [name for name in self._sharing(words) if set(words) <= self._spellings[name][0]]
        found = [name for name in found if fits(unit, self.study.unit_of(name))]
        return [name for name in found if name not in self.study.parameters]

    def _sharing(self, words: list[str]) -> list[str]:
        return list(dict.fromkeys(name for word in words for name in self._by_word.get(word, ())))

    def _referent(self, name: str, doubt: str) -> Referent:
        if name in self.study.parameters:
            doubt = f"{doubt} {name} is a parameter, so no design can change the result.".strip()
        return Referent(name, doubt=doubt)

    def _new(self, phrase: str, unit: Unit) -> Referent:
        words = [word for word in re.findall(r"\w+", phrase.lower()) if word not in _ARTICLES]
        name = "_".join([word for word in words[:-1] if word not in _NEUTRAL] + words[-1:])
        study = self.study
        if not is_name(name) or any(name in part for part in (self._spellings, study.variables, study.tables)):
            raise UnreadableError(f"'{phrase}' cannot be the name of a new variable.")
        usual = USUAL_UNITS.get(words_in(phrase)[-1])
        if usual and not fits(unit, parse_unit(usual)) and not (words[-1] == "weight" and unit.dimension):
            raise UnreadableError(f"'{phrase}' needs a unit such as {usual}, and has {unit.text or 'none'}.")
        doubt = ""
        if study.variables:
            doubt = f"The study has no '{phrase}'. A new variable is free until a formula ties it to the design."
        return Referent(name, new=True, doubt=doubt)


def _levelled(chinese: str) -> str:
    for words, usual in _AKIN_IN_CHINESE.items():
        chinese = re.sub(words, usual, chinese)
    return chinese


def _alike(first: str, second: str) -> bool:
    """Whether two Chinese phrases end alike, and one is the other with characters left out."""
    short, long = sorted((first, second), key=len)
    rest = iter(long)
    return short[-1] == long[-1] and all(character in rest for character in short)
