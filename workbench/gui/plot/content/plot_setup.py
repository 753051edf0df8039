"""The user's choices of what to look at, and the plane and the words that follow from them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache

from workbench.formulas.decimals import show, simplest_between
from workbench.formulas.quantity import Unit
from workbench.gui.plot.content.marks import NO_MARKS, Marks
from workbench.negotiation.menu import Gap
from workbench.solver.regions.plane import Plane, PlotAxis, PlottedStudy
from workbench.solver.regions.space import variable_for
from workbench.study.model import Study, Variable
from workbench.wording import counted

VALUES_IN_CAPTION = 6
_COMPLETE = {1: "The only variable", 2: "Both variables"}


@dataclass(frozen=True)
class PlotSetup:
    study: Study
    axes: tuple[str, ...]
    marks: Marks = NO_MARKS
    moved: Mapping[str, Fraction] = field(default_factory=dict)
    """Values that a slider has taken away from the design's, or from the study's."""
    only: tuple[str, ...] | None = None
    projected: bool = False
    logs: frozenset[str] = frozenset()

    @cached_property
    def values(self) -> dict[str, Fraction]:
        """Every variable, and every parameter that an axis or a slider varies."""
        study, marks = self.study, self.marks
        known = (marks.witness or marks.design) if self.projecting else (marks.design or marks.witness)
        known = known or {}
        values = {
            name: known[name] if name in known else _start(variable) for name, variable in study.variables.items()
        }
        values |= {name: study.parameters[name].value for name in self.axes if name in study.parameters}
        return values | self.what_if if self.projecting else values | dict(self.moved)

    @cached_property
    def what_if(self) -> dict[str, Fraction]:
        return {name: value for name, value in self.moved.items() if name in self.study.parameters}

    @cached_property
    def off_axes(self) -> tuple[str, ...]:
        """The variables that no axis shows, those that share a constraint with an axis first."""
        study, axes = self.study, set(self.axes)
        near = {name for axis in axes for name in study.remembered(_neighbours).get(axis, ())}
        read = study.variables if self.only is None else variables_in(study, self.only)
        return tuple(sorted((name for name in read if name not in axes), key=lambda n: n not in near))

    @cached_property
    def shows_conflict(self) -> bool:
        """Whether this is the conflict on show, alone and whole."""
        alone = self.only == self.marks.conflict and not self.what_if
        read = variables_in(self.study, self.marks.conflict) if alone else ()
        return set(self.axes) == set(read) and fits_axes(self.study, self.marks)

    @cached_property
    def gap(self) -> Gap | None:
        """The stated gap, if it is the one that the boundaries here leave. A slice's may be any wider."""
        gap, conflict, axes = self.marks.gap, self.marks.conflict, set(self.axes)
        if gap is None or gap.subject not in axes or self.what_if or not axes <= self.study.variables.keys():
            return None
        conflict += gap.second.constraints
        drawn = self.only is None or set(conflict) <= set(self.only)
        return gap if drawn and axes.issuperset(variables_in(self.study, conflict)) else None

    @property
    def projecting(self) -> bool:
        return self.projected and bool(self.off_axes)

    def whole_axes(self) -> tuple[PlotAxis, ...]:
        return tuple(PlotAxis.whole(variable_for(self.study, name), name in self.logs) for name in self.axes)

    def plane(self, axes: tuple[PlotAxis, ...], previous: Plane | None = None) -> Plane:
        """The plane in view. It shares the compiled subject of `previous` where that still applies."""
        subject = PlottedStudy(self.study, self.axes, frozenset(self.what_if), self.only, self.marks.advisory)
        if previous and previous.subject.same_as(subject):
            subject = previous.subject
        return Plane(subject, axes, self.values, self.projecting)

    def heading(self, most: int = VALUES_IN_CAPTION) -> tuple[str, str]:
        """What kind of view this is, and at which values, of which it gives at `most` so many."""
        study, hidden = self.study, self.off_axes
        notes = [f"what if {self._assignments(tuple(self.what_if))}"] if self.what_if else []
        if self.only is not None and len(self.only) < len(study.constraints):
            notes.append(f"{len(self.only)} of {len(study.constraints)} constraints")
        if study.cases or study.tolerances:
            extremes = ["every case"] * bool(study.cases) + [_tolerance_words(study)] * bool(study.tolerances)
            notes.append(", ".join(extremes))
        if self.shows_conflict:
            notes += ["tints are what each side allows"] * bool(self.gap and self.axes[1:])
            return "Conflict", " · ".join(notes)
        if self.projecting:
            free = (
                f"any {study.label(hidden[0])}"
                if len(hidden) == 1
                else f"any values of the other {len(hidden)} variables"
            )
            return "Projection", " · ".join([f"for {free}", *notes])
        if hidden:
            return "Slice", " · ".join([*notes, f"at {self._assignments(hidden, most)}"])
        return _COMPLETE[len(self.axes)] if set(self.axes) <= set(study.variables) else "Slice", " · ".join(notes)

    def cut(self) -> str:
        """The values at which a slice is taken, if any are off the axes."""
        return "" if self.projecting else self._assignments(self.off_axes)

    def _assignment(self, name: str) -> str:
        if name not in self._assigned:
            words = f"{self.study.label(name)} = {shown(variable_for(self.study, name), self.values[name])}"
            self._assigned[name] = words + " (locked)" * (name in self.marks.locked and name not in self.moved)
        return self._assigned[name]

    @cached_property
    def _assigned(self) -> dict[str, str]:
        return {}

    def _assignments(self, names: tuple[str, ...], most: int = VALUES_IN_CAPTION) -> str:
        parts = [self._assignment(name) for name in names[:most]]
        rest = len(names) - len(parts)
        if rest and not parts:
            return counted(rest, "other value")
        return ", ".join(parts) + (f" and {rest} more" if rest else "")


