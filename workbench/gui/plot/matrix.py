"""Paint the lower triangle of small plots, and let the mouse or the keyboard choose one."""

from __future__ import annotations

import itertools

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from workbench.gui import kit, theme
from workbench.gui.plot.axes import ticks_of
from workbench.gui.plot.content.plot_setup import PlotSetup, title_of
from workbench.gui.plot.layers.paint_plane import paint_areas, paint_boundaries
from workbench.gui.plot.layers.painting import paint_key, state_key
from workbench.gui.plot.picture import Picture
from workbench.gui.plot.plotter import CENTRE, RIGHT, Plotter, text_width
from workbench.solver.conflicts.minimal import provable
from workbench.solver.regions.plane import PlotAxis

Pair = tuple[int, int]
_LEFT, _BOTTOM, _TOP, _GAP = 64, 38, 24, 8
_MOVES = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


class PairMatrix(QWidget):
    opened = Signal(str, str)

    def __init__(self) -> None:
        super().__init__(accessibleName="Matrix of pairs", mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.setAccessibleDescription("Arrow keys choose a pair, and Enter opens it in the plot.")
        self.names: list[str] = []
        self.pictures: dict[tuple[str, ...], Picture] = {}
        self._setup: PlotSetup | None = None
        self._current: Pair = (0, 1)

    @property
    def complete(self) -> bool:
        return len(self.pictures) == len(self._pairs())

    def show_pairs(self, setup: PlotSetup, names: list[str], keep: bool) -> None:
        self._setup, self.names = setup, names
        if not keep:
            self.pictures, self._current = {}, (0, 1)
        self.update()

    def add(self, picture: Picture) -> None:
        self.pictures[picture.setup.axes] = picture
        self.update()

    def cell(self, pair: Pair) -> QRectF:
        count = len(self.names) - 1
        width, height = (self.width() - _LEFT) / count, (self.height() - _TOP - _BOTTOM) / count
        return QRectF(_LEFT + pair[0] * width, _TOP + (pair[1] - 1) * height + _GAP, width - _GAP, height - _GAP)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._setup is None:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for pair in self._pairs():
                axes = tuple(PlotAxis.whole(self._setup.study.variables[self.names[index]]) for index in pair)
                plotter = Plotter(painter, theme.current(), self.cell(pair), axes)
                self._paint_cell(plotter, pair)
                self._paint_axes(plotter, pair)
            paint_key(
                plotter, QPointF(0, 2), state_key(plotter, provable(self._setup.study) != self._setup.study.blocking)
            )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pair = self._pair_at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if pair else Qt.CursorShape.ArrowCursor)
        kit.set_tip(self, "Open this pair in the plot" if pair else "")
        self._go(pair)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if pair := self._pair_at(event.position()):
            self.opened.emit(self.names[pair[0]], self.names[pair[1]])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, (column, row) = Qt.Key(event.key()), self._current
        if key in _MOVES:
            self._go((column + _MOVES[key][0], row + _MOVES[key][1]))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and self.names:
            self.opened.emit(self.names[column], self.names[row])
        else:
            super().keyPressEvent(event)

    def _pairs(self) -> list[Pair]:
        return list(itertools.combinations(range(len(self.names)), 2))

    def _pair_at(self, pos: QPointF) -> Pair | None:
        return next((pair for pair in self._pairs() if self.cell(pair).contains(pos)), None)

    def _go(self, pair: Pair | None) -> None:
        if pair is not None and pair in self._pairs() and pair != self._current:
            self._current = pair
            self.update()

    def _paint_cell(self, plotter: Plotter, pair: Pair) -> None:
        assert self._setup
        painter, design = plotter.painter, self._setup.marks.design
        picture = self.pictures.get(tuple(axis.name for axis in plotter.axes))
        painter.setClipRect(plotter.rect)
        if picture and picture.drawing:
            paint_areas(plotter, picture.drawing)
            paint_boundaries(plotter, picture, picture.drawing, ticks=False)
        else:
            plotter.write(plotter.rect, "…", plotter.theme.faint, CENTRE)
        painter.setClipping(False)
        current = pair == self._current and (self.hasFocus() or self.underMouse())
        painter.setPen(QPen(QColor(plotter.theme.accent if current else plotter.theme.border_strong), 1 + current))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(plotter.rect)
        if design:
            painter.setPen(QPen(QColor(plotter.theme.surface), 1))
            painter.setBrush(QColor(plotter.theme.accent))
            painter.drawEllipse(plotter.point(design), 3.5, 3.5)

    def _title(self, axis: PlotAxis) -> str:
        assert self._setup
        return title_of(self._setup.study.label(axis.name), axis.variable.unit)

    def _paint_axes(self, plotter: Plotter, pair: Pair) -> None:
        rect, (x, y), painter = plotter.rect, plotter.axes, plotter.painter
        if pair[1] == len(self.names) - 1:
            for value, text in ticks_of(x, rect.width(), across=True):
                half = text_width(text) / 2
                if rect.left() - 3 <= plotter.x(value) - half and plotter.x(value) + half <= rect.right() + 3:
                    plotter.write(
                        QRectF(plotter.x(value) - 60, rect.bottom() + 1, 120, 16), text, plotter.theme.muted, CENTRE
                    )
            plotter.write(
                QRectF(rect.left(), rect.bottom() + 18, rect.width(), 18),
                self._title(x),
                plotter.theme.text,
                CENTRE,
            )
        if pair[0] == 0:
            for value, text in ticks_of(y, rect.height(), across=False):
                if rect.top() + 2 <= plotter.y(value) <= rect.bottom() - 2:
                    plotter.write(QRectF(18, plotter.y(value) - 8, _LEFT - 22, 16), text, plotter.theme.muted, RIGHT)
            painter.save()
            painter.translate(0, rect.bottom())
            painter.rotate(-90)
            plotter.write(QRectF(0, 0, rect.height(), 16), self._title(y), plotter.theme.text, CENTRE)
            painter.restore()
