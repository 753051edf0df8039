"""Which constraints contradict each other, and which would have to go for the rest to hold."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

RangeEnd = tuple[str, Literal["low", "high"]]


@dataclass(frozen=True, slots=True)
class Conflict:
    """Constraints, in the study's order, that are proved to have no design in common."""

    constraints: tuple[str, ...]
    minimal: bool = True
    """Whether a design was found for every smaller part. If not, some of the constraints may be innocent."""


@dataclass(frozen=True, slots=True)
class Conflicts:
    found: tuple[Conflict, ...] = ()
    corrections: tuple[tuple[str, ...], ...] = ()
    """Smallest sets of constraints without which a design was found."""
    complete: bool = False
    """Whether these are all the minimal conflicts."""

    @property
    def constraints(self) -> frozenset[str]:
        return frozenset(name for conflict in self.found for name in conflict.constraints)
