"""The tree of a formula, and what each node means.

Sums and products are flat, so a tree is only as deep as its brackets and recursion over one is safe. Chains of
derived names can be thousands long: walk those in dependency order, not by recursion.

A value is a real number in SI units, or undefined. An arithmetic node is undefined when any operand is, even
when it is multiplied by zero. A condition is true, false or undefined.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from operator import attrgetter
from typing import Any, Literal

from workbench.formulas.functions import FUNCTIONS as FUNCTIONS
from workbench.formulas.quantity import ONE, Quantity, Unit
from workbench.formulas.tables import Table as Table
from workbench.graphs import preorder

Span = tuple[int, int]
Relation = Literal["<", "<=", ">", ">=", "=="]
NEGATED: dict[str, Relation] = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
"""The inequality that holds wherever each one is false."""
MIRRORED: dict[str, Relation] = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}
"""The relation that says the same with the sides exchanged."""


@dataclass(frozen=True, slots=True)
class Node:
    """Nodes never change. Two are equal if they have the same parts, wherever they stand in their texts."""

    span: Span = field(default=(0, 0), compare=False, kw_only=True, repr=False)
    """Where the node stands in its formula's text."""


@dataclass(frozen=True, slots=True)
class Number(Node):
    """A literal as written. A minus sign directly before it is part of it, so `-40 [degC]` is 233.15 K."""

    value: Fraction
    unit: Unit = ONE


@dataclass(frozen=True, slots=True)
class Pi(Node):
    """The number π itself, not a rounding of it."""


@dataclass(frozen=True, slots=True)
class Name(Node):
    """The value of a parameter, a variable or a computed name, in SI units."""

    id: str


@dataclass(frozen=True, slots=True)
class Attribute(Node):
    """`material.density`: `values[i]`, where the catalogue variable holds its i-th choice."""

    variable: str
    attribute: str
    values: tuple[Quantity, ...] = ()


@dataclass(frozen=True, slots=True)
class Negate(Node):
    """Minus the operand's value in SI units, so that of a temperature is minus its kelvins."""

    operand: Expression


@dataclass(frozen=True, slots=True)
class Sum(Node):
    """Each term is added (sign 1) or subtracted (sign -1)."""

    terms: tuple[Expression, ...]
    signs: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Product(Node):
    """Each factor multiplies (power 1) or divides (power -1). Division by zero is undefined."""

    factors: tuple[Expression, ...]
    powers: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Power(Node):
    """Undefined for a negative base unless the exponent is whole, and for 0 to a negative power. `0^0` is 1."""

    base: Expression
    exponent: Expression


@dataclass(frozen=True, slots=True)
class Call(Node):
    """One of `FUNCTIONS`, undefined outside its real domain."""

    function: str
    arguments: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class Lookup(Node):
    """`efficiency(speed, flow)`: the value of a table or a map, with an argument for each of its axes."""

    table: Table
    arguments: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class If(Node):
    """A value that needs only its condition and the branch taken."""

    condition: Expression
    then: Expression
    otherwise: Expression


@dataclass(frozen=True, slots=True)
class Compare(Node):
    """Undefined when a side is. `==` means `abs(left - right) <= tolerance`; `a != b` is read as `not a == b`.

    In a flattened problem every equality has its tolerance. `unit` is the one to show both sides in.
    """

    relation: Relation
    left: Expression
    right: Expression
    tolerance: Expression | None = None
    unit: Unit = field(default=ONE, compare=False)


@dataclass(frozen=True, slots=True)
class And(Node):
    """False if any part is, else undefined if any part is. A chained comparison is read as one of these."""

    parts: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class Or(Node):
    """True if any part is, else undefined if any part is."""

    parts: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class Not(Node):
    """True where its operand is false. It is undefined where its operand is."""

    operand: Expression


Expression = (
    Number | Pi | Name | Attribute | Negate | Sum | Product | Power | Call | Lookup | If | Compare | And | Or | Not
)

KEYWORDS = ("and", "or", "not", "if", "pi")


