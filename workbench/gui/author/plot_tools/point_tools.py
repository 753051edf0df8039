"""Dragging a boundary to set its limit, and capturing an example with a click."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache

from PySide6.QtCore import QLineF, QObject, QPointF, Qt, Signal

from workbench.editing import examples
from workbench.editing.limits import Limit, limit_at
from workbench.formulas.decimals import show_exact
from workbench.gui.author.session import AuthorSession, EditorPlace
from workbench.gui.plot.canvas import Canvas, PlotTool
from workbench.gui.plot.explorer import FeasibilityPlot
from workbench.gui.plot.layers.paint_marks import HANDLE, handle_at
from workbench.study.model import Example, Study

_STEPS = (QPointF(1, 0), QPointF(0, 1))
_SLIP = 4


class DragTool(QObject, PlotTool):
    moved = Signal(object, str)
    """The study as the drag would leave it, and the limit's new value in words."""
    ended = Signal()

    cursor = Qt.CursorShape.ArrowCursor

    def __init__(self, author: AuthorSession, plot: FeasibilityPlot) -> None:
        super().__init__(plot)
        self._author, self._plot = author, plot
        self._limit: Callable[[], Limit] | None = None
        self._from: QPointF | None = None

    @property
    def holding(self) -> bool:
        return self._limit is not None

    def press(self, canvas: Canvas, pos: QPointF, button: Qt.MouseButton) -> bool:
        study, constraint = self._author.study, canvas.boundary_at(pos)
        on_design = (
            canvas.plotter
            and canvas.design
            and QLineF(handle_at(canvas.plotter, canvas.design), pos).length() <= HANDLE + 6
        )
        if (
            button != Qt.MouseButton.LeftButton
            or constraint not in study.constraints
            or on_design
            or constraint is None
        ):
            return False
        self._author.revealed.emit(EditorPlace("constraints", constraint))
        canvas.setFocus()
        point, steps = self._point(pos), tuple(self._point(pos + step) for step in _STEPS)
        self._limit, self._from = cache(lambda: limit_at(study, constraint, point, steps)), pos
        return True

    def move(self, canvas: Canvas, pos: QPointF, pressed: bool) -> None:
        if not pressed:
            over = canvas.boundary_at(pos) is not None
            canvas.viewport().setCursor(Qt.CursorShape.OpenHandCursor if over else self.cursor)
        elif self._from is None or QLineF(self._from, pos).length() >= _SLIP:
            self._from = None
            self._follow(pos, self._show)

    def release(self, canvas: Canvas, pos: QPointF) -> None:
        if self._from is None or QLineF(self._from, pos).length() >= _SLIP:
            self._follow(pos, self._write)
        self._limit = None

    def key(self, canvas: Canvas, key: Qt.Key) -> bool:
        if cancelled := key == Qt.Key.Key_Escape and self._limit is not None:
            self._author.jobs.cancel("drag", self)
            self._limit = None
            self.ended.emit()
        return cancelled

    def _follow(self, pos: QPointF, then: Callable[[Limit, Fraction | None], None]) -> None:
        if (find := self._limit) is None:
            return
        point, beside = self._point(pos), [self._point(pos + step) for step in _STEPS]
        self._author.jobs.start(
            "drag",
            lambda job: (find(), find().through(point, beside)),
            lambda found: then(*found),
            self._refuse,
            owner=self,
        )

    def _show(self, limit: Limit, value: Fraction | None) -> None:
        if value is not None:
            self.moved.emit(limit.applied(value), f"Setting {limit.label} to {show_exact(value, limit.unit)}")

    def _write(self, limit: Limit, value: Fraction | None) -> None:
        before = self._author.document
        if value is None:
            self._author.shell.notify(f"No value of {limit.label} puts the boundary there.", "warn")
        else:
            libraries = self._author.reading.libraries
            self._author.edit(f"Move {limit.constraint}", lambda document: limit.written(document, value, libraries))
        if self._author.document is before:
            self.ended.emit()

    def _refuse(self, error: Exception) -> None:
        self._limit = None
        self.ended.emit()
        self._author.shell.session.report(error)

    def _point(self, pos: QPointF) -> dict[str, Fraction]:
        """Unrounded, except for a catalogue's choices."""
        axes = zip(self._plot.canvas.view_axes, self._plot.canvas.to_data(pos), strict=False)
        return _point_at(self._plot, pos) | {a.name: Fraction(value) for a, value in axes if not a.variable.labels}


class ExampleTool(PlotTool):
    def __init__(
        self, author: AuthorSession, plot: FeasibilityPlot, kind: examples.Kind, leave: Callable[[], None]
    ) -> None:
        self._author, self._plot, self._kind, self._leave = author, plot, kind, leave

    def press(self, canvas: Canvas, pos: QPointF, button: Qt.MouseButton) -> bool:
        if taken := button == Qt.MouseButton.LeftButton and canvas.area.contains(pos):
            self._capture(_point_at(self._plot, pos), canvas.boundary_at(pos))
        return taken

    def key(self, canvas: Canvas, key: Qt.Key) -> bool:
        """Enter captures the design, which the arrow keys move."""
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._capture({**self._author.design, **(canvas.lifted or {})}, None)
        elif key == Qt.Key.Key_Escape:
            self._leave()
        return key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)

    def _capture(self, point: dict[str, Fraction], boundary: str | None) -> None:
        author, study = self._author, self._author.study
        selected = author.selected_names("constraints")
        preferred = [boundary or "", *selected] if self._kind == "boundary" else selected
        author.jobs.enqueue(
            "",
            lambda job: examples.capture(study, self._kind, point, preferred),
            lambda example: self._add(study, example),
            author.shell.session.report,
        )

    def _add(self, study: Study, example: Example) -> None:
        author = self._author
        if author.edit("Capture example", lambda document: examples.add_examples(document, study, [example])):
            subject = study.label(example.constraint, "constraints") if example.constraint else "the whole design"
            author.shell.notify(f"Added an example: {subject} must {example.expect} there.")


def _point_at(plot: FeasibilityPlot, pos: QPointF) -> dict[str, Fraction]:
    """Every variable, and the parameters that an axis or a slider has moved."""
    what_if = plot.setup.what_if if plot.setup else {}
    return {**what_if, **plot.design_at(pos), **plot.canvas.values_at(pos)}
