"""From formulas to the graph.

Three-valued logic becomes two-valued: each value carries the condition under which it is defined, and a condition
is lowered either to "it is true" or to "it is false". An undefined condition is neither.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction

from workbench.formulas import tree
from workbench.formulas.built_in_formulas import expanded
from workbench.formulas.quantity import Unit
from workbench.formulas.tables import Cells, PointTable, TableAxis
from workbench.formulas.tree import NEGATED
from workbench.proofs.terms import Rational, absolute
from workbench.solver.terms.algebra import Algebra, Polynomial, added, as_number, constant, scaled, single
from workbench.solver.terms.graph import Graph

Value = tuple[Polynomial, int]
"""A value in SI units, and the node of the condition that it is defined."""

LONGEST_DEFINITION = 50
"""A derived name with more terms than this is one node, so that long chains of sums stay linear in size."""

_HALF = Fraction(1, 2)


def _filled(cells: Cells) -> list[Fraction]:
    """An empty cell repeats the value before it. It is never read, and so only has to keep the bounds narrow."""
    filled = [next(cell for cell in cells if cell is not None)]
    for cell in cells:
        filled.append(filled[-1] if cell is None else cell)
    return filled[1:]


class Lowering:
    def __init__(self, graph: Graph, definitions: Mapping[str, tree.Expression]) -> None:
        self._graph = graph
        self._algebra = Algebra(graph)
        self._true = self._algebra.true
        self._definitions = definitions
        self._values: dict[str, Value] = {}
        self._truths: dict[tuple[int, bool], tuple[tree.Expression, int]] = {}
        self._calls: dict[int, tuple[tree.Call, Value]] = {}

    def condition(self, expression: tree.Expression) -> int:
        """The node that is 1 exactly where the condition is true."""
        return self._truth(expression, True)

    def measure(self, expression: tree.Expression, unit: Unit, sign: int) -> tuple[int, int]:
        """The node of `sign` times a value's number in `unit`, and the node of its being defined."""
        value, defined = self._value(expression)
        return self._algebra.node(scaled(self._from_si(value, unit), sign)), defined

    def _named(self, name: str) -> Value:
        if name not in self._definitions:
            unit = self._graph.variables[name].unit
            self._values[name] = self._to_si(single(self._graph.variable(name)), unit), self._true
            return self._values[name]
        # Chains of derived names are too long for recursion, so each is lowered after those that it reads.
        waiting = [name]
        while waiting:
            if (current := waiting[-1]) in self._values:
                waiting.pop()
                continue
            expression = self._definitions[current]
            if unread := [n for n in tree.names_in(expression) if n in self._definitions and n not in self._values]:
                waiting += unread
                continue
            value, defined = self._value(expression)
            if len(value) > LONGEST_DEFINITION:
                value = single(self._algebra.node(value))
            self._values[current] = value, defined
        return self._values[name]

    def _to_si(self, number: Polynomial, unit: Unit) -> Polynomial:
        if not unit.text:
            return number
        value = self._algebra.times_pi(scaled(number, unit.factor), unit.pi_power)
        return added([(1, value), (1, constant(unit.offset))]) if unit.offset else value

    def _from_si(self, value: Polynomial, unit: Unit) -> Polynomial:
        shifted = added([(1, value), (-1, constant(unit.offset))])
        return self._algebra.times_pi(scaled(shifted, 1 / unit.factor), -unit.pi_power)

    def _value(self, node: tree.Expression) -> Value:
        if type(node) is tree.Name:
            return self._values.get(node.id) or self._named(node.id)
        algebra = self._algebra
        match node:
            case tree.Number():
                return self._to_si(constant(node.value), node.unit), self._true
            case tree.Sum():
                values, guards = zip(*map(self._value, node.terms), strict=True)
                return added(zip(node.signs, values, strict=True)), algebra.all_of(guards)
            case tree.Product():
                values, guards = zip(*map(self._value, node.factors), strict=True)
                return self._product(list(zip(values, node.powers, strict=True)), guards)
            case tree.Power():
                return self._power(self._value(node.base), self._value(node.exponent))
            case tree.Negate():
                value, defined = self._value(node.operand)
                return scaled(value, -1), defined
            case tree.Pi():
                return single(algebra.pi), self._true
            case tree.Call():
                # Remembered, since a function's formula may repeat an argument, which nesting would compound.
                if id(node) not in self._calls:
                    self._calls[id(node)] = node, self._call(node)
                return self._calls[id(node)][1]
            case tree.If():
                return self._branch(node)
            case tree.Lookup():
                return self._lookup(node)
            case tree.Attribute():
                outputs = [quantity.number for quantity in node.values]
                index = single(self._graph.variable(node.variable))
                return self._to_si(self._table(index, range(len(outputs)), outputs), node.values[0].unit), self._true
        raise TypeError("a condition stands where a value is needed")

    def _product(self, factors: list[tuple[Polynomial, int]], guards: Sequence[int]) -> Value:
        divisors = [self._nonzero(factor) for factor, power in factors if power < 0]
        return self._algebra.product(factors), self._algebra.all_of((*guards, *divisors))

    def _nonzero(self, value: Polynomial) -> int:
        algebra = self._algebra
        if not value:
            return algebra.false
        return algebra.all_of(
            [algebra.domain(node, -1) for node, _ in algebra.factored(value)[1] if node != algebra.pi]
        )

    def _power(self, base: Value, exponent: Value) -> Value:
        algebra, guards = self._algebra, (base[1], exponent[1])
        power = as_number(exponent[0])
        if power is None:
            value, defined = self._variable_power(base[0], exponent[0])
        elif power == 0:
            value, defined = constant(1), self._true
        elif power.denominator == 1:
            return self._product([(base[0], power.numerator)], guards)
        else:
            node = algebra.node(base[0])
            value, defined = {((node, power),): 1}, algebra.domain(node, power)
        return value, algebra.all_of((defined, *guards))

    def _variable_power(self, base: Polynomial, exponent: Polynomial) -> Value:
        algebra = self._algebra
        number = as_number(base)
        if number == 1:
            return base, self._true
        if number is not None and number > 0:
            rising = number > 1
            growth = number if rising else 1 / Fraction(number)
            return self._apply("exp", scaled(exponent, 1 if rising else -1), growth), self._true
        # abs(base)^exponent, times cos(pi exponent) = ±1 for a negative base and a whole exponent.
        positive, negative = algebra.compare(base, ">"), algebra.compare(base, "<")
        logarithm, nonzero = self._logarithm(self._apply("abs", base))
        size = self._apply("exp", algebra.product([(exponent, 1), (logarithm, 1)]))
        signed = algebra.product([(size, 1), (self._apply("sin", added([(1, exponent), (1, constant(_HALF))])), 1)])
        at_zero = self._select(algebra.compare(exponent, ">"), {}, constant(1))
        whole = algebra.compare(added([(1, exponent), (-1, self._apply("floor", exponent))]), "<=")
        zero = algebra.all_of((algebra.compare(base, ">="), algebra.compare(exponent, ">=")))
        defined = algebra.any_of((positive, zero, algebra.all_of((negative, whole))))
        return self._select(positive, size, self._select(nonzero, signed, at_zero)), defined

    def _apply(self, kind: str, value: Polynomial, *numbers: Rational) -> Polynomial:
        return single(self._graph.add(kind, (self._algebra.node(value),), numbers))

    def _logarithm(self, value: Polynomial, *base: Rational) -> Value:
        node = self._algebra.node(value)
        guard = self._graph.add(">", (node,), (0,))
        return single(self._graph.add("log", (node, guard), base)), guard

    def _call(self, node: tree.Call) -> Value:
        # A logarithm to base 10 is a term of its own, so that powers of ten stay exact.
        if node.function != "log10" and (formula := expanded(node)):
            return self._value(formula)
        values, guards = zip(*map(self._value, node.arguments), strict=True)
        value, defined = self._term(node.function, values)
        return value, self._algebra.all_of((defined, *guards))

    def _term(self, function: str, arguments: Sequence[Polynomial]) -> Value:
        """A function that is a kind of term. Angles in terms are in half turns."""
        algebra, value = self._algebra, arguments[0]
        match function:
            case "ln":
                return self._logarithm(value)
            case "log10":
                return self._logarithm(value, 10)
            case "asin":
                node = algebra.node(value)
                guard = self._between(node, -1, 1)
                return algebra.times_pi(single(self._graph.add("asin", (node, guard))), 1), guard
            case "sin":
                result = self._apply("sin", algebra.times_pi(value, -1))
            case "atan":
                result = algebra.times_pi(self._apply("atan", value), 1)
            case "abs" | "max" | "min":
                result = self._homogeneous(function, arguments)
            case _:
                result = self._apply(function, value)
        return result, self._true

    def _homogeneous(self, function: str, arguments: Sequence[Polynomial]) -> Polynomial:
        """Pi is taken outside, so that the largest of some angles can still meet a limit in degrees exactly."""
        algebra, sign = self._algebra, -1 if function == "min" else 1
        pi_power = algebra.shared_pi(*arguments)
        nodes = {algebra.node(scaled(algebra.times_pi(argument, -pi_power), sign)) for argument in arguments}
        node = self._graph.add("abs" if function == "abs" else "max", tuple(sorted(nodes)))
        return algebra.times_pi(scaled(single(node), sign), pi_power)

    def _between(self, node: int, low: Rational, high: Rational) -> int:
        return self._algebra.all_of((self._graph.add(">=", (node,), (low,)), self._graph.add("<=", (node,), (high,))))

    def _select(self, condition: int, then: Polynomial, otherwise: Polynomial) -> Polynomial:
        algebra = self._algebra
        pi_power = algebra.shared_pi(then, otherwise)
        branches = [algebra.node(algebra.times_pi(branch, -pi_power)) for branch in (then, otherwise)]
        return algebra.times_pi(single(self._graph.add("if", (condition, *branches))), pi_power)

    def _branch(self, node: tree.If) -> Value:
        algebra = self._algebra
        holds, fails = self._selector(node.condition, True), self._selector(node.condition, False)
        then, otherwise = self._value(node.then), self._value(node.otherwise)
        defined = algebra.any_of((algebra.all_of((holds, then[1])), algebra.all_of((fails, otherwise[1]))))
        return self._select(holds, then[0], otherwise[0]), defined

    def _selector(self, node: tree.Expression, wanted: bool) -> int:
        """Remembered, or an `if` inside the condition of an `if` would double the work at each level."""
        if (id(node), wanted) not in self._truths:
            self._truths[id(node), wanted] = node, self._truth(node, wanted)
        return self._truths[id(node), wanted][1]

    def _lookup(self, node: tree.Lookup) -> Value:
        table, positions, guards = node.table, [], []
        knots: list[Sequence[Rational]] = []
        for axis, argument in zip(table.axes, node.arguments, strict=True):
            value, defined = self._value(argument)
            position = self._from_si(value, axis.unit)
            guards += [defined, self._between(self._algebra.node(position), axis.knots[0], axis.knots[-1])]
            positions.append(position if axis.lookup == "linear" else self._step(position, axis))
            knots.append(axis.knots if axis.lookup == "linear" else range(len(axis.knots)))
        if isinstance(table, PointTable):
            result = self._table(positions[0], knots[0], table.cells)
        else:
            operands = tuple(map(self._algebra.node, positions))
            grid = (len(knots[0]), len(knots[1]), *knots[0], *knots[1])
            result = single(self._graph.add("map", operands, (*grid, *_filled(table.cells))))
            if None in table.cells:
                # A second map, of 1 in each empty cell, is above 0 exactly where such a cell has weight.
                empty = self._graph.add("map", operands, (*grid, *[int(cell is None) for cell in table.cells]))
                guards.append(self._graph.add("<=", (empty,), (0,)))
        return self._to_si(result, table.output_unit), self._algebra.all_of(guards)

    def _step(self, position: Polynomial, axis: TableAxis) -> Polynomial:
        """The number of the knot that a stepped axis reads: a line through the knots' numbers, rounded down or up."""
        way = 1 if axis.lookup == "below" else -1
        count = self._table(position, axis.knots, [way * number for number in range(len(axis.knots))])
        return scaled(self._apply("floor", count), way)

    def _table(self, position: Polynomial, inputs: Sequence[Rational], outputs: Sequence[Rational]) -> Polynomial:
        return self._apply("table", position, *inputs, *outputs) if outputs[1:] else constant(outputs[0])

    def _truth(self, node: tree.Expression, wanted: bool) -> int:
        algebra = self._algebra
        match node:
            case tree.Compare():
                (left, left_defined), (right, right_defined) = self._value(node.left), self._value(node.right)
                gap = added(((1, left), (-1, right)))
                if node.relation != "==":
                    holds = algebra.compare(gap, node.relation if wanted else NEGATED[node.relation])
                else:
                    holds = self._equality(gap, node.tolerance)
                    holds = holds if wanted else self._graph.add("not", (holds,))
                return algebra.all_of((holds, left_defined, right_defined))
            case tree.Not():
                return self._truth(node.operand, not wanted)
            case tree.And() | tree.Or():
                parts = [self._truth(part, wanted) for part in node.parts]
                return algebra.all_of(parts) if isinstance(node, tree.And) == wanted else algebra.any_of(parts)
        raise TypeError("a value stands where a condition is needed")

    def _equality(self, gap: Polynomial, tolerance: tree.Expression | None) -> int:
        algebra = self._algebra
        pi_power = algebra.shared_pi(gap)
        weights: dict[int | None, Rational] = {None: 0}
        for size in self._tolerance_sizes(tolerance):
            if size:
                scale, monomial = algebra.factored(algebra.times_pi(size, -pi_power))
                node = algebra.monomial_node(monomial) if monomial else None
                weights[node] = max(weights.get(node, 0), absolute(scale))
        nodes = sorted(node for node in weights if node is not None)
        difference = algebra.sum_node(algebra.times_pi(gap, -pi_power))
        return self._graph.add("within", (difference, *nodes), (weights[None], *[weights[node] for node in nodes]))

    def _tolerance_sizes(self, tolerance: tree.Expression | None) -> list[Polynomial]:
        """Values the largest of whose sizes is the tolerance: a literal, or a share of each term."""
        match tolerance:
            case None:
                return []
            case tree.Product((share, tree.Call("abs" | "max") as largest), (1, 1)):
                sizes = largest.arguments if largest.function == "max" else (largest,)
                factor = self._value(share)[0]
                terms = [self._value(tree.children(size)[0])[0] for size in sizes]
                return [self._algebra.product([(factor, 1), (term, 1)]) for term in terms]
        return [self._value(tolerance)[0]]
