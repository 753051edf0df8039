"""The banner's words. They claim nothing that the snapshot does not hold."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.gui.theme import Tone
from workbench.loop.wording import describe_values
from workbench.negotiation.wording import conflict_words, what_it_takes
from workbench.wording import VERDICTS, counted
from workbench.workspace.snapshot import Snapshot

_STOPPED = {
    "exhausted": "The run has used up its budget",
    "waiting": "The run is waiting for you",
    "cancelled": "The run was stopped",
    "failed": "The run failed",
    "unknown_result": "An outside tool may or may not have run",
}


@dataclass(frozen=True, slots=True)
class Headline:
    tone: Tone
    icon: str
    text: str
    detail: str


def headline_of(snapshot: Snapshot, solving: bool = False, outdated: bool = False) -> Headline:
    run, analysis, label = snapshot.run, snapshot.analysis, snapshot.study.labelled
    if snapshot.plan_faults:
        return Headline("warn", "warn", "The tasks cannot run", " ".join(snapshot.plan_faults))
    if run.outcome == "converged" and outdated:
        why = "Its simulator results are no longer fresh. Reset and run again, or re-check it in Sign-off mode."
        return Headline("warn", "clock", "The converged design needs checking again", why)
    if run.outcome == "converged":
        design = label(describe_values(snapshot.study.variables, run.design))
        checked = f"Checked at {design}." if design else "The study has no variables, and its values pass."
        return Headline("pass", "pass", f"Converged: the design meets {_scope(snapshot)}", checked)
    if run.outcome == "handed_over":
        return Headline("warn", "person", "Handed over, with no design", run.message)
    if analysis and analysis.verdict == "paradox":
        return _paradox(snapshot, analysis.conflicts)
    if analysis and analysis.rejected:
        return Headline("warn", "warn", "Undecided: the solver's proof was rejected", label(analysis.note))
    if run.outcome in _STOPPED:
        known = "A design exists. " if analysis and analysis.verdict == "feasible" else ""
        return Headline("warn", "pause", _STOPPED[run.outcome], known + label(run.message))
    if analysis is None and solving:
        return Headline("neutral", "clock", "Solving…", "Looking for a design, or a proof that none exists.")
    if analysis is None:
        return Headline("neutral", "circle", "No verdict yet", _next(snapshot, "Press Step or Run to solve the study."))
    if analysis.verdict == "undecided" or run.outcome == "undecided":
        why = analysis.note if analysis.verdict == "undecided" else run.message
        return Headline("warn", "question", VERDICTS["undecided"], label(why))
    if snapshot.answering and all(run.findings[name].status == "pass" for name in snapshot.study.blocking):
        advice = "Type or drag to try your own. Step and Run start afresh, and may end on another design."
        advice = "It was checked for the decision. No run has reached it." if snapshot.read_only else advice
        return Headline("pass", "pass", f"Feasible: this design meets {_scope(snapshot)}", advice)
    goal = "the best" if snapshot.study.objective else "one"
    advice = _next(snapshot, f"Press Run to reach {goal}, Step to watch each move, or type or drag your own.")
    return Headline("info", "design", f"Feasible: a design exists that meets {_scope(snapshot)}", advice)


def _paradox(snapshot: Snapshot, conflicts: tuple[tuple[str, ...], ...]) -> Headline:
    study, menu = snapshot.study, snapshot.menu
    conflicts = tuple(each.constraints for each in menu.conflicts) if menu and menu.conflicts else conflicts
    detail = conflict_words(study, conflicts) if conflicts else "Proved within the variables' ranges."
    if snapshot.run.steps and not (snapshot.run.ended or snapshot.answering):
        detail = _next(snapshot, detail)
    return Headline("fail", "scales", study.labelled(what_it_takes(study, menu)), detail)


def _next(snapshot: Snapshot, advice: str) -> str:
    """What happened last or, before the first step, what to do."""
    if not (snapshot.timeline and snapshot.run.steps):
        return "The run has not started." if snapshot.read_only else advice
    latest = snapshot.timeline[-1]
    return f"Step {latest.step}. {snapshot.study.labelled(latest.sentence)}" if latest.step else latest.sentence


def _scope(snapshot: Snapshot) -> str:
    study = snapshot.study
    scope = "every constraint" if len(study.blocking) == len(study.constraints) else "every blocking constraint"
    relaxed = sum(override.standing == "in force" for override in snapshot.overrides)
    notes = [f"with {counted(relaxed, 'relaxation')}"] if relaxed else []
    if words := len(study.unchecked):
        notes.append(f"{counted(words, 'requirement')} in words not checked")
    return f"{scope} ({'; '.join(notes)})" if notes else scope
