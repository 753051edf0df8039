"""The banner's words. They claim nothing that the snapshot does not hold."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.gui.theme import Tone
from workbench.loop.wording import describe_conflict, describe_values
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
    run, analysis = snapshot.run, snapshot.analysis
    if snapshot.plan_faults:
        return Headline("warn", "warn", "The tasks cannot run", " ".join(snapshot.plan_faults))
    if run.outcome == "converged" and outdated:
        why = "Its simulator results are no longer fresh. Reset and run again, or re-check it in Sign-off mode."
        return Headline("warn", "clock", "The converged design needs checking again", why)
    if run.outcome == "converged":
        design = describe_values(snapshot.study.variables, run.design)
        checked = f"Checked at {design}." if design else "The study has no variables, and its values pass."
        return Headline("pass", "pass", f"Converged: the design meets {_scope(snapshot)}", checked)
    if run.outcome == "handed_over":
        return Headline("warn", "person", "Handed over, with no design", run.message)
    if analysis and analysis.verdict == "paradox":
        return _paradox(snapshot, analysis.conflicts)
    if run.outcome in _STOPPED:
        known = "A design exists. " if analysis and analysis.verdict == "feasible" else ""
        return Headline("warn", "pause", _STOPPED[run.outcome], known + run.message)
    if analysis is None and solving:
        return Headline("neutral", "clock", "Solving…", "Looking for a design, or a proof that none exists.")
    if analysis is None:
        return Headline("neutral", "circle", "No verdict yet", _next(snapshot, "Press Step or Run to solve the study."))
    if analysis.verdict == "undecided" or run.outcome == "undecided":
        why = analysis.note if analysis.verdict == "undecided" else run.message
        return Headline("warn", "question", "Undecided: neither a design nor a proof was found", why)
    goal = "the best" if snapshot.study.objective else "one"
    advice = _next(snapshot, f"Press Run to reach {goal}, Step to watch each move, or type or drag your own.")
    return Headline("info", "design", f"Feasible: a design exists that meets {_scope(snapshot)}", advice)


def _paradox(snapshot: Snapshot, conflicts: tuple[tuple[str, ...], ...]) -> Headline:
    text = "No design exists"
    if conflicts:
        more = len(conflicts) - 1
        text += f": {describe_conflict(conflicts[0])}" + (f", and {more} more conflict{'s' * (more > 1)}" * bool(more))
    explanations = snapshot.menu.explanations if snapshot.menu else ()
    gap = next((each.gap for each in explanations if each.conflict.constraints in conflicts[:1]), None)
    if gap:
        detail = gap.sentence
    elif snapshot.run.outcome == "paradox":
        detail = "Proved within the variables' ranges. A person must decide what gives."
    else:
        detail = _next(snapshot, "Proved within the variables' ranges. Step to see why, or Run to the ways out.")
    return Headline("fail", "scales", text, detail)


def _next(snapshot: Snapshot, advice: str) -> str:
    """What happened last or, before the first step, what to do."""
    if not (snapshot.timeline and snapshot.run.steps):
        return "The run has not started." if snapshot.read_only else advice
    latest = snapshot.timeline[-1]
    return f"Step {latest.step}. {latest.sentence}" if latest.step else latest.sentence


def _scope(snapshot: Snapshot) -> str:
    study = snapshot.study
    scope = "every constraint" if len(study.blocking) == len(study.constraints) else "every blocking constraint"
    relaxed = sum(override.standing == "in force" for override in snapshot.overrides)
    notes = [f"with {relaxed} relaxation{'s' * (relaxed > 1)}"] if relaxed else []
    if words := len(study.unchecked):
        notes.append(f"{words} requirement{'s' * (words > 1)} in words not checked")
    return f"{scope} ({'; '.join(notes)})" if notes else scope
