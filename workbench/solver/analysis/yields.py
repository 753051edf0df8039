"""How many built parts would miss a constraint: a seeded Monte Carlo estimate. It never makes a verdict."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from workbench.formulas import tree
from workbench.formulas.decimals import round_to, show
from workbench.formulas.floats.arrays import Array, evaluate, from_si, slack, to_si
from workbench.formulas.quantity import Quantity, Unit
from workbench.formulas.tree import MIRRORED
from workbench.solver.regions.space import deviation, spread_tolerances, trim
from workbench.study.assertions import accepts
from workbench.study.limits import limit_is_left, middles_of
from workbench.study.model import NOMINAL, Study
from workbench.study.points import Values
from workbench.study.problem import Condition, flatten
from workbench.study.sampling import Sampler
from workbench.study.settings import in_every_case
from workbench.study.tolerances import stated

SAMPLES = 200_000
BINS = 48
_BATCH_VALUES = 4_000_000
_MOST_VALUES = 200_000_000
"""Samples times formulas. A large model gets fewer samples, and so a wider interval."""
_MOST_PPM_BY_RSS = 10_000
"""A straight stack of normal deviations that just passes misses each of its limits by 1,350 ppm."""
_FLATTERED = (
    " It passes by RSS only because that takes the formula as straight and each band as ±3σ. Consider the worst case."
)


@dataclass(frozen=True, slots=True)
class Scatter:
    """How the limited value is distributed, in `unit`."""

    unit: Unit
    mean: float
    sigma: float
    limits: tuple[tuple[str, float], ...]
    """Each one's relation, such as `<=`, and its number."""
    cpk: float
    edges: tuple[float, ...]
    counts: tuple[int, ...]
    shares: tuple[tuple[str, float], ...]
    """Each tolerance's share of the variance, the largest first."""


@dataclass(frozen=True, slots=True)
class Yield:
    constraint: str
    case: str
    """The operating case with most misses."""
    samples: int
    ppm: float
    """Parts in a million that fail the constraint, or for which it is undefined."""
    ppm_interval: tuple[float, float]
    """At 95 % confidence, by Clopper and Pearson."""
    scatter: Scatter | None
    """None unless the constraint sets limits on one value."""
    flattered: bool = False
    """Whether it passes by RSS although far more parts miss it than RSS stands for."""

    @property
    def sentence(self) -> str:
        ends = round_to(self.ppm_interval[0], 3, "down"), round_to(self.ppm_interval[1], 3, "up")
        low, high = (f"{float(end):,.0f}" if end >= 100 else show(float(end), digits=2) for end in ends)
        case = "" if self.case == NOMINAL else f" in the case {self.case}"
        cpk = f", Cpk {self.scatter.cpk:.2f}" if self.scatter else ""
        ppm = float(f"{self.ppm:.3g}")
        estimate = f"About {ppm:,.0f} ppm would miss it{case} ({low} to {high} at 95 % confidence){cpk}."
        return estimate + _FLATTERED * self.flattered


def estimate_yields(study: Study, design: Values) -> tuple[Yield, ...]:
    """For each statistical stack that the design gives a value."""
    stacks = (name for name, constraint in study.constraints.items() if constraint.stack == "rss")
    return tuple(filter(None, (estimate_yield(study, design, name) for name in stacks)))


