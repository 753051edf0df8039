"""Evaluate formulas at one point, so that every answer is a theorem.

Arithmetic is exact where it can be. Elsewhere it uses Arb balls, and a question that the balls leave open is asked
again at a higher precision. A true tie between irrational values is settled by SymPy, or stays unresolved.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Protocol, TypeVar, cast

from flint import arb, ctx, fmpq

from workbench.formulas import tree
from workbench.formulas.built_in_formulas import expanded, filled
from workbench.formulas.functions import FUNCTIONS, BuiltIn
from workbench.formulas.rigorous import reals, symbolic
from workbench.formulas.rigorous.reals import UNITY, ZERO, Real
from workbench.formulas.tables import TableAxis
from workbench.formulas.tree import Expression

_PRECISIONS = (128, 1024, 16384)
_SYMBOLIC_FROM = 1024
_PRECISION_LOCK = threading.RLock()  # Arb's working precision is global
_Answer = TypeVar("_Answer")


class Undefined(Exception):
    """The formula has no value here. The message says why."""


class Unresolved(Exception):
    """Two values are too close to tell apart at the precision used."""


class NameDefinitions(Protocol):
    """Gives the evaluator each name's meaning at one point. Names must not depend on each other in a cycle."""

    def inputs(self, name: str) -> tuple[str, ...]:
        """The names to evaluate before this one."""

    def definition(self, name: str, evaluator: Evaluator) -> Expression | Real:
        """The formula for a name, or a ball around its value. It may raise Undefined."""


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Hold Arb's working precision at so many bits. It is global, so other threads that set it wait meanwhile."""
    with _PRECISION_LOCK:
        before, ctx.prec = ctx.prec, bits
        try:
            yield
        finally:
            ctx.prec = before


class Point:
    """Answers questions about one point, remembering the value of each name."""

    def __init__(self, definitions: NameDefinitions) -> None:
        self._evaluators = [Evaluator(definitions, bits) for bits in _PRECISIONS]

    def ask(self, question: Callable[[Evaluator], _Answer]) -> _Answer:
        """Raises Undefined, or Unresolved if no precision is enough."""
        for evaluator in self._evaluators:
            try:
                with precision(evaluator.bits):
                    return question(evaluator)
            except Unresolved:
                continue
        raise Unresolved

    def truth(self, condition: Expression) -> bool:
        """Whether a condition holds, as a proved fact. Raises Undefined, or Unresolved if no precision is enough."""
        return self.ask(lambda evaluator: evaluator.truth(condition))


