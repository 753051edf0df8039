"""Write out a formula's indices, sums and own functions, so that only the nodes of `tree` remain.

The result's spans are true of the member's text. What has no text there takes the span of the call or the sum that
made it, and a number with no text has an empty span, so that it is never taken for an inline limit.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeVar, cast

from workbench.formulas import tree
from workbench.formulas.calls import build_call
from workbench.formulas.dimensions import FaultyName, Scope, check_value
from workbench.formulas.errors import FormulaError, quoted, suggestion
from workbench.formulas.templates import (
    Aggregate,
    Applied,
    Bindings,
    Indexed,
    IndexRange,
    StudyDefinitions,
    WithUnit,
    member_name,
)
from workbench.formulas.tree import Expression, Node, Span
from workbench.formulas.unit_text.units import parse_unit
from workbench.formulas.writing_out.indices import Argument, IndexFrame, Indices, free_name
from workbench.formulas.writing_out.member_text import MemberText

_Checked = TypeVar("_Checked")
_Zeros = Sequence[tuple[tree.Number, Expression]]


@dataclass(slots=True)
class MemberFormula:
    """A parsed formula, as it reads for one member."""

    text: str
    expression: Expression
    member: MemberText | None = None
    zeros: _Zeros = ()
    """Each 0 that stands for an empty sum or the like, with a term whose unit it takes."""

    def checked(self, check: Callable[[Expression, Scope], _Checked], scope: Scope) -> _Checked:
        """Check its names and units. A fault's span is in the text that was written."""
        try:
            return check(self.with_units(scope), scope)
        except FormulaError as error:
            if self.member:
                error.span = self.member.written_span(error.span)
            raise

    def with_units(self, scope: Scope) -> Expression:
        """The tree, in which an empty sum of lengths is a length, as far as the scope knows its terms."""
        if not self.zeros:
            return self.expression
        sized = {}
        for zero, term in self.zeros:
            known = all(name in scope.kinds or name in scope.attributes for name in tree.names_in(term))
            if known and (kind := check_value(term, scope)[1]).dimension:
                sized[id(zero)] = replace(zero, unit=kind.unit.difference)
        return tree.rewrite(self.expression, lambda node: sized.get(id(node), node))


def expand(template: Node, text: MemberText, definitions: StudyDefinitions, bindings: Bindings) -> MemberFormula:
    """One member's formula, with indices, sums and own functions written out. Its units are not yet checked.

    Raises FormulaError for a bad index or a formula past the limits, and FaultyName if it uses something faulty.
    """
    expander = _Expander(definitions, text.span)
    expression = expander.node(template, IndexFrame(bindings), 0)
    # A number that also chose a member or a branch cannot be changed on its own, so it is no inline limit.
    if fixed := {text.span(span) for span in expander.deciding}:
        zeros = {id(zero) for zero, _ in expander.zeros}
        expression = tree.rewrite(
            expression,
            lambda node: (
                replace(node, span=(node.span[0], node.span[0]))
                if isinstance(node, tree.Number) and node.span in fixed and id(node) not in zeros
                else node
            ),
        )
    return MemberFormula(text.text, expression, text, expander.zeros)


