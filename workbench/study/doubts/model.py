"""A study as the checks for doubts see it: its formulas, the units of their parts, and where each was written."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from workbench.formulas import tree
from workbench.formulas.dimensions import FaultyName, check_value
from workbench.formulas.errors import FormulaError
from workbench.formulas.kinds import Kind
from workbench.formulas.parser import parse_template
from workbench.formulas.quantity import ONE, Unit
from workbench.formulas.tree import Expression, Span
from workbench.formulas.unit_text.unit_questions import words_of
from workbench.formulas.writing_out.member_text import MemberText, slots_in
from workbench.study.doubts.doubt import Doubt, Remedy, Rewrite
from workbench.study.doubts.written import Written, entries_of
from workbench.study.model import Study
from workbench.study.parsing.assembly import scope_of
from workbench.study.scope import StudyScope
from workbench.study.section_names import NAMED_VALUES

Splice = tuple[Span, str]
"""A part of a formula's text and what replaces it, in which `{}` stands for the part itself."""

_UNKNOWN = Kind(ONE, inferred=True)


@dataclass(frozen=True, slots=True)
class ExaminedFormula:
    """Any of a study's checked formulas, with its entry. The spans in `expression` are true of `text`."""

    section: str
    name: str
    text: str
    expression: Expression
    unit: Unit | None = None
    """The unit that is declared for it, if one is."""


class ExaminedStudy:
    """What the checks need to know of one study, each part worked out when it is first asked for."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.levels: dict[str, int | None] = {}
        """What `levels` has found of each derived name."""
        self._kinds: dict[int, Kind] = {}

    @cached_property
    def has_units(self) -> bool:
        """False only if no unit can be in play, so that the checks of units may be skipped."""
        study = self.study
        return bool(
            any(each.unit.text for section in NAMED_VALUES for each in getattr(study, section).values())
            or study.catalogues
            or study.tables
            or study.simulators
            or any("[" in constraint.assertion for constraint in study.constraints.values())
        )

    @cached_property
    def written(self) -> Mapping[tuple[str, str], Written]:
        """The entries as they stand in the files, by section and key. No override shows in them."""
        return entries_of(self.study.sources)

    @cached_property
    def formulas(self) -> list[ExaminedFormula]:
        """Those of derived values, the objective, the cost, equations and constraints, in that order."""
        study = self.study
        measures = [("derived", each) for each in study.derived.values()]
        measures += [("objective", study.objective.measure)] if study.objective else []
        measures += [("cost", study.cost)] if study.cost else []
        return [
            *(
                ExaminedFormula(
                    section,
                    each.name,
                    each.formula,
                    each.expression,
                    each.unit if self._declares(section, each.name) else None,
                )
                for section, each in measures
            ),
            *(
                ExaminedFormula("unknowns", name, each.equation, each.expression)
                for name, each in study.unknowns.items()
            ),
            *(
                ExaminedFormula("constraints", name, each.assertion, each.expression)
                for name, each in study.constraints.items()
            ),
        ]

    @cached_property
    def mentions(self) -> Mapping[str, list[Written]]:
        """For each word, the constraints, cases and examples in which it stands."""
        found: dict[str, list[Written]] = {}
        for entry in self.written.values():
            if entry.section in ("constraints", "cases", "examples"):
                text = " ".join(f"{each.path[3:]} {each.text}" for each in entry.scalars())
                for word in set(re.findall(r"\w+", text)):
                    found.setdefault(word, []).append(entry)
        return found

    def entry(self, section: str, name: str) -> Written | None:
        """What was written for an entry: for a member, its family."""
        if family := self.study.family_of(section, name):
            name = family.members[name]
        elif section == "functions" and name in self.study.functions:
            name = self.study.functions[name].key
        return self.written.get((section, name))

    def section_of(self, name: str) -> str:
        """That of a name in a formula. It is empty for a simulator's output."""
        return self._sections.get(name, "")

    def words(self, node: Expression | None) -> str:
        """What a name is called, in lower-case words, with its label. Anything else has none."""
        if isinstance(node, tree.Attribute):
            return words_of(node.attribute)
        if not isinstance(node, tree.Name):
            return ""
        remarks = self.study.remarks.get((self.section_of(node.id), node.id))
        return words_of(f"{node.id.partition('[')[0]} {remarks.label if remarks else ''}")

    def kind(self, node: Expression) -> Kind:
        """That of a part of one of the study's formulas, which live as long as this does."""
        if type(node) is tree.Name:
            return self._scope.kinds.get(node.id, _UNKNOWN)
        if (kind := self._kinds.get(id(node))) is None:
            try:
                kind = check_value(node, self._scope)[1]
            except (FormulaError, FaultyName):
                kind = _UNKNOWN
            self._kinds[id(node)] = kind
        return kind

    def is_stated(self, node: Expression) -> bool:
        """Whether the unit of a part of a formula is one that the author wrote, and not one worked out for it."""
        if isinstance(node, tree.Name):
            return node.id not in self.study.derived or self._declares("derived", node.id)
        return isinstance(node, tree.Number | tree.Attribute | tree.Lookup)

    def is_meant(self, kind: str, section: str, name: str) -> bool:
        """Whether the entry lists this kind of doubt under `meant`."""
        remarks = self.study.remarks.get((section, name))
        return remarks is not None and kind in remarks.meant

    def doubt(
        self, kind: str, section: str, name: str, text: str, remedies: Iterable[Remedy | None] = ()
    ) -> Iterator[Doubt]:
        """The doubt about one entry, unless that is marked as meant."""
        if self.is_meant(kind, section, name):
            return
        entry, remarks = self.entry(section, name), self.study.remarks.get((section, name))
        key, library = (entry.key, entry.library) if entry else (name, "")
        place = library or (remarks.cell if remarks and remarks.cell not in text else "")
        offered = () if library else tuple(remedy for remedy in remedies if remedy and remedy.rewrites)
        yield Doubt(
            kind, section, name, f"{key}{f' ({place})' * bool(place)}: {text}", offered, ((section, key),), library
        )

    def remedy(self, label: str, formula: ExaminedFormula, splices: Sequence[Splice]) -> Remedy | None:
        """Make changes to a formula in the text that was written for it. None if a part has no text there."""
        entry = self.entry(formula.section, formula.name)
        scalars = [each for each in entry.scalars() if each.role == "formula"] if entry else []
        if len(scalars) != 1 or not splices or any(start == end for (start, end), _ in splices):
            return None
        text = scalars[0].text.strip()
        if family := self.study.family_of(formula.section, formula.name):
            definitions, bindings = self._scope.formulas.definitions, family.bindings[formula.name]
            member = MemberText(text, slots_in(parse_template(text, definitions), bindings), definitions, bindings)
            splices = [(member.written_span(span), new) for span, new in splices]
        elif text != formula.text:
            return None
        for (start, end), new in sorted(set(splices), reverse=True):
            text = text[:start] + new.replace("{}", text[start:end]) + text[end:]
        return Remedy(label, (Rewrite(scalars[0].path, scalars[0].text, text.strip()),))

    def _declares(self, section: str, name: str) -> bool:
        entry = self.entry(section, name)
        return entry is not None and entry.has("unit")

    @cached_property
    def _sections(self) -> dict[str, str]:
        return {name: section for section in NAMED_VALUES for name in getattr(self.study, section)}

    @cached_property
    def _scope(self) -> StudyScope:
        return scope_of(self.study)
