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
        study, marks = restrict(study, plot.conflict), replace(marks, conflicts=(plot.conflict,))
        if not plot.snapshot.run.steps and len({v for name in plot.conflict for v in study.variables_of(name)}) <= 2:
            # A point that nobody proposed would only pull the view away from the conflict.
            marks = replace(marks, design=None)
    if not any(study.variables_of(name) for name in study.constraints):
        return None
    return Prepared(*prepare_figure(study, marks, watch=watch))
