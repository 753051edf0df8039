"""The plot's mouse and keyboard: moving the design, selecting a boundary, zooming, and the read-out."""

from __future__ import annotations

import math
from fractions import Fraction

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from workbench.gui import kit, theme
from workbench.gui.plot.content.drawing import Line
from workbench.gui.plot.content.plot_setup import value_near
from workbench.gui.plot.layers.backdrop import KeptBackdrop
from workbench.gui.plot.layers.paint_marks import HANDLE, handle_at
from workbench.gui.plot.layers.painting import paint_read_out
from workbench.gui.plot.picture_view import PictureView
from workbench.gui.plot.plotter import Plotter
from workbench.solver.regions.plane import PlotAxis

Key = Qt.Key
_WAYS = {Key.Key_Left: (0, -1), Key.Key_Right: (0, 1), Key.Key_Down: (1, -1), Key.Key_Up: (1, 1)}
_ZOOMS = {Key.Key_Plus: 0.2, Key.Key_Equal: 0.2, Key.Key_Minus: -1 / 3}


class PlotTool:
    """The hook by which another panel draws on the plot and takes its mouse.

    Positions are viewport pixels. A method that returns False leaves the event to the plot.
    """

    cursor = Qt.CursorShape.CrossCursor

    def press(self, canvas: Canvas, pos: QPointF, button: Qt.MouseButton) -> bool:
        return False

    def move(self, canvas: Canvas, pos: QPointF, pressed: bool) -> None:
        """The pointer moved, with a press that this tool took still held or not."""

    def release(self, canvas: Canvas, pos: QPointF) -> None:
        """The end of a press that this tool took."""

    def double_click(self, canvas: Canvas, pos: QPointF) -> bool:
        return False

    def key(self, canvas: Canvas, key: Qt.Key) -> bool:
        return False

    def paint(self, canvas: Canvas, painter: QPainter) -> None:
        """Draw on top of the plot."""


