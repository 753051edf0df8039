"""What the engineer is shown in a paradox. A menu holds its own words, so it can be replayed without a solver."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from workbench.formats import stored
from workbench.formulas.decimals import show_exact
from workbench.formulas.quantity import Unit
from workbench.solver.conflicts.minimal import Conflict, RangeEnd
from workbench.study.changes import Change, Term
from workbench.study.model import Design, Severity
from workbench.wording import listed

DEFAULT_MARGIN = Fraction(5, 100)

OptionKind = Literal["single", "limit", "joint", "range", "setting", "freedom", "waive", "custom", "hand_over"]


@dataclass(frozen=True, slots=True)
class Requirement:
    name: str
    text: str
    assertion: str
    owner: str
    severity: Severity


@dataclass(frozen=True, slots=True)
class Demand:
    """What some constraints ask of one quantity, such as `below 55.21 km/h`."""

    constraints: tuple[str, ...]
    words: str

    @property
    def caps(self) -> bool:
        """Whether it is a ceiling, not a floor."""
        return self.words.startswith(("below", "at most"))

    @property
    def value(self) -> Fraction:
        """The very number that it states, in the subject's unit."""
        return Fraction(self.words.removeprefix("at ").split()[1].removeprefix("≈"))

    @property
    def phrase(self) -> str:
        if self.constraints:
            return f"{self.words} for {listed(self.constraints)}"
        return f"{self.words} within the variables' ranges"


@dataclass(frozen=True, slots=True)
class Gap:
    """Two demands on `subject` that no value meets, and how far apart they are."""

    subject: str
    first: Demand
    second: Demand
    size: str
    share: float = 0.0
    """Its size as a share of the larger side, by which gaps on different subjects are compared."""

    @property
    def width(self) -> Fraction:
        """In the subject's unit."""
        return abs(self.first.value - self.second.value)

    @property
    def sentence(self) -> str:
        return f"{self.subject} must be {self.first.phrase}, but {self.second.phrase}: {self.size}."


@dataclass(frozen=True, slots=True)
class Explanation:
    conflict: Conflict
    requirements: tuple[Requirement, ...]
    gap: Gap | None = None
    ranges: tuple[RangeEnd, ...] = ()
    """Ends of variables' ranges past which the conflict ends."""
    cases: tuple[str, ...] = ()
    """The operating cases without which there would be no conflict."""
    notes: tuple[str, ...] = ()

    @property
    def headline(self) -> str:
        first, *rest = self.conflict.constraints
        if len(rest) > 1:
            return f"{listed(self.conflict.constraints)} cannot all hold"
        return f"{first} conflicts with {rest[0]}" if rest else f"{first} cannot be met"


@dataclass(frozen=True, slots=True, kw_only=True)
class Concession:
    """What one term gives. Numbers are in `unit`, and None where a term has none (a waiver, a new freedom)."""

    term: Term
    label: str
    owner: str = ""
    consequence: str = ""
    unit: str = ""
    before: Fraction | None = None
    smallest: Fraction | None = None
    recommended: Fraction | None = None
    """The smallest change plus the margin, as far as the term may go."""
    short: Fraction | None = None
    """It is proved that nothing short of this value is enough: the boundary lies between it and `smallest`."""
    granted: bool = False
    """Whether the engineer named the value, which then takes no margin."""

    def show(self, value: Fraction) -> str:
        return show_exact(value, Unit(self.unit))


@dataclass(frozen=True, slots=True)
class OptionOutcome:
    """A design that the assertion engine accepted once the changes were made, and the study's cost formula there."""

    design: Design
    cost: float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class MenuOption:
    id: str
    kind: OptionKind
    title: str
    concessions: tuple[Concession, ...] = ()
    smallest: OptionOutcome | None = None
    recommended: OptionOutcome | None = None
    """Both are None unless the option ends the paradox."""
    clears: tuple[int, ...] = ()
    """Positions in `Menu.explanations` of the conflicts that it ends."""
    relative_change: float | None = None
    """The sum of its terms' smallest changes, each as a share of the present value."""
    note: str = ""

    @property
    def resolves(self) -> bool:
        return self.smallest is not None

    @property
    def smallest_changes(self) -> tuple[Change, ...]:
        return tuple(Change(each.term, each.smallest) for each in self.concessions)

    @property
    def recommended_changes(self) -> tuple[Change, ...]:
        return tuple(Change(each.term, each.recommended) for each in self.concessions)


@stored("ways_out", version=1)
@dataclass(frozen=True, slots=True, kw_only=True)
class Menu:
    explanations: tuple[Explanation, ...] = ()
    options: tuple[MenuOption, ...] = ()
    margin: Fraction = DEFAULT_MARGIN
    pinned: tuple[Term, ...] = ()
    """Terms that will not move, which no option changes."""
    complete: bool = True
    """Whether every conflict was found and every option was worked out."""
    notes: tuple[str, ...] = ()

    @property
    def conflicts(self) -> tuple[Conflict, ...]:
        return tuple(explanation.conflict for explanation in self.explanations)

    def option(self, identifier: str) -> MenuOption:
        return {option.id: option for option in self.options}[identifier]
