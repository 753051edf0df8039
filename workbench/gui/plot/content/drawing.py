"""The computed content of a plot, at each stage of refinement. Nothing here touches Qt, so it runs anywhere."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction

from workbench.formulas.decimals import show
from workbench.formulas.floats.arrays import Array
from workbench.gui.plot.content.plot_setup import shown
from workbench.solver.regions.areas import EXCLUDED, FEASIBLE, FORMULAS_PASS, STATE_NAMES, UNDECIDED, Areas
from workbench.solver.regions.bands import Bands, find_bands
from workbench.solver.regions.plane import Plane
from workbench.solver.regions.proving import prove_areas
from workbench.solver.regions.sketch import COARSE, FINE, Sketch, sketch
from workbench.solver.watch import Watch
from workbench.study.assertions import assess
from workbench.study.findings import ConstraintFinding
from workbench.study.model import NOMINAL, Study
from workbench.wording import listed

Line = tuple[str, str]
"""Words, and the name of their tone."""

_FAILURES_LISTED = 6
_TIME_LIMIT = 8.0


@dataclass(frozen=True, slots=True)
class Drawing:
    plane: Plane
    sketch: Sketch | None = None
    bands: Bands | None = None
    areas: Areas | None = None
    rectangles: Mapping[int, Array] = field(default_factory=dict)
    failures: tuple[ConstraintFinding, ...] = ()
    """The assertion engine's findings on the constraints that fail in a slice whatever the axes' values."""

    def with_areas(self, areas: Areas) -> Drawing:
        return replace(self, areas=areas, rectangles={state: areas.rectangles(state) for state in STATE_NAMES})

    def note(self, conflicts: tuple[tuple[str, ...], ...]) -> str:
        """Why there is nothing feasible to see, given the conflicts proved in the study."""
        subject = self.plane.subject
        unmet = (self.sketch or self.bands or Sketch({}, (), ())).unmet
        sliced = not self.plane.projected and any(name not in subject.axes for name in subject.original.variables)
        if self.areas is None or len(self.rectangles[FEASIBLE]):
            return ""
        if subject.simulated and (len(self.rectangles[UNDECIDED]) or len(self.rectangles[FORMULAS_PASS])):
            return f"Only a simulator can check {_some(subject.original, subject.simulated)}."
        if len(self.rectangles[UNDECIDED]):
            return "No room is proved in this slice. Try the projection." * (sliced and not conflicts)
        if subject.study is subject.original and any(set(subject.wanted).issuperset(each) for each in conflicts):
            return "No design exists."
        if unmet:
            return f"{_some(subject.original, unmet)} {'fail' if unmet[1:] else 'fails'} throughout this view."
        if sliced:
            return "No design in this view. Another slice may hold one."
        return ""


def draft(plane: Plane, fine: bool = False) -> Drawing:
    advised = plane.subject.advised and replace(plane, subject=plane.subject.advised)
    if len(plane.axes) == 1:
        bands = find_bands(plane)
        return Drawing(plane, bands=replace(bands, bands=bands.bands + find_bands(advised).bands) if advised else bands)
    lines = sketch(plane, count := FINE if fine else COARSE)
    if advised:
        lines = replace(lines, boundaries={**lines.boundaries, **sketch(advised, count).boundaries})
    return Drawing(plane, sketch=lines)


def refine(
    plane: Plane, watch: Watch | None = None, on_stage: Callable[[Drawing], None] = lambda drawing: None
) -> Drawing:
    lines = draft(plane, fine=True)
    if not plane.projected:
        level = plane.subject.level
        findings = assess(level.study, {name: plane.values[name] for name in level.names}).findings.values()
        lines = replace(lines, failures=tuple(finding for finding in findings if finding.status != "pass"))
    return lines.with_areas(
        prove_areas(plane, None, _TIME_LIMIT, watch, on_level=lambda areas: on_stage(lines.with_areas(areas)))
    )


def read_out(drawing: Drawing, point: Mapping[str, Fraction]) -> list[Line]:
    """What holds at a point of the axes: in a slice, the assertion engine's findings."""
    plane, label = drawing.plane, drawing.plane.subject.original.label
    lines = [(f"{label(axis.name)} = {shown(axis.variable, point[axis.name])}", "text") for axis in plane.axes]
    if plane.projected:
        state = drawing.areas.state_at(*map(float, point.values())) if drawing.areas else None
        answers = {
            FEASIBLE: ("✓ Some design has these values", "pass"),
            FORMULAS_PASS: ("? The formulas can pass here. The rest needs a simulator", "warn"),
            EXCLUDED: ("✗ No design has these values", "fail"),
        }
        return [*lines, answers.get(UNDECIDED if state is None else state, ("? Undecided", "warn"))]
    subject = plane.subject
    computed = [name for name in subject.wanted if name not in subject.simulated]
    findings = assess(subject.study, {**plane.values, **point}, computed).findings.values()
    failing = [finding for finding in findings if finding.status != "pass"]
    lines += [
        (f"✗ {label(finding.constraint, 'constraints')} {_shortfall(subject.original, finding)}", "fail")
        for finding in failing[:_FAILURES_LISTED]
    ]
    if failing[_FAILURES_LISTED:]:
        lines.append((f"and {len(failing) - _FAILURES_LISTED} more", "muted"))
    if subject.simulated:
        lines.append((f"? {_some(subject.original, subject.simulated)}: needs a simulator", "warn"))
    elif not failing:
        lines.append(("✓ Every constraint shown passes", "pass"))
    return lines


def _shortfall(study: Study, finding: ConstraintFinding) -> str:
    where = [f"in {study.label(finding.scenario.case, 'cases')}"] * (finding.scenario.case != NOMINAL)
    where += ["at its worst tolerance"] * bool(finding.scenario.deviations)
    sides = finding.sides
    if finding.status == "error" or sides is None:
        return " ".join(["is undefined" if finding.status == "error" else "fails", *where])
    amount = f"fails by {show(abs(sides.margin), sides.unit.difference, 3)}" if sides.margin else "is on its limit"
    return " ".join([amount, *where])


def _some(study: Study, constraints: tuple[str, ...]) -> str:
    return listed((study.label(name, "constraints") for name in constraints), 2)
