"""The names that a requirement sheet's rows limit: the study's own, new variables, and values given by formulas."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction

from workbench.editing.entries import unused
from workbench.editing.yaml_text.document import Value
from workbench.formulas.decimals import decimal_text, round_to
from workbench.formulas.kinds import Kind, kind_of_unit
from workbench.formulas.quantity import Unit
from workbench.importers.results import Entries, identifier
from workbench.study.model import Study
from workbench.study.parsing.assembly import scope_of

_WIDENING = 10


@dataclass
class _NewVariable:
    unit: Unit
    label: str
    limits: list[Fraction] = field(default_factory=list)


class LimitedNames:
    def __init__(self, study: Study) -> None:
        self.scope = scope_of(study)
        self.derived: Entries = {}
        self._formulas = {name: entry.formula for name, entry in study.derived.items()}
        self._spelt = {name_spelling(name): name for name in self.scope.kinds}
        self._taken = {*self.scope.kinds, *study.variables, *study.tables}
        self._variables: dict[str, _NewVariable] = {}

    @property
    def variables(self) -> Entries:
        return {name: _variable_entry(name, variable) for name, variable in self._variables.items() if variable.limits}

    def find(self, label: str) -> str:
        """The name that a label means, if there is one yet."""
        return label if label in self.scope.kinds else self._spelt.get(name_spelling(label), "")

    def formula_of(self, name: str) -> str:
        return self._formulas.get(name, "")

    def add_variable(self, label: str, unit: Unit) -> str:
        name = self._add(label)
        self._variables[name], self.scope.kinds[name] = _NewVariable(unit, label), kind_of_unit(unit, name)
        return name

    def add_derived(self, label: str, formula: str, kind: Kind, unit: Unit) -> str:
        """`kind` is the formula's, and `unit` the one to show it in, if any."""
        name = self._add(label)
        self._formulas[name], self.scope.kinds[name] = formula, kind_of_unit(unit, name) if unit.text else kind
        self.derived[name] = {"formula": formula, "unit": unit.text, "text": label if label != name else ""}
        return name

    def limited(self, name: str, numbers: Iterable[Fraction]) -> None:
        """Note limits in the name's unit, from which a new variable's range is guessed."""
        if name in self._variables:
            self._variables[name].limits += numbers

    def _add(self, label: str) -> str:
        name = self._spelt[name_spelling(label)] = unused(identifier(label), self._taken)
        self._taken.add(name)
        return name


def name_spelling(label: str) -> str:
    """`Wall thickness` is `wall_thickness`, but a symbol such as `D` is not `d`."""
    spelling = re.sub(r"[\s_]+", "_", label.strip())
    return spelling.casefold() if len(spelling) > 2 else spelling


def _variable_entry(name: str, variable: _NewVariable) -> dict[str, Value]:
    """A range so wide that it cannot be the cause of a conflict among the limits."""
    unit, limits = variable.unit, variable.limits
    reach = _WIDENING * (max(map(abs, limits)) or 1)
    low = round_to(min(limits) - reach, 1, "down") if min(limits) <= 0 or unit.offset else Fraction(0)
    if unit.offset and min(limits) > (absolute_zero := -unit.offset / unit.factor):
        low = max(low, absolute_zero)
    return {
        "unit": unit.text,
        "range": [decimal_text(low), decimal_text(round_to(max(limits) + reach, 1, "up"))],
        "text": variable.label if variable.label != name else "",
        "review": "The range was guessed from the imported limits.",
    }
