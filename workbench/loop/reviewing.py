"""The review and lock steps: a task that fails gets gradients, and one that leaves room for the others settles."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from workbench.loop.aiming import aim
from workbench.loop.gradients import joint_move, single_move
from workbench.loop.situation import Situation
from workbench.loop.state import Event, Gradient, Lock, Stage, Step, TaskState
from workbench.loop.wording import advise, describe_values
from workbench.study.model import Design
from workbench.wording import listed

_MOST_FAILURES = 6
_MOST_VARIABLES = 4
_UNGUIDED_REVIEWS = 2
"""How long a task follows single gradients when no design is known to aim for."""


def review(now: Situation, task: str) -> Step:
    """Judge a task whose due constraints all have findings."""
    before, movable = now.state.tasks[task], now.movable(task)
    failed = now.unmet(now.due(task), now.state.findings)
    if (before.reviews or not failed) and (aimed := aim(now, task)):
        return aimed
    singles = _single_moves(now, failed, movable)
    if now.analysis.conflicting.issuperset(failed) and (before.reviews or not singles):
        return _settle_or_look_ahead(now, task, failed, singles)
    mendable = {gradient.constraint for gradient in singles}
    stuck = [name for name in failed[:_MOST_FAILURES] if name not in mendable]
    # Single moves come first, since each shows one boundary. They can undo each other, so a joint move follows.
    if singles and not stuck and not before.reviews:
        return _send_back(now, task, singles)
    if joint := _toward_goal(now, task, stuck[0] if stuck else ""):
        return _send_back(now, task, (*singles, joint))
    if before.reviews < _UNGUIDED_REVIEWS and (unguided := _unguided(now, task, singles)):
        return _send_back(now, task, unguided)
    return _settle(now, task, failed, None, singles)


def _single_moves(now: Situation, failed: Sequence[str], movable: Sequence[str]) -> tuple[Gradient, ...]:
    found = (
        single_move(now.search, now.state.design, constraint, name)
        for constraint in failed[:_MOST_FAILURES]
        for name in [name for name in now.study.variables_of(constraint) if name in movable][:_MOST_VARIABLES]
    )
    return tuple(filter(None, found))


def _toward_goal(now: Situation, task: str, constraint: str) -> Gradient | None:
    movable = now.movable(task)
    target = now.extend(now.fixed).design if movable else None
    constraint = "" if constraint in now.analysis.conflicting else constraint
    return joint_move(now.search, now.state.design, target, movable, now.goal, constraint) if target else None


def _unguided(now: Situation, task: str, singles: tuple[Gradient, ...]) -> tuple[Gradient, ...]:
    """With no full design to aim for, aim to meet this task's constraints."""
    movable, wanted = now.movable(task), now.state.held.union(now.due(task))
    local = [name for name in now.goal if name in wanted and not now.study.needs_simulator(name)]
    others = now.values(name for name in now.study.variables if name not in movable)
    target = now.extend(others, local).design if movable else None
    joint = joint_move(now.search, now.state.design, target, movable, local) if target else None
    return (*singles, joint) if joint else singles


def _settle_or_look_ahead(now: Situation, task: str, failed: Sequence[str], singles: tuple[Gradient, ...]) -> Step:
    if not now.movable(task):
        return _settle(now, task, failed, None, singles)
    answer = now.extend(fixed := {**now.fixed, **now.values(now.movable(task))})
    if answer.design or not (joint := _toward_goal(now, task, "")):
        return _settle(now, task, failed, answer.design, singles)
    values = describe_values(now.study.variables, now.values(move.variable for move in joint.moves))
    room = "no design exists" if now.search.leaves_no_design(answer, fixed) else "no design is known"
    sentence = f"With {values}, {room} for the other tasks, so nothing locks yet: {advise(now.study.variables, joint)}."
    return replace(_send_back(now, task, (joint,)), events=(Event(sentence, "info", _names(joint)),))


