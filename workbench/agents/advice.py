"""Gradients as instructions that a model can carry out to the letter."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from workbench.agents.values import stated
from workbench.loop.firewall import Context
from workbench.loop.state import Gradient, Move
from workbench.loop.wording import describe_scenario
from workbench.study.model import Variable


def instructions_for(context: Context) -> list[str]:
    """One for each failure, and all are to be followed. Single moves can undo a joint one, so that is given alone."""
    variables = {own.variable.name: own.variable for own in context.variables}
    if joint := next((gradient for gradient in context.gradients if gradient.joint), None):
        moves = " together with ".join(_exactly(variables[move.variable], move) for move in joint.moves)
        rest = " Keep every other value as it is now." if len(joint.moves) < len(context.unlocked) else ""
        purpose = f"To mend {_failure(context, joint.constraint)}, set" if joint.constraint else "Set"
        return [f"{purpose} {moves}.{rest}"]
    return [_either(context, variables, ways) for ways in context.remedies]


def _either(context: Context, variables: Mapping[str, Variable], ways: Sequence[Gradient]) -> str:
    moves = "; or ".join(_single(variables[way.moves[0].variable], way.moves[0]) for way in ways)
    return f"To mend {_failure(context, ways[0].constraint)}, {'do one of these: ' * bool(ways[1:])}{moves}."


def _failure(context: Context, constraint: str) -> str:
    if not constraint:
        return "a constraint of another task"
    finding = next((own.finding for own in context.constraints if own.name == constraint), None)
    where = describe_scenario(finding.scenario) if finding else ""
    return f"{constraint}, which fails {where}" if where else constraint


def _single(variable: Variable, move: Move) -> str:
    """The boundary itself was checked, so a margin is only offered, and only where there is room for one."""
    if variable.discrete or move.alone or move.boundary in (variable.low, variable.high):
        return f"set {_exactly(variable, move)}"
    beyond = "more" if move.direction == "increase" else "less"
    return f"{move.direction} {variable.name} to {stated(variable, move.boundary)} or a little {beyond}"


def _exactly(variable: Variable, move: Move) -> str:
    return f"{variable.name} to {'' if variable.labels else 'exactly '}{stated(variable, move.boundary)}"
