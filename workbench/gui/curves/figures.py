"""What a chart of curves shows, worked out from a sweep or a trade curve. Nothing here paints."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from workbench.curves.asking import is_close
from workbench.curves.fronts import Pair, TradeCurve
from workbench.curves.quantities import OBJECTIVE, sign_of
from workbench.curves.sweeps import SweptPoint, SweptStudy
from workbench.curves.varying import HeldDesign
from workbench.formulas.decimals import show, show_exact
from workbench.gui.plot.content.drawing import Line
from workbench.gui.plot.content.plot_setup import title_of
from workbench.negotiation.gaps import DIGITS, proved_to
from workbench.solver.regions.areas import EXCLUDED, UNDECIDED
from workbench.solver.regions.plane import PlotAxis
from workbench.solver.regions.space import variable_for
from workbench.study.model import Derived, Design, Study, Variable
from workbench.study.values import show_value
from workbench.wording import VERDICTS, listed

Box = tuple[float, float, float, float]
"""Left, right, bottom and top. An infinite side is the chart's edge."""

_MARGIN = 0.08
_VARIABLES_LISTED = 6


@dataclass(frozen=True, slots=True)
class Dot:
    x: float
    y: float | None
    """None puts it on the bottom axis."""
    kind: Literal["proved", "found", "paradox", "undecided"]
    words: tuple[Line, ...]
    design: Design | None = None
    parameters: Mapping[str, Fraction] = field(default_factory=dict)
    """The values that the design needs in place of the study's."""


@dataclass(frozen=True, slots=True)
class Stroke:
    start: Pair
    end: Pair
    kind: Literal["curve", "rough", "bound", "passing", "failing"]


@dataclass(frozen=True, slots=True)
class CurveFigure:
    axes: tuple[PlotAxis, PlotAxis]
    titles: tuple[str, str]
    dots: tuple[Dot, ...]
    strokes: tuple[Stroke, ...] = ()
    areas: tuple[tuple[int, Box], ...] = ()
    rules: tuple[tuple[float, str, str], ...] = ()
    """Upright lines, each with its words and its tone."""
    present: Pair | None = None


def label_of(study: Study, quantity: Derived) -> str:
    named = quantity.name in study.variables or quantity.name in study.derived or quantity.name in study.unknowns
    return study.label(quantity.name) if named else OBJECTIVE.capitalize()


def sweep_figure(
    study: Study, sweeps: Sequence[SweptStudy], quantity: Derived, held: Sequence[tuple[Fraction, HeldDesign]] = ()
) -> CurveFigure:
    """The sweeps are of one stretch, such as the lowest and the highest of the quantity."""
    stretch, name = sweeps[0].stretch, quantity.name
    variable = variable_for(study, stretch.first)
    dots, strokes, areas = list[Dot](), list[Stroke](), list[tuple[int, Box]]()
    for swept in sweeps:
        own = [_sweep_dot(study, swept, quantity, point) for point in swept.points]
        dots += own
        breaks = [float(onset.paradox) for onset in swept.onsets]
        for one, other in () if variable.labels else itertools.pairwise(own):
            if one.y is not None and other.y is not None and not any(one.x < at < other.x for at in breaks):
                strokes.append(
                    Stroke(
                        (one.x, one.y), (other.x, other.y), "curve" if one.kind == other.kind == "proved" else "rough"
                    )
                )
        for dot, point in zip(own, swept.points, strict=True) if swept.goal and swept.goal.measure.name == name else ():
            if dot.kind == "found" and dot.y is not None and point.optimum.bound is not None:
                strokes.append(Stroke((dot.x, dot.y), (dot.x, float(point.optimum.bound)), "bound"))
        for before, dot, after in zip((*own[:1], *own), own, (*own[1:], *own[-1:]), strict=False):
            if dot.kind == "undecided":
                areas.append((UNDECIDED, ((before.x + dot.x) / 2, (dot.x + after.x) / 2, -math.inf, math.inf)))
    areas += [(EXCLUDED, (float(low), float(high), -math.inf, math.inf)) for low, high in sweeps[0].excluded]
    for (at, first), (to, second) in () if variable.labels else itertools.pairwise(held):
        if name in first.values and name in second.values:
            ends = (float(at), first.values[name]), (float(to), second.values[name])
            strokes.append(Stroke(*ends, "passing" if first.passed and second.passed else "failing"))
    rules = [
        (float(each.feasible), f"Feasible {'up' if each.paradox > each.feasible else 'down'} to {shown}", "fail")
        for each in (() if variable.labels else sweeps[0].onsets)
        for shown in [show_value(study, stretch.first, each.feasible)]
    ]
    if parameter := study.parameters.get(stretch.first):
        rules.append((float(parameter.value), f"Now {show(parameter.value, parameter.unit, 6)}", "muted"))
    reach = float(stretch.high - stretch.low) * (0.5 / (len(variable.labels) - 1) if variable.labels else 0.02)
    heights = [dot.y for dot in dots if dot.y is not None] + [
        y for s in strokes if s.kind != "bound" for _, y in (s.start, s.end)
    ]
    return CurveFigure(
        (PlotAxis(variable, float(stretch.low) - reach, float(stretch.high) + reach), _axis(quantity, heights)),
        (title_of(study.label(stretch.name), variable.unit), title_of(label_of(study, quantity), quantity.unit)),
        tuple(dots),
        tuple(strokes),
        tuple(areas),
        tuple(rules),
    )


