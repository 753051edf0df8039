"""Build SymPy expressions from our tree. SymPy never reads users' text, so `E`, `I` and `N` stay plain names."""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias

from workbench.formulas import tree
from workbench.formulas.built_in_formulas import expanded
from workbench.formulas.functions import FUNCTIONS
from workbench.formulas.tree import Expression

Symbolic: TypeAlias = Any

# SymPy cannot be interrupted, so it is given only what it settles at once.
_MAX_NODES = 400
_MAX_SIMPLIFIED_OPERATIONS = 30
_MAX_EXACT_EXPONENT = 64
_MAX_NUMBER_BITS = 400
_RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class TooLarge(Exception):
    """The formula is beyond what SymPy handles quickly."""


def to_sympy(node: Expression, lookup: Callable[[str], Symbolic]) -> Symbolic:
    """The formula in SI units. `lookup` gives each name's symbol or value; an attribute is `variable.attribute`."""

    def convert(part: Expression) -> Symbolic:
        if isinstance(part, tree.Name):
            return lookup(part.id)
        if isinstance(part, tree.Attribute):
            return lookup(f"{part.variable}.{part.attribute}")
        if isinstance(part, tree.Lookup):
            import sympy

            return sympy.Function(part.table.name)(*map(convert, part.arguments))
        if isinstance(part, tree.Call) and not FUNCTIONS[part.function].sympy and (formula := expanded(part)):
            return convert(formula)
        return _build(part, [convert(child) for child in tree.children(part)])

    return convert(node)


def exact_sign(node: Expression, settle: Callable[[Expression], Expression]) -> int | None:
    """The sign of a defined constant, or None. `settle` replaces a name, branch or look-up with its formula."""
    import sympy

    nodes = 0

    def convert(part: Expression) -> Symbolic:
        nonlocal nodes
        if (nodes := nodes + 1) > _MAX_NODES:
            raise TooLarge
        if (settled := settle(part)) is not part:
            return convert(settled)
        operands = [convert(child) for child in tree.children(part)]
        if any(abs(n.p).bit_length() + n.q.bit_length() > _MAX_NUMBER_BITS for n in operands if n.is_Rational):
            raise TooLarge
        return _build(part, operands)

    try:
        value = convert(node)
        # tanh and erf come nearer to 1 than any precision shows, but any number between 0 and 1 may then do.
        levelling = value.atoms(
            *[getattr(sympy, f.sympy) for f in FUNCTIONS.values() if f.shape and f.shape.limit == 1]
        )
        shares = {each: 1 / (1 + sympy.Dummy(positive=True)) for each in levelling if each.args[0].is_positive}
        if shares and (sign := _sign(value.xreplace(shares))) is not None:
            return sign
        return _sign(value)
    except (TooLarge, ArithmeticError, RecursionError, TypeError, ValueError):
        return None


def _sign(value: Symbolic) -> int | None:
    import sympy

    if not value.is_Rational and sympy.count_ops(value) <= _MAX_SIMPLIFIED_OPERATIONS:
        value = sympy.simplify(value)
    return 0 if value == 0 else 1 if value.is_positive else -1 if value.is_negative else None


def _build(node: Expression, operands: list[Symbolic]) -> Symbolic:
    import sympy

    def rational(value: Fraction) -> Symbolic:
        return sympy.Rational(value.numerator, value.denominator)

    match node:
        case tree.Number(value, unit):
            return rational(value * unit.factor) * sympy.pi**unit.pi_power + rational(unit.offset)
        case tree.Pi():
            return sympy.pi
        case tree.Negate():
            return -operands[0]
        case tree.Sum(_, signs):
            return sympy.Add(*(sign * term for sign, term in zip(signs, operands, strict=True)))
        case tree.Product(_, powers):
            return sympy.Mul(*(factor**power for power, factor in zip(powers, operands, strict=True)))
        case tree.Power():
            base, exponent = operands
            if base.is_number and exponent.is_number and abs(exponent) > _MAX_EXACT_EXPONENT:
                raise TooLarge
            return base**exponent
        case tree.Call("log10"):
            return sympy.log(operands[0], 10)
        case tree.Call(function):
            return getattr(sympy, FUNCTIONS[function].sympy)(*operands)
        case tree.If():
            return sympy.Piecewise((operands[1], operands[0]), (operands[2], True))
        case tree.Compare(relation):
            return _RELATIONS.get(relation, sympy.Eq)(*operands[:2])
    return getattr(sympy, type(node).__name__)(*operands)
