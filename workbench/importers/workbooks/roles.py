"""What a person said of a workbook's cells. Numbers are as the cells hold them: 0.05 where a cell shows 5%."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from workbench.importers.workbooks.addresses import CellRef
from workbench.study.model import Severity

Limit = float | CellRef
"""A number, or the cell that holds it."""


@dataclass(frozen=True, slots=True)
class Varied:
    """The design chooses this input: from `low` to `high`, or one of `choices`.

    With neither, a range is still to be asked for. `Workbook.choices` gives the choices that a cell has.
    """

    low: float | None = None
    high: float | None = None
    integer: bool = False
    choices: tuple[float | str | bool, ...] = ()
    review: str = ""
    """Why a person should look at the range, if it was guessed."""

    @property
    def complete(self) -> bool:
        return bool(self.choices) or (self.low is not None and self.high is not None)


@dataclass(frozen=True, slots=True)
class Required:
    """The cell must stay within its limits, which may be equal. With none, it is a check, and must show a pass."""

    low: Limit | None = None
    high: Limit | None = None
    text: str = ""
    owner: str = ""
    severity: Severity = "critical"
    passes: str = ""
    """The text that a check shows when it passes, if that is not a usual one such as PASS or OK."""


@dataclass(frozen=True, slots=True)
class Negotiable:
    """This input may be renegotiated, from `low` to `high`."""

    low: float
    high: float
    owner: str = ""
    consequence: str = ""
    review: str = ""
    """Why a person should look at the range, if it was guessed."""


@dataclass(frozen=True, slots=True)
class Objective:
    cell: CellRef
    sense: Literal["minimise", "maximise"]


@dataclass(frozen=True, slots=True)
class Roles:
    varied: Mapping[CellRef, Varied] = field(default_factory=dict)
    required: Mapping[CellRef, Required] = field(default_factory=dict)
    negotiable: Mapping[CellRef, Negotiable] = field(default_factory=dict)
    objective: Objective | None = None
    frozen: frozenset[CellRef] = frozenset()
    """Formulas that keep the value that Excel stored. Each stays a doubt."""
    names: Mapping[CellRef, str] = field(default_factory=dict)
    """Names that cells must have in the study. Others are named from the workbook."""
    reasons: Mapping[CellRef, str] = field(default_factory=dict, compare=False)
    """Why a cell's role was suggested."""

    def without(self, cell: CellRef) -> Roles:
        """These roles, with none for `cell`."""
        return Roles(
            {each: role for each, role in self.varied.items() if each != cell},
            {each: role for each, role in self.required.items() if each != cell},
            {each: role for each, role in self.negotiable.items() if each != cell},
            None if self.objective and self.objective.cell == cell else self.objective,
            self.frozen - {cell},
            self.names,
            {each: reason for each, reason in self.reasons.items() if each != cell},
        )
