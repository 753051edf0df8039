"""The one thing to do next on the way to a sign-off. It is advice: `blockers` alone refuses one."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.wording import listed
from workbench.workspace.signoff.obligations import Summary
from workbench.workspace.simulators import standings
from workbench.workspace.team.standing import Submission


@dataclass(frozen=True, slots=True)
class NextStep:
    sentence: str
    command: str
    """The `workbench` command that takes it."""
    arguments: str = ""
    """What follows the study's path in that command."""


def next_step(summary: Summary) -> NextStep | None:
    """None once the design is signed off, or where the blockers already say all that is known."""
    if summary.signed_off or summary.team_fault:
        return None
    if summary.can_sign_off:
        return NextStep(f"Sign the design off{' again' * bool(summary.signatures)}", "sign-off")
    return _after_hand_over(summary) or _for_the_team(summary) or _for_the_tools(summary) or _for_the_evidence(summary)


def _after_hand_over(summary: Summary) -> NextStep | None:
    if summary.snapshot.run.outcome != "handed_over":
        return None
    number = max(each.number for each in summary.snapshot.decisions if each.action == "hand_over")
    return NextStep("Withdraw the hand-over, to take the study up again", "withdraw", f"{number} --reason TEXT")


def _bears_on_sign_off(submission: Submission, summary: Summary) -> bool:
    """A request for more than is in force matters only while no design meets the requirements as they stand."""
    if summary.unapproved:
        in_force = {each.amendment.change for each in summary.snapshot.overrides if each.standing == "in force"}
        return in_force.issuperset(submission.relaxes) and not set(summary.unapproved).isdisjoint(submission.relaxes)
    return summary.snapshot.run.outcome != "converged"


def _for_the_team(summary: Summary) -> NextStep | None:
    if (governance := summary.governance) is None:
        return None
    released = governance.release_state == "released"
    decided = {override.amendment.change for override in summary.snapshot.overrides}
    for submission in governance.submissions:
        # Nothing can be relaxed before the study is released, and no proposal is needed after.
        if not submission.open or submission.is_proposal == released:
            continue
        if not (submission.is_proposal or _bears_on_sign_off(submission, summary)):
            continue
        if submission.standing == "waiting":
            return NextStep(f"{submission.title} is {submission.tally.note}", "approve", submission.subject.short_id)
        if submission.is_proposal:
            return NextStep(f"{submission.title} is approved: an administrator releases it", "release")
        if not decided.issuperset(submission.relaxes):
            return NextStep(f"{submission.title} is approved: apply it", "relax", "NAME=VALUE --reason TEXT")
    if not released:
        undo = "Undo the edit, or have" if governance.release_state == "edited" else "Have"
        return NextStep(f"{undo} an expert propose this version", "propose", "--reason TEXT")
    if summary.unapproved:
        return NextStep("Ask the owners to approve the overrides again", "propose", "--overrides --reason TEXT")
    return None


def _for_the_tools(summary: Summary) -> NextStep | None:
    study = summary.snapshot.study
    if all(summary.obligations[name].fresh for name in study.blocking if study.needs_simulator(name)):
        return None
    for name, standing in zip(study.simulators, standings(study), strict=True):
        if standing.state == "unavailable":
            return NextStep(f"See why the simulator {name} cannot run", "simulators")
        if standing.state == "untrusted":
            return NextStep(f"Inspect and trust the simulator {name}", "trust")
        if standing.state == "unknown_result":
            return NextStep(f"Decide whether {name} may repeat its interrupted run", "trust", "--repeat")
    return None


def _for_the_evidence(summary: Summary) -> NextStep | None:
    study, run = summary.snapshot.study, summary.snapshot.run
    unmet = [each for each in summary.obligations.values() if each.blocking and each.state != "satisfied"]
    if run.outcome == "paradox":
        return NextStep("No design exists: choose a way out of the conflict", "solve")
    under_way = run.trail and run.outcome is None and not any(each.record for each in summary.obligations.values())
    if under_way or study.variables.keys() - summary.design.keys():
        return NextStep("Run the study to find a design", "run")
    if violated := [each.name for each in unmet if each.fresh and not each.in_words]:
        return NextStep(f"Run the study to find a design that meets {listed(violated)}", "run")
    if summary.due and any(each.name in summary.due or each.waiting_for for each in unmet):
        return NextStep(f"Re-check {listed(summary.due)}", "recheck")
    if ready := next((each for each in unmet if each.in_words and not each.waiting_for), None):
        return NextStep(f"Attest {ready.name} once it is met", "attest", f"{ready.name} --statement TEXT")
    return None
