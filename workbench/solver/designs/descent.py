"""Local search: Newton steps onto the limits, and sequential quadratic programming for slack or an objective.

It only suggests points. SciPy's SLSQP would do the same job, but importing it takes longer than most studies take
to solve, and it gives up on redundant equalities.
"""

from __future__ import annotations

from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from workbench.solver.designs import newton
from workbench.solver.designs.landscape import Landscape, Vector
from workbench.solver.designs.sparse_steps import Linearised
from workbench.solver.watch import Clock

AMPLE_SLACK = 0.05
"""In the landscape's units."""
_TOLERATED = 3e-10
_VANISHED = 1e-12
_SOFTNESS = 1e-11
_CONTRADICTORY = 1e4
"""Multipliers of unit rows grow this large only when the linearised limits cannot all be met."""


def project(landscape: Landscape, margin: float, steps: int, clock: Clock) -> bool:
    """Move by the shortest steps until equalities hold, and inequalities have this relative margin if they can."""
    limits, equalities = landscape.limits, landscape.equalities
    position, margins = landscape.position(), np.where(np.arange(limits) < equalities, 0.0, margin)
    active = np.zeros(limits + 2 * len(position), bool)
    # Where inequalities pin each other through an equality, it is the equality that gives, within its tolerance.
    softness = np.where(np.arange(len(active)) < equalities, 1e-13, 1e-15) if equalities else _SOFTNESS
    worst_before = length_before = length = np.inf
    patience = int(equalities > 0 and steps > 5)
    with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
        for step in range(steps + 1):
            clock.check()
            rows, sizes = landscape.visit(position)[:limits], landscape.sizes()[:limits]
            wanted = margins * sizes - rows
            misses = wanted / (sizes + 1e-300) - np.where(margins < margin, 1e-14, margin / 2)
            misses[:equalities] = np.abs(rows[:equalities]) / (sizes[:equalities] + 1e-300) - 1e-14
            worst = misses.max(initial=0.0)
            if worst <= 0:
                return True
            # An equality whose terms are all on their way to zero is missed by the same share until they arrive.
            closing = worst < 0.5 * worst_before or (worst > 1e-9 and 0 < length < 0.6 * length_before)
            patience -= step > 1 and not closing
            if step == steps or not len(position) or patience < 0 or (not closing and worst < _TOLERATED):
                return bool(worst < _TOLERATED and misses[equalities:].max(initial=0.0) <= 0)
            worst_before = worst
            if landscape.sparse:
                generous = not step and len(landscape.rows) == limits  # More margin would cost an objective.
                move = Linearised(landscape, position, wanted).mending_step(sizes if generous else None, clock)
            else:
                matrix, wanted = _with_box(landscape, wanted, position)
                weights = _multipliers(matrix @ matrix.T, wanted, equalities, active, softness)
                move, left = matrix.T @ weights, np.abs(weights) * softness
                if weights.max() > _CONTRADICTORY and left.max() > 1e-3 * np.abs(wanted[weights != 0]).max():
                    pinned = (weights[:limits] > 1e-4 * weights.max()) & (margins > 0)
                    if worst < 3 * margin and pinned.any():
                        margins[pinned], worst_before = 0.0, np.inf
                        continue
                    if step:
                        break
            if not np.isfinite(move).all():
                break
            reached = position + move
            if equalities:
                reached[np.abs(reached) < _VANISHED] = 0.0
            reached = landscape.within(reached)
            position, length_before, length = reached, length, np.abs(reached - position).max()
    return False


def descend(landscape: Landscape, clock: Clock) -> bool:
    """Minimise the objective, or if there is none maximise the least slack. False if the limits are clearly missed."""
    with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
        if landscape.free and not landscape.sparse:
            return _Descent(landscape).run(clock)
        if newton.suits(landscape):
            return newton.minimise(landscape, clock)
        if landscape.free and len(landscape.rows) > landscape.limits:
            _descend_sparsely(landscape, clock)
    return True


