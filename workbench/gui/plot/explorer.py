"""The feasibility plot as a widget: controls, canvas and sliders over any study."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction

from PySide6.QtCore import QPointF, QTimer, Signal
from PySide6.QtWidgets import QStackedLayout, QWidget

from workbench.gui import kit
from workbench.gui.jobs import Job, Jobs
from workbench.gui.plot.canvas import Canvas
from workbench.gui.plot.content.drawing import read_out
from workbench.gui.plot.content.marks import NO_MARKS, Marks
from workbench.gui.plot.content.pipeline import Pipeline
from workbench.gui.plot.content.plot_setup import PlotSetup
from workbench.gui.plot.content.viewpoint import subject_of, view_of
from workbench.gui.plot.controls import CONFLICT, PlotControls
from workbench.gui.plot.picture import Picture
from workbench.gui.plot.sliders import Sliders
from workbench.solver.regions.framing import Spans, axes_for, default_axes
from workbench.solver.regions.plane import Plane, PlotAxis
from workbench.solver.regions.roomiest import roomiest_view
from workbench.solver.regions.space import variable_for
from workbench.solver.watch import Watch
from workbench.study.model import Design, Study


class FeasibilityPlot(QWidget):
    design_moved = Signal(object)
    design_dropped = Signal(object)
    selected = Signal(str)
    refused = Signal(str)
    only_chosen = Signal(object)
    computed_changed = Signal()
    conflict_wanted = Signal()
    turned = Signal()
    """Axes were chosen."""

    def __init__(self, jobs: Jobs, parent: QWidget | None = None, computed_view: QWidget | None = None) -> None:
        """With a `computed_view` to take the canvas's place, derived values and unknowns are offered as axes."""
        super().__init__(parent)
        self.setup: PlotSetup | None = None
        self.canvas, self.controls, self.sliders = Canvas(), PlotControls(computed_view is not None), Sliders()
        self._jobs = jobs
        self._own, self._previewed = Pipeline(jobs, self), Pipeline(jobs, self)
        self._preview: tuple[Study, Design | None, str] | None = None
        self._selection = ""
        self._window: Mapping[str, tuple[Fraction, Fraction]] | None = None
        self._into_window: dict[str, Fraction] = {}
        self._axes_chosen = False
        self._subjects: list[Spans | None] = []
        self._framed: tuple[object, ...] = ()
        self._framing = self._resting = self._choosing = self._kind_chosen = False
        self._point: dict[str, Fraction] | None = None
        self._reading = QTimer(self, singleShot=True, interval=25)

        self._empty = kit.EmptyState("plot", "Nothing to plot yet", "The plot needs a variable and a constraint.")
        self._body = QWidget()
        plane, self._views = QWidget(), QStackedLayout()
        plane.setLayout(kit.column((self.canvas, 1), self.sliders, spacing=0))
        self._body.setLayout(kit.column(self.controls, (self._views, 1), spacing=0))
        for view in filter(None, (plane, computed_view)):
            self._views.addWidget(view)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._empty)
        self._pages.addWidget(self._body)
        self.sliders.hide()
        self.controls.fit.setChecked(True)
        self._connect()

    @property
    def axes(self) -> tuple[str, str | None]:
        names = self.setup.axes if self.setup else ("",)
        return names[0], names[1] if names[1:] else None

    @property
    def busy(self) -> bool:
        return self._own.busy or self._previewed.busy or self._framing or self._choosing

    def set_study(self, study: Study | None, marks: Marks = NO_MARKS) -> None:
        """Show a study, keeping whichever of the user's choices still apply to it."""
        before = self.setup
        if study is None or not (study.variables or study.parameters):
            self._clear()
            return
        kept = before or PlotSetup(study, ())
        names = {*study.variables, *study.parameters}
        self._axes_chosen &= names.issuperset(kept.axes)
        axes = kept.axes
        only = tuple(name for name in kept.only or () if name in study.constraints) or None
        # After a decision the axes stay, to show the region that it opened.
        stale = not axes or not names.issuperset(axes) or study.variables.keys() != kept.study.variables.keys()
        if not self._axes_chosen and (stale or (marks.conflicts and marks.conflicts != kept.marks.conflicts)):
            axes = axes_for(study, only) if only else default_axes(study, marks.conflicts)
        projected = kept.projected
        if marks.conflict != kept.marks.conflict or (marks.conflict and stale):
            only, projected, self._kind_chosen = marks.conflict or None, False, False
            if marks.conflicts and not self._axes_chosen:
                axes = axes_for(study, only) if only else default_axes(study, marks.conflicts)
        moved = kept.moved if study is kept.study else {}
        if marks.design != kept.marks.design:
            moved = {name: value for name, value in moved.items() if name in study.parameters}
        if not (marks.answer or self._kind_chosen):
            projected = False
        news = study is not kept.study or (marks.design, marks.answer) != (kept.marks.design, kept.marks.answer)
        if news:
            self._choose_view(study, marks.design if marks.answer else None, axes)
        self.canvas.put_back()
        self._change(replace(kept, study=study, axes=axes, marks=marks, moved=moved, only=only, projected=projected))

    def set_axes(self, x: str, y: str | None = None) -> None:
        if self.setup:
            self._axes_chosen, self.controls.computed = True, ()
            axes = (x,) if y is None else (x, y)
            moved = {name: value for name, value in self.setup.moved.items() if name not in axes}
            self._change(replace(self.setup, axes=axes, moved=moved))
            self.turned.emit()

    def show_conflict(self) -> None:
        """Go back to the conflict on show, alone and on its own variables."""
        if (setup := self.setup) and (conflict := setup.marks.conflict):
            self._axes_chosen, self._kind_chosen, self.controls.computed = False, False, ()
            axes = axes_for(setup.study, conflict)
            self._change(replace(setup, only=conflict, axes=axes, moved={}, projected=False))

    def set_computed_axes(self, x: str, y: str) -> None:
        if self.setup:
            self.controls.computed = (x, y)
            self._change(self.setup)

    def show_only(self, constraints: Iterable[str] | None) -> None:
        only = tuple(constraints or ()) or None
        if (setup := self.setup) and only != setup.only:
            axes = setup.axes
            if only and not (self._axes_chosen and any(name in setup.study.reads(c) for c in only for name in axes)):
                axes = axes_for(setup.study, only)
            elif not self._axes_chosen:
                axes = default_axes(setup.study, setup.marks.conflicts)
            self._change(replace(setup, only=only, axes=axes))

    def set_preview(self, study: Study | None, design: Design | None = None, title: str = "") -> None:
        self._preview = None if study is None else (study, design, title or "this option")
        self._previewed.request(None)
        self._update()

    def set_selection(self, name: str) -> None:
        self._selection = name
        self._show()

    def set_window(self, ranges: Mapping[str, tuple[Fraction, Fraction]] | None) -> None:
        """Draw the window, and move the slice into it: in another slice its box would lie over excluded ground."""
        self._window = ranges
        if self.setup is None:
            return
        moved = {name: value for name, value in self.setup.moved.items() if self._into_window.get(name) != value}
        values = replace(self.setup, moved=moved, projected=False).values
        self._into_window = {
            name: min(max(values[name], low), high)
            for name, (low, high) in (ranges or {}).items()
            if name in self.setup.off_axes and not low <= values[name] <= high
        }
        self.set_moved(moved | self._into_window)

    def set_projected(self, projected: bool) -> None:
        if self.setup:
            self._kind_chosen = True
            self._change(replace(self.setup, projected=bool(projected)))

    def set_moved(self, moved: Mapping[str, Fraction]) -> None:
        """Put sliders at these values, and the others back."""
        if self.setup:
            self._change(replace(self.setup, moved={n: v for n, v in moved.items() if n not in self.setup.axes}))

    def set_resting(self, resting: bool) -> None:
        """While something else has its place, it works nothing out."""
        if resting != self._resting:
            self._resting, self._framing, self._framed = resting, False, ()
            self._jobs.cancel("frame", self)
            self._own.request(None)
            self._previewed.request(None)
            self._update()

    def fit(self) -> None:
        self.controls.fit.setChecked(True)
        self._update()

    def show_whole_range(self) -> None:
        if self.setup:
            self.canvas.move_view(self.setup.whole_axes())

    def design_at(self, pos: QPointF) -> dict[str, Fraction]:
        return self._design_with(self.canvas.values_at(pos))

    def _connect(self) -> None:
        canvas, controls, sliders = self.canvas, self.controls, self.sliders
        for signal, slot in (
            (canvas.view_changed, self._follow_user),
            (canvas.fit_wanted, self.fit),
            (canvas.moved, self._announce_move),
            (canvas.dropped, self._announce_drop),
            (canvas.selected, self.selected),
            (canvas.refused, self.refused),
            (canvas.pointed, self._follow_pointer),
            (controls.axes_chosen, self.set_axes),
            (controls.computed_chosen, self.set_computed_axes),
            (controls.only_chosen, self.show_only),
            (controls.only_chosen, self.only_chosen),
            (controls.log_chosen, self._set_log),
            (controls.kind.activated, self._choose_kind),
            (controls.fit.clicked, self._toggle_fit),
            (controls.whole_range.triggered, self.show_whole_range),
            (controls.sliders.toggled, self._show_sliders),
            (sliders.slid, self._slide),
            (sliders.released, self._update),
            (sliders.reset, self._reset_sliders),
            (self._own.changed, self._show),
            (self._own.changed, self._read_again),
            (self._previewed.changed, self._show),
            (self._reading.timeout, self._read),
        ):
            signal.connect(slot)

    def _clear(self) -> None:
        self.setup, self._preview, self._window, self._axes_chosen, self._framing = None, None, None, False, False
        self._framed, self._subjects, self.controls.computed = (), [], ()
        self._choosing = self._kind_chosen = False
        self.computed_changed.emit()
        self._jobs.cancel("view", self)
        self._jobs.cancel("frame", self)
        self._own.request(None)
        self._previewed.request(None)
        self.canvas.show_picture(None)
        self._pages.setCurrentWidget(self._empty)

    def _choose_view(self, study: Study, answer: Design | None, axes: tuple[str, ...]) -> None:
        """Unless the person has chosen, turn to where the region around the answer can be seen."""
        self._jobs.cancel("view", self)
        self._choosing = False
        if answer and not (self._axes_chosen or self._kind_chosen or set(axes) >= study.variables.keys()):
            self._choosing = True
            self._jobs.start(
                "view",
                lambda job: job.compute(roomiest_view, study, answer, axes, Watch(job.cancelled)),
                self._take_view,
                owner=self,
            )

    def _take_view(self, view: tuple[tuple[str, ...], bool]) -> None:
        self._choosing = False
        if (setup := self.setup) and not (self._axes_chosen or self._kind_chosen or setup.moved):
            self._change(replace(setup, axes=view[0], projected=view[1]))
        else:
            self._update()

    def _change(self, setup: PlotSetup) -> None:
        before, self.setup = self.setup, setup
        if not setup.axes:
            self._clear()
            return
        self._pages.setCurrentWidget(self._body)
        if before is None or before.axes != setup.axes or before.whole_axes() != setup.whole_axes():
            self._subjects, self._framed = [], ()
            self.canvas.lifted = None
            self.controls.fit.setChecked(True)
            self.canvas.set_view(setup.whole_axes())
        # Touching the controls lays the window out and repaints the plot, which would halve a slider's frame rate.
        if not (self.sliders.held and before and before.what_if.keys() == setup.what_if.keys()):
            self.controls.follow(setup)
            self._views.setCurrentIndex(bool(self.controls.computed))
            self.computed_changed.emit()
        if not self.sliders.isHidden():
            self.sliders.follow(setup)
        self._update()

    def _update(self) -> None:
        if self._resting or (setup := self._shown_setup()) is None:
            return
        preview, sliding = self._preview_setup(), self.sliders.held
        automatic = self.controls.fit.isChecked() and not sliding
        if automatic and self._subjects and self.canvas.lifted is None:
            subjects = self._subjects[: 2 if preview else 1]
            # In another slice than the user was looking at, there is no context to keep beside the opened region.
            opened = subjects[1:] if setup is not self.setup and any(subjects[1:]) else subjects
            view = view_of(setup, opened, preview)
            if view != self.canvas.view_axes:
                self.canvas.set_view(view)
        for pipeline, each in ((self._own, setup), (self._previewed, preview)):
            plane = each.plane(self._in_view(each), pipeline.plane) if each else None
            pipeline.request(plane, more_to_come=not automatic)
        if automatic and not self._choosing:
            self._find_subjects(setup, preview)
        # Under a slider the next draft is a moment away, and painting twice would halve the frame rate.
        if not (sliding and self._own.busy):
            self._show()

    def _in_view(self, setup: PlotSetup) -> tuple[PlotAxis, ...]:
        return tuple(replace(axis, variable=variable_for(setup.study, axis.name)) for axis in self.canvas.view_axes)

    def _find_subjects(self, setup: PlotSetup, preview: PlotSetup | None) -> None:
        own, previewed = self._own.plane, self._previewed.plane
        assert own
        before = self._framed
        same = bool(before) and isinstance(before[0], Plane) and own.same_content(before[0])
        same = same and before[1] == (setup.marks.conflicts, setup.gap)
        if same and before[2] is self._preview:
            return
        known = self._subjects[:1] if same and not self._framing else []
        self._framed, self._framing = (own, (setup.marks.conflicts, setup.gap), self._preview), True

        def work(job: Job) -> list[Spans | None]:
            watch = Watch(job.cancelled, run=job.in_worker)
            subjects = known or [subject_of(setup, own, watch)]
            return subjects + ([subject_of(preview, previewed, watch)] if preview and previewed else [])

        self._jobs.start("frame", work, self._frame, owner=self)

    def _frame(self, subjects: list[Spans | None]) -> None:
        self._subjects, self._framing = subjects, False
        self._update()

    def _shown_setup(self) -> PlotSetup | None:
        """During a preview the slice passes through the option's design, so that the lines bound what it opens."""
        setup, design = self.setup, self._preview and self._preview[1]
        if setup is None or not design or setup.projecting:
            return setup
        variables = setup.study.variables
        cut = {name: variables[name].nearest(design[name]) for name in setup.off_axes if name in design}
        return replace(setup, moved=cut | dict(setup.moved)) if cut else setup

    def _preview_setup(self) -> PlotSetup | None:
        if self.setup is None or self._preview is None:
            return None
        study, design, _ = self._preview
        if not all(name in study.variables or name in study.parameters for name in self.setup.axes):
            return None
        only = self.setup.only and tuple(name for name in self.setup.only if name in study.blocking)
        marks = Marks(design=design or self.setup.marks.design, witness=design)
        moved = {name: value for name, value in self.setup.moved.items() if name not in self.setup.what_if}
        return replace(self.setup, study=study, marks=marks, moved=moved, only=only)

    def _show(self) -> None:
        if setup := self._shown_setup():
            _, design, title = self._preview or (None, None, "")
            drawings = self._own.drawing, self._previewed.drawing
            window = None if setup.what_if else self._window
            cut = preview.cut() if (preview := self._preview_setup()) else ""
            self.canvas.show_picture(
                Picture(setup, drawings[0], self._selection, drawings[1], title, design, window, cut)
            )

    def _choose_kind(self, index: int) -> None:
        if index == CONFLICT:
            self.conflict_wanted.emit()
            return
        if self.setup and self.setup.shows_conflict:
            self.show_only(None)
        self.set_projected(bool(index))

    def _follow_user(self) -> None:
        self.controls.fit.setChecked(False)
        self._update()

    def _toggle_fit(self, checked: bool) -> None:
        if checked:
            self.fit()
        else:
            self.show_whole_range()

    def _set_log(self, name: str, log: bool) -> None:
        assert self.setup
        self._change(replace(self.setup, logs=self.setup.logs | {name} if log else self.setup.logs - {name}))

    def _show_sliders(self, visible: bool) -> None:
        self.sliders.setVisible(visible)
        if visible and self.setup:
            self.sliders.follow(self.setup)

    def _slide(self, name: str, value: Fraction) -> None:
        assert self.setup
        self.set_moved({**self.setup.moved, name: value})

    def _reset_sliders(self) -> None:
        self.set_moved({})

    def _design_with(self, values: Mapping[str, Fraction]) -> dict[str, Fraction]:
        assert self.setup
        setup = replace(self.setup, projected=False, moved={}) if self.setup.projecting else self.setup
        return {name: values.get(name, setup.values[name]) for name in setup.study.variables}

    def _announce_move(self, values: Mapping[str, Fraction]) -> None:
        self.design_moved.emit(self._design_with(values))

    def _announce_drop(self, values: Mapping[str, Fraction]) -> None:
        self.design_dropped.emit(self._design_with(values))

    def _follow_pointer(self, point: dict[str, Fraction] | None) -> None:
        self._point = point
        if point is None:
            self._jobs.cancel("read", self)
        elif not self._reading.isActive():
            self._reading.start()

    def _read_again(self) -> None:
        """A pointer at rest must not keep the answer of an earlier drawing."""
        if self._point:
            self._follow_pointer(self._point)

    def _read(self) -> None:
        drawing, point = self._own.drawing, self._point
        if drawing and point and tuple(point) == drawing.plane.subject.axes:
            self._jobs.start(
                "read", lambda job: job.compute(read_out, drawing, point), self.canvas.show_read_out, owner=self
            )
