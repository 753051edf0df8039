"""Every value and margin of one design, in each operating case."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from workbench.formulas.decimals import show
from workbench.formulas.quantity import Unit
from workbench.study.assertions import Measured, findings_by_case, values_by_case
from workbench.study.findings import Status
from workbench.study.model import NOMINAL, Design, Study
from workbench.study.values import show_value

Kind = Literal["variable", "setting", "unknown", "derived", "margin"]


@dataclass(frozen=True, slots=True)
class CaseFigure:
    """One value or margin in one case. The number is a float for display, and decides nothing."""

    value: float | str | None
    """A number in its line's unit, or the name of a catalogue choice. None if it has none."""
    shown: str
    status: Status | None = None
    """Of a margin's constraint, in that case and at the worst of the tolerances."""


@dataclass(frozen=True, slots=True)
class ResultLine:
    """A value or a constraint's margin, across the cases. A margin is negative where the constraint fails."""

    kind: Kind
    name: str
    unit: Unit
    figures: tuple[CaseFigure, ...]
    """One for each case."""


@dataclass(frozen=True, slots=True)
class Results:
    """Variables, then computed values, then margins. `cases` names the columns, with the nominal one first."""

    cases: tuple[str, ...]
    lines: tuple[ResultLine, ...]

    def grid(self) -> list[list[float | str | None]]:
        """As a sheet with a heading row, in which numbers stand apart from their units."""
        cases = self.cases if self.cases[1:] else ("Value",)
        rows: list[list[float | str | None]] = [["Name", "Kind", "Unit", *cases, "Status"]]
        for line in self.lines:
            statuses = {figure.status for figure in line.figures}
            worst = next((status for status in ("fail", "error", "pass") if status in statuses), None)
            rows.append([line.name, line.kind, line.unit.text, *(figure.value for figure in line.figures), worst])
        return rows


def results_of(study: Study, design: Design, measured: Measured | None = None) -> Results:
    """The design need not pass. A simulator's outputs have values only if `measured` gives them."""
    cases = (NOMINAL, *study.cases)
    return Results(cases, (*_values(study, design, cases, measured), *_margins(study, design, cases, measured)))


def _values(study: Study, design: Design, cases: tuple[str, ...], measured: Measured | None) -> Iterator[ResultLine]:
    for name, variable in study.variables.items():
        if not variable.setting and name in design:
            numbers = [design.get(study.settings.get(name, {}).get(case, name), design[name]) for case in cases]
            shown = [show_value(study, name, number) for number in numbers]
            figures = (CaseFigure(s if variable.labels else float(n), s) for n, s in zip(numbers, shown, strict=True))
            yield ResultLine("setting" if name in study.settings else "variable", name, variable.unit, tuple(figures))
    values = values_by_case(study, design, measured)
    for name in (*study.unknowns, *study.derived, *study.simulated):
        unit, lacking = study.unit_of(name), "no result" if study.rests_on_simulator([name]) else "undefined"
        computed = tuple(
            CaseFigure(None, lacking)
            if (value := values[case].get(name)) is None
            else CaseFigure(value, show(value, unit, 5))
            for case in cases
        )
        yield ResultLine("unknown" if name in study.unknowns else "derived", name, unit, computed)


def _margins(study: Study, design: Design, cases: tuple[str, ...], measured: Measured | None) -> Iterator[ResultLine]:
    for name, findings in findings_by_case(study, design, measured).items():
        unit = next((each.sides.unit.difference for each in findings.values() if each.sides), Unit(""))
        figures = []
        for case in cases:
            if (finding := findings.get(case)) is None:
                figures.append(CaseFigure(None, "does not apply"))
            elif (sides := finding.sides) is None or finding.status == "error":
                simulated = study.needs_simulator(name)
                figures.append(
                    CaseFigure(None, "no result") if simulated else CaseFigure(None, "undefined", finding.status)
                )
            else:
                # Another comparison of the constraint may settle it in another case, in a unit of its own.
                alike = sides.unit.dimension == unit.dimension
                number = sides.margin * sides.unit.scale / unit.scale if alike else None
                figures.append(CaseFigure(number, sides.margin_words, finding.status))
        yield ResultLine("margin", name, unit, tuple(figures))
