"""A condition as a quantity, a relation and a limit, for those who write no formulas."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

from workbench.formulas import tree
from workbench.formulas.decimals import decimal_text
from workbench.formulas.dimensions import FaultyName, check_value
from workbench.formulas.errors import FormulaError
from workbench.formulas.parser import is_name, parse
from workbench.formulas.printer import to_text
from workbench.formulas.quantity import ONE, Unit
from workbench.study.assembly import scope_of
from workbench.study.editing.columns import split_quantity, with_point
from workbench.study.model import Study

BETWEEN = "between"
RELATIONS = {
    "<=": "is at most",
    "<": "is less than",
    ">=": "is at least",
    ">": "is more than",
    "==": "equals",
    BETWEEN: "is between",
}
_MIRRORED = {"<=": ">=", "<": ">", ">=": "<=", ">": "<", "==": "=="}


@dataclass(frozen=True, slots=True)
class LimitForm:
    quantity: str = ""
    relation: str = "<="
    limit: str = ""
    """A number, with or without a unit, or a name."""
    upper: str = ""

    @property
    def complete(self) -> bool:
        return bool(self.quantity and self.limit and (self.upper or self.relation != BETWEEN))

    def condition(self, unit: Unit) -> str:
        """A limit without a unit is in `unit`, which the form shows beside it."""
        if self.relation == BETWEEN:
            return f"{_written(self.limit, unit)} <= {self.quantity} <= {_written(self.upper, unit)}"
        return f"{self.quantity} {self.relation} {_written(self.limit, unit)}"


def form_of(study: Study, condition: str) -> LimitForm | None:
    """The form that says the same as the condition, if there is one."""
    if not condition.strip():
        return LimitForm()
    with suppress(FormulaError):
        match parse(condition, study.tables):
            case tree.Compare(relation, tree.Number() as limit, quantity):
                return LimitForm(to_text(quantity), _MIRRORED[relation], _shown(limit))
            case tree.Compare(relation, quantity, limit):
                return LimitForm(to_text(quantity), relation, _shown(limit))
            case tree.And((tree.Compare("<=", low, quantity), tree.Compare("<=", same, high))) if same == quantity:
                return LimitForm(to_text(quantity), BETWEEN, _shown(low), _shown(high))
    return None


def quantities_of(study: Study) -> list[str]:
    """What a limit can be set on."""
    attributes = [
        f"{name}.{attribute}"
        for name, variable in study.variables.items()
        if variable.catalogue
        for attribute in study.catalogues[variable.catalogue].units
    ]
    numeric = [name for name, variable in study.variables.items() if not variable.catalogue]
    return [*numeric, *study.derived, *study.simulated, *attributes]


def unit_of_quantity(study: Study, quantity: str) -> Unit:
    try:
        return check_value(parse(quantity, study.tables), scope_of(study))[1].unit
    except (FormulaError, FaultyName):
        return ONE


def _shown(limit: tree.Expression) -> str:
    return (
        f"{decimal_text(limit.value)} {limit.unit.text}".strip() if isinstance(limit, tree.Number) else to_text(limit)
    )


def _written(limit: str, unit: Unit) -> str:
    number, rest = split_quantity(limit := with_point(limit.strip()))
    if is_name(limit) or not number[-1:].isdigit() or number[:1].isalpha() or rest[:1] in tuple("+-*^") or "[" in rest:
        return limit
    return f"{number} [{rest or unit.text}]" if rest or unit.text else number
