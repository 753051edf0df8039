"""Paint a conflict's own picture: what each side allows on one axis, the gap, and how near each choice comes."""

from __future__ import annotations

import math
from fractions import Fraction

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from workbench.formulas.decimals import show, show_exact
from workbench.formulas.quantity import Unit
from workbench.gui.plot.axes import ticks_of
from workbench.gui.plot.content.conflict_chart import ConflictChart, NearestApproach
from workbench.gui.plot.content.plot_setup import title_of, variables_in
from workbench.gui.plot.layers.paint_gap import gap_words, paint_dimension
from workbench.gui.plot.layers.paint_gauges import paint_bar, paint_gauge, paint_track
from workbench.gui.plot.layers.paint_marks import paint_diamond
from workbench.gui.plot.plotter import CENTRE, LEFT, RIGHT, Plotter, ink_of, text_width
from workbench.gui.theme import Theme
from workbench.negotiation.gaps import DIGITS, proved_to
from workbench.negotiation.menu import Demand, Gap
from workbench.negotiation.wording import owner_of
from workbench.solver.regions.plane import PlotAxis
from workbench.study.model import Variable
from workbench.wording import counted, listed

_EDGE = 16.0
_LINE = 18.0
_LEAST_RUNG = 16.0
_ENDINGS = {True: "Gap closed", False: "The conflict remains", None: "Undecided whether the conflict ends"}


def paint_conflict(painter: QPainter, theme: Theme, chart: ConflictChart, bounds: QRectF) -> Plotter:
    painter.fillRect(bounds, QColor(theme.surface))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    rect = bounds.adjusted(_EDGE, _LINE + 6, -_EDGE, -44)
    gap, subject = chart.gap, chart.subject
    plotter = Plotter(painter, theme, rect, (_axis(chart, gap, subject.unit),) if gap and subject else ())
    line = QRectF(rect.left(), bounds.top() + 2, rect.width(), _LINE)
    words = "Each one, at a design that meets the others" if chart.constraints[1:] else "At the nearest design found"
    words = "What each side allows. Hatched is ruled out." if gap else words * bool(chart.misses)
    if chart.closing:
        line.adjust(plotter.write(line, "Preview", theme.accent, bold=True) + 6, 0, 0, 0)
        words = chart.closing.title
    plotter.write(line, words, theme.muted)
    plotter.tips.append((line, chart.closing.title if chart.closing else ""))
    if gap:
        _paint_gap(plotter, chart, gap)
    else:
        _paint_misses(plotter, chart)
    plotter.paint_tags()
    return plotter


def _axis(chart: ConflictChart, gap: Gap, unit: Unit) -> PlotAxis:
    """The gap always fills a good part of it. Choices that fall far short lie beyond its end."""
    first, second = float(gap.first.value), float(gap.second.value)
    width = abs(second - first) or abs(first) / 20 or 1.0
    beyond = max(
        (abs(float(approach.value) - second) for approach in chart.approaches if approach.value is not None),
        default=0.0,
    )
    beyond = min(max(beyond * 1.3, 1.4 * width), 4.5 * width)
    way = 1 if gap.first.caps else -1
    low, high = sorted((first - way * 0.45 * (width + beyond), second + way * beyond))
    return PlotAxis(Variable(name="", low=Fraction(low), high=Fraction(high), unit=unit), low, high)


def _paint_gap(plotter: Plotter, chart: ConflictChart, gap: Gap) -> None:
    rect = plotter.rect
    spare = rect.height() - 70 - _LEAST_RUNG * len(chart.approaches)
    with_approaches = bool(chart.variables) and spare >= 2 * 44
    height = min(max(spare / 2, 44), 52 + rect.height() / 25) if with_approaches else min(104, (rect.height() - 40) / 2)
    top = rect.top() + 38 + (0 if with_approaches else (rect.height() - 40 - 2 * height) / 2)
    _paint_axis(plotter, chart, gap, top)
    _paint_dimension(plotter, chart, gap, top - 6)
    for index, demand in enumerate((gap.first, gap.second)):
        track = QRectF(rect.left(), top + index * height + 24, rect.width(), min(30, height - 26))
        _paint_side(plotter, chart, demand, track, chart.closing.ends[index] if chart.closing else None)
    if chart.closing and (reached := chart.closing.reached) is not None and 0 <= plotter.axes[0].share(reached) <= 1:
        paint_diamond(plotter, at := QPointF(plotter.x(reached), top + 2 * height + 2))
        words = f"Checked design: {show(reached, plotter.axes[0].variable.unit)}"
        reach = plotter.tag_size(words).width() / 2 + 10
        plotter.taken.append(QRectF(at.x() - 7, at.y() - 1, 14, 2))
        plotter.tag(words, plotter.theme.accent, [at + QPointF(way * reach, 4) for way in (1, -1)])
    if with_approaches:
        # They describe the study as it stands, not the preview.
        plotter.painter.setOpacity(0.25 if chart.closing else 1)
        _paint_approaches(plotter, chart, gap, top + 2 * height + 8)
        plotter.painter.setOpacity(1)


