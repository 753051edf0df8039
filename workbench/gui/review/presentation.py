"""The recording on a projector: one stop at a time, as large as the screen allows, driven by the arrow keys."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from workbench.gui import theme
from workbench.gui.jobs import Jobs
from workbench.gui.printing.figures import PreparedPlot, prepare
from workbench.gui.printing.setting import Strip, Typesetter, font_of
from workbench.gui.review.session import ReviewSession
from workbench.gui.review.slides import Slide, slide_at
from workbench.gui.session import watch_of
from workbench.reports.document import Block, Table, Text, words_of
from workbench.workspace.review.notes import KIND_NAMES

# A slide is set at this size and then scaled, so that its body text is a thirty-sixth of the screen's height.
WIDTH, HEIGHT, MARGIN = 960, 540, 28
_SENTENCE = QRectF(MARGIN, 82, WIDTH - 2 * MARGIN, 52)
_PLOT = QRectF(MARGIN - 6, 140, 508, 334)
_SIDE = QRectF(546, 140, WIDTH - MARGIN - 546, 334)
_NOTES = QRectF(MARGIN, 480, WIDTH - 2 * MARGIN, 22)
_KEYS = "← → step  ·  ↑ ↓ key moments  ·  B bookmark  ·  Esc leave"
_MOST_ROWS = 20


class Presentation(QWidget):
    def __init__(self, review_session: ReviewSession, jobs: Jobs, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self._review_session, self._jobs = review_session, jobs
        self._plots: dict[str, PreparedPlot | None] = {}
        """Of this stop and its neighbours, by anchor, so that a key press shows the next at once."""
        self.plot: QImage | None = None
        self.slide: Slide | None = None
        self.setWindowTitle("Presentation")
        self.setAccessibleName("Presentation")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.resize(WIDTH, HEIGHT)
        review_session.moved.connect(self._show_stop)
        review_session.notes_changed.connect(self.update)
        theme.on_change(self._draw_plot)
        self._show_stop()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        review_session, key = self._review_session, Qt.Key
        for keys, act in (
            ((key.Key_Right, key.Key_Space, key.Key_PageDown), partial(review_session.go, review_session.place + 1)),
            ((key.Key_Left, key.Key_Backspace, key.Key_PageUp), partial(review_session.go, review_session.place - 1)),
            ((key.Key_Down,), partial(review_session.leap, 1)),
            ((key.Key_Up,), partial(review_session.leap, -1)),
            ((key.Key_Home,), partial(review_session.go, 0)),
            ((key.Key_End,), partial(review_session.go, len(review_session.stops))),
            ((key.Key_B,), review_session.toggle_bookmark),
            ((key.Key_Escape,), self.close),
        ):
            if event.key() in keys:
                act()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._review_session.go(self._review_session.place + (1 if event.button() == Qt.MouseButton.LeftButton else -1))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._draw_plot()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, review_session = theme.current(), self._review_session
        snapshot, stop, slide = review_session.session.snapshot, review_session.stop, self.slide
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.surface))
            if snapshot is None or stop is None or slide is None:
                return
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.translate((self.width() - WIDTH * self._scale) / 2, (self.height() - HEIGHT * self._scale) / 2)
            painter.scale(self._scale, self._scale)
            line = QRectF(MARGIN, 14, WIDTH - 2 * MARGIN, 20)
            _write(painter, line.adjusted(0, 0, -120, 0), snapshot.study.title, 14, "muted")
            _write(
                painter, line, f"{review_session.place + 1:,} of {len(review_session.stops):,}", 14, "muted", right=True
            )
            _write(painter, QRectF(MARGIN, 38, line.width(), 36), slide.headline, 26, slide.tone, 14, bold=True)
            _write(painter, _SENTENCE, slide.sentence, 18, "text", 12)
            if self.plot:
                painter.drawImage(_PLOT, self.plot)
            elif stop.anchor in self._plots:
                _write(
                    painter, _PLOT.adjusted(6, 0, 0, 0), "Nothing in this study varies, so it has no plot.", 15, "muted"
                )
            _paint_side(painter, slide.blocks)
            notes = (f"{KIND_NAMES[n.kind]}{': ' * bool(n.text)}{n.text}" for n in review_session.notes_at(stop))
            _write(painter, _NOTES, "   ·   ".join(notes), 15, "accent")
            _write(painter, QRectF(MARGIN, 514, line.width(), 18), _KEYS, 12, "muted")
            painter.fillRect(QRectF(MARGIN, 507, line.width(), 3), QColor(colours.border))
            reached = line.width() * (review_session.place + 1) / len(review_session.stops)
            painter.fillRect(QRectF(MARGIN, 507, reached, 3), QColor(colours.accent))

    @property
    def _scale(self) -> float:
        return min(self.width() / WIDTH, self.height() / HEIGHT)

    def _show_stop(self) -> None:
        review_session = self._review_session
        snapshot, stop = review_session.session.snapshot, review_session.stop
        if snapshot is None or stop is None:
            self.close()
            return
        slide = self.slide = slide_at(review_session.review.recording, review_session.place)
        self.setAccessibleDescription("\n".join([slide.headline, slide.sentence, *words_of(slide.blocks)]))
        self._draw_plot()
        self._prepare_plots()

    def _prepare_plots(self) -> None:
        review_session = self._review_session
        near = [
            place
            for place in (review_session.place, review_session.place + 1, review_session.place - 1)
            if 0 <= place < len(review_session.stops)
        ]
        anchors = {review_session.stops[place].anchor: place for place in near}
        self._plots = {anchor: plot for anchor, plot in self._plots.items() if anchor in anchors}
        if (place := next((at for anchor, at in anchors.items() if anchor not in self._plots), None)) is None:
            return
        stop, plot = review_session.stops[place], slide_at(review_session.review.recording, place).plot
        self._jobs.start("plot", lambda job: prepare(plot, watch_of(job)), partial(self._take, stop.anchor), owner=self)

    def _take(self, anchor: str, prepared: PreparedPlot | None) -> None:
        self._plots[anchor] = prepared
        if self._review_session.stop and self._review_session.stop.anchor == anchor:
            self._draw_plot()
        self._prepare_plots()

    def _draw_plot(self) -> None:
        # The last stop's plot is never left under this stop's words.
        self.plot = None
        if prepared := self._review_session.stop and self._plots.get(self._review_session.stop.anchor):
            size = (round(_PLOT.width()), round(_PLOT.height()))
            image = prepared.draw(size, theme.current().dark, self._scale * self.devicePixelRatioF())
            self.plot = QImage.fromData(image.content)
        self.update()


def _paint_side(painter: QPainter, blocks: Sequence[Block]) -> None:
    y = _SIDE.top()
    for strip in _fitted(blocks):
        y += strip.space if y > _SIDE.top() else 0
        strip.paint(painter, _SIDE.left(), y, _SIDE.width())
        y += strip.height


def _fitted(blocks: Sequence[Block]) -> list[Strip]:
    """The tables in the largest type at which they fit or, in the smallest, as many rows as do."""
    rows = sum(not each.goes_on for block in blocks if isinstance(block, Table) for each in block.rows)
    blocks = [replace(block, rows=block.rows[:_MOST_ROWS]) if isinstance(block, Table) else block for block in blocks]
    for size in (15, 14, 13):
        setter = Typesetter(theme.current(), _SIDE.width(), size, size)
        strips = setter.strips(blocks)
        if _height(strips) <= _SIDE.height():
            return strips
    while strips and (_height(strips) > _SIDE.height() - 24 or strips[-1].keeps_next):
        strips.pop()
    left = rows - sum(not strip.keeps_next for strip in strips)
    return [*strips, *setter.strips([Text(f"and {left:,} more", "muted")])]


def _height(strips: Sequence[Strip]) -> float:
    return sum(strip.space + strip.height for strip in strips) - sum(strip.space for strip in strips[:1])


def _write(
    painter: QPainter,
    area: QRectF,
    words: str,
    size: int,
    ink: str,
    smallest: int = 0,
    *,
    bold: bool = False,
    right: bool = False,
) -> None:
    """Shrink the words as far as `smallest` to fit the area, and only then cut them short."""
    words = " ".join(words.split())
    flags = Qt.TextFlag.TextWordWrap | (Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft)
    painter.setPen(QColor(theme.current().ink(ink)))
    for tried in range(size, (smallest or size) - 1, -1):
        painter.setFont(font_of(tried, bold))
        if area.contains(painter.boundingRect(area, flags, words)):
            break
    else:
        metrics = painter.fontMetrics()
        lines = max(1, int(area.height() // metrics.lineSpacing()))
        words = metrics.elidedText(words, Qt.TextElideMode.ElideRight, int(area.width() * (1 + 0.9 * (lines - 1))))
    painter.drawText(area, flags, words)
