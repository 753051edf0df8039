"""How the design runs in each operating case, and how its statistical stacks scatter."""

from __future__ import annotations

from collections.abc import Iterator

from workbench.formulas.decimals import show
from workbench.reports.document import Block, Figure, Subheading, Text, row, table
from workbench.reports.renderer import Renderer
from workbench.reports.subject import Subject
from workbench.solver.yields import estimate_yields
from workbench.study.assertions import values_by_case
from workbench.study.values import show_value

MOST_CASES = 5
"""In one table."""
MOST_HISTOGRAMS = 12


def by_case(subject: Subject) -> Iterator[Block]:
    """Settings and unknowns, then the derived values that differ between cases."""
    study, design = subject.study, subject.design
    if not study.cases:
        return
    values = values_by_case(study, design)

    def shown(name: str, case: str) -> str | Text:
        if name in study.settings:
            return show_value(study, name, design[study.settings[name].get(case, name)])
        return show(values[case][name], study.unit_of(name)) if name in values[case] else Text("Not known", "muted")

    kinds = dict.fromkeys(study.settings, "Setting") | dict.fromkeys(study.unknowns, "Unknown")
    kinds |= {name: "" for name in study.derived if len({each.get(name) for each in values.values()}) > 1}
    for start in range(0, len(values) if kinds else 0, MOST_CASES):
        cases = list(values)[start : start + MOST_CASES]
        yield table(
            # A case may be called anything, so the first column's title is one that no name can be.
            {"Value ": 34} | dict.fromkeys(cases, 66 // min(len(values), MOST_CASES)),
            (
                row([Text(name, "strong"), Text(kind, "muted")], *(shown(name, case) for case in cases))
                for name, kind in kinds.items()
            ),
        )


def yields(subject: Subject, renderer: Renderer) -> Iterator[Block]:
    estimates = estimate_yields(subject.study, subject.design)
    if estimates:
        yield Text(
            "These are Monte Carlo estimates, and no part of the verdict. Deviations are taken as independent, "
            "and as normal with each band at ±3σ unless the study says that it is uniform."
        )
    for number, estimate in enumerate(estimates):
        yield Subheading(estimate.constraint)
        yield Text(estimate.sentence)
        if estimate.scatter and number < MOST_HISTOGRAMS:
            yield Figure(renderer.histogram(estimate.scatter), f"From {estimate.samples:,} samples.")
