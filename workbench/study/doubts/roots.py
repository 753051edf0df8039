"""Equations that at one design have several roots in their range, or none."""

from __future__ import annotations

from collections.abc import Iterator

from workbench.formulas import tree
from workbench.formulas.decimals import show, show_exact
from workbench.formulas.quantity import ONE
from workbench.formulas.rigorous import reals
from workbench.formulas.rigorous.exact import Point
from workbench.study.assertions import number_at, passes_at, points_of, trace_line
from workbench.study.doubts import Doubt
from workbench.study.model import NOMINAL, Study
from workbench.study.points import Points, Values
from workbench.study.problem import Scenario
from workbench.study.roots.solving import value_of


def root_doubts(study: Study, design: Values) -> tuple[Doubt, ...]:
    """A doubt for each equation that at this design has several roots in its range, or none and no error to say so."""
    points = points_of(study, design, None, study.unknowns)
    doubts = list(_rootless(study, points))
    for name, unknown in study.unknowns.items():
        remarks, position = study.remarks.get(("unknowns", name)), study.blocks[name].unknowns.index(name)
        for case in () if remarks and "roots" in remarks.meant else (NOMINAL, *study.cases):
            values = [
                reals.from_si(value_of(root[position]), unknown.unit) for root in points.roots(name, Scenario(case))
            ]
            if len(shown := list(dict.fromkeys(show(reals.to_float(value), unknown.unit, 6) for value in values))) > 1:
                taken = trace_line(study, design, points.at(Scenario(case)), name, Scenario(case)).shown
                where = "" if case == NOMINAL else f" in the case {case}"
                text = (
                    f"The equation of {name} has more than one root in its range{where}: {', '.join(shown[:4])}. "
                    f"The design was checked at {taken}. Narrow the range to the root that is meant."
                )
                doubts.append(Doubt("roots", "unknowns", name, text))
                break
    return tuple(doubts)


def _rootless(study: Study, points: Points) -> Iterator[Doubt]:
    for name, unknown in study.unknowns.items():
        remarks, block = study.remarks.get(("unknowns", name)), study.blocks[name]
        if name != block.unknowns[0] or (remarks and "no_root" in remarks.meant):
            continue
        for case in (NOMINAL, *study.cases):
            point = points.at(Scenario(case))
            if points.roots(name, Scenario(case)) or not all(_is_defined(point, read) for read in block.inputs):
                continue
            if all(passes_at(points, each) for each in study.blocking if name in study.reads(each)):
                span = f"from {show_exact(unknown.low)} to {show_exact(unknown.high, unknown.unit)}"
                where = f" in the case {case}" if study.cases else ""
                text = (
                    f"At this design no root was found for the equation of {name} {span}{where}. "
                    "No blocking constraint needs its value there, but such a machine may not work."
                )
                yield Doubt("no_root", "unknowns", name, text)
            break


def _is_defined(point: Point, name: str) -> bool:
    return number_at(point, tree.Name(name), ONE) is not None