class _Descent:
    """Without an objective, the last coordinate is the slack that every inequality must have."""

    def __init__(self, landscape: Landscape) -> None:
        self.landscape = landscape
        self.slack = len(landscape.rows) == landscape.limits
        self.position = landscape.position()
        rows = landscape.visit(self.position)
        norms = np.linalg.norm(landscape.jacobian(), axis=1)
        self.scales = 1.0 / np.where(norms > 0, np.maximum(norms, 1e-3 * np.abs(rows)), np.abs(rows) + 1e-300)
        if self.slack:
            least = (rows * self.scales)[landscape.equalities :].min(initial=AMPLE_SLACK)
            self.position = np.append(self.position, least)

    def rows(self, position: Vector) -> Vector:
        rows = self.landscape.visit(position) * self.scales
        if not self.slack:
            return rows
        rows[self.landscape.equalities :] -= position[-1]
        return np.append(rows, -position[-1])

    def jacobian(self) -> Vector:
        matrix = self.landscape.jacobian() * self.scales[:, None]
        if not self.slack:
            return matrix
        grown = np.zeros((len(matrix) + 1, len(self.position)))
        grown[:-1, :-1] = matrix
        grown[self.landscape.equalities :, -1] = -1.0
        return grown

    def misses(self, rows: Vector) -> Vector:
        misses = np.maximum(-rows[:-1], 0.0)
        misses[: self.landscape.equalities] = np.abs(rows[: self.landscape.equalities])
        return misses

    def run(self, clock: Clock) -> bool:
        position, count, limits = self.position, len(self.position), self.landscape.limits
        lower, upper = self.landscape.lower, self.landscape.upper
        if self.slack:
            lower, upper = np.append(lower, -1e9), np.append(upper, AMPLE_SLACK)
        identity = np.eye(count)
        matrix = np.vstack([np.zeros((limits, count)), identity, -identity])
        inverse, penalties, active = identity, np.zeros(limits), np.zeros(len(matrix), bool)
        rows, jacobian = self.rows(position), self.jacobian()
        for _ in range(30 + 6 * min(count, 40)):
            clock.check()
            matrix[:limits], gradient = jacobian[:-1], jacobian[-1]
            bent = matrix @ inverse
            wanted = np.concatenate([-rows[:-1], lower - position, position - upper]) + bent @ gradient
            weights = _multipliers(bent @ matrix.T, wanted, self.landscape.equalities, active)
            pull = matrix.T @ weights - gradient
            move, sizes, misses = inverse @ pull, np.abs(weights[:limits]), self.misses(rows)
            contradictory = sizes.max(initial=0.0) > _CONTRADICTORY
            # Powell's exact penalty: each weight stays above its multiplier, so the step leads downhill.
            charged = sizes if contradictory else (penalties := np.maximum(sizes, 0.5 * (penalties + sizes)))
            merit, hope = rows[-1] + charged @ misses, gradient @ move - charged @ misses
            if not hope < -self._precision(position) or not np.isfinite(move).all():
                break
            length = 1.0
            for _ in range(8):
                reached = _within(position + length * move, lower, upper)
                rows = self.rows(reached)
                gain = rows[-1] + charged @ self.misses(rows) - merit
                if gain <= (0.0 if contradictory else 0.05 * length * hope):
                    break
                length *= min(0.5, max(0.1, 0.5 * length * hope / (length * hope - gain)))
            else:
                if inverse is identity:
                    break
                inverse, rows = identity, self.rows(position)
                continue
            moved, position, before, jacobian = reached - position, reached, jacobian, self.jacobian()
            if self.slack and position[-1] > 0 and self.misses(rows).max(initial=0.0) < 0.2 * position[-1]:
                break
            if not contradictory:
                change = jacobian - before
                inverse = _updated(inverse, moved, change[-1] - weights[:limits] @ change[:-1], length * pull)
        return bool(
            self.misses(self.rows(position)).max(initial=0.0) < 0.05 and (not self.slack or position[-1] > -1e-6)
        )

    def _precision(self, position: Vector) -> float:
        """A slack that is clearly negative need not be known exactly."""
        return max(1e-13, -1e-3 * float(position[-1])) if self.slack else 1e-13


