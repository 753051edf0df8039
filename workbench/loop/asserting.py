"""The propose and assert steps: a proposal is screened, checked, and taken only if every held constraint survives."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from workbench.loop.situation import Situation
from workbench.loop.state import ENGINEER, DesignProposal, Event, Step, TaskState
from workbench.loop.wording import describe_failure, describe_range, describe_value, describe_values, proposer_name
from workbench.study.findings import ConstraintFinding
from workbench.study.model import Design
from workbench.wording import listed

_MOST_FAILURES_TOLD = 4


def objection(now: Situation, proposal: DesignProposal) -> str:
    """Why a proposal oversteps its authority, or nothing. It tells nothing of names outside the task."""
    own = now.graph.tasks[proposal.task].variables if proposal.task else now.study.variables
    for name, value in proposal.values.items():
        if name not in own:
            return f"{name[:80]} is not a variable of this {'task' if proposal.task else 'study'}"
        variable = now.study.variables[name]
        if name in now.state.locks and value != now.state.design[name]:
            return f"{name} is locked at {describe_value(variable, now.state.design[name])}"
        if not variable.allows(value):
            return f"{name} must be {describe_range(variable)}"
    return proposal.fault.rstrip(".")


def propose(now: Situation, proposal: DesignProposal) -> Step:
    """Receive a task's proposal. It changes nothing until it has been asserted."""
    task, who = proposal.task, proposer_name(proposal.by)
    before = now.state.tasks[task]
    tried = (*before.tried, proposal.values)
    if refusal := objection(now, proposal):
        event = Event(f"{who}'s proposal for {now.graph.tasks[task].title} is refused: {refusal}.", "warn")
        return Step("propose", (event,), task, tasks={task: replace(before, tried=tried, refusal=refusal)})
    after = replace(before, stage="proposed", proposal=proposal, tried=tried, refusal="")
    return Step("propose", (_announce(now, proposal),), task, tasks={task: after})


def assert_task(now: Situation, task: str) -> Step:
    """Check the task's proposal or, if it has none, its values as they stand."""
    before, due = now.state.tasks[task], now.due(task)
    values = before.proposal.values if before.proposal else {}
    design = {**now.state.design, **values}
    events = []
    findings = now.findings_at(design, due)
    if (broken := _broken(now, findings)) and (carried := _carry(now, task, design, broken)):
        design.update(carried)
        findings = now.findings_at(design, due)
        moves = describe_values(now.study.variables, carried, "to")
        events.append(Event(f"To keep {listed(broken)} held, the solver also moves {moves}.", "info", tuple(carried)))
    if broken := _broken(now, findings):
        own = [name for name in broken if name in now.graph.tasks[task].constraints]
        refusal = f"it would break {listed(own) or 'a constraint of another task'}, which must stay held"
        rejected = replace(before, stage="failed", proposal=None, refusal=refusal)
        return Step("assert", (_rejection(broken),), task, tasks={task: rejected}, rejected=design)
    step = _take(now, design, findings, due, due)
    failed = now.unmet(due, {**now.state.findings, **findings})
    return replace(
        step,
        task=task,
        events=(*events, *(step.events or [_nothing_to_report(now, task, due)])),
        tasks={task: replace(before, stage="failed" if failed else "passed", proposal=None, gradients=())},
        visited=bool(values),
    )


def engineer_proposes(now: Situation, values: Design) -> Step:
    """Take and check the engineer's values at once. They may span tasks, and a known paradox stays one."""
    state, study = now.state, now.study
    design = {**state.design, **values}
    announcement = _announce(now, DesignProposal("", values, ENGINEER))
    decided = now.decided_by(values)
    shown = [name for name in study.constraints if name in decided or not study.needs_simulator(name)]
    findings = now.findings_at(design, shown)
    if broken := _broken(now, findings):
        return Step("propose", (announcement, _rejection(broken)), rejected=design, outcome=state.outcome)
    step = _take(now, design, findings, decided, shown)
    step = replace(step, kind="propose", events=(announcement, *step.events), visited=True)
    if state.outcome == "paradox":
        return replace(step, outcome="paradox")
    tasks, current = {}, {**state.findings, **findings}
    for name in now.graph.tasks:
        if any(variable in values for variable in now.movable(name)):
            failed = now.unmet((entry for entry in now.due(name) if entry in current), current)
            tasks[name] = TaskState("failed" if failed else "passed", chosen=not failed)
        elif state.tasks[name].stage not in ("open", "done") or state.tasks[name].gradients:
            # Whatever else was unlocked may now have to give way.
            tasks[name] = TaskState(chosen=state.tasks[name].chosen)
    return replace(step, tasks=tasks)


