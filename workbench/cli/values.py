"""The values, yields and doubts that `check` and `solve` give beside their answer."""

from __future__ import annotations

from typing import TYPE_CHECKING

from workbench.cli.output import print_table, say
from workbench.formulas.decimals import show
from workbench.study.assertions import Measured, root_doubts, values_by_case
from workbench.study.doubts import doubts_of
from workbench.study.model import NOMINAL, Study
from workbench.study.points import Values

if TYPE_CHECKING:
    from workbench.solver.yields import Yield


def values_json(study: Study, design: Values | None, measured: Measured | None = None) -> dict[str, object]:
    by_case = {} if design is None else values_by_case(study, design, measured)
    record: dict[str, object] = {"values": by_case.get(NOMINAL, {}), "by_case": by_case}
    if estimates := _yields(study, design):
        record["yields"] = {estimate.constraint: _yield_json(estimate) for estimate in estimates}
    return record | {"doubts": _doubts(study, design)}


def print_values(study: Study, design: Values | None) -> None:
    """The unknowns in each case, and the estimated yield of each statistical stack."""
    if design is not None and study.unknowns:
        by_case = values_by_case(study, design)
        rows = [
            (name, *(show(each[name], unknown.unit, 6) if name in each else "undefined" for each in by_case.values()))
            for name, unknown in study.unknowns.items()
        ]
        say("\nThe unknowns:")
        print_table([("", *by_case), *rows] if study.cases else rows)
    if estimates := _yields(study, design):
        say("\nEstimated yield, which is no part of the verdict:")
        print_table((estimate.constraint, estimate.sentence) for estimate in estimates)


def print_doubts(study: Study, design: Values | None) -> None:
    for doubt in _doubts(study, design):
        say(f"Doubt: {doubt}")


def _yields(study: Study, design: Values | None) -> tuple[Yield, ...]:
    if design is None or not any(constraint.stack == "rss" for constraint in study.constraints.values()):
        return ()
    from workbench.solver.yields import estimate_yields

    return estimate_yields(study, design)


def _yield_json(estimate: Yield) -> dict[str, object]:
    record = {
        "case": estimate.case,
        "samples": estimate.samples,
        "ppm": estimate.ppm,
        "ppm_interval": estimate.ppm_interval,
    }
    if scatter := estimate.scatter:
        return record | {
            "cpk": scatter.cpk,
            "mean": scatter.mean,
            "sigma": scatter.sigma,
            "shares": dict(scatter.shares),
        }
    return record


def _doubts(study: Study, design: Values | None) -> list[str]:
    return [doubt.text for doubt in (*doubts_of(study), *(() if design is None else root_doubts(study, design)))]
