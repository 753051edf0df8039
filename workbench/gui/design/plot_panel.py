"""The plot in Design and Review modes: it follows a session, and sends a dragged design as a proposal."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import cast

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QStackedLayout, QWidget

from workbench.gui import kit
from workbench.gui.curves.requests import reach_request
from workbench.gui.curves.view import CurveView
from workbench.gui.plot.conflict_pane import ConflictPane
from workbench.gui.plot.content.conflict_chart import ConflictChart
from workbench.gui.plot.content.marks import marks_of
from workbench.gui.plot.content.plot_setup import fits_axes
from workbench.gui.plot.explorer import FeasibilityPlot
from workbench.gui.plot.figure import Kind, render_chart, render_picture, table_of
from workbench.gui.plot.window_bar import WindowBar
from workbench.gui.session import Selection, Session
from workbench.overwriting import write_output
from workbench.solver.regions.framing import default_axes
from workbench.study.changes import apply_changes
from workbench.study.errors import StudyError
from workbench.study.model import Design

AskPath = Callable[[str, str, str], Path | None]

EXPORTS = {"png": "PNG image", "svg": "SVG drawing", "pdf": "PDF page", "csv": "CSV table"}


class PlotPanel(QWidget):
    def __init__(self, session: Session, ask_save_path: AskPath) -> None:
        super().__init__()
        self._session, self._ask_save_path = session, ask_save_path
        self.curves = CurveView(session)
        self.plot = plot = FeasibilityPlot(session.jobs, computed_view=self.curves)
        self._catch_up = QTimer(self, singleShot=True, interval=0)
        self.window_bar = WindowBar(session.jobs)
        self.window_button = kit.tool_button("box", "Operating window: the ranges that are always safe", checkable=True)
        plot.controls.buttons.insertWidget(1, self.window_button)
        plot.controls.menu.addSeparator()
        self.conflict = ConflictPane(session.jobs)
        self._left_conflict = False
        self._pages = QStackedLayout()
        self._pages.addWidget(plot)
        self._pages.addWidget(self.conflict)
        for kind, name in EXPORTS.items():
            action = plot.controls.menu.addAction(f"Export as {name}…")
            action.setData(kind)
            action.triggered.connect(self._export_chosen)
            if kind != "csv":
                self.conflict.menu.addAction(action)
        self.setLayout(kit.column((self._pages, 1), self.window_bar, spacing=0))
        for signal, slot in (
            (session.opened, self._forget),
            (session.changed, self._follow_soon),
            (self._catch_up.timeout, self._follow),
            (session.busy_changed, self._put_back),
            (session.selection_changed, self._follow_selection),
            (session.preview_changed, self._follow_preview),
            (session.focus_changed, self._follow_focus),
            (plot.design_dropped, self._propose),
            (plot.computed_changed, self._follow_computed),
            (plot.selected, self._select),
            (plot.refused, self._refuse),
            (plot.only_chosen, self._share_focus),
            (plot.conflict_wanted, self._show_conflict),
            (plot.turned, self._leave_conflict),
            (self.conflict.left, self._cut_conflict),
            (self.window_button.toggled, self._follow_window),
            (self.window_bar.found, plot.set_window),
        ):
            signal.connect(slot)
        for follow in (self._follow, self._follow_selection, self._follow_preview):
            follow()

    @property
    def on_conflict(self) -> bool:
        """Whether the conflict's own picture has the plot's place."""
        return self._pages.currentWidget() is self.conflict

    def export(self, kind: str) -> None:
        session, canvas = self._session, self.plot.canvas
        chart = self.conflict.chart if self.on_conflict and kind != "csv" else None
        if session.snapshot is None or (canvas.picture is None and chart is None):
            return
        if self.plot.controls.computed and not chart:
            session.notified.emit("A plot of a derived value is not exported. Curves can copy its points.", "warn")
            return
        study = session.snapshot.study
        name = f"{study.path.stem if study.path else 'study'}-plot.{kind}"
        if (path := self._ask_save_path("Export the plot", name, f"{EXPORTS[kind]} (*.{kind})")) is None:
            return
        picture = canvas.picture
        if chart and chart.finished:
            content = render_chart(chart, cast(Kind, kind))
        elif chart or self.plot.busy or picture is None or picture.drawing is None:
            session.notified.emit("The plot is still being proved. Export it in a moment.", "warn")
            return
        elif kind == "csv":
            content = table_of(picture)
        else:
            content = render_picture(picture, canvas.view_axes, cast(Kind, kind))
        try:
            write_output(path, content)
        except OSError as error:
            session.report(error)
        else:
            session.notified.emit(f"Saved {path.name}.", "pass")

    def _export_chosen(self) -> None:
        self.export(cast(QAction, self.sender()).data())

    def _forget(self) -> None:
        self.window_button.setChecked(False)
        self._left_conflict = False
        self.plot.set_study(None)

    def _follow_soon(self) -> None:
        """The tables and the plot take turns to paint a step of the run, so that input is heard between them."""
        snapshot, setup = self._session.snapshot, self.plot.setup
        if snapshot and setup and snapshot.study is setup.study:
            self._catch_up.start()
        else:
            self._follow()

    def _follow(self) -> None:
        session, chart, measured = self._session, None, True
        if snapshot := session.snapshot:
            # While the loop is watched or replayed, the question is how it gets there.
            reached = snapshot.answering or snapshot.run.outcome in ("paradox", "handed_over")
            leads = session.focus or reached or not (session.stepping or snapshot.read_only)
            known = set(session.conflict) <= snapshot.study.constraints.keys()
            marks = marks_of(snapshot, session.conflict if leads and known else ())
            if self.plot.setup and marks.conflict != self.plot.setup.marks.conflict:
                self._left_conflict = False
            if marks.conflict and not fits_axes(snapshot.study, marks):
                chart = ConflictChart.of(snapshot.study, marks.conflict, marks.gap)
                # The menu's gaps are measured against the clock, so nothing competes with them.
                gaps = snapshot.menu and all(each.gap for each in snapshot.menu.explanations)
                overlay = session.overlay if session.overlay and session.overlay.study is snapshot.study else None
                awaited = overlay.growing if overlay else not (snapshot.menu or snapshot.read_only)
                measured = bool(gaps) or not awaited
                self.plot.set_resting(not self._left_conflict)
            self.plot.set_study(snapshot.study, marks)
        else:
            self.plot.set_study(None)
        self.conflict.show_chart(chart, measured)
        self._turn_page()
        self._follow_window()

    def _turn_page(self) -> None:
        shown = self.conflict.chart is not None and not (self._left_conflict and self.plot.setup)
        self._pages.setCurrentWidget(self.conflict if shown else self.plot)
        self.plot.set_resting(shown)

    def _show_conflict(self) -> None:
        self._left_conflict = False
        self.plot.show_conflict()
        self._turn_page()

    def _leave_conflict(self) -> None:
        self._left_conflict = True
        self._turn_page()

    def _cut_conflict(self, projected: bool) -> None:
        """The slice passes through the nearest miss, since any other would show the sides further apart."""
        chart, setup = self.conflict.chart, self.plot.setup
        if chart and chart.nearest and setup:
            self.plot.set_moved({name: chart.nearest[name] for name in setup.off_axes})
        self.plot.set_projected(projected)
        self._leave_conflict()

    def _follow_computed(self) -> None:
        snapshot, setup, axes = self._session.snapshot, self.plot.setup, self.plot.controls.computed
        if snapshot and setup and setup.study is snapshot.study and axes:
            self.curves.show_curve(*reach_request(snapshot.study, *axes), snapshot.run.design)
        elif self.curves.study:
            self.curves.show_curve(None)

    def _put_back(self) -> None:
        if not (self._session.busy or self._catch_up.isActive()):
            self.plot.canvas.put_back()

    def _follow_window(self) -> None:
        snapshot = self._session.snapshot
        self.window_bar.follow(snapshot.study if snapshot and self.window_button.isChecked() else None)

    def _follow_selection(self) -> None:
        """Highlight the selection, and turn to it if it is a variable or a constraint that the axes do not show."""
        selection, setup = self._session.selection, self.plot.setup
        self.plot.set_selection(selection.name if selection else "")
        if selection is None or setup is None:
            return
        study, name = setup.study, selection.name
        if name in setup.marks.conflict and selection.kind == "constraint" and setup.only:
            return
        if selection.kind == "constraint" and setup.only and name in study.blocking and name not in setup.only:
            self._leave_conflict()
            self.plot.show_only(None)
            setup = self.plot.setup or setup
        if selection.kind == "variable" and name in study.variables and name not in setup.axes:
            self.plot.set_axes(*((setup.axes[0], name) if setup.axes[1:] else (name,)))
        read = study.variables_of(name) if selection.kind == "constraint" and name in study.constraints else ()
        if read and set(setup.axes).isdisjoint(study.reads(name)):
            self.plot.set_axes(*default_axes(study, [[name]]))

    def _follow_preview(self) -> None:
        preview, snapshot = self._session.preview, self._session.snapshot
        try:
            relaxed = apply_changes(snapshot.study, preview.changes) if preview and snapshot else None
        except StudyError:
            relaxed = None
        self.conflict.set_preview(preview if relaxed and self.on_conflict else None)
        if preview and relaxed:
            self.plot.set_preview(relaxed, preview.design, preview.label)
        else:
            self.plot.set_preview(None)

    def _follow_focus(self) -> None:
        self._follow()
        self._show_conflict()

    def _share_focus(self, constraints: tuple[str, ...] | None) -> None:
        setup = self.plot.setup
        self._session.set_focus(constraints if constraints and setup and constraints in setup.marks.conflicts else ())
        self.plot.show_only(constraints)
        self._leave_conflict()

    def _select(self, name: str) -> None:
        snapshot = self._session.snapshot
        known = snapshot is not None and name in snapshot.study.constraints
        self._session.select(Selection("constraint", name) if known else None)

    def _propose(self, design: Design) -> None:
        if snapshot := self._session.snapshot:
            run = snapshot.run
            self._session.propose({n: v for n, v in design.items() if v != run.design[n] and n not in run.locks})

    def _refuse(self, name: str) -> None:
        snapshot = self._session.snapshot
        label = snapshot.study.label(name) if snapshot else name
        if snapshot and name in snapshot.study.variables:
            self._session.notified.emit(f"{label} is locked. Unlock it in the Variables table to move it.", "warn")
        else:
            self._session.notified.emit(f"{label} is a parameter: only a decision changes it.", "warn")
