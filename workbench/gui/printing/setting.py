"""Setting a document's blocks as strips: bands as wide as the column, which a page or a slide then stacks.

Qt's own rich text is not used, since it breaks pages inside rows and straight after headings.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QByteArray, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QTextLayout, QTextOption
from PySide6.QtSvg import QSvgRenderer

from workbench.gui import theme
from workbench.reports.document import Bar, Block, Callout, Figure, Image, Item, ReportRow, Subheading, Table, Text

_LEADING = 1.42
_PAD = 6.0
_FORMULA_SCALE = 6
# Relative size, bold, monospaced.
_STYLES = {
    "body": (0, False, False),
    "strong": (0, True, False),
    "muted": (-1, False, False),
    "code": (-1, False, True),
    "lead": (4, True, False),
    "badge": (-1, True, False),
}


@dataclass(frozen=True, slots=True)
class Piece:
    """A line or an image, which is never cut."""

    x: float
    y: float
    height: float
    draw: Callable[[QPainter, QPointF], object]


@dataclass(frozen=True, slots=True)
class Strip:
    pieces: tuple[Piece, ...]
    height: float
    space: float = 0.0
    """Above it, unless it is first on a page."""
    wash: str = ""
    edge: str = ""
    rule: str = ""
    keeps_next: bool = False
    heading: Strip | None = None
    """A table's titles, to repeat if this row starts a page."""

    def paint(self, painter: QPainter, x: float, y: float, width: float) -> None:
        for colour, area in (
            (self.wash, QRectF(x, y, width, self.height)),
            (self.edge, QRectF(x, y, 3, self.height)),
            (self.rule, QRectF(x, y + self.height - 0.7, width, 0.7)),
        ):
            if colour:
                painter.fillRect(area, QColor(colour))
        for piece in self.pieces:
            piece.draw(painter, QPointF(x + piece.x, y + piece.y))

    def cut(self, room: float) -> tuple[Strip, Strip | None]:
        """What fits in the room, and the rest."""
        rest = [piece for piece in self.pieces if piece.y + piece.height > room - _PAD]
        if not rest or len(rest) == len(self.pieces):
            return self, None
        rise = min(piece.y for piece in rest) - _PAD
        fitting = tuple(piece for piece in self.pieces if piece.y + piece.height <= room - _PAD)
        raised = tuple(replace(piece, y=piece.y - rise) for piece in rest)
        return replace(self, pieces=fitting, height=room), replace(self, pieces=raised, height=self.height - rise)


def font_of(size: int, bold: bool = False, mono: bool = False) -> QFont:
    """Unhinted, so that text keeps its width at any scale."""
    font = theme.font(size - theme.TEXT_SIZE, bold, mono)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


