"""What a draft says as it stands: its faults, its verdict if it has no faults, and the value of a formula in it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path

from workbench.formulas.decimals import show, simplest_between
from workbench.formulas.dimensions import FaultyName, check_condition, check_value
from workbench.formulas.errors import FormulaError
from workbench.formulas.parser import parse
from workbench.formulas.tree import Expression, Span
from workbench.formulas.units import parse_unit
from workbench.loop.graph import PlanError, TaskGraph, build_graph, derive_tasks
from workbench.solver.results import Verdict
from workbench.solver.watch import Watch
from workbench.study.assembly import scope_of
from workbench.study.assertions import assess, measure
from workbench.study.editing.document import Document, EditError
from workbench.study.editing.wording import in_authors_words
from workbench.study.errors import Fault, StudyError
from workbench.study.findings import Status
from workbench.study.model import Constraint, Derived, Design, Study, Task
from workbench.study.reader import read_draft, text_of

_VERDICT_SECONDS = 10.0
_CONFLICT_SECONDS = 2.0
_SIGNS = {"<=": "≤", ">=": "≥", "==": "="}


@dataclass(frozen=True, slots=True)
class Reading:
    text: str | None = None
    study: Study = field(default_factory=Study)
    """Without the entries that have faults."""
    faults: tuple[Fault, ...] = ()
    libraries: Mapping[str, Document] = field(default_factory=dict)
    tasks: Mapping[str, Task] = field(default_factory=dict)
    """As declared, or else as derived from the formulas."""
    graph: TaskGraph | None = None
    plan_faults: tuple[str, ...] = ()
    """Why the tasks cannot run. These do not bear on the verdict."""

    @property
    def problems(self) -> list[Fault]:
        """The faults other than that a study just begun has no variables or constraints yet."""
        return [fault for fault in self.faults if fault.entry or fault.section not in ("variables", "constraints")]

    def libraries_changed(self) -> bool:
        """Whether an included file is no longer as it was read."""
        folder = self.study.path.parent if self.study.path else Path()
        try:
            return any(text_of(folder / source.name) != source.text for source in self.study.sources[1:])
        except StudyError:
            return True

    @property
    def own_faults(self) -> list[Fault]:
        """The problems that are not in a library."""
        name = self.study.sources[0].name if self.study.sources else ""
        own = str(self.study.path.parent / name) if self.study.path else name
        return [fault for fault in self.problems if fault.file == own]


@dataclass(frozen=True, slots=True)
class DraftVerdict:
    verdict: Verdict
    design: Design | None = None
    """If it is feasible, one that passes; otherwise any near miss, which is only a place to look from."""
    conflicts: tuple[tuple[str, ...], ...] = ()
    reason: str = ""


@dataclass(frozen=True, slots=True)
class FormulaCheck:
    text: str
    expression: Expression | None = None
    """As parsed, even if its names or units are wrong."""
    error: str = ""
    span: Span = (0, 0)
    value: str = ""
    status: Status | None = None


def read(text: str, path: Path | None) -> Reading:
    study, faults = read_draft(text, path)
    libraries = {}
    for source in study.sources[1:]:
        with suppress(EditError):
            libraries[source.name] = Document(source.text)
    reading = Reading(text, study, tuple(map(in_authors_words, faults)), libraries, study.tasks or derive_tasks(study))
    try:
        return replace(reading, graph=build_graph(study))
    except PlanError as error:
        return replace(reading, plan_faults=() if faults else error.reasons)


def judge(reading: Reading, watch: Watch | None = None) -> DraftVerdict | None:
    """A draft with faults has no verdict: the entries that could not be read might change it."""
    if reading.faults or reading.text is None:
        return None
    from workbench.solver.conflicts import find_conflicts
    from workbench.solver.verdicts import decide

    answer = decide(reading.study, _VERDICT_SECONDS, watch=watch)
    if answer.verdict == "paradox":
        conflicts = find_conflicts(reading.study, time_limit=_CONFLICT_SECONDS, watch=watch, core=answer.core)
        near = next(iter(conflicts.designs.values()), None)
        return DraftVerdict("paradox", near, tuple(conflict.constraints for conflict in conflicts.found))
    reason = f"{answer.attempt.reason} {answer.attempt.advice}" if answer.attempt else ""
    return DraftVerdict(answer.verdict, answer.design, reason=reason)


def trial_design(study: Study, chosen: Design) -> dict[str, Fraction]:
    """The design at which values are shown: as chosen, else each variable's start, else about its middle."""
    design = {}
    for name, variable in study.variables.items():
        middle, reach = (variable.low + variable.high) / 2, (variable.high - variable.low) / 10
        usual = simplest_between(middle - reach, middle + reach) if variable.start is None else variable.start
        design[name] = variable.nearest(chosen.get(name, usual))
    return design


def check_formula(
    study: Study, design: Design, text: str, *, condition: bool, unit: str = "", written: Iterable[str] = ()
) -> FormulaCheck:
    """Check a formula against the study's names, and evaluate it. A value is shown in `unit` if that fits.

    `written` are the names in the draft, of which the study lacks those with faults.
    """
    check, scope = FormulaCheck(text), scope_of(study)
    scope.faulty = set(written) - scope.attributes.keys() - study.tables.keys()
    if not text.strip():
        return check
    try:
        check = replace(check, expression=(parsed := parse(text, study.tables)))
        if condition:
            return _with_status(check, study, design, check_condition(parsed, scope))
        expression, kind = check_value(parsed, scope)
    except FaultyName as name:
        return replace(check, error=f"Mend {name} first: it has an error, or rests on something that has.")
    except FormulaError as error:
        return replace(check, error=error.message, span=error.span if any(error.span) else (0, len(text)))
    shown = kind.unit
    with suppress(FormulaError):
        if unit and parse_unit(unit).dimension == shown.dimension:
            shown = parse_unit(unit)
    value = measure(study, design, Derived(name="", formula=text, expression=expression, unit=shown))
    return replace(check, value="undefined" if value is None else show(value, shown))


def _with_status(check: FormulaCheck, study: Study, design: Design, expression: Expression) -> FormulaCheck:
    trial = Constraint(name="typed", assertion=check.text, expression=expression)
    finding = assess(replace(study, constraints={trial.name: trial}), design).findings[trial.name]
    if (sides := finding.sides) is None:
        return replace(check, value=finding.message, status=finding.status)
    sign = _SIGNS.get(sides.relation, sides.relation)
    value = f"{show(sides.left, sides.unit)} {sign} {show(sides.right, sides.unit)}"
    return replace(check, value=value, status=finding.status)
