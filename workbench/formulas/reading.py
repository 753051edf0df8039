"""Read a formula: parse its text, and write out its indices, sums and own functions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import MappingProxyType

from workbench.formulas.errors import FormulaError
from workbench.formulas.parser import Parser
from workbench.formulas.tables import Table
from workbench.formulas.templates import (
    Bindings,
    StudyDefinitions,
)
from workbench.formulas.tree import Expression, Node
from workbench.formulas.writing_out.expansion import MemberFormula, expand
from workbench.formulas.writing_out.indices import MAX_FORMULA_STEPS, MAX_STUDY_STEPS
from workbench.formulas.writing_out.member_text import MemberText, Slot, slots_in

_NO_TABLES: Mapping[str, Table] = MappingProxyType({})
_NO_BINDINGS: Bindings = MappingProxyType({})


def parse(text: str, tables: Mapping[str, Table] = _NO_TABLES) -> Expression:
    """Parse a formula that uses no set or own function. Names and units are checked later, by `dimensions`.

    Raises FormulaError, also for text past `MAX_LENGTH` or `MAX_NESTING`.
    """
    return Formulas(StudyDefinitions(tables)).read(text).expression


class Formulas:
    """Reads the formulas of one study. A family's formula is parsed once, for all its members."""

    def __init__(self, definitions: StudyDefinitions) -> None:
        self.definitions = definitions
        self._templates: dict[tuple[str, ...], tuple[Node, Sequence[Slot]]] = {}
        self._spent: dict[tuple[str, ...], tuple[int, int]] = {}

    def read(self, text: str, bindings: Bindings = _NO_BINDINGS, count: int = 1) -> MemberFormula:
        """The formula as it is where each index stands for the given member, of `count` that are to be read."""
        if (key := (text, *bindings)) not in self._templates:
            parser = Parser(text, self.definitions)
            parsed = parser.formula()
            if not (bindings or parser.expands):
                return MemberFormula(text, parsed)
            self._templates[key] = parsed, slots_in(parsed, bindings)
        template, slots = self._templates[key]
        before = self.definitions.steps
        formula = expand(template, MemberText(text, slots, self.definitions, bindings), self.definitions, bindings)
        members, steps = self._spent.get(key, (0, 0))
        members, steps = self._spent[key] = members + 1, steps + self.definitions.steps - before
        # A family that is plainly too large is refused before the study's limit is used up, which takes seconds.
        if count > 1 and steps > MAX_FORMULA_STEPS // 2 and steps // members * count > 10 * MAX_STUDY_STEPS:
            raise FormulaError(f"Written out, the family is far past the limit of {MAX_STUDY_STEPS} terms.")
        return formula
