"""What would happen if some changes were made: the check behind a custom value, a what-if and every decision."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.negotiation.explanations import quote
from workbench.negotiation.gaps import find_gap
from workbench.negotiation.menu import Gap, OptionOutcome
from workbench.negotiation.options import cheapest, outcome
from workbench.solver.certification import checked_conflicts, decide_checked, in_light_of
from workbench.solver.conflicts.minimal import Conflict
from workbench.solver.effort import Effort
from workbench.solver.results import Verdict
from workbench.solver.verdicts import Solver
from workbench.solver.watch import Watch
from workbench.study.changes import Change, apply_changes
from workbench.study.model import Design, Study
from workbench.wording import counted


@dataclass(frozen=True, slots=True)
class ChangeTrial:
    changes: tuple[Change, ...]
    verdict: Verdict
    sentence: str
    outcome: OptionOutcome | None = None
    remaining: tuple[Conflict, ...] = ()
    gap: Gap | None = None
    """Of the first conflict that remains."""
    certified: bool = False


def try_changes(
    study: Study,
    changes: Sequence[Change],
    *,
    time_limit: float = 10.0,
    watch: Watch | None = None,
    start: Design | None = None,
) -> ChangeTrial:
    """`start` is tried first: give an option's design, so that one already verified need not be found again."""
    changed, effort = apply_changes(study, changes), Effort(time_limit, watch)
    answer = decide_checked(changed, time_limit, checking=1 / 2, start=start, watch=watch)
    remaining: tuple[Conflict, ...] = ()
    if answer.verdict == "paradox":
        conflicts = checked_conflicts(changed, effort.seconds(0.4), watch, answer)
        answer, remaining = in_light_of(conflicts, answer), conflicts.found
    if answer.design is not None:
        reached = cheapest(study, changes, outcome(study, changes, answer.design), effort)
        return ChangeTrial(tuple(changes), "feasible", "A design exists.", reached)
    if answer.attempt is not None:
        return ChangeTrial(tuple(changes), "undecided", f"Undecided. {answer.attempt.reason} {answer.attempt.advice}")
    sentence = "A paradox remains" + (f": {quote(changed, remaining[0]).headline}" if remaining else "")
    if more := len(remaining[1:]):
        sentence += f", and {counted(more, 'more conflict')}"
    gap = find_gap(Solver(changed), remaining[0], effort.part(1 / 3)) if remaining else None
    sentence += "." if answer.certified else ". Its proof is not yet checked."
    return ChangeTrial(tuple(changes), "paradox", sentence, remaining=remaining, gap=gap, certified=answer.certified)
