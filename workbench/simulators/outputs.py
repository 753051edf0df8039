"""From what a tool wrote to checked numbers: each one present, a number, finite, and in a unit that fits."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction

from workbench.formulas.errors import FormulaError, quoted
from workbench.formulas.quantity import Quantity, Unit
from workbench.formulas.unit_text.units import convert, parse_number, parse_quantity, parse_unit
from workbench.simulators.errors import ToolFailed
from workbench.study.model import SimulatorOutput

_NOT_FINITE = re.compile(r"[-+]?(nan|inf|1\.#)", re.IGNORECASE)
_BEGUN, _GOES_ON = re.compile(r"(\d[.,]?|[-.]|\d[eEdD]\+?)\Z"), re.compile(r"[.,]?\d|\.?[eEdD][-+]?\d|\.?#")


def read_outputs(outputs: Mapping[str, SimulatorOutput], text: str) -> dict[str, Fraction]:
    """Each output's number in its declared unit. One bad output spoils the run."""
    document = None if all(output.pattern for output in outputs.values()) else _document(text)
    numbers = {}
    for name, output in outputs.items():
        try:
            if output.pattern:
                numbers[name] = _matched(name, output, text)
            else:
                numbers[name] = _number(name, _look_up(document, output.key or name), output.unit)
        except FormulaError as error:
            raise ToolFailed(f"its {name} cannot be used. {error}") from None
    return numbers


def in_unit(number: Fraction, given: str, unit: Unit) -> Fraction:
    """Convert a number whose unit the tool states. `1` says that it has none. Raises FormulaError."""
    if given == "1":
        if unit.dimension:
            raise FormulaError(f"It has no unit, and {unit.text} is expected.")
        return Quantity(number).to(unit)
    return convert(Quantity(number, parse_unit(given)), unit).to(unit) if given else number


def _document(text: str) -> object:
    """The whole text or, after a tool's chatter, the last object that begins a line."""
    starts = [found.start() for found in re.finditer(r"^\{", text, re.MULTILINE)]
    decoder = json.JSONDecoder(parse_float=Decimal, parse_int=Decimal, parse_constant=Decimal, object_pairs_hook=_once)
    last = text[starts[-1] if starts else 0 :].lstrip()
    try:
        document, end = decoder.raw_decode(last)
        # An object that is one of several in a list is not the result.
        return decoder.decode(text) if re.match(r"\s*[],}]", last[end:]) else document
    except (ValueError, ArithmeticError, RecursionError):
        raise ToolFailed("it gave no JSON object" if text.strip() else "it ended without a result") from None


def _once(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(entries := dict(pairs)) < len(pairs):
        raise ToolFailed("its JSON has the same key twice")
    return entries


def _look_up(document: object, key: str) -> object:
    if isinstance(document, dict) and key in document:
        return document[key]
    for part in key.split("."):
        if not isinstance(document, dict) or part not in document:
            raise ToolFailed(f"its result has no {quoted(key)}")
        document = document[part]
    return document


def _number(name: str, value: object, unit: Unit) -> Fraction:
    given: object = ""
    if isinstance(value, dict) and "value" in value:
        value, given = value["value"], value.get("unit") or ""
        if unit.text and not given:
            raise FormulaError(f"Its object has no unit, and {unit.text} is expected.")
    elif isinstance(value, str) and not _NOT_FINITE.match(value) and (quantity := parse_quantity(value)).unit.text:
        return convert(quantity, unit).to(unit)
    if not isinstance(value, Decimal) or not isinstance(given, str):
        raise ToolFailed(f"its {name} is {json.dumps(value, default=str)[:60]}, which is not a number")
    return in_unit(_finite(name, str(value)), given, unit)


def _matched(name: str, output: SimulatorOutput, text: str) -> Fraction:
    text, numbers = text.replace("\r\n", "\n"), set()
    for found in re.finditer(output.pattern, text, re.MULTILINE):
        written = found[1] or ""
        number = _finite(name, written)
        start, end = found.start(1) + len(written) - len(written.lstrip()), found.start(1) + len(written.rstrip())
        if _GOES_ON.match(text, end) or (text[start] not in "+-" and _BEGUN.search(text, max(0, start - 3), start)):
            raise ToolFailed(f"the pattern of {name} takes only a part of a number, {quoted(written)}")
        numbers.add(in_unit(number, found.groupdict().get("unit") or "", output.unit))
        if len(numbers) > 1:
            raise ToolFailed(f"the pattern of {name} matches different values, so it must be more exact")
    if not numbers:
        raise ToolFailed(f"nothing that it wrote matches the pattern of {name}")
    return numbers.pop()


def _finite(name: str, text: str) -> Fraction:
    if _NOT_FINITE.match(text.strip()):
        raise ToolFailed(f"its {name} is {text.strip()[:20]}, which is not a finite number")
    # Fortran writes 1.5D+03.
    return parse_number(re.sub(r"(?<=[\d.])[dD](?=[-+]?\d)", "e", text))
