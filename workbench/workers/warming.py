"""What a worker loads ahead of its first call."""

from __future__ import annotations


def warm_up() -> None:
    import workbench.solver.analysis.best
    import workbench.solver.certification
    import workbench.solver.regions.proving
    import workbench.solver.regions.sketch
    import workbench.study.reader  # noqa: F401
    from workbench.formulas.unit_text.units import parse_unit

    parse_unit("m")
