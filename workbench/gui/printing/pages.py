"""A document as a PDF on A4, with running heads, page numbers and tables whose titles repeat."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QPageSize, QPainter, QPdfWriter

from workbench.gui.printing.setting import Strip, Typesetter, font_of
from workbench.gui.theme import LIGHT
from workbench.reports.document import ReportDocument, Text

# In pixels at 96 to the inch.
LEFT, TOP, WIDTH, HEIGHT = 68.0, 78.0, 658.0, 970.0

Page = list[tuple[float, Strip]]


def printing(document: ReportDocument) -> Iterator[bytes | None]:
    """Short steps for the GUI thread, of which the last gives the PDF."""
    strips = []
    for strip in _strips(document):
        strips.append(strip)
        yield None
    pages = paginate(strips, HEIGHT)
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(96)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setTitle(f"{document.kind}: {document.title}")
    writer.setCreator("CAAF Workbench")
    with QPainter(writer) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.LosslessImageRendering)
        for number, page in enumerate(pages, 1):
            if number > 1:
                writer.newPage()
                _margin_line(painter, TOP - 42, document.title, document.kind)
            for y, strip in page:
                strip.paint(painter, LEFT, TOP + y, WIDTH)
                yield None
            _margin_line(painter, TOP + HEIGHT + 22, document.footer, f"Page {number} of {len(pages)}")
    yield bytes(buffer.data().data())


def paginate(strips: Iterable[Strip], height: float) -> list[Page]:
    """Keep headings with what follows, and cut only a strip that is too tall to move whole."""
    waiting, y = deque(strips), 0.0
    pages: list[Page] = [[]]
    while waiting:
        strip, page = waiting[0], pages[-1]
        if page and y + _needed(waiting, height) > height:
            pages.append([])
            y = 0.0
            continue
        if not page and strip.heading:
            page.append((0.0, strip.heading))
            y = strip.heading.height
        y += strip.space if page else 0
        strip, rest = waiting.popleft().cut(height - y) if y + strip.height > height else (waiting.popleft(), None)
        page.append((y, strip))
        y += strip.height
        if rest:
            waiting.appendleft(rest)
    return pages


def _needed(waiting: deque[Strip], height: float) -> float:
    needed = 0.0
    for strip in islice(waiting, 6):
        cuttable = strip.height > height / 2 and max(piece.height for piece in strip.pieces) < height / 10
        needed += strip.space + (height / 8 if cuttable else strip.height)
        if not strip.keeps_next:
            break
    return needed


def _strips(document: ReportDocument) -> Iterator[Strip]:
    setter = Typesetter(LIGHT, WIDTH)
    yield from [
        setter.heading(document.kind.upper(), 11, 0, ink="accent"),
        setter.heading(document.title, 26, 6),
        *setter.strips([Text(document.byline, "muted")]),
        Strip((), 6),
        *setter.strips(document.opening),
    ]
    for number, section in enumerate(document.sections, 1):
        yield setter.heading(section.title, 16, 28, str(number))
        yield from setter.each_strip(section.blocks, tallest=HEIGHT - 100)


def _margin_line(painter: QPainter, y: float, left: str, right: str) -> None:
    painter.setFont(font_of(9))
    painter.setPen(QColor(LIGHT.muted))
    area = QRectF(LEFT, y, WIDTH, 14)
    shortened = painter.fontMetrics().elidedText(" ".join(left.split()), Qt.TextElideMode.ElideRight, int(WIDTH - 110))
    painter.drawText(area, Qt.AlignmentFlag.AlignLeft, shortened)
    painter.drawText(area, Qt.AlignmentFlag.AlignRight, right)
