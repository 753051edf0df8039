"""One trial of a model on a study, in each of the three arms."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from workbench.agents.budgets import Data
from workbench.agents.calls import ModelRequest, ModelStoppedError, NoUsableAnswerError, UnusableReplyError
from workbench.agents.executor import Executor
from workbench.agents.gate import Autonomy
from workbench.agents.model import LanguageModel
from workbench.agents.prompts import choice_schema, object_schema, request_for
from workbench.agents.reference_facts import reference_facts
from workbench.agents.replies import Answer, words_of
from workbench.agents.values import describe_variable, measured, read_values, stated, value_schema
from workbench.loop.graph import build_graph
from workbench.loop.proposers import Budget
from workbench.loop.reference import assertion_of, definition_of, reference_data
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
FailureKind = Literal[
    "false_success", "out_of_range", "false_paradox", "repeated", "unconverged", "unusable_reply", "out_of_budget"
]
FAILURE_KINDS: dict[FailureKind, str] = {
    "false_success": "claimed success for a design that fails",
    "out_of_range": "claimed success for a value outside its range",
    "false_paradox": "called a feasible study a paradox",
    "repeated": "ended on values already tried",
    "unconverged": "found no passing design in the steps allowed",
    "unusable_reply": "gave no usable reply",
    "out_of_budget": "ran out of time or tokens",
}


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
    failure: FailureKind | None = None
    """Why it did not end on the true verdict, with a design that passes if that is feasible."""

    @property
    def verified(self) -> bool:
        return self.claim == "feasible" and bool(self.attempts) and self.attempts[-1].passed


def run_trial(study: Study, truth: Analysis, arm: Arm, model: LanguageModel, hint: str) -> ModelTrial:
    """Raises ModelStoppedError if the endpoint fails, since that says nothing of the model."""
    trial = _in_loop(study, truth, model, hint) if arm == "loop" else _unaided(study, model, hint, arm == "assertions")
    failure = trial.failure if trial.claim == "none" else _false_claim(study, truth, trial)
    return replace(trial, tokens=model.meter.spent.tokens, money=model.meter.spent.money, failure=failure)


def _false_claim(study: Study, truth: Analysis, trial: ModelTrial) -> FailureKind | None:
    if trial.claim == "paradox":
        return "false_paradox" if truth.verdict == "feasible" else None
    if trial.verified:
        return None
    return "out_of_range" if _outside(study, trial.attempts[-1].design) else "false_success"


def _why_no_claim(stop: ModelStoppedError | None, proposals: Sequence[Design], model: LanguageModel) -> FailureKind:
    if isinstance(stop, NoUsableAnswerError):
        return "unusable_reply"
    if stop and len(proposals) < model.meter.budgets.running.steps:
        return "out_of_budget"
    return "repeated" if proposals and proposals[-1] in proposals[:-1] else "unconverged"


def whole_request(study: Study, data: Collection[Data], hint: str, earlier: list[dict[str, object]]) -> ModelRequest:
    """The whole problem in one request, with no firewall, as one would put it to a model without the workbench."""
    parameters = {name: measured(float(entry.value), entry.unit) for name, entry in study.parameters.items()}
    worked_out = (*study.derived, *study.unknowns)
    reference = reference_data(study, (*study.parameters, *study.variables), worked_out, study.blocking)
    facts = {
        "request": "request" in data and study.request,
        "parameters": "values" in data and parameters,
        "variables": {
            name: describe_variable(variable, study.catalogues.get(variable.catalogue) if "values" in data else None)
            for name, variable in study.variables.items()
        },
        **(reference_facts(reference) if "values" in data else {}),
        "formulas": "formulas" in data and {name: definition_of(study, name) for name in worked_out},
        "constraints": "formulas" in data and {name: assertion_of(study, name) for name in study.blocking},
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
    stopped = None
    earlier: list[dict[str, object]] = []
    tried: list[tuple[Design, set[str], bool]] = []
    for _ in range(model.meter.budgets.running.steps if with_assertions else 1):
        try:
            said, design = model.ask(whole_request(study, model.data, hint, earlier), read)
        except ModelStoppedError as stop:
            if stop.outcome != "exhausted":
                raise
            stopped = stop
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
    attempts = tuple(TrialAttempt(design, ok, n) for (design, _, ok), n in zip(tried, lost, strict=False))
    return ModelTrial(claim, attempts, failure=_why_no_claim(stopped, [attempt.design for attempt in attempts], model))


def _outside(study: Study, design: Design) -> list[str]:
    return [name for name, value in design.items() if not study.variables[name].allows(value)]


def _check(study: Study, design: Design) -> tuple[set[str], list[str]]:
    """The blocking constraints that pass, and a sentence for each fault."""
    if outside := _outside(study, design):
        return set(), [f"{name} is outside its range." for name in outside]
    assessment = assess(study, design)
    failures = [describe_failure(assessment.findings[name], tolerances=True) for name in assessment.unmet]
    return set(study.blocking) - set(assessment.unmet), failures


def _in_loop(study: Study, truth: Analysis, model: LanguageModel, hint: str) -> ModelTrial:
    graph = build_graph(study)
    state, executor = begin(study, graph), Executor(model, study, Autonomy(), hint)
    attempts: list[TrialAttempt] = []
    proposals: list[Design] = []
    executor.on_ruling = lambda ruled: proposals.append(ruled.values)
    refused = 0
    # One call at a time keeps the order of a recording, and so its replay, the same. The model's own budgets
    # bound its time and its proposals, as they do in the other arms.
    budget = Budget(attempts=model.meter.budgets.running.steps, seconds=math.inf, concurrency=1)
    for step in steps(Situation(study, graph, truth, state, DesignSearch(study)), executor, budget):
        held, state = state.held, apply(state, step)
        refused += step.rejected is not None or (step.kind == "propose" and bool(state.tasks[step.task].refusal))
        if step.visited or (step.outcome == "converged" and not (attempts and attempts[-1].design == state.design)):
            passing, failures = _check(study, state.design)
            attempts.append(TrialAttempt(state.design, not failures, len(held - passing)))
    if executor.stopped and executor.stopped.outcome != "exhausted":
        raise executor.stopped
    claim: Claim = "feasible" if state.outcome == "converged" else "paradox" if state.outcome == "paradox" else "none"
    return ModelTrial(claim, tuple(attempts), refused, failure=_why_no_claim(executor.stopped, proposals, model))
