"""The operating window's ranges under the plot, worked out in the background while the bar is shown."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QWidget

from workbench.gui import kit
from workbench.gui.jobs import Jobs
from workbench.gui.session import watch_of
from workbench.solver.operating_window.largest import Window, describe_span, operating_window
from workbench.study.model import Study

_MOST_LINES = 3
_NO_WINDOW = {
    "paradox": "No design exists, so there is no window. Resolve the conflict first.",
    "undecided": "No design was found, so there is no window to grow.",
}


class WindowBar(QWidget):
    found = Signal(object)
    """The ranges, or None while there are none."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._study: Study | None = None
        self._lines: list[str] = []
        self.status = kit.ElidedLabel("", "muted")
        self.ranges = kit.label(wrap=True)
        self.copy_button = kit.button("Copy", self._copy, "flat", "copy", "Copy the ranges, to hand to each team.")
        self._scroll = kit.scrolled(self.ranges)
        heading = kit.row(kit.label("Operating window", "section"), (self.status, 1), self.copy_button)
        self.setLayout(kit.column(kit.divider(), heading, self._scroll, spacing=4, margins=(12, 0, 12, 8)))
        self.hide()

    def follow(self, study: Study | None) -> None:
        if study is self._study:
            return
        self._study = study
        self.setVisible(study is not None)
        self._jobs.cancel("window", self)
        self._show("Searching and proving…", [])
        self.found.emit(None)
        if study is not None:
            self._jobs.start(
                "window",
                lambda job: job.compute(operating_window, study, watch=watch_of(job)),
                self._finish,
                title="Finding the operating window",
                owner=self,
            )

    def _finish(self, window: Window) -> None:
        assert self._study
        variables = self._study.variables
        proved = "Every combination is proved feasible." + ("" if window.finished else " The search was cut short.")
        lines = [
            f"{self._study.label(name)}: {describe_span(variables[name], span)}" for name, span in window.ranges.items()
        ]
        self._show(_NO_WINDOW.get(window.verdict, proved), lines)
        self.found.emit(window.ranges or None)

    def _show(self, status: str, lines: list[str]) -> None:
        self.status.setText(status)
        self._lines = lines
        # Side by side, since the plot needs the height. Only the gaps between ranges may break.
        self.ranges.setText("  ·  ".join(line.replace(" ", "\N{NO-BREAK SPACE}") for line in lines))
        self._fit_height()
        self.copy_button.setEnabled(bool(lines))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_height()

    def _fit_height(self) -> None:
        needed = self.ranges.heightForWidth(self._scroll.width()) if self._lines else 0
        self._scroll.setFixedHeight(min(needed, _MOST_LINES * self.ranges.fontMetrics().lineSpacing()) + 4)

    def _copy(self) -> None:
        QApplication.clipboard().setText("\n".join(self._lines))
