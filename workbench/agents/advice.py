"""Gradients as instructions that a model can carry out to the letter."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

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
    sentences = []
    for constraints, ways in _merged(context.remedies, variables):
        failures = ", and ".join(dict.fromkeys(_failure(context, constraint) for constraint in constraints))
        moves = "; or ".join(_single(variables[move.variable], move) for move in ways)
        sentences.append(f"To mend {failures}, {'do one of these: ' * bool(ways[1:])}{moves}.")
    return sentences


def _merged(
    remedies: Sequence[Sequence[Gradient]], variables: Mapping[str, Variable]
) -> Iterator[tuple[list[str], list[Move]]]:
    """Failures whose only remedy is to move one variable the same way share the furthest of their boundaries."""
    groups: dict[object, list[Gradient]] = {}
    for position, ways in enumerate(remedies):
        move = ways[0].moves[0]
        apart = ways[1:] or move.alone or variables[move.variable].labels
        groups.setdefault(position if apart else (move.variable, move.direction), []).extend(ways)
    for key, ways in groups.items():
        moves = [way.moves[0] for way in ways]
        if isinstance(key, tuple):
            moves = [(max if moves[0].direction == "increase" else min)(moves, key=lambda move: move.boundary)]
        yield [way.constraint for way in ways], moves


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
