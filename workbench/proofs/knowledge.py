"""What is known of each term in one branch of a proof, and the rules by which more can be known.

At every design in the branch that meets the conditions, each term's value lies in its span. No rule can break
that, whatever a certificate asks for: a step that does not apply narrows nothing.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property

from flint import arb

from workbench.proofs import functions, maps, spans
from workbench.proofs.spans import ALL, NEGATED, Span, add, beyond, closed, hull, meet, negate, point, scale, size
from workbench.proofs.terms import COMPARISONS, CONDITIONS, CURVES, ProofNode, Rational, absolute, angle_of_tangent
from workbench.study.model import Variable

TRUE, FALSE, EITHER = point(1), point(0), closed(0, 1)
_MOST_CASES = 100_000


class Contradiction(Exception):
    """The branch holds no design."""


class Knowledge:
    """A span for each term, in `spans`. At first only the variables' ranges are known, and that conditions are 0 or 1.

    `learn`, `narrow` and `shave` never widen a span, and raise Contradiction where one would become empty.
    """

    def __init__(self, terms: Sequence[ProofNode], variables: Mapping[str, Variable]) -> None:
        self.terms, self._variables = terms, variables
        self.spans: list[Span] = []
        self._whole: list[bool] = []
        self._cases: dict[tuple[int, tuple[int, ...], Rational], dict[int, Span]] = {}
        for kind, operands, numbers, name in terms:
            variable = variables.get(name) if kind == "variable" else None
            self.spans.append(
                closed(variable.low, variable.high) if variable else EITHER if kind in CONDITIONS else ALL
            )
            if kind in ("sum", "product"):
                self._whole.append(all(self._whole[x] for x in operands) and all(n.denominator == 1 for n in numbers))
            else:
                self._whole.append(variable.integer if variable else kind == "floor" or kind in CONDITIONS)

    def learn(self, term: int, span: Span) -> None:
        """Keep only the part of a term's span that lies in this one, which the caller vouches for.

        Long ends are first rounded outward. The result shrinks to the whole numbers or choices that the term can take.
        """
        narrowed = self._possible(term, spans.shortened(span))
        if narrowed.empty:
            raise Contradiction
        self.spans[term] = narrowed

    def _possible(self, term: int, span: Span) -> Span:
        """The part of a span that a term could be in, from the first value that it can take to the last."""
        span = meet(span, self.spans[term])
        if self.terms[term].kind == "variable" and (choices := self._variables[self.terms[term].name].choices):
            return hull(*[meet(point(choice), span) for choice in choices])
        return spans.whole_numbers(span) if self._whole[term] else span

    def narrow(self, term: int, target: int) -> None:
        """Use a term's definition on the term itself, or on one of its operands."""
        definition = self.terms[term]
        known = [self.spans[operand] for operand in definition.operands]
        if target == term:
            self.learn(term, self._value(definition, known))
            if (angle := angle_of_tangent(self.terms, term)) is not None:
                self.learn(term, functions.tangents(self.spans[angle]))
        elif target in definition.operands:
            self.learn(target, self._operand(definition, self.spans[term], known, definition.operands.index(target)))

    def shave(self, term: int, target: int, above: bool, limit: Rational) -> None:
        """Rule out an operand's values beyond a limit, and the limit too if possible, by trying them."""
        definition = self.terms[term]
        for relation in (">=", ">") if above else ("<=", "<"):
            # Each side of zero is tried by itself, since a pole or a change of sign would spoil the enclosure.
            slices = [self._possible(target, meet(beyond(relation, limit), beyond(half, 0))) for half in ("<=", ">")]
            trials = [[s if x == target else self.spans[x] for x in definition.operands] for s in slices if not s.empty]
            if all(meet(self._value(definition, trial), self.spans[term]).empty for trial in trials):
                self.learn(target, beyond(NEGATED[relation], limit))
                return

    def cases(self, term: int, others: tuple[int, ...]) -> list[dict[int, Span]] | None:
        """For each value left to a discrete variable, the others' spans from that alone. None if there are too many."""
        if self.terms[term].kind != "variable":
            return None
        span, variable = self.spans[term], self._variables[self.terms[term].name]
        if variable.choices:
            return [self._case(term, others, c) for c in variable.choices if spans.inside(point(c), span)]
        if variable.integer and span.high[0] - span.low[0] < _MOST_CASES:
            whole = range(math.ceil(span.low[0]), math.floor(span.high[0]) + 1)
            return [self._case(term, others, value) for value in whole]
        return None

    def _case(self, term: int, others: tuple[int, ...], value: Rational) -> dict[int, Span]:
        if (term, others, value) not in self._cases:
            found = self._cases[term, others, value] = {term: point(value)}
            for other in filter(lambda other: other not in found, others):
                span = self._at_first._value(self.terms[other], [found.get(x, ALL) for x in self.terms[other].operands])
                found[other] = ALL if span.empty else spans.shortened(span)
        return self._cases[term, others, value]

    @cached_property
    def _at_first(self) -> Knowledge:
        """It knows nothing of the branch, so what it works out holds in all of them."""
        return Knowledge(self.terms, self._variables)

    def _value(self, term: ProofNode, known: Sequence[Span]) -> Span:
        kind, numbers = term.kind, term.numbers
        if kind in CURVES:
            guard = known[1] if known[1:] else TRUE
            return _chosen(guard, functions.image(term, known[0]), point(0))
        if kind in COMPARISONS:
            holds = beyond(kind, numbers[0])
            return TRUE if spans.inside(known[0], holds) else FALSE if meet(known[0], holds).empty else EITHER
        match kind:
            case "pi":
                return functions.enclosed(arb.pi)
            case "sum":
                return add(point(numbers[0]), *map(scale, numbers[1:], known))
            case "product":
                return spans.multiply(*known)
            case "map":
                return maps.less_plane(term, known[0], known[1])
            case "max" | "any":
                return spans.largest(*known) if known else FALSE
            case "all":
                return negate(spans.largest(negate(TRUE), *map(negate, known)))
            case "not":
                return add(TRUE, negate(known[0]))
            case "if":
                return _chosen(*known)
            case "within":
                gap, tolerance = size(known[0]), self._tolerance(term, known)
                return TRUE if gap.high[0] <= tolerance.low[0] else FALSE if gap.low > tolerance.high else EITHER
        return ALL

    def _operand(self, term: ProofNode, own: Span, known: Sequence[Span], index: int) -> Span:
        kind, numbers, others = term.kind, term.numbers, [*known[:index], *known[index + 1 :]]
        if kind in COMPARISONS and own != EITHER:
            return beyond(kind if own == TRUE else NEGATED[kind], numbers[0])
        match kind:
            case "sum":
                rest = add(point(numbers[0]), *map(scale, numbers[1 : index + 1] + numbers[index + 2 :], others))
                return scale(1 / Fraction(numbers[index + 1]), add(own, negate(rest)))
            case "max" | "any":
                # It is at most the largest, and is the largest if no other can be.
                return own if all(other.high < own.low for other in others) else Span(ALL.low, own.high)
            case "all":
                return own if all(other == TRUE for other in others) else Span(own.low, ALL.high)
            case "not":
                return add(TRUE, negate(own))
            case "if" if index == 0:
                return hull(
                    *[truth for truth, value in ((TRUE, known[1]), (FALSE, known[2])) if not meet(value, own).empty]
                )
            case "if" if known[0] == (TRUE if index == 1 else FALSE) or (term.operands[1] == term.operands[2]):
                return own
            case "within" if index == 0 and own == TRUE:
                widest = Span((0, 0), self._tolerance(term, known).high)
                return hull(negate(widest), widest)
            case "within" if index == 0 and own == FALSE:
                return hull(meet(known[0], beyond("<", 0)), meet(known[0], beyond(">", 0)))
        return ALL

    def _tolerance(self, term: ProofNode, known: Sequence[Span]) -> Span:
        """Its low end is at most an equality's tolerance, and its high end at least the gap wherever that is within."""
        gap = self.terms[term.operands[0]]
        coefficients = dict(zip(gap.operands, gap.numbers[1:], strict=True))
        allowances = [point(term.numbers[0])]
        for weight, x, span in zip(term.numbers[1:], term.operands[1:], known[1:], strict=True):
            allowance = scale(weight, size(span))
            if (excess := absolute(coefficients.get(x, 0)) - weight) > 0:
                # With gap = c x + rest: abs(c x) - abs(rest) <= abs(gap) <= weight abs(x) bounds abs(x).
                rest = add(point(gap.numbers[0]), *[scale(c, self.spans[y]) for y, c in coefficients.items() if y != x])
                allowance = Span(allowance.low, min(allowance.high, scale(Fraction(weight, excess), size(rest)).high))
            allowances.append(allowance)
        return spans.largest(*allowances)


def _chosen(condition: Span, then: Span, otherwise: Span) -> Span:
    return then if condition == TRUE else otherwise if condition == FALSE else hull(then, otherwise)
