"""Forward-backward interval contraction (HC4).

Each node's definition narrows the node from its operands, and then, if more is known of the node than they imply,
the operands from the node. Sweeps alternate in direction, so a chain of any length is crossed in one or two.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence

from workbench.formulas.floats import intervals_maps as maps
from workbench.formulas.floats.intervals import INF, ROUNDING, Interval, cofactor, down, multiply, up
from workbench.proofs.terms import COMPARISONS, CURVES
from workbench.solver.proving.box import Box
from workbench.solver.watch import Clock

SWEEPS = 12
WORTHWHILE = 0.05


def propagate(
    box: Box, nodes: Sequence[int], sweeps: int = SWEEPS, worthwhile: float = WORTHWHILE, clock: Clock | None = None
) -> None:
    """Narrow by the definitions of `nodes`, in order, while some node loses a worthwhile share. Raises `Empty`."""
    kinds, dirty = box.graph.kinds, box.dirty
    idle = 0
    for sweep in range(sweeps):
        if clock:
            clock.check()
        box.gain = 0.0
        for node in reversed(nodes) if sweep % 2 else nodes:
            if dirty[node]:
                _RULES[kinds[node]](box, node)
                dirty[node] = 0
        idle = 0 if box.gain > worthwhile else idle + 1
        if idle == 2:
            return


def _variable(box: Box, node: int) -> None:
    """A variable has no definition: its range is where the box starts."""


def _pi(box: Box, node: int) -> None:
    box.narrow(node, math.pi, math.nextafter(math.pi, 4), node)


def _sum(box: Box, node: int) -> None:
    low, high = box.low, box.high
    (least, most), parts, error = box.graph.linears[node]
    least_size, most_size = abs(least), abs(most)
    for coefficient, operand in parts:
        if coefficient > 0:
            smallest, largest = coefficient * low[operand], coefficient * high[operand]
        else:
            smallest, largest = coefficient * high[operand], coefficient * low[operand]
        least += smallest
        most += largest
        least_size += abs(smallest)
        most_size += abs(largest)
    floor, ceiling = least - error * least_size, most + error * most_size
    if floor > low[node]:
        box.at_least(node, floor, node)
    if ceiling < high[node]:
        box.at_most(node, ceiling, node)
    if high[node] < most:
        _cap_parts(box, node, 1.0, high[node], least, least_size)
    if low[node] > least:
        _cap_parts(box, node, -1.0, -low[node], -most, most_size)


def _cap_parts(box: Box, node: int, sign: float, cap: float, least: float, size: float) -> None:
    """From `sign * sum <= cap`: each part is at most the cap less the least that the others add up to."""
    low, high = box.low, box.high
    constant, parts, error = box.graph.linears[node]
    room = cap - least
    for coefficient, operand in parts:
        coefficient *= sign
        if abs(coefficient) * (high[operand] - low[operand]) < room:
            continue
        own = coefficient * (low[operand] if coefficient > 0 else high[operand])
        if abs(own) < 0.5 * size:
            if size == INF:
                continue
            rest, rest_size = least - own, size
        else:
            # Taking the dominant part back out of the total would cancel, so the others are added afresh.
            rest = constant[0] if sign > 0 else -constant[1]
            rest_size = abs(rest)
            for other_coefficient, other in parts:
                if other != operand:
                    part = sign * other_coefficient * (low[other] if sign * other_coefficient > 0 else high[other])
                    rest += part
                    rest_size += abs(part)
            if rest_size == INF:
                return
        bound = (cap - rest + error * (rest_size + abs(cap))) / coefficient
        if coefficient > 0:
            box.at_most(operand, bound, node)
        else:
            box.at_least(operand, bound, node)


def _product(box: Box, node: int) -> None:
    low, high = box.low, box.high
    a, b = box.graph.operands[node]
    least, most = multiply(low[a], high[a], low[b], high[b])
    if least > low[node]:
        box.at_least(node, least, node)
    if most < high[node]:
        box.at_most(node, most, node)
    if low[node] > least or high[node] < most:
        least, most = cofactor(low[node], high[node], low[b], high[b], low[a], high[a])
        box.narrow(a, least, most, node)
        least, most = cofactor(low[node], high[node], low[a], high[a], low[b], high[b])
        box.narrow(b, least, most, node)


def _curve(box: Box, node: int) -> None:
    low, high = box.low, box.high
    operands, curve = box.graph.operands[node], box.graph.curves[node]
    x = operands[0]
    least, most = curve.image(low[x], high[x])
    if len(operands) > 1 and not low[operands[1]]:
        # Where the guard fails, the node is 0 and says nothing of its operand.
        possible = high[operands[1]] and least <= most
        box.narrow(node, min(least, 0.0) if possible else 0.0, max(most, 0.0) if possible else 0.0, node)
        return
    box.narrow(node, least, most, node)
    if low[node] > least or high[node] < most:
        least, most = curve.preimage(low[node], high[node], low[x], high[x])
        box.narrow(x, least, most, node)


def _map(box: Box, node: int) -> None:
    low, high, (x, y) = box.low, box.high, box.graph.operands[node]
    surface = box.graph.surfaces[node]
    vertices = surface.vertices((low[x], high[x]), (low[y], high[y]))
    least, most = surface.image(vertices)
    box.narrow(node, least, most, node)
    if low[node] > least or high[node] < most:
        for operand, (first, last) in zip((x, y), maps.preimage(vertices, low[node], high[node]), strict=True):
            box.narrow(operand, first, last, node)


def _largest(box: Box, node: int) -> None:
    low, high, operands = box.low, box.high, box.graph.operands[node]
    box.narrow(node, max([low[x] for x in operands]), max([high[x] for x in operands]), node)
    for operand in operands:
        box.at_most(operand, high[node], node)
    able = [operand for operand in operands if high[operand] >= low[node]]
    if len(able) == 1:
        box.at_least(able[0], low[node], node)


def _branch(box: Box, node: int) -> None:
    low, high = box.low, box.high
    condition, then, otherwise = box.graph.operands[node]
    if low[then] > high[node] or high[then] < low[node]:
        box.at_most(condition, 0.0, node)
    if low[otherwise] > high[node] or high[otherwise] < low[node]:
        box.at_least(condition, 1.0, node)
    if low[condition] < high[condition]:
        box.narrow(node, min(low[then], low[otherwise]), max(high[then], high[otherwise]), node)
    else:
        taken = then if low[condition] else otherwise
        box.narrow(node, low[taken], high[taken], node)
        box.narrow(taken, low[node], high[node], node)


def _comparison(box: Box, node: int) -> None:
    low, high = box.low, box.high
    surely_lower, lower_reaches, upper_reaches, surely_upper, lower_truth, _, _ = box.graph.thresholds[node]
    x = box.graph.operands[node][0]
    if high[x] <= surely_lower:
        box.narrow(node, lower_truth, lower_truth, node)
    elif low[x] >= surely_upper:
        box.narrow(node, 1.0 - lower_truth, 1.0 - lower_truth, node)
    elif low[node] == high[node]:
        if low[node] == lower_truth:
            box.at_most(x, lower_reaches, node)
        else:
            box.at_least(x, upper_reaches, node)


def _size(box: Box, node: int) -> Interval:
    low, high = box.low[node], box.high[node]
    return max(low, -high, 0.0), max(-low, high)


def _equality(box: Box, node: int) -> None:
    graph = box.graph
    gap = graph.operands[node][0]
    (narrowest, widest), parts = graph.bands[node]
    allowances = []
    for weight, operand in parts:
        least, most = multiply(*weight, *_size(box, operand))
        narrowest = max(narrowest, least)
        allowances.append(most)
    if allowances:
        index = allowances.index(max(allowances))
        allowances[index] = min(allowances[index], _own_allowance(box, gap, parts[index][0][1], parts[index][1]))
        widest = max(widest, *allowances)
    least, most = _size(box, gap)
    if most <= narrowest:
        box.at_least(node, 1.0, node)
    elif least > widest:
        box.at_most(node, 0.0, node)
    elif box.low[node]:
        box.narrow(gap, -widest, widest, node)
    elif not box.high[node] and graph.whole[gap] and least == 0:
        # Two whole numbers that differ do so by at least 1.
        box.narrow(gap, 1.0 if box.low[gap] == 0 else -INF, -1.0 if box.high[gap] == 0 else INF, node)


def _own_allowance(box: Box, gap: int, weight: float, operand: int) -> float:
    """The most that `weight * abs(x)` can be while it covers the gap `c x + rest`, even if x is unbounded.

    From abs(c x) - abs(rest) <= abs(gap) <= weight abs(x) follows abs(x) <= abs(rest) / (abs(c) - weight).
    """
    (least, most), parts, error = box.graph.linears[gap]
    own, rest = 0.0, max(-least, most)
    for coefficient, other in parts:
        if other == operand:
            own = down(abs(coefficient))
        else:
            rest += abs(coefficient) * _size(box, other)[1]
    return (
        up(weight / (own - weight) * rest, error + 2 * ROUNDING) if own > 2 * weight and weight > 1e-50 * own else INF
    )


def _junction(box: Box, node: int, decisive: float) -> None:
    """`any` is decided by one true part, and `all` by one false part."""
    low, high, neutral = box.low, box.high, 1.0 - decisive
    unknown = []
    for part in box.graph.operands[node]:
        if low[part] < high[part]:
            unknown.append(part)
        elif low[part] == decisive:
            box.narrow(node, decisive, decisive, node)
            return
    if not unknown:
        box.narrow(node, neutral, neutral, node)
    elif low[node] == high[node] and (low[node] == neutral or len(unknown) == 1):
        for part in unknown:
            box.narrow(part, low[node], low[node], node)


def _negation(box: Box, node: int) -> None:
    operand = box.graph.operands[node][0]
    box.narrow(node, 1.0 - box.high[operand], 1.0 - box.low[operand], node)
    box.narrow(operand, 1.0 - box.high[node], 1.0 - box.low[node], node)


_RULES: Mapping[str, Callable[[Box, int], None]] = {
    "variable": _variable,
    "pi": _pi,
    "sum": _sum,
    "product": _product,
    "map": _map,
    "max": _largest,
    "if": _branch,
    "within": _equality,
    "all": lambda box, node: _junction(box, node, 0.0),
    "any": lambda box, node: _junction(box, node, 1.0),
    "not": _negation,
    **dict.fromkeys(COMPARISONS, _comparison),
    **dict.fromkeys(CURVES, _curve),
}
