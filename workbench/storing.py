"""Frozen dataclasses to and from JSON, by pydantic, which is imported only when something is first read or written.

Fields are stored under their names, and an unknown one is refused. Exact numbers are text, and so is a unit.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TypeVar, cast

from workbench.formats import FormatError, check_format, version_of
from workbench.formulas.decimals import decimal_text, is_decimal
from workbench.formulas.errors import FormulaError
from workbench.formulas.quantity import Unit
from workbench.formulas.unit_text.units import parse_unit

if TYPE_CHECKING:
    from pydantic_core import SchemaSerializer, SchemaValidator

Shape = TypeVar("Shape")

_MOST_FAULTS = 3


def to_json(value: object) -> dict[str, Any]:
    shape: type = type(value)
    version = version_of(shape)
    members = _serialiser(shape).to_python(value, mode="json", exclude_defaults=not version, warnings=False)
    return {"format": version, **members} if version else cast("dict[str, Any]", members)


def from_json(shape: type[Shape], data: object) -> Shape:
    """Raises FormatError for data of another shape or of a newer format."""
    from pydantic_core import ValidationError

    if version := version_of(shape):
        data = check_format(data, version)
    try:
        return cast("Shape", _validator(cast("type", shape)).validate_python(data))
    except ValidationError as error:
        faults = ((".".join(map(str, each["loc"])), each["msg"]) for each in error.errors()[:_MOST_FAULTS])
        raise FormatError("; ".join(": ".join(filter(None, fault)) for fault in faults)) from None
    except (ArithmeticError, TypeError, FormulaError) as error:
        raise FormatError(f"a number or a unit is damaged ({error})") from None


@cache
def _validator(shape: type) -> SchemaValidator:
    from pydantic_core import SchemaValidator

    return SchemaValidator(_schema(shape))


@cache
def _serialiser(shape: type) -> SchemaSerializer:
    from pydantic_core import SchemaSerializer

    return SchemaSerializer(_schema(shape))


@cache
def _schema(shape: type) -> Any:
    from pydantic import TypeAdapter

    return _tailored(TypeAdapter(shape).core_schema, shape)


def _tailored(node: Any, top: type) -> Any:
    """Pydantic's schema with this project's conventions, so that the stored classes need know nothing of it."""
    from pydantic_core import core_schema as core

    if isinstance(node, list):
        return [_tailored(each, top) for each in node]
    if not isinstance(node, dict):
        return node
    node = {key: part if key in ("default", "metadata") else _tailored(part, top) for key, part in node.items()}
    plainly = core.plain_serializer_function_ser_schema
    match node.get("type"):
        case "fraction":
            return {**node, "serialization": plainly(_exact)}
        case "float":
            return {**node, "serialization": plainly(_inexact)}
        case "dataclass-args":
            return {**node, "extra_behavior": "forbid"}
        case "dataclass" if node["cls"] is Unit:
            ref, writing = node.pop("ref", None), core.wrap_serializer_function_ser_schema(_write_unit, schema=node)
            return core.no_info_wrap_validator_function(_read_unit, node, ref=ref, serialization=writing)
        case "dataclass" if node["cls"] is not top and version_of(node["cls"]):
            read = partial(from_json, node["cls"])
            return core.no_info_plain_validator_function(read, ref=node.get("ref"), serialization=plainly(to_json))
    return node


def _exact(number: Fraction) -> str:
    number = Fraction(number)
    return decimal_text(number) if is_decimal(number) else str(number)


def _inexact(number: float) -> float | str:
    return float(number) if math.isfinite(number) else str(float(number))


def _write_unit(unit: Unit, in_full: Callable[[Unit], object]) -> object:
    return unit.text if _is_named_by_text(unit) else in_full(unit)


def _read_unit(data: object, in_full: Callable[[object], Unit]) -> Unit:
    return parse_unit(data) if isinstance(data, str) else in_full(data)


@cache
def _is_named_by_text(unit: Unit) -> bool:
    try:
        return parse_unit(unit.text) == unit
    except FormulaError:
        return False
