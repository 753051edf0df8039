"""Local search in too many variables for the dense quadratic programmes: an interior-point method.

Variables that span decades are already logarithms in the landscape. Here a limit on a positive value is compared in
logarithms too, which makes a posynomial model convex and nearly linear. It only suggests points.
"""

from __future__ import annotations

import numpy as np

from workbench.solver.designs.landscape import Landscape, Vector
from workbench.solver.watch import Clock

MOST_VARIABLES = 600
_MOST_ENTRIES = 2_000_000
_MOST_STEPS = 70
_LEAST_BARRIER = 1e-10


def suits(landscape: Landscape) -> bool:
    return 0 < len(landscape.free) <= MOST_VARIABLES and len(landscape.free) * len(landscape.rows) <= _MOST_ENTRIES


def minimise(landscape: Landscape, clock: Clock) -> bool:
    """Minimise the objective or, if there is none, stop at a design. False if the limits are clearly missed."""
    return _Interior(landscape).run(clock)


class _Interior:
    """Each limit may be missed at a price, so every point inside the box is a start.

    A limit's value r is `room - miss`, and it costs `miss`, or for an equality `room + miss`. With barriers on those
    two, their best values follow from r, which leaves one smooth function of the position to be minimised.
    """

    def __init__(self, landscape: Landscape) -> None:
        self._landscape, self._limits = landscape, landscape.limits
        inset = 0.02 * np.minimum(landscape.upper - landscape.lower, 1.0)
        self._position = np.clip(landscape.position(), landscape.lower + inset, landscape.upper - inset)
        self._signs = np.array([row.sign for row in landscape.rows])
        self._bounds = np.array([row.bound for row in landscape.rows])
        self._logged = np.array(landscape.posynomial_rows(), bool)
        self._equal = np.arange(self._limits) < landscape.equalities
        rows = landscape.visit(self._position)
        norms = np.linalg.norm(landscape.jacobian(), axis=1)
        self._scales = 1 / (np.maximum(norms, 0.1 * np.abs(rows)) + 1e-300)
        self._barrier, self._damping = 0.1, 0.0
        self._worth = 0.01
        """Of the objective, against the price of a miss."""

    def _rows(self, position: Vector) -> Vector:
        rows = self._landscape.visit(position)
        self._values = np.maximum(self._signs * rows + self._bounds, 1e-300)
        logarithms = self._signs * np.log(self._values / np.where(self._bounds > 0, self._bounds, 1.0))
        scaled: Vector = np.where(self._logged, logarithms, rows * self._scales)
        return scaled

    def _parts(self, rows: Vector) -> tuple[Vector, Vector]:
        """Room and miss."""
        limits, barrier = rows[: self._limits], self._barrier * np.where(self._equal, 0.5, 1.0)
        smaller = barrier + 2 * barrier**2 / (np.hypot(limits, 2 * barrier) + np.abs(limits))
        return smaller + np.maximum(limits, 0.0), smaller + np.maximum(-limits, 0.0)

    def _merit(self, position: Vector, rows: Vector) -> float:
        (room, miss), landscape = self._parts(rows), self._landscape
        gaps = np.concatenate([room, miss, position - landscape.lower, landscape.upper - position])
        cost = self._worth * rows[self._limits :].sum() + miss.sum() + room[self._equal].sum()
        return float(cost - self._barrier * np.log(gaps).sum())

    def run(self, clock: Clock) -> bool:
        landscape, position, limits = self._landscape, self._position, self._limits
        rows = self._rows(position)
        duals = self._barrier / self._gaps(position, rows)
        for _ in range(_MOST_STEPS):
            clock.check()
            worst = np.where(self._equal, np.abs(rows[:limits]) - 1e-9, -rows[:limits]).max(initial=-1.0)
            if worst < 0 and len(rows) == limits:
                break
            gaps = self._gaps(position, rows)
            move, changes, gain = self._newton_step(gaps, duals)
            merit = self._merit(position, rows)
            share = _reach(gaps[2 * limits :], changes[2 * limits :])
            for _ in range(12):
                if self._merit(reached := position + share * move, rows := self._rows(reached)) <= merit + 1e-14:
                    break
                share *= 0.4
            else:
                break
            steps = (self._barrier - duals * (gaps + changes)) / gaps
            position, duals = reached, duals + _reach(duals, steps) * steps
            if gain < 0.05 * self._barrier * len(position):
                if self._barrier <= _LEAST_BARRIER:
                    break
                self._barrier *= 0.1 if self._barrier > 2e-5 else 0.02
        rows = self._rows(position)[:limits]
        return bool(np.where(self._equal, np.abs(rows), -rows).max(initial=0.0) < 1e-3) or len(landscape.rows) > limits

    def _gaps(self, position: Vector, rows: Vector) -> Vector:
        """All that barriers keep positive: rooms, misses, and the distances to each side of the box."""
        return np.concatenate([*self._parts(rows), position - self._landscape.lower, self._landscape.upper - position])

    def _newton_step(self, gaps: Vector, duals: Vector) -> tuple[Vector, Vector, float]:
        """The move, what it does to the gaps, and about twice what it gains."""
        landscape, limits, cuts = self._landscape, self._limits, np.cumsum([self._limits] * 2 + [len(self._position)])
        scales = np.where(self._logged, 1 / self._values, self._scales)
        jacobian, cost = landscape.jacobian() * scales[:, None], np.full(len(scales) - limits, self._worth)
        room_push, _, low_push, high_push = np.split(self._barrier / gaps, cuts)
        room_stiff, miss_stiff, low_stiff, high_stiff = np.split(duals / gaps, cuts)
        gradient = np.append(self._equal - room_push, cost) @ jacobian - low_push + high_push
        forces = np.append(self._equal - duals[:limits], cost)
        weights = np.append(room_stiff * miss_stiff / (room_stiff + miss_stiff), 0 * cost)
        weights -= self._logged * forces * self._signs
        hessian = (
            (jacobian.T * weights) @ jacobian + landscape.hessian(forces * scales) + np.diag(low_stiff + high_stiff)
        )
        move = -self._solved(hessian, gradient)
        rises = jacobian[:limits] @ move / (room_stiff + miss_stiff)
        return move, np.concatenate([miss_stiff * rises, -room_stiff * rises, move, -move]), float(-gradient @ move)

    def _solved(self, hessian: Vector, gradient: Vector) -> Vector:
        """With as little added to the diagonal as makes the matrix positive definite."""
        self._damping = self._damping / 5 if self._damping > 1e-9 else 0.0
        while True:
            damped = hessian + self._damping * np.eye(len(gradient))
            try:
                np.linalg.cholesky(damped)
                return np.linalg.solve(damped, gradient).astype(float)
            except np.linalg.LinAlgError:
                if self._damping > 1e12:
                    raise
                self._damping = max(10 * self._damping, 1e-6)


def _reach(values: Vector, steps: Vector) -> float:
    """The share of a step that keeps positive values clear of zero."""
    return float(0.99 / max((-steps / values).max(initial=0.0), 0.99))
