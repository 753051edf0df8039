"""The steps that give a run its outcome: integrate, negotiate and stop."""

from __future__ import annotations

from dataclasses import replace

from workbench.loop.situation import Situation
from workbench.loop.state import Analysis, Event, Lock, Outcome, RunState, Step, TaskState
from workbench.loop.wording import describe_conflict, describe_values
from workbench.wording import counted, listed


def integrate(now: Situation) -> Step:
    """Check every constraint afresh on the whole design. Nothing else makes a run converge."""
    state, study = now.state, now.study
    assessment = now.search.assess(state.design)
    findings = {name: found for name, found in assessment.findings.items() if state.findings.get(name) != found}
    passing = (name for name in study.blocking if name not in assessment.unmet)
    held = tuple(name for name in passing if name not in state.held and name not in now.analysis.conflicting)
    step = Step("integrate", (), findings=findings, outputs=now.outputs_at(state.design), held=held)
    if now.analysis.verdict == "paradox":
        return replace(step, kind="negotiate", events=(_paradox(now.analysis),), outcome="paradox")
    if not assessment.passed:
        unmet = assessment.unmet
        sentence = f"The run ends undecided: it found no way to meet {listed(unmet)} and no proof of a paradox."
        return replace(step, events=(Event(sentence, "warn", unmet),), outcome="undecided")
    design = describe_values(study.variables, state.design)
    return replace(
        step,
        events=(Event(f"Converged: every constraint passes{' with ' + design if design else ''}.", "pass"),),
        tasks={name: TaskState("done") for name, task in state.tasks.items() if task.stage != "done"},
        locks={name: Lock(value) for name, value in state.design.items() if name not in state.locks},
        outcome="converged",
    )


def stop(state: RunState, analysis: Analysis | None, outcome: Outcome, sentence: str) -> Step:
    """Stop so that the run can be resumed with a fresh count of attempts. No proposer can hide a proved paradox."""
    event = Event(sentence, "warn")
    tasks = {name: replace(task, tried=()) for name, task in state.tasks.items() if task.tried}
    if analysis and analysis.verdict == "paradox" and outcome not in ("cancelled", "waiting"):
        return Step("negotiate", (event, _paradox(analysis)), tasks=tasks, outcome="paradox")
    return Step("stop", (event,), tasks={} if outcome == "waiting" else tasks, outcome=outcome)


def _paradox(analysis: Analysis) -> Event:
    first, *others = analysis.conflicts
    more = f", and there {'are' if others[1:] else 'is'} {counted(len(others), 'more conflict')}"
    return Event(f"No design exists: {describe_conflict(first)}{more if others else ''}.", "fail", first)
