"""Run a study's examples: designs whose status the author knows."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.formulas.decimals import show
from workbench.study.assertions import Measured
from workbench.study.findings import ConstraintFinding, Status
from workbench.study.model import Example, Study
from workbench.study.ordering import assess_in_order
from workbench.study.values import with_values


@dataclass(frozen=True, slots=True)
class ExampleResult:
    """What the assertion engine found for one example, with a sentence that says so."""

    example: Example
    status: Status
    """What the constraint gave. An error never counts as the failure that a poison example expects."""
    message: str

    @property
    def passed(self) -> bool:
        """Whether the status is the one that the author expects, which for a poison example is a failure."""
        return self.status == self.example.expect


def run_examples(study: Study, measured: Measured | None = None) -> tuple[ExampleResult, ...]:
    """`run_example` for each, in the study's order."""
    return tuple(run_example(study, example, measured) for example in study.examples.values())


def run_example(study: Study, example: Example, measured: Measured | None = None) -> ExampleResult:
    """Check its constraint, or else every blocking one, at its values. The variables' ranges are not enforced."""
    parameters = {name: value for name, value in example.values.items() if name in study.parameters}
    design = {name: value for name, value in example.values.items() if name in study.variables}
    names = (example.constraint,) if example.constraint else study.blocking
    varied = with_values(study, parameters) if parameters else study
    # Nobody attests an example, so only prerequisites with a formula hold its simulator back.
    findings = assess_in_order(varied, design, names, measured, lambda _: True).findings
    worst = next((finding for finding in findings.values() if finding.status != "pass"), None)
    if worst is None:
        shown = findings.get(example.constraint)
        return ExampleResult(example, "pass", _describe(shown) if shown else "Every constraint passes.")
    return ExampleResult(example, worst.status, _describe(worst))


def _describe(finding: ConstraintFinding) -> str:
    if finding.status == "error":
        return f"{finding.constraint} gives an error. {finding.message}"
    outcome = f"{finding.constraint} {'passes' if finding.status == 'pass' else 'fails'}"
    if not (sides := finding.sides):
        return f"{outcome}."
    return f"{outcome}: {show(sides.left, sides.unit, 6)} against {sides.relation} {show(sides.right, sides.unit, 6)}."
