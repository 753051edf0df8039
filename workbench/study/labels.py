"""Names for people: an entry's `label`, or one made from its identifier."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

_WORD_START = re.compile(r"_+|(?<=[a-z]{2})(?=[A-Z][a-z]{2})|(?<=[a-z]{4})(?=\d+$)")
_PARTS = re.compile(r"([^\[@.]*)(?:\[(.*?)\])?(?:\.([^@]*))?(?:@(.*))?", re.DOTALL)
_NAME_OR_QUOTE = re.compile(r"“[^”]*”|\"[^\"]*\"|(?<![\w.])[^\W\d]\w*(?:\[[^\]\[]*\])?(?:\.[^\W\d]\w*)?(?:@\w+)?")
_FORMULA_PART = re.compile(rf"(?<=[\d.)\s])\[[^\]]*\]|{_NAME_OR_QUOTE.pattern}|[<>=!]=|\*\*?")
_SIGNS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠", "*": "×", "**": "^"}
_IN_A_UNIT = re.compile(r"([\d∞] |[/·°])$")
_AS_SUBJECT = re.compile(
    r" (=|must|fails|gives|rises|falls|conflicts|cannot|will|from \S*\d|to (below|above|at |\S*\d))"
)
_AS_OBJECT = re.compile(r"([Rr]aise|[Ll]ower|Waive|choose|crease|est) $")
_AS_REQUIREMENT = re.compile(r"(Waive|waive|limit of|\d for|with) $")
_VERDICT = re.compile(r" (gives|fails|passes|conflicts|cannot) ")
_PROSE = """
    a A all an and at best bound budget by case cases change choice conflict cost design end ends error gap in is it
    key limit limits lock margin model more move name new no of on one option or order output point proof range
    ranges reason result room run search set share size solver start step steps stop task term the time to tolerance
    tool total up value values
"""
_OWN_WORDS = frozenset(_PROSE.split())
"""Our own sentences use these too, so one is taken for a name only where a name must stand."""


def made_label(identifier: str) -> str:
    """`max_residence_time` as `Max residence time`. Symbols, such as `T` or `dp`, keep their case."""
    first, *rest = [word for word in _WORD_START.split(identifier) if word] or [identifier]
    rest = [word.lower() if word.istitle() and len(word) > 2 else word for word in rest]
    is_word = len(first) > 2 or (first in ("no", "on", "in", "up", "to", "at", "is") and bool(rest))
    return " ".join([first.capitalize() if first.islower() and is_word else first, *rest])


class Labels:
    """The labels of one study. Two entries of a kind never show the same one."""

    def __init__(
        self, given: Mapping[tuple[str, str], tuple[str, str]], sections: Mapping[str, Collection[str]]
    ) -> None:
        """`given` holds each label with its workbook cell. A name is looked for in `sections` in their order."""
        self._given, self._sections = given, sections
        self._uses = Counter((_kind(section), label) for (section, _), (label, _) in given.items())
        self._known: dict[tuple[str, str], str] = {}

    def of(self, name: str, section: str = "") -> str:
        """The label of a name, which may have members, an attribute or a case. With none given, one is made from it."""
        if (name, section) not in self._known:
            self._known[name, section] = self._label(name, section)
        return self._known[name, section]

    def of_family(self, members: Sequence[str]) -> str:
        """The label that the first two members share, or else one made from the family's bare name."""
        given = {self._given.get((self._section(name), name), ("",))[0] for name in members[:2]}
        return (given.pop() if len(given) == 1 else "") or made_label(members[0].partition("[")[0])

    def within(self, sentence: str, about: str = "") -> str:
        """One of our own sentences, with labels for its names. Quoted text and units stay as they are.

        A name that a requirement shares with a quantity is looked for in the section that it is `about` first.
        """

        def label(found: re.Match[str]) -> str:
            name, start = found[0], found.start()
            if not (self._section(name) or self._section(re.split("[.@]", name)[0])):
                return name
            doubtful = name in _OWN_WORDS or (name.isalpha() and _IN_A_UNIT.search(sentence, max(0, start - 2), start))
            placed = _AS_SUBJECT.match(sentence, found.end()) or _AS_OBJECT.search(sentence, max(0, start - 12), start)
            sure = name in _OWN_WORDS and len(name) > 1 and (placed or name == sentence)
            checked = _AS_REQUIREMENT.search(sentence, max(0, start - 12), start) or _VERDICT.match(
                sentence, found.end()
            )
            section = "constraints" if checked else about
            return name if doubtful and not sure else self.of(name, section * (name in self._sections.get(section, ())))

        return _NAME_OR_QUOTE.sub(label, sentence)

    def in_formula(self, formula: str) -> str:
        """A formula to be read, not copied: with labels for its names, and the signs of mathematics."""

        def spelt(found: re.Match[str]) -> str:
            part = found[0]
            known = self._section(part) or self._section(re.split("[.@]", part)[0])
            called = formula[found.end() : found.end() + 1] == "("
            return self.of(part) if known and not called else _SIGNS.get(part, part)

        return _FORMULA_PART.sub(spelt, formula)

    def _section(self, name: str) -> str:
        return next((section for section, names in self._sections.items() if name in names), "")

    def _label(self, name: str, section: str) -> str:
        if (parts := _PARTS.fullmatch(name)) is None:
            return name
        bare, members, attribute, case = parts.groups("")
        entry = f"{bare}[{members}]" if members else bare
        section = section or self._section(entry)
        label, cell = self._given.get((section, entry), ("", ""))
        shared = bool(label) and self._uses[_kind(section), label] > 1
        notes = [member.strip().replace("_", " ") for member in members.split(",") if member and (shared or not label)]
        notes += [made_label(bare)] * (shared and not members and not cell)
        label += f" in {cell}" * (shared and not members and bool(cell))
        notes += [self._given.get(("cases", case), (case.replace("_", " "),))[0]] * bool(case)
        words = " ".join(filter(None, [*(label or made_label(bare)).split(), attribute.replace("_", " ")]))
        return f"{words} ({', '.join(notes)})" if notes else words


def _kind(section: str) -> str:
    return "quantity" if section in ("parameters", "variables", "derived", "unknowns") else section
