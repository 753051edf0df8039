"""The regions and boundaries of a two-axis plot, and an image of them that outlasts a frame."""

from __future__ import annotations

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap

from workbench.formulas.arrays import Array
from workbench.gui.plot.drawing import Drawing
from workbench.gui.plot.paint_plane import paint_areas, paint_boundaries, paint_preview, paint_sides
from workbench.gui.plot.picture import Picture
from workbench.gui.plot.stage import Stage


def paint_backdrop(stage: Stage, picture: Picture, drawing: Drawing) -> None:
    paint_areas(stage, drawing)
    paint_sides(stage, picture, drawing)
    if picture.preview:
        paint_preview(stage, picture.preview)
    paint_boundaries(stage, picture, drawing)


class KeptBackdrop:
    """Hovering, dragging the design and most steps of a run repaint the plot with the same regions. Not for paper."""

    def __init__(self) -> None:
        self._sources: tuple[object, ...] = ()
        self._settings: tuple[object, ...] = ()
        self._image = QPixmap()
        self._lines: dict[str, list[Array]] = {}

    def paint(self, stage: Stage, picture: Picture, drawing: Drawing) -> None:
        if drawing.areas is None:
            # A draft is seldom painted twice.
            paint_backdrop(stage, picture, drawing)
            return
        ratio, outlook = stage.painter.device().devicePixelRatioF(), picture.outlook
        sources = (drawing, picture.preview, outlook.study, stage.theme)
        settings: tuple[object, ...] = (
            stage.axes,
            QRectF(stage.rect),
            ratio,
            picture.selection,
            outlook.marks.conflicts,
        )
        settings += (outlook.marks.conflict, outlook.gap)
        if settings != self._settings or any(new is not old for new, old in zip(sources, self._sources, strict=True)):
            self._draw(stage, picture, drawing, ratio)
            self._sources, self._settings = sources, settings
        stage.lines.update(self._lines)
        stage.painter.drawPixmap(0, 0, self._image)

    def _draw(self, stage: Stage, picture: Picture, drawing: Drawing, ratio: float) -> None:
        self._image = QPixmap(round((stage.rect.right() + 2) * ratio), round((stage.rect.bottom() + 2) * ratio))
        self._image.setDevicePixelRatio(ratio)
        self._image.fill(Qt.GlobalColor.transparent)
        with QPainter(self._image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipRect(stage.rect)
            own = Stage(painter, stage.theme, stage.rect, stage.axes)
            paint_backdrop(own, picture, drawing)
        self._lines = own.lines
