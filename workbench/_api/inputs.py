"""Python's values as a study's text and numbers."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from numbers import Real

from workbench.formulas.decimals import decimal_text, is_decimal
from workbench.study.composing import MAX_DEPTH
from workbench.study.errors import refusal
from workbench.study.model import Study

Value = str | float | Fraction | Decimal
"""Text with its unit, or a number in its name's declared unit."""


def exact(name: str, value: Value) -> str | Fraction:
    """A float stands for the shortest decimal that gives it, so 0.1 is a tenth."""
    if isinstance(value, str | Fraction):
        return value
    if isinstance(value, bool) or not isinstance(value, Real | Decimal) or not math.isfinite(value):
        raise refusal(name, f"{value!r} is neither a finite number nor text with a unit, such as '3 mm'.")
    return Fraction(str(value))


def exact_values(values: Mapping[str, Value]) -> dict[str, str | Fraction]:
    if not hasattr(values, "items"):
        raise refusal("", "Give values by name, as in {'thickness': '3 mm'}.")
    return {name: exact(name, value) for name, value in values.items()}


def require_study(study: object) -> None:
    if not isinstance(study, Study):
        raise refusal("", f"This takes a study, not a {type(study).__name__}. Make one with load or from_dict.")


def seconds(time_limit: object) -> float:
    if not isinstance(time_limit, Real) or not float(time_limit) >= 0:
        raise refusal("time_limit", f"It is a number of seconds, zero or more, not {time_limit!r}.")
    return float(time_limit)


def as_yaml_holds(value: object, where: str = "", depth: int = 0) -> object:
    """Nested dicts and lists of text."""
    if depth > MAX_DEPTH:
        raise refusal(where, f"The document is nested more than {MAX_DEPTH} deep.")
    if isinstance(value, Mapping):
        return {str(key): as_yaml_holds(item, f"{where}/{key}".lstrip("/"), depth + 1) for key, item in value.items()}
    if value is None or isinstance(value, bool):
        return "" if value is None else str(value).lower()
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [as_yaml_holds(item, where, depth + 1) for item in value]
    number = exact(where, value)  # type: ignore[arg-type]
    return (
        str(number) if isinstance(number, str) else decimal_text(number) if is_decimal(number) else repr(float(number))
    )