def _paint_axis(plotter: Plotter, chart: ConflictChart, gap: Gap, top: float) -> None:
    rect, theme, painter, axis = plotter.rect, plotter.theme, plotter.painter, plotter.axes[0]
    for value, text in ticks_of(axis, rect.width(), True):
        x, half = plotter.x(value), text_width(text) / 2
        painter.setPen(QPen(QColor(theme.grid), 1))
        painter.drawLine(QPointF(x, top), QPointF(x, rect.bottom() + 4))
        if rect.left() - _EDGE <= x - half and x + half <= rect.right() + _EDGE:
            plotter.write(QRectF(x - half, rect.bottom() + 4, 2 * half, _LINE), text, theme.muted, CENTRE)
    painter.setPen(QPen(QColor(theme.border_strong), 1))
    painter.drawLine(rect.bottomLeft(), rect.bottomRight())
    title = QRectF(rect.left(), rect.bottom() + 22, rect.width(), _LINE)
    plotter.write(title, title_of(chart.study.labelled(gap.subject), axis.variable.unit), theme.text, CENTRE)
    plotter.tips.append((title, chart.subject.name if chart.subject else ""))


def _paint_dimension(plotter: Plotter, chart: ConflictChart, gap: Gap, level: float) -> None:
    ends = [float(gap.first.value), float(gap.second.value)]
    words, ink = gap_words(gap), plotter.theme.bad
    if closing := chart.closing:
        words, ink = (
            _ENDINGS[closing.ended],
            plotter.theme.ink({True: "pass", False: "fail", None: "warn"}[closing.ended]),
        )
        words = "This gap closes" if closing.ended and closing.reached is None else words
        first, second = closing.ends
        if closing.ended is False and isinstance(first, Fraction) and isinstance(second, Fraction):
            left, unit = second - first if gap.first.caps else first - second, plotter.axes[0].variable.unit.difference
            if left > 0:
                ends, words = (
                    [float(first), float(second)],
                    f"Gap of {show_exact(proved_to(left, DIGITS, False), unit)} remains",
                )
    left_x, right_x = (plotter.inside(QPointF(plotter.x(end), level)).x() for end in sorted(ends))
    paint_dimension(plotter, (left_x, right_x), level, words, ink)


def _paint_side(
    plotter: Plotter, chart: ConflictChart, demand: Demand, track: QRectF, new: Fraction | float | None
) -> None:
    study, theme, names = chart.study, plotter.theme, demand.constraints
    ink = ink_of(theme, study, names[0], chart.constraints) if names else theme.muted
    end, far = plotter.x(float(demand.value)), track.left() if demand.caps else track.right()
    paint_track(plotter, track)
    words, words_ink = demand.words, ink
    if new is not None and new != demand.value:
        paint_bar(plotter, track, plotter.x(float(new)), end, theme.accent, dashed=True)
        limit = "waived" if math.isinf(new) else show_exact(Fraction(new), plotter.axes[0].variable.unit)
        words, words_ink = f"{words} → {limit}", theme.accent
    paint_bar(plotter, track, end, far, ink)
    reach = (plotter.tag_size(words).width() / 2 + 6) * (-1 if demand.caps else 1)
    plotter.tag(words, words_ink, [QPointF(end + way * reach, track.center().y()) for way in (1, -1)])
    owners = listed(dict.fromkeys(filter(None, (owner_of(study, name) for name in names[:20]))), 3)
    given = "The variables' ranges" if variables_in(study, chart.constraints[:1]) else "As the study gives it"
    title = f"{counted(len(names), 'requirement')} together" if names else given
    for most in (5, 3, 2) if names else ():
        some = listed((study.label(name, "constraints") for name in names), most)
        if text_width(some, True) <= track.width() or not names[1:]:
            title = some
            break
    width = text_width(title, True) + (text_width(owners) + 8) * bool(owners)
    if width > track.width():
        owners, width = "", min(text_width(title, True), track.width())
    line = QRectF(track.left() if demand.caps else track.right() - width, track.top() - 22, width, _LINE)
    plotter.painter.fillRect(line, QColor(theme.surface))
    used = plotter.write(line, title, ink, bold=True)
    plotter.write(line.adjusted(used + 8, 0, 0, 0), owners, theme.muted)
    plotter.tips.append((track.adjusted(0, -22, 0, 0), listed(names, 12)))


