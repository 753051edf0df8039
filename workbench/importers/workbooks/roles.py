"""What a person said of a workbook's cells. Numbers are as the cells hold them: 0.05 where a cell shows 5%."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from workbench.importers.workbooks.addresses import CellRef
from workbench.study.model import Severity

Limit = float | CellRef
"""A number, or the cell that holds it."""


@dataclass(frozen=True, slots=True)
class VariedCell:
    """The design chooses this input: from `low` to `high`, or one of `choices`.

    With neither, a range is still to be asked for. `Workbook.choices` gives the choices that a cell has.
    For a formula in a circular reference, this is the range in which its value is sought.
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
class RequiredCell:
    """The cell must stay within its limits, which may be equal. With none, it is a check, and must show a pass."""

    low: Limit | None = None
    high: Limit | None = None
    text: str = ""
    owner: str = ""
    severity: Severity = "critical"
    passes: str = ""
    """The text that a check shows when it passes, if that is not a usual one such as PASS or OK."""
    further: tuple[tuple[str, Limit | str], ...] = ()
    """More limits, each after one of Excel's relations. Text is a formula."""
    name: str = ""
    """The constraint's, if it must have a certain one."""

    @property
    def limits(self) -> tuple[tuple[str, Limit | str], ...]:
        ends = [("=", self.low)] if self.low == self.high else [(">=", self.low), ("<=", self.high)]
        return (*((relation, limit) for relation, limit in ends if limit is not None), *self.further)

    def with_limit(self, relation: str, limit: Limit | str) -> RequiredCell:
        """With one more limit, after one of Excel's relations."""
        if not isinstance(limit, str):
            if relation == "=" and self.low is None and self.high is None:
                return replace(self, low=limit, high=limit)
            if relation == ">=" and self.low is None:
                return replace(self, low=limit)
            if relation == "<=" and self.high is None:
                return replace(self, high=limit)
        return replace(self, further=(*self.further, (relation, limit)))


@dataclass(frozen=True, slots=True)
class NegotiableCell:
    """This input may be renegotiated, from `low` to `high`."""

    low: float
    high: float
    owner: str = ""
    consequence: str = ""
    review: str = ""
    """Why a person should look at the range, if it was guessed."""


@dataclass(frozen=True, slots=True)
class ObjectiveCell:
    cell: CellRef
    sense: Literal["minimise", "maximise"]


@dataclass(frozen=True, slots=True)
class Roles:
    varied: Mapping[CellRef, VariedCell] = field(default_factory=dict)
    required: Mapping[CellRef, RequiredCell] = field(default_factory=dict)
    negotiable: Mapping[CellRef, NegotiableCell] = field(default_factory=dict)
    objective: ObjectiveCell | None = None
    frozen: frozenset[CellRef] = frozenset()
    """Formulas that keep the value that Excel stored. Each stays a doubt."""
    names: Mapping[CellRef, str] = field(default_factory=dict)
    """Names that cells must have in the study. Others are named from the workbook."""
    reasons: Mapping[CellRef, str] = field(default_factory=dict, compare=False)
    """Why a cell's role was suggested."""
    kept: frozenset[CellRef] = frozenset()
    """Cells that the study must have. An input among them is a parameter that reaches all that it does in Excel."""
    remarks: tuple[str, ...] = field(default=(), compare=False)
    """What the workbook seemed to ask for, but could not be suggested."""

    @property
    def cells(self) -> tuple[CellRef, ...]:
        """Those that a verdict needs: the varied, required and negotiable ones, their limits, and the objective."""
        limits = [limit for role in self.required.values() for _, limit in role.limits if isinstance(limit, CellRef)]
        aim = [self.objective.cell] if self.objective else []
        return tuple(dict.fromkeys([*self.varied, *self.required, *self.negotiable, *limits, *aim]))

    def without(self, cell: CellRef) -> Roles:
        """These roles, with none for `cell`."""
        return replace(
            self,
            varied={each: role for each, role in self.varied.items() if each != cell},
            required={each: role for each, role in self.required.items() if each != cell},
            negotiable={each: role for each, role in self.negotiable.items() if each != cell},
            objective=None if self.objective and self.objective.cell == cell else self.objective,
            frozen=self.frozen - {cell},
            reasons={each: reason for each, reason in self.reasons.items() if each != cell},
            kept=self.kept - {cell},
        )

    def moved(self, places: Mapping[CellRef, CellRef]) -> Roles:
        """These roles at other cells. Those of a cell that has no place, or whose limit has none, are left out."""
        required = {}
        for cell, role in self.required.items():
            if cell in places and all(limit in places for _, limit in role.limits if isinstance(limit, CellRef)):
                placed = replace(role, low=None, high=None, further=())
                for relation, limit in role.limits:
                    placed = placed.with_limit(relation, places[limit] if isinstance(limit, CellRef) else limit)
                required[places[cell]] = placed
        aim = self.objective
        return Roles(
            {places[cell]: role for cell, role in self.varied.items() if cell in places},
            required,
            {places[cell]: role for cell, role in self.negotiable.items() if cell in places},
            ObjectiveCell(places[aim.cell], aim.sense) if aim and aim.cell in places else None,
            frozenset(places[cell] for cell in self.frozen if cell in places),
            {places[cell]: name for cell, name in self.names.items() if cell in places},
            kept=frozenset(places[cell] for cell in self.kept if cell in places),
        )
