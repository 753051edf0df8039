"""Random studies with a planted design or a planted conflict, rescaled from 1e-9 to 1e9 and in mixed units.

Formulas are written as text and valued with mpmath as they are built, so nothing here relies on the product.
"""

import itertools
import random
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import mpmath

from tests.solver.problems import study_of
from workbench.solver.watch import Watch
from workbench.study.model import Study

REAL = mpmath.mp.clone()
REAL.dps = 50

# A declared unit, another for literals, and how many of the second make one of the first.
UNITS = [("mm", "km", "1e-6"), ("MPa", "bar", "10"), ("km/h", "m/h", "1000"), ("min", "s", "60"), ("in", "mm", "25.4")]
TABLE = [(-3, 2), (-1, -1), (0, 0.5), (1.5, 0.5), (2, 4), (6, 1)]
ITEMS = {"a": (1.5, -2), "b": (0.3, 4), "c": (2.2, 0.7), "d": (0.9, 1.1)}
SECTIONS = {
    "tables": {"curve": {"points": TABLE}},
    "catalogues": {
        "parts": {"units": {"p": 1, "q": 1}, "items": {label: {"p": p, "q": q} for label, (p, q) in ITEMS.items()}}
    },
}


@dataclass(frozen=True)
class Planted:
    study: Study
    verdict: str
    design: dict


class _Undefined(Exception):
    pass


def _real(number):
    return REAL.mpf(str(number))


def _clear_of(value, edge):
    """Near a step, 50 digits could not say which side the exact value is on."""
    if abs(value - edge) < 1e-20:
        raise _Undefined
    return value


def _interpolated(x):
    for (x0, y0), (x1, y1) in itertools.pairwise(TABLE):
        if x0 < _clear_of(x, x0) <= x1:
            return _real(y0) + (x - _real(x0)) * (_real(y1) - _real(y0)) / (_real(x1) - _real(x0))
    raise _Undefined


_UNARY = {
    "sqrt({})": lambda x: REAL.sqrt(_clear_of(x, 0)),
    "exp({} / 3)": lambda x: REAL.exp(x / 3),
    "ln({})": lambda x: REAL.log(_clear_of(x, 0)),
    "log10({})": lambda x: REAL.log10(_clear_of(x, 0)),
    "sin({})": REAL.sin,
    "cos({} * 40 [deg])": lambda x: REAL.cos(x * 40 * REAL.pi / 180),
    "tan({})": REAL.tan,
    "asin({} / 4)": lambda x: REAL.asin(x / 4),
    "acos({} / 4)": lambda x: REAL.acos(x / 4),
    "atan({})": REAL.atan,
    "abs({})": abs,
    "floor({})": lambda x: REAL.floor(_clear_of(x, REAL.nint(x))),
    "ceil({})": lambda x: REAL.ceil(_clear_of(x, REAL.nint(x))),
    "curve({})": _interpolated,
    "({})^2": lambda x: x**2,
    "({})^3": lambda x: x**3,
    "({})^-2": lambda x: _clear_of(x, 0) ** -2,
    "({})^1.5": lambda x: _clear_of(x, 0) ** _real(1.5),
    "({})^-0.3": lambda x: _clear_of(x, 0) ** _real(-0.3),
    "0.7^({})": lambda x: _real(0.7) ** x,
    "(pi * {} - 1)": lambda x: REAL.pi * x - 1,
}
_BINARY = [
    *[("({} + {})", lambda a, b: a + b), ("({} * {})", lambda a, b: a * b)] * 4,
    *[("({} - {})", lambda a, b: a - b), ("({} / {})", lambda a, b: a / _clear_of(b, 0))] * 2,
    ("min({}, {})", min),
    ("max({}, {})", max),
    ("({})^({})", lambda a, b: _clear_of(a, 0) ** b),
    ("if({0} < {1}, {1} * 2, {0} - 1)", lambda a, b: 2 * b if _clear_of(a, b) < b else a - 1),
]


