"""Read a formula's text into a tree. The text is never handed to Python."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple, TypeVar, cast

from workbench.formulas import tree
from workbench.formulas.calls import build_call, require_callable
from workbench.formulas.dimensions import FaultyName
from workbench.formulas.errors import FormulaError, quoted, suggestion
from workbench.formulas.full_width import plain_width
from workbench.formulas.quantity import ONE
from workbench.formulas.templates import (
    AGGREGATES,
    Aggregate,
    Applied,
    Clause,
    Indexed,
    IndexRange,
    Listed,
    StudyDefinitions,
    WithUnit,
)
from workbench.formulas.tree import Expression, Node, Relation, Span
from workbench.formulas.unit_text.units import NUMBER, parse_number, parse_unit

MAX_LENGTH = 200_000
MAX_NESTING = 40

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
IDENTIFIER = rf"[^\W\d{_SUPERSCRIPTS}][^\W{_SUPERSCRIPTS}]*"
_TOKEN = re.compile(
    rf"\s*(?:(?P<number>[0-9]+(?=\.\.)|{NUMBER})|(?P<name>{IDENTIFIER})|(?P<unit>\[[^\[\]]*\])"
    rf"|(?P<raised>⁻?[{_SUPERSCRIPTS}]+)|(?P<sign>\*\*|<=|>=|==|!=|&&|\|\||=<|=>|<>|\.\.|\S))"
)
_SAME = {"**": "^", "≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "÷": "/"}
_LOWERED = str.maketrans("⁻" + _SUPERSCRIPTS, "-0123456789")
_RELATIONS = ("<", "<=", ">", ">=", "==", "!=")
_ADVICE = {
    "=": "Write == for an equality.",
    "&&": "Write 'and'.",
    "&": "Write 'and'.",
    "||": "Write 'or'.",
    "|": "Write 'or', or abs(x) for a magnitude.",
    "!": "Write 'not'.",
    "=<": "Write <=.",
    "=>": "Write >=.",
    "<>": "Write !=.",
    "%": "A unit goes in brackets: 5 [%].",
    "°": "A unit goes in brackets: 45 [deg] or 20 [degC].",
    ",": "Write decimals with a point, and no thousands separators.",
    "@": "A formula cannot read another case. To limit one case, give the constraint 'cases'.",
    "[": "Close the unit with ].",
}
_parse_literal = lru_cache(maxsize=1024)(parse_number)
_Item = TypeVar("_Item")


class Token(NamedTuple):
    """A word or a sign. `span` is its place in the text as it was typed."""

    kind: str
    """number, name, unit, raised, end, or the sign or keyword itself."""
    text: str
    span: Span


def tokens(text: str) -> list[Token]:
    """Split any text into tokens, the last of which is `end`. Brackets after a name hold indices, not a unit."""
    found: list[Token] = []
    _add_tokens(text, plain_width(text), 0, len(text.rstrip()), found)
    return [*found, Token("end", "", (len(text), len(text)))]


def _add_tokens(text: str, plain: str, start: int, end: int, found: list[Token]) -> None:
    for match in _TOKEN.finditer(plain, start, end):
        group = cast(str, match.lastgroup)
        word = text[slice(*match.span(group))] if group == "name" else match[group]
        if group == "unit" and found and found[-1].kind in ("name", "]"):
            first, last = match.span(group)
            found.append(Token("[", "[", (first, first + 1)))
            _add_tokens(text, plain, first + 1, first + len(word[:-1].rstrip()), found)
            found.append(Token("]", "]", (last - 1, last)))
        else:
            kind = _SAME.get(word, word) if group == "sign" or word in tree.KEYWORDS else group
            found.append(Token(kind, word, match.span(group)))


def is_name(text: str) -> bool:
    """Whether a formula can read it as a name: letters, digits and _, with no digit first, and not a keyword."""
    return re.fullmatch(IDENTIFIER, text) is not None and text not in tree.KEYWORDS


def parse_plain(text: str) -> Expression:
    """Parse one of the language's own formulas, in which there is nothing to write out."""
    parser = Parser(text, StudyDefinitions())
    parsed = parser.formula()
    assert not parser.expands
    return parsed


