"""Which of a study's names a phrase means."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass

from workbench.agents.quantities import fits
from workbench.formulas.parser import is_name
from workbench.formulas.quantity import Unit
from workbench.formulas.units import parse_unit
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


class Names:
    def __init__(self, study: Study) -> None:
        self.study = study
        self._neutral = {*_NEUTRAL, *words_in(study.title)}
        self._spellings: dict[str, list[frozenset[str]]] = {}
        self._by_word: dict[str, dict[str, None]] = defaultdict(dict)
        texts = {n: e.text for part in (study.variables, study.derived, study.parameters) for n, e in part.items()}
        for name in [*texts, *study.simulated]:
            if name not in study.variables or not study.variables[name].labels:
                self._spellings[name] = [frozenset(words_in(text)) for text in (name, texts.get(name)) if text]
                for word in frozenset().union(*self._spellings[name]):
                    self._by_word[word][name] = None

    def known(self, phrase: str) -> str:
        """The name that the phrase spells out, if there is just one."""
        if (written := re.sub(r"^[Tt]he ", "", phrase)) in self._spellings:
            return written
        words = words_in(phrase)
        exact = [name for name in self._sharing(words) if frozenset(words) in self._spellings[name]]
        return exact[0] if len(exact) == 1 else ""

    def resolve(self, phrase: str, unit: Unit) -> Referent:
        """The name that is limited by a value in this unit: the study's own, or else a new variable."""
        words = words_in(phrase)
        if name := self.known(phrase):
            return self._referent(name, "")
        said = frozenset(words)
        related = [
            name
            for name in self._sharing(words[-1:])
            if fits(unit, self.study.unit_of(name))
            and (self._spellings[name][0] <= said or said - self._neutral <= self._spellings[name][0])
        ]
        related = [name for name in related if name not in self.study.parameters] or related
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
        stems = {word[:4] for word in words_in(text)}
        return self._sharing([word for word in self._by_word if word[:4] in stems])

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
