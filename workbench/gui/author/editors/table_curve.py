"""A table drawn as its curve, whose points can be dragged."""

from __future__ import annotations

from fractions import Fraction
from html import escape

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QMouseEvent

from workbench.editing.spreadsheets.data_sheets import PointSheet
from workbench.editing.spreadsheets.sheets import RowChange
from workbench.editing.yaml_text.document import StudyText
from workbench.formulas.decimals import decimal_text, simplest_between
from workbench.formulas.tables import PointTable
from workbench.gui import theme
from workbench.gui.author.session import AuthorSession

_REACH = 9
_SLIP = 4
_MOST_RINGED = 40


def dress_plot(plot: pg.PlotWidget, bottom: str, left: str) -> None:
    """Give a table's plot the theme's colours, and its axes their titles."""
    colours = theme.current()
    plot.setBackground(colours.surface)
    for side, title in (("bottom", bottom), ("left", left)):
        axis = plot.getAxis(side)
        axis.enableAutoSIPrefix(False)
        axis.setPen(colours.border_strong)
        axis.setTextPen(colours.muted)
        axis.setTickFont(theme.font(-2))
        axis.setLabel(escape(title), color=colours.muted)


class TableCurve(pg.PlotWidget):
    def __init__(self, author: AuthorSession) -> None:
        super().__init__(enableMenu=False)
        self.setAccessibleName("The table's curve")
        self._author = author
        self._table: PointTable | None = None
        self._points: list[tuple[Fraction, Fraction]] = []
        self._held: int | None = None
        self._grip = QPointF()
        self.line = self.plot([], [], antialias=True)
        self._rings = self.plot([], [], pen=None, symbol="o", antialias=True)
        self.hideButtons()
        self.setMouseEnabled(False, False)
        self.setMinimumSize(180, 140)
        self.getPlotItem().setContentsMargins(4, 8, 12, 4)
        theme.on_change(self._restyle)
        self._restyle()

    def show_table(self, table: PointTable | None) -> None:
        if table == self._table:
            return
        self._table, self._points, self._held = table, list(table.points) if table else [], None
        self._draw()
        self.getViewBox().autoRange(padding=0.12)
        self._restyle()

    def pixel_of(self, x: float, y: float) -> QPointF:
        return QPointF(self.viewportTransform().map(self.getViewBox().mapViewToScene(QPointF(x, y))))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held, self._grip = self._point_near(event.position()), event.position()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._table and self._point_near(event.position()) is None:
            self._write(self._table, None, self._decimals_at(event.position()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._table is None or (held := self._held) is None:
            near = self._point_near(event.position()) is not None
            self.viewport().setCursor(Qt.CursorShape.OpenHandCursor if near else Qt.CursorShape.ArrowCursor)
            return
        (x, y), (old_x, old_y), moved = self._decimals_at(event.position()), self._table.points[held], event.position()
        moved -= self._grip
        between = all(other < x for other, _ in self._points[:held]) and all(x < o for o, _ in self._points[held + 1 :])
        x = old_x if abs(moved.x()) < _SLIP else x if between else self._points[held][0]
        self._points[held] = (x, old_y if abs(moved.y()) < _SLIP else y)
        self._draw()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held, self._held = self._held, None
        if self._table and held is not None and self._points[held] != self._table.points[held]:
            self._write(self._table, held, self._points[held])

    def _write(self, table: PointTable, number: int | None, point: tuple[Fraction, Fraction]) -> None:
        sheet = PointSheet(table.name)
        cells = {n: decimal_text(point[n]) for n in (0, 1) if number is None or point[n] != table.points[number][n]}

        def change(document: StudyText) -> StudyText:
            return sheet.write(
                document, {}, [RowChange(None if number is None else sheet.key_of(document, number), cells)]
            )

        if not (self._author.current and self._author.edit("Edit table", change)):
            self._points = list(table.points)
            self._draw()

    def _point_near(self, pixel: QPointF) -> int | None:
        away = [QLineF(pixel, self.pixel_of(float(x), float(y))).length() for x, y in self._points]
        return away.index(min(away)) if away and min(away) <= _REACH else None

    def _decimals_at(self, pixel: QPointF) -> tuple[Fraction, Fraction]:
        to_scene, step = self.viewportTransform().inverted()[0], QPointF(1.5, -1.5)
        low, high = (self.getViewBox().mapSceneToView(to_scene.map(corner)) for corner in (pixel - step, pixel + step))
        return simplest_between(low.x(), high.x()), simplest_between(low.y(), high.y())

    def _draw(self) -> None:
        xs, ys = [float(x) for x, _ in self._points], [float(y) for _, y in self._points]
        self._rings.setData(xs, ys, symbolSize=9 if len(xs) <= _MOST_RINGED else 2)
        if self._table and self._table.lookup != "linear":
            # Each point's value holds on toward the next input, or back toward the one before.
            xs, ys = [x for x in xs for _ in range(2)], [y for y in ys for _ in range(2)]
            xs, ys = (xs[1:], ys[:-1]) if self._table.lookup == "below" else (xs[:-1], ys[1:])
        self.line.setData(xs, ys)

    def _restyle(self) -> None:
        colours, table = theme.current(), self._table
        self.line.setPen(pg.mkPen(colours.accent, width=2))
        self._rings.setSymbolPen(pg.mkPen(colours.accent, width=2))
        self._rings.setSymbolBrush(colours.surface)
        dress_plot(self, *((table.input_unit.symbol, table.output_unit.symbol) if table else ("", "")))
