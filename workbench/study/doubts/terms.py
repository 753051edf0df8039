"""A formula taken apart into comparisons, sums and products, each with the unit in which it is wanted."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from workbench.formulas import tree
from workbench.formulas.functions import FUNCTIONS
from workbench.formulas.parser import tokens
from workbench.formulas.quantity import ONE, Dimension, Unit
from workbench.formulas.tree import Expression, Span
from workbench.study.doubts.model import ExaminedFormula, ExaminedStudy, Splice

RADIAN = Unit("rad", flavour="angle")
_OF_ANGLES = ("sin", "cos", "tan")


@dataclass(frozen=True, slots=True)
class Factor:
    """One operand of a product, with the power that it has in the whole. That is 0 if it is not fixed."""

    node: Expression
    power: float
    unit: Unit = ONE
    number: float | None = None
    """Its value, if it is pi, a bare number or a fixed parameter without a unit."""
    rooted: bool = False
    """It stands under a root, or under a power that is not a fixed whole number."""


@dataclass(frozen=True, slots=True)
class FormulaPart:
    """A comparison, a sum, or a whole product. A lone name or number is a product of one factor."""

    formula: ExaminedFormula
    node: Expression
    target: Unit | None = None
    """The unit that is declared for it, or that of what it is compared with or added to."""
    beside: Expression | None = None
    """What has that unit, unless it is declared."""
    within: tree.Sum | None = None
    """The sum of which it is a term."""
    inside: bool = False
    """It stands in a product, as in `a * (b + c)`."""
    factors: tuple[Factor, ...] = ()


def parts_of(formula: ExaminedFormula, model: ExaminedStudy) -> Iterator[FormulaPart]:
    """Outer parts before inner ones. The formulas of the names that it reads are not entered."""
    waiting = [FormulaPart(formula, formula.expression, formula.unit)]
    while waiting:
        part = waiting.pop()
        node = part.node
        match node:
            case tree.And() | tree.Or() | tree.Not():
                waiting += [FormulaPart(formula, child) for child in reversed(tree.children(node))]
            case tree.Compare(_, left, right):
                yield part
                waiting += [_against(formula, right, left, model), _against(formula, left, right, model)]
            case tree.If():
                waiting += [
                    replace(part, node=node.otherwise),
                    replace(part, node=node.then),
                    FormulaPart(formula, node.condition),
                ]
            case tree.Negate(operand):
                waiting.append(replace(part, node=operand))
            case tree.Sum(terms):
                yield part
                stated = [term for term in terms[:8] if model.is_stated(term)]
                for term in reversed(terms):
                    other = next((each for each in stated if each is not term), None)
                    target, beside = (part.target, part.beside) if other is None else (model.kind(other).unit, other)
                    waiting.append(FormulaPart(formula, term, target, beside, node, part.inside))
            case tree.Call(function, arguments) if function != "sqrt":
                if FUNCTIONS[function].units in ("one_of", "size", "alike"):
                    waiting += [replace(part, node=argument) for argument in reversed(arguments)]
                    continue
                yield replace(part, factors=tuple(factors_of(node, model)))
                unit = RADIAN if function in _OF_ANGLES else None if model.kind(arguments[0]).dimension else ONE
                waiting += [FormulaPart(formula, argument, unit) for argument in reversed(arguments)]
            case tree.Lookup(table, arguments):
                yield replace(part, factors=tuple(factors_of(node, model)))
                waiting += [
                    FormulaPart(formula, each, axis.unit) for each, axis in zip(arguments, table.axes, strict=True)
                ]
            case _:
                factors = tuple(factors_of(node, model))
                yield replace(part, factors=factors)
                waiting += [
                    FormulaPart(formula, each.node, inside=True) for each in factors if tree.children(each.node)
                ]


def factors_of(node: Expression, model: ExaminedStudy, power: float = 1, rooted: bool = False) -> Iterator[Factor]:
    """Through products, roots and powers, down to names, numbers, sums and calls."""
    match node:
        case tree.Product(factors, powers):
            for factor, each in zip(factors, powers, strict=True):
                yield from factors_of(factor, model, power * each, rooted)
        case tree.Negate(operand):
            yield from factors_of(operand, model, power, rooted)
        case tree.Call("sqrt", (operand,)):
            yield from factors_of(operand, model, power / 2, True)
        case tree.Power(base, exponent):
            fixed = model.kind(exponent).constant
            if fixed is None or not 0 < abs(fixed) < 50:
                yield from factors_of(base, model, 0, True)
                yield Factor(exponent, 0, rooted=True)
            else:
                yield from factors_of(base, model, power * float(fixed), rooted or fixed.denominator != 1)
        case tree.Pi():
            yield Factor(node, power, ONE, math.pi, rooted)
        case tree.Number(value, unit):
            yield Factor(node, power, unit, None if unit.text else _size(value), rooted)
        case _:
            kind = model.kind(node)
            fixed = kind.constant if isinstance(node, tree.Name) else None
            yield Factor(node, power, kind.unit, None if fixed is None else _size(fixed), rooted)


def dimension_of(**powers: int) -> Dimension:
    """From the powers of SI base units, as in `dimension_of(m=1, s=-1)`. No power may be 0."""
    return tuple(sorted((base, Fraction(power)) for base, power in powers.items()))


def product_of(factors: Collection[Factor]) -> float:
    """The product of the factors that are numbers, or 0 if that is beyond any use."""
    size = sum(each.power * math.log(each.number) for each in factors if each.number)
    return math.exp(size) if abs(size) < 100 else 0.0


def near(number: float, known: float, share: float = 2e-3) -> bool:
    """Whether the number is within a share of a positive known one."""
    return abs(number - known) <= share * known


def text_of(part: FormulaPart, node: Expression) -> str:
    """A piece of the formula, for a message."""
    if isinstance(node, tree.Name):
        return node.id
    text = " ".join(part.formula.text[slice(*node.span)].split())
    if not text and isinstance(node, tree.Number):
        return f"{float(node.value):g} {node.unit.text}".strip()
    return text if len(text) <= 60 else text[:57] + "..."


def is_written(part: FormulaPart, node: Expression) -> bool:
    """Whether a sum or a product stands in the formula's own text, and not in that of a function which it calls."""
    return not isinstance(node, tree.Sum | tree.Product) or bool(_pieces(part, node))


