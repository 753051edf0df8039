"""The proof checker's last word on a paradox: its proof is certified, not yet checked, or rejected."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from workbench.garbage import collecting_seldom
from workbench.proofs.certificate import Certificate, CertificateError
from workbench.proofs.checker import check
from workbench.solver.certificates import write_down
from workbench.solver.conflicts.minimal import Conflict, Conflicts, find_conflicts
from workbench.solver.effort import Effort
from workbench.solver.proving.trail import Proof
from workbench.solver.query import SolverQuery, narrowed
from workbench.solver.results import Bounds, SolverAnswer, UndecidedAttempt
from workbench.solver.terms.compiled import CompiledStudy
from workbench.solver.watch import Clock, TimeUp, Watch
from workbench.study.model import Design, Study

FINDING_SHARE = 4 / 5
"""Of the time for conflicts. The rest is kept for checking them."""
SLOWER = 5
"""Checking conflicts may also take this many times as long as finding them did, if the time is there."""


@dataclass(frozen=True, slots=True)
class CheckerRuling:
    """With neither a certificate nor a fault, the proof is not yet checked."""

    certificate: Certificate | None = None
    fault: str = ""
    """The rejection, in words for the engineer."""

    def on(self, answer: SolverAnswer) -> SolverAnswer:
        if self.fault:
            return SolverAnswer("undecided", attempt=UndecidedAttempt("rejected", self.fault))
        if self.certificate is None:
            return answer
        used = self.certificate.constraints
        return replace(answer, core=answer.core if set(used) <= set(answer.core) else tuple(used), certified=True)


def decide_checked(
    study: Study,
    time_limit: float,
    *,
    checking: float = 1.0,
    start: Design | None = None,
    watch: Watch | None = None,
) -> SolverAnswer:
    """The verdict to show. A paradox's proof is checked for the share `checking` of the time that the search left."""
    answer, ruling = decide_with_ruling(study, time_limit, checking=checking, start=start, watch=watch)
    return ruling.on(answer)


@collecting_seldom()
def decide_with_ruling(
    study: Study,
    time_limit: float,
    *,
    checking: float = 1.0,
    start: Design | None = None,
    watch: Watch | None = None,
) -> tuple[SolverAnswer, CheckerRuling]:
    """The solver's own answer, and what the checker makes of the proof that came with it."""
    compiled, clock = CompiledStudy(study), Clock(time_limit, watch)
    query = SolverQuery(compiled, None, None, start, clock, keep_steps=True)
    answer = query.decide()
    if answer.verdict != "paradox":
        return answer, CheckerRuling()
    effort = Effort(clock.remaining * checking, watch)
    if query.proof is None or query.proof.swept:
        return answer, rule_on_paradox(study, answer.core, effort.seconds(1), watch)
    return answer, _rule(compiled, study.blocking, query.proof, Clock(effort.seconds(1), watch))


def checked(
    study: Study, answer: SolverAnswer, seconds: float, watch: Watch | None = None, bounds: Bounds | None = None
) -> SolverAnswer:
    """An answer of the solver's as it may be shown. `bounds` are those of the question."""
    if answer.verdict != "paradox" or answer.certified or not answer.core:
        return answer
    return rule_on_paradox(_within(study, bounds) if bounds else study, answer.core, seconds, watch).on(answer)


def rule_on_paradox(study: Study, core: Sequence[str], seconds: float, watch: Watch | None = None) -> CheckerRuling:
    """Prove the paradox again, step by step. The core mostly gives a shorter proof; failing that, all are tried."""
    effort = Effort(seconds, watch)
    first = (
        _prove(CompiledStudy(study), core, Clock(seconds / 3, watch))
        if 0 < len(core) < len(study.blocking)
        else CheckerRuling()
    )
    if first.certificate or first.fault:
        return first
    return _prove(CompiledStudy(study), study.blocking, Clock(effort.seconds(1), watch))


def certify(
    study: Study, time_limit: float = 60.0, *, constraints: Sequence[str] = (), watch: Watch | None = None
) -> Certificate | None:
    """A certificate that the checker has accepted, if there is one in time. `constraints` are a paradox's core."""
    return rule_on_paradox(study, constraints, time_limit, watch).certificate


def checked_conflicts(
    study: Study, time_limit: float, watch: Watch | None = None, verdict: SolverAnswer | None = None
) -> Conflicts:
    """The conflicts that the time allows, each marked as certified or not. One that is rejected is left out."""
    effort, core = Effort(time_limit, watch), verdict.core if verdict else ()
    conflicts = find_conflicts(study, time_limit=effort.seconds(FINDING_SHARE), watch=watch, core=core)
    # A sweep's quick paradox can take minutes to prove step by step, and must not hold up the ways out.
    left = effort.seconds(1)
    effort = Effort(max(min(left, SLOWER * (time_limit - left)), time_limit * (1 - FINDING_SHARE)), watch)
    proved = {frozenset(core)} if verdict and verdict.certified else set()
    compiled, kept, fault = CompiledStudy(study), [], ""
    for position, conflict in enumerate(conflicts.found):
        ruling, known = CheckerRuling(), frozenset(conflict.constraints) in proved
        if not known and not effort.spent:
            share = 1 / min(2, len(conflicts.found) - position)
            ruling = _prove(compiled, conflict.constraints, Clock(effort.seconds(share), watch))
        fault = fault or ruling.fault
        if not ruling.fault:
            kept.append(replace(conflict, certified=known or ruling.certificate is not None))
    if fault and not kept and proved:
        kept = [Conflict(core, minimal=False, certified=True)]
    return replace(conflicts, found=tuple(kept), complete=conflicts.complete and not fault, fault=fault)


def in_light_of(conflicts: Conflicts, verdict: SolverAnswer) -> SolverAnswer:
    """One certified conflict certifies a paradox. Without one, a rejected conflict rejects it."""
    if verdict.certified or any(conflict.certified for conflict in conflicts.found):
        return replace(verdict, certified=True)
    return CheckerRuling(fault=conflicts.fault).on(verdict)


@collecting_seldom()
def _prove(compiled: CompiledStudy, constraints: Sequence[str], clock: Clock) -> CheckerRuling:
    query = SolverQuery(compiled, constraints, None, None, clock, keep_steps=True, sweeps=False)
    if query.decide().design is not None:
        return _rejection("a design meets the constraints that it names")
    return _rule(compiled, constraints, query.proof, clock) if query.proof else CheckerRuling()


def _rule(compiled: CompiledStudy, constraints: Sequence[str], proof: Proof, clock: Clock) -> CheckerRuling:
    try:
        clock.report("Checking the proof")
        certificate = write_down(compiled, constraints, proof)
        check(compiled.study, certificate, lambda: clock.report("Checking the proof"))
    except CertificateError as error:
        return _rejection(str(error))
    except TimeUp:
        return CheckerRuling()
    return CheckerRuling(certificate)


def _rejection(cause: str) -> CheckerRuling:
    return CheckerRuling(
        fault=f"The solver claimed a conflict, but the proof checker rejected its proof: {cause}. "
        "This is a fault in CAAF Workbench, not in your study."
    )


def _within(study: Study, bounds: Bounds) -> Study:
    variables = dict(study.variables)
    for name, (low, high) in bounds.items():
        variable = variables[name]
        low, high = narrowed(variable, low, high)
        choices = tuple(choice for choice in variable.choices if low <= choice <= high)
        variables[name] = replace(variable, low=low, high=high, choices=choices, start=None)
    return replace(study, variables=variables)
