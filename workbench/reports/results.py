"""The table of results, what limits the objective, and the data of tables and catalogues."""

from __future__ import annotations

from collections.abc import Iterator

from workbench.formulas.decimals import show_exact
from workbench.loop.wording import describe_choice
from workbench.reports.document import Block, ReportRow, Subheading, Table, Text, row, table
from workbench.reports.subject import ReportFacts
from workbench.solver.analysis.best import objective_at
from workbench.solver.analysis.limiters import describe_gain, gain_heading
from workbench.study.data_grids import DataGrid, data_grids
from workbench.study.model import Study
from workbench.study.results import CaseFigure, ResultLine, results_of
from workbench.study.values import show_value
from workbench.wording import capitalised, counted

MOST_COLUMNS = 5
"""Of cases, in one table."""
MOST_DATA_COLUMNS = 10
MOST_DATA_ROWS = 200


def results(subject: ReportFacts) -> Iterator[Block]:
    study = subject.study
    found = results_of(study, subject.design, subject.measured)
    for start in range(0, len(found.cases), MOST_COLUMNS):
        part = slice(start, start + MOST_COLUMNS)
        titles = [study.label(case, "cases") for case in found.cases[part]] if found.cases[1:] else ["Value"]
        rows = (
            row(
                Text(label_of(study, line), "strong"),
                Text(line.kind.capitalize(), "muted"),
                *map(_figure, line.figures[part]),
            )
            for line in found.lines
        )
        share = 60 // min(len(found.cases), MOST_COLUMNS)
        yield Table((("Name", 28), ("Kind", 12), *((title, share) for title in titles)), tuple(rows))


def label_of(study: Study, line: ResultLine) -> str:
    return study.label(line.name, "constraints" * (line.kind == "margin"))


def objective_words(subject: ReportFacts) -> str:
    goal, best = subject.study.objective, subject.analysis.optimum
    if goal is None or best is None:
        return ""
    value = objective_at(subject.study, subject.design, best, subject.measured)
    return subject.study.labelled(describe_choice(goal, best, value))


def objective(subject: ReportFacts) -> Iterator[Block]:
    study, best = subject.study, subject.analysis.optimum
    if best is None or best.design is None:
        return
    yield Text(objective_words(subject))
    if best.design != subject.design:
        yield table(
            {"Variable": 40, "This design": 30, "Best design found": 30},
            (
                row(
                    Text(study.label(name), "strong"),
                    *(show_value(study, name, each[name]) for each in (subject.design, best.design)),
                )
                for name in study.variables
            ),
        )
    if subject.limiters:
        yield Subheading("What limits it")
        yield Text("Each was relaxed alone, and the gain is that of a design verified with it relaxed.")
        yield table(
            {"Limit": 45, "At the best design": 25, gain_heading(): 30},
            (
                row(
                    Text(
                        capitalised(study.labelled(each.subject, "constraints" * (each.kind == "constraint"))), "strong"
                    ),
                    "On its limit" if each.active else "Near its limit",
                    describe_gain(study, each),
                )
                for each in subject.limiters
            ),
        )


def data(subject: ReportFacts) -> Iterator[Block]:
    for grid in data_grids(subject.study):
        yield Subheading(subject.study.label(grid.name))
        yield Text(grid.about, "muted")
        for start in range(1, len(grid.headings), MOST_DATA_COLUMNS):
            columns = [0, *range(start, min(start + MOST_DATA_COLUMNS, len(grid.headings)))]
            rows = tuple(_data_row(grid, number, columns) for number in range(min(len(grid.rows), MOST_DATA_ROWS)))
            yield Table(tuple((grid.headings[column], 2 if column else 3) for column in columns), rows)
        if more := len(grid.rows[MOST_DATA_ROWS:]):
            yield Text(f"A report as .xlsx holds the other {counted(more, 'row')} too.", "muted")


def _figure(figure: CaseFigure) -> Text:
    if figure.status in ("fail", "error"):
        return Text(figure.shown, tone="fail" if figure.status == "fail" else "warn")
    return Text(figure.shown, "muted" if figure.value is None else "body")


def _data_row(grid: DataGrid, number: int, columns: list[int]) -> ReportRow:
    cells = (grid.rows[number][column] for column in columns)
    return row(*("–" if cell is None else cell if isinstance(cell, str) else show_exact(cell) for cell in cells))
