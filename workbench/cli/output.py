"""Printing for people and for programs."""

from __future__ import annotations

import io
import json
import math
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbench.study.model import Design, Study

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def prepare_streams() -> None:
    """Escape what the console's encoding lacks, such as σ on a Windows code page, so that printing never fails."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def say(text: str = "") -> None:
    print(_plain(text))


def warn(text: str) -> None:
    print(_plain(text), file=sys.stderr)


def print_table(rows: Iterable[Sequence[str]], indent: int = 2) -> None:
    table = list(rows)
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        say(" " * indent + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def print_design(study: Study, design: Design) -> None:
    from workbench.study.values import show_value

    print_table((name, show_value(study, name, value)) for name, value in design.items())


def print_json(value: object) -> None:
    print(to_json(value))


def to_json(value: object, indent: str = "") -> str:
    """JSON in ASCII, in which a Fraction is its exact decimal: the number shown is the number checked."""
    inner = indent + "  "
    if isinstance(value, Fraction):
        from workbench.formulas.decimals import decimal_text, is_decimal

        return decimal_text(value) if is_decimal(value) else repr(float(value))
    if isinstance(value, Mapping) and value:
        lines = (f"{inner}{json.dumps(str(key))}: {to_json(item, inner)}" for key, item in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(to_json(item, indent) for item in value) + "]"
    if isinstance(value, float) and not math.isfinite(value):
        return "null"
    return "{}" if isinstance(value, Mapping) else json.dumps(value)


def _plain(text: str) -> str:
    """Users' text must not steer the terminal."""
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))
