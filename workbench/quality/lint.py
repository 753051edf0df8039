"""Find constraints that do no work or cannot be met, and names that nothing uses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from workbench.formulas import tree
from workbench.formulas.parser import tokens
from workbench.quality.families import once_each
from workbench.quality.opposites import cases_of, does_not_pass, with_opposites
from workbench.solver.verdicts import Solver
from workbench.solver.watch import Clock, TimeUp, Watch
from workbench.study.model import Study

RemarkKind = Literal["never true", "always true", "redundant", "unused", "review"]
_SECONDS_EACH = 1.0


@dataclass(frozen=True, slots=True)
class LintRemark:
    kind: RemarkKind
    section: str
    name: str
    message: str


@dataclass(frozen=True, slots=True)
class LintReport:
    remarks: tuple[LintRemark, ...]
    complete: bool
    """False if time ran out or a question stayed undecided, so that there may be more to find."""


def lint(study: Study, time_limit: float = 20.0, watch: Watch | None = None) -> LintReport:
    remarks = [*_unused(study), *_to_review(study)]
    prover = _Prover(study, Clock(time_limit, watch))
    try:
        remarks.extend(prover.remarks())
    except TimeUp:
        return LintReport(_by_family(study, remarks), complete=False)
    return LintReport(_by_family(study, remarks), prover.complete)


def _by_family(study: Study, remarks: Iterable[LintRemark]) -> tuple[LintRemark, ...]:
    found = once_each([study], ((each.section, each.name, (each.kind, each.message), each) for each in remarks))
    return tuple(replace(each, name=name, message=f"{which}{each.message}") for name, which, each in found)


class _Prover:
    def __init__(self, study: Study, clock: Clock) -> None:
        self._study, self._clock = study, clock
        self._whole = Solver(study)
        self._in_case = cache(lambda case: Solver(with_opposites(study, case)))
        self.complete = True

    def remarks(self) -> Iterator[LintRemark]:
        study = self._study
        names = [name for name in study.constraints if not study.needs_simulator(name)]
        working = dict.fromkeys(name for name in names if study.constraints[name].blocking)
        for name in names:
            if self._core(self._whole, [name]) is not None:
                yield LintRemark("never true", "constraints", name, "No design within the ranges meets it, even alone.")
            elif self._implied(name, []) is not None:
                yield LintRemark("always true", "constraints", name, "Every design within the ranges meets it.")
            else:
                continue
            working.pop(name, None)
        for index, name in enumerate(reversed(list(working))):
            self._clock.report("Looking for redundant constraints", index / len(working))
            premises = self._implied(name, [other for other in working if other != name])
            # Anything follows from a conflict, so the premises must leave a design.
            if premises and self._whole.decide(_SECONDS_EACH, constraints=premises).verdict == "feasible":
                del working[name]
                yield LintRemark("redundant", "constraints", name, f"It follows from {', '.join(premises)}.")

    def _implied(self, name: str, premises: list[str]) -> list[str] | None:
        """The premises that prove a constraint in each of its cases, or None."""
        used: set[str] = set()
        for case in cases_of(self._study, name):
            solver = self._in_case(case)
            core = self._core(solver, [*(p for p in premises if p in solver.study.constraints), does_not_pass(name)])
            if core is None:
                return None
            used.update(core)
        return [premise for premise in premises if premise in used]

    def _core(self, solver: Solver, constraints: list[str]) -> tuple[str, ...] | None:
        self._clock.check()
        answer = solver.decide(min(_SECONDS_EACH, self._clock.remaining), constraints=constraints)
        self.complete &= answer.verdict != "undecided"
        return tuple(answer.core) if answer.verdict == "paradox" else None


def _unused(study: Study) -> Iterator[LintRemark]:
    measures = [each for each in (study.objective and study.objective.measure, study.cost) if each]
    formulas = [*(each.expression for each in study.constraints.values()), *(each.expression for each in measures)]
    used = set(study.closure(name for formula in formulas for name in tree.names_in(formula)))
    formulas += [derived.expression for name, derived in study.derived.items() if name in used]
    formulas += [unknown.expression for name, unknown in study.unknowns.items() if name in used]
    used.update(own for name in list(used) for own in study.in_cases(name))
    used |= {node.table.name for formula in formulas for node in tree.walk(formula) if isinstance(node, tree.Lookup)}
    chosen_from = {variable.catalogue for variable in study.variables.values()}
    for section in ("parameters", "variables", "unknowns", "derived", "tables", "catalogues"):
        for name in getattr(study, section):
            of_a_case = section == "variables" and study.variables[name].setting
            if name not in (chosen_from if section == "catalogues" else used) and not of_a_case:
                yield LintRemark("unused", section, name, "No constraint, objective or cost rests on it.")
    if study.sets or study.functions:
        yield from _unmentioned(study, [measure.formula for measure in measures])


def _unmentioned(study: Study, texts: list[str]) -> Iterator[LintRemark]:
    """Sets and functions leave no trace in the trees, so they are looked for in the texts."""
    texts += [key.partition("[")[2] for family in study.families.values() for key in family.keys]
    texts += [each.assertion for each in study.constraints.values()]
    texts += [each.formula for each in study.derived.values()]
    texts += [each.formula for each in study.functions.values()]
    texts += [each.equation for each in study.unknowns.values()]
    words = {token.text for text in set(texts) for token in tokens(text)}
    for name in [name for name in study.sets if name not in words]:
        yield LintRemark("unused", "sets", name, "No family or sum runs over it.")
    for function in [each for name, each in study.functions.items() if name not in words]:
        yield LintRemark("unused", "functions", function.key, "No formula calls it.")


def _to_review(study: Study) -> Iterator[LintRemark]:
    for name, variable in study.variables.items():
        if variable.review:
            yield LintRemark("review", "variables", name, variable.review)
        if variable.per_case and not study.cases:
            yield LintRemark("review", "variables", name, "It may vary by case, but the study has no cases.")
    for name, unknown in study.unknowns.items():
        if unknown.review:
            yield LintRemark("review", "unknowns", name, unknown.review)
