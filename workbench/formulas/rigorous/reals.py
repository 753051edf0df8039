"""Real numbers held exactly where possible (a rational, times a power of pi), and otherwise as Arb balls.

A ball always holds the true value. Its radius depends on Arb's precision at the time: see `exact.precision`.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from flint import arb, fmpq

from workbench.formulas.functions import BuiltIn
from workbench.formulas.quantity import Unit

Rational: TypeAlias = Any
Ball: TypeAlias = Any
Real: TypeAlias = Any
"""An `fmpq`, a `PiMultiple` or an `arb`. python-flint's stubs do not cover mixed arithmetic."""

# Past this size a rational becomes a ball, so that no formula can make the arithmetic slow.
_MAX_BITS = 20_000
ZERO, UNITY = fmpq(0), fmpq(1)
_SINES = {0: ZERO, 1: fmpq(1, 2), 3: UNITY, 5: fmpq(1, 2), 6: ZERO, 7: fmpq(-1, 2), 9: -UNITY, 11: fmpq(-1, 2)}


@dataclass(frozen=True, slots=True)
class PiMultiple:
    """`share * pi**power`, with neither of them 0. It keeps angles in degrees exact."""

    share: Rational
    power: int


def rational(value: Fraction) -> Rational:
    """The same number exactly, as FLINT holds it."""
    return fmpq(*value.as_integer_ratio())


def in_si(number: Fraction, unit: Unit) -> Real:
    """A number in this unit as an exact value in SI, offset included."""
    value = rational(number)
    if not unit.text:
        return value
    value *= rational(unit.factor)
    return value + rational(unit.offset) if unit.offset else times_pi(value, unit.pi_power)


def from_si(value: Real, unit: Unit) -> Real:
    """An SI value as a number in this unit, offset included. It is exact, or else a ball around it."""
    if not unit.text:
        return value
    return multiply(add(value, rational(-unit.offset)), times_pi(1 / rational(unit.factor), -unit.pi_power))


def times_pi(share: Rational, power: int) -> Real:
    """`share * pi**power` exactly: a plain rational if either is 0."""
    return PiMultiple(share, power) if power and share else share


def ball(value: Real) -> Ball:
    """A ball that holds the value, at the present precision."""
    if type(value) is PiMultiple:
        return arb(value.share) * arb.pi() ** value.power
    return arb(value)


def is_zero(value: Real) -> bool:
    """True only for the exact 0, and never for a ball."""
    return type(value) is fmpq and not value


def add(first: Real, second: Real) -> Real:
    """Exact for rationals and for multiples of the same power of pi, unless they grow too long. Otherwise a ball."""
    if type(first) is fmpq and type(second) is fmpq:
        return _bounded(first + second)
    if is_zero(first) or is_zero(second):
        return second if is_zero(first) else first
    if type(first) is PiMultiple and type(second) is PiMultiple and first.power == second.power:
        return _bounded_multiple(first.share + second.share, first.power)
    return ball(first) + ball(second)


def negate(value: Real) -> Real:
    """Minus the value, which is exact if the value is."""
    return PiMultiple(-value.share, value.power) if type(value) is PiMultiple else -value


def multiply(first: Real, second: Real) -> Real:
    """Exact unless a factor is a ball or the result grows too long. An exact 0 times anything is exactly 0."""
    if type(first) is fmpq and type(second) is fmpq:
        return _bounded(first * second)
    if is_zero(first) or is_zero(second):
        return ZERO
    if type(first) is arb or type(second) is arb:
        return ball(first) * ball(second)
    (share, power), (other_share, other_power) = _parts(first), _parts(second)
    return _bounded_multiple(share * other_share, power + other_power)


def whole_power(base: Real, exponent: int) -> Real:
    """The caller has ruled out 0 to a negative power."""
    if type(base) is not arb:
        share, power = _parts(base)
        if share.height_bits() * abs(exponent) <= _MAX_BITS:
            return times_pi(share**exponent, power * exponent)
        if not power and abs(share) in (0, 1):
            return share if exponent % 2 else abs(share)
    return ball(base) ** exponent


def exact_root(value: Real, degree: int) -> Rational | None:
    """The root of a positive rational, if that is rational too."""
    if type(value) is not fmpq or degree > _MAX_BITS:
        return None
    root = fmpq(value.p.root(degree), value.q.root(degree))
    return root if root**degree == value else None


def exact_function(function: BuiltIn, argument: Real) -> Real | None:
    """The value of a function at the arguments where it is known to be rational."""
    angle = function.trend == "wave" and type(argument) is PiMultiple and argument.power == 1
    if angle and (sixths := argument.share * 6).q == 1:
        return _SINES.get((int(sixths.p) + (3 if function.name == "cos" else 0)) % 12)
    if function.name == "tan" and type(argument) is PiMultiple and argument.power == 1:
        quarters = argument.share * 4
        return {0: ZERO, 1: UNITY, 3: -UNITY}.get(int(quarters.p) % 4) if quarters.q == 1 else None
    if type(argument) is fmpq and argument.q == 1 and int(argument.p) in function.rational:
        return fmpq(function.rational[int(argument.p)])
    return exact_root(argument, 2) if function.name == "sqrt" else None


def sign(value: Real) -> int | None:
    """None if the value is a ball that does not settle it."""
    if type(value) is arb:
        return 1 if value > 0 else -1 if value < 0 else 0 if value.is_zero() else None
    share = _parts(value)[0]
    return 0 if not share else 1 if share > ZERO else -1


def to_float(value: Real) -> float:
    """A float near the value, or near a ball's middle: for showing and searching, never for a verdict."""
    return float(ball(value).mid())


def to_fraction(value: Real) -> Fraction:
    """Exact for a rational, and otherwise the nearest float."""
    return Fraction(int(value.p), int(value.q)) if type(value) is fmpq else Fraction(to_float(value))


def _parts(value: Real) -> tuple[Rational, int]:
    return (value.share, value.power) if type(value) is PiMultiple else (value, 0)


def _bounded(value: Rational) -> Real:
    return value if value.height_bits() <= _MAX_BITS else arb(value)


def _bounded_multiple(share: Rational, power: int) -> Real:
    value = times_pi(share, power)
    return value if share.height_bits() <= _MAX_BITS and abs(power) <= _MAX_BITS else ball(value)
