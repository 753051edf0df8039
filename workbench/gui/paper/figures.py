"""A report's or a slide's plot, worked out apart from being drawn, so that the GUI thread does only the drawing."""

from __future__ import annotations

from dataclasses import dataclass, replace

from workbench.gui.plot.figure import prepare_figure, render_picture
from workbench.gui.plot.marks import Marks, marks_of
from workbench.gui.plot.picture import Picture
from workbench.reports.document import Image
from workbench.reports.renderer import Plot
from workbench.solver.regions.plane import Axis
from workbench.solver.watch import Watch
from workbench.study.model import Study
from workbench.study.values import restrict


@dataclass(frozen=True, slots=True)
class Prepared:
    picture: Picture
    view: tuple[Axis, ...]

    def draw(self, size: tuple[int, int], dark: bool = False, scale: float = 2.5) -> Image:
        """Call it on the GUI thread."""
        content = render_picture(self.picture, self.view, "png", size, dark, scale=scale)
        return Image(content, "png", *size, f"Feasibility plot of {' and '.join(self.picture.outlook.axes)}")


def prepare(plot: Plot, watch: Watch) -> Prepared | None:
    """None if there is nothing to vary."""
    study, marks = plot.snapshot.study, replace(marks_of(plot.snapshot), movable=False)
    if plot.design is not None and plot.design != marks.design:
        marks = Marks(design=plot.design, conflicts=marks.conflicts, witness=marks.witness, movable=False)
    if plot.conflict:
        study = _alone(study, plot.conflict)
        # A point that nobody proposed only pulls the view away from the conflict, unless it places a slice.
        wanted = marks.design if plot.snapshot.run.steps or len(study.variables) > 2 else None
        design = wanted and {name: wanted[name] for name in study.variables}
        marks = Marks(design=design, conflicts=(plot.conflict,), movable=False)
    if not any(study.variables_of(name) for name in study.constraints):
        return None
    return Prepared(*prepare_figure(study, marks, watch=watch))


def _alone(study: Study, conflict: tuple[str, ...]) -> Study:
    """The conflict with only the names that it reads, so that no axis is spent on a variable that plays no part."""
    read = {name for constraint in conflict for name in study.reads(constraint)}
    return replace(
        restrict(study, conflict),
        variables={name: entry for name, entry in study.variables.items() if name in read},
        derived={name: entry for name, entry in study.derived.items() if name in read},
        unknowns={name: entry for name, entry in study.unknowns.items() if name in read},
        simulators={},
        objective=None,
        cost=None,
    )