def _take(
    now: Situation, design: Design, findings: Mapping[str, ConstraintFinding], due: Iterable[str], told: Iterable[str]
) -> Step:
    """Adopt a design, and hold the due constraints that it passes."""
    current = {**now.state.findings, **findings}
    passing = [n for n in due if current[n].blocking and current[n].status == "pass" and n not in now.state.held]
    held, witness = _holdable(now, design, passing)
    failed = now.unmet(told, current)
    events = [Event(describe_failure(current[name]), "fail", (name,)) for name in failed[:_MOST_FAILURES_TOLD]]
    if others := failed[_MOST_FAILURES_TOLD:]:
        events.append(Event(f"{listed(others)} {'fail' if others[1:] else 'fails'} too.", "fail", others))
    if held:
        events.insert(0, Event(f"{listed(held)} {'pass and are' if held[1:] else 'passes and is'} held.", "pass", held))
    return Step(
        "assert",
        tuple(events),
        design={name: value for name, value in design.items() if value != now.state.design[name]},
        findings=findings,
        outputs=now.outputs_at(design),
        held=held,
        witness=now.news(witness),
    )


def _holdable(now: Situation, design: Design, passing: list[str]) -> tuple[tuple[str, ...], Design | None]:
    """A conflicting constraint is held only if that leaves room for every constraint outside the conflicts."""
    held = [name for name in passing if name not in now.analysis.conflicting]
    if len(held) == len(passing):
        return tuple(held), None
    locked = now.values(name for name in now.fixed if now.fixed[name] == design[name])
    witness = now.search.find(tuple(dict.fromkeys([*now.goal, *passing])), locked, [design]).design
    return tuple(passing if witness else held), witness


def _broken(now: Situation, findings: Mapping[str, ConstraintFinding]) -> tuple[str, ...]:
    return tuple(name for name, finding in findings.items() if name in now.state.held and finding.status != "pass")


def _carry(now: Situation, task: str, design: Design, broken: tuple[str, ...]) -> Design:
    """The moves of other tasks' variables that keep the held constraints, if a full design extends the proposal.

    A hold can span unsettled tasks after a decision or a drag. Neither task could then cross a narrow valley alone.
    """
    fixed = {**now.fixed, **{name: design[name] for name in now.graph.tasks[task].variables}}
    if all(name in fixed for entry in broken for name in now.study.variables_of(entry)):
        return {}
    witness = now.extend(fixed).design
    carried: Design = {}
    while witness and broken:
        reads = (name for entry in broken for name in now.study.variables_of(entry))
        more = {name: witness[name] for name in reads if witness[name] != design[name] and name not in carried}
        if not more:
            return {}
        carried = {**carried, **more}
        broken = _broken(now, now.findings_at({**design, **carried}, ()))
    return carried


def _announce(now: Situation, proposal: DesignProposal) -> Event:
    values = describe_values(now.study.variables, proposal.values) or "no change"
    return Event(f"{proposer_name(proposal.by)} proposes {values}.", "info", tuple(proposal.values))


def _rejection(broken: tuple[str, ...]) -> Event:
    held = "which are held" if broken[1:] else "which is held"
    return Event(f"The proposal is rejected: it would break {listed(broken)}, {held}.", "warn", broken)


def _nothing_to_report(now: Situation, task: str, due: tuple[str, ...]) -> Event:
    node = now.graph.tasks[task]
    if blocking := [name for name in due if now.study.constraints[name].blocking]:
        return Event(f"{listed(blocking)} {'pass' if blocking[1:] else 'passes'}.", "pass", tuple(blocking))
    if node.outputs:
        return Event(f"Worked out {listed(node.outputs)}.", "neutral", node.outputs)
    return Event(f"{node.title} has no constraint to check yet.")
