"""A report's or a slide's plot, worked out apart from being drawn, so that the GUI thread does only the drawing."""

from __future__ import annotations

from dataclasses import dataclass, replace

from workbench.gui.plot.content.conflict_chart import ConflictChart, work_out
from workbench.gui.plot.content.marks import Marks, marks_of
from workbench.gui.plot.content.plot_setup import fits_axes
from workbench.gui.plot.figure import prepare_figure, render_chart, render_picture
from workbench.gui.plot.picture import Picture
from workbench.negotiation.wording import leading_conflict
from workbench.reports.document import Image
from workbench.reports.renderer import Plot
from workbench.solver.regions.plane import PlotAxis
from workbench.solver.watch import Watch
from workbench.wording import listed


@dataclass(frozen=True, slots=True)
class PreparedPlot:
    picture: Picture | ConflictChart
    view: tuple[PlotAxis, ...] = ()

    @property
    def height_wanted(self) -> int | None:
        """For a picture made of rows."""
        if isinstance(picture := self.picture, ConflictChart):
            return 280 + 22 * len(picture.approaches) if picture.gap else 90 + 56 * max(len(picture.misses), 1)
        rows = picture.setup.only or picture.setup.study.constraints
        return min(640, 240 + 46 * len(rows)) if len(self.view) == 1 else None

    def draw(self, size: tuple[int, int], dark: bool = False, scale: float = 2.5) -> Image:
        """Call it on the GUI thread."""
        picture = self.picture
        if isinstance(picture, ConflictChart):
            names = listed(picture.study.label(name, "constraints") for name in picture.constraints)
            content, words = render_chart(picture, "png", size, dark, scale=scale), f"The conflict of {names}"
        else:
            content = render_picture(picture, self.view, "png", size, dark, scale=scale)
            words = f"Feasibility plot of {listed(map(picture.setup.study.label, picture.setup.axes))}"
        return Image(content, "png", *size, words)


def prepare(plot: Plot, watch: Watch) -> PreparedPlot | None:
    """The picture that the window leads with: in a paradox, of a conflict. None if there is nothing to vary."""
    snapshot, study, menu = plot.snapshot, plot.snapshot.study, plot.snapshot.menu
    conflict = plot.conflict or (
        menu.conflicts[leading_conflict(study, menu)].constraints if menu and menu.conflicts and not plot.design else ()
    )
    marks = replace(marks_of(snapshot, conflict), movable=False)
    if conflict:
        marks = Marks(conflicts=(conflict,), conflict=conflict, gap=marks.gap, movable=False)
        if not fits_axes(study, marks):
            return PreparedPlot(watch.compute(work_out, ConflictChart.of(study, conflict, marks.gap), "", watch))
    elif plot.design is not None and plot.design != marks.design:
        marks = Marks(design=plot.design, conflicts=marks.conflicts, witness=marks.witness, movable=False)
    marks = replace(marks, answer=marks.witness is not None)
    if not any(study.variables_of(name) for name in study.constraints):
        return None
    return PreparedPlot(*prepare_figure(study, marks, watch=watch))
