"""What the assertion engine reports. Statuses are rigorous; the floats beside them are for display."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from workbench.formulas.quantity import Unit
from workbench.formulas.tree import Relation
from workbench.study.problem import Scenario
from workbench.wording import comparison_words, margin_words

Status = Literal["pass", "fail", "error"]


@dataclass(frozen=True, slots=True)
class Sides:
    """The comparison that settles a constraint, with its value on the left and its limit on the right, in `unit`."""

    left: float
    relation: Relation
    right: float
    unit: Unit
    margin: float
    """The room left, in `unit.difference`: negative when it fails, and 0 exactly on the limit."""
    relative_margin: float
    """The margin as a share of the limit (of the larger side, where the limit is 0)."""
    mirrored: bool = False
    """It is written with the limit on the left."""

    def words(self, link: str = ", must be") -> str:
        """The value, the link and the limit, for people, as `wording.comparison_words` rounds them."""
        return comparison_words(self.left, self.relation, self.right, self.unit, link)

    @property
    def margin_words(self) -> str:
        """The margin with its unit, for people, as `wording.margin_words` rounds it."""
        return margin_words(self.margin, self.unit.difference)


@dataclass(frozen=True, slots=True)
class TraceLine:
    """One name behind a constraint. `value` is a float in `unit`, for display, or None if it has none."""

    name: str
    formula: str
    """Empty for a parameter or a variable."""
    value: float | None
    unit: Unit
    shown: str
    """The value and unit as text, a catalogue choice's name, or why the value is undefined."""


@dataclass(frozen=True, slots=True)
class ConstraintFinding:
    """One constraint's status. `sides` is None where they have no value, or cannot be told apart."""

    constraint: str
    status: Status
    blocking: bool
    sides: Sides | None
    scenario: Scenario
    """The worst operating case and deviations found: the ones that the sides describe."""
    message: str = ""
    """For an error, the cause."""


@dataclass(frozen=True, slots=True)
class Assessment:
    """The findings for one design, by constraint. It says nothing of constraints that were not asked about."""

    findings: Mapping[str, ConstraintFinding]
    out_of_range: tuple[str, ...] = ()
    """Variables whose value is not one that they allow."""

    @property
    def passed(self) -> bool:
        """Whether no value is out of range, and every blocking constraint among the findings passed."""
        return not self.out_of_range and not self.unmet

    @property
    def unmet(self) -> tuple[str, ...]:
        """The blocking constraints that failed or gave an error."""
        return tuple(name for name, finding in self.findings.items() if finding.blocking and finding.status != "pass")
