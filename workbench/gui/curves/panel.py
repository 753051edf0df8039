"""Sweeps and trade curves. It opens on the curve that is most worth seeing."""

from __future__ import annotations

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QButtonGroup, QStackedWidget, QWidget

from workbench.curves.suggesting import SuggestedCurves, suggest
from workbench.gui import kit
from workbench.gui.clipboard import copy_cells
from workbench.gui.curves.forms import SweepForm, TradeForm
from workbench.gui.curves.requests import rows_of
from workbench.gui.curves.view import CurveView
from workbench.gui.plot.controls import chooser, offer
from workbench.gui.session import Session
from workbench.solver.watch import Watch
from workbench.study.errors import StudyError
from workbench.study.model import Study

_KINDS = (
    ("Sweep", "What one parameter or variable does to the study."),
    ("Trade curve", "What one quantity costs in another."),
)
_POINTS = (11, 21, 51, 101)


class CurvesPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._study: Study | None = None
        self._ready = False
        """Whether the forms hold a suggestion, or the engineer's choices."""
        self.sweep, self.trade, self.view = SweepForm(), TradeForm(), CurveView(session)
        self.notice, self.kinds, self._forms = kit.Notice(), QButtonGroup(self), QStackedWidget()
        for index, ((title, tip), form) in enumerate(zip(_KINDS, (self.sweep, self.trade), strict=True)):
            self.kinds.addButton(button := kit.button(title, kind="segment", tip=tip), index)
            button.setCheckable(True)
            self._forms.addWidget(form)
        self.kinds.button(0).setChecked(True)
        segments = kit.frame("segments")
        segments.setLayout(kit.row(*self.kinds.buttons(), spacing=2, margins=2))
        self.points = chooser("Number of points", "How many points to find.", length=8)
        offer(self.points, {str(count): f"{count} points" for count in _POINTS})
        self.points.setCurrentIndex(1)
        self.copy_button = kit.tool_button("copy", "Copy every value at every point, for a spreadsheet", self.copy)
        head = kit.row(segments, kit.STRETCH, self.sweep.present, self.points, self.copy_button)
        controls = kit.column(head, self._forms, self.notice, spacing=6, margins=(12, 8, 12, 4))
        self.setLayout(kit.column(controls, (self.view, 1), spacing=0))
        for signal, slot in (
            (self.sweep.changed, self._ask),
            (self.trade.changed, self._ask),
            (self.kinds.idClicked, self._ask),
            (self.points.activated, self._ask),
            (self.view.changed, self._enable),
            (session.opened, self._forget),
            (session.changed, self._follow),
        ):
            signal.connect(slot)
        self._enable()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def copy(self) -> None:
        if self.view.study and self.view.traced:
            copy_cells(rows_of(self.view.study, self.view.traced))
            self._session.notified.emit("The points are on the clipboard.", "pass")

    def _enable(self) -> None:
        self.copy_button.setEnabled(bool(self.view.traced))
        self._forms.setEnabled(self._ready)

    def _forget(self) -> None:
        self._session.jobs.cancel("suggest", self)
        self._study, self._ready = None, False
        self.notice.clear()
        self.view.show_curve(None)

    def _follow(self) -> None:
        snapshot = self._session.snapshot
        study = snapshot.study if snapshot else None
        # Curves are many searches, so they wait until someone looks.
        if study is None or not self.isVisible():
            if study is not self.view.study:
                self.view.show_curve(None)
            return
        fresh, self._study = study is not self._study, study
        if self._ready and fresh:
            self._fill(None)
        elif self._ready:
            self._ask()
        elif fresh:
            self._session.jobs.start(
                "suggest", lambda job: job.compute(suggest, study, Watch(job.cancelled)), self._fill, owner=self
            )

    def _fill(self, suggested: SuggestedCurves | None) -> None:
        assert self._study
        for form in (self.sweep, self.trade):
            form.follow(self._study, suggested)
        if suggested:
            self.sweep.present.setChecked(suggested.hopeful)
        self._ready = True
        self._ask()

    def _ask(self) -> None:
        snapshot, sweeping = self._session.snapshot, self.kinds.checkedId() == 0
        self._forms.setCurrentIndex(self.kinds.checkedId())
        self.sweep.present.setVisible(sweeping)
        if snapshot is None or snapshot.study is not self._study or not self._ready:
            return
        try:
            request = (self.sweep if sweeping else self.trade).request(int(self.points.currentData()))
        except StudyError as error:
            self.notice.show_message(" ".join(fault.cause for fault in error.faults))
            self.view.show_curve(None)
            return
        self.notice.clear()
        design = snapshot.run.design if self.sweep.present.isChecked() or not sweeping else None
        self.view.show_curve(request, self.sweep.quantity, design)
