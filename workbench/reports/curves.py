"""The JSON of sweeps and trade curves."""

from __future__ import annotations

import math
from collections.abc import Mapping
from fractions import Fraction

from workbench.curves.fronts import TradeCurve
from workbench.curves.sweeps import SweptPoint, SweptStudy
from workbench.reports.values import doubt_texts
from workbench.study.model import Study
from workbench.study.values import plain_design


def sweep_json(study: Study, swept: SweptStudy, given: Mapping[str, str]) -> dict[str, object]:
    name = swept.stretch.name

    def place(at: Fraction) -> Fraction | str:
        return (plain_design(study, {name: at}) or {})[name]

    def point_json(point: SweptPoint) -> dict[str, object]:
        best = point.optimum
        record: dict[str, object] = {"at": {name: place(point.at)}, "verdict": point.verdict}
        record |= {"design": plain_design(study, best.design), "values": point.values, "objective": None}
        if swept.goal:
            record["objective"] = {
                "sense": swept.goal.sense,
                "value": best.value,
                "bound": best.bound,
                "tight": best.tight,
            }
        if point.verdict == "paradox":
            record["certified"] = best.certified
        if point.reason:
            record["reason"] = point.reason
        if held := point.held:
            record["held"] = {"passed": held.passed, "unmet": list(held.unmet), "values": held.values}
        return record

    return {
        "points": [point_json(point) for point in swept.points],
        "onsets": [{"feasible": place(each.feasible), "paradox": place(each.paradox)} for each in swept.onsets],
        "excluded": [[place(low), place(high)] for low, high in swept.excluded],
        "doubts": doubt_texts(study, None, given),
    }


def front_json(study: Study, curve: TradeCurve, given: Mapping[str, str]) -> dict[str, object]:
    names = [goal.measure.name for goal in curve.goals]
    record: dict[str, object] = {
        "verdict": curve.verdict,
        "points": [
            {"design": plain_design(study, point.design), "values": point.values, "tight": point.tight}
            for point in curve.points
        ],
        "unreachable": [
            {name: value for name, value in zip(names, corner, strict=True) if math.isfinite(value)}
            for corner in curve.unreachable
        ],
        "certified": curve.certified,
        "complete": curve.complete,
        "doubts": doubt_texts(study, None, given),
    }
    return record | ({"reason": curve.reason} if curve.reason else {})
