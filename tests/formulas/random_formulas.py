"""Random formulas in x and y, each as text and as an independent mpmath function (None where undefined)."""

import operator

import mpmath

FUNCTIONS = {"abs": abs, "ln": mpmath.log} | {
    name: getattr(mpmath, name)
    for name in ("sqrt", "exp", "log10", "sin", "cos", "tan", "asin", "acos", "atan", "floor", "ceil")
}
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def real(function, *operands):
    def value(point):
        arguments = [operand(point) for operand in operands]
        try:
            result = None if None in arguments else function(*arguments)
        except ZeroDivisionError:
            return None
        if isinstance(result, mpmath.mpf) and mpmath.isfinite(result):
            if abs(result) > 1e6 or 0 < abs(result) < 1e-12:
                raise OverflowError  # too ill-conditioned for the oracle to judge
            return result
        return None

    return value


def formula(random, depth=3):
    if depth == 0 or random.random() < 0.15:
        leaf = random.choice(["x", "y", "x", "y", str(random.randint(1, 400) / 100)])
        return leaf, lambda point: point[leaf] if leaf in point else mpmath.mpf(leaf)
    (a, f), (b, g) = formula(random, depth - 1), formula(random, depth - 1)
    kind = random.random()
    if kind < 0.5:
        sign = random.choice(list(OPERATORS))
        return f"({a} {sign} {b})", real(OPERATORS[sign], f, g)
    if kind < 0.75:
        name = random.choice(list(FUNCTIONS))
        return f"{name}({a})", real(FUNCTIONS[name], f)
    if kind < 0.87:
        exponent = random.choice(["2", "3", "-1", "-2", "0.5", "1.5"])
        return f"({a})^{exponent}", real(lambda base: base ** mpmath.mpf(exponent), f)
    if kind < 0.95:
        choose = random.choice([min, max])
        return f"{choose.__name__}({a}, {b})", real(choose, f, g)
    return f"if(x < 0.123, {a}, {b})", lambda point: f(point) if point["x"] < mpmath.mpf("0.123") else g(point)


def at(function, **values):
    with mpmath.workdps(60):
        return function({name: mpmath.mpf(value.numerator) / value.denominator for name, value in values.items()})
