"""Formulas as typeset mathematics. Names and units are escaped, so users' text never becomes markup."""

from __future__ import annotations

import re
import threading
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from html import escape
from itertools import groupby

from workbench.formulas import templates, tree
from workbench.formulas.built_in_formulas import expanded
from workbench.formulas.decimals import decimal_text
from workbench.formulas.tree import Expression, Node
from workbench.wording import SIGNS

_OR, _AND, _NOT, _COMPARE, _SUM, _PRODUCT, _FRACTION, _POWER, _ATOM = range(9)
_FENCES = {"abs": "||", "floor": "⌊⌋", "ceil": "⌈⌉"}
_GREEK = {unicodedata.name(letter).split()[-1].lower(): letter for letter in "αβγδεζηθκμνξρστφχψω"} | {"lambda": "λ"}
_MINUS = '<mo form="prefix">−</mo>'
_THIN, _WIDE = '<mspace width="0.2em"/>', '<mspace width="0.5em"/>'
_TIMES = '<mo lspace="0.17em" rspace="0.17em">⋅</mo>'
_MOST_EFFORT = 6000
# ziamath keeps its settings and its font's file position in globals.
_LOCK = threading.Lock()


def to_mathml(expression: Node) -> str:
    """A formula too long or too deeply nested to read at a glance is set as an ellipsis."""
    markup = _set(expression)[0]
    return f'<math display="block">{markup if _effort(markup) <= _MOST_EFFORT else _operator("…")}</math>'


def to_svg(expression: Node, size: int = 16, colour: str = "#000") -> str:
    """An image whose glyphs are paths, so that it needs no font, unless it has East Asian names."""
    return _draw(to_mathml(expression), size, colour)


@lru_cache(maxsize=256)
def _draw(mathml: str, size: int, colour: str) -> str:
    import ziamath

    with _LOCK:
        ziamath.config.svg2 = False  # Qt does not draw <symbol>.
        ziamath.config.precision = 2
        return _with_letters(
            str(ziamath.Math(mathml.replace("<math ", f"<math mathcolor='{escape(colour)}' ", 1), size=size).svg()),
            colour,
        )


def _with_letters(svg: str, colour: str) -> str:
    """Text in the place of each stand-in, which is drawn in one of the system's fonts."""

    def letter(found: re.Match[str]) -> str:
        numbers = [float(number) for number in re.findall(r"-?[\d.]+", found[1])]
        (left, *_, right), bottom = sorted(numbers[::2]), max(numbers[1::2])
        place = f'x="{(left + right) / 2:.2f}" y="{bottom - (right - left) / 9:.2f}" font-size="{right - left:.1f}"'
        return f'<text {place} text-anchor="middle" fill="{escape(colour)}">&#x{found[2]};</text>'

    return re.sub(r'<path d="([^"]*)" fill="wide-(\w+)" />', letter, svg)


def _effort(markup: str) -> int:
    """ziamath lays out everything in a group twice, so its time doubles with each level. Hence groups are few."""
    depth = effort = 0
    for closing, tag in re.findall(r"<(/?)(\w+)", markup):
        depth += (tag in ("mrow", "msqrt", "mtd")) * (-1 if closing else 1)
        effort += 0 if closing else 1 << depth
    return effort


def _row(*parts: str) -> str:
    return "".join(parts)


def _group(*parts: str) -> str:
    return f"<mrow>{''.join(parts)}</mrow>"


def _operator(sign: str) -> str:
    return f"<mo>{escape(sign)}</mo>"


def _upright(text: str) -> str:
    """The mathematical font has no Chinese, Japanese or Korean: a square stands in, with the letter as its colour."""
    runs = ((wide, "".join(run)) for wide, run in groupby(text, _is_wide))
    return "".join(
        "".join(f'<mtext mathcolor="wide-{ord(each):x}">\N{BLACK LARGE SQUARE}</mtext>' for each in run)
        if wide
        else f"<mtext>{escape(run)}</mtext>"
        for wide, run in runs
    )


def _is_wide(letter: str) -> bool:
    return unicodedata.east_asian_width(letter) in ("W", "F")


