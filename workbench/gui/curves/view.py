"""One curve of the open study, traced in the background, whose points can be adopted."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedLayout, QWidget

from workbench.curves.fronts import TradeCurve
from workbench.curves.parallel import TIME_LIMIT
from workbench.curves.sweeps import SweptStudy
from workbench.formulas.decimals import decimal_text
from workbench.gui import kit
from workbench.gui.curves.chart import CurveChart
from workbench.gui.curves.figures import Dot
from workbench.gui.curves.requests import Held, Request, figure_of, present_along, summary_of
from workbench.gui.jobs import Job
from workbench.gui.negotiation.reasons import ReasonDialog
from workbench.gui.session import Session, watch_of
from workbench.solver.watch import Watch
from workbench.study.changes import describe_change, parse_changes
from workbench.study.errors import StudyError
from workbench.study.model import Derived, Design, Study
from workbench.workspace.workspace import Workspace


class CurveView(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.study: Study | None = None
        self.traced: list[SweptStudy | TradeCurve] = []
        self.tracing: Job | None = None
        self._request: Request | None = None
        self._shown: Derived | None = None
        self._design: Design | None = None
        self._held: Held = ()
        self._seconds = TIME_LIMIT
        self.chart, self.summary = CurveChart(), kit.label(role="muted", wrap=True)
        self.summary.setMinimumWidth(1)
        self.stop = kit.button("Stop", self._stop, "flat", tip="Keep the points that are found so far.")
        self.again = kit.button("Try for longer", self._try_longer, "flat", tip="Start again, with four times as long.")
        foot = kit.row((self.summary, 1), self.stop, self.again, margins=(12, 0, 8, 6))
        foot.addStrut(self.stop.sizeHint().height())
        self.blank, self._pages = kit.EmptyState("chart", ""), QStackedLayout()
        self.setLayout(kit.column((self._pages, 1), foot, spacing=0))
        for page in (self.chart, self.blank):
            self._pages.addWidget(page)
        self.chart.chosen.connect(self._adopt)
        self._show()

    def show_curve(self, request: Request | None, shown: Derived | None = None, design: Design | None = None) -> None:
        """`shown` goes up the side of a sweep, and `design` is drawn beside the curve. Only what is new is traced."""
        study = self._session.snapshot.study if self._session.snapshot and request else None
        fresh = study is not self.study or request != self._request
        moved = fresh or design != self._design
        self.study, self._request, self._shown, self._design = study, request, shown, design
        if moved:
            self._held = ()
            self._session.jobs.cancel("present", self)
            if study and request and design:
                self._session.jobs.start(
                    "present",
                    lambda job: job.compute(present_along, study, request, design, Watch(job.cancelled)),
                    self._take_held,
                    owner=self,
                )
        if fresh:
            self._seconds = TIME_LIMIT
            self._trace()
        self._show()

    def _trace(self) -> None:
        study, request, jobs = self.study, self._request, self._session.jobs
        jobs.cancel("trace", self)
        self.traced, self.tracing, seconds = [], None, self._seconds
        start = best.design if (best := self._session.optimum) else None
        if study and request:
            self.tracing = jobs.start(
                "trace",
                lambda job: request.trace(study, start, seconds, watch_of(job), partial(job.post, self._take)),
                self._finish,
                self._fail,
                title="Tracing the curve",
                owner=self,
            )
        self._show()

    def _try_longer(self) -> None:
        self._seconds *= 4
        self._trace()

    def _stop(self) -> None:
        if self.tracing:
            self.tracing.cancel()

    def _take(self, index: int, traced: SweptStudy | TradeCurve) -> None:
        self.traced[index : index + 1] = [traced]
        self._show()

    def _take_held(self, held: Held) -> None:
        self._held = held
        self._show()

    def _finish(self, _: None = None) -> None:
        self.tracing = None
        self._show()

    def _fail(self, error: Exception) -> None:
        self._finish()
        self._session.report(error)

    def _show(self) -> None:
        study, traced = self.study, self.traced
        figure = figure_of(study, traced, self._shown, self._held) if study and traced else None
        self.chart.hint = "" if self._session.read_only else "Click to adopt this design"
        self.chart.show_figure(figure if figure and (figure.dots or figure.strokes) else None)
        done = study is not None and bool(traced) and self.tracing is None
        words = summary_of(study, traced) if study and done else "Tracing…" * bool(self.tracing)
        self.summary.setText(words if self.chart.figure else "")
        self.blank.set("No curve" if done else "", words)
        self._pages.setCurrentWidget(self.blank if words and not self.chart.figure else self.chart)
        self.stop.setVisible(self.tracing is not None)
        self.again.setVisible(done and not all(each.complete for each in traced))
        self.changed.emit()

    def _adopt(self, dot: Dot) -> None:
        session, study, design = self._session, self.study, dot.design
        if session.read_only or session.busy or study is None or design is None:
            return
        if not dot.parameters:
            session.command(
                "Adopting the design",
                lambda workspace, job: workspace.adopt(design, {}, watch_of(job)),
                lambda _: session.notified.emit("This is now the present design.", "pass"),
            )
            return
        [(name, value)] = dot.parameters.items()
        try:
            changes = parse_changes(study, f"{name}={decimal_text(value)}")
        except StudyError as error:
            words = f"This design needs another {study.label(name)}. {error.faults[0].cause}"
            session.notified.emit(words, "warn")
            return

        def decide(workspace: Workspace, reason: str, watch: Watch) -> None:
            workspace.relax(changes, reason=reason, watch=watch)
            workspace.adopt(design, {}, watch)

        words = "\n".join(study.labelled(describe_change(study, change)) for change in changes)
        text = f"It needs a change to the requirements, which is recorded as a decision:\n\n{words}"
        ReasonDialog(self, session, "Adopt this design", text, "Adopt", decide).open()
