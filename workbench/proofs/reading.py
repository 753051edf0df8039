"""The checker's own reading of a study's formulas as terms.

A value is a polynomial in SI units, paired with the condition that it is defined.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import accumulate

from workbench.formulas import tree
from workbench.formulas.quantity import Unit
from workbench.formulas.reading import parse
from workbench.formulas.tables import Table
from workbench.proofs.certificate import CertificateError
from workbench.proofs.polynomials import PI, Polynomial, TermTable, combination, number, with_pi, without_pi
from workbench.proofs.spans import NEGATED
from workbench.proofs.terms import Rational, absolute
from workbench.study.problem import Problem

Value = tuple[Polynomial, int]

_HALF, _ONE = number(Fraction(1, 2)), number(1)
_LONGEST_DEFINITION = 50
_BY_OTHERS = {
    ("sign", 1): "if(a > 0, 1, if(a < 0, -1, 0))",
    ("round", 1): "if(a >= 0, floor(a + 1 / 2), ceil(a - 1 / 2))",
    ("round", 2): "round(a * 10^b) / 10^b",
    ("mod", 2): "a - b * floor(a / b)",
    ("atan2", 2): "if(b > 0, atan(a / b), if(a > 0, pi / 2 - atan(b / a), if(a < 0, -pi / 2 - atan(b / a),"
    " if(b < 0 and a >= 0, pi + atan(a / b), 1 / 0))))",
}
"""For a function and its number of arguments, which are `a` and `b`."""


def _by_others(call: tree.Call) -> tree.Expression | None:
    if call.function == "hypot":
        squares = tuple(tree.Power(argument, tree.Number(Fraction(2))) for argument in call.arguments)
        return tree.Call("sqrt", (tree.Sum(squares, (1,) * len(squares)),))
    if (text := _BY_OTHERS.get((call.function, len(call.arguments)))) is None:
        return None
    return tree.rewrite(parse(text), lambda n: call.arguments["ab".index(n.id)] if isinstance(n, tree.Name) else n)


def _only(term: int) -> Polynomial:
    return {((term, 1),): 1}


def _minus(a: Polynomial, b: Polynomial) -> Polynomial:
    return combination((1, a), (-1, b))


def _in_si(value: Polynomial, unit: Unit) -> Polynomial:
    return combination((unit.factor, with_pi(value, unit.pi_power)), (unit.offset, _ONE))


class Reader:
    """Builds the terms for a problem's conditions in `table`.

    It raises CertificateError for a function that it does not know, and KeyError for a name that only a simulator can
    give.
    """

    def __init__(self, problem: Problem, table: TermTable) -> None:
        self._problem, self._table = problem, table
        self._always = table.term("all")
        self._names: dict[str, Value] = {}
        self._conditions: dict[tuple[int, bool], int] = {}
        self._calls: dict[int, tuple[tree.Expression, Value]] = {}
        """By the identity of a call: the formula that it stands for, kept since its parts are known by theirs."""
        needed = {name for condition in problem.conditions for name in tree.names_in(condition.expression)}
        for name in reversed(list(problem.definitions)):
            if name in needed:
                needed.update(tree.names_in(problem.definitions[name]))
        for name, expression in problem.definitions.items():
            if name in needed:
                value, defined = self._value(expression)
                self._names[name] = _only(table.of(value)) if len(value) > _LONGEST_DEFINITION else value, defined

    def condition(self, node: tree.Expression, truth: bool = True) -> int:
        """The term that is 1 where a condition is true, or where it is false. Where it is undefined, both are 0."""
        if (id(node), truth) not in self._conditions:
            self._conditions[id(node), truth] = self._condition(node, truth)
        return self._conditions[id(node), truth]

    def _condition(self, node: tree.Expression, truth: bool) -> int:
        table = self._table
        if isinstance(node, tree.Not):
            return self.condition(node.operand, not truth)
        if not isinstance(node, tree.Compare):
            kind = "all" if isinstance(node, tree.And if truth else tree.Or) else "any"
            return table.junction(kind, *[self.condition(part, truth) for part in tree.children(node)])
        left, right = self._value(node.left), self._value(node.right)
        gap = _minus(left[0], right[0])
        if node.tolerance is None:
            holds = table.comparison(gap, node.relation if truth else NEGATED[node.relation])
        else:
            within = self._within(gap, node.tolerance)
            holds = within if truth else table.term("not", [within])
        return table.junction("all", left[1], right[1], holds)

    def _within(self, gap: Polynomial, tolerance: tree.Expression) -> int:
        """A tolerance is a literal, or a share times the largest of some sizes."""
        table = self._table
        if isinstance(tolerance, tree.Product) and isinstance(tolerance.factors[-1], tree.Call):
            share = self._value(tolerance.factors[0])[0]
            sizes = (
                tolerance.factors[-1].arguments if tolerance.factors[-1].function == "max" else tolerance.factors[1:]
            )
            values = [self._value(operand)[0] for size in sizes for operand in tree.children(size)]
            amounts = [table.product([(share, 1), (value, 1)]) for value in values]
        else:
            amounts = [self._value(tolerance)[0]]
        pi_power, [gap] = without_pi(gap)
        factored = [table.factors(with_pi(amount, -pi_power)) for amount in amounts if amount]
        least = max((absolute(weight) for weight, monomial in factored if not monomial), default=0)
        # Sorted, so that the largest weight of each term comes last and stays.
        weights = dict(
            sorted((table.monomial(monomial), absolute(weight)) for weight, monomial in factored if monomial)
        )
        return table.term("within", [table.of(gap, always_sum=True), *weights], [least, *weights.values()])

    def _value(self, node: tree.Expression) -> Value:
        table = self._table
        if isinstance(node, tree.Name) and node.id in self._names:
            return self._names[node.id]
        if id(node) in self._calls:
            return self._calls[id(node)][1]
        if isinstance(node, tree.Call) and (formula := _by_others(node)):
            return self._calls.setdefault(id(node), (formula, self._value(formula)))[1]
        if isinstance(node, tree.If):
            holds, fails = self.condition(node.condition), self.condition(node.condition, False)
            then, otherwise = self._value(node.then), self._value(node.otherwise)
            ways = table.junction("all", holds, then[1]), table.junction("all", fails, otherwise[1])
            return self._choice(holds, then[0], otherwise[0]), table.junction("any", *ways)
        operands = [self._value(child) for child in tree.children(node)]
        value, domains = self._operation(node, [value for value, _ in operands])
        return value, table.junction("all", *domains, *[defined for _, defined in operands])

    def _operation(self, node: tree.Expression, values: list[Polynomial]) -> tuple[Polynomial, list[int]]:
        """The result, and the conditions that the operation itself needs."""
        match node:
            case tree.Number():
                return _in_si(number(node.value), node.unit), []
            case tree.Pi():
                return _only(PI), []
            case tree.Name():
                unit = self._problem.variables[node.id].unit
                return _in_si(_only(self._table.term("variable", name=node.id)), unit), []
            case tree.Attribute():
                index, unit = _only(self._table.term("variable", name=node.variable)), node.values[0].unit
                points = [(position, quantity.to(unit)) for position, quantity in enumerate(node.values)]
                return _in_si(self._interpolated(index, points), unit), []
            case tree.Lookup(table):
                return self._lookup(table, values)
            case tree.Negate():
                return _minus({}, values[0]), []
            case tree.Sum():
                return combination(*zip(node.signs, values, strict=True)), []
            case tree.Product():
                return self._product(list(zip(values, node.powers, strict=True)))
            case tree.Power():
                return self._power(*values)
            case tree.Call():
                return self._call(node.function, values)
        raise ValueError("a condition stands where a value is needed")

    def _product(self, factors: list[tuple[Polynomial, int]]) -> tuple[Polynomial, list[int]]:
        table, domains = self._table, []
        for divisor in (factor for factor, power in factors if power < 0):
            bases = [base for base, _ in table.factors(divisor)[1] if base != PI] if divisor else []
            domains.append(
                table.junction("all", *[table.domain(b, -1) for b in bases]) if divisor else table.term("any")
            )
        return table.product(factors), domains

    def _power(self, base: Polynomial, exponent: Polynomial) -> tuple[Polynomial, list[int]]:
        table = self._table
        if exponent.keys() <= {()}:
            power = exponent.get((), 0)
            if power.denominator > 1:
                return {((table.of(base), power),): 1}, [table.domain(table.of(base), power)]
            return self._product([(base, int(power))]) if power else (_ONE, [])
        if base.keys() == {()} and (growth := Fraction(base[()])) > 0:
            signed = exponent if growth > 1 else _minus({}, exponent)
            return _ONE if growth == 1 else self._function("exp", signed, max(growth, 1 / growth)), []
        logarithm, [nonzero] = self._call("ln", [self._function("abs", base)])
        size = self._function("exp", table.product([(exponent, 1), (logarithm, 1)]))
        # For a whole exponent n, (-1)^n is cos(pi n).
        sign = self._function("sin", combination((1, exponent), (1, _HALF)))
        at_zero = self._choice(table.comparison(exponent, ">"), {}, _ONE)
        not_positive = self._choice(nonzero, table.product([(size, 1), (sign, 1)]), at_zero)
        whole = table.comparison(_minus(exponent, self._function("floor", exponent)), "<=")
        ways = (
            table.comparison(base, ">"),
            table.junction("all", table.comparison(base, ">="), table.comparison(exponent, ">=")),
            table.junction("all", table.comparison(base, "<"), whole),
        )
        return self._choice(ways[0], size, not_positive), [table.junction("any", *ways)]

    def _call(self, function: str, values: list[Polynomial]) -> tuple[Polynomial, list[int]]:
        table, x = self._table, values[0]
        if function == "sqrt":
            return self._power(x, _HALF)
        if function in ("ln", "log10"):
            positive = table.term(">", [table.of(x)], [0])
            return _only(table.term("log", [table.of(x), positive], [] if function == "ln" else [10])), [positive]
        if function in ("sin", "cos", "tan"):
            sine, cosine = (self._function("sin", combination((1, with_pi(x, -1)), (n, _HALF))) for n in (0, 1))
            return (
                self._product([(sine, 1), (cosine, -1)])
                if function == "tan"
                else (sine if function == "sin" else cosine, [])
            )
        if function in ("asin", "acos"):
            inside = self._between(table.of(x), -1, 1)
            angle = _only(table.term("asin", [table.of(x), inside]))
            return with_pi(angle if function == "asin" else _minus(_HALF, angle), 1), [inside]
        if function in ("abs", "max", "min"):
            sign, (pi_power, plain) = -1 if function == "min" else 1, without_pi(*values)
            operands = sorted({table.of(combination((sign, value))) for value in plain})
            return with_pi({((table.term(function.replace("min", "max"), operands), 1),): sign}, pi_power), []
        if function == "ceil":
            return _minus({}, self._function("floor", _minus({}, x))), []
        if function in ("atan", "exp", "floor", "sinh", "cosh", "tanh", "erf"):
            return with_pi(self._function(function, x), int(function == "atan")), []
        raise CertificateError(f"it rests on the function {function}, which the checker does not know")

    def _function(self, kind: str, x: Polynomial, *numbers: Rational) -> Polynomial:
        return _only(self._table.term(kind, [self._table.of(x)], numbers))

    def _lookup(self, source: Table, values: list[Polynomial]) -> tuple[Polynomial, list[int]]:
        table, domains, inputs = self._table, [], []
        grid: list[Sequence[Rational]] = []
        for (unit, knots, reading), value in zip(source.axes, values, strict=True):
            x = with_pi(combination((1 / unit.factor, _minus(value, number(unit.offset)))), -unit.pi_power)
            domains.append(self._between(table.of(x), knots[0], knots[-1]))
            if reading != "linear":
                # Between knots i and i + 1, the line through (knot, its number) is between i and i + 1.
                sign = {"below": 1, "above": -1}[reading]
                counted = self._interpolated(x, [(knot, sign * i) for i, knot in enumerate(knots)])
                x = combination((sign, self._function("floor", counted)))
            inputs.append(x)
            grid.append(knots if reading == "linear" else range(len(knots)))
        given = [cell for cell in source.cells if cell is not None]
        if len(inputs) == 1:
            return _in_si(
                self._interpolated(inputs[0], list(zip(grid[0], given, strict=True))), source.output_unit
            ), domains

        def map_of(cells: Iterable[Rational]) -> int:
            return table.term("map", [table.of(x) for x in inputs], [*map(len, grid), *grid[0], *grid[1], *cells])

        if len(given) < len(source.cells):
            # The weight of the empty cells must be 0, so it does not matter what stands in them.
            domains.append(table.term("<=", [map_of(int(cell is None) for cell in source.cells)], [0]))
        counts = accumulate(cell is not None for cell in source.cells)
        return _in_si(_only(map_of(given[max(count - 1, 0)] for count in counts)), source.output_unit), domains

    def _interpolated(self, x: Polynomial, points: Sequence[tuple[Rational, Rational]]) -> Polynomial:
        inputs, outputs = zip(*points, strict=True)
        return self._function("table", x, *inputs, *outputs) if len(points) > 1 else number(outputs[0])

    def _between(self, term: int, low: Rational, high: Rational) -> int:
        return self._table.junction(
            "all", self._table.term(">=", [term], [low]), self._table.term("<=", [term], [high])
        )

    def _choice(self, condition: int, then: Polynomial, otherwise: Polynomial) -> Polynomial:
        pi_power, branches = without_pi(then, otherwise)
        return with_pi(_only(self._table.term("if", [condition, *map(self._table.of, branches)])), pi_power)
