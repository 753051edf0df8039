"""A condition as a quantity, a relation and a limit, for those who write no formulas."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

from workbench.editing.typed_text import split_quantity, with_point
from workbench.formulas import tree
from workbench.formulas.decimals import decimal_text
from workbench.formulas.dimensions import FaultyName, check_value
from workbench.formulas.errors import FormulaError
from workbench.formulas.parser import is_name, parse_template
from workbench.formulas.quantity import ONE, Unit
from workbench.formulas.templates import Bindings, member_name
from workbench.formulas.tree import MIRRORED
from workbench.study.model import Study
from workbench.study.parsing.assembly import scope_of
from workbench.study.scope import definitions_of

BETWEEN = "between"
RELATIONS = {
    "<=": "is at most",
    "<": "is less than",
    ">=": "is at least",
    ">": "is more than",
    "==": "equals",
    BETWEEN: "is between",
}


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
    """The form that says the same as the condition, if there is one. Indices and sums stay as they were written."""

    def shown(side: tree.Node) -> str:
        if isinstance(side, tree.Number):
            return f"{decimal_text(side.value)} {side.unit.text}".strip()
        return condition[slice(*side.span)]

    if not condition.strip():
        return LimitForm()
    with suppress(FormulaError):
        match parse_template(condition, definitions_of(study)):
            case tree.Compare(relation, tree.Number() as limit, quantity):
                return LimitForm(shown(quantity), MIRRORED[relation], shown(limit))
            case tree.Compare(relation, quantity, limit):
                return LimitForm(shown(quantity), relation, shown(limit))
            case tree.And((tree.Compare("<=", low, quantity), tree.Compare("<=", same, high))) if same == quantity:
                return LimitForm(shown(quantity), BETWEEN, shown(low), shown(high))
    return None


def quantities_of(study: Study, bindings: Bindings) -> list[str]:
    """What a limit can be set on. In a family's row, whose indices are `bindings`, whole families come first."""
    attributes = [
        f"{name}.{attribute}"
        for name, variable in study.variables.items()
        if variable.catalogue and not variable.setting
        for attribute in study.catalogues[variable.catalogue].units
    ]
    numeric = [name for name, variable in study.variables.items() if not variable.catalogue and not variable.setting]
    return _indexed_first([*numeric, *study.unknowns, *study.derived, *study.simulated, *attributes], bindings)


def limits_of(study: Study, bindings: Bindings) -> list[str]:
    """The names that can be a limit."""
    return _indexed_first(list(study.parameters), bindings)


def unit_of_quantity(study: Study, quantity: str, bindings: Bindings | None = None) -> Unit:
    try:
        return (scope := scope_of(study)).read(quantity, bindings).checked(check_value, scope)[1].unit
    except (FormulaError, FaultyName):
        return ONE


def _indexed_first(names: list[str], bindings: Bindings) -> list[str]:
    spellings = {f"[{member}]": f"[{index}]" for index, member in bindings.items()}
    spellings[member_name("", bindings.values())] = f"[{', '.join(bindings)}]"
    indexed = (name.replace(own, general) for name in names for own, general in spellings.items() if own in name)
    return list(dict.fromkeys((*indexed, *names)))


def _written(limit: str, unit: Unit) -> str:
    number, rest = split_quantity(limit := with_point(limit.strip()))
    if is_name(limit) or not number[-1:].isdigit() or number[:1].isalpha() or rest[:1] in tuple("+-*^") or "[" in rest:
        return limit
    return f"{number} [{rest or unit.text}]" if rest or unit.text else number
