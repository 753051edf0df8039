"""The built-in functions, each defined once for the parser, the unit check, every evaluator and the solver.

A function is either a formula over the others, or names its counterparts in NumPy, Arb and SymPy and describes its
curve. `abs`, `min`, `max` and `floor` are the vocabulary of each evaluator, as `+` is. The proof checker reads none
of this: it has its own definitions, and refuses a function that it does not know.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

UnitRule = Literal["number", "angle", "whole", "root", "size", "one_of", "alike", "direction", "sign"]
"""What a function takes and gives.

| Rule | Takes | Gives |
| --- | --- | --- |
| `number`, `angle` | A number, which may be an angle or a percentage | A number; an angle |
| `whole` | A number in no unit at all, since a step's size would depend on it | A number |
| `root`, `size` | Any value | The root of its unit; its unit |
| `one_of` | Values that can be compared | One of them |
| `alike`, `direction`, `sign` | Such values, but no absolute temperature | Their unit; an angle; a number |
"""


class Domain(NamedTuple):
    """The arguments at which a function of one number has a value."""

    low: int
    high: int | None = None
    open: bool = False
    """Whether `low` itself is left out."""

    def holds(self, low: float, high: float) -> bool:
        """Whether every number from `low` to `high` is in it."""
        return (low > self.low if self.open else low >= self.low) and (self.high is None or high <= self.high)


class Shape(NamedTuple):
    """A smooth curve that rises for x > 0 and is odd or even. The solver encloses it from these floats."""

    value: Callable[[float], float]
    slope: Callable[[float], float]
    inverse: Callable[[float], float]
    """For x >= 0. It only suggests points, which `value` then confirms."""
    bend: int
    """1 if it is convex for x > 0, and -1 if it is concave."""
    limit: float = math.inf


@dataclass(frozen=True)
class BuiltIn:
    """Its formulas are in the study's own language, over `parameters`, in SI units."""

    name: str
    summary: str
    parameters: tuple[str, ...] = ("x",)
    optional: int = 0
    """How many of the last parameters may be left out."""
    repeats: bool = False
    """Whether it takes any number of further values."""
    units: UnitRule = "number"

    domain: Domain | None = None
    pole: str = ""
    """A formula that is 0 exactly where the function has no value."""
    fault: str = ""
    """What to call an argument outside the domain, or on the pole."""

    formula: str | Callable[[Sequence[str]], str] = ""
    """Its value by other functions. The solver reads it, and so does each evaluator that is given no name below."""
    charts: tuple[tuple[str, str], ...] = ()
    """In place of `formula`: conditions that cover the domain, each with a formula that holds wherever it does."""
    between: tuple[str, str] | None = None
    """Limits that its value never passes."""
    slopes: tuple[str, ...] = ()
    """Its derivative by each parameter, if that of `formula` will not do."""

    numpy: str = ""
    """In NumPy, or else in `scipy.special`."""
    arb: str = ""
    sympy: str = ""
    rational: Mapping[int, int] = field(default_factory=dict)
    """Its value at some whole numbers."""
    trend: Literal["rising", "falling", "even", "wave"] = "rising"
    """For one with a name in Arb: how it runs between poles. An even one rises with the size of x."""
    shape: Shape | None = None

    @property
    def usage(self) -> str:
        """As in `atan2(y, x)`."""
        return f"{self.name}({', '.join(self.parameters)}{', …' if self.repeats else ''})"

    def takes(self, count: int) -> bool:
        """Whether it may be called with so many arguments."""
        return count >= len(self.parameters) - self.optional and (self.repeats or count <= len(self.parameters))

    def names(self, count: int) -> tuple[str, ...]:
        """What its formulas call so many arguments."""
        return (*self.parameters[:count], *[f"x{n}" for n in range(len(self.parameters), count)])


def _capped(function: Callable[[float], float]) -> Callable[[float], float]:
    """Past 300 the hyperbolic functions are beyond any bound that the solver keeps, and soon overflow."""
    return lambda x: function(min(max(x, -300.0), 300.0))


def _inverse_erf(value: float) -> float:
    from scipy.special import erfinv

    return float(erfinv(value))


def _rounding(names: Sequence[str]) -> str:
    return "round(x * 10^digits) / 10^digits" if names[1:] else "if(x >= 0, floor(x + 0.5), ceil(x - 0.5))"


_SINH, _COSH = _capped(math.sinh), _capped(math.cosh)
_LOGARITHM = "the logarithm of a number that is not positive"

