"""Every root that can be found and proved at one point."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction

from flint import arb

from workbench.formulas.floats.arrays import from_si
from workbench.formulas.rigorous import reals, slopes
from workbench.formulas.rigorous.exact import Evaluator, Undefined, Unresolved
from workbench.formulas.rigorous.reals import Real
from workbench.formulas.rigorous.slopes import Bounds, Enclosure, MaybeUndefined
from workbench.formulas.tree import Expression, Number
from workbench.study.roots.enclosure import enclose_root
from workbench.study.roots.search import MOST_ROOTS, candidates
from workbench.study.roots.system import System

Root = tuple[Number | Bounds, ...]
"""For each unknown its exact value, or bounds in SI units within which it is proved to lie."""

_LARGEST_DENOMINATOR = 10**5


def roots_of(system: System, inputs: Mapping[str, Real]) -> tuple[Root, ...]:
    """In ascending order. An input that is left out counts as undefined."""
    enclosed = {name: Enclosure(slopes.bounds_of(value)) for name, value in inputs.items()}
    floats = {name: reals.to_float(inputs[name]) if name in inputs else float("nan") for name in system.inputs}
    roots: list[Root] = []
    for guess in candidates(system, floats):
        root: Root | None = _exact(system, inputs, guess.tolist())
        with suppress(MaybeUndefined):
            root = root or tuple(found.bounds for found in enclose_root(system, enclosed, guess.tolist()))
        if root and not any(_overlap(root, other) for other in roots):
            roots.append(root)
        if len(roots) == MOST_ROOTS:
            break
    return tuple(roots)


def value_of(found: Number | Bounds) -> Real:
    """One unknown of a root in SI units: its exact value, or a ball that holds it."""
    return reals.in_si(found.value, found.unit) if isinstance(found, Number) else arb(found[0]).union(arb(found[1]))


def distance(root: Root, other: Root) -> float:
    """The largest difference in any unknown, as a share of its size."""
    pairs = ((sum(_bounds(a)), sum(_bounds(b))) for a, b in zip(root, other, strict=True))
    return max(abs(a - b) / (abs(b) or 1) for a, b in pairs)


def _bounds(found: Number | Bounds) -> Bounds:
    return slopes.bounds_of(value_of(found)) if isinstance(found, Number) else found


def _overlap(root: Root, other: Root) -> bool:
    pairs = zip(map(_bounds, root), map(_bounds, other), strict=True)
    return all(a[0] <= b[1] and b[0] <= a[1] for a, b in pairs)


def _exact(system: System, inputs: Mapping[str, Real], guess: Sequence[float]) -> Root | None:
    """A plain fraction that is a root exactly, so that it can lie on a limit, or on an end of its range."""
    root = []
    for variable, value in zip(system.variables, guess, strict=True):
        number = float(from_si(value, variable.unit))
        plain = Fraction(f"{number:.7g}")
        if abs(number - plain) > 1e-12 * abs(number):
            simple = Fraction(number).limit_denominator(_LARGEST_DENOMINATOR)
            # Where the residual only touches zero, the search places the root to half the digits.
            if abs(number - simple) <= 1e-12 * abs(number) or abs(number) < 1e-15 * (variable.high - variable.low):
                plain = simple
            elif abs(number - (plain := Fraction(f"{number:.4g}"))) > 1e-7 * abs(number):
                return None
        if not variable.allows(plain):
            return None
        root.append(Number(plain, variable.unit))
    values = {**inputs, **{variable.name: value for variable, value in zip(system.variables, root, strict=True)}}
    evaluator = Evaluator(_Trial({**values, **system.definitions}), 0)
    try:
        return tuple(root) if all(reals.is_zero(evaluator.value(each)) for each in system.residuals) else None
    except (Undefined, Unresolved):
        return None


class _Trial:
    def __init__(self, definitions: Mapping[str, Expression | Real]) -> None:
        self._definitions = definitions
        self._before = dict(zip(list(definitions)[1:], definitions, strict=False))

    def inputs(self, name: str) -> tuple[str, ...]:
        return (self._before[name],) if name in self._before else ()

    def definition(self, name: str, evaluator: Evaluator) -> Expression | Real:
        if name not in self._definitions:
            raise Undefined(name)
        return self._definitions[name]
