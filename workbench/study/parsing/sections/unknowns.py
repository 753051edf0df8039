"""Unknowns: values that an equation decides."""

from __future__ import annotations

from workbench.formulas import tree
from workbench.formulas.dimensions import Scope, check_condition
from workbench.formulas.errors import FormulaError
from workbench.formulas.quantity import ONE, Unit
from workbench.formulas.tree import Compare
from workbench.formulas.unit_text.units import parse_unit
from workbench.study.model import Study, Unknown
from workbench.study.parsing.fields import Fields
from workbench.study.parsing.sections.formulas import read_formula
from workbench.study.parsing.sections.quantities import interval
from workbench.study.scope import StudyScope

MAX_COUPLED = 60


def unit_of_unknown(entry: Fields) -> Unit:
    """Read apart from the equation, which may read derived names that read the unknown."""
    entry.expect("equation", "range", "unit", "text", "review")
    return entry.optional("unit", parse_unit) or ONE


def read_unknown(entry: Fields, unit: Unit, scope: StudyScope) -> Unknown:
    """Its range, which must be wider than a point, and its one equation. `check_solvable` comes later."""
    if not entry.has("range"):
        raise entry.error("'range' is missing. Give [low, high], within which to look for its value.", "range")
    low, high = interval(entry, "range", unit)
    if low == high:
        raise entry.error("The range is a single value. Widen it, or make this a parameter.", "range")
    parsed = read_formula(entry, "equation", scope)
    return Unknown(
        name=entry.name,
        text=entry.text("text"),
        place=entry.place,
        low=low,
        high=high,
        unit=unit,
        equation=parsed.text,
        expression=entry.read("equation", lambda _: parsed.checked(_equation, scope)),
        review=entry.text("review"),
    )


def check_solvable(entry: Fields, study: Study) -> None:
    """Refuse an unknown that its equation cannot decide, once all the study's formulas are known."""
    name, block = entry.name, study.blocks[entry.name]
    read = set(tree.names_in(study.unknowns[name].expression))
    for derived in reversed(block.derived):
        read.update(study.inputs_of(derived) if derived in read else ())
    if name not in read:
        cause = f"The equation does not involve {name}, directly or through a derived value, so it cannot decide it."
        raise entry.error(cause, "equation")
    if len(block.unknowns) > MAX_COUPLED and name == block.unknowns[0]:
        raise entry.error(f"It is one of {len(block.unknowns)} coupled unknowns, and the limit is {MAX_COUPLED}.")
    if any(name in study.closure(tool.inputs) for read, tool in study.simulated.items() if read in block.inputs):
        raise entry.error("A simulator cannot be part of the loop that decides an unknown.", "equation")


def _equation(parsed: tree.Expression, scope: Scope) -> Compare:
    condition = check_condition(parsed, scope)
    if not isinstance(condition, Compare) or condition.relation != "==":
        raise FormulaError("An equation is two sides with one == between them.", condition.span)
    return condition
