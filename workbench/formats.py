"""The name and the format version under which a thing is stored. It is light enough for any start to import."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

Shape = TypeVar("Shape", bound=type)

_KINDS: dict[type, str] = {}
_VERSIONS: dict[type, int] = {}


class FormatError(ValueError):
    """Why stored data cannot be read, as a clause."""


class NewerFormat(FormatError):
    def __init__(self, version: int) -> None:
        super().__init__(f"it is in format {version}, from a newer Workbench. Update Workbench to read it")


def stored(kind: str, version: int = 0) -> Callable[[Shape], Shape]:
    """Make a frozen dataclass a kind of record or document. Files hold `kind`, so the class can be renamed.

    With a `version` it is written whole, after its own format number. Without, fields at their defaults are left out.
    """

    def register(shape: Shape) -> Shape:
        _KINDS[shape], _VERSIONS[shape] = kind, version
        return shape

    return register


def kind_of(shape: type) -> str:
    return _KINDS[shape]


def version_of(shape: type) -> int:
    return _VERSIONS.get(shape, 0)


def check_format(content: object, newest: int) -> dict[str, Any]:
    """The other members of a JSON object whose `format` this version reads."""
    if not isinstance(content, dict) or type(version := content.get("format")) is not int or version < 1:
        raise FormatError("it has no format number")
    if version > newest:
        raise NewerFormat(version)
    return {name: value for name, value in content.items() if name != "format"}


@contextlib.contextmanager
def reading(where: object, refusal: Callable[[str], Exception]) -> Iterator[None]:
    """Turn a FormatError into the reader's own error, which names the place."""
    try:
        yield
    except FormatError as error:
        raise refusal(f"{where} cannot be read: {error}.") from None
