"""Executors: one isolated call for each task, which sees only what the context firewall lets through."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass

from workbench.agents.advice import instructions_for
from workbench.agents.budgets import Data
from workbench.agents.calls import ModelRequest, ModelStoppedError, UnusableReplyError
from workbench.agents.gate import Autonomy, GateRuling, moves_of, rule_on_proposal
from workbench.agents.model import LanguageModel
from workbench.agents.prompts import object_schema, request_for
from workbench.agents.reference_facts import reference_facts
from workbench.agents.replies import Answer
from workbench.agents.values import (
    attributes_of,
    describe_variable,
    fields_in,
    measured,
    read_value,
    read_values,
    stated,
    value_schema,
)
from workbench.loop.firewall import Context, ContextValue, OwnConstraint, OwnVariable
from workbench.loop.proposers import Interruption
from workbench.loop.state import DesignProposal
from workbench.loop.wording import describe_scenario
from workbench.study.model import Catalogue, Design, Study

_ATTEMPTS_SHOWN = 6
_STATUSES = {"pass": "passes", "fail": "fails", "error": "fails, since a value that it needs is undefined"}
_REMARKS = ("status", "done", "success", "reason", "reasoning", "explanation", "note", "confidence")


@dataclass(frozen=True, slots=True)
class GatedProposal:
    """A task's proposal, and what the gate said of it."""

    context: Context
    values: Design
    ruling: GateRuling


def executor_request(context: Context, data: Collection[Data], hint: str = "") -> ModelRequest:
    """Made from the context alone: the study is not in reach here."""
    variables = {own.variable.name: own.variable for own in context.variables}
    choose = {
        own.variable.name: {
            **describe_variable(own.variable, own.catalogue if "values" in data else None),
            "now": stated(own.variable, own.value),
        }
        for own in context.unlocked
    }
    # What changes between attempts comes last: a server can reuse the rest, and a small model heeds the end most.
    facts = {
        "task": context.title,
        "about": "wording" in data and context.text,
        "hint": hint,
        "given": "values" in data and {value.name: _given(value) for value in context.inputs},
        "locked": {own.variable.name: _locked(own, data) for own in context.variables if own.locked},
        **(reference_facts(context.reference) if "values" in data else {}),
        "formulas": "formulas" in data and {value.name: value.formula for value in context.formulas},
        "constraints": {constraint.name: _constraint(constraint, data) for constraint in context.constraints},
        "choose": choose,
        "earlier attempts": [
            {name: stated(variables[name], value) for name, value in tried.items() if name in variables}
            for tried in context.tried[-_ATTEMPTS_SHOWN:]
        ],
        "last attempt refused because": context.refusal,
        "gradients": instructions_for(context),
    }
    schema = object_schema({own.variable.name: value_schema(own.variable) for own in context.unlocked})
    return request_for("executor", facts, schema, context.task)


class Executor:
    """A proposer for the loop. A proposal that the gate leaves unclear stops the run, and waits in `pending`."""

    def __init__(self, model: LanguageModel, study: Study, autonomy: Autonomy, hint: str = "") -> None:
        self._hint = hint
        self.model = model
        self.study = study
        self.autonomy = autonomy
        self.pending: dict[str, GatedProposal] = {}
        self.on_ruling: Callable[[GatedProposal], None] | None = None
        self.stopped: ModelStoppedError | None = None
        """Why the model could not go on."""
        self._answered: dict[str, tuple[GatedProposal, bool]] = {}

    def answer(self, task: str, *, allow: bool) -> None:
        """The engineer's answer on a pending proposal. It holds only while the task's context stays the same."""
        ruled = self.pending.pop(task)
        self._answered[task] = (ruled, allow and ruled.ruling.confirmable)

    def propose(self, context: Context) -> DesignProposal:
        task = context.task
        if (answered := self._answered.pop(task, None)) and answered[0].context == context:
            ruled, allowed = answered
            return self._proposal(ruled, "" if allowed else "the engineer declined it")
        waiting = self.pending.pop(task, None)
        ruled = waiting if waiting and waiting.context == context else self._ask(context)
        reason = ruled.ruling.reason
        if ruled.ruling.verdict == "unclear":
            self.pending[task] = ruled
            raise Interruption("waiting", f"The model's proposal for {context.title} waits for you. {reason}")
        return self._proposal(ruled, f"the gate blocked it. {reason}" if ruled.ruling.verdict == "block" else "")

    def _proposal(self, ruled: GatedProposal, fault: str) -> DesignProposal:
        return DesignProposal(ruled.context.task, ruled.values, by="model", note=self.model.name, fault=fault)

    def _ask(self, context: Context) -> GatedProposal:
        variables = [own.variable for own in context.unlocked]
        meter = self.model.meter
        try:
            meter.take_step()
            values, trespasses = self.model.ask(
                executor_request(context, self.model.data, self._hint),
                lambda answer: (read_values(answer, variables), self._trespasses(context, answer)),
            )
        except ModelStoppedError as stop:
            self.stopped = stop
            offer = "" if stop.outcome == "cancelled" else " The solver can finish the run."
            raise Interruption(stop.outcome, f"{stop}{offer}") from stop
        current = {own.variable.name: own.value for own in context.unlocked}
        meter.count_moves(moves_of(self.study, current, values))
        ruling = rule_on_proposal(self.study, current, current, values, trespasses, meter.budgets, self.autonomy)
        ruled = GatedProposal(context, values, ruling)
        if self.on_ruling:
            self.on_ruling(ruled)
        return ruled

    def _trespasses(self, context: Context, answer: Answer) -> tuple[str, ...]:
        """The study's names that the reply sets without the right. A remark, such as "done", is ignored."""
        study, own = self.study, {own.variable.name: own for own in context.variables}
        found = []
        for name, value in fields_in(answer):
            if name in own:
                try:
                    if own[name].locked and read_value(own[name].variable, value) != own[name].value:
                        found.append(name)
                except UnusableReplyError:
                    found.append(name)
            elif name not in _REMARKS and any(
                name in entries for entries in (study.parameters, study.variables, study.unknowns, study.constraints)
            ):
                found.append(name)
        return tuple(found)


def _given(value: ContextValue) -> object:
    return _choice(value.label, value.catalogue) if value.label else measured(value.value, value.unit)


def _locked(own: OwnVariable, data: Collection[Data]) -> object:
    return _choice(stated(own.variable, own.value), own.catalogue if "values" in data else None)


def _choice(label: str, catalogue: Catalogue | None) -> object:
    """Formulas read a catalogue choice's attributes, and its name says nothing of them."""
    return {label: attributes_of(catalogue, label)} if catalogue else label


def _constraint(constraint: OwnConstraint, data: Collection[Data]) -> dict[str, object]:
    finding = constraint.finding
    sides = finding.sides if finding and "values" in data else None
    facts = {
        "text": "wording" in data and constraint.text,
        "assert": "formulas" in data and constraint.assertion,
        "advisory": constraint.severity == "advisory" and "it need not pass",
        "status": "held" if constraint.held else finding and _STATUSES[finding.status],
        "worst": finding and describe_scenario(finding.scenario),
        "gives": sides and sides.words(),
    }
    return {key: value for key, value in facts.items() if value}
