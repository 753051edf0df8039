"""Everything that `check` works out for one design, and its JSON."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from workbench.formulas.quantity import Quantity
from workbench.formulas.tree import MIRRORED
from workbench.reports.values import values_json
from workbench.study.assertions import Measured, assess
from workbench.study.findings import Assessment, ConstraintFinding
from workbench.study.model import Design, Study
from workbench.study.values import one_by_one, parse_setting, plain_design, with_values


@dataclass(frozen=True, slots=True)
class CheckResult:
    study: Study
    """With the parameters that were given."""
    design: Mapping[str, Quantity]
    assessment: Assessment
    measured: Measured | None
    """The simulators' results behind it."""
    typed: Mapping[str, str]

    @property
    def numbers(self) -> Design:
        return {name: value.to(self.study.unit_of(name)) for name, value in self.design.items()}


def check(study: Study, given: Mapping[str, str | Fraction]) -> CheckResult:
    """Text carries its unit, and a number is in its name's own. Raises StudyError."""
    values = one_by_one(study, given)
    if others := {name: value for name, value in values.items() if name not in study.variables}:
        study = with_values(study, others)
    design = {
        name: parse_setting(study, name, value) if isinstance(value, str) else Quantity(value, study.unit_of(name))
        for name, value in values.items()
        if name in study.variables
    }
    typed = {name: value for name, value in values.items() if isinstance(value, str)}
    return CheckResult(study, design, *_assess(study, design), typed)


def check_json(checked: CheckResult) -> dict[str, object]:
    study, assessment = checked.study, checked.assessment
    return {
        "passed": assessment.passed,
        "design": plain_design(study, checked.numbers),
        "constraints": {name: _finding_json(finding) for name, finding in assessment.findings.items()},
        "out_of_range": assessment.out_of_range,
        **values_json(study, checked.design, checked.typed, checked.measured),
    }


def _assess(study: Study, design: Mapping[str, Quantity]) -> tuple[Assessment, Measured | None]:
    if not study.simulators:
        return assess(study, design), None
    from workbench.ledger.audit_file import audit
    from workbench.study.ordering import assess_in_order
    from workbench.workspace.simulators import attestations, tool_runner_for

    tool_runner, numbers = (
        tool_runner_for(study),
        {name: value.to(study.unit_of(name)) for name, value in design.items()},
    )
    path = study.path
    attested = partial(attestations(study, lambda: audit.read(audit.audit_path(path)).records if path else ()), numbers)
    return tool_runner.settle(
        lambda measured: assess_in_order(study, design, None, measured, attested)
    ), tool_runner.known


def _finding_json(finding: ConstraintFinding) -> dict[str, object]:
    entry: dict[str, object] = {"status": finding.status, "blocking": finding.blocking, "case": finding.scenario.case}
    if sides := finding.sides:
        if sides.mirrored:
            entry |= {"left": sides.right, "relation": MIRRORED[sides.relation], "right": sides.left}
        else:
            entry |= {"left": sides.left, "relation": sides.relation, "right": sides.right}
        entry |= {"value": sides.left, "limit": sides.right, "margin": sides.margin, "unit": sides.unit.text}
    return entry | {"message": finding.message} if finding.message else entry
