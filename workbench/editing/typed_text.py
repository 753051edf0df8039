"""Numbers, quantities and lists as people type them."""

from __future__ import annotations

import re

from workbench.formulas.unit_text.units import NUMBER

QUANTITY = re.compile(rf"([-+−]?{NUMBER}(?:,[0-9]+)*)\s*(.*)", re.DOTALL)
# With three digits after it, a comma may be a thousands separator. That one is left for the reader to query.
_DECIMAL_COMMA = re.compile(r"^([-+−±]?[0-9]+),([0-9]{1,2}|[0-9]{4,})(?![0-9,.])|^([-+−±]?0),([0-9]+)(?![0-9,.])")


def with_point(text: str) -> str:
    """`1,5` as `1.5`, where the comma can only be a decimal one, and `=2` as `2`."""
    text = text[1:].lstrip() if text.startswith("=") and QUANTITY.match(text[1:].lstrip()) else text
    return _DECIMAL_COMMA.sub(lambda found: f"{found[1] or found[3]}.{found[2] or found[4]}", text)


def split_numbers(text: str) -> list[str]:
    """The items of a list, with blanks kept. A lone comma with no space after it is a decimal one."""
    separator = ";" if ";" in text else r",(?:\s|$)" if re.search(r",\s", text) or text.count(",") < 2 else ","
    return [with_point(item.strip()) for item in re.split(separator, text)]


def split_names(text: str) -> list[str]:
    """The items of a list, in which a comma within brackets, as in `gap[1,2]`, ends none."""
    return [item.strip() for item in re.split(r"[,;](?![^\[]*\])", text) if item.strip()]


def split_quantity(text: str) -> tuple[str, str]:
    """A value's number and unit, as written. Text that is no number is all in the first."""
    if found := QUANTITY.fullmatch(text):
        return found[1], found[2].removeprefix("[").removesuffix("]")
    return text, ""