def _fenced(inner: str, pair: str = "()") -> str:
    tall = "<mfrac>" in inner or "<mtable" in inner
    ends = zip(("prefix", "postfix"), pair, strict=True)
    opening, closing = (f'<mo form="{form}" stretchy="{str(tall).lower()}">{sign}</mo>' for form, sign in ends)
    return (_group if tall else _row)(opening, inner, closing)


def _operand(node: Node, level: int) -> str:
    markup, own = _set(node)
    return markup if own >= level else _fenced(markup)


def _name(name: str) -> str:
    """`sigma_max` is a symbol with a subscript; `stopping_distance` is a word."""
    head, _, tail = name.partition("_")
    head = _GREEK.get(head, head)
    if len(head) != 1 or name.endswith("_") or any(map(_is_wide, name)):
        return _upright(name)
    symbol = f"<mi>{escape(head)}</mi>"
    return f"<msub>{symbol}{_upright(tail)}</msub>" if tail else symbol


def _number(node: tree.Number) -> tuple[str, int]:
    digits, _, exponent = decimal_text(node.value).replace("-", "−").partition("e")
    parts = [f"<mn>{digits}</mn>"]
    if exponent:
        parts += [_operator("×"), f"<msup><mn>10</mn><mn>{exponent}</mn></msup>"]
    if node.unit.text:
        parts += [_THIN, _upright(node.unit.symbol)]
    return _row(*parts), _SUM if node.value < 0 else _PRODUCT if parts[1:] else _ATOM


def _product(node: tree.Product) -> tuple[str, int]:
    def side(power: int, alone: int) -> str:
        factors = [factor for factor, own in zip(node.factors, node.powers, strict=True) if own == power]
        level = _PRODUCT if factors[1:] else alone
        return _row(_TIMES.join(_operand(factor, level) for factor in factors) or "<mn>1</mn>")

    if -1 in node.powers:
        return f"<mfrac>{_group(side(1, _SUM))}{_group(side(-1, _SUM))}</mfrac>", _FRACTION
    if isinstance(first := node.factors[0], tree.Negate):
        # `-a * b` is read as (−a)·b, which is −a·b without the brackets.
        return _row(_MINUS, _TIMES.join(_operand(each, _PRODUCT) for each in (first.operand, *node.factors[1:]))), _SUM
    if isinstance(first, tree.Number) and first.value < 0:
        return _row(_TIMES.join([_set(first)[0], *(_operand(each, _PRODUCT) for each in node.factors[1:])])), _SUM
    return side(1, _PRODUCT), _PRODUCT


def _listed(arguments: Sequence[Node]) -> str:
    return _row(_operator(",").join(_set(argument)[0] for argument in arguments))


def _call(name: str, arguments: tuple[Expression, ...]) -> str:
    inner = _listed(arguments)
    if name == "sqrt":
        return f"<msqrt>{inner}</msqrt>"
    if name in _FENCES:
        return _fenced(inner, _FENCES[name])
    return _row(f"<msub>{_upright('log')}<mn>10</mn></msub>" if name == "log10" else _upright(name), _fenced(inner))


def _conjunction(parts: tuple[Expression, ...]) -> tuple[str, int]:
    """`a ≤ x and x ≤ b` is set as `a ≤ x ≤ b`."""
    pieces, chained = [_operand(parts[0], _NOT)], True
    for before, part in zip(parts, parts[1:], strict=False):  # noqa: RUF007
        if isinstance(before, tree.Compare) and isinstance(part, tree.Compare) and before.right == part.left:
            pieces += [_operator(SIGNS[part.relation]), _operand(part.right, _SUM)]
        else:
            pieces += [_WIDE, _upright("and"), _WIDE, _operand(part, _NOT)]
            chained = False
    return _row(*pieces), _COMPARE if chained else _AND


