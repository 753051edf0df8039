"""Everything that one frame of the plot shows."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from workbench.formulas.floats.arrays import Array
from workbench.gui.plot.content.drawing import Drawing
from workbench.gui.plot.content.plot_setup import PlotSetup
from workbench.gui.plot.plotter import ink_of
from workbench.gui.theme import Theme
from workbench.solver.regions.areas import FEASIBLE
from workbench.study.model import Design


@dataclass(frozen=True, slots=True)
class Picture:
    setup: PlotSetup
    drawing: Drawing | None = None
    selection: str = ""
    preview: Drawing | None = None
    preview_title: str = ""
    preview_design: Design | None = None
    window: Mapping[str, tuple[Fraction, Fraction]] | None = None
    preview_cut: str = ""
    """Where a slice of the preview is taken, which may be beyond the study's own ranges."""

    @property
    def opens(self) -> bool:
        """Whether the preview is proved to hold a design."""
        return self.preview is not None and len(self.preview.rectangles.get(FEASIBLE, ())) > 0

    def moved_boundaries(self) -> dict[str, tuple[Array, ...]]:
        """The preview's boundaries of the constraints that it changes."""
        if self.preview is None or self.preview.sketch is None:
            return {}
        before, after = self.setup.study, self.preview.plane.subject.original

        def changed(name: str) -> bool:
            if (
                name not in before.constraints
                or before.constraints[name].expression != after.constraints[name].expression
            ):
                return True
            return any(
                (before.parameters.get(read), before.tolerances.get(read))
                != (after.parameters.get(read), after.tolerances.get(read))
                for read in before.reads(name)
            )

        return {name: lines for name, lines in self.preview.sketch.boundaries.items() if lines and changed(name)}

    def on_axes(self, design: Design) -> dict[str, Fraction]:
        """A design's values on the axes. On a parameter's axis it stands at the study's value."""
        setup = self.setup
        return {name: design.get(name, setup.values[name]) for name in setup.axes}

    def ink(self, theme: Theme, constraint: str) -> str:
        study, conflict = self.setup.study, self.setup.marks.conflict
        return theme.faint if self.is_aside(constraint) else ink_of(theme, study, constraint, conflict)

    def is_aside(self, constraint: str) -> bool:
        """Whether it is faded, as having no part in the conflict on show."""
        conflict = self.setup.marks.conflict
        return bool(conflict) and constraint not in conflict and constraint != self.selection

    def label(self, constraint: str) -> str:
        return self.setup.study.label(constraint, "constraints")

    def is_advisory(self, constraint: str) -> bool:
        entry = self.setup.study.constraints.get(constraint)
        return entry is not None and entry.severity == "advisory"

    def by_importance(self, constraints: Mapping[str, object]) -> list[str]:
        conflicting = {name for conflict in self.setup.marks.conflicts for name in conflict}
        return sorted(
            constraints, key=lambda name: (name != self.selection, self.is_aside(name), name not in conflicting)
        )
