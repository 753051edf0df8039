"""Who suggests values: the protocol, its budget, and the built-in proposer that follows gradients."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, Protocol

from workbench.formulas.decimals import simplest_between
from workbench.loop.firewall import Context
from workbench.loop.state import DesignProposal, Move
from workbench.study.model import Variable


class Proposer(Protocol):
    def propose(self, context: Context) -> DesignProposal:
        """Suggest values for the task's unlocked variables, or raise Interruption. Called from several threads."""


class Interruption(Exception):
    """Raised by a proposer or an outside tool to stop the run, which can be resumed. Its text is one sentence."""

    def __init__(
        self, outcome: Literal["exhausted", "failed", "cancelled", "waiting", "unknown_result"], sentence: str
    ) -> None:
        super().__init__(sentence)
        self.outcome = outcome


@dataclass(frozen=True, slots=True)
class Budget:
    """What one call to run may spend."""

    steps: int = 5000
    attempts: int = 12
    """Proposals for one task."""
    repeats: int = 2
    """How often a task may be offered values that it has already tried."""
    seconds: float = 600.0
    concurrency: int = 4


class GradientFollower:
    """Starts from the values that a task has, then follows its gradients.

    It converges because review gives a joint move to a known design once single moves have not been enough.
    """

    def propose(self, context: Context) -> DesignProposal:
        values = {own.variable.name: own.value for own in context.unlocked}
        if joint := next((gradient for gradient in context.gradients if gradient.joint), None):
            values.update((move.variable, move.boundary) for move in joint.moves if move.variable in values)
            return DesignProposal(context.task, values)
        variables = {own.variable.name: own.variable for own in context.unlocked}
        mended: set[str] = set()
        for gradient in context.gradients:
            move = gradient.moves[0]
            if move.variable in variables and gradient.constraint not in mended:
                values[move.variable] = _just_beyond(variables.pop(move.variable), move)
                mended.add(gradient.constraint)
        return DesignProposal(context.task, values)


def _just_beyond(variable: Variable, move: Move) -> Fraction:
    """A round number clear of the boundary on its safe side, and within 2 % of it."""
    if variable.discrete or move.alone:
        return move.boundary
    room = min(abs(move.boundary), variable.high - variable.low) / 50
    far = variable.nearest(move.boundary + (room if move.direction == "increase" else -room))
    near = move.boundary + (far - move.boundary) / 10
    return simplest_between(min(far, near), max(far, near))
