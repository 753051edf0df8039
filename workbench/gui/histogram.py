"""The picture of a yield estimate: the value's scatter against its limits, and what each tolerance adds to it."""

from __future__ import annotations

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from workbench.formulas.decimals import show
from workbench.gui import theme
from workbench.gui.plot.figure import paint_to
from workbench.solver.analysis.yields import Scatter
from workbench.wording import SIGNS

_MOST_SHARES = 6
_LINE = 18.0


def histogram_png(scatter: Scatter, size: tuple[int, int], colours: theme.Theme) -> bytes:
    """At twice the size, for sharp screens and paper."""

    def paint(painter: QPainter) -> None:
        width, height = size
        painter.fillRect(QRectF(0, 0, width, height), QColor(colours.surface))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(theme.font(-2))
        _paint_counts(painter, QRectF(2, 0, 0.56 * width, height), scatter, colours)
        _paint_shares(painter, QRectF(0.62 * width, 0, 0.38 * width - 2, height), scatter, colours)

    return paint_to("png", size, paint)


def _paint_counts(painter: QPainter, area: QRectF, scatter: Scatter, colours: theme.Theme) -> None:
    # A limit that is far away would squeeze the bars to a line, so it is drawn at the edge, with an arrow.
    reach = 9 * scatter.sigma
    places = [min(max(limit, scatter.mean - reach), scatter.mean + reach) for _, limit in scatter.limits]
    low, high = min(scatter.edges[0], *places), max(scatter.edges[-1], *places)
    top, floor = area.top() + _LINE + 2, area.bottom() - _LINE - 2

    def x(value: float) -> float:
        return area.left() + area.width() * (0.03 + 0.94 * (value - low) / (high - low))

    def label(words: str, centre: float, y: float, colour: str) -> None:
        width = QFontMetricsF(painter.font()).horizontalAdvance(words) + 2
        left = min(max(centre - width / 2, area.left()), area.right() - width)
        painter.setPen(QColor(colour))
        painter.drawText(QRectF(left, y, width, _LINE), Qt.AlignmentFlag.AlignCenter, words)

    for count, start, end in zip(scatter.counts, scatter.edges, scatter.edges[1:], strict=False):
        middle = (start + end) / 2
        misses = any((middle > limit) == (relation[0] == "<") for relation, limit in scatter.limits)
        tall = max((floor - top) * count / max(scatter.counts), 1.5 * bool(count))
        bar = QRectF(x(start), floor - tall, max(x(end) - x(start) - 0.7, 0.7), tall)
        painter.fillRect(bar, QColor(colours.bad if misses else colours.accent))
    painter.setPen(QColor(colours.border_strong))
    painter.drawLine(QPointF(area.left(), floor), QPointF(area.right(), floor))
    for (relation, limit), place in zip(scatter.limits, places, strict=True):
        painter.setPen(QPen(QColor(colours.bad), 1.3, Qt.PenStyle.DashLine))
        painter.drawLine(QPointF(x(place), top - 2), QPointF(x(place), floor))
        words = f"{SIGNS.get(relation, relation)} {show(limit, scatter.unit)}"
        label("← " * (limit < place) + words + " →" * (limit > place), x(place), area.top(), colours.bad)
    spread = f"Mean {show(scatter.mean, scatter.unit)}, σ {show(scatter.sigma, scatter.unit.difference, 3)}"
    label(spread, x(scatter.mean), floor + 2, colours.muted)


def _paint_shares(painter: QPainter, area: QRectF, scatter: Scatter, colours: theme.Theme) -> None:
    shares = list(scatter.shares)
    if rest := shares[_MOST_SHARES - 1 :] if shares[_MOST_SHARES:] else []:
        shares[_MOST_SHARES - 1 :] = [(f"{len(rest)} others", sum(share for _, share in rest))]
    left, metrics = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter, QFontMetricsF(painter.font())
    painter.setPen(QColor(colours.muted))
    painter.drawText(QRectF(area.left(), area.top(), area.width(), _LINE), left, "Share of the variance")
    names = min(max(metrics.horizontalAdvance(name) for name, _ in shares) + 8, 0.55 * area.width())
    room = area.width() - names - metrics.horizontalAdvance(" 100 %")
    for index, (name, share) in enumerate(shares, 1):
        y, length = area.top() + 2 + index * _LINE, room * share / max(each for _, each in shares)
        painter.setPen(QColor(colours.text))
        painter.drawText(
            QRectF(area.left(), y, names, _LINE),
            left,
            metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, names - 4),
        )
        painter.fillRect(QRectF(area.left() + names, y + 4, length, _LINE - 8), QColor(colours.accent))
        painter.drawText(QRectF(area.left() + names + length + 4, y, 60, _LINE), left, f"{100 * share:.0f} %")
