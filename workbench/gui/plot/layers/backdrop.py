"""The regions and boundaries of a two-axis plot, and an image of them that outlasts a frame."""

from __future__ import annotations

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap

from workbench.formulas.floats.arrays import Array
from workbench.gui.plot.content.drawing import Drawing
from workbench.gui.plot.layers.paint_plane import paint_areas, paint_boundaries, paint_moved, paint_preview, paint_sides
from workbench.gui.plot.picture import Picture
from workbench.gui.plot.plotter import Plotter


def paint_backdrop(plotter: Plotter, picture: Picture, drawing: Drawing) -> None:
    paint_areas(plotter, drawing)
    paint_sides(plotter, picture, drawing)
    if picture.preview:
        paint_preview(plotter, picture.preview)
    paint_boundaries(plotter, picture, drawing)
    paint_moved(plotter, picture)


class KeptBackdrop:
    """Hovering, dragging the design and most steps of a run repaint the plot with the same regions. Not for paper."""

    def __init__(self) -> None:
        self._sources: tuple[object, ...] = ()
        self._settings: tuple[object, ...] = ()
        self._image = QPixmap()
        self._lines: dict[str, list[Array]] = {}

    def paint(self, plotter: Plotter, picture: Picture, drawing: Drawing) -> None:
        if drawing.areas is None:
            # A draft is seldom painted twice.
            paint_backdrop(plotter, picture, drawing)
            return
        ratio, setup = plotter.painter.device().devicePixelRatioF(), picture.setup
        sources = (drawing, picture.preview, setup.study, plotter.theme)
        settings: tuple[object, ...] = (
            plotter.axes,
            QRectF(plotter.rect),
            ratio,
            picture.selection,
            setup.marks.conflicts,
        )
        settings += (setup.marks.conflict, setup.gap)
        if settings != self._settings or any(new is not old for new, old in zip(sources, self._sources, strict=True)):
            self._draw(plotter, picture, drawing, ratio)
            self._sources, self._settings = sources, settings
        plotter.lines.update(self._lines)
        plotter.painter.drawPixmap(0, 0, self._image)

    def _draw(self, plotter: Plotter, picture: Picture, drawing: Drawing, ratio: float) -> None:
        self._image = QPixmap(round((plotter.rect.right() + 2) * ratio), round((plotter.rect.bottom() + 2) * ratio))
        self._image.setDevicePixelRatio(ratio)
        self._image.fill(Qt.GlobalColor.transparent)
        with QPainter(self._image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipRect(plotter.rect)
            own = Plotter(painter, plotter.theme, plotter.rect, plotter.axes)
            paint_backdrop(own, picture, drawing)
        self._lines = own.lines
