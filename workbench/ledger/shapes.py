"""Frozen dataclasses to and from the JSON that records and documents hold."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar, cast

from workbench.ledger.errors import LedgerError
from workbench.ledger.records import Json

if TYPE_CHECKING:
    from pydantic import TypeAdapter

Shape = TypeVar("Shape")


def to_json(value: object) -> Mapping[str, Json]:
    shape: type = type(value)
    return cast("Mapping[str, Json]", _adapter(shape).dump_python(value, mode="json", exclude_defaults=True))


def from_json(shape: type[Shape], data: Json, where: str) -> Shape:
    from pydantic import ValidationError

    try:
        return cast("Shape", _adapter(cast("type", shape)).validate_python(data))
    except ValidationError as error:
        first = error.errors()[0]
        raise LedgerError(f"{where} cannot be read: {'.'.join(map(str, first['loc']))}: {first['msg']}.") from None


def canonical(value: object) -> bytes:
    """The same bytes for the same JSON, whatever its spacing, line endings and order of members."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"), default=str).encode()


def digest(value: object) -> str:
    return hashlib.sha256(canonical(value)).hexdigest()


@cache
def _adapter(shape: type) -> TypeAdapter[Any]:
    from pydantic import TypeAdapter

    return TypeAdapter(shape)
