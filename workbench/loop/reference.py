"""What some formulas cannot be read without: their tables, operating cases and tolerances, and nothing of others'."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from workbench.formulas import tree
from workbench.formulas.printer import to_text
from workbench.formulas.quantity import Quantity, Unit
from workbench.formulas.tables import Table
from workbench.study.model import NOMINAL, Study, Tolerance
from workbench.study.problem import scenarios_of


@dataclass(frozen=True, slots=True)
class ReferenceData:
    tables: tuple[Table, ...]
    cases: Mapping[str, Mapping[str, Quantity | None]]
    """The given names that each case alters. None stands for a value that is worked out elsewhere."""
    tolerances: Mapping[str, tuple[Tolerance, Unit]]


def reference_data(
    study: Study, given: Collection[str], worked_out: Iterable[str], constraints: Collection[str]
) -> ReferenceData:
    """For constraints that read the `given` names, directly or through the names that are `worked_out`."""
    expressions = [study.constraints[name].expression for name in constraints]
    expressions += [entry.expression for n in worked_out if (entry := study.derived.get(n) or study.unknowns.get(n))]
    nodes = (node for each in expressions for node in tree.walk(each)) if study.tables else ()
    tables = {node.table.name: node.table for node in nodes if isinstance(node, tree.Lookup)}
    demanded = {scenario.case for name in constraints for scenario in scenarios_of(study, name)}
    return ReferenceData(
        tuple(tables.values()),
        {case: _altered(study, case, given) for case in study.cases if case in demanded},
        {name: (study.tolerances[name], study.unit_of(name)) for name in given if name in study.tolerances},
    )


def definition_of(study: Study, name: str) -> str:
    """How a derived, unknown or simulated name gets its value."""
    if unknown := study.unknowns.get(name):
        return f"the root of {_written_out(study, unknown.equation, unknown.expression)}"
    if derived := study.derived.get(name):
        return _written_out(study, derived.formula, derived.expression)
    return f"simulated from {', '.join(study.inputs_of(name)) or 'fixed data'}"


def assertion_of(study: Study, constraint: str) -> str:
    """The assertion, with all that its entry adds to its meaning."""
    entry, provisos = study.constraints[constraint], []
    if entry.tolerance is not None:
        share = " of the largest term" if entry.relative_tolerance else ""
        provisos.append(f"equal within {to_text(entry.tolerance)}{share}")
    if entry.cases and set(entry.cases) != {NOMINAL, *study.cases}:
        provisos.append(f"only in the case {' and the case '.join(entry.cases)}")
    if entry.stack != "worst":
        provisos.append("tolerances add by root sum of squares" if entry.stack == "rss" else "no tolerance applies")
    assertion = _written_out(study, entry.assertion, entry.expression)
    return f"{assertion} ({'; '.join(provisos)})" if provisos else assertion


def _written_out(study: Study, text: str, expression: tree.Expression) -> str:
    """The author's text, unless that needs one of the study's sets or functions to be understood."""
    return to_text(expression) if any(name in text for name in (*study.sets, *study.functions)) else text


def _altered(study: Study, case: str, given: Collection[str]) -> dict[str, Quantity | None]:
    values = study.cases[case].values
    altered = {*values, *study.settings}
    for name in study.closure(given):
        if not altered.isdisjoint(study.inputs_of(name)):
            altered.add(name)
    return {name: values.get(name) for name in given if name in altered and name not in study.settings}
