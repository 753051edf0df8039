"""Read a formula's text into a tree. The text is never handed to Python."""

from __future__ import annotations

import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple, cast

from workbench.formulas import tree
from workbench.formulas.calls import build_call, require_callable
from workbench.formulas.errors import FormulaError, quoted
from workbench.formulas.quantity import ONE
from workbench.formulas.tree import Expression, Relation, Span, Table
from workbench.formulas.units import NUMBER, parse_number, parse_unit

MAX_LENGTH = 200_000
MAX_NESTING = 40

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
IDENTIFIER = rf"[^\W\d{_SUPERSCRIPTS}][^\W{_SUPERSCRIPTS}]*"
_TOKEN = re.compile(
    rf"\s*(?:(?P<number>{NUMBER})|(?P<name>{IDENTIFIER})|(?P<unit>\[[^\[\]]*\])|(?P<raised>⁻?[{_SUPERSCRIPTS}]+)"
    r"|(?P<sign>\*\*|<=|>=|==|!=|&&|\|\||=<|=>|<>|\S))"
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
    "[": "Close the unit with ].",
}
_NO_TABLES: Mapping[str, Table] = MappingProxyType({})


class Token(NamedTuple):
    kind: str
    """number, name, unit, raised, end, or the sign or keyword itself."""
    text: str
    span: Span


def tokens(text: str) -> list[Token]:
    """Split any text into tokens, the last of which is `end`."""
    found = []
    for match in _TOKEN.finditer(text.rstrip()):
        group = cast(str, match.lastgroup)
        word = match[group]
        kind = _SAME.get(word, word) if group == "sign" or word in tree.KEYWORDS else group
        found.append(Token(kind, word, match.span(group)))
    return [*found, Token("end", "", (len(text), len(text)))]


def is_name(text: str) -> bool:
    return re.fullmatch(IDENTIFIER, text) is not None and text not in tree.KEYWORDS


def parse(text: str, tables: Mapping[str, Table] = _NO_TABLES) -> Expression:
    """Parse a formula. Names and units are checked later, by `dimensions`."""
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"The formula is longer than {MAX_LENGTH} characters.")
    if not text.strip():
        raise FormulaError("The formula is empty.")
    return _Parser(text, tables).formula()


class _Parser:
    """Recursive descent, with one method for each level of precedence from the loosest to the tightest."""

    def __init__(self, text: str, tables: Mapping[str, Table]) -> None:
        self._tokens = tokens(text)
        self._tables = tables
        self._index = 0
        self._next = self._tokens[0]
        self._depth = 0

    def formula(self) -> Expression:
        result = self._disjunction()
        self._expect("end")
        return result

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
        return tree.Name(token.text, span=token.span)

    def _number(self, token: Token) -> tree.Number:
        try:
            value, unit = parse_number(token.text), ONE
            if self._next.kind == "unit":
                unit = parse_unit(self._take().text[1:-1])
        except FormulaError as error:
            raise FormulaError(error.message, self._since(token.span[0])) from None
        return tree.Number(value, unit, span=self._since(token.span[0]))

    def _call(self, token: Token) -> Expression:
        require_callable(token.text, self._tables, token.span)
        self._expect("(")
        arguments = [self._disjunction()]
        while self._accept(","):
            arguments.append(self._disjunction())
        self._expect(")")
        return build_call(token.text, arguments, self._tables, self._since(token.span[0]))

    def _descend(self) -> None:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise FormulaError(f"The formula is nested more than {MAX_NESTING} deep.", self._next.span)

    def _take(self) -> Token:
        token = self._next
        self._index += 1
        self._next = self._tokens[min(self._index, len(self._tokens) - 1)]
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
        elif token.kind == "unit":
            advice = "A unit in brackets can only follow a number."
        return FormulaError(f"Expected {wanted}, but found {quoted(token.text)}. {advice}".strip(), token.span)
