"""The values, yields and doubts that `check` and `solve` give beside their answer."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from workbench.study.assertions import Measured, values_by_case
from workbench.study.doubts import doubts_of, setting_doubts
from workbench.study.doubts.roots import root_doubts
from workbench.study.model import NOMINAL, Study
from workbench.study.points import Values

if TYPE_CHECKING:
    from workbench.solver.analysis.yields import Yield


def values_json(
    study: Study, design: Values | None, given: Mapping[str, str], measured: Measured | None = None
) -> dict[str, object]:
    by_case = {} if design is None else values_by_case(study, design, measured)
    record: dict[str, object] = {"values": by_case.get(NOMINAL, {}), "by_case": by_case}
    if estimates := yields_at(study, design):
        record["yields"] = {estimate.constraint: _yield_json(estimate) for estimate in estimates}
    return record | {"doubts": doubt_texts(study, design, given)}


def yields_at(study: Study, design: Values | None) -> tuple[Yield, ...]:
    if design is None or not any(constraint.stack == "rss" for constraint in study.constraints.values()):
        return ()
    from workbench.solver.analysis.yields import estimate_yields

    return estimate_yields(study, design)


def doubt_texts(study: Study, design: Values | None, given: Mapping[str, str]) -> list[str]:
    """`given` are the values that were typed from outside the study."""
    roots = () if design is None else root_doubts(study, design)
    return [doubt.text for doubt in (*doubts_of(study), *setting_doubts(study, given), *roots)]


def _yield_json(estimate: Yield) -> dict[str, object]:
    record: dict[str, object] = {"case": estimate.case, "samples": estimate.samples}
    record |= {"ppm": estimate.ppm, "ppm_interval": estimate.ppm_interval}
    if scatter := estimate.scatter:
        record |= {"cpk": scatter.cpk, "mean": scatter.mean, "sigma": scatter.sigma, "shares": dict(scatter.shares)}
    return record
