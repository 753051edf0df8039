"""What the solver answers. Numbers are in each name's declared unit."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from workbench.study.model import Design

Verdict = Literal["feasible", "paradox", "undecided"]
Sense = Literal["minimise", "maximise"]
Bounds = Mapping[str, tuple[Fraction, Fraction]]
"""Closed ranges that narrow some variables. Equal ends pin a variable."""


@dataclass(frozen=True, slots=True)
class UndecidedAttempt:
    """Why there is neither a design nor a proof."""

    cause: Literal["time", "cancelled", "precision", "simulator", "rejected"]
    reason: str
    tried: tuple[str, ...] = ()
    nearest: Design | None = None
    """The nearest miss. Where the cause is a simulator, it meets every constraint that needs none."""
    unmet: tuple[str, ...] = ()
    """The constraints that the nearest miss does not pass."""
    narrow: tuple[str, ...] = ()
    """The variables whose ranges cost the proof most, worst first."""

    @property
    def advice(self) -> str:
        if self.cause == "rejected":
            return "Please report it, with the study's file."
        if self.cause == "simulator":
            return "Check a design with the simulator."
        narrow = f"Narrow the range of {', '.join(self.narrow)}" if self.narrow else "Narrow the variables' ranges"
        if self.cause == "precision":
            return f"{narrow}, or move the limits that touch a little apart."
        return f"{narrow}, or allow more time."


@dataclass(frozen=True, slots=True)
class SolverAnswer:
    verdict: Verdict
    design: Design | None = None
    """If feasible: a value for every variable, which the assertion engine accepted as these very decimals."""
    core: tuple[str, ...] = ()
    """If a paradox: the constraints that the proof used. They conflict, but fewer of them might too."""
    attempt: UndecidedAttempt | None = None
    """If undecided."""
    certified: bool = False
    """If a paradox: whether the proof checker has accepted its proof. See `certification.py`."""


@dataclass(frozen=True, slots=True)
class Optimum:
    """A bracket on the best value: `design` reaches `value`, and it is proved that no design passes `bound`."""

    verdict: Verdict
    """Of the constraints themselves. Unless it is feasible there is no design and no value."""
    design: Design | None = None
    value: Fraction | None = None
    """Exact for a variable; otherwise rounded to 12 digits, toward the worse side."""
    bound: Fraction | None = None
    """None if nothing could be proved."""
    tight: bool = False
    """Whether the bracket is as narrow as was asked."""
    certified: bool = False
    """If a paradox: as in `SolverAnswer`."""
