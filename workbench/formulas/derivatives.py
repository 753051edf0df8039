"""Differentiate a formula, into another that every evaluator, the solver and the checker accept.

The result is in SI units and is not unit-checked. At a corner it is the derivative on one side, and a step has none.
It shares subtrees with the formula, and is undefined where the slope is infinite, as that of `sqrt(x)` is at 0.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from workbench.formulas import tree
from workbench.formulas.built_in_formulas import expanded, filled
from workbench.formulas.functions import FUNCTIONS
from workbench.formulas.tree import Call, Compare, Expression, If, Number, Power, Product, Sum

Slope = Expression | None
"""None is identically zero."""

_ZERO, _ONE = Number(Fraction(0)), Number(Fraction(1))


def derivative(node: Expression, of_name: Callable[[str], Slope]) -> Slope:
    """The derivative of a checked value, given that of each name. None, here and from `of_name`, is zero."""
    return _Differentiation(of_name).of(node)


class _Differentiation:
    def __init__(self, of_name: Callable[[str], Slope]) -> None:
        self._of_name = of_name
        self._found: dict[int, tuple[Expression, Slope]] = {}

    def of(self, node: Expression) -> Slope:
        if id(node) not in self._found:
            self._found[id(node)] = node, self._derive(node)
        return self._found[id(node)][1]

    def _derive(self, node: Expression) -> Slope:
        match node:
            case tree.Name(name):
                return self._of_name(name)
            case Number() | tree.Pi() | tree.Attribute():
                return None
            case tree.Negate(operand):
                return _total([(self.of(operand), -1)])
            case Sum(terms, signs):
                return _total(zip(map(self.of, terms), signs, strict=True))
            case Product(factors, powers):
                return _total((self._through(node, index), powers[index]) for index in range(len(factors)))
            case Power():
                return self._power(node)
            case If(condition, then, otherwise):
                return _either(condition, self.of(then), self.of(otherwise))
            case Call():
                return self._call(node)
            case tree.Lookup(table, arguments):
                moving = [(number, slope) for number, x in enumerate(arguments) if (slope := self.of(x))]
                slopes = [(table.slopes[number], slope) for number, slope in moving]
                return _total((_times(slope, tree.Lookup(along, arguments)), 1) for along, slope in slopes if along)
        raise TypeError("a condition has no derivative")

    def _through(self, node: Product, index: int) -> Slope:
        """The size of a product's change through one factor. Nothing is divided by a factor that may be 0."""
        if (slope := self.of(node.factors[index])) is None:
            return None
        pairs = list(zip(node.factors, node.powers, strict=True))
        pairs[index : index + 1] = [pairs[index]] * 2 if node.powers[index] < 0 else []
        return _times(slope, Product(*zip(*pairs, strict=True))) if pairs else slope

    def _power(self, node: Power) -> Slope:
        base, exponent = node.base, node.exponent
        if isinstance(exponent, Number) and not exponent.unit.text:
            if exponent.value in (0, 1):
                return self.of(base) if exponent.value else None
            lowered = base if exponent.value == 2 else Power(base, Number(exponent.value - 1))
            return _times(self.of(base), Product((exponent, lowered), (1, 1)))
        by_base = Product((exponent, Power(base, Sum((exponent, _ONE), (1, -1)))), (1, 1))
        by_exponent: Expression = Product((node, Call("ln", (base,))), (1, 1))
        if not isinstance(base, Number) or base.value <= 0:
            # 0 to any positive power is 0.
            by_exponent = If(Compare(">", Call("abs", (base,)), _ZERO), by_exponent, _ZERO)
        return _total([(_times(self.of(base), by_base), 1), (_times(self.of(exponent), by_exponent), 1)])

    def _call(self, node: Call) -> Slope:
        slopes = [self.of(argument) for argument in node.arguments]
        if not any(slopes):
            return None
        if node.function in ("min", "max"):
            return self._extreme(node.function, node.arguments)
        if formulas := FUNCTIONS[node.function].slopes:
            return _total((_times(s, filled(text, node)), 1) for s, text in zip(slopes, formulas, strict=True))
        formula = expanded(node)
        assert formula
        if node.function == "hypot":
            # At the tip of its cone it grows as fast as the point moves.
            return _either(
                Compare(">", node, _ZERO), self.of(formula), Call("hypot", tuple(s or _ZERO for s in slopes))
            )
        return self.of(formula)

    def _extreme(self, function: str, arguments: Sequence[Expression]) -> Slope:
        """By halves, so that the tree stays shallow for a long list."""
        if len(arguments) == 1:
            return self.of(arguments[0])
        halves = arguments[: len(arguments) // 2], arguments[len(arguments) // 2 :]
        first, second = (Call(function, tuple(half)) if half[1:] else half[0] for half in halves)
        leads = Compare(">=" if function == "max" else "<=", first, second)
        return _either(leads, *(self._extreme(function, half) for half in halves))


def _total(terms: Iterable[tuple[Slope, int]]) -> Slope:
    kept = [(term, sign) for term, sign in terms if term]
    if len(kept) == 1:
        return kept[0][0] if kept[0][1] > 0 else tree.Negate(kept[0][0])
    return Sum(*zip(*kept, strict=True)) if kept else None


def _times(slope: Slope, factor: Expression) -> Slope:
    if slope is None or factor == _ZERO:
        return None
    if isinstance(slope, If) and _ZERO in (slope.then, slope.otherwise):
        # Where the inner value is level the factor is not needed, and may have no value: sqrt(max(x, 0)) below 0.
        branches = (None if branch == _ZERO else _times(branch, factor) for branch in (slope.then, slope.otherwise))
        return _either(slope.condition, *branches)
    if slope == _ONE:
        return factor
    if isinstance(factor, Product):
        return Product((slope, *factor.factors), (1, *factor.powers))
    return Product((slope, factor), (1, 1))


def _either(condition: Expression, then: Slope, otherwise: Slope) -> Slope:
    return then if then is otherwise else If(condition, then or _ZERO, otherwise or _ZERO)
