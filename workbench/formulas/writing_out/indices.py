"""Work out what is decided when a study is read: indices, the members of a sum, and conditions on indices."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, cast

from workbench.formulas import tree
from workbench.formulas.dimensions import FaultyName
from workbench.formulas.errors import FormulaError, UndefinedName, quoted, suggestion
from workbench.formulas.templates import MAX_MEMBERS, Applied, Clause, IndexRange, Listed, Member, StudyDefinitions
from workbench.formulas.tree import Expression, Node, Span

MAX_FORMULA_STEPS = 100_000
MAX_STUDY_STEPS = 500_000
MAX_DEPTH = 120

_MAX_BITS = 2_000
_RELATIONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
}
_Constant = int | Fraction | str


class Argument(NamedTuple):
    """What was written in a call, with the indices that held there."""

    node: Node
    frame: IndexFrame


class IndexFrame(NamedTuple):
    """What each index and argument stands for at one place in a formula."""

    bound: Mapping[str, Member | Argument]
    call: Span | None = None
    """Within a function's body: where the formula itself made the call that led here."""
    function: str = ""

    def error(self, message: str, span: Span, kind: type[FormulaError] = FormulaError) -> FormulaError:
        """The error to raise here. Within a function's body it points at the call, and names the function."""
        return kind(f"In {self.function}: {message}", self.call) if self.call else kind(message, span)

    def binding(self, name: str, member: Member) -> IndexFrame:
        """A copy in which the index stands for this member, hiding any outer one of that name."""
        return IndexFrame({**self.bound, name: member}, self.call, self.function)