def _aggregate(node: templates.Aggregate) -> tuple[str, int]:
    """`sum(x[i] for i in run)` is a Σ with `i ∈ run` beside it."""
    clauses = [
        _row(
            _name(clause.index) + _operator("∈"),
            _set(clause.domain)[0],
            _operator(",") + _set(clause.condition)[0] if clause.condition else "",
        )
        for clause in node.clauses
    ]
    sign = _upright({"sum": "∑", "product": "∏"}.get(node.function, node.function))
    sign = f"<msub>{sign}{_group(_operator(',').join(clauses))}</msub>" if clauses else sign
    if node.function in ("sum", "product") and not node.terms[1:]:
        return _row(sign, _THIN, _operand(node.terms[0], _PRODUCT)), _PRODUCT
    return _row(sign, _fenced(_listed(node.terms))), _ATOM


def _template(node: Node) -> tuple[str, int]:
    """What a formula holds as it was written, before its indices, sums and own functions are written out."""
    match node:
        case templates.Indexed(family, indices, attribute, arguments):
            member = _row(_name(family), _fenced(_listed(indices), "[]"), attribute and _upright(f".{attribute}"))
            return _row(member, _fenced(_listed(arguments)) if arguments else ""), _ATOM
        case templates.Applied(function, arguments):
            return _row(_upright(function), _fenced(_listed(arguments))), _ATOM
        case templates.IndexRange(low, high):
            return _row(_operand(low, _SUM), _upright(".."), _operand(high, _SUM)), _SUM
        case templates.Listed(items):
            return _fenced(_listed(items), "{}"), _ATOM
        case templates.WithUnit(name, unit):
            return _row(_name(name.id), _THIN, _upright(unit)), _PRODUCT
    assert isinstance(node, templates.Aggregate)
    return _aggregate(node)


def _set(node: Node) -> tuple[str, int]:
    match node:
        case tree.Number():
            return _number(node)
        case tree.Pi():
            return "<mi>π</mi>", _ATOM
        case tree.Name(name):
            return _name(name), _ATOM
        case tree.Attribute(variable, attribute):
            return _upright(f"{variable}.{attribute}"), _ATOM
        case tree.Negate(operand):
            return _row(_MINUS, _operand(operand, _PRODUCT)), _SUM
        case tree.Sum(terms, signs):
            pieces = [_operand(terms[0], _SUM)] if signs[0] > 0 else [_MINUS, _operand(terms[0], _PRODUCT)]
            for term, sign in zip(terms[1:], signs[1:], strict=True):
                pieces += [_operator("+" if sign > 0 else "−"), _operand(term, _PRODUCT)]
            return _row(*pieces), _SUM
        case tree.Product():
            return _product(node)
        case tree.Power(base, exponent):
            return f"<msup>{_group(_operand(base, _ATOM))}{_group(_set(exponent)[0])}</msup>", _POWER
        case tree.Call("hypot") if formula := expanded(node):
            return _set(formula)
        case tree.Call(function, arguments):
            return _call(function, arguments), _ATOM
        case tree.Lookup(table, arguments):
            return _row(_upright(table.name), _fenced(_listed(arguments))), _ATOM
        case tree.If(condition, then, otherwise):
            when = _row(_upright("if"), _WIDE, _set(condition)[0])
            cases = ((_set(then)[0], when), (_set(otherwise)[0], _upright("otherwise")))
            rows = "".join(f"<mtr><mtd>{value}</mtd><mtd>{case}</mtd></mtr>" for value, case in cases)
            return _group(_operator("{"), f'<mtable columnalign="left">{rows}</mtable>'), _COMPARE
        case tree.Compare(relation, left, right):
            return _row(_operand(left, _SUM), _operator(SIGNS[relation]), _operand(right, _SUM)), _COMPARE
        case tree.Not(tree.Compare("==", left, right)):
            return _row(_operand(left, _SUM), _operator("≠"), _operand(right, _SUM)), _COMPARE
        case tree.Not(operand):
            return _row(_upright("not"), _THIN, _operand(operand, _ATOM)), _NOT
        case tree.And(parts):
            return _conjunction(parts)
        case tree.Or(parts):
            return _row((_WIDE + _upright("or") + _WIDE).join(_operand(part, _NOT) for part in parts)), _OR
    return _template(node)
