"""One trial of a model on a study, in each of the three arms."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from workbench.agents.budgets import Data
from workbench.agents.calls import ModelRequest, ModelStoppedError, UnusableReplyError
from workbench.agents.executor import Executor
from workbench.agents.gate import Autonomy
from workbench.agents.model import LanguageModel
from workbench.agents.prompts import choice_schema, object_schema, request_for
from workbench.agents.replies import Answer, words_of
from workbench.agents.values import describe_variable, measured, read_values, stated, value_schema
from workbench.loop.graph import build_graph
from workbench.loop.proposers import Budget
from workbench.loop.runner import steps
from workbench.loop.schedule import begin
from workbench.loop.search import DesignSearch
from workbench.loop.situation import Situation
from workbench.loop.state import Analysis, apply
from workbench.loop.wording import describe_failure
from workbench.study.assertions import assess
from workbench.study.model import Design, Study

Arm = Literal["alone", "assertions", "loop"]
Claim = Literal["feasible", "paradox", "none"]


@dataclass(frozen=True, slots=True)
class TrialAttempt:
    design: Design
    passed: bool
    """The assertion engine accepts the whole design."""
    regressions: int
    """Constraints that passed at the attempt before (in the loop: that were held), and do not now."""


@dataclass(frozen=True, slots=True)
class ModelTrial:
    claim: Claim
    attempts: tuple[TrialAttempt, ...]
    refused: int = 0
    """Proposals that the gate or the loop turned away."""
    tokens: int = 0
    money: float = 0.0

    @property
    def verified(self) -> bool:
        return self.claim == "feasible" and bool(self.attempts) and self.attempts[-1].passed


def run_trial(study: Study, truth: Analysis, arm: Arm, model: LanguageModel, hint: str) -> ModelTrial:
    """Raises ModelStoppedError if the endpoint fails, since that says nothing of the model."""
    trial = _in_loop(study, truth, model, hint) if arm == "loop" else _unaided(study, model, hint, arm == "assertions")
    return replace(trial, tokens=model.meter.spent.tokens, money=model.meter.spent.money)


def whole_request(study: Study, data: Collection[Data], hint: str, earlier: list[dict[str, object]]) -> ModelRequest:
    """The whole problem in one request, with no firewall, as one would put it to a model without the workbench."""
    parameters = {name: measured(float(entry.value), entry.unit) for name, entry in study.parameters.items()}
    facts = {
        "request": "request" in data and study.request,
        "parameters": "values" in data and parameters,
        "variables": {
            name: describe_variable(variable, study.catalogues.get(variable.catalogue) if "values" in data else None)
            for name, variable in study.variables.items()
        },
        "formulas": "formulas" in data and {name: entry.formula for name, entry in study.derived.items()},
        "unknowns": "formulas" in data and {name: entry.equation for name, entry in study.unknowns.items()},
        "constraints": "formulas" in data and {name: study.constraints[name].assertion for name in study.blocking},
        "hint": hint,
        "earlier attempts": earlier,
    }
    design = object_schema({name: value_schema(variable) for name, variable in study.variables.items()})
    schema = object_schema({"design": design, "verdict": choice_schema(["feasible", "paradox"])})
    return request_for("evaluation", facts, schema, study.title)


def _unaided(study: Study, model: LanguageModel, hint: str, with_assertions: bool) -> ModelTrial:
    """With assertions, a claim of success stands only once they pass; the model is told what failed."""

    def read(answer: Answer) -> tuple[Claim, Design | None]:
        verdict = words_of(answer, "verdict")
        if verdict not in ("feasible", "paradox"):
            raise UnusableReplyError('"verdict" must be feasible or paradox.')
        try:
            return "paradox" if verdict == "paradox" else "feasible", read_values(answer, study.variables.values())
        except UnusableReplyError:
            if verdict == "paradox":
                return "paradox", None
            raise

    claim: Claim = "none"
    earlier: list[dict[str, object]] = []
    tried: list[tuple[Design, set[str], bool]] = []
    for _ in range(model.meter.budgets.running.steps if with_assertions else 1):
        try:
            said, design = model.ask(whole_request(study, model.data, hint, earlier), read)
        except ModelStoppedError as stop:
            if stop.outcome != "exhausted":
                raise
            break
        passed = False
        if design is not None:
            passing, failures = _check(study, design)
            passed = not failures
            tried.append((design, passing, passed))
            values = {name: stated(study.variables[name], value) for name, value in design.items()}
            earlier.append({"design": values, "failed": failures if "values" in model.data else len(failures)})
        if said == "paradox" or passed or not with_assertions:
            claim = said
            break
    lost = [0, *(len(before - after) for (_, before, _), (_, after, _) in pairwise(tried))]
    return ModelTrial(
        claim, tuple(TrialAttempt(design, ok, n) for (design, _, ok), n in zip(tried, lost, strict=False))
    )


def _check(study: Study, design: Design) -> tuple[set[str], list[str]]:
    """The blocking constraints that pass, and a sentence for each fault."""
    if outside := [name for name, value in design.items() if not study.variables[name].allows(value)]:
        return set(), [f"{name} is outside its range." for name in outside]
    assessment = assess(study, design)
    failures = [describe_failure(assessment.findings[name]) for name in assessment.unmet]
    return set(study.blocking) - set(assessment.unmet), failures


def _in_loop(study: Study, truth: Analysis, model: LanguageModel, hint: str) -> ModelTrial:
    graph = build_graph(study)
    state, executor = begin(study, graph), Executor(model, study, Autonomy(), hint)
    attempts: list[TrialAttempt] = []
    refused = 0
    # One call at a time keeps the order of a recording, and so its replay, the same.
    for step in steps(Situation(study, graph, truth, state, DesignSearch(study)), executor, Budget(concurrency=1)):
        held, state = state.held, apply(state, step)
        refused += step.rejected is not None or (step.kind == "propose" and bool(state.tasks[step.task].refusal))
        if step.visited or (step.outcome == "converged" and not (attempts and attempts[-1].design == state.design)):
            passing, failures = _check(study, state.design)
            attempts.append(TrialAttempt(state.design, not failures, len(held - passing)))
    if executor.stopped and executor.stopped.outcome != "exhausted":
        raise executor.stopped
    claim: Claim = "feasible" if state.outcome == "converged" else "paradox" if state.outcome == "paradox" else "none"
    return ModelTrial(claim, tuple(attempts), refused)
