"""A derivative-free search through simulators: a trust region on a surrogate, started afresh when it stalls.

No design goes to a tool before it has passed the formulas. The choices are seeded, so a search that is made again
retraces its steps from the cache and goes on from where its budget ran out.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from workbench.formulas.floats.arrays import Array
from workbench.loop.surrogate import SurrogateLandscape, distances
from workbench.solver.results import Bounds
from workbench.study.assertions import Measured
from workbench.study.findings import Assessment
from workbench.study.model import Design

_FIRST_STEP = 0.2
_AMPLE_ROOM = 0.1
"""Room beyond this is not worth a longer step, on which the surrogate would be less sure."""
_PATIENCE = 8
_WORTHWHILE = 1e-3
"""A share of the cost."""
_MOST_ERRORS = 8
_MOST_REPEATS = 40
_POPULATION, _ELITE, _GENERATIONS = 200, 25, 18


class ToolAccess(Protocol):
    """What the search may ask for."""

    known: Measured

    def admit(self, design: Design, bounds: Bounds | None) -> Design | None:
        """The design if it meets the formulas or else, given bounds, one within them that does."""

    def judge(self, designs: Sequence[Design]) -> Sequence[Assessment]:
        """Run the tools for as many of the designs as the budget allows."""


@dataclass(frozen=True, slots=True)
class Probe:
    design: Design
    assessment: Assessment
    place: Array
    outputs: dict[str, float]

    @property
    def broken(self) -> bool:
        """Whether it gave only errors, which say nothing of where to go."""
        return all(self.assessment.findings[name].status == "error" for name in self.assessment.unmet)


class _Over(Exception):
    """A design has passed, the budget is spent, or nothing more can be learnt."""


class Prober:
    def __init__(self, landscape: SurrogateLandscape, access: ToolAccess, start: Design) -> None:
        self.probes: list[Probe] = []
        self._landscape, self._access, self._start = landscape, access, start
        self._random = np.random.default_rng(0)
        self._size, self._probed = len(landscape.axes), landscape.probed
        self._repeats = 0
        self._improving = False

    def search(self) -> Probe | None:
        """The probe that passed, or else the nearest miss."""
        try:
            fresh = self._try([self._start])
            while self._probed:
                if fresh and not fresh[0].broken:
                    self._descend(fresh[0])
                fresh = self._try([self._far_from_all()])
        except _Over:
            pass
        return max(self.probes, key=lambda probe: (probe.assessment.passed, self._merit(probe)), default=None)

    def improve(self, best: Probe) -> Probe:
        """From a probe that passed, the one of least cost that passes, within the budget."""
        self._improving, centre, radius, setbacks = True, best, 0.5, 0
        try:
            self._look_around(centre)
            while setbacks < _PATIENCE:
                centre = self._cheapest()
                self._try([self._realise(self._best_within(centre, radius), centre)])
                gain = self._cost(centre) - self._cost(self._cheapest())
                if gain > _WORTHWHILE * abs(self._cost(centre)):
                    radius, setbacks = min(1.0, 1.5 * radius), 0
                else:
                    radius, setbacks = radius * 0.6, setbacks + 1
        except _Over:
            pass
        return self._cheapest()

    def _cheapest(self) -> Probe:
        return min((probe for probe in self.probes if probe.assessment.passed), key=self._cost)

    def _cost(self, probe: Probe) -> float:
        outputs = {key: np.array([value]) for key, value in probe.outputs.items()}
        return float(self._landscape.cost(probe.place[None], outputs)[0])

    def _look_around(self, centre: Probe) -> list[Probe]:
        steps = np.eye(self._size)[: self._probed] * np.where(centre.place > 0.5, -_FIRST_STEP, _FIRST_STEP)
        around = self._try([self._realise(centre.place + step, centre) for step in steps])
        reference = self._random.random((_POPULATION, self._size))
        self._landscape.calibrate(reference, self._model(centre)(reference))
        return around

    def _descend(self, centre: Probe) -> None:
        around = self._look_around(centre)
        centre, radius, setbacks = max([centre, *around], key=self._merit), 0.5, 0
        while setbacks < _PATIENCE:
            target = self._best_within(centre, radius)
            tried = self._try([self._realise(target, centre)])
            before = self._merit(centre)
            reach = min(radius, float(np.abs(target - centre.place).max()) or radius)
            if tried and self._merit(tried[0]) > before + 0.1 * min(abs(before), 1.0):
                radius, setbacks = min(1.0, max(radius, 2 * reach)), 0
            else:
                radius, setbacks = max(radius / 4, reach / 2), setbacks + 1
                # The surrogate misled, so show it a direction that the steps have not.
                tried += self._try([self._far_from_all(centre, radius)])
            centre = max([centre, *tried], key=self._merit)

    def _try(self, designs: Sequence[Design | None]) -> list[Probe]:
        seen = {tuple(probe.place[: self._probed]) for probe in self.probes}
        distinct = {tuple(self._landscape.place(each)[: self._probed]): each for each in designs if each is not None}
        new = [design for key, design in distinct.items() if key not in seen]
        self._repeats = 0 if new else self._repeats + 1
        fresh = [
            Probe(design, found, self._landscape.place(design), self._landscape.measure(design, self._access.known))
            for design, found in zip(new, self._access.judge(new), strict=False)
        ]
        self.probes += fresh
        enough = min(2 * self._probed + 2, _MOST_ERRORS)
        hopeless = len(self.probes) >= enough and all(probe.broken for probe in self.probes)
        spent = len(fresh) < len(new) or self._repeats > _MOST_REPEATS
        if hopeless or spent or (not self._improving and any(probe.assessment.passed for probe in fresh)):
            raise _Over
        return fresh

    def _merit(self, probe: Probe) -> float:
        outputs = {key: np.array([value]) for key, value in probe.outputs.items()}
        least, unknown, _ = self._landscape.rate(probe.place[None], outputs)
        return float(least[0] - 1e4 * (unknown[0] + probe.broken))

    def _model(self, centre: Probe) -> Callable[[Array], dict[str, Array]]:
        outputs = {key: np.array([probe.outputs[key] for probe in self.probes]) for key in centre.outputs}
        model = self._landscape.fit(np.array([probe.place for probe in self.probes]), outputs, centre.place)
        return lambda points: dict(model(points))

    def _gaps(self, points: Array) -> Array:
        return distances(points[:, : self._probed], np.array([probe.place[: self._probed] for probe in self.probes]))

    def _box(self, centre: Probe | None, radius: float) -> tuple[Array, Array]:
        low, high = np.zeros(self._size), np.ones(self._size)
        if centre:
            near = centre.place[: self._probed]
            low[: self._probed], high[: self._probed] = np.maximum(near - radius, 0), np.minimum(near + radius, 1)
        return low, high

    def _best_within(self, centre: Probe, radius: float) -> Array:
        """The surrogate's most room, or least cost, by the cross-entropy method, which takes kinks as they come."""
        model, (low, high) = self._model(centre), self._box(centre, radius)
        broken = np.array([probe.broken for probe in self.probes])
        points = np.vstack([centre.place, self._random.uniform(low, high, (2 * _POPULATION, self._size))])
        scale = 0.0
        for _ in range(_GENERATIONS):
            least, unknown, penalty = self._landscape.rate(points, outputs := model(points))
            if self._improving:
                # Just inside the limits, by less as the surrogate is trusted over a shorter way.
                cost = np.nan_to_num(self._landscape.cost(points, outputs), nan=np.inf)
                scale = scale or float(np.std(cost[np.isfinite(cost)])) or 1.0
                score = -cost / scale - 1e3 * (np.maximum(radius / 200 - least, 0) + penalty + unknown)
            else:
                score = np.minimum(least, _AMPLE_ROOM) - penalty - 10 * unknown
            score -= 1e-4 * np.linalg.norm(points - centre.place, axis=1)
            if broken.any():
                score -= 10 * broken[self._gaps(points).argmin(axis=1)]
            elite = points[np.argsort(-score)[:_ELITE]]
            # Steps drawn from the elite's own scatter follow a narrow valley.
            steps = self._random.normal(size=(_POPULATION, _ELITE)) @ (elite - elite.mean(axis=0)) / _ELITE**0.5
            points = np.vstack([elite[:5], np.clip(elite[:5].mean(axis=0) + 1.2 * steps, low, high)])
        return np.asarray(points[0])

    def _far_from_all(self, centre: Probe | None = None, radius: float = 1.0) -> Design | None:
        points = self._random.uniform(*self._box(centre, radius), (_POPULATION, self._size))
        if centre:
            points[:, self._probed :] = centre.place[self._probed :]
        # A discrete variable is only as far away as the value to which it rounds.
        for index, axis in enumerate(self._landscape.axes):
            if axis.variable.discrete:
                points[:, index] = [axis.place(axis.value(place)) for place in points[:, index]]
        gap = self._gaps(points).min(axis=1)
        allowed = self._landscape.rate(points, {})[2] == 0
        return self._realise(points[np.argmax(gap + allowed * (gap > 0) * self._size)], centre or self.probes[0])

    def _realise(self, place: Array, centre: Probe) -> Design | None:
        """A design of short decimals near a place, which meets the formulas."""
        axes, step = self._landscape.axes, float(np.abs(place - centre.place).max())
        design = centre.design
        for leeway in (step / 200, step / 20_000):
            values = {axis.variable.name: axis.value(at, leeway) for axis, at in zip(axes, place, strict=True)}
            if admitted := self._access.admit(design := {**centre.design, **values}, None):
                return admitted
        for width in (step / 100, step / 10, step / 2, 2 * step):
            bounds = {
                axis.variable.name: (axis.value(at - width), axis.value(at + width))
                for axis, at in zip(axes[: self._probed], place, strict=False)
            }
            if admitted := self._access.admit(design, bounds):
                return admitted
        return None
