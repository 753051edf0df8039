"""Choosing the next step, and asking proposers within a budget."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from workbench.loop.asserting import assert_task, propose
from workbench.loop.endings import integrate, stop
from workbench.loop.firewall import Context, context_of
from workbench.loop.locking import survey
from workbench.loop.proposers import Budget, GradientFollower, Interruption, Proposer
from workbench.loop.reviewing import review
from workbench.loop.schedule import awaiting_proposals, ready_tasks
from workbench.loop.situation import Situation
from workbench.loop.state import DesignProposal, Step, apply

_OFFER = "the solver can finish the run"


def steps(now: Situation, proposer: Proposer | None, budget: Budget) -> Iterator[Step]:
    """Each step until the run has an outcome. The next is not worked out before the caller asks for it."""
    first, deadline = now.state.steps, time.monotonic() + budget.seconds
    while True:
        if now.state.steps - first >= budget.steps or time.monotonic() >= deadline:
            spent = f"{budget.steps} steps" if now.state.steps - first >= budget.steps else f"{budget.seconds:g} s"
            yield stop(now.state, now.analysis, "exhausted", f"The budget of {spent} is spent.")
            return
        for step in advance(now, proposer, budget):
            yield step
            now = replace(now, state=apply(now.state, step))
        if now.state.outcome:
            return


def advance(now: Situation, proposer: Proposer | None, budget: Budget) -> Iterator[Step]:
    """One step or, where a proposer answers for several tasks at once, one for each."""
    try:
        now.search.check_cancelled()
        if not (tasks := awaiting_proposals(now.graph, now.state)):
            yield next_step(now)
            return
        # The built-in proposer is instant, and a run is easier to follow one task at a time.
        asked = tasks if proposer else tasks[:1]
        contexts = [context_of(now.study, now.graph, now.state, task) for task in asked]
        for context in contexts:
            _require_attempts(context, budget)
        replies = _ask(proposer or GradientFollower(), contexts, budget)
        for reply in replies:
            if isinstance(reply, DesignProposal):
                yield (step := propose(now, reply))
                now = replace(now, state=apply(now.state, step))
        for reply in replies:
            if isinstance(reply, Interruption):
                raise reply
    except Interruption as interruption:
        yield stop(now.state, now.analysis, interruption.outcome, str(interruption))


def next_step(now: Situation) -> Step:
    """The step that needs no proposer."""
    state = now.state
    if state.stale:
        return survey(now)
    for task in ready_tasks(now.graph, state):
        stage = state.tasks[task].stage
        if stage == "open" and now.movable(task):
            continue
        if stage in ("open", "proposed") or any(name not in state.findings for name in now.due(task)):
            return assert_task(now, task)
        return review(now, task)
    return integrate(now)


def _require_attempts(context: Context, budget: Budget) -> None:
    tried = context.tried
    if len(tried) >= budget.attempts:
        raise Interruption("exhausted", f"{context.title} has used its {budget.attempts} attempts; {_OFFER}.")
    if tried and tried[-1] and tried.count(tried[-1]) > budget.repeats:
        raise Interruption("exhausted", f"The proposer keeps repeating itself in {context.title}; {_OFFER}.")


def _ask(proposer: Proposer, contexts: Sequence[Context], budget: Budget) -> list[DesignProposal | Interruption]:
    def ask(context: Context) -> DesignProposal | Interruption:
        try:
            # A reply counts for the task that was asked, whatever it claims.
            return replace(proposer.propose(context), task=context.task)
        except Interruption as interruption:
            return interruption

    if len(contexts) == 1 or budget.concurrency <= 1:
        return list(map(ask, contexts))
    with ThreadPoolExecutor(budget.concurrency, thread_name_prefix="proposer") as pool:
        return list(pool.map(ask, contexts))
