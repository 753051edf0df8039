"""How the design's statistical stacks scatter."""

from __future__ import annotations

from collections.abc import Iterator

from workbench.reports.document import Block, Figure, Subheading, Text
from workbench.reports.renderer import Renderer
from workbench.reports.subject import ReportFacts
from workbench.solver.analysis.yields import estimate_yields

MOST_HISTOGRAMS = 12


def yields(subject: ReportFacts, renderer: Renderer) -> Iterator[Block]:
    estimates = estimate_yields(subject.study, subject.design)
    if estimates:
        yield Text(
            "These are Monte Carlo estimates, and no part of the verdict. Deviations are taken as independent, "
            "and as normal with each band at ±3σ unless the study says that it is uniform."
        )
    for number, estimate in enumerate(estimates):
        yield Subheading(subject.study.label(estimate.constraint, "constraints"))
        yield Text(estimate.sentence)
        if estimate.scatter and number < MOST_HISTOGRAMS:
            yield Figure(renderer.histogram(estimate.scatter), f"From {estimate.samples:,} samples.")
