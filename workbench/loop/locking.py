"""The engineer's locks, and the check of all holds and locks after the study or the locks have changed."""

from __future__ import annotations

from dataclasses import replace

from workbench.loop.aiming import best_with
from workbench.loop.situation import Situation
from workbench.loop.state import Event, Lock, RunState, Step, TaskState, apply
from workbench.loop.wording import describe_values
from workbench.study.model import Study
from workbench.wording import listed


def lock_by_hand(study: Study, state: RunState, variable: str, locked: bool) -> Step:
    value = {variable: state.design[variable]}
    what = f"locks {describe_values(study.variables, value, 'at')}" if locked else f"unlocks {variable}"
    # No lock changes a proved paradox, and locking a finished design changes nothing.
    stands = state.outcome == "paradox" or (state.outcome == "converged" and locked)
    return Step(
        "lock",
        (Event(f"The engineer {what}.", "lock", (variable,)),),
        locks={variable: Lock(value[variable], manual=True) if locked else None},
        unsettles=not stands,
        outcome=state.outcome if stands else None,
    )


def survey(now: Situation) -> Step:
    """Keep each hold that still passes and each automatic lock that a full design still extends."""
    state, study = now.state, now.study
    shown = [name for name in study.constraints if state.trail and not study.needs_simulator(name)]
    findings = now.findings_at(state.design, [*shown, *(name for name in study.blocking if name in state.held)])
    lapsed = tuple(name for name, finding in findings.items() if name in state.held and finding.status != "pass")
    events = [Event(f"The change to the study ends the hold on {listed(lapsed)}.", "warn", lapsed)] if lapsed else []
    step = Step("review", (Event(""),), findings=findings, outputs=now.outputs_at(state.design), lapsed=lapsed)
    now = replace(now, state=apply(state, step))

    manual = now.values(name for name, lock in state.locks.items() if lock.manual)
    automatic = now.values(name for name in state.locks if name not in manual)
    kept = {name: value for name, value in automatic.items() if name not in now.contested}
    answer = now.extend({**kept, **manual})
    if not answer.design and kept:
        answer = now.extend(manual)
    if manual and now.analysis.verdict != "paradox" and now.search.leaves_no_design(answer, manual):
        them = "one of them" if len(manual) > 1 else "it"
        sentence = f"Your lock on {describe_values(study.variables, manual, 'at')} leaves no design: unlock {them}."
        events.append(Event(sentence, "warn", tuple(manual)))
        return replace(step, events=tuple(events), unsettles=True, outcome="waiting")
    # With an objective, an automatic lock stands only if the best design has it.
    witness = (automatic and answer.design and best_with(now, manual)) or answer.design or {}
    released = tuple(name for name in automatic if name not in kept or witness.get(name) != kept[name])
    if released:
        better = witness is not answer.design and witness
        why = "a better design lies elsewhere" if better else "no design is now known to extend the locked value"
        sentence = f"Unlocked {listed(released)}, since {why}."
        events.append(Event(sentence, "warn", released))
    if answer.design and now.analysis.verdict != "paradox":
        events.append(Event(f"A design exists{' that keeps the locks' if len(state.locks) > len(released) else ''}."))
    return replace(
        step,
        events=tuple(events) or (Event("The holds and locks stand."),),
        locks=dict.fromkeys(released),
        witness=now.news(witness),
        tasks=_restage(now, set(state.locks).difference(released)),
    )


def _restage(now: Situation, locked: set[str]) -> dict[str, TaskState]:
    """Every task opens again, unless it has been checked and nothing of it can move."""
    tasks: dict[str, TaskState] = {}
    for name, node in now.graph.tasks.items():
        finished = (
            bool(now.state.trail)
            and locked.issuperset(node.variables)
            and all(entry in now.state.held or entry not in now.study.blocking for entry in node.constraints)
            and all(tasks[above].stage == "done" for above in node.after)
        )
        tasks[name] = TaskState("done" if finished else "open", chosen=now.state.tasks[name].chosen)
    return tasks