def _send_back(now: Situation, task: str, gradients: tuple[Gradient, ...]) -> Step:
    before = now.state.tasks[task]
    after = replace(before, stage="open", gradients=gradients, reviews=before.reviews + 1)
    news = [gradient for gradient in gradients if gradient not in before.gradients]
    return Step("review", _explain(now, news or gradients), task, tasks={task: after})


def _explain(now: Situation, gradients: Sequence[Gradient]) -> tuple[Event, ...]:
    variables, events = now.study.variables, []
    for constraint in dict.fromkeys(gradient.constraint for gradient in gradients if not gradient.joint):
        ways = [gradient for gradient in gradients if gradient.constraint == constraint and not gradient.joint]
        advice = ", or ".join(advise(variables, way) for way in ways)
        events.append(Event(f"To mend {constraint}, {advice}.", "info", _names(*ways)))
    for joint in (gradient for gradient in gradients if gradient.joint):
        why = f"No single variable can mend {joint.constraint}:" if joint.constraint else "To leave room for the rest,"
        if joint.constraint and len(joint.moves) == 1:  # A simulator gives a value that works, and no boundary.
            why = f"To mend {joint.constraint},"
        events.append(Event(f"{why} {advise(variables, joint)}.", "info", _names(joint)))
    return tuple(events)


def _names(*gradients: Gradient) -> tuple[str, ...]:
    names = (name for g in gradients for name in (*(move.variable for move in g.moves), g.constraint))
    return tuple(filter(None, dict.fromkeys(names)))


def _settle(
    now: Situation, task: str, failed: Sequence[str], witness: Design | None, singles: tuple[Gradient, ...]
) -> Step:
    """Lock what the witness justifies: a variable outside every conflict, none of whose constraints fails."""
    node, movable = now.graph.tasks[task], now.movable(task)
    doubted = now.contested.union(name for entry in failed for name in now.study.variables_of(entry))
    locking = now.values(name for name in movable if witness and name not in doubted)
    loose = [name for name in movable if name not in locking]
    events = list(_explain(now, [single for single in singles if single not in now.state.tasks[task].gradients]))
    if locking:
        design = "a design for the constraints outside the conflict" if now.contested else "a full design"
        them = "them" if len(locking) > 1 else "it"
        sentence = f"Locked {describe_values(now.study.variables, locking, 'at')}, since {design} extends {them}."
        events.append(Event(sentence, "lock", tuple(locking)))
    stage: Stage = "done"
    if failed:
        stage = "blocked"
        conflict = now.analysis.conflicting.issuperset(failed)
        why = "a proved conflict stands in the way of" if conflict else "no way was found to mend"
        events.append(Event(f"{node.title} is blocked: {why} {listed(failed)}.", "fail", tuple(failed)))
    elif loose:
        stage = "provisional"
        why = "a conflict rests on" if now.contested.issuperset(loose) else "no full design is known to extend"
        sentence = f"{node.title} passes but stays unlocked, since {why} {listed(loose)}."
        events.append(Event(sentence, "warn", tuple(loose)))
    elif any(now.state.tasks[above].stage != "done" for above in node.after) and _rests_on_unlocked(now, task):
        stage = "provisional"
        events.append(Event(f"{node.title} passes for now, on inputs that are not locked.", "warn"))
    elif not locking:
        passed_on = f", and locked {listed(node.outputs)}" if node.outputs else ""
        events.append(Event(f"Finished “{node.title}”{passed_on}.", "lock", node.outputs))
    return Step(
        "lock" if locking or stage == "done" else "review",
        tuple(events),
        task,
        tasks={task: TaskState(stage, gradients=singles, chosen=now.state.tasks[task].chosen)},
        locks={name: Lock(value) for name, value in locking.items()},
        witness=now.news(witness),
    )


def _rests_on_unlocked(now: Situation, task: str) -> bool:
    reads = now.study.closure(now.graph.tasks[task].inputs)
    return any(name in now.study.variables and name not in now.state.locks for name in reads)
