"""The tree of an Excel formula, from formualizer's parser."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import formualizer
from openpyxl.formula.tokenizer import Tokenizer, TokenizerError
from openpyxl.utils import column_index_from_string

from workbench.importers.workbooks.addresses import LAST_COLUMN, LAST_ROW
from workbench.importers.workbooks.sheets import CellError, Constant

_CORNER = r"(?:(\$?)([A-Za-z]{1,3}))?(?:(\$?)(\d{1,7}))?"
_AREA = re.compile(rf"{_CORNER}(?::{_CORNER})?")
_QUALIFIED = re.compile(r"(?:'((?:[^']|'')+)'|([^'!\[]*(?:\[\d+\])?[^'!\[]*))!(.+)", re.DOTALL)
_PREFIX = re.compile(r"^(?:_XLFN\.|_XLWS\.)+")
_ERROR = re.compile(r"#[A-Z/0_]+[!?]?")
_TEXT_OR_LOST = re.compile(r'("(?:[^"]|"")*")|#REF!(?:#REF!|[$A-Z\d:]+)')


@dataclass(slots=True)
class Literal:
    value: Constant


@dataclass(slots=True)
class Reference:
    """`sheet` may be empty, or span several as in `Jan:Dec`. An edge moves with its formula unless it is anchored."""

    sheet: str
    edges: tuple[int, int, int, int]
    """Top, left, bottom and right."""
    anchored: tuple[bool, bool, bool, bool]


@dataclass(slots=True)
class Named:
    """A defined name, a name of `LET`, or a table with what follows it in brackets."""

    sheet: str
    name: str
    brackets: str = ""


@dataclass(slots=True)
class ExcelCall:
    """A function in capitals, or an operator: its sign, after a `u` if it has one operand."""

    function: str
    arguments: tuple[Node, ...]


@dataclass(slots=True)
class Array:
    rows: tuple[tuple[Node, ...], ...]


@dataclass(slots=True)
class Unreadable:
    cause: str
    references: tuple[Node, ...] = ()


Node = Literal | Reference | Named | ExcelCall | Array | Unreadable
OMITTED = Literal(None)


def parse(text: str) -> Node:
    """Read a formula without its `=`. It never fails: what cannot be read is `Unreadable`."""
    if "#REF!" in text:
        text = _TEXT_OR_LOST.sub(lambda match: match[1] or "#REF!", text)
    try:
        return _convert(formualizer.parse(f"={text}").to_dict(), text)
    except (formualizer.ParserError, formualizer.TokenizerError) as error:
        references: tuple[Node, ...] = ()
        with contextlib.suppress(TokenizerError, IndexError):
            references = tuple(_reference(t.value) for t in Tokenizer(f"={text}").items if t.subtype == "RANGE")
        long = "limit" in str(error)
        return Unreadable("It is too long: split it into several cells" if long else "It cannot be read", references)


def walk(node: Node) -> Iterator[Node]:
    """The node and all those within it."""
    waiting = [node]
    for node in waiting:
        yield node
        if type(node) is ExcelCall:
            waiting += node.arguments
        elif type(node) is Unreadable:
            waiting += node.references


def _convert(node: dict[str, Any], text: str) -> Node:
    match node["node_type"]:
        case "Reference":
            return _reference(node["reference"])
        case "BinaryOp":
            operator = "INTERSECTION" if node["operator"] == " " else node["operator"]
            return ExcelCall(operator, (_convert(node["left"], text), _convert(node["right"], text)))
        case "Literal":
            value = node["value"]
            if isinstance(value, str):
                return Literal(CellError(value) if _ERROR.fullmatch(value) and f'"{value}"' not in text else value)
            return Literal(value if isinstance(value, bool) else float(value))
        case "Function":
            name = _PREFIX.sub("", node["name"].upper())
            return ExcelCall(name, tuple([_convert(argument, text) for argument in node["args"]]))
        case "UnaryOp":
            return ExcelCall("u" + node["operator"], (_convert(node["operand"], text),))
        case "Array":
            return Array(tuple(tuple(_convert(item, text) for item in row) for row in node["rows"]))
        case "Omitted":
            return OMITTED
    return ExcelCall("LAMBDA", tuple(_convert(part, text) for part in (node["callee"], *node["args"])))


def _reference(text: str) -> Node:
    sheet = ""
    if "!" in text and (qualified := _QUALIFIED.fullmatch(text)):
        sheet, text = qualified[1].replace("''", "'") if qualified[1] else qualified[2], qualified[3]
        if sheet == "[0]":
            sheet = ""
        elif "[" in sheet:
            return Unreadable("It reads another file")
    if (match := _AREA.fullmatch(text)) and (area := _area(sheet, match.groups())):
        return area
    name, bracket, rest = text.partition("[")
    return Named(sheet, name.lower(), bracket + rest)


def _area(sheet: str, parts: tuple[Any, ...]) -> Reference | None:
    """None for a name that only looks like an address, such as `rho` or `xyz1`."""
    left_mark, left, top_mark, top, right_mark, right, bottom_mark, bottom = parts
    if not right and not bottom:
        if not (left and top):
            return None
        right_mark, right, bottom_mark, bottom = parts[:4]
    elif bool(left) != bool(right) or bool(top) != bool(bottom):
        return None
    rows = (int(top), int(bottom)) if top else (1, LAST_ROW)
    columns = (column_index_from_string(left), column_index_from_string(right)) if left else (1, LAST_COLUMN)
    if min(rows) < 1 or max(rows) > LAST_ROW or max(columns) > LAST_COLUMN:
        return None
    anchored = top_mark != "", left_mark != "", bottom_mark != "", right_mark != ""
    return Reference(sheet, (rows[0], columns[0], rows[1], columns[1]), anchored)
