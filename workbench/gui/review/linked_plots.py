"""Two plots that keep the same axes and the same scale, so that the eye can compare them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer

from workbench.gui.plot.explorer import FeasibilityPlot
from workbench.solver.regions.plane import PlotAxis

_LOOK_AGAIN_MS = 40


class LinkedPlots(QObject):
    def __init__(self, first: FeasibilityPlot, second: FeasibilityPlot) -> None:
        super().__init__(first)
        self._first, self._second = first, second
        self._waiting = QTimer(self, interval=_LOOK_AGAIN_MS)
        self._waiting.timeout.connect(self._join)
        for one, other in ((first, second), (second, first)):
            one.canvas.view_changed.connect(partial(_follow, one, other))
            one.canvas.fit_wanted.connect(self.fit)

    def fit(self) -> None:
        """Let each plot find what is worth seeing, and then show all of that in both."""
        first, second = self._first, self._second
        if first.setup and second.setup:
            study = second.setup.study
            if {*study.variables, *study.parameters}.issuperset(first.setup.axes):
                second.set_axes(*first.axes)
        first.fit()
        second.fit()
        self._waiting.start()

    def _join(self) -> None:
        first, second = self._first, self._second
        if first.busy or second.busy:
            return
        self._waiting.stop()
        if first.setup and first.axes == second.axes:
            pairs = zip(first.canvas.view_axes, second.canvas.view_axes, strict=True)
            hull = [replace(a, low=min(a.low, b.low), high=max(a.high, b.high)) for a, b in pairs]
            _turn_to(first, hull)
            _turn_to(second, hull)


def _follow(leader: FeasibilityPlot, follower: FeasibilityPlot) -> None:
    if leader.axes == follower.axes:
        _turn_to(follower, leader.canvas.view_axes)


def _turn_to(plot: FeasibilityPlot, axes: Sequence[PlotAxis]) -> None:
    """Even past the variables' ranges, since a decision may have widened those of the other plot."""
    pairs = zip(plot.canvas.view_axes, axes, strict=True)
    view = tuple(replace(own, low=given.low, high=given.high) for own, given in pairs)
    if view != plot.canvas.view_axes or plot.controls.fit.isChecked():
        plot.canvas.set_view(view)
        plot.canvas.view_changed.emit()
