"""Exact algebra on sums of monomials: the normal form in which formulas enter the graph.

Like terms are collected and like factors merged, but a product of sums is not expanded. These identities hold
wherever the formula is defined; `lowering` keeps the conditions for that. The proof checker reaches the same form
by its own code, so a change here is a change of the certificate format.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable
from fractions import Fraction

from workbench.formulas.tree import MIRRORED
from workbench.proofs.terms import Rational
from workbench.solver.terms.graph import Graph

Monomial = tuple[tuple[int, Rational], ...]
"""Nodes in order, each with its exponent."""
Parts = tuple[tuple[int, Rational], ...]
"""Nodes in order, each with its coefficient."""
Polynomial = dict[Monomial, Rational]
"""Coefficients, none of them zero. A polynomial is never changed once it is returned."""

LONGEST_COEFFICIENT = 2000
"""In bits. Beyond it a number stays a node of its own, so that repeated squaring cannot exhaust memory."""

_HOLDS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def constant(number: Rational) -> Polynomial:
    return {(): number.numerator if number.denominator == 1 else number} if number else {}


def single(node: int) -> Polynomial:
    return {((node, 1),): 1}


def as_number(value: Polynomial) -> Rational | None:
    if not value:
        return 0
    return value.get(()) if len(value) == 1 else None


def scaled(value: Polynomial, factor: Rational) -> Polynomial:
    if factor == 1:
        return value
    return {monomial: c * factor for monomial, c in value.items()} if factor else {}


def added(parts: Iterable[tuple[int, Polynomial]]) -> Polynomial:
    total: Polynomial = {}
    for sign, part in parts:
        for monomial, coefficient in part.items():
            signed = coefficient if sign > 0 else -coefficient
            if monomial not in total:
                total[monomial] = signed
            elif collected := total[monomial] + signed:
                total[monomial] = collected
            else:
                del total[monomial]
    return total


def _divided(number: Rational, divisor: Rational) -> Rational:
    if divisor == 1:
        return number
    return -number if divisor == -1 else Fraction(number, divisor)


def _merged(factors: Iterable[tuple[int, Rational]]) -> Monomial:
    exponents: dict[int, Rational] = {}
    for node, exponent in factors:
        exponents[node] = exponents[node] + exponent if node in exponents else exponent
    return tuple(sorted([item for item in exponents.items() if item[1]]))


class Algebra:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.pi = graph.add("pi")
        self.true = graph.add("all")
        self.false = graph.add("any")

    def times_pi(self, value: Polynomial, power: Rational) -> Polynomial:
        if not power:
            return value
        return {_merged((*monomial, (self.pi, power))): c for monomial, c in value.items()}

    def product(self, factors: Iterable[tuple[Polynomial, int]]) -> Polynomial:
        """Of factors raised to whole powers. A division by the number zero gives zero."""
        coefficient: Rational = 1
        others = []
        for factor, power in factors:
            if not factor:
                return {}
            if len(factor) == 1 and () in factor and _fits(coefficient, factor[()], power):
                coefficient = _times_power(coefficient, factor[()], power)
            else:
                others.append((factor, power))
        if len(others) == 1 and others[0][1] == 1 and all(_fits(coefficient, c, 1) for c in others[0][0].values()):
            return scaled(others[0][0], coefficient)
        bases: list[tuple[int, Rational]] = []
        for factor, power in others:
            scale, monomial = self.factored(factor)
            if _fits(coefficient, scale, power):
                coefficient = _times_power(coefficient, scale, power)
            else:
                bases.append((self.node(constant(scale)), power))
            bases += [(node, exponent * power) for node, exponent in monomial]
        return {_merged(bases): coefficient}

    def factored(self, value: Polynomial) -> tuple[Rational, Monomial]:
        """A value other than zero, as a number times a monomial. A sum becomes a node with first coefficient 1."""
        if len(value) == 1:
            [(monomial, coefficient)] = value.items()
            return coefficient, monomial
        pi_power = self.shared_pi(value)
        offset, parts = self._parts(self.times_pi(value, -pi_power))
        lead = parts[0][1] if parts else 1
        return lead, _merged(((self._sum(offset, parts, lead), 1), (self.pi, pi_power)))

    def node(self, value: Polynomial) -> int:
        offset, parts = self._parts(value)
        return self._sum(offset, parts, 1)

    def sum_node(self, value: Polynomial) -> int:
        """Like `node`, but a term of the kind `sum` even where it has one part."""
        offset, parts = self._parts(value)
        return self.graph.add("sum", tuple([node for node, _ in parts]), (offset, *[c for _, c in parts]))

    def compare(self, value: Polynomial, relation: str) -> int:
        """The condition `value relation 0`."""
        offset, parts = self._parts(self.times_pi(value, -self.shared_pi(value)))
        if not parts:
            return self.true if _HOLDS[relation](offset, 0) else self.false
        lead = parts[0][1]
        relation = relation if lead > 0 else MIRRORED[relation]
        return self.graph.add(relation, (self._sum(0, parts, lead),), (_divided(-offset, lead),))

    def domain(self, node: int, exponent: Rational) -> int:
        """The condition under which a node can be raised to a power."""
        if exponent.denominator > 1:
            return self.graph.add(">=" if exponent > 0 else ">", (node,), (0,))
        if exponent > 0:
            return self.true
        return self.any_of((self.graph.add("<", (node,), (0,)), self.graph.add(">", (node,), (0,))))

    def all_of(self, conditions: Iterable[int]) -> int:
        return self._join("all", conditions, self.true, self.false)

    def any_of(self, conditions: Iterable[int]) -> int:
        return self._join("any", conditions, self.false, self.true)

    def monomial_node(self, monomial: Monomial) -> int:
        graph = self.graph
        if len(monomial) == 1:
            node, exponent = monomial[0]
            return node if exponent == 1 else self._power(node, exponent)
        # Constants come last, so that products of the same variables are shared.
        first, *rest = sorted(monomial, key=lambda factor: graph.constant[factor[0]])
        node = self._power(*first)
        for factor in rest:
            node = graph.add("product", (node, self._power(*factor)))
        return node

    def _power(self, node: int, exponent: Rational) -> int:
        if exponent == 1:
            return node
        guard = self.domain(node, exponent)
        return self.graph.add("power", (node,) if guard == self.true else (node, guard), (exponent,))

    def _join(self, kind: str, conditions: Iterable[int], neutral: int, decisive: int) -> int:
        parts = set(conditions)
        parts.discard(neutral)
        if decisive in parts:
            return decisive
        if len(parts) > 1:
            return self.graph.add(kind, tuple(sorted(parts)))
        return parts.pop() if parts else neutral

    def shared_pi(self, *values: Polynomial) -> Rational:
        """The power of pi that every term has. Pi is the first node, so it leads any monomial that it is in."""
        powers = {m[0][1] if m and m[0][0] == self.pi else 0 for value in values for m in value}
        return powers.pop() if len(powers) == 1 else 0

    def _parts(self, value: Polynomial) -> tuple[Rational, Parts]:
        parts = {self.monomial_node(m): c for m, c in value.items() if m}
        if len(parts) + (() in value) < len(value):
            # Two monomials can be one node, as x^2 and sqrt(x^2)^2 are.
            return value.get((), 0), _merged([(self.monomial_node(m), c) for m, c in value.items() if m])
        return value.get((), 0), tuple(sorted(parts.items()))

    def _sum(self, offset: Rational, parts: Parts, divisor: Rational) -> int:
        if len(parts) == 1 and not offset and parts[0][1] == divisor:
            return parts[0][0]
        numbers = (_divided(offset, divisor), *[_divided(c, divisor) for _, c in parts])
        return self.graph.add("sum", tuple([node for node, _ in parts]), numbers)


def _bits(number: Rational) -> int:
    return (abs(number.numerator) * number.denominator).bit_length() - 1


def _fits(coefficient: Rational, factor: Rational, power: int) -> bool:
    return _bits(coefficient) + _bits(factor) * abs(power) <= LONGEST_COEFFICIENT


def _times_power(coefficient: Rational, factor: Rational, power: int) -> Rational:
    if factor == 1:
        return coefficient
    raised = factor if abs(power) == 1 else factor ** abs(power)
    if power < 0:
        return _divided(coefficient, raised)
    return raised if coefficient == 1 else coefficient * raised