def _within(values: Vector, low: Vector | float, high: Vector | float) -> Vector:
    """`np.clip`, which on short arrays takes five times as long."""
    return np.minimum(np.maximum(values, low), high)


def _updated(inverse: Vector, moved: Vector, turned: Vector, expected: Vector) -> Vector:
    """The BFGS update of an inverse Hessian, damped to stay positive definite."""
    curvature, modelled = moved @ turned, moved @ expected
    if not modelled > 0 or not np.isfinite(curvature):
        return inverse
    if curvature < 0.2 * modelled:
        share = 0.8 * modelled / (modelled - curvature)
        turned, curvature = share * turned + (1 - share) * expected, 0.2 * modelled
    echo = inverse @ turned
    half = np.outer(moved, (0.5 * (1 + turned @ echo / curvature) * moved - echo) / curvature)
    updated: Vector = inverse + half + half.T
    return updated


def _with_box(landscape: Landscape, wanted: Vector, position: Vector) -> tuple[Vector, Vector]:
    jacobian, identity = landscape.jacobian()[: landscape.limits], np.eye(len(position))
    norms = np.sqrt((jacobian * jacobian).sum(axis=1)) + 1e-300
    return np.concatenate([jacobian / norms[:, None], identity, -identity]), np.concatenate(
        [_within(wanted / norms, -1e3, 1e3), landscape.lower - position, position - landscape.upper]
    )


def _multipliers(
    gram: Vector, wanted: Vector, equalities: int, active: NDArray[np.bool_], softness: Vector | float = _SOFTNESS
) -> Vector:
    """Minimise `w'Gw/2 - wanted'w`, where only the equalities' weights may be negative (Lawson and Hanson).

    This is the dual of finding the shortest step that meets linear limits. `active` carries the support between calls.
    """
    diagonal = gram.diagonal()
    norms = np.sqrt(diagonal + 1e-300)
    gram.flat[:: len(gram) + 1] = diagonal * (1 + softness) + 1e-30
    active[:equalities] = True
    weights = np.zeros(len(wanted))
    for _ in range(3 * len(wanted)):
        support = active.nonzero()[0]
        if len(support):
            solved = np.linalg.solve(gram.take(support, 0).take(support, 1), wanted[support])
            if solved[equalities:].min(initial=0.0) < 0:
                current = weights[support]
                reach = np.where(solved < 0, current / (current - solved), np.inf)
                reach[:equalities] = np.inf
                blocked = reach.argmin()
                weights[support] = current + reach[blocked] * (solved - current)
                weights[support[blocked]], active[support[blocked]] = 0.0, False
                continue
            weights[support] = solved
        shortfall = (wanted - gram @ weights) / norms
        shortfall[support] = 0.0
        if not shortfall[worst := shortfall.argmax()] > 1e-14:
            break
        active[worst] = True
    return weights


def _descend_sparsely(landscape: Landscape, clock: Clock) -> None:
    """Sequential linear programming in a trust region, with each step projected back onto the limits."""
    position, reach = landscape.position(), 1.0
    rows = landscape.visit(position)
    for _ in range(40):
        move = Linearised(landscape, position, -rows[:-1]).improving_step(reach, clock)
        if not np.isfinite(move).all():
            break
        promised = rows[-1] - landscape.visit(landscape.within(position + move))[-1]
        if abs(promised) <= 1e-8 * abs(rows[-1]):
            break
        if project(landscape, 1e-10, 6, clock) and (reached := landscape.visit(landscape.position()))[-1] < rows[-1]:
            reach *= 1.0 if rows[-1] - reached[-1] > 0.5 * promised else 0.4
            position, rows = landscape.position(), reached
        else:
            reach *= 0.25
            landscape.visit(position)
    landscape.visit(position)