class Typesetter:
    def __init__(self, colours: theme.Theme, width: float, size: int = 12, table_size: int = 11) -> None:
        self._colours, self._width, self._size, self._table_size = colours, width, size, table_size

    def strips(self, blocks: Sequence[Block], tallest: float = 1e9) -> list[Strip]:
        return list(self.each_strip(blocks, tallest))

    def each_strip(self, blocks: Sequence[Block], tallest: float) -> Iterator[Strip]:
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            match block:
                case Table():
                    yield from self._table(block)
                case Subheading():
                    yield self.heading(block.words, self._size + 1, space=18)
                case Callout():
                    pieces, height = self._stack(block.lines, 15, 10, self._width - 28, self._size, gap=3)
                    strong, soft = self._colours.tone(block.tone)
                    yield Strip(pieces, height + 10, 10, wash=soft, edge=strong)
                case Figure():
                    yield self._figure(block, tallest)
                case Text():
                    introduces = isinstance(following, Table) or (
                        isinstance(following, Text) and block.words[-1:] == ":"
                    )
                    yield Strip(*self._stack([block], 0, 0, self._width, self._size), 7, keeps_next=introduces)

    def heading(self, words: str, size: int, space: float, number: str = "", ink: str = "text") -> Strip:
        font, indent = font_of(size, bold=True), size * 1.7 * bool(number)
        pieces = self.lines(words, font, self._colours.ink(ink), indent, 0, self._width - indent, leading=1.25)
        label = self.lines(number, font, self._colours.accent, 0, 0, indent, leading=1.25) if number else []
        return Strip((*label, *pieces), pieces[-1].y + pieces[-1].height, space, keeps_next=True)

    @staticmethod
    def lines(
        words: str, font: QFont, ink: str, x: float, y: float, width: float, leading: float = _LEADING
    ) -> list[Piece]:
        layout = QTextLayout(_breakable(words, font, width), font)
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setUseDesignMetrics(True)
        layout.setTextOption(option)
        layout.setCacheEnabled(True)
        pitch, pieces = font.pixelSize() * leading, list[Piece]()
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            # A fallback font is taller than ours, and must not move the baseline.
            line.setPosition(QPointF(0, pitch / 2 + font.pixelSize() * 0.36 - line.ascent()))
            pieces.append(Piece(x, y + pitch * len(pieces), pitch, partial(_draw_line, layout, len(pieces), ink)))
        layout.endLayout()
        return pieces

    def _stack(
        self, items: Iterable[Item], x: float, y: float, width: float, size: int, gap: float = 1.5
    ) -> tuple[tuple[Piece, ...], float]:
        pieces: list[Piece] = []
        for item in items:
            pieces += self._item(item, x, y + gap * bool(pieces), width, size)
            y = pieces[-1].y + pieces[-1].height
        return tuple(pieces), y

    def _item(self, item: Item, x: float, y: float, width: float, size: int) -> list[Piece]:
        colours = self._colours
        if isinstance(item, Image):
            scale = min(1.0, width / max(item.width, 1))
            return [Piece(x, y + 2, item.height * scale + 2, partial(_draw_image, item, scale))]
        if isinstance(item, Bar):
            return [Piece(x, y + 2, 7, partial(_draw_bar, item, min(width, 72), colours))]
        offset, bold, mono = _STYLES[item.style]
        font = font_of(size + offset, bold, mono)
        ink = colours.ink(item.tone or ("muted" if item.style == "muted" else "text"))
        if item.style != "badge":
            return self.lines(item.words, font, ink, x, y, width)
        lines = self.lines(item.words, font, ink, x + 6, y + 1, width - 6, leading=1.5)
        soft = colours.tone(item.tone or "neutral")[1]
        height = sum(line.height for line in lines)
        return [Piece(x, y + 1, height, partial(_draw_pill, item.words, font, width + 4, height, soft)), *lines]

    def _table(self, table: Table) -> Iterator[Strip]:
        colours, heading = self._colours, None
        if table.titled:
            titles = ReportRow(tuple((Text(title, "muted"),) for title, _ in table.columns))
            heading = replace(self._row(table, titles), space=6, rule=colours.text, keeps_next=True)
            yield heading
        for number, row in enumerate(table.rows, 1):
            strip = replace(self._row(table, row), heading=heading)
            yield (
                strip if heading else replace(strip, keeps_next=number < len(table.rows), space=8 if number == 1 else 0)
            )

    def _row(self, table: Table, row: ReportRow) -> Strip:
        pieces: list[Piece] = []
        inset, pad = (_PAD, _PAD - 1) if table.titled else (0.0, 2.0)
        x = bottom = 0.0
        for cell, share in zip(row.cells, table.shares, strict=True):
            width = self._width * share if table.titled else self._width - x if x else max(self._width * share, 96)
            drop = 0 if table.titled or x else 1
            stacked, end = self._stack(cell, x + inset, pad + drop, width - inset - 4, self._table_size)
            pieces += stacked
            x, bottom = x + width, max(bottom, end)
        wash = self._colours.tone(row.tone)[1] if row.tone else ""
        if row.goes_on:
            return Strip(tuple(pieces), bottom - pad + 1, wash=wash, keeps_next=True)
        if row.note:
            x = self._width * sum(table.shares[: table.widest]) + inset
            stacked, bottom = self._stack(row.note, x, bottom + 1.5, self._width - x - 4, self._table_size)
            pieces += stacked
        return Strip(tuple(pieces), bottom + pad, wash=wash, rule=self._colours.border if table.titled else "")

    def _figure(self, figure: Figure, tallest: float) -> Strip:
        image = figure.image
        scale = min(1.0, self._width / image.width, tallest / image.height)
        left, height = (self._width - image.width * scale) / 2, image.height * scale
        caption, end = self._stack([Text(figure.caption, "muted")], 0, height + 6, self._width, self._table_size)
        return Strip((Piece(left, 0, height, partial(_draw_image, image, scale)), *caption), end, 14)


def _breakable(words: str, font: QFont, width: float) -> str:
    """Break a long name at an underscore and no number from its unit, and keep the user's line breaks."""

    def name(match: re.Match[str]) -> str:
        return match[0].replace("_", "_\u200b") if QFontMetricsF(font).horizontalAdvance(match[0]) > width else match[0]

    words = re.sub(r"\w{10,}", name, words.strip())
    words = re.sub(r"(?<=\d) (?=[^\d\s(]{1,3}\b|%|\w{1,3}/)", "\u00a0", words)
    words = re.sub(r"(?<=\w)/(?=\w{1,4}\b)", "/\u2060", words)
    return "\u2028".join(words.expandtabs(4).splitlines())


def _draw_line(layout: QTextLayout, index: int, ink: str, painter: QPainter, at: QPointF) -> None:
    painter.setPen(QColor(ink))
    layout.lineAt(index).draw(painter, at)


def _draw_image(image: Image, scale: float, painter: QPainter, at: QPointF) -> None:
    area = QRectF(at.x(), at.y(), image.width * scale, image.height * scale)
    if image.kind == "svg":
        # Some PDF viewers thicken small outlines until a formula looks bold, so it goes in at printers' resolution.
        pixels = QImage((area.size() * _FORMULA_SCALE).toSize(), QImage.Format.Format_ARGB32)
        pixels.fill(Qt.GlobalColor.transparent)
        with QPainter(pixels) as inner:
            QSvgRenderer(QByteArray(image.content)).render(inner)
    else:
        pixels = QImage.fromData(image.content)
    painter.drawImage(area, pixels)


def _draw_pill(words: str, font: QFont, most: float, height: float, fill: str, painter: QPainter, at: QPointF) -> None:
    painter.setFont(font)
    width = min(most, painter.fontMetrics().horizontalAdvance(words) + 13)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(fill))
    painter.drawRoundedRect(QRectF(at.x(), at.y(), width, height), 7, 7)


def _draw_bar(bar: Bar, width: float, colours: theme.Theme, painter: QPainter, at: QPointF) -> None:
    middle, length = at.x() + width / 2, max(-1.0, min(1.0, bar.share)) * width / 2
    painter.fillRect(QRectF(at.x(), at.y(), width, 5), QColor(colours.sunken))
    painter.fillRect(QRectF(middle, at.y(), length, 5).normalized(), QColor(colours.ink(bar.tone)))
    painter.fillRect(QRectF(middle - 0.35, at.y() - 1, 0.7, 7), QColor(colours.muted))