class Canvas(PictureView):
    moved = Signal(object)
    dropped = Signal(object)
    """Both carry the design's new values on the axes."""
    refused = Signal(str)
    selected = Signal(str)
    pointed = Signal(object)
    """The values under the pointer, or None when it has left."""
    fit_wanted = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        self.read_out: list[Line] = []
        self._pointer: QPointF | None = None
        self._tool: PlotTool | None = None
        self._holder = ""
        self._pressed_at = QPointF()
        super().__init__(theme.current(), parent)
        self._backdrop = KeptBackdrop()
        self.setAccessibleName("Feasibility plot")
        self.setAccessibleDescription(
            "Arrow keys move the design, Enter proposes it and Escape puts it back. Plus and minus zoom, "
            "Control and the arrows pan, and Home fits the view."
        )
        self.setMinimumSize(280, 140)
        # Otherwise every frame would begin by painting the panel and the window behind it.
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        theme.on_change(self._follow_theme)

    def set_tool(self, tool: PlotTool | None) -> None:
        self._tool, self._holder = tool, ""
        self.viewport().setCursor(tool.cursor if tool else Qt.CursorShape.ArrowCursor)
        self.redraw()

    def show_read_out(self, lines: list[Line]) -> None:
        self.read_out = lines
        self.redraw()

    def put_back(self) -> None:
        """Show the design where it really is, unless it is in the user's hand."""
        if self._holder != "design":
            self.lifted = None
            self.redraw()

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        super().drawForeground(painter, rect)
        if self.plotter is None or self.plotter.painter is not painter:
            return
        if self.hasFocus():
            painter.setPen(QPen(QColor(self.theme.accent), 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(self.area)
        if self._tool:
            painter.save()
            self._tool.paint(self, painter)
            painter.restore()
        if self._pointer is not None and self.read_out:
            paint_read_out(self.plotter, self._pointer, self.read_out, QRectF(self.viewport().rect()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = pos = event.position()
        self.setFocus()
        self._point(None)
        if self._tool and self.view_axes and self._tool.press(self, pos, event.button()):
            self._holder = "tool"
        elif event.button() == Qt.MouseButton.LeftButton and self._on_handle(pos):
            self._holder = "design" if self._free_axes() else "nothing"
            if self._holder == "nothing":
                self._refuse()
        else:
            self._holder = "view"
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pos = event.position()
        if self._tool and self.view_axes and self._holder in ("", "tool"):
            self._tool.move(self, pos, self._holder == "tool")
        if self._holder == "design":
            self._lift(self.values_at(self.plotter.inside(pos) if self.plotter else pos))
        elif self._holder in ("", "view"):
            super().mouseMoveEvent(event)
        if not self._holder:
            self._point(pos if self.area.contains(pos) and not self._on_handle(pos) else None)
            if not self._tool:
                self.viewport().setCursor(self._cursor_at(pos))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        holder, self._holder, pos = self._holder, "", event.position()
        if holder == "tool" and self._tool:
            self._tool.release(self, pos)
        elif holder == "design":
            if len(self._free_axes()) < len(self.view_axes) and self._strayed(pos):
                self._refuse()
            self._drop()
        elif holder == "view":
            super().mouseReleaseEvent(event)
            if (pos - self._pressed_at).manhattanLength() < 4 and self.area.contains(pos):
                self.selected.emit(self.boundary_at(pos) or "")

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        pos = event.position()
        if self._tool:
            if not self._tool.double_click(self, pos):
                self.mousePressEvent(event)
        elif self.area.contains(pos) and self._movable:
            if not self._free_axes():
                self._refuse()
            self._lift(self.values_at(pos))
            self._drop()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), kit.tip(self.tip_at(event.pos().toPointF())), self)
            return True
        return bool(super().viewportEvent(event))

    def tip_at(self, pos: QPointF) -> str:
        """The identifier behind a boundary or an axis, or the whole of a caption that was cut short."""
        if self.plotter is None:
            return ""
        if pos.y() > self.area.bottom() or (pos.x() < self.area.left() and pos.y() > self.area.top()):
            return self.plotter.axes[0 if pos.y() > self.area.bottom() else -1].name
        return self.plotter.tip_at(pos) or self.boundary_at(pos) or ""

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)
        super().leaveEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.put_back()
        super().focusOutEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, modifiers = Key(event.key()), event.modifiers()
        if not self.view_axes or (self._tool and self._tool.key(self, key)):
            return
        if key in _WAYS and _WAYS[key][0] < len(self.view_axes):
            index, way = _WAYS[key]
            if modifiers & Qt.KeyboardModifier.ControlModifier or not self._movable:
                shift = [0.1 * way * (at == index) for at in range(2)]
                self.move_view(tuple(a.between(s, 1 + s) for a, s in zip(self.view_axes, shift, strict=False)))
            else:
                self._nudge(
                    self.view_axes[index], way * (0.1 if modifiers & Qt.KeyboardModifier.ShiftModifier else 0.01)
                )
        elif key in _ZOOMS:
            self.move_view(tuple(axis.between(_ZOOMS[key], 1 - _ZOOMS[key]) for axis in self.view_axes))
        elif key in (Key.Key_Return, Key.Key_Enter) and self.lifted:
            self._drop()
        elif key == Key.Key_Escape and self.lifted:
            self._holder = "nothing" if self._holder else ""
            self.put_back()
            self._point(None)
        elif key == Key.Key_Home:
            self.fit_wanted.emit()
        else:
            event.ignore()

    @property
    def _movable(self) -> bool:
        return bool(self.picture and self._placed and self.picture.setup.marks.movable)

    @property
    def _placed(self) -> dict[str, Fraction] | None:
        """The design on the axes, also while starting values are out of sight."""
        design = self.picture and self.picture.setup.marks.design
        return self.design or (self.picture.on_axes(design) if self.picture and design else None)

    def _free_axes(self) -> list[str]:
        assert self.picture
        setup = self.picture.setup
        return [name for name in setup.axes if name in setup.study.variables and name not in setup.marks.locked]

    def _refuse(self, name: str = "") -> None:
        self.refused.emit(name or next(a.name for a in self.view_axes if a.name not in self._free_axes()))

    def _strayed(self, pos: QPointF) -> bool:
        """Whether a drag went mainly along an axis that cannot move."""
        travel = pos - self._pressed_at
        along_x = abs(travel.x()) > abs(travel.y())
        return travel.manhattanLength() > 8 and self.view_axes[0 if along_x else -1].name not in self._free_axes()

    def _on_handle(self, pos: QPointF) -> bool:
        if not (self.plotter and self._movable and self.design) or self.plotter.axes != self.view_axes:
            return False
        offset = handle_at(self.plotter, self.design) - pos
        return math.hypot(offset.x(), offset.y()) <= HANDLE + 6

    def _cursor_at(self, pos: QPointF) -> Qt.CursorShape:
        if self._on_handle(pos):
            return Qt.CursorShape.SizeAllCursor if self._free_axes() else Qt.CursorShape.ForbiddenCursor
        return Qt.CursorShape.PointingHandCursor if self.boundary_at(pos) else Qt.CursorShape.ArrowCursor

    def _nudge(self, axis: PlotAxis, step: float) -> None:
        if axis.name not in self._free_axes():
            self._refuse(axis.name)
            return
        assert self._placed
        variable, now = axis.variable, self._placed[axis.name]
        value = value_near(axis, min(max(float(axis.share(float(now))), 0), 1) + step, abs(step) / 4)
        if value == now and variable.discrete:
            beyond = [c for c in variable.choices or (now - 1, now + 1) if (c - now) * step > 0]
            value = variable.nearest(min(beyond, key=lambda choice: abs(choice - now), default=now))
        self._lift({axis.name: value})

    def _lift(self, values: dict[str, Fraction]) -> None:
        if not self._placed or not (free := self._free_axes()):
            return
        self.lifted = self._placed | {name: value for name, value in values.items() if name in free}
        plotter = Plotter(QPainter(), self.theme, self.area, self.view_axes, lane=self.area.bottom())
        self._pointer = plotter.inside(plotter.point(self.lifted))
        self.pointed.emit(self.lifted)
        self.moved.emit(self.lifted)
        self.redraw()

    def _drop(self) -> None:
        lifted, self.lifted = self.lifted, None
        self._point(None)
        if lifted and lifted != self.design:
            # It stays where it was put until the answer comes.
            self.lifted = lifted
            self.dropped.emit(lifted)

    def _point(self, pos: QPointF | None) -> None:
        self._pointer = pos
        if pos is None or not self.view_axes:
            self.read_out = []
            self.pointed.emit(None)
        else:
            self.pointed.emit(self.values_at(pos))
        self.redraw()

    def _follow_theme(self) -> None:
        self.set_theme(theme.current())
