"""A conflict's own picture as a widget, which works out its details in the background."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QEvent, QRectF, QTimer, Signal
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from workbench.gui import kit, theme
from workbench.gui.jobs import Jobs
from workbench.gui.plot.content.conflict_chart import ConflictChart, GapClosing, closing_of, work_out
from workbench.gui.plot.controls import CONFLICT, chooser, kind_chooser, menu_button, offer
from workbench.gui.plot.layers.paint_conflict import paint_conflict
from workbench.gui.plot.plotter import Plotter
from workbench.gui.session import Preview
from workbench.solver.watch import Watch

_PAUSE_MS = 60


class ConflictPane(QWidget):
    left = Signal(bool)
    """The person wants a slice or, if true, a projection."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._asked: ConflictChart | None = None
        self._preview: Preview | None = None
        self._closings: list[tuple[Preview, GapClosing]] = []
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self.view, self.kind = _ChartView(), kind_chooser(with_conflict=True)
        self.kind.setCurrentIndex(CONFLICT)
        self.by = chooser("Variable", "The variable by which the gap is broken down.", length=16)
        self._by_label = kit.label("by", "muted")
        more, self.menu = menu_button("more", "More plot options")
        row = kit.row(self.kind, self._by_label, self.by, kit.STRETCH, more, spacing=6, margins=(10, 8, 6, 4))
        self.setLayout(kit.column(row, (self.view, 1), spacing=0))
        self.kind.activated.connect(self._leave)
        self.by.activated.connect(lambda: self._work_out(self.by.currentData()))
        self._pause.timeout.connect(self._find_closing)

    @property
    def chart(self) -> ConflictChart | None:
        return self.view.chart

    def show_chart(self, chart: ConflictChart | None, measured: bool = True) -> None:
        """Until it is `measured`, its gap may yet come or change, and nothing more is worked out."""
        asked, before = chart if measured else None, self._asked
        if asked and before and asked.study is before.study and asked == before:
            return
        self._asked, self._closings = asked, []
        self._jobs.cancel("chart", self)
        self._jobs.cancel("closing", self)
        self._show(chart)
        offer(self.by, {name: chart.study.label(name) for name in chart.variables} if chart else {})
        self._work_out("")
        self.set_preview(self._preview)

    def set_preview(self, preview: Preview | None) -> None:
        self._preview = preview
        self._jobs.cancel("closing", self)
        self._pause.stop()
        known = next((closing for each, closing in self._closings if each == preview), None)
        if self.chart:
            self._show(replace(self.chart, closing=known))
        if preview and not known and self._asked:
            self._pause.start()

    def _leave(self, index: int) -> None:
        self.kind.setCurrentIndex(CONFLICT)
        if index != CONFLICT:
            self.left.emit(bool(index))

    def _work_out(self, by: str) -> None:
        if self._asked and self.chart:
            chart = replace(self._asked, nearest=self.chart.nearest)
            self._jobs.start(
                "chart", lambda job: job.compute(work_out, chart, by, Watch(job.cancelled)), self._take, owner=self
            )

    def _take(self, chart: ConflictChart) -> None:
        assert self.chart
        self._show(replace(chart, study=self.chart.study, closing=self.chart.closing))

    def _find_closing(self) -> None:
        chart, preview = self._asked, self._preview
        if chart is None or preview is None:
            return

        def take(closing: GapClosing) -> None:
            self._closings = [*self._closings[-40:], (preview, closing)]
            self.set_preview(preview)

        changes, design, title = preview.changes, preview.design, preview.label or "this option"
        self._jobs.start(
            "closing",
            lambda job: job.compute(closing_of, chart, changes, design, title, Watch(job.cancelled)),
            take,
            owner=self,
        )

    def _show(self, chart: ConflictChart | None) -> None:
        self.view.chart = chart
        self.view.setAccessibleDescription(chart.study.labelled(chart.gap.sentence) if chart and chart.gap else "")
        self.view.update()
        for widget in (self.by, self._by_label):
            widget.setVisible(bool(chart and chart.by))
        self.by.setCurrentIndex(self.by.findData(chart.by if chart else ""))


class _ChartView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chart: ConflictChart | None = None
        self.plotter: Plotter | None = None
        self.setAccessibleName("Picture of the conflict")
        self.setMinimumSize(280, 200)
        theme.on_change(self._follow_theme)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.chart:
                self.plotter = paint_conflict(painter, theme.current(), self.chart, QRectF(self.rect()))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.plotter:
            QToolTip.showText(event.globalPos(), kit.tip(self.plotter.tip_at(event.pos().toPointF())), self)
            return True
        return super().event(event)

    def _follow_theme(self) -> None:
        self.update()
