"""Interval Newton steps on many boxes at once, so that regions can be proved for studies with unknowns.

With A = C J and b = C F(c), for any matrix C and a point c of X, every root in X has its i-th coordinate within
c_i - (b_i + Σ_j≠i A_ij (X_j - c_j)) / A_ii. If those bounds lie strictly inside X, there is a root. Both need F to be
defined and continuous in the unknowns throughout the box.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from workbench.formulas.derivatives import derivative
from workbench.formulas.floats import intervals_batch as batch
from workbench.formulas.floats.arrays import from_si
from workbench.formulas.floats.intervals_batch import Array, Intervals
from workbench.formulas.functions import FUNCTIONS
from workbench.formulas.tree import Expression, Name, Number
from workbench.proofs.terms import CONDITIONS
from workbench.solver.proving.batches import Batch, Mask
from workbench.solver.terms.compiled import CompiledStudy, conjuncts
from workbench.study.problem import solved
from workbench.study.roots.search import solve_everywhere
from workbench.study.roots.system import System

Bounds = dict[int, Intervals]
"""For each variable's node, trial values included, its ends in each box."""

_CONTINUOUS = {"variable", "sum", "product", "max", "power", "exp", "log", "sin", "asin", "atan", "abs", "table", "map"}
_CONTINUOUS |= {name for name, function in FUNCTIONS.items() if function.shape}
_INFLATIONS = 3


class RootBoxes:
    """One system of equations. `upstream` are the conditions that make the unknowns before it defined."""

    def __init__(self, compiled: CompiledStudy, system: System, upstream: Sequence[int]) -> None:
        graph = self._graph = compiled.graph
        self._system = system
        self.trials = [graph.variable(variable.name) for variable in system.variables]
        self.conditions = conjuncts(graph, [compiled.value(Name(solved(system)))[1]])
        """All of them hold at a root."""
        self._inputs = [compiled.value(Name(name))[0] for name in system.inputs]
        self._residuals, guards = zip(*map(compiled.value, system.residuals), strict=True)
        slopes = [[compiled.value(each) for each in _slopes(compiled, system, v.name)] for v in system.variables]
        self._slopes = [[node for node, _ in row] for row in zip(*slopes, strict=True)]
        guards = (*guards, *(guard for column in slopes for _, guard in column))
        self._guards = [node for node in conjuncts(graph, guards) if node not in upstream]
        self._nodes = graph.cone([*self._residuals, *self._guards, *(n for row in self._slopes for n in row)])
        moving = set(self.trials)
        for node in (cone := graph.cone(self._residuals)):
            moving.update([node] if not moving.isdisjoint(graph.operands[node]) else ())
        self._jumps = [node for node in cone if node in moving and graph.kinds[node] not in _CONTINUOUS | CONDITIONS]

    def has_one_root_at_most(self, bounds: Bounds) -> Mask:
        """Shown for a single equation whose slope keeps its sign over the unknown's whole range."""
        graph, (trial, *others) = self._graph, self.trials
        whole = np.full_like(bounds[trial][0], graph.lows[trial]), np.full_like(bounds[trial][0], graph.highs[trial])
        if others:
            return np.zeros(len(whole[0]), bool)
        over = self._forward(self._nodes, bounds | {trial: whole})
        low, high = over.bounds[self._slopes[0][0]]
        return self._continuous(over) & ((low > 0) | (high < 0))

    def narrow(self, bounds: Bounds) -> None:
        """Keep every root. Where there is none, the ends may cross."""
        for node, (low, high) in zip(self.trials, self._step(bounds), strict=True):
            bounds[node] = np.fmax(bounds[node][0], low), np.fmin(bounds[node][1], high)

    def enclose(self, bounds: Bounds) -> Mask:
        """Set the trial values' bounds, and say in which boxes they hold a root for every design."""
        graph, system, middles = self._graph, self._system, self._forward(self._inputs, bounds, middle=True).bounds
        guesses = solve_everywhere(system, {n: middles[x][0] for n, x in zip(system.inputs, self._inputs, strict=True)})
        count = len(next(iter(bounds.values()))[0])
        centres = [np.broadcast_to(from_si(g, v.unit), count) for g, v in zip(guesses, system.variables, strict=True)]
        centres = [np.where(np.isnan(c), graph.lows[node], c) for c, node in zip(centres, self.trials, strict=True)]
        root, proved = [(centre, centre) for centre in centres], np.zeros(count, bool)
        for _ in range(_INFLATIONS + 1):
            for node, centre, (low, high) in zip(self.trials, centres, root, strict=True):
                reach = 1.5 * np.maximum(centre - low, high - centre) + 1e-12 * np.abs(centre) + 1e-90
                wider = np.fmax(centre - reach, graph.lows[node]), np.fmin(centre + reach, graph.highs[node])
                bounds[node] = np.where(proved, low, wider[0]), np.where(proved, high, wider[1])
            if proved.all():
                break
            step = self._step(bounds)
            inside = [
                (bounds[n][0] < low) & (high < bounds[n][1]) for n, (low, high) in zip(self.trials, step, strict=True)
            ]
            root = [
                (np.where(proved, old[0], new[0]), np.where(proved, old[1], new[1]))
                for old, new in zip(root, step, strict=True)
            ]
            proved |= np.all(inside, axis=0)
        for node, (low, high) in zip(self.trials, root, strict=True):
            bounds[node] = np.where(proved, low, graph.lows[node]), np.where(proved, high, graph.highs[node])
        return proved

    def _forward(self, nodes: Sequence[int], bounds: Bounds, middle: bool = False) -> Batch:
        cone = self._graph.cone(nodes)
        variables = [node for node in cone if self._graph.kinds[node] == "variable"]
        count = len(next(iter(bounds.values()))[0])
        lows, highs = (np.reshape([bounds[n][side] for n in variables], (-1, count)).T for side in (0, 1))
        if middle:
            lows = highs = np.where([self._graph.discrete(node) for node in variables], lows, (lows + highs) / 2)
            highs = np.where([node in self._graph.choices for node in variables], np.nextafter(highs, np.inf), highs)
        boxes = Batch(self._graph, cone, variables, lows, highs)
        boxes.forward()
        return boxes

    def _continuous(self, over: Batch) -> Mask:
        valid = over.alive.copy()
        for guard in self._guards:
            valid &= over.bounds[guard][0] > 0
        for node in self._jumps:
            low, high = over.bounds[self._graph.operands[node][0] if self._graph.kinds[node] == "if" else node]
            valid &= low == high
        return valid

    def _step(self, bounds: Bounds) -> list[Intervals]:
        """Bounds on each unknown, which are infinite where the step does not apply."""
        over = self._forward(self._nodes, bounds)
        centres = [(bounds[node][0] + bounds[node][1]) / 2 for node in self.trials]
        at = self._forward(self._residuals, bounds | {n: (c, c) for n, c in zip(self.trials, centres, strict=True)})
        valid = self._continuous(over) & at.alive
        rows = [
            [*(over.bounds[n] for n in row), at.bounds[r]] for row, r in zip(self._slopes, self._residuals, strict=True)
        ]
        rows = _preconditioned(rows) if rows[1:] else rows
        offsets = [_total([bounds[node], (-c, -c)]) for node, c in zip(self.trials, centres, strict=True)]
        step = []
        for i, (row, centre) in enumerate(zip(rows, centres, strict=True)):
            rest = _total([row[-1], *(batch.multiply(row[j], offsets[j]) for j in range(len(rows)) if j != i)])
            low, high = batch.cofactor(rest, row[i])
            low, high = _total([(centre, centre), (-high, -low)])
            usable = valid & ((row[i][0] > 0) | (row[i][1] < 0)) & (low <= high)
            step.append((np.where(usable, low, -np.inf), np.where(usable, high, np.inf)))
        return step


