"""The checker's own algebra: formulas as sums of monomials, and those as terms.

A certificate's terms only fix the order in which terms are numbered. A term counts once it has been built here
from the study, so a certificate can neither misstate a constraint nor slip in a term of its own.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import chain

from workbench.proofs.terms import ProofNode, Rational

Pairs = tuple[tuple[int, Rational], ...]
"""Terms in order, each with an exponent or a coefficient."""
Polynomial = dict[Pairs, Rational]

PI = 0
_LONGEST_COEFFICIENT = 2000


def number(value: Rational) -> Polynomial:
    """A constant. Zero is the empty polynomial, since no coefficient is ever 0."""
    return {(): value} if value else {}


def combination(*parts: tuple[Rational, Polynomial]) -> Polynomial:
    """The exact sum of polynomials, each times its factor, without the monomials that cancel."""
    total: defaultdict[Pairs, Rational] = defaultdict(int)
    for factor, part in parts:
        for monomial, coefficient in part.items():
            total[monomial] += factor * coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def with_pi(value: Polynomial, power: Rational) -> Polynomial:
    """The value times pi to this power."""
    return {_collected([(PI, power), *monomial]): coefficient for monomial, coefficient in value.items()}


def without_pi(*values: Polynomial) -> tuple[Rational, list[Polynomial]]:
    """The power of pi that every monomial has, and the values divided by it."""
    powers = {dict(monomial).get(PI, 0) for monomial in chain(*values)}
    power = min(powers) if len(powers) == 1 else 0
    return power, [with_pi(value, -power) for value in values]


def _collected(pairs: Iterable[tuple[int, Rational]]) -> Pairs:
    total: defaultdict[int, Rational] = defaultdict(int)
    for term, amount in pairs:
        total[term] += amount
    return tuple((term, total[term]) for term in sorted(total) if total[term])


def _affordable(coefficient: Rational, factor: Rational, power: int) -> bool:
    first, second = (abs(n.numerator * n.denominator).bit_length() - 1 for n in (coefficient, factor))
    return first + second * abs(power) <= _LONGEST_COEFFICIENT


class TermTable:
    """Numbers the terms that are built from a study, in a certificate's order where it lists them.

    Raises ValueError unless the first term is pi.
    """

    def __init__(self, suggested: Sequence[ProofNode]) -> None:
        self.terms = list(suggested)
        self._positions = {term: position for position, term in reversed(list(enumerate(suggested)))}
        """The first of equal terms, since a sum that a certificate defines may repeat one of the study's."""
        self.variable_free: dict[int, bool] = {}
        """For each term built from the study, whether it is a constant."""
        if self.term("pi") != PI:
            raise ValueError("the first term is not pi")

    def term(self, kind: str, operands: Sequence[int] = (), numbers: Sequence[Rational] = (), name: str = "") -> int:
        """The position of this term, which now counts as built from the study. One that is not listed is added last."""
        term = ProofNode(kind, tuple(operands), tuple(numbers), name)
        position = self._positions.setdefault(term, len(self.terms))
        if position == len(self.terms):
            self.terms.append(term)
        self.variable_free[position] = not name and all(self.variable_free[operand] for operand in operands)
        return position

    def junction(self, kind: str, *conditions: int) -> int:
        """An empty `all` is true, and an empty `any` is false."""
        parts = sorted(set(conditions) - {self.term(kind)})
        if (decisive := self.term("any" if kind == "all" else "all")) in parts:
            return decisive
        return parts[0] if len(parts) == 1 else self.term(kind, parts)

    def domain(self, base: int, exponent: Rational) -> int:
        """The condition under which `base^exponent` has a value."""
        if exponent.denominator > 1:
            return self.term(">" if exponent < 0 else ">=", [base], [0])
        return self.junction("any", *[self.term(r, [base], [0]) for r in "<>"]) if exponent < 0 else self.term("all")

    def monomial(self, factors: Pairs) -> int:
        """The term for a product of one or more powers, each guarded by its domain. Constants come last."""
        powers = []
        for base, exponent in sorted(factors, key=lambda factor: (self.variable_free[factor[0]], factor[0])):
            guards = [] if exponent > 0 and exponent.denominator == 1 else [self.domain(base, exponent)]
            powers.append(base if exponent == 1 else self.term("power", [base, *guards], [exponent]))
        while powers[1:]:
            powers[:2] = [self.term("product", powers[:2])]
        return powers[0]

    def parts(self, value: Polynomial) -> Pairs:
        """The term and coefficient of each monomial but the constant one, in order of position."""
        return _collected((self.monomial(monomial), c) for monomial, c in value.items() if monomial)

    def of(self, value: Polynomial, always_sum: bool = False) -> int:
        """The term that has this value. A lone monomial with coefficient 1 is its own term, unless `always_sum`."""
        parts = self.parts(value)
        if [c for _, c in parts] == [1] and () not in value and not always_sum:
            return parts[0][0]
        return self.term("sum", [term for term, _ in parts], [value.get((), 0), *[c for _, c in parts]])

    def comparison(self, value: Polynomial, relation: str) -> int:
        """The condition that a value compares so with zero. Multiples of one value share the term that is compared."""
        [value] = without_pi(value)[1]
        offset, parts = value.get((), 0), self.parts(value)
        if not parts:
            holds = "=" in relation if offset == 0 else (offset < 0) == ("<" in relation)
            return self.term("all" if holds else "any")
        lead = Fraction(parts[0][1])
        relation = relation if lead > 0 else relation.translate(str.maketrans("<>", "><"))
        return self.term(
            relation, [self.of(combination((1 / lead, value), (-1 / lead, number(offset))))], [-offset / lead]
        )

    def factors(self, value: Polynomial) -> tuple[Rational, Pairs]:
        """A value other than zero, as a number times a monomial."""
        if len(value) == 1:
            return next((coefficient, monomial) for monomial, coefficient in value.items())
        pi_power, [value] = without_pi(value)
        lead = next((Fraction(c) for _, c in self.parts(value)), Fraction(1))
        return lead, _collected([(PI, pi_power), (self.of(combination((1 / lead, value))), 1)])

    def product(self, factors: Iterable[tuple[Polynomial, int]]) -> Polynomial:
        """Of whole powers. It is zero if a factor is, even one that divides: that case is undefined anyway."""
        coefficient, rest = Fraction(1), []
        for factor, power in factors:
            if not factor:
                return {}
            if factor.keys() == {()} and _affordable(coefficient, factor[()], power):
                coefficient *= Fraction(factor[()]) ** power
            else:
                rest.append((factor, power))
        if [power for _, power in rest] == [1] and all(_affordable(coefficient, c, 1) for c in rest[0][0].values()):
            return combination((coefficient, rest[0][0]))
        bases: list[tuple[int, Rational]] = []
        for factor, power in rest:
            lead, monomial = self.factors(factor)
            bases += [(base, exponent * power) for base, exponent in monomial]
            if _affordable(coefficient, lead, power):
                coefficient *= Fraction(lead) ** power
            else:
                bases.append((self.of(number(lead)), power))
        return {_collected(bases): coefficient}
