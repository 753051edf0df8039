"""The renderer that reports are handed, in the window and on the command line."""

from __future__ import annotations

import re
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication

from workbench.formulas.tree import Expression
from workbench.gui import theme
from workbench.gui.histogram import histogram_png
from workbench.gui.jobs import Job
from workbench.gui.printing.figures import prepare
from workbench.gui.printing.pages import printing
from workbench.gui.printing.tasks import draw_task_graph
from workbench.gui.session import watch_of
from workbench.gui.typeset import to_svg
from workbench.reports.document import Image, ReportDocument
from workbench.reports.renderer import Plot
from workbench.reports.report import ReportError
from workbench.solver.analysis.yields import Scatter
from workbench.solver.watch import Watch
from workbench.workspace.snapshot import Snapshot

Result = TypeVar("Result")
_FORMULA_SIZE = 13
_TURN_SECONDS = 0.02
_HISTOGRAM_SIZE = (640, 150)


class QtRenderer:
    """Within a job it computes in the background, and borrows the GUI thread for all painting."""

    def __init__(self, job: Job | None = None) -> None:
        self._job = job
        self._watch = watch_of(job) if job else Watch()

    def formula(self, expression: Expression, description: str) -> Image:
        self._report("Typesetting the formulas")
        drawing = self._watch.compute(to_svg, expression, _FORMULA_SIZE, theme.LIGHT.text)
        width, height = (float(size) for size in re.findall(r' (?:width|height)="([\d.]+)', drawing)[:2])
        return Image(drawing.encode(), "svg", width, height, description)

    def plot(self, plot: Plot) -> Image | None:
        self._report("Drawing the plots")
        if (prepared := prepare(plot, self._watch)) is None:
            return None
        width, height = plot.size
        return self._on_gui_thread(lambda: prepared.draw((width, prepared.height_wanted or height)))

    def task_graph(self, snapshot: Snapshot) -> Image:
        return self._on_gui_thread(lambda: draw_task_graph(snapshot))

    def histogram(self, scatter: Scatter) -> Image:
        content = self._on_gui_thread(lambda: histogram_png(scatter, _HISTOGRAM_SIZE, theme.LIGHT))
        shares = ", ".join(f"{name} {100 * share:.0f} %" for name, share in scatter.shares)
        return Image(
            content, "png", *_HISTOGRAM_SIZE, f"Histogram against the limits. Shares of the variance: {shares}"
        )

    def undrawable(self, text: str) -> str:
        letters = sorted(each for each in set(text) if each.isalnum() and not each.isascii())

        def lacking() -> str:
            metrics = QFontMetrics(theme.font(0))
            return "".join(each for each in letters if not metrics.inFontUcs4(ord(each)))

        return self._on_gui_thread(lacking)

    def pdf(self, document: ReportDocument) -> bytes:
        """Painted on the GUI thread, which owns the fonts, in turns so short that the window stays alive."""
        steps = printing(document)

        def turn() -> bytes | None:
            end = time.monotonic() + _TURN_SECONDS
            return next(content for content in steps if content or time.monotonic() > end)

        while (content := self._on_gui_thread(turn)) is None:
            self._report("Setting the pages")
        return content

    def _report(self, plotter: str) -> None:
        if self._job:
            if self._job.cancelled():
                raise ReportError("The report was cancelled, and nothing was written.")
            self._job.report(plotter)

    def _on_gui_thread(self, draw: Callable[[], Result]) -> Result:
        if self._job is None:
            return draw()
        result: Future[Result] = Future()

        def run() -> None:
            try:
                result.set_result(draw())
            except Exception as error:
                result.set_exception(error)

        self._job.post(run)
        while not wait([result], 0.1).done:
            self._report("Drawing the figures")
        return result.result()


def without_window() -> QtRenderer:
    """Start Qt for drawing alone."""
    if QApplication.instance() is None:
        # Elsewhere the desktop's own platform is always there, and the off-screen one may not be installed.
        QApplication(["workbench", *(["-platform", "offscreen"] if sys.platform == "linux" else [])])
    theme.apply(theme.current())
    return QtRenderer()