# A table, because walking the trees of a large study through `match` takes several times as long.
_OPERANDS: dict[type[Node], Callable[[Any], tuple[Expression, ...]]] = {
    Sum: attrgetter("terms"),
    Product: attrgetter("factors"),
    And: attrgetter("parts"),
    Or: attrgetter("parts"),
    Call: attrgetter("arguments"),
    Power: attrgetter("base", "exponent"),
    If: attrgetter("condition", "then", "otherwise"),
    Negate: lambda node: (node.operand,),
    Not: lambda node: (node.operand,),
    Lookup: attrgetter("arguments"),
    Compare: lambda node: (node.left, node.right, node.tolerance) if node.tolerance else (node.left, node.right),
}


def children(node: Expression) -> tuple[Expression, ...]:
    """A node's operands from left to right. An equality's tolerance, if it has one, is the last."""
    operands = _OPERANDS.get(type(node))
    return operands(node) if operands else ()


def has_equality(*nodes: Expression) -> bool:
    """Whether `==` or `!=` stands anywhere in these formulas, even in the condition of an `if`."""
    waiting = list(nodes)
    for node in waiting:
        if operands := _OPERANDS.get(type(node)):
            if type(node) is Compare and node.relation == "==":
                return True
            waiting += operands(node)
    return False


def walk(node: Expression) -> Iterator[Expression]:
    """Every node, parents first and from left to right."""
    return preorder(node, children)


def names_in(node: Expression) -> tuple[str, ...]:
    """The names that a formula reads directly, in order of first use. An attribute reads its variable."""
    found = (n.id if isinstance(n, Name) else n.variable for n in walk(node) if isinstance(n, Name | Attribute))
    return tuple(dict.fromkeys(found))


def with_children(node: Expression, parts: tuple[Expression, ...]) -> Expression:
    """The same node over other operands."""
    match node:
        case Name() | Number() | Pi() | Attribute():
            return node
        case Sum():
            return Sum(parts, node.signs, span=node.span)
        case Product():
            return Product(parts, node.powers, span=node.span)
        case And() | Or():
            return type(node)(parts, span=node.span)
        case Call():
            return Call(node.function, parts, span=node.span)
        case Compare():
            return replace(node, left=parts[0], right=parts[1], tolerance=parts[2] if parts[2:] else None)
        case Lookup():
            return Lookup(node.table, parts, span=node.span)
        case Negate() | Not() | Power() | If():
            return type(node)(*parts, span=node.span)


def rewrite(node: Expression, change: Callable[[Expression], Expression]) -> Expression:
    """Apply `change` to every node, operands first. Untouched subtrees are shared."""
    if before := children(node):
        after = tuple([rewrite(child, change) for child in before])
        if any(new is not old for new, old in zip(after, before, strict=True)):
            node = with_children(node, after)
    return change(node)


def is_condition(node: Expression) -> bool:
    """Whether the node is true or false, and not a number. An `if` counts as a number, whatever its branches."""
    return isinstance(node, Compare | And | Or | Not)


def patch(lookup: Lookup, places: Sequence[tuple[int, bool]]) -> Expression | None:
    """One piece of a table or a map, as a formula of the look-up's arguments. None if it needs an empty cell.

    For each axis, `places` has a knot and whether the piece runs on to the next one.
    """
    table = lookup.table

    def piece(depth: int, before: int) -> Expression | None:
        if depth == len(places):
            return None if (cell := table.cells[before]) is None else Number(cell, table.output_unit)
        (unit, knots, _), (index, runs) = table.axes[depth], places[depth]
        start = piece(depth + 1, before * len(knots) + index)
        if start is None or not runs:
            return start
        if (end := piece(depth + 1, before * len(knots) + index + 1)) is None:
            return None
        along = Sum((lookup.arguments[depth], Number(knots[index], unit)), (1, -1))
        run = Number(knots[index + 1] - knots[index], unit.difference)
        return Sum((start, Product((along, Sum((end, start), (1, -1)), run), (1, 1, -1))), (1, 1))

    return piece(0, 0)