# fmt: off
_DEFINITIONS = (
    BuiltIn(
        "sqrt", "square root", units="root", domain=Domain(0), fault="the square root of a negative number",
        formula="x^0.5", slopes=("0.5 / sqrt(x)",), numpy="sqrt", arb="sqrt", sympy="sqrt",
    ),
    BuiltIn("exp", "e to a power", slopes=("exp(x)",), numpy="exp", arb="exp", sympy="exp", rational={0: 1}),
    BuiltIn(
        "ln", "natural logarithm", domain=Domain(0, open=True), fault=_LOGARITHM,
        slopes=("1 / x",), numpy="log", arb="log", sympy="log", rational={1: 0},
    ),
    BuiltIn(
        "log10", "logarithm to base 10", domain=Domain(0, open=True), fault=_LOGARITHM,
        formula="ln(x) / ln(10)", numpy="log10", sympy="log",
    ),
    BuiltIn("sin", "sine", slopes=("cos(x)",), numpy="sin", arb="sin", sympy="sin", rational={0: 0}, trend="wave"),
    BuiltIn(
        "cos", "cosine", formula="sin(x + pi / 2)", slopes=("-sin(x)",),
        numpy="cos", arb="cos", sympy="cos", rational={0: 1}, trend="wave",
    ),
    BuiltIn(
        "tan", "tangent", pole="cos(x)", fault="the tangent of a right angle",
        formula="sin(x) / cos(x)", slopes=("cos(x)^-2",), numpy="tan", arb="tan", sympy="tan", rational={0: 0},
    ),
    BuiltIn(
        "asin", "angle of a sine", units="angle", domain=Domain(-1, 1), fault="asin of a number outside -1 to 1",
        slopes=("1 / sqrt(1 - x^2)",), numpy="arcsin", arb="asin", sympy="asin", rational={0: 0},
    ),
    BuiltIn(
        "acos", "angle of a cosine", units="angle", domain=Domain(-1, 1), fault="acos of a number outside -1 to 1",
        formula="pi / 2 - asin(x)", slopes=("-1 / sqrt(1 - x^2)",),
        numpy="arccos", arb="acos", sympy="acos", rational={1: 0}, trend="falling",
    ),
    BuiltIn(
        "atan", "angle of a tangent", units="angle",
        slopes=("1 / (1 + x^2)",), numpy="arctan", arb="atan", sympy="atan", rational={0: 0},
    ),
    BuiltIn("abs", "size", units="size", slopes=("if(x >= 0, 1, -1)",), numpy="abs", sympy="Abs"),
    BuiltIn("min", "smallest", ("a", "b"), repeats=True, units="one_of", numpy="minimum", sympy="Min"),
    BuiltIn("max", "largest", ("a", "b"), repeats=True, units="one_of", numpy="maximum", sympy="Max"),
    BuiltIn("floor", "round down", units="whole", slopes=("0",), numpy="floor", sympy="floor"),
    BuiltIn("ceil", "round up", units="whole", formula="-floor(-x)", numpy="ceil", sympy="ceiling"),
    BuiltIn(
        "sinh", "hyperbolic sine", slopes=("cosh(x)",), numpy="sinh", arb="sinh", sympy="sinh", rational={0: 0},
        shape=Shape(_SINH, _COSH, math.asinh, bend=1),
    ),
    BuiltIn(
        "cosh", "hyperbolic cosine", slopes=("sinh(x)",), numpy="cosh", arb="cosh", sympy="cosh", rational={0: 1},
        trend="even", shape=Shape(_COSH, _SINH, math.acosh, bend=1),
    ),
    BuiltIn(
        "tanh", "hyperbolic tangent", between=("-1", "1"), slopes=("cosh(x)^-2",),
        numpy="tanh", arb="tanh", sympy="tanh", rational={0: 0},
        shape=Shape(math.tanh, lambda x: _COSH(x) ** -2, math.atanh, bend=-1, limit=1.0),
    ),
    BuiltIn(
        "erf", "error function", between=("-1", "1"), slopes=("2 * exp(-x^2) / sqrt(pi)",),
        numpy="erf", arb="erf", sympy="erf", rational={0: 0},
        shape=Shape(math.erf, lambda x: 2 * math.exp(-x * x) / math.sqrt(math.pi), _inverse_erf, bend=-1, limit=1.0),
    ),
    BuiltIn(
        "atan2", "direction of the point (x, y)", ("y", "x"), units="direction",
        pole="abs(x) + abs(y)", fault="the direction of the point (0, 0)",
        charts=(
            ("x > 0", "atan(y / x)"),
            ("y > 0", "pi / 2 - atan(x / y)"),
            ("y < 0", "-pi / 2 - atan(x / y)"),
            ("x < 0 and y >= 0", "pi + atan(y / x)"),
        ),
        between=("-pi", "pi"), slopes=("x / (x^2 + y^2)", "-y / (x^2 + y^2)"),
    ),
    BuiltIn(
        "hypot", "root of the sum of squares", ("a", "b"), repeats=True, units="alike",
        formula=lambda names: f"sqrt({' + '.join(f'{name}^2' for name in names)})", numpy="hypot",
    ),
    BuiltIn("sign", "-1, 0 or 1", units="sign", formula="if(x > 0, 1, if(x < 0, -1, 0))", numpy="sign"),
    BuiltIn("round", "nearest, halves away from zero", ("x", "digits"), optional=1, units="whole", formula=_rounding),
    BuiltIn(
        "mod", "remainder, with the divisor's sign", ("x", "divisor"), units="alike",
        pole="divisor", fault="a remainder after division by zero",
        formula="x - divisor * floor(x / divisor)", between=("min(divisor, 0)", "max(divisor, 0)"),
    ),
)
# fmt: on

FUNCTIONS: Mapping[str, BuiltIn] = {function.name: function for function in _DEFINITIONS}
RESERVED = frozenset(
    {"sqrt", "exp", "ln", "log10", "sin", "cos", "tan", "asin", "acos", "atan", "abs", "min", "max", "floor", "ceil"}
)
"""No table may have one of these names. Any other function gives way to a study's own, so that old studies open."""