class Evaluator:
    """Evaluates at one precision. Any question raises Undefined if it has no answer, or Unresolved if it needs more."""

    def __init__(self, definitions: NameDefinitions, bits: int) -> None:
        self._definitions = definitions
        self.bits = bits
        self._known: dict[str, Real | Undefined | Unresolved] = {}
        self._calls: dict[int, tuple[Expression, Real]] = {}

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Let other threads evaluate while this one waits, as for an outside tool."""
        _PRECISION_LOCK.release()
        try:
            yield
        finally:
            _PRECISION_LOCK.acquire()
            ctx.prec = self.bits

    def truth(self, node: Expression) -> bool:
        """Whether a condition holds. A part that settles an `and` or an `or` does so even if another is undefined.

        An equality with no tolerance must hold exactly.
        """
        match node:
            case tree.Compare("==", left, right, tolerance):
                gap, band = tree.Sum((left, right), (1, -1)), tolerance or tree.Number(Fraction(0))
                return self._surely_within(self.value(gap), band) or self.compare(tree.Call("abs", (gap,)), band) <= 0
            case tree.Compare(relation, left, right):
                order = self.compare(left, right)
                return "=" in relation if order == 0 else (order < 0) == (relation[0] == "<")
            case tree.Not(operand):
                return not self.truth(operand)
        assert isinstance(node, tree.And | tree.Or)
        decisive = isinstance(node, tree.Or)
        obstacle: Exception | None = None
        for part in node.parts:
            try:
                if self.truth(part) == decisive:
                    return decisive
            except Unresolved as error:
                obstacle = error
            except Undefined as error:
                obstacle = obstacle or error
        if obstacle:
            raise obstacle
        return not decisive

    def compare(self, left: Expression, right: Expression) -> int:
        """The proved sign of `left - right`: -1, 0 or 1."""
        return self._order(self.value(left), self.value(right), left, right)

    def _surely_within(self, gap: Real, band: Expression) -> bool:
        """A tolerance is not negative, and is mostly a share of the largest term, so any term may be enough."""
        if reals.is_zero(gap):
            return True
        match band:
            case tree.Product((tree.Number() as share, tree.Call("max", sizes)), (1, 1)) if type(gap) is fmpq:
                allowed = (reals.multiply(self.value(share), self.value(size)) for size in sizes)
                return any(type(amount) is fmpq and abs(gap) <= amount for amount in allowed)
        return False

    def value(self, node: Expression) -> Real:
        """In SI units: exact where it is known to be a rational times a power of pi, or else a ball around it."""
        # The commonest nodes come first, by their types, which is several times quicker than `match`.
        if type(node) is tree.Name:
            known = self._known.get(node.id)
            return known if type(known) is fmpq else self._name(node.id)
        if type(node) is tree.Number:
            return reals.in_si(node.value, node.unit)
        if type(node) is tree.Product:
            product = UNITY
            for factor, power in zip(node.factors, node.powers, strict=True):
                value = self.value(factor) if power > 0 else self._inverse(factor)
                product = value if product is UNITY else reals.multiply(product, value)
            return product
        if type(node) is tree.Sum:
            total = ZERO
            for term, sign in zip(node.terms, node.signs, strict=True):
                total = reals.add(total, self.value(term) if sign > 0 else reals.negate(self.value(term)))
            return total
        match node:
            case tree.Power():
                return self._power(node)
            case tree.Call() | tree.Lookup():
                # Remembered, since each reads its arguments several times, which nesting would compound.
                if id(node) not in self._calls:
                    value = self._call(node) if isinstance(node, tree.Call) else self.value(self._patch(node))
                    self._calls[id(node)] = node, value
                return self._calls[id(node)][1]
            case tree.Negate(operand):
                return reals.negate(self.value(operand))
            case tree.Pi():
                return reals.times_pi(UNITY, 1)
            case tree.If(condition, then, otherwise):
                return self.value(then if self.truth(condition) else otherwise)
            case tree.Attribute(variable, _, values):
                index = self._name(variable)
                if index.q != 1 or not 0 <= index < len(values):
                    raise Undefined(f"one of the choices of {variable}")
                return reals.in_si(values[int(index.p)].number, values[int(index.p)].unit)
        raise TypeError("a condition stands where a value is needed")

    def _name(self, name: str) -> Real:
        waiting = [] if name in self._known else [name]
        while waiting:
            current = waiting[-1]
            if missing := [read for read in self._definitions.inputs(current) if read not in self._known]:
                waiting += missing
            elif waiting.pop() not in self._known:
                try:
                    found = self._definitions.definition(current, self)
                    self._known[current] = self.value(found) if isinstance(found, Expression) else found
                except (Undefined, Unresolved) as error:
                    self._known[current] = error
        known = self._known[name]
        if isinstance(known, Exception):
            raise type(known)(*known.args)
        return known

    def _order(self, first: Real, second: Real, left: Expression, right: Expression) -> int:
        order = reals.sign(reals.add(first, reals.negate(second)))
        if order is None and self.bits >= _SYMBOLIC_FROM:
            order = 0 if left == right else symbolic.exact_sign(tree.Sum((left, right), (1, -1)), self._settled)
        if order is None:
            raise Unresolved
        return order

    def _sign(self, value: Real, node: Expression, against: int = 0) -> int:
        return self._order(value, fmpq(against), node, tree.Number(Fraction(against)))

    def _settled(self, node: Expression) -> Expression:
        """The plain formula that a name, a branch, a look-up or a function of others stands for at this point."""
        match node:
            case tree.Name(name):
                if not isinstance(found := self._definitions.definition(name, self), Expression):
                    raise Unresolved
                return found
            case tree.Call(function) if not FUNCTIONS[function].sympy:
                return expanded(node) or node
            case tree.If(condition, then, otherwise):
                return then if self.truth(condition) else otherwise
            case tree.Lookup():
                return self._patch(node)
            case tree.Attribute(variable, _, values):
                chosen = values[int(self._name(variable).p)]
                return tree.Number(chosen.number, chosen.unit)
        return node

    def _inverse(self, node: Expression) -> Real:
        value = self.value(node)
        if not self._sign(value, node):
            raise Undefined("a division by zero")
        return reals.whole_power(value, -1)

    def _power(self, node: tree.Power) -> Real:
        base, exponent = self.value(node.base), self.value(node.exponent)
        if type(exponent) is fmpq and exponent.q == 1:
            if exponent < 0 and not self._sign(base, node.base):
                raise Undefined("zero to a negative power")
            return _finite(reals.whole_power(base, int(exponent.p))) if exponent else UNITY
        if (sign := self._sign(base, node.base)) == 0:
            if (direction := self._sign(exponent, node.exponent)) < 0:
                raise Undefined("zero to a negative power")
            return ZERO if direction else UNITY
        if sign < 0:
            whole = self._floor(exponent, node.exponent)
            if self._sign(exponent, node.exponent, whole):
                raise Undefined("a negative number to a fractional power")
            return _finite(reals.whole_power(base, whole))
        if type(exponent) is fmpq and (root := reals.exact_root(base, int(exponent.q))) is not None:
            return _finite(reals.whole_power(root, int(exponent.p)))
        return _finite(reals.ball(base) ** reals.ball(exponent))

    def _call(self, node: tree.Call) -> Real:
        function, argument = FUNCTIONS[node.function], node.arguments[0]
        values = [self.value(each) for each in node.arguments]
        match node.function:
            case "min" | "max":
                return _extreme(node.function, values)
            case "abs" if type(values[0]) is fmpq:
                return abs(values[0])
            case "abs":
                return _extreme("max", [values[0], reals.negate(values[0])])
            case "floor":
                return fmpq(self._floor(values[0], argument))
        value = self._in_domain(function, values[0], argument)
        if function.pole and not self._sign(self.value(pole := filled(function.pole, node)), pole):
            raise Undefined(function.fault)
        if (exact := reals.exact_function(function, value)) is not None:
            return exact
        if function.arb:
            return _finite(getattr(reals.ball(value), function.arb)())
        return self.value(cast(Expression, expanded(node)))

    def _in_domain(self, function: BuiltIn, value: Real, node: Expression) -> Real:
        """The argument. On an end of the domain it is that very end, where a ball would reach outside."""
        if domain := function.domain:
            for end, outward, left_out in ((domain.low, -1, domain.open), (domain.high, 1, False)):
                if end is not None:
                    if (side := self._sign(value, node, end)) == outward or (left_out and not side):
                        raise Undefined(function.fault)
                    if not side:
                        return fmpq(end)
        return value

    def _floor(self, value: Real, node: Expression) -> int:
        if type(value) is fmpq:
            return int(value.floor())
        enclosure = reals.ball(value)
        if not enclosure.rad() < 0.25 or not abs(enclosure) < arb(2) ** self.bits:
            raise Unresolved
        nearest = int((enclosure.mid() + 0.5).mid().floor().unique_fmpz())
        if not abs(enclosure - nearest) < 1:
            raise Unresolved
        return nearest if self._sign(value, node, nearest) >= 0 else nearest - 1

    def _patch(self, node: tree.Lookup) -> Expression:
        """The piece of a table or a map on which its arguments lie."""
        name = node.table.name
        places = [self._place(axis, x, name) for axis, x in zip(node.table.axes, node.arguments, strict=True)]
        if (piece := tree.patch(node, places)) is None:
            raise Undefined(f"an empty cell of the table {name}")
        return piece

    def _place(self, axis: TableAxis, node: Expression, table: str) -> tuple[int, bool]:
        value = self.value(node)

        def side(index: int) -> int:
            knot = tree.Number(axis.knots[index], axis.unit)
            return self._order(value, self.value(knot), node, knot)

        low, high = 0, len(axis.knots) - 1
        if side(low) < 0 or side(high) > 0:
            raise Undefined(f"an input outside the table {table}")
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if side(middle) >= 0 else (low, middle)
        for index in (low, high):
            if not side(index):
                return index, False
        return high if axis.lookup == "above" else low, axis.lookup == "linear"


def _extreme(function: str, values: list[Real]) -> Real:
    best = values[0]
    for value in values[1:]:
        order = reals.sign(reals.add(value, reals.negate(best)))
        if order is None:
            best = getattr(reals.ball(best), function)(reals.ball(value))
        elif order == (1 if function == "max" else -1):
            best = value
    return best


def _finite(value: Real) -> Real:
    if type(value) is arb and not value.is_finite():
        raise Unresolved
    return value