def parse_template(text: str, definitions: StudyDefinitions) -> Node:
    """Parse a formula and leave it unexpanded."""
    return Parser(text, definitions).formula()


def parse_clauses(text: str) -> tuple[Clause, ...]:
    """Parse what stands in the brackets of a family's key, such as `r in run, 1..3`."""
    return Parser(text, StudyDefinitions()).key()


class Parser:
    """Recursive descent, with one method for each level of precedence from the loosest to the tightest."""

    def __init__(self, text: str, definitions: StudyDefinitions) -> None:
        if len(text) > MAX_LENGTH:
            raise FormulaError(f"The formula is longer than {MAX_LENGTH} characters.")
        if not text.strip():
            raise FormulaError("The formula is empty.")
        self.expands = False
        self._text = plain_width(text)
        self._tokens = tokens(text)
        self._definitions = definitions
        self._index = 0
        self._next = self._tokens[0]
        self._depth = 0

    def formula(self) -> Expression:
        """The whole text as a formula. Afterwards, `expands` says whether anything in it is still to be written out."""
        result = self._disjunction()
        self._expect("end")
        return result

    def key(self) -> tuple[Clause, ...]:
        """The whole text as the clauses of a family's key."""
        clauses = self._separated(self._clause)
        self._expect("end")
        return clauses

    def _disjunction(self) -> Expression:
        start, parts = self._next.span[0], [self._conjunction()]
        while self._accept("or"):
            parts.append(self._conjunction())
        return tree.Or(tuple(parts), span=self._since(start)) if parts[1:] else parts[0]

    def _conjunction(self) -> Expression:
        start, parts = self._next.span[0], [self._comparison()]
        while self._accept("and"):
            parts.append(self._comparison())
        return tree.And(tuple(parts), span=self._since(start)) if parts[1:] else parts[0]

    def _comparison(self) -> Expression:
        start = left_start = self._next.span[0]
        if self._accept("not"):
            self._descend()
            operand = self._comparison()
            self._depth -= 1
            return tree.Not(operand, span=self._since(start))
        left = self._sum()
        links: list[Expression] = []
        while self._next.kind in _RELATIONS:
            relation, right_start = self._take().kind, self._next.span[0]
            right = self._sum()
            span = self._since(left_start)
            if relation == "!=":
                links.append(tree.Not(tree.Compare("==", left, right, span=span), span=span))
            else:
                links.append(tree.Compare(cast(Relation, relation), left, right, span=span))
            # The middle of a chain stands in two links; chains nested there would double at each level.
            if links[1:] and any(isinstance(node, tree.And) for node in tree.walk(left)):
                raise FormulaError("The middle of a chained comparison is too deeply nested. Name it.", left.span)
            left, left_start = right, right_start
        if not links:
            return left
        return tree.And(tuple(links), span=self._since(start)) if links[1:] else links[0]

    def _sum(self) -> Expression:
        start, terms, signs = self._next.span[0], [self._product()], [1]
        while self._next.kind in ("+", "-"):
            signs.append(1 if self._take().kind == "+" else -1)
            terms.append(self._product())
        return tree.Sum(tuple(terms), tuple(signs), span=self._since(start)) if terms[1:] else terms[0]

    def _product(self) -> Expression:
        start, factors, powers = self._next.span[0], [self._signed()], [1]
        while self._next.kind in ("*", "/"):
            powers.append(1 if self._take().kind == "*" else -1)
            factors.append(self._signed())
        return tree.Product(tuple(factors), tuple(powers), span=self._since(start)) if factors[1:] else factors[0]

    def _signed(self) -> Expression:
        start = self._next.span[0]
        self._descend()
        if self._accept("+"):
            result = self._signed()
        elif self._accept("-"):
            literal = self._next.kind == "number"
            result = self._signed()
            if literal and isinstance(result, tree.Number):
                result = tree.Number(-result.value, result.unit, span=self._since(start))
            else:
                result = tree.Negate(result, span=self._since(start))
        else:
            result = self._atom()
            if self._accept("^"):
                result = tree.Power(result, self._signed(), span=self._since(start))
            elif self._next.kind == "raised":
                raised = self._take()
                exponent = self._number(raised._replace(text=raised.text.translate(_LOWERED)))
                result = tree.Power(result, exponent, span=self._since(start))
        self._depth -= 1
        return result

    def _atom(self) -> Expression:
        token = self._next
        if token.kind not in ("number", "name", "pi", "if", "("):
            raise self._unexpected("a number, a name or a bracket")
        self._take()
        if token.kind == "number":
            return self._number(token)
        if token.kind == "pi":
            return tree.Pi(span=token.span)
        if token.kind == "(":
            inner = self._disjunction()
            self._expect(")")
            return inner
        if token.kind == "if" or self._next.kind == "(":
            return self._call(token)
        if self._accept("."):
            return tree.Attribute(token.text, self._expect("name").text, span=self._since(token.span[0]))
        if self._next.kind == "[":
            return self._template(self._indexed(token))
        if token.text in self._definitions.labels:
            self.expands = True
        return tree.Name(token.text, span=token.span)

    def _indexed(self, name: Token) -> Node:
        start, opening = name.span[0], self._next.span[0]
        known = name.text in self._definitions.families or name.text in self._definitions.faulty
        if opening > name.span[1] and not known and (closing := self._text.find("]", opening)) > 0:
            while self._next.span[0] <= closing:
                self._take()
            return WithUnit(
                tree.Name(name.text, span=name.span), self._text[opening + 1 : closing], span=self._since(start)
            )
        indices: tuple[Node, ...] = ()
        while self._accept("["):
            indices += self._separated(self._range)
            self._expect("]")
        attribute = self._expect("name").text if self._accept(".") else ""
        arguments: tuple[Node, ...] = ()
        if not attribute and self._accept("("):
            arguments = self._separated(self._disjunction)
            self._expect(")")
        return Indexed(name.text, indices, attribute, arguments, span=self._since(start))

    def _range(self) -> Node:
        start, low = self._next.span[0], self._sum()
        return IndexRange(low, self._sum(), span=self._since(start)) if self._accept("..") else low

    def _clause(self) -> Clause:
        index = ""
        if self._next.kind == "name" and self._tokens[self._index + 1].text == "in":
            index = self._take().text
            self._take()
        start = self._next.span[0]
        if self._accept("["):
            items = self._separated(self._range)
            self._expect("]")
            domain: Node = Listed(items, span=self._since(start))
        else:
            domain = self._range()
        return Clause(index, domain, self._disjunction() if self._accept("if") else None)

    def _clauses(self) -> tuple[Clause, ...]:
        """After a term: `for i in 1..3 for r in run`, or with a comma in place of the second `for`."""
        clauses: list[Clause] = []
        while self._next.text == "for" or (clauses and self._next.kind == ","):
            self._take()
            start = self._next.span[0]
            clauses.append(self._clause())
            if not clauses[-1].index:
                raise FormulaError("Name the index, as in: for i in 1..3.", self._since(start))
        return tuple(clauses)

    def _separated(self, read: Callable[[], _Item]) -> tuple[_Item, ...]:
        items = [read()]
        while self._accept(","):
            items.append(read())
        return tuple(items)

    def _template(self, node: Node) -> Expression:
        self.expands = True
        return cast(Expression, node)

    def _number(self, token: Token) -> tree.Number:
        try:
            value, unit = _parse_literal(token.text), ONE
            if self._next.kind == "unit":
                unit = parse_unit(self._take().text[1:-1])
        except FormulaError as error:
            raise FormulaError(error.message, self._since(token.span[0])) from None
        return tree.Number(value, unit, span=self._since(token.span[0]))

    def _call(self, token: Token) -> Expression:
        name, tables = token.text, self._definitions.tables
        own = name in self._definitions.functions
        aggregate = name in AGGREGATES and not own and name not in tables
        if not (own or aggregate):
            self._require_callable(token)
        self._expect("(")
        arguments = () if own and self._next.kind == ")" else self._separated(self._disjunction)
        if self._next.text == "for" and (not aggregate or arguments[1:]):
            cause = f"'for' follows a single term within one of the built-in {', '.join(AGGREGATES)}."
            raise FormulaError(cause, self._next.span)
        clauses = self._clauses()
        self._expect(")")
        span = self._since(token.span[0])
        if own:
            return self._template(Applied(name, arguments, span=span))
        if aggregate and not clauses and not arguments[1:] and isinstance(only := cast(Node, arguments[0]), Indexed):
            return self._template(self._spread(name, only, span))
        if aggregate and (name not in ("min", "max") or not arguments[1:]):
            return self._template(Aggregate(name, arguments, clauses, span=span))
        return build_call(name, arguments, tables, span)

    def _require_callable(self, token: Token) -> None:
        try:
            require_callable(token.text, self._definitions.tables, token.span)
        except FormulaError:
            if token.text in self._definitions.faulty:
                raise FaultyName(token.text) from None
            if hint := suggestion(token.text, [*AGGREGATES, *self._definitions.functions]):
                raise FormulaError(f"{quoted(token.text)} is not a function or a table.{hint}", token.span) from None
            if members := self._definitions.families.get(token.text):
                cause = f"An index goes in square brackets, as in {next(iter(members))}."
                raise FormulaError(cause, token.span) from None
            raise

    def _spread(self, function: str, term: Indexed, span: Span) -> Aggregate:
        """`sum(x[1..3])` and `sum(loss[run])` run over each range and set among the indices."""
        clauses, indices = [], list(term.indices)
        for place, index in enumerate(indices):
            if isinstance(index, IndexRange) or (isinstance(index, tree.Name) and index.id in self._definitions.sets):
                clauses.append(Clause(str(place), index))
                indices[place] = tree.Name(str(place), span=index.span)
        spread = Indexed(term.family, tuple(indices), term.attribute, term.arguments, span=term.span)
        return Aggregate(function, (spread,), tuple(clauses), span=span)

    def _descend(self) -> None:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise FormulaError(f"The formula is nested more than {MAX_NESTING} deep.", self._next.span)

    def _take(self) -> Token:
        token = self._next
        self._index += 1
        if token.kind != "end":
            self._next = self._tokens[self._index]
        return token

    def _accept(self, kind: str) -> bool:
        return self._next.kind == kind and bool(self._take())

    def _expect(self, kind: str) -> Token:
        if self._next.kind != kind:
            raise self._unexpected({"end": "an operator", "name": "an attribute's name"}.get(kind, f"'{kind}'"))
        return self._take()

    def _since(self, start: int) -> Span:
        return start, self._tokens[self._index - 1].span[1]

    def _unexpected(self, wanted: str) -> FormulaError:
        token, before = self._next, self._tokens[self._index - 1]
        if token.kind == "end":
            return FormulaError(f"The formula ends where {wanted} should follow.", before.span)
        advice = _ADVICE.get(token.kind, "")
        if token.kind == "name" and before.kind == "number":
            advice = f"A unit goes in brackets, {before.text} [{token.text}], and a product needs *."
        elif token.kind == "unit" or (token.kind == "[" and before.kind == "name"):
            advice = "A unit in brackets can only follow a number."
        return FormulaError(f"Expected {wanted}, but found {quoted(token.text)}. {advice}".strip(), token.span)