class _Expander(Indices):
    def __init__(self, definitions: StudyDefinitions, moved: Callable[[Span], Span]) -> None:
        super().__init__(definitions)
        self._moved = moved
        self._sampling = False
        self.zeros: list[tuple[tree.Number, Expression]] = []

    def node(self, node: Node, frame: IndexFrame, depth: int) -> Expression:
        self.step(depth)
        depth += 1
        span = self._moved(frame.call or node.span)
        match node:
            case tree.Name(name):
                if isinstance(given := frame.bound.get(name), Argument):
                    return self.node(*given, depth)
                if isinstance(given, str):
                    cause = f"{name} is a named member, not a number. Use it as an index, as in length[{name}]."
                    raise frame.error(cause, node.span)
                if given is not None:
                    return _made(given, span)
                return tree.Name(name, span=span)
            case Indexed():
                return self._indexed(node, frame, depth, span)
            case tree.Number(value, unit):
                return tree.Number(value, unit, span=(span[0], span[0]) if frame.call else span)
            case tree.Attribute(variable, attribute) if variable in frame.bound:
                if not isinstance(passed := self.node(tree.Name(variable, span=node.span), frame, depth), tree.Name):
                    raise frame.error(f"{variable} is not a catalogue choice, so it has no attributes.", node.span)
                return tree.Attribute(passed.id, attribute, span=span)
            case Applied():
                return self.node(*self.entered(node, frame), depth)
            case Aggregate():
                return self._aggregate(node, frame, depth, span)
            case WithUnit(written, unit_text):
                return self._with_unit(written, unit_text, (written.span[1], node.span[1]), frame, span)
            case IndexRange():
                raise frame.error("A range stands for several members. Sum them, as in sum(x[1..3]).", node.span)
            case tree.If() if (truth := self.truth(node.condition, frame, depth)) is not None:
                return self._branch(node, truth, frame, depth)
            case tree.Compare() | tree.And() | tree.Or() if (truth := self.truth(node, frame, depth)) is not None:
                return _decided(truth, span)
        ordinary = cast(Expression, node)
        operands = tree.children(ordinary)
        if isinstance(node, tree.And | tree.Or):
            operands = tuple(part for part in operands if self.truth(part, frame, depth) is None)
            if not operands[1:]:
                return self.node(operands[0], frame, depth)
        written_out = tree.with_children(ordinary, tuple([self.node(part, frame, depth) for part in operands]))
        return replace(written_out, span=span)

    def _indexed(self, node: Indexed, frame: IndexFrame, depth: int, span: Span) -> Expression:
        family = node.family
        if family in frame.bound and not (family := free_name(tree.Name(family), frame)):
            raise frame.error(f"{node.family} is not a family. To give it a unit, put a space before [.", node.span)
        if family in self.definitions.faulty:
            raise FaultyName(family)
        if any(isinstance(index, IndexRange) for index in node.indices):
            raise frame.error(f"This stands for several members. Sum them, as in sum({family}[1..3]).", node.span)
        members = [self.member(index, frame, depth) for index in node.indices]
        name, known = member_name(family, members), self.definitions.families.get(family)
        if known is not None and name not in known:
            if not self._sampling:
                raise frame.error(self._no_member(family, name, members), node.span)
            name = next(iter(known))
        if node.arguments:
            if name not in self.definitions.tables:
                raise frame.error(f"{quoted(name)} is not a table. To multiply, write *.", node.span)
            arguments = [self.node(argument, frame, depth) for argument in node.arguments]
            try:
                return build_call(name, arguments, self.definitions.tables, span)
            except FormulaError as error:
                raise frame.error(error.message, node.span) from None
        return tree.Attribute(name, node.attribute, span=span) if node.attribute else tree.Name(name, span=span)

    def _no_member(self, family: str, name: str, members: Sequence[object]) -> str:
        known = list(self.definitions.families[family])
        if (wanted := known[0].count(",") + 1) != len(members):
            return f"{family} takes {'one index' if wanted == 1 else f'{wanted} indices'}, as in {known[0]}."
        if whole := next((each for each in members if each in self.definitions.sets), None):
            return f"{whole} is a whole set. Name an index, as in sum({family}[i] for i in {whole})."
        listing = ", ".join(known if len(known) < 7 else [*known[:2], "…", known[-1]])
        named = any(isinstance(each, str) and each not in self.definitions.labels for each in members)
        advice = " An index is fixed when the study opens. To let the design pick a value, use a catalogue or a table."
        return f"There is no {name}. The members are {listing}.{advice * named}"

    def _with_unit(self, name: tree.Name, unit: str, place: Span, frame: IndexFrame, span: Span) -> Expression:
        if type(number := frame.bound.get(name.id)) is not int:
            hint = suggestion(name.id, self.definitions.families)
            cause = f"Expected an operator, but found {quoted(f'[{unit}]')}."
            raise frame.error(f"{cause} A unit in brackets can only follow a number.{hint}", (place[0] + 1, place[1]))
        try:
            return replace(_made(number, span), unit=parse_unit(unit))
        except FormulaError as error:
            raise frame.error(error.message, place) from None

    def _branch(self, node: tree.If, truth: bool, frame: IndexFrame, depth: int) -> Expression:
        """Only the branch taken is written out, so the other may read a member that does not exist."""
        taken, other = (node.then, node.otherwise) if truth else (node.otherwise, node.then)
        result = self.node(taken, frame, depth)
        if isinstance(result, tree.Number) and not result.value and not result.unit.text:
            return self._zero(result, other, frame, depth)
        return result

    def _aggregate(self, node: Aggregate, frame: IndexFrame, depth: int, span: Span) -> Expression:
        function, first = node.function, node.terms[0]
        if node.clauses or node.terms[1:]:
            frames = self.frames(node.clauses, frame, depth)
            terms = tuple([self.node(term, inner, depth) for inner in frames for term in node.terms])
        elif (family := free_name(first, frame)) in self.definitions.faulty:
            raise FaultyName(family)
        elif family in self.definitions.families:
            self.step(count=len(self.definitions.families[family]))
            terms = tuple(tree.Name(name, span=span) for name in self.definitions.families[family])
        else:
            cause = f"{function} takes two or more values, or one for each member: {function}(x[i] for i in 1..3)."
            raise frame.error(cause, node.span)
        if len(terms) == 1:
            return terms[0]
        if not terms:
            return self._of_nothing(node, frame, depth, span)
        ones = (1,) * len(terms)
        match function:
            case "sum":
                return tree.Sum(terms, ones, span=span)
            case "mean":
                return tree.Product((tree.Sum(terms, ones, span=span), _made(len(terms), span)), (1, -1), span=span)
            case "product":
                return tree.Product(terms, ones, span=span)
            case "all" | "any":
                return (tree.And if function == "all" else tree.Or)(terms, span=span)
        return tree.Call(function, terms, span=span)

    def _of_nothing(self, node: Aggregate, frame: IndexFrame, depth: int, span: Span) -> Expression:
        match node.function:
            case "product":
                return _made(1, span)
            case "all" | "any":
                return _decided(node.function == "all", span)
            case "sum":
                for clause in node.clauses:
                    domain = clause.domain
                    members = (
                        self.ends(domain, frame) if isinstance(domain, IndexRange) else self.members(domain, frame)
                    )
                    frame = frame.binding(clause.index, members[0] if members else 1)
                return self._zero(_made(0, span), node.terms[0], frame, depth)
        raise frame.error(f"No member is left here, and the {node.function} of nothing has no value.", node.span)

    def _zero(self, zero: tree.Number, like: Node, frame: IndexFrame, depth: int) -> Expression:
        """Keep a sample of what the 0 stands in for, in which any member will do for one that does not exist."""
        sampling, self._sampling = self._sampling, True
        try:
            sample = self.node(like, frame, depth)
        except FormulaError:
            self.step()
            return zero
        finally:
            self._sampling = sampling
        if sampling:
            return sample
        self.zeros.append((zero, sample))
        return zero


def _made(value: int, span: Span) -> tree.Number:
    return tree.Number(Fraction(value), span=(span[0], span[0]))


def _decided(truth: bool, span: Span) -> Expression:
    return tree.Compare("<=", _made(not truth, span), _made(truth, span), span=span)