def without(part: FormulaPart, node: Expression, dropped: Collection[Expression]) -> list[Splice]:
    """The changes that take some operands out of a sum, or some factors out of a product. Empty if none can."""

    def gone(each: Expression) -> bool:
        inner = tree.children(each)[: 1 if isinstance(each, tree.Power) else None]
        nested = isinstance(each, tree.Product | tree.Power) and all(map(gone, inner))
        return nested or any(each is other for other in dropped)

    operands = tree.children(node)
    if gone(node) or any(each.span[0] == each.span[1] for each in dropped):
        return []
    if not isinstance(node, tree.Sum | tree.Product) or not (pieces := _pieces(part, node)):
        return [splice for operand in operands for splice in without(part, operand, dropped)]
    kept = [index for index, operand in enumerate(operands) if not gone(operand)]
    splices: list[Splice] = []
    if first := kept[0]:
        inverse = (node.signs if isinstance(node, tree.Sum) else node.powers)[first] < 0
        splices.append(((pieces[0][0], pieces[first][0]), ("-" if isinstance(node, tree.Sum) else "1 / ") * inverse))
    for index in range(first, len(operands)):
        if index not in kept:
            splices.append(((pieces[index - 1][1], pieces[index][1]), ""))
        elif isinstance(node, tree.Product):
            splices += without(part, operands[index], dropped)
    return splices


def _pieces(part: FormulaPart, node: tree.Sum | tree.Product) -> list[Span]:
    """Where each operand stands, with its own brackets."""
    start, end = node.span
    signs = ("+", "-") if isinstance(node, tree.Sum) else ("*", "/")
    pieces: list[Span] = []
    depth, fresh, after_operand = 0, True, False
    for token in tokens(part.formula.text[start:end])[:-1]:
        if not depth and after_operand and token.kind in signs:
            fresh = True
        else:
            first = start + token.span[0] if fresh else pieces.pop()[0]
            pieces.append((first, start + token.span[1]))
            depth, fresh = depth + (token.kind in ("(", "[")) - (token.kind in (")", "]")), False
        after_operand = token.kind not in ("+", "-", "*", "/", "^")
    return pieces if len(pieces) == len(tree.children(node)) else []


def _against(formula: ExaminedFormula, side: Expression, other: Expression, model: ExaminedStudy) -> FormulaPart:
    kind = model.kind(other)
    return FormulaPart(formula, side, None if kind.zero else kind.unit, other)


def _size(value: Fraction) -> float:
    return abs(float(value)) if abs(value) < 10**300 else 0.0