def variables_in(study: Study, constraints: Iterable[str]) -> list[str]:
    read = {name for constraint in constraints for name in study.variables_of(constraint)}
    return [name for name in study.variables if name in read]


def fits_axes(study: Study, marks: Marks) -> bool:
    """Whether the conflict on show is plain to see on its own variables, or else needs a picture of its own."""
    read = variables_in(study, marks.conflict)
    if not 1 <= len(read) <= 2:
        return False
    if (gap := marks.gap) and (gap.subject not in read or not set(gap.second.constraints) <= set(marks.conflict)):
        return False
    return not (read[1:] or marks.gap) or not any(study.variables[name].discrete for name in read)


def shown(variable: Variable, value: Fraction) -> str:
    if variable.labels:
        return variable.labels[int(variable.nearest(value))]
    return _shown(value, variable.unit)


@lru_cache(maxsize=512)
def _shown(value: Fraction, unit: Unit) -> str:
    return show(value, unit, 7)


def title_of(label: str, unit: Unit) -> str:
    return f"{label} ({unit.symbol})" if unit.text else label


def value_near(axis: PlotAxis, share: float, reach: float) -> Fraction:
    """The allowed value with the fewest digits within `reach` of a share of the axis."""
    return axis.variable.nearest(simplest_between(float(axis.at(share - reach)), float(axis.at(share + reach))))


def _tolerance_words(study: Study) -> str:
    stacks = {constraint.stack for constraint in study.constraints.values()}
    return "worst tolerances" if "rss" not in stacks else "tolerances by RSS" + " or worst case" * ("worst" in stacks)


def _neighbours(study: Study) -> dict[str, set[str]]:
    """For each name, the variables of the constraints that read it."""
    neighbours: dict[str, set[str]] = {}
    for constraint in study.constraints:
        variables = study.variables_of(constraint)
        for name in study.reads(constraint):
            neighbours.setdefault(name, set()).update(variables)
    return neighbours


def _start(variable: Variable) -> Fraction:
    return variable.nearest((variable.low + variable.high) / 2) if variable.start is None else variable.start
