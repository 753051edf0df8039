"""The language in which a proof speaks of a study: a list of terms, each built from earlier ones.

Every term has a value at every design. Conditions are worth 1 or 0, and a function that is not defined everywhere
takes a *guard*, the condition for being in its domain, and is worth 0 where that fails.

| Kind | Operands | Numbers | Value |
| --- | --- | --- | --- |
| `variable`, `pi` | | | The named variable's number in its declared unit; π |
| `sum` | x1 … xn | c0 … cn | c0 + c1 x1 + … + cn xn |
| `product`, `max` | a, b; x1 … xn | | a b; the largest |
| `power` | x, and a guard unless p is a natural number | p | x^p |
| `exp`, `log` | x; x, guard | a base above 1, or none for e | base^x; its inverse |
| `sin`, `asin`, `atan` | x; x, guard; x | | sin(π x), asin(x) / π, atan(x) / π |
| `abs`, `floor`, `sinh`, `cosh`, `tanh`, `erf` | x | | |
| `table` | x | inputs, then outputs | Interpolated, and level beyond its ends |
| `map` | x, y | m, n, m inputs x, n inputs y, then outputs by row | Bilinear, and level beyond its edges |
| `if` | condition, a, b | | a if the condition holds, else b |
| `<`, `<=`, `>`, `>=` | x | c | Whether x compares so with c |
| `within` | d, x1 … xn | w0 … wn | Whether abs(d) <= max(w0, w1 abs(x1), …); d is a sum |
| `all`, `any`, `not` | conditions | | |
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

Rational = Fraction | int

COMPARISONS = frozenset({"<", "<=", ">", ">="})
CONDITIONS = COMPARISONS | {"within", "all", "any", "not"}
CURVES = frozenset(
    {"power", "exp", "log", "sin", "asin", "atan", "abs", "floor", "sinh", "cosh", "tanh", "erf", "table"}
)


def absolute(number: Rational) -> Rational:
    """`abs`, whose declared type loses track of a union."""
    return -number if number < 0 else number


class ProofNode(NamedTuple):
    """One row of the table above. `operands` are the positions of earlier terms, and only a variable has a `name`."""

    kind: str
    operands: tuple[int, ...] = ()
    numbers: tuple[Rational, ...] = ()
    name: str = ""


def spelt_out(terms: Sequence[ProofNode], term: int) -> tuple[Rational, list[tuple[int, Rational]]]:
    """A sum's constant and its operands with their coefficients. Any other term is its own only operand."""
    kind, operands, numbers, _ = terms[term]
    return (numbers[0], list(zip(operands, numbers[1:], strict=True))) if kind == "sum" else (0, [(term, 1)])


def angle_of_tangent(terms: Sequence[ProofNode], term: int) -> int | None:
    """The x of a product that is sin(π x) / sin(π (x + 1/2)), which is how a tangent is written."""
    operands = terms[term].operands if terms[term].kind == "product" else ()
    for sine, reciprocal in permutations([terms[x] for x in operands], 2):
        if sine.kind == "sin" and (reciprocal.kind, reciprocal.numbers) == ("power", (-1,)):
            cosine, (offset, parts) = terms[reciprocal.operands[0]], spelt_out(terms, sine.operands[0])
            if cosine.kind == "sin" and spelt_out(terms, cosine.operands[0]) == (offset + Fraction(1, 2), parts):
                return sine.operands[0]
    return None
