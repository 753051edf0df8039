"""What each formula of a draft comes to at one design: its value, or a constraint's margin."""

from __future__ import annotations

from typing import NamedTuple

from workbench.formulas.decimals import show
from workbench.study.assertions import assess, values_by_case
from workbench.study.findings import ConstraintFinding, Status
from workbench.study.model import NOMINAL, Design, Study
from workbench.wording import margin_words

_WORST_FIRST = ("fail", "error", "pass", None)


class FormulaResult(NamedTuple):
    text: str
    detail: str = ""
    status: Status | None = None
    size: float = 0.0
    """Orders the members of a family."""
    advisory: bool = False


def results_of(study: Study, design: Design, section: str) -> dict[str, FormulaResult]:
    """By name, and by key for a family: the span of its values, or its worst margin."""
    if section == "constraints":
        names = [name for name in study.constraints if not study.needs_simulator(name)]
        results = {name: _margin(study, finding) for name, finding in assess(study, design, names).findings.items()}
    else:
        cases = values_by_case(study, design)
        results = {name: _value(study, name, cases) for name in getattr(study, section)}
    for (where, _), family in study.families.items():
        for key in family.keys if where == section else ():
            members = [results.get(name) for name, own in family.members.items() if own == key]
            if all(members) and key not in results:
                low, *_, high = sorted(
                    2 * list(filter(None, members)), key=lambda r: (_WORST_FIRST.index(r.status), r.size)
                )
                spans = low.status is None and low.text != high.text
                results[key] = FormulaResult(f"{low.text.split()[0]} … {high.text}") if spans else low
    return results


def _value(study: Study, name: str, cases: dict[str, dict[str, float]]) -> FormulaResult:
    unit = study.unit_of(name)
    shown = {case: show(values[name], unit) if name in values else "undefined" for case, values in cases.items()}
    detail = "\n".join(f"{study.label(case, 'cases')}: {text}" for case, text in shown.items()) if study.cases else ""
    if name not in cases[NOMINAL]:
        return FormulaResult("no value", detail, "error")
    return FormulaResult(shown[NOMINAL], detail, None, cases[NOMINAL][name])


def _margin(study: Study, finding: ConstraintFinding) -> FormulaResult:
    if (sides := finding.sides) is None or finding.status == "error":
        return FormulaResult("", finding.message, finding.status)
    case = finding.scenario.case
    detail = "" if case == NOMINAL else f"It is least in the case {study.label(case, 'cases')}."
    return FormulaResult(
        margin_words(sides.margin, sides.unit.difference),
        detail,
        finding.status,
        sides.relative_margin,
        not finding.blocking,
    )