class Planter:
    def __init__(self, seed, most=5):
        self.random = random.Random(seed)
        self.variables, self.design, self.atoms, self.constraints = {}, {}, [], []
        for number in range(most and self.random.randint(1, most)):
            self.atoms += self.variable(f"x{number}")

    def decimal(self, low, high):
        return Decimal(f"{self.random.uniform(low, high):.{self.random.randint(1, 3)}f}")

    def variable(self, name, span=None):
        """Declare one, and return dimensionless formulas of it with their planted values."""
        pick = self.random
        kind = "real" if span else pick.choice(["real"] * 6 + ["integer", "choices", "catalogue"])
        if kind == "catalogue":
            self.variables[name], self.design[name] = {"catalogue": "parts"}, Fraction(pick.randrange(len(ITEMS)))
            p, q = list(ITEMS.values())[int(self.design[name])]
            return [(f"{name}.p", _real(p)), (f"{name}.q", _real(q))]
        if kind == "integer":
            self.variables[name] = {"type": "integer", "range": [-3, 9]}
            self.design[name] = Fraction(value := pick.randint(-3, 9))
            return [(name, _real(value))]
        low, high = span or pick.choice([(0, 3), (-2, 2), (Decimal("0.1"), 5), (-4, -1), (0, 40)])
        value = min(max(self.decimal(float(low), float(high)), low), high)
        scale, (unit, other, ratio) = Decimal(10) ** pick.randint(-9, 9), pick.choice(UNITS)
        entry = {"unit": unit, "range": [str(low * scale), str(high * scale)]}
        if kind == "choices":
            choices = sorted({value, *[self.decimal(float(low), float(high)) for _ in range(4)]})
            entry = {"unit": unit, "choices": [str(choice * scale) for choice in choices]}
        self.variables[name], self.design[name] = entry, Fraction(value * scale)
        return [(f"({name} / {scale * Decimal(ratio):E} [{other}])", _real(value))]

    def formula(self, depth):
        pick = self.random
        if depth == 0:
            number = self.decimal(0.2, 3)
            return pick.choice(self.atoms) if pick.random() < 0.85 else (str(number), _real(number))
        while True:
            pattern, function = pick.choice(list(_UNARY.items()) if pick.random() < 0.4 else _BINARY)
            operands = [self.formula(pick.randrange(depth)) for _ in range(1 if pattern in _UNARY else 2)]
            try:
                value = function(*[value for _, value in operands])
            except (_Undefined, ZeroDivisionError):
                continue
            if isinstance(value, REAL.mpf) and (1e-4 < abs(value) < 1e4):
                return pattern.format(*[text for text, _ in operands]), value

    def comparison(self, left, relation, right):
        """With the two sides rescaled, and in different units."""
        scale, (unit, other, ratio) = Decimal(10) ** self.random.randint(-9, 9), self.random.choice(UNITS)
        return f"({left}) * {scale:E} [{unit}] {relation} ({right}) * {scale * Decimal(ratio):E} [{other}]"

    def satisfied(self):
        """A constraint that the planted design meets."""
        pick = self.random
        text, value = self.formula(3)
        if pick.random() < 0.15:
            return self.comparison(text, "==", REAL.nstr(value, 18))
        sign = pick.choice([1, -1])
        limit = REAL.nstr(value + sign * abs(value) * pick.choice([1e-5, 1e-3, 0.1, 1]), 8)
        holds = self.comparison(text, pick.choice(["<", "<="] if sign > 0 else [">", ">="]), limit)
        match pick.randrange(8):
            case 0:
                return f"{self.formula(2)[0]} > 50 or {holds} or sqrt({self.formula(1)[0]} - 7) > 1"
            case 1:
                return f"not ({self.comparison(text, '>' if sign > 0 else '<', limit)})"
        return holds

    def conflict(self):
        """Constraints that cannot all hold, by a short argument that does not depend on the formulas in them."""
        pick = self.random
        (f, a), (g, b), (h, _) = (self.formula(2) for _ in range(3))
        a, b = Decimal(REAL.nstr(a, 4)), Decimal(REAL.nstr(b, 4))
        gap = Decimal(pick.choice(["1e-4", "1e-2", "0.3"])) * (abs(a) + abs(b))
        u, v = (self.variable(name, (0, 6))[0][0] for name in "uv")
        share = pick.choice(["0.9999", "0.99", "0.8"])
        return pick.choice(
            [
                [(f, "<=", a), (g, "<=", b), (f"2 * {f} + 3 * {g}", ">=", 2 * a + 3 * b + gap)],
                [(f, "<=", a), (g, "<=", b), (f"{f} + {g}", ">", a + b)],
                [(f, ">=", a), (f, "<", a)],
                [(f, "<", g), (g, "<=", h), (h, "<=", f)],
                [(f"{f} + {u}", "<=", g), (g, "==", v), (f"{v} + {gap}", "<=", f"{u} + {f}")],
                [(f"{u} * {v}", ">=", 4), (f"{u} + {v}", "<=", f"4 * {share}")],
                [(f"{u}^2 + {v}^2", "==", f"25 * {share}"), (f"3 * {u} + 4 * {v}", ">=", 25)],
                [(f"{share} * (3 * sin({u}) + 4 * cos({u}))", ">=", f"5 + abs({f})")],
                [(f"{share} * {u} * exp(-{u})", ">=", "exp(-1)")],
                [(f"floor({f})", ">", f"{f} + {gap}")],
            ]
        )


def effort(checks):
    """Stops a search after a fixed amount of work, whatever the machine's speed."""
    counter = itertools.count()
    return Watch(cancelled=lambda: next(counter) > checks)


def planted(seed):
    """Even seeds give a study with a design, and odd seeds a paradox."""
    planter = Planter(seed)
    constraints = [planter.satisfied() for _ in range(planter.random.randint(1, 5))]
    if seed % 2:
        constraints += [planter.comparison(*parts) for parts in planter.conflict()]
        planter.random.shuffle(constraints)
    study = study_of(planter.variables, constraints, **SECTIONS)
    return Planted(study, "paradox" if seed % 2 else "feasible", planter.design)
