"""What a worker loads ahead of its first call."""

from __future__ import annotations

import importlib


def warm_up() -> None:
    for name in ("study.reader", "solver.best", "solver.conflicts", "solver.regions.proving", "solver.regions.sketch"):
        importlib.import_module(f"workbench.{name}")
    from workbench.formulas.units import parse_unit

    parse_unit("m")
