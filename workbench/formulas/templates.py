"""What a formula may hold before it is expanded: indices, sums over sets, and calls of the study's own functions.

These nodes stand among those of `tree` only between `parser` and `writing_out`. No other code meets them.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import cast

from workbench.formulas import tree
from workbench.formulas.tables import Table
from workbench.formulas.tree import Expression, Node
from workbench.graphs import preorder

Member = int | str
"""Of a set: a whole number, or a name."""
Bindings = Mapping[str, Member]
"""The member for which each index stands."""

AGGREGATES = ("sum", "product", "min", "max", "mean", "all", "any")
MAX_MEMBERS = 10_000


@dataclass(frozen=True, slots=True)
class IndexRange(Node):
    """`1..5`: the whole numbers from `low` to `high`, both included. It is empty if `low` is the higher."""

    low: Node
    high: Node


@dataclass(frozen=True, slots=True)
class Listed(Node):
    """`[supply, drain]`, or `[1, 4..6]`."""

    items: tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class Clause:
    """`r in run`, and the condition after its `if`. An index with no name has the name ""."""

    index: str
    domain: Node
    condition: Node | None = None


@dataclass(frozen=True, slots=True)
class Indexed(Node):
    """`loss[r]` or `pipe[r].bore`, or a look-up in one of a family of tables, `curve[r](flow)`."""

    family: str
    indices: tuple[Node, ...]
    attribute: str = ""
    arguments: tuple[Node, ...] = ()


@dataclass(frozen=True, slots=True)
class WithUnit(Node):
    """`i [mm]`, which has a meaning only if the name is a whole-number index."""

    name: tree.Name
    unit: str


@dataclass(frozen=True, slots=True)
class Aggregate(Node):
    """One of `AGGREGATES`, of its terms at each combination of the clauses' members."""

    function: str
    terms: tuple[Node, ...]
    clauses: tuple[Clause, ...] = ()


@dataclass(frozen=True, slots=True)
class Applied(Node):
    """A call of one of the study's own functions."""

    function: str
    arguments: tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class FunctionBody:
    """One of the study's own functions: the names of its arguments, and its formula as parsed."""

    arguments: tuple[str, ...]
    formula: Node


@dataclass
class StudyDefinitions:
    """What a study adds to the formula language."""

    tables: Mapping[str, Table] = field(default_factory=dict)
    sets: Mapping[str, tuple[Member, ...]] = field(default_factory=dict)
    functions: Mapping[str, FunctionBody | None] = field(default_factory=dict)
    """None for one whose fault has been reported."""
    families: Mapping[str, Collection[str]] = field(default_factory=dict)
    """The full names of each family's members."""
    labels: Collection[str] = ()
    """The members of sets that are not also names of values."""
    faulty: Collection[str] = ()
    """Sets and families whose faults have been reported."""
    steps: int = 0
    """Taken so far in expanding formulas."""


def member_name(family: str, members: Iterable[Member]) -> str:
    """The one spelling of a member's name, with no spaces: `loss[supply,2]`."""
    return f"{family}[{','.join(map(str, members))}]"


def parts(node: Node) -> tuple[Node, ...]:
    """Like `tree.children`, for a formula that is not yet expanded."""
    match node:
        case IndexRange():
            return node.low, node.high
        case Listed():
            return node.items
        case Indexed():
            return *node.indices, *node.arguments
        case WithUnit():
            return (node.name,)
        case Applied():
            return node.arguments
        case Aggregate():
            return *node.terms, *(part for c in node.clauses for part in (c.domain, c.condition) if part)
    return tree.children(cast(Expression, node))


def walk(node: Node) -> Iterator[Node]:
    """Like `tree.walk`, for a formula that is not yet expanded. It does not enter the functions that are called."""
    return preorder(node, parts)
