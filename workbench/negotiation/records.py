"""Menus as JSON for the audit file, without loss. Exact numbers are written as text."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from fractions import Fraction
from typing import Any

from workbench.formulas.decimals import decimal_text
from workbench.negotiation.menu import Concession, Demand, Explanation, Gap, Menu, Option, Outcome, Requirement
from workbench.solver.conflicts import Conflict
from workbench.study.changes import Term

FORMAT = 1


def menu_to_json(menu: Menu) -> dict[str, object]:
    return {"format": FORMAT, **_plain(menu)}


def menu_from_json(record: object) -> Menu:
    """Raises ValueError for a record that is damaged or comes from a later version."""
    if not isinstance(record, Mapping) or not isinstance(record.get("format"), int):
        raise ValueError("the recorded menu has no format number")
    if record["format"] > FORMAT:
        raise ValueError(f"the recorded menu has format {record['format']}; this version reads up to {FORMAT}")
    try:
        return Menu(
            explanations=tuple(map(_explanation, record["explanations"])),
            options=tuple(map(_option, record["options"])),
            margin=Fraction(record["margin"]),
            pinned=tuple(Term(**term) for term in record["pinned"]),
            complete=record["complete"],
            notes=tuple(record["notes"]),
        )
    except (KeyError, TypeError, AttributeError, ArithmeticError, ValueError) as error:
        raise ValueError(f"the recorded menu is damaged: {error!r}") from error


def _plain(value: object) -> Any:
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Fraction):
        is_decimal = 10 ** value.denominator.bit_length() % value.denominator == 0
        return decimal_text(value) if is_decimal else str(value)
    return value


def _explanation(record: Any) -> Explanation:
    conflict, gap = record["conflict"], record["gap"]
    return Explanation(
        Conflict(tuple(conflict["constraints"]), conflict["minimal"], conflict.get("certified") is True),
        tuple(Requirement(**requirement) for requirement in record["requirements"]),
        gap and Gap(gap["subject"], _demand(gap["first"]), _demand(gap["second"]), gap["size"], gap.get("share", 0.0)),
        tuple((variable, end) for variable, end in record["ranges"]),
        tuple(record["cases"]),
        tuple(record["notes"]),
    )


def _demand(record: Any) -> Demand:
    return Demand(tuple(record["constraints"]), record["words"])


def _option(record: Any) -> Option:
    read = {
        "concessions": tuple(map(_concession, record["concessions"])),
        "smallest": _outcome(record["smallest"]),
        "recommended": _outcome(record["recommended"]),
        "clears": tuple(record["clears"]),
    }
    return Option(**record | read)


def _concession(record: Any) -> Concession:
    numbers = {key: record[key] and Fraction(record[key]) for key in ("before", "smallest", "recommended", "short")}
    return Concession(**record | numbers | {"term": Term(**record["term"])})


def _outcome(record: Any) -> Outcome | None:
    if record is None:
        return None
    return Outcome({name: Fraction(value) for name, value in record["design"].items()}, record["cost"])
