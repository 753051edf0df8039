"""The values and doubts that `check` and `solve` give beside their answer."""

from __future__ import annotations

from workbench.cli.output import say
from workbench.study.assertions import Measured, root_doubts, values_by_case
from workbench.study.doubts import doubts_of
from workbench.study.model import NOMINAL, Study
from workbench.study.points import Values


def values_json(study: Study, design: Values | None, measured: Measured | None = None) -> dict[str, object]:
    by_case = {} if design is None else values_by_case(study, design, measured)
    return {"values": by_case.get(NOMINAL, {}), "by_case": by_case, "doubts": _doubts(study, design)}


def print_doubts(study: Study, design: Values | None) -> None:
    for doubt in _doubts(study, design):
        say(f"Doubt: {doubt}")


def _doubts(study: Study, design: Values | None) -> list[str]:
    return [doubt.text for doubt in (*doubts_of(study), *(() if design is None else root_doubts(study, design)))]