class Indices:
    """Serves one formula, and refuses it once it has taken too many steps."""

    def __init__(self, definitions: StudyDefinitions) -> None:
        self.definitions = definitions
        self.deciding: list[Span] = []
        """The written arguments that chose a member or a branch."""
        self._last = min(definitions.steps + MAX_FORMULA_STEPS, MAX_STUDY_STEPS)

    def step(self, depth: int = 0, count: int = 1) -> None:
        """Count work done. Raises FormulaError past the limit of the formula or of the study, or if nested too deep."""
        self.definitions.steps += count
        if self.definitions.steps > self._last:
            if self._last == MAX_STUDY_STEPS:
                raise FormulaError(f"Written out, the study's formulas are past the limit of {self._last} terms.")
            raise FormulaError(f"Written out, the formula is past the limit of {MAX_FORMULA_STEPS} terms.")
        if depth > MAX_DEPTH:
            raise FormulaError(f"Written out, the formula is nested more than {MAX_DEPTH} deep. Name a part of it.")

    def entered(self, call: Applied, frame: IndexFrame) -> tuple[Node, IndexFrame]:
        """A function's body, and the frame in which to read it."""
        if (body := self.definitions.functions.get(call.function)) is None:
            raise FaultyName(call.function)
        usage = f"{call.function}({', '.join(body.arguments)})"
        if len(call.arguments) != len(body.arguments):
            wanted = "one value" if len(body.arguments) == 1 else f"{len(body.arguments)} values"
            raise frame.error(f"{usage} takes {wanted}, not {len(call.arguments)}.", call.span)
        bound = {name: Argument(node, frame) for name, node in zip(body.arguments, call.arguments, strict=True)}
        return body.formula, IndexFrame(bound, frame.call or call.span, usage)

    def member(self, node: Node, frame: IndexFrame, depth: int = 0) -> Member:
        """The whole number or name that an index comes to.

        Raises FormulaError if it rests on a value or is a fraction.
        """
        value = self._constant(node, frame, depth)
        if value is None and (name := free_name(node, frame)):
            return name
        return value if isinstance(value, str) else self._whole(value, node, frame)

    def members(self, domain: Node, frame: IndexFrame, depth: int = 0) -> Sequence[Member]:
        """Of a set's name, a range or a list."""
        if isinstance(domain, IndexRange):
            low, high = self.ends(domain, frame, depth)
            if high - low >= MAX_MEMBERS:
                raise frame.error(f"The range is past the limit of {MAX_MEMBERS} members.", domain.span)
            return range(low, high + 1)
        if isinstance(domain, Listed):
            found: list[Member] = []
            for item in domain.items:
                more = self.members(item, frame, depth) if isinstance(item, IndexRange) else [self.member(item, frame)]
                self.step(count=len(more))
                found += more
            return found
        sets = self.definitions.sets
        name = domain.id if isinstance(domain, tree.Name) and domain.id in sets else free_name(domain, frame)
        if name in sets:
            return sets[name]
        if name in self.definitions.faulty:
            raise FaultyName(name)
        if not name:
            raise frame.error("Expected a set's name, or a range such as 1..5.", domain.span)
        hint = suggestion(name, sets) or " List its members under 'sets'."
        raise frame.error(f"{quoted(name)} is not a set.{hint}", domain.span, UndefinedName)

    def ends(self, span: IndexRange, frame: IndexFrame, depth: int = 0) -> tuple[int, int]:
        """Both are included, and the first may be the higher. Raises FormulaError unless they are whole numbers."""
        low, high = (self._whole(self._constant(end, frame, depth), end, frame) for end in (span.low, span.high))
        return low, high

    def frames(self, clauses: Sequence[Clause], frame: IndexFrame, depth: int = 0) -> Iterator[IndexFrame]:
        """One for each combination of the clauses' members that meets their conditions."""
        if not clauses:
            yield frame
            return
        clause = clauses[0]
        for member in self.members(clause.domain, frame, depth):
            self.step(depth)
            inner = frame.binding(clause.index, member)
            if clause.condition is None or self._required_truth(clause.condition, inner, depth):
                yield from self.frames(clauses[1:], inner, depth + 1)

    def truth(self, node: Node, frame: IndexFrame, depth: int = 0) -> bool | None:
        """None unless indices and plain numbers decide it."""
        self.step(depth)
        match node:
            case tree.Compare():
                return self._compared(node, frame, depth + 1)
            case tree.Not(operand):
                inner = self.truth(operand, frame, depth + 1)
                return None if inner is None else not inner
            case tree.And(parts) | tree.Or(parts):
                decisive = isinstance(node, tree.Or)
                truths = [self.truth(part, frame, depth + 1) for part in parts]
                return decisive if decisive in truths else None if None in truths else not decisive
            case tree.Name(name) if isinstance(given := frame.bound.get(name), Argument):
                return self.truth(*given, depth + 1)
            case Applied():
                return self.truth(*self.entered(node, frame), depth + 1)
        return None

    def _required_truth(self, node: Node, frame: IndexFrame, depth: int) -> bool:
        if (truth := self.truth(node, frame, depth)) is None:
            cause = "This condition picks members, so it may compare only indices. For values, write if(c, a, b)."
            raise frame.error(cause, node.span)
        return truth

    def _compared(self, node: tree.Compare, frame: IndexFrame, depth: int) -> bool | None:
        before = len(self.deciding)
        sides = [self._constant(side, frame, depth) for side in (node.left, node.right)]
        if not any(isinstance(side, str) for side in sides):
            if None not in sides:
                return _RELATIONS[node.relation](*sides)
            del self.deciding[before:]
            return None
        for place, side in enumerate((node.left, node.right)):
            if sides[place] is None:
                sides[place] = name = free_name(side, frame)
                named = [each for members in self.definitions.sets.values() for each in members if type(each) is str]
                if name not in named:
                    cause = f"A member can be compared only with another member.{suggestion(name, named)}"
                    raise frame.error(cause, side.span)
        if node.relation != "==":
            raise frame.error("Named members can be compared only with == and !=.", node.span)
        return sides[0] == sides[1]

    def _constant(self, node: Node, frame: IndexFrame, depth: int) -> _Constant | None:
        self.step(depth)
        match node:
            case tree.Name(name):
                given = frame.bound.get(name)
                if isinstance(given, Argument):
                    if given.frame.call is None:
                        self.deciding.append(given.node.span)
                    return self._constant(*given, depth + 1)
                return name if given is None and name in self.definitions.labels else given
            case tree.Number(value, unit):
                return None if unit.text else value.numerator if value.denominator == 1 else value
            case Applied():
                return self._constant(*self.entered(node, frame), depth + 1)
            case tree.If(condition, then, otherwise):
                truth = self.truth(condition, frame, depth + 1)
                return None if truth is None else self._constant(then if truth else otherwise, frame, depth + 1)
            case tree.Sum() | tree.Product() | tree.Negate() | tree.Power() | tree.Call():
                operands = []
                for child in tree.children(node):
                    if (operand := self._constant(child, frame, depth + 1)) is None or isinstance(operand, str):
                        return None
                    operands.append(operand)
                result = _calculated(node, operands)
                return None if result is None or _bits(result) > _MAX_BITS else result
        return None

    def _whole(self, value: _Constant | None, node: Node, frame: IndexFrame) -> int:
        if value is None or isinstance(value, str):
            cause = "Only whole numbers, and indices over whole numbers, can be used here."
            advice = "To state a count once, list a set such as stage: 1..5, and count it as sum(1 for i in stage)."
            raise frame.error(
                f"{cause} A parameter cannot, since members are fixed when the study opens. {advice}", node.span
            )
        if value.denominator != 1:
            raise frame.error(f"An index is a whole number, and this is {value}.", node.span)
        return int(value)


def free_name(node: Node, frame: IndexFrame) -> str:
    """The name that a node is, or that was passed for it, unless it is an index. Otherwise nothing."""
    while isinstance(node, tree.Name):
        if not isinstance(given := frame.bound.get(node.id), Argument):
            return node.id if given is None else ""
        node, frame = given
    return ""


def _calculated(node: Expression, operands: Sequence[int | Fraction]) -> int | Fraction | None:
    if isinstance(node, tree.Sum):
        return cast(int | Fraction, sum(map(operator.mul, node.signs, operands)))
    if isinstance(node, tree.Negate):
        return -operands[0]
    if isinstance(node, tree.Product):
        above, below = (
            math.prod(each for each, power in zip(operands, node.powers, strict=True) if power == side)
            for side in (1, -1)
        )
        return Fraction(above) / below if below else None
    # Reading a study seldom needs the evaluator, which is slow to import.
    from flint import fmpq

    from workbench.formulas.rigorous import exact

    numbers = tree.with_children(node, tuple(tree.Number(Fraction(each)) for each in operands))
    try:
        value = exact.Point(cast(exact.NameDefinitions, None)).ask(lambda evaluator: evaluator.value(numbers))
    except (exact.Undefined, exact.Unresolved):
        return None
    return Fraction(int(value.p), int(value.q)) if isinstance(value, fmpq) else None


def _bits(value: int | Fraction) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length()