def _slopes(compiled: CompiledStudy, system: System, trial: str) -> list[Expression]:
    """Each residual's derivative by one trial value's number."""
    unit = next(variable.unit for variable in system.variables if variable.name == trial)
    known: dict[str, Expression] = {trial: Number(Fraction(1), unit.difference)}
    for name, expression in system.definitions.items():
        if slope := derivative(expression, known.get):
            known[name] = compiled.define(f"{name} by {trial}", slope)
    return [derivative(residual, known.get) or Number(Fraction(0)) for residual in system.residuals]


def _total(addends: Sequence[Intervals]) -> Intervals:
    error = (len(addends) + 1) * 2.0**-52
    lows, highs = (np.array([addend[side] for addend in addends]) for side in (0, 1))
    return batch.down(lows, error).sum(axis=0), batch.up(highs, error).sum(axis=0)


def _preconditioned(rows: list[list[Intervals]]) -> list[list[Intervals]]:
    """Multiply by about the inverse of the middle of J, which is all columns but the last."""
    middles: Array = np.nan_to_num(
        np.moveaxis(np.array([row[:-1] for row in rows]).mean(axis=2), -1, 0), posinf=0, neginf=0
    )
    middles[np.linalg.slogdet(middles)[0] == 0] = np.eye(len(rows))
    inverse = np.nan_to_num(np.moveaxis(np.linalg.inv(middles), 0, -1))
    return [
        [
            _total([batch.multiply((w, w), row[j]) for w, row in zip(weights, rows, strict=True)])
            for j in range(len(rows) + 1)
        ]
        for weights in inverse
    ]
