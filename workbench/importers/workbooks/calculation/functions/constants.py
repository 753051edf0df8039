"""Any other function of Excel's, at constant arguments, from formualizer's engine."""

from __future__ import annotations

import datetime
from functools import cache, lru_cache
from typing import Any

import formualizer
from openpyxl.utils.datetime import to_excel

from workbench.importers.workbooks.addresses import Area
from workbench.importers.workbooks.calculation.values import (
    BAD_NUMBER,
    DIVIDED_BY_ZERO,
    NA,
    WRONG_TYPE,
    Untranslatable,
    Value,
    ValueArray,
    block,
    settled,
    text_of,
)
from workbench.importers.workbooks.sheets import CellError

_Arguments = tuple[tuple[tuple[str, ...], ...], ...]
_CHANGING = frozenset({"RAND", "RANDBETWEEN", "RANDARRAY", "NOW", "TODAY", "CELL", "INFO"})
_OF_PLACES = frozenset({"ISFORMULA", "FORMULATEXT", "ISREF", "SHEET", "SHEETS", "AREAS", "AGGREGATE", "LAMBDA"})
_OUTSIDE = frozenset({"WEBSERVICE", "RTD", "CALL", "IMAGE", "STOCKHISTORY"})
_ERRORS = {"Na": NA, "Div": DIVIDED_BY_ZERO, "Num": BAD_NUMBER, "Value": WRONG_TYPE}


def require_known(name: str) -> None:
    """Raise Untranslatable unless the function has one value wherever and whenever it is given the same arguments."""
    if name in _CHANGING:
        raise Untranslatable(f"It calls {name}, whose value changes by itself")
    if name in _OF_PLACES | _OUTSIDE or name == "TABLE":
        raise Untranslatable("It is part of a what-if data table" if name == "TABLE" else _refusal(name))
    if not _is_known(name):
        raise Untranslatable(f"It calls {name}, which is a macro or a function that cannot be translated")


def evaluate(name: str, *arguments: Value) -> Value:
    """Raises Untranslatable if an argument is live."""
    grids = [[[settled(value) for value in row] for row in block(each).rows()] for each in arguments]
    if not all(isinstance(v, float | str | bool | CellError | None) for grid in grids for row in grid for v in row):
        raise Untranslatable(_refusal(name))
    return _value(name, tuple(tuple(tuple(map(_spelt, row)) for row in grid) for grid in grids))


def _refusal(name: str) -> str:
    return f"It calls {name}, which cannot be translated where a varied cell reaches it"


def _spelt(value: Any) -> str:
    if isinstance(value, str):
        return '"' + value.replace('"', '""') + '"'
    return value.code if isinstance(value, CellError) else text_of(value)


@cache
def _is_known(name: str) -> bool:
    first = _calculated(name, ((("1",),),))[0][0] if name.replace(".", "").isalnum() else {"kind": "Name"}
    return not isinstance(first, dict) or first["kind"] != "Name"


@lru_cache(maxsize=4096)
def _value(name: str, arguments: _Arguments) -> Value:
    def converted(result: Any) -> Value:
        if isinstance(result, dict):
            if result["kind"] not in _ERRORS:
                raise Untranslatable(f"Its call of {name} cannot be worked out")
            return _ERRORS[result["kind"]]
        if isinstance(result, datetime.date | datetime.time | datetime.timedelta):
            return float(to_excel(result))  # type: ignore[no-untyped-call]
        return result if isinstance(result, str | bool | None) else float(result)

    rows = [[converted(result) for result in row] for row in _calculated(name, arguments)]
    return rows[0][0] if len(rows) == len(rows[0]) == 1 else ValueArray(rows)


def _calculated(name: str, arguments: _Arguments) -> list[list[Any]]:
    """Each argument stands on a sheet of its own, so that an empty cell is one."""
    book = formualizer.Workbook()
    book.add_sheet("S")
    try:
        places = []
        for index, rows in enumerate(arguments):
            book.add_sheet(sheet := f"Argument_{index}")
            for row, texts in enumerate(rows, 1):
                for column, text in enumerate(texts, 1):
                    if text:
                        book.set_formula(sheet, row, column, f"={text}")
            places.append(str(Area(sheet, 1, 1, len(rows), len(rows[0]))))
        book.set_formula("S", 1, 1, f"={name}({','.join(places)})")
        book.evaluate_all()
    except (formualizer.ExcelEvaluationError, formualizer.ParserError, RuntimeError, ValueError):
        return [[{"kind": "Refused"}]]
    height = width = 1
    while book.get_value("S", height + 1, 1) is not None:
        height += 1
    while book.get_value("S", 1, width + 1) is not None:
        width += 1
    return [[book.get_value("S", row + 1, column + 1) for column in range(width)] for row in range(height)]
