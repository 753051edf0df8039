"""A plot's axes: round ticks on linear and log scales, stock sizes, and catalogue names."""

from __future__ import annotations

import html
import math
from collections.abc import Sequence

import pyqtgraph as pg

from workbench.formulas.decimals import show
from workbench.gui.plot.content.plot_setup import title_of
from workbench.gui.plot.plotter import text_width
from workbench.gui.theme import Theme, font
from workbench.solver.regions.plane import PlotAxis
from workbench.wording import shortened

_LONGEST_NAME, _LINE = 20, 15


def ticks_of(axis: PlotAxis, length: float, across: bool) -> list[tuple[float, str]]:
    """Values and their texts, as many as fit along `length` pixels without touching."""
    variable = axis.variable
    if variable.labels:
        ticks = [(float(i), shortened(name, _LONGEST_NAME)) for i, name in enumerate(variable.labels)]
    else:
        values = [float(choice) for choice in variable.choices] or _round_values(axis, length / (80 if across else 52))
        ticks = [(value, show(value, digits=12)) for value in values]
    kept: list[tuple[float, str]] = []
    reached = -math.inf
    for value, text in ticks:
        at, half = float(axis.share(value)) * length, text_width(text) / 2 + 3 if across else 8
        if -0.5 <= at <= length + 0.5 and at - half >= reached:
            kept.append((value, text))
            reached = at + half
    return kept


def dress(item: pg.AxisItem, axis: PlotAxis, label: str, length: float, theme: Theme, emphasis: str) -> list[float]:
    """Give a pyqtgraph axis its title and ticks, and return the ticks. On a log scale it works in logarithms."""
    across = item.orientation == "bottom"
    ticks = ticks_of(axis, length, across)
    item.setTicks([[(math.log10(value) if axis.log else value, text) for value, text in ticks]])
    lines = _broken(title_of(label, axis.variable.unit) + (", log scale" if axis.log else ""), length)
    title = (
        "<div align=center>" + "<br>".join(map(html.escape, lines)) + "</div>" if lines[1:] else html.escape(lines[0])
    )
    style = {"color": emphasis or theme.text, "font-size": "12px", "font-weight": "600" if emphasis else "400"}
    if (title, style) != (item.labelText, item.labelStyle):
        item.setLabel(title, **style)
    if not across:
        # In steps, so that the plot does not shiver as the ticks change.
        width = (
            36 + 12 * math.ceil(max((text_width(text) for _, text in ticks), default=12) / 12) + _LINE * len(lines[1:])
        )
        if width != item.fixedWidth:
            item.setWidth(width)
    return [value for value, _ in ticks]


def restyle(item: pg.AxisItem, theme: Theme) -> None:
    item.enableAutoSIPrefix(False)
    item.label.setFont(font(-1))
    item.setStyle(tickFont=font(-2), tickLength=4, tickTextOffset=4, hideOverlappingLabels=False)
    item.setPen(theme.border_strong)
    item.setTextPen(theme.muted)


def _broken(title: str, length: float) -> list[str]:
    """In two lines of about the same width, if it is too long for one."""
    words = title.split()
    if length <= 0 or text_width(title, True) <= length or not words[1:]:
        return [title]
    halves = ([" ".join(words[:n]), " ".join(words[n:])] for n in range(1, len(words)))
    return min(halves, key=lambda lines: max(map(text_width, lines)))


def _round_values(axis: PlotAxis, wanted: float) -> Sequence[float]:
    wanted = max(wanted, 3)
    if axis.log and (decades := math.log10(axis.high / axis.low)) >= 1:
        leading = (1, 2, 5) if decades * 3 <= wanted * 1.5 else (1,)
        powers = range(math.floor(math.log10(axis.low)), math.ceil(math.log10(axis.high)) + 1)
        return [digit * 10.0**power for power in powers for digit in leading]
    rough = (axis.high - axis.low) / wanted
    decade = 10.0 ** math.floor(math.log10(rough))
    step = next(decade * multiple for multiple in (1, 2, 5, 10) if decade * multiple >= rough * 0.75)
    step = max(step, 1) if axis.variable.integer else step
    return [count * step for count in range(math.ceil(axis.low / step), math.floor(axis.high / step) + 1)]
