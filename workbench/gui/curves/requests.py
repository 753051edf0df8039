"""The curves that the window can ask for. Each is one or more sweeps, or one or more trade curves."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from workbench.curves.fronts import TradeCurve, front
from workbench.curves.parallel import ParallelSolver
from workbench.curves.quantities import quantities_of, values_of
from workbench.curves.sentences import front_summary, sweep_summary
from workbench.curves.spans import Stretch, positions
from workbench.curves.suggesting import usual_stretch
from workbench.curves.sweeps import POINTS, SweptStudy, sweep
from workbench.curves.varying import HeldDesign, VariedStudy
from workbench.gui.curves.figures import CurveFigure, sweep_figure, trade_figure
from workbench.solver.results import Sense
from workbench.solver.watch import Watch
from workbench.study.assertions import accepts
from workbench.study.model import Derived, Design, Study, StudyObjective

Held = Sequence[tuple[Fraction, HeldDesign]]
Found = Callable[[int, SweptStudy | TradeCurve], object]
Rows = list[list[str | float | None]]

_HELD_POINTS = 61
_SENSES: tuple[Sense, ...] = ("minimise", "maximise")


@dataclass(frozen=True, slots=True)
class SweepRequest:
    stretch: Stretch
    goals: tuple[StudyObjective | None, ...]
    points: int

    def trace(self, study: Study, start: Design | None, seconds: float, watch: Watch, found: Found) -> None:
        for index, goal in enumerate(self.goals):
            with ParallelSolver(seconds / len(self.goals), watch, apart=True) as parallel:
                found(
                    index, sweep(study, self.stretch, goal, parallel, self.points, None, start, partial(found, index))
                )


@dataclass(frozen=True, slots=True)
class TradeRequest:
    goals: tuple[tuple[StudyObjective, StudyObjective], ...]
    points: int

    def trace(self, study: Study, start: Design | None, seconds: float, watch: Watch, found: Found) -> None:
        for index, goals in enumerate(self.goals):
            with ParallelSolver(seconds / len(self.goals), watch, apart=True) as parallel:
                found(index, front(study, goals, parallel, self.points, start, partial(found, index)))


Request = SweepRequest | TradeRequest


def reach_request(study: Study, x: str, y: str) -> tuple[Request, Derived | None]:
    """All that designs can reach in two names, of which one at least is computed, and what goes up the side."""
    quantities = study.remembered(quantities_of)
    if x in study.variables or x in study.parameters:
        extremes = tuple(StudyObjective(sense, quantities[y]) for sense in _SENSES)
        return SweepRequest(usual_stretch(study, x), extremes, POINTS), quantities[y]
    corners = tuple(
        (StudyObjective(a, quantities[x]), StudyObjective(b, quantities[y])) for a in _SENSES for b in _SENSES
    )
    return TradeRequest(corners, POINTS // 2), None


def present_along(study: Study, request: Request, design: Design, watch: Watch) -> Held:
    """The design across a sweep's range. Beside a trade curve it is one point, and only if it passes."""
    if any(map(study.needs_simulator, study.blocking)):
        return []
    if isinstance(request, TradeRequest):
        values = values_of(study, design, study.remembered(quantities_of))
        return [(Fraction(0), HeldDesign(values, (), True))] if accepts(study, design) else []
    varied = VariedStudy(study, request.stretch, None)
    places = positions(study, request.stretch, _HELD_POINTS)
    return [(at, varied.hold(at, design)) for at in places if not watch.cancelled()]


def figure_of(
    study: Study, traced: Sequence[SweptStudy | TradeCurve], shown: Derived | None, held: Held
) -> CurveFigure:
    if shown and (sweeps := [each for each in traced if isinstance(each, SweptStudy)]):
        return sweep_figure(study, sweeps, shown, held)
    curves = [each for each in traced if isinstance(each, TradeCurve)]
    return trade_figure(study, curves, held[0][1].values if held else {})


def summary_of(study: Study, traced: Sequence[SweptStudy | TradeCurve]) -> str:
    extremes = " and ".join(["case"] * bool(study.cases) + ["tolerance"] * bool(study.tolerances))
    noted = bool(extremes) and any(point.values for point in traced[0].points)
    return _findings(study, traced) + f" Values are nominal, and every {extremes} is checked." * noted


def _findings(study: Study, traced: Sequence[SweptStudy | TradeCurve]) -> str:
    first = traced[0]
    if isinstance(first, SweptStudy):
        return "The lowest and the highest that designs can reach. " * bool(traced[1:]) + sweep_summary(study, first)
    if traced[1:] and first.points:
        settled = all(isinstance(each, TradeCurve) and each.complete for each in traced)
        return "The edge of what designs can reach." + " Part of it is undecided." * (not settled)
    return front_summary(study, first)


def rows_of(study: Study, traced: Sequence[SweptStudy | TradeCurve]) -> Rows:
    """Every value at every point, under a row of names and one of units."""
    quantities, first = study.remembered(quantities_of), traced[0]
    choices = [name for name, variable in study.variables.items() if variable.labels]
    lead = [first.stretch.name, "verdict"] if isinstance(first, SweptStudy) else []
    units = [study.unit_of(first.stretch.first).symbol, ""] if isinstance(first, SweptStudy) else []
    rows: Rows = [[*lead, *quantities, *choices], [*units, *(each.unit.symbol for each in quantities.values())]]
    for each in traced:
        if isinstance(each, SweptStudy):
            points = [([float(p.at), p.verdict], p.values, p.optimum.design) for p in each.points]
        else:
            points = [([], point.values, point.design) for point in each.points]
        for cells, values, design in points:
            labels = [(design and study.variables[name].labels[int(design[name])]) or None for name in choices]
            rows.append([*cells, *map(values.get, quantities), *labels])
    return rows
