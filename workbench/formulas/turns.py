"""`1/min` beside a rotation. It then counts turns, as on a motor's plate, and is read as rpm."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from workbench.formulas import tree
from workbench.formulas.kinds import Kind, Spin, kind_of_unit
from workbench.formulas.quantity import Unit
from workbench.formulas.tree import Expression
from workbench.formulas.unit_text.units import counts_turns, parse_unit

Checked = tuple[Expression, Kind]

# The ways in which a formula turns rpm into rad/s by hand. 9549 and 5252 also give kilowatts and horsepower.
_ANGULAR = (math.pi, 2 * math.pi, math.pi / 30, math.pi / 30_000, math.pi / 16_500, math.pi / 198_000)


def hides_pi(number: Fraction) -> int:
    """1 for a number such as 6.283 or 0.1047, -1 for one such as 0.159 or 9550, and otherwise 0."""
    if not Fraction(1, 10**6) < abs(number) < 10**6:
        return 0
    size = abs(float(number))
    return next((power for power in (1, -1) for known in _ANGULAR if abs(size**power / known - 1) < 1.1e-3), 0)


def side_by_side(operands: Sequence[Checked]) -> Sequence[Checked]:
    """Values that are compared, added or chosen among, with each in `1/min` read as rpm if another is a rotation."""
    if {kind.spin for _, kind in operands} >= {"rotation", "per_minute"}:
        return [_in_rpm(*each) if each[1].spin == "per_minute" else each for each in operands]
    return operands


def in_ratio(operands: Sequence[Checked], powers: Sequence[int]) -> Sequence[Checked]:
    """The factors of a product, likewise if a rotation and a value in `1/min` divide each other."""
    spinning = [power for (_, kind), power in zip(operands, powers, strict=True) if kind.spin]
    if sorted(spinning) == [-1, 1] and not any(_converts(kind) for _, kind in operands):
        return side_by_side(operands)
    return operands


def for_unit(node: Expression, kind: Kind, unit: Unit) -> Checked:
    """A value as a name or a table in `unit` takes it."""
    spins = kind.spin, kind_of_unit(unit).spin
    if spins == ("per_minute", "rotation"):
        return _in_rpm(node, kind)
    if spins == ("rotation", "per_minute"):
        return _by_a_turn(node, -1), kind_of_unit(unit)
    return node, kind


def counted_like(unit: Unit, kind: Kind) -> Unit:
    """The unit, under its own name, resized so that one turn is one cycle where it measures a value of this kind.

    It is for a unit that is written apart from any formula: an equality's tolerance, or a simulator's input.
    """
    if kind.spin == "rotation" and (unit.flavour == "frequency" or counts_turns(unit)):
        return replace(unit, factor=unit.factor * 2, pi_power=unit.pi_power + 1)
    if unit.flavour == "rotation" and (kind.spin == "per_minute" or kind.unit.flavour == "frequency"):
        return replace(unit, factor=unit.factor / 2, pi_power=unit.pi_power - 1)
    return unit


def spin_of_product(factors: Sequence[Kind], powers: Sequence[int]) -> Spin:
    """A speed stays one when it is scaled, as by a gear ratio, unless the scale may be a conversion by 2π."""
    sized = [(kind, power) for kind, power in zip(factors, powers, strict=True) if kind.dimension]
    if len(sized) == 1 and sized[0][1] == 1 and sized[0][0].spin and not any(map(_converts, factors)):
        return sized[0][0].spin
    return ""


def _converts(kind: Kind) -> bool:
    if kind.constant is not None:
        return bool(hides_pi(kind.constant))
    return kind.bare or kind.unit.flavour == "angle"


def _in_rpm(node: Expression, kind: Kind) -> Checked:
    rpm = parse_unit("rpm")
    turned = tree.Number(node.value, rpm, span=node.span) if isinstance(node, tree.Number) else _by_a_turn(node, 1)
    return turned, kind_of_unit(rpm, kind.declared)


def _by_a_turn(node: Expression, power: int) -> Expression:
    return tree.Product((node, tree.Number(Fraction(1), parse_unit("rev"), span=node.span)), (1, power), span=node.span)
