"""Frozen dataclasses to and from the JSON of the audit file, led by their type hints.

Fields are stored under their names, so renaming one changes the file format. A field that has its default is
left out, which keeps records short and lets a later version add fields. Exact numbers are text.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from fractions import Fraction
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from workbench.formulas.decimals import decimal_text, is_decimal
from workbench.formulas.errors import FormulaError
from workbench.formulas.quantity import Unit
from workbench.formulas.units import parse_unit
from workbench.ledger.records import Json
from workbench.negotiation.menu import Menu
from workbench.negotiation.records import menu_from_json, menu_to_json

T = TypeVar("T")


def encode(value: object) -> Any:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Fraction):
        return decimal_text(value) if is_decimal(value) else str(value)
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else str(float(value))
    if isinstance(value, Mapping):
        return {key: encode(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [encode(item) for item in value]
    if isinstance(value, Menu):
        return menu_to_json(value)
    if isinstance(value, Unit) and _is_named_by_text(value):
        return value.text
    kind: Any = type(value)
    stored = ((name, getattr(value, name), default) for name, (_, default) in _layout(kind).items())
    return {name: encode(item) for name, item, default in stored if default is MISSING or item != default}


def decode(kind: type[T], data: Json) -> T:
    """Raises ValueError for data of another shape."""
    try:
        value: T = _decode(kind, data)
    except (LookupError, TypeError, AttributeError, ArithmeticError) as error:
        raise ValueError(f"{type(error).__name__}: {error}") from error
    return value


def _decode(kind: Any, data: Any) -> Any:
    if kind in (str, int, bool):
        if type(data) is not kind:
            raise TypeError(f"expected {kind.__name__}, found {data!r:.40}")
        return data
    if kind in (Fraction, float):
        return kind(data)
    if kind is Menu:
        return menu_from_json(data)
    if kind is Unit and isinstance(data, str):
        return parse_unit(data)
    if isinstance(kind, type) and is_dataclass(kind):
        layout = _layout(kind)
        return kind(**{name: _decode(layout[name][0], item) for name, item in data.items()})
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return None if data is None else _decode(next(a for a in arguments if a is not NoneType), data)
    if origin is Literal and data not in arguments:
        raise TypeError(f"{data!r:.40} is not one of {arguments}")
    if origin is Mapping:
        return {key: _decode(arguments[1], item) for key, item in data.items()}
    if origin is tuple:
        kinds = arguments[:1] * len(data) if arguments[-1] is Ellipsis else arguments
        return tuple(_decode(*pair) for pair in zip(kinds, data, strict=True))
    return data


@cache
def _layout(kind: Any) -> dict[str, tuple[Any, object]]:
    """The type and default of each field that takes part in comparisons."""
    hints = get_type_hints(kind)
    return {
        field.name: (hints[field.name], field.default_factory() if callable(field.default_factory) else field.default)
        for field in fields(kind)
        if field.compare
    }


@cache
def _is_named_by_text(unit: Unit) -> bool:
    try:
        return parse_unit(unit.text) == unit
    except FormulaError:
        return False
