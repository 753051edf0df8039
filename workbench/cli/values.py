"""What `check` and `solve` print beside their answer: doubts, unknowns, yields and the table of results."""

from __future__ import annotations

from collections.abc import Mapping

from workbench.cli.output import print_table, say
from workbench.reports.values import doubt_texts, yields_at
from workbench.study.assertions import Measured
from workbench.study.model import Design, Study
from workbench.study.points import Values
from workbench.study.results import results_of


def print_doubts(study: Study, design: Values | None, given: Mapping[str, str]) -> None:
    for doubt in doubt_texts(study, design, given):
        say(f"Doubt: {doubt}")


def print_values(study: Study, design: Design, everything: bool, measured: Measured | None = None) -> None:
    """The whole table of results or just its unknowns, then the estimated yield of each statistical stack."""
    if everything or study.unknowns:
        results = results_of(study, design, measured)
        lines = [line for line in results.lines if everything or line.kind == "unknown"]
        rows = [(line.name, line.kind, *(figure.shown for figure in line.figures)) for line in lines]
        say()
        print_table([("", "", *results.cases), *rows] if study.cases else rows)
    if estimates := yields_at(study, design):
        say("\nEstimated yield, which is no part of the verdict:")
        print_table((estimate.constraint, estimate.sentence) for estimate in estimates)
