"""Choose the axes on which the region around a passing design can be seen. The best design has little room."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import numpy as np

from workbench.formulas.floats.arrays import Array
from workbench.solver.regions.field import Field
from workbench.solver.regions.framing import rank_variables
from workbench.solver.watch import Clock, Watch
from workbench.study.model import Design, Study, Variable

_MOST_SCANNED, _MOST_PAIRED = 40, 8
_ENOUGH, _PLENTY = 1e-3, 0.05
"""Shares of the axes' whole area."""
_LEAST_EXTENT, _LEAST_FILL = 4e-3, 0.04
_ROUNDING = 1e-9
_STEPS = np.geomspace(1e-3, 1, 16)
_TIME_LIMIT = 3.0


def roomiest_view(
    study: Study, design: Design, preferred: tuple[str, ...], watch: Watch | None = None
) -> tuple[tuple[str, ...], bool]:
    """The axes, and whether to project: the `preferred` slice, a roomier one or, if none has room, a projection.

    It only samples. What the view then shows is proved as ever.
    """
    if set(preferred) >= study.variables.keys() or any(map(study.needs_simulator, study.blocking)):
        return preferred, False
    field, clock = Field(study, study.blocking), Clock(_TIME_LIMIT, watch)
    values = {name: float(design[name]) for name in study.variables}

    def room(axes: Sequence[str]) -> float:
        spent = clock.remaining <= 0 or (watch is not None and watch.cancelled())
        return 0.0 if spent else _visible_share(field, values, [study.variables[name] for name in axes])

    if field.least_room(values) < -_ROUNDING or room(preferred) >= _ENOUGH:
        return preferred, False
    ranked = [name for name in rank_variables(study)[:_MOST_SCANNED] if name in field.names]
    alone = {name: min(room([name]), _PLENTY**0.5) for name in ranked}
    loosest = sorted(ranked, key=lambda name: -alone[name])[:_MOST_PAIRED]
    reads = [set(study.variables_of(name)) for name in study.blocking]

    def worth(pair: tuple[str, ...]) -> float:
        # Two variables that trade against each other say more than a plain box does.
        return min(room(pair), _PLENTY) * (0.05 + min(sum(each.issuperset(pair) for each in reads), 3))

    pairs = {pair: worth(pair) for pair in itertools.combinations([n for n in study.variables if n in loosest], 2)}
    best = max(pairs, key=pairs.__getitem__, default=None)
    return (best, False) if best and pairs[best] else (preferred, True)


def _visible_share(field: Field, values: dict[str, float], variables: Sequence[Variable]) -> float:
    """The share of a slice that passes, or 0 if that is a speck or a hairline, which no zoom would make a region."""
    samples = [_samples(variable, values[variable.name]) for variable in variables]
    ticks = np.meshgrid(*(tick for tick, _ in samples), indexing="ij", sparse=True)
    weights = np.prod(np.meshgrid(*(weight for _, weight in samples), indexing="ij"), axis=0)
    moved = {variable.name: tick for variable, tick in zip(variables, ticks, strict=True)}
    passing = np.broadcast_to(field.least_room(values | moved) >= -_ROUNDING, weights.shape)
    share = float(weights[passing].sum())
    extents = [weight[np.unique(used)].sum() for (_, weight), used in zip(samples, passing.nonzero(), strict=True)]
    return share if min(extents) >= _LEAST_EXTENT and share >= _LEAST_FILL * np.prod(extents) else 0.0


def _samples(variable: Variable, value: float) -> tuple[Array, Array]:
    """Allowed values, denser near `value`, and the share of the range for which each stands."""
    low, high = float(variable.low), float(variable.high)
    ticks = np.unique(np.clip(value + (high - low) * np.r_[-_STEPS, 0, _STEPS], low, high))
    if variable.choices:
        ticks = np.array([float(choice) for choice in variable.choices])
    elif variable.discrete:
        ticks = np.unique(np.rint(ticks).clip(np.ceil(low), np.floor(high)))
    edges = np.r_[low, (ticks[1:] + ticks[:-1]) / 2, high]
    return ticks, np.diff(edges) / ((high - low) or 1.0)
