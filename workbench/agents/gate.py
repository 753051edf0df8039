"""The gate on every action that a model proposes: allow, block or unclear, with the reason.

Policy is applied first and autonomy second, so no autonomy level lets a blocked action through.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from workbench.agents.budgets import Budgets
from workbench.formulas.decimals import decimal_text
from workbench.study.model import Design, Study, Variable

Action = Literal["propose", "plan", "option", "draft", "relax"]
Level = Literal["suggest", "confirm", "automatic"]

ACTIONS: dict[Action, str] = {
    "propose": "Proposing values",
    "plan": "Replacing the task graph",
    "option": "Adding a verified option",
    "draft": "Adding a drafted constraint",
    "relax": "Relaxing a requirement",
}
LEVELS: dict[Level, str] = {
    "suggest": "Suggest only",
    "confirm": "Confirm each step",
    "automatic": "Automatic within policy",
}
NEED_A_PERSON: tuple[Action, ...] = ("draft", "relax")


@dataclass(frozen=True, slots=True)
class Autonomy:
    propose: Level = "automatic"
    plan: Level = "confirm"
    option: Level = "automatic"
    draft: Literal["suggest", "confirm"] = "confirm"
    relax: Literal["suggest", "confirm"] = "confirm"


@dataclass(frozen=True, slots=True)
class GateRuling:
    verdict: Literal["allow", "block", "unclear"]
    reason: str
    suggestion: bool = False
    """It is only shown: the engineer may do the same by hand, and there is nothing to confirm."""

    @property
    def confirmable(self) -> bool:
        return self.verdict == "unclear" and not self.suggestion


def rule_on(action: Action, autonomy: Autonomy, *, breach: str = "", doubt: str = "") -> GateRuling:
    """Rule on an action, given what policy found: a breach that forbids it, or a doubt that a person must settle."""
    if breach:
        return GateRuling("block", breach)
    level = getattr(autonomy, action)
    if level == "suggest":
        return GateRuling("unclear", f"{ACTIONS[action]} is set to suggest only. {doubt}".strip(), suggestion=True)
    if action in NEED_A_PERSON:
        return GateRuling("unclear", f"{ACTIONS[action]} always needs a person. {doubt}".strip())
    if doubt or level == "confirm":
        return GateRuling("unclear", doubt or f"{ACTIONS[action]} is set to be confirmed at each step.")
    return GateRuling("allow", "It is within policy.")


def rule_on_enquiry(budgets: Budgets, *, breach: str = "", simulators: Collection[str] = ()) -> GateRuling:
    """An outside assistant's question changes nothing, so it has no level. `simulators` are those it would start."""
    if breach:
        return GateRuling("block", breach)
    if simulators and "simulators" not in budgets.permission.tools:
        cause = "which the permission budget leaves to a person. They can allow it in the model settings."
        return GateRuling("unclear", f"It would start the simulator {min(simulators)}, {cause}")
    return GateRuling("allow", "It is within policy.")


def rule_on_proposal(
    study: Study,
    unlocked: Collection[str],
    current: Design,
    values: Design,
    trespasses: Collection[str],
    budgets: Budgets,
    autonomy: Autonomy,
) -> GateRuling:
    """`unlocked` are the task's own free variables; `trespasses` are other names that the reply tried to set."""
    if foreign := [*trespasses, *(name for name in values if name not in unlocked)]:
        return rule_on(
            "propose", autonomy, breach=f"Only this task's unlocked variables may be set, not {', '.join(foreign)}."
        )
    for name, value in values.items():
        if not study.variables[name].allows(value):
            return rule_on("propose", autonomy, breach=f"{name} must be {allowed_values(study.variables[name])}.")
    return rule_on("propose", autonomy, doubt=_doubt(study, moves_of(study, current, values), budgets))


def moves_of(study: Study, current: Design, values: Design) -> dict[str, float]:
    """How far each changed variable moves, as a share of its range. Any change of catalogue choice counts in full."""
    moves = {}
    for name, value in values.items():
        variable = study.variables[name]
        if name in current and value != current[name]:
            span = variable.high - variable.low
            share = abs(value - current[name]) / span if span and not variable.labels else Fraction(1)
            moves[name] = float(min(share, Fraction(1)))
    return moves


def allowed_values(variable: Variable) -> str:
    if variable.labels:
        return "one of " + ", ".join(variable.labels)
    if variable.choices:
        allowed = "one of " + ", ".join(map(decimal_text, variable.choices))
    else:
        kind = "a whole number" if variable.integer else "a number"
        allowed = f"{kind} from {decimal_text(variable.low)} to {decimal_text(variable.high)}"
    return f"{allowed} {variable.unit.text}".strip()


def _doubt(study: Study, moves: Mapping[str, float], budgets: Budgets) -> str:
    impact = budgets.impact
    if len(moves) > impact.values:
        return f"It moves {len(moves)} values at once, and the impact budget allows {impact.values}."
    for name, share in moves.items():
        if share > impact.distance:
            return f"It moves {name} by {share:.0%} of its range, and the impact budget allows {impact.distance:.0%}."
    if "simulators" not in budgets.permission.tools:
        for tool in study.simulators.values():
            if not moves.keys().isdisjoint(study.closure(tool.inputs)):
                return f"Checking it would start the simulator {tool.name}, which the permission budget leaves to you."
    return ""