def _paint_approaches(plotter: Plotter, chart: ConflictChart, gap: Gap, top: float) -> None:
    rect, theme, study = plotter.rect, plotter.theme, chart.study
    words = "Finding how near each choice comes…"
    if chart.by:
        count = len(study.variables[chart.by].labels)
        some = f" ({len(chart.approaches)} of {count})" * (count > len(chart.approaches))
        side = listed((study.label(name, "constraints") for name in gap.second.constraints), 3)
        for each in (f"Nearest checked design for {side}" if side else "", "Nearest checked design"):
            words = f"{each}, by {study.label(chart.by)}{some}"
            if each and text_width(words, True) <= rect.width():
                break
    line = QRectF(rect.left(), top, min(text_width(words, True), rect.width()), _LINE + 2)
    # A preview puts its checked design's tag here.
    if not chart.closing:
        plotter.painter.fillRect(line, QColor(theme.surface))
        plotter.write(line, words, theme.text if chart.by else theme.muted, bold=bool(chart.by))
        plotter.tips.append((line, chart.by))
    height = min(rect.height() / 8, (rect.bottom() - top - 24) / max(len(chart.approaches), 1))
    names = gap.second.constraints
    ink = ink_of(theme, study, names[0], chart.constraints) if names else theme.muted
    for index, approach in enumerate(chart.approaches):
        _paint_approach(
            plotter, gap, approach, QRectF(rect.left(), top + 22 + index * height, rect.width(), height), ink
        )


def _paint_approach(plotter: Plotter, gap: Gap, approach: NearestApproach, row: QRectF, ink: str) -> None:
    """Its name stands on the first side's ground, which no approach reaches."""
    painter, theme, unit, y = plotter.painter, plotter.theme, plotter.axes[0].variable.unit, row.center().y()
    way, near, far = (1, row.left(), row.right()) if gap.first.caps else (-1, row.right(), row.left())
    best = approach.best

    def write(start: float, stop: float, text: str, tone: str, bold: bool = False) -> None:
        box = QRectF(QPointF(start, y - 8), QPointF(stop, y + 8)).normalized()
        plotter.write(box, text, tone, LEFT if start < stop else RIGHT, bold)

    start = plotter.x(float(gap.second.value))
    write(
        plotter.x(float(gap.first.value)) - way * 10,
        near,
        approach.label,
        theme.text if approach.possible else theme.muted,
        best,
    )
    if approach.value is None:
        words = "undecided" if approach.possible else "no design"
        write(start + way * 10, far, words, theme.warn if approach.possible else theme.muted)
        plotter.tips.append((row, f"{approach.label}: {words}"))
        return
    at, words = plotter.x(float(approach.value)), show_exact(approach.value, unit)
    settled = approach.bound is not None and abs(approach.bound - approach.value) <= abs(approach.value) / 500
    words += "" if settled or best else " or nearer"
    plotter.tips.append((row, f"{approach.label}: {words}"))
    if (at - far) * way > -5:
        write(far, start, f"{words} →" if way > 0 else f"← {words}", theme.muted)
        return
    painter.setPen(QPen(QColor(theme.border_strong), 1, Qt.PenStyle.DotLine))
    painter.drawLine(QPointF(start, y), QPointF(at, y))
    painter.setPen(QPen(QColor(ink), 1.5))
    painter.setBrush(QColor(ink if settled or best else theme.surface))
    painter.drawEllipse(QPointF(at, y), 4.5, 4.5)
    width = text_width(words, best)
    if abs(far - at) < width + 10:
        way = -way
        painter.fillRect(QRectF(at + way * 7, y - 7, way * (width + 6), 14).normalized(), QColor(theme.surface))
    write(at + way * 10, at + way * (10 + width), words, theme.text if best else theme.muted, best)


def _paint_misses(plotter: Plotter, chart: ConflictChart) -> None:
    rect, theme = plotter.rect.adjusted(0, 30, 0, 36), plotter.theme
    if closing := chart.closing:
        words = "The conflict ends" if closing.ended else _ENDINGS[closing.ended]
        plotter.tag(words, theme.good if closing.ended else theme.bad, [plotter.rect.topLeft()], filled=True)
    if not chart.misses:
        words = "No gap or near miss was measured in time." if chart.finished else "Measuring the conflict…"
        plotter.write(rect, words, theme.muted, CENTRE)
        return
    shown = chart.misses[: max(1, int((rect.height() - _LINE) // 40))]
    height = min(76.0, (rect.height() - _LINE) / len(shown))
    for index, finding in enumerate(shown):
        box = QRectF(rect.left(), rect.top() + index * height, rect.width(), height)
        paint_gauge(plotter, chart.study, finding, box, chart.constraints)
    if rest := len(chart.constraints) - len(shown):
        line = QRectF(rect.left(), rect.top() + len(shown) * height, rect.width(), _LINE)
        plotter.write(line, f"and {rest:,} more in this conflict", theme.muted)