def estimate_yield(study: Study, design: Values, constraint: str) -> Yield | None:
    """Deviations are independent, and normal with the band at ±3σ unless it is uniform. None with nothing to sample."""
    design = in_every_case(study, design)
    if study.needs_simulator(constraint) or not all(name in design for name in study.variables_of(constraint)):
        return None
    part = trim(study, [constraint])
    part = replace(part, constraints={constraint: replace(part.constraints[constraint], stack="worst")})
    if not part.tolerances:
        return None
    problem = flatten(spread_tolerances(part))
    sampler, random = Sampler(problem), np.random.default_rng(0)
    width = len(sampler) + len(part.tolerances)
    samples = max(2_000, min(SAMPLES, _MOST_VALUES // (width + 30 * len(problem.unknowns)) // 10))
    drawn = {
        name: random.uniform(float(band.low), float(band.high), samples)
        if band.distribution == "uniform"
        else random.normal(float(band.middle), float(band.half_width) / 3, samples)
        for name, band in part.tolerances.items()
    }
    fixed = {}
    for name, variable in part.variables.items():
        number = value.to(variable.unit) if isinstance(value := design[name], Quantity) else value
        fixed[stated(name) if name in drawn else name] = to_si(float(number), variable.unit)
    limits = [_limits(part, constraint, each) for each in problem.conditions]
    misses, sides = np.zeros(len(limits), int), [[np.empty((len(each) + 1, 0))] for each in limits]
    for start in range(0, samples, size := max(1, _BATCH_VALUES // width)):
        values = fixed | {
            deviation(name): to_si(column[start : start + size], problem.variables[deviation(name)].unit)
            for name, column in drawn.items()
        }
        sampler.fill(values)
        count = min(size, samples - start)
        for index, (condition, own) in enumerate(zip(problem.conditions, limits, strict=True)):
            misses[index] += count - np.broadcast_to(slack(condition.expression, values) > 0, count).sum()
            if formulas := [each.left for each in own[:1]] + [each.right for each in own]:
                sides[index].append(np.array([np.broadcast_to(evaluate(each, values), count) for each in formulas]))
    scatters = [_scatter(own, np.hstack(rows), drawn) if own else None for own, rows in zip(limits, sides, strict=True)]
    worst = max(range(len(limits)), key=lambda i: (misses[i], -scatter.cpk if (scatter := scatters[i]) else 0))
    case, missed = problem.conditions[worst].scenario.case, int(misses[worst])
    interval = _interval(missed, samples)
    stacked = study.constraints[constraint].stack == "rss"
    flattered = stacked and interval[0] > _MOST_PPM_BY_RSS and accepts(study, design, [constraint])
    return Yield(constraint, case, samples, 1e6 * missed / samples, interval, scatters[worst], flattered)


def _limits(study: Study, constraint: str, condition: Condition) -> list[tree.Compare]:
    """The comparisons with their value on the left, if all must hold and all are of one value."""
    written, middles, found = (
        study.constraints[constraint].expression,
        middles_of(study.constraints[constraint].expression),
        [],
    )
    pairs = [(written, condition.expression)]
    if isinstance(written, tree.And):
        pairs = list(zip(written.parts, tree.children(condition.expression), strict=True))
    for original, node in pairs:
        if not isinstance(original, tree.Compare) or not isinstance(node, tree.Compare) or node.relation == "==":
            return []
        turned = replace(node, relation=MIRRORED[node.relation], left=node.right, right=node.left)
        found.append(turned if limit_is_left(study, original, middles) else node)
    return found if all(each.left == found[0].left for each in found) else []


def _scatter(limits: list[tree.Compare], sides: Array, drawn: Mapping[str, Array]) -> Scatter | None:
    """`sides` has the value, then each limit. A limit's own scatter is moved to the value, for the tightest limit."""
    defined = np.isfinite(sides).all(axis=0)
    if defined.sum() < 100:
        return None
    value, *bounds = from_si(sides[:, defined], limits[0].unit)
    rooms = [b - value if c.relation[0] == "<" else value - b for c, b in zip(limits, bounds, strict=True)]
    indices = [room.mean() / (3 * room.std()) if np.ptp(room) else math.inf for room in rooms]
    tightest = bounds[int(np.argmin(indices))]
    if not np.ptp(value := value - (tightest - tightest.mean())):
        return None
    counts, edges = np.histogram(value, BINS, tuple(np.quantile(value, [2e-5, 1 - 2e-5])))
    # The slopes of the best straight fit, which for a linear stack are exact.
    columns = np.array([column[defined][:20_000] for column in drawn.values()])
    columns = (columns - columns.mean(axis=1, keepdims=True)) / np.array([[c.std()] for c in drawn.values()])
    effects = np.linalg.lstsq(columns.T, value[:20_000] - value[:20_000].mean(), rcond=None)[0] ** 2
    shares = sorted(zip(drawn, (effects / effects.sum()).tolist(), strict=True), key=lambda share: -share[1])
    return Scatter(
        limits[0].unit,
        float(value.mean()),
        float(value.std()),
        tuple((each.relation, float(bound.mean())) for each, bound in zip(limits, bounds, strict=True)),
        float(min(indices)),
        tuple(edges.tolist()),
        tuple(counts.tolist()),
        tuple(shares),
    )


def _interval(misses: int, samples: int) -> tuple[float, float]:
    from scipy.special import betaincinv

    low = betaincinv(misses, samples - misses + 1, 0.025) if misses else 0.0
    high = betaincinv(misses + 1, samples - misses, 0.975) if misses < samples else 1.0
    return 1e6 * float(low), 1e6 * float(high)
