"""Sweeps and trade curves as tables for people."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from workbench.cli.output import print_table, say
from workbench.cli.values import print_doubts
from workbench.curves.fronts import TradeCurve
from workbench.curves.sentences import front_summary, sweep_summary
from workbench.curves.sweeps import SweptStudy
from workbench.curves.varying import HeldDesign
from workbench.formulas.decimals import round_to, show
from workbench.study.model import Derived, Design, Study
from workbench.study.values import show_value

MOST_VARIABLES = 8
"""A longer design is left to the JSON."""


def print_sweep(study: Study, swept: SweptStudy, shown: Sequence[Derived], given: Mapping[str, str]) -> None:
    name, goal = swept.stretch.name, swept.goal
    variables = [] if shown else _variables(study, [name, goal.measure.name] if goal else [name])
    holding = any(point.held for point in swept.points)
    titles = [name, "verdict", *((goal.measure.name, "proved bound") if goal else ()), *(each.name for each in shown)]
    rows = [[*titles, *variables, *["held design"] * holding]]
    for point in swept.points:
        best, row = point.optimum, [show_value(study, swept.stretch.first, point.at), point.verdict]
        if goal:
            for number, rising in ((best.value, goal.sense == "minimise"), (best.bound, goal.sense == "maximise")):
                rounded = None if number is None else round_to(number, 6, "up" if rising else "down")
                row.append("" if rounded is None else show(rounded, goal.measure.unit, 6))
        row += [*_numbers(shown, point.values), *_settings(study, variables, best.design)]
        rows.append(row + [_held(point.held, [goal.measure] if goal and not shown else shown)] * holding)
    print_table(rows, 0)
    say(f"\n{sweep_summary(study, swept)}")
    print_doubts(study, None, given)


def print_front(study: Study, curve: TradeCurve, shown: Sequence[Derived], given: Mapping[str, str]) -> None:
    quantities = [*(goal.measure for goal in curve.goals), *shown]
    variables = [] if shown else _variables(study, [each.name for each in quantities])
    if curve.points:
        rows = [
            [
                *_numbers(quantities, each.values),
                *_settings(study, variables, each.design),
                "" if each.tight else "best found",
            ]
            for each in curve.points
        ]
        print_table([[*(each.name for each in quantities), *variables, ""], *rows], 0)
        say()
    say(front_summary(study, curve))
    print_doubts(study, None, given)


def _variables(study: Study, besides: Sequence[str]) -> list[str]:
    names = [name for name in study.variables if name not in besides]
    return names if len(names) <= MOST_VARIABLES else []


def _numbers(quantities: Sequence[Derived], values: Mapping[str, float]) -> list[str]:
    return [show(values[each.name], each.unit, 6) if each.name in values else "" for each in quantities]


def _settings(study: Study, names: Sequence[str], design: Design | None) -> list[str]:
    return [show_value(study, name, design[name]) if design else "" for name in names]


def _held(held: HeldDesign | None, shown: Sequence[Derived]) -> str:
    if held is None:
        return ""
    state = (
        "passes" if held.passed else f"does not meet {', '.join(held.unmet[:3])}{' and more' * bool(held.unmet[3:])}"
    )
    return ", ".join([*filter(None, _numbers(shown, held.values)), state])
