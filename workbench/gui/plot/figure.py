"""A plot as a file: PNG, SVG, PDF, or its points as CSV. Needs a QApplication and the GUI thread."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication
from shiboken6 import delete

from workbench.gui import theme
from workbench.gui.plot.content.conflict_chart import ConflictChart
from workbench.gui.plot.content.drawing import refine
from workbench.gui.plot.content.marks import NO_MARKS, Marks
from workbench.gui.plot.content.plot_setup import PlotSetup, title_of
from workbench.gui.plot.content.viewpoint import subject_of, view_of
from workbench.gui.plot.layers.paint_conflict import paint_conflict
from workbench.gui.plot.picture import Picture
from workbench.gui.plot.picture_view import PictureView
from workbench.solver.regions.areas import STATE_NAMES
from workbench.solver.regions.framing import axes_for, default_axes
from workbench.solver.regions.plane import PlotAxis
from workbench.solver.regions.roomiest import roomiest_view
from workbench.solver.watch import Watch
from workbench.study.model import Study

Kind = Literal["svg", "png", "pdf"]
SIZE = (900, 560)
_FONT = re.compile(rb'font-family="[^"]*"')


def prepare_figure(
    study: Study, marks: Marks = NO_MARKS, axes: tuple[str, ...] | None = None, watch: Watch | None = None
) -> tuple[Picture, tuple[PlotAxis, ...]]:
    """A study's picture and its view, zoomed as the window would zoom it. This half may run on any thread."""
    only = marks.conflict or None
    axes = tuple(filter(None, axes or ())) or (axes_for(study, only) if only else default_axes(study, marks.conflicts))
    projected = False
    if marks.answer and marks.design:
        axes, projected = (watch or Watch()).compute(roomiest_view, study, marks.design, axes, watch)
    setup = PlotSetup(study, axes, marks, only=only, projected=projected)
    whole = setup.plane(setup.whole_axes())
    view = view_of(setup, [subject_of(setup, whole, watch)])
    return Picture(setup, (watch or Watch()).compute(refine, setup.plane(view, whole), watch)), view


def render_picture(
    picture: Picture,
    view: tuple[PlotAxis, ...],
    kind: Kind,
    size: tuple[int, int] = SIZE,
    dark: bool = False,
    *,
    scale: float = 2,
) -> bytes:
    """`scale` is the number of a PNG's pixels to one of `size`."""
    sheet = PictureView(theme.DARK if dark else theme.LIGHT)
    try:
        sheet.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        sheet.resize(*size)
        sheet.show_picture(picture)
        sheet.set_view(view)
        sheet.show()
        sheet.settle_layout()
        page = QRect(0, 0, *size)
        return paint_to(kind, size, lambda painter: sheet.render(painter, QRectF(page), page), scale=scale)
    finally:
        sheet.close()
        delete(sheet)


def render_chart(
    chart: ConflictChart, kind: Kind, size: tuple[int, int] = SIZE, dark: bool = False, *, scale: float = 2
) -> bytes:
    colours, page = theme.DARK if dark else theme.LIGHT, QRectF(0, 0, *size)
    return paint_to(kind, size, lambda painter: paint_conflict(painter, colours, chart, page), scale=scale)


def paint_to(kind: Kind, size: tuple[int, int], paint: Callable[[QPainter], object], *, scale: float = 2) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    # At any other resolution, pyqtgraph's axes land in the wrong place.
    resolution = round(QApplication.primaryScreen().logicalDotsPerInch())
    device: QPaintDevice
    if kind == "png":
        device = QImage(QSize(*size) * float(scale), QImage.Format.Format_RGB32)
        device.setDevicePixelRatio(scale)
    elif kind == "svg":
        device = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        device.setOutputDevice(buffer)
        device.setResolution(resolution)
        device.setSize(QSize(*size))
        device.setViewBox(QRect(0, 0, *size))
        device.setTitle("Feasibility plot")
        device.setDescription("")
    else:
        device = QPdfWriter(buffer)
        device.setResolution(resolution)
        device.setPageSize(QPageSize(QSizeF(*size) * 72 / resolution, QPageSize.Unit.Point))
        device.setPageMargins(QMarginsF())
    with QPainter(device) as painter:
        paint(painter)
    if isinstance(device, QImage):
        device.save(buffer, "PNG")  # type: ignore[call-overload]
    content = bytes(buffer.data().data())
    # Qt names one font, and a reader who lacks it would get a wider one that overruns the labels.
    return _FONT.sub(b'font-family="Inter, Helvetica, Arial, sans-serif"', content) if kind == "svg" else content


def table_of(picture: Picture) -> bytes:
    """The proved areas as rectangles, then each boundary as points. Text that starts like a formula stays text."""
    drawing = picture.drawing
    assert drawing
    axes = drawing.plane.axes
    titles = [f"{title_of(axis.name, axis.variable.unit)} {end}" for axis in axes for end in ("from", "to")]
    rows: list[list[object]] = [["kind", "name", "line", *titles]]
    for state, rectangles in drawing.rectangles.items():
        rows += [["area", STATE_NAMES[state], "", *_named(axes, cell)] for cell in rectangles.tolist()]
    for name, lines in drawing.sketch.boundaries.items() if drawing.sketch else ():
        for index, line in enumerate(lines, 1):
            rows += [["boundary", name, index, x, x, y, y] for x, y in line.tolist()]
    for band in drawing.bands.bands if drawing.bands else ():
        rows += [["band", band.constraint, index, *ends] for index, ends in enumerate(band.stretches, 1)]
    stream = io.StringIO()
    csv.writer(stream).writerows([_inert(cell) for cell in row] for row in rows)
    return stream.getvalue().encode("utf-8-sig")


def _named(axes: tuple[PlotAxis, ...], cell: list[float]) -> list[object]:
    ends = [(axis.variable.labels, end) for index, axis in enumerate(axes) for end in cell[2 * index : 2 * index + 2]]
    return [labels[round(end)] if labels else end for labels, end in ends]


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) else cell