def trade_figure(study: Study, curves: Sequence[TradeCurve], present: Mapping[str, float]) -> CurveFigure:
    """The curves are between the same two quantities, the first of which goes along the bottom."""
    x, y = (goal.measure for goal in curves[0].goals)
    dots, strokes, areas = dict[Pair, Dot](), list[Stroke](), list[tuple[int, Box]]()
    for curve in curves:
        for point in curve.points:
            words = [_figure(study, each, point.values) for each in (x, y)]
            words += [("The best found in time: it may yet be beaten", "warn")] * (not point.tight)
            words += _design_lines(study, point.design, (x.name, y.name))
            dots[point.place] = Dot(*point.place, "proved" if point.tight else "found", tuple(words), point.design)
        pairs = itertools.compress(itertools.pairwise(curve.points), curve.joined)
        strokes += [
            Stroke(one.place, other.place, "curve" if one.tight and other.tight else "rough") for one, other in pairs
        ]
        for corner in curve.unreachable:
            across, up = (sorted((at, -sign_of(goal) * math.inf)) for at, goal in zip(corner, curve.goals, strict=True))
            areas.append((EXCLUDED, (across[0], across[1], up[0], up[1])))
    here = (present[x.name], present[y.name]) if x.name in present and y.name in present else None
    places = [*dots, *filter(None, [here])]
    axes = _axis(x, (place[0] for place in places)), _axis(y, (place[1] for place in places))
    titles = title_of(label_of(study, x), x.unit), title_of(label_of(study, y), y.unit)
    return CurveFigure(axes, titles, tuple(dots.values()), tuple(strokes), tuple(areas), present=here)


def _sweep_dot(study: Study, swept: SweptStudy, quantity: Derived, point: SweptPoint) -> Dot:
    stretch, best, x = swept.stretch, point.optimum, float(point.at)
    words: list[Line] = [(f"{study.label(stretch.name)} {show_value(study, stretch.first, point.at)}", "text")]
    if best.design is None:
        if point.verdict == "paradox":
            return Dot(x, None, "paradox", (*words, (VERDICTS["paradox"], "fail")))
        return Dot(x, None, "undecided", (*words, (f"Undecided. {point.reason}", "warn")))
    words.append(_figure(study, quantity, point.values))
    if loose := swept.goal is not None and not is_close(best):
        proved = ""
        if swept.goal and best.bound is not None:
            bound = proved_to(best.bound, DIGITS, is_ceiling=swept.goal.sense == "maximise")
            proved = f"none beats {show_exact(bound, swept.goal.measure.unit)}"
        words.append((f"The best found in time: {proved or 'it may yet be beaten'}", "warn"))
    words += _design_lines(study, best.design, (quantity.name, stretch.name))
    parameter = study.parameters.get(stretch.first)
    needs = (
        {stretch.name: point.at} if parameter and (parameter.value != point.at or stretch.name != stretch.first) else {}
    )
    height = point.values.get(quantity.name, math.nan)
    return Dot(
        x, height if math.isfinite(height) else None, "found" if loose else "proved", tuple(words), best.design, needs
    )


def _figure(study: Study, quantity: Derived, values: Mapping[str, float]) -> Line:
    return f"{label_of(study, quantity)} {show(values.get(quantity.name, math.nan), quantity.unit, 6)}", "text"


def _design_lines(study: Study, design: Design, besides: Sequence[str]) -> list[Line]:
    names = [name for name in design if name not in besides]
    lines = [f"{study.label(name)} {show_value(study, name, design[name])}" for name in names[:_VARIABLES_LISTED]]
    if rest := names[_VARIABLES_LISTED:]:
        lines.append(listed(map(study.label, rest), 3))
    return [(line, "muted") for line in lines]


def _axis(quantity: Derived, values: Iterable[float]) -> PlotAxis:
    """Differences within the solver's own gap are not magnified into a curve."""
    finite = [value for value in values if math.isfinite(value)]
    low, high = min(finite, default=0.0), max(finite, default=1.0)
    size = max(abs(low), abs(high))
    margin = _MARGIN * (high - low) if high - low > 1e-4 * size else size / 20 or 1.0
    return PlotAxis(Variable(name=quantity.name, low=Fraction(low), high=Fraction(high)), low - margin, high + margin)
