"""Reading numbers, units and quantities as engineers write them."""

from __future__ import annotations

import re
from dataclasses import replace
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache

from workbench.formulas.errors import FormulaError, quoted
from workbench.formulas.full_width import plain_width
from workbench.formulas.quantity import ONE, Dimension, Flavour, Quantity, Unit
from workbench.formulas.unit_text.look_alikes import MISTAKABLE
from workbench.formulas.unit_text.unit_names import COMMON_UNITS, named_unit
from workbench.formulas.unit_text.unit_spellings import COUNTED, plain_spelling

__all__ = ["COMMON_UNITS", "convert", "parse_number", "parse_quantity", "parse_unit"]

MAX_DIGITS = 100
MAX_MAGNITUDE = 300
MAX_UNIT_LENGTH = 80
MAX_UNIT_POWER = 24
NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
PER_SECOND: Dimension = (("s", Fraction(-1)),)
PASCAL: Dimension = (("kg", Fraction(1)), ("m", Fraction(-1)), ("s", Fraction(-2)))
KELVIN: Dimension = (("K", Fraction(1)),)

_SIGNED = re.compile(rf"[-+]?{NUMBER}")
_GROUPED = re.compile(r"[-+]?[0-9.]*[0-9](?:[,'’_ ][0-9][0-9.]*)+(?![0-9/])")
_PLAIN = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−·⋅×º˚\u00a0\u202f\u2009", "-0123456789-***°°   ")
_POWER = r"-?[0-9]+(?:\.[0-9]+)?"
_UNIT_TOKEN = re.compile(
    rf"\s*(?:(?P<name>Δ?°[CFKR]?|[%‰€$£]|{COUNTED}10+|[^\W\d]+(?:2O)?|1(?![0-9.]))(?P<suffix>-?[1-9](?![0-9.]))?"
    rf"|\^\s*(?:(?P<power>{_POWER})|\(\s*(?P<ratio>{_POWER}(?:/[1-9][0-9]*)?)\s*\))|(?P<sign>[*/().]))"
)


def parse_number(text: str) -> Fraction:
    """An exact decimal. Raises FormulaError past the limits, and for a comma, since `1,500` reads two ways."""
    text = plain_width(text).translate(_PLAIN).strip()
    if not _SIGNED.fullmatch(text):
        _refuse_grouping(text)
        raise FormulaError(f"{quoted(text)} is not a number." if text else "A number is missing.")
    digits, _, exponent = text.lower().partition("e")
    if len(digits) > MAX_DIGITS + 2:
        raise FormulaError(f"{quoted(text)} has more than {MAX_DIGITS} digits.")
    if len(exponent) > 6 or abs(Decimal(text).adjusted()) > MAX_MAGNITUDE:
        raise FormulaError(f"{quoted(text)} is outside the limits of 1e-{MAX_MAGNITUDE} to 1e{MAX_MAGNITUDE}.")
    return Fraction(Decimal(text))


def parse_quantity(text: str) -> Quantity:
    """An exact number with an optional unit: `3.6 m/s^2`, `120km/h`, `55 [km/h]`. Raises FormulaError."""
    text = (
        plain_width(text)
        .replace("−", "-")
        .replace("–", "-")
        .replace("\u00a0", " ")
        .replace("\u202f", " ")
        .replace("\u2009", " ")
        .strip()
    )
    _refuse_grouping(text)
    if not (number := _SIGNED.match(text)):
        raise FormulaError(f"{quoted(text)} is not a number with a unit, such as '3.6 m/s^2'.")
    unit = text[number.end() :].strip()
    if unit == "-":
        raise FormulaError(f"Write the minus sign of {quoted(text)} before the number.")
    if unit.startswith("[") and unit.endswith("]"):
        unit = unit[1:-1]
    return Quantity(parse_number(number[0]), parse_unit(unit))


@lru_cache(maxsize=4096)
def parse_unit(text: str) -> Unit:
    """A product of powers of named units. In one, `degC` stands for a difference, as in `W/degC`.

    Raises FormulaError for an unknown name, and for text that reads two ways, as `W/m*K` does.
    """
    text = plain_width(text).strip()
    if text in ("", "1", "-", "–", "—", "−", "dimensionless", "unitless", "无量纲"):
        return ONE
    if len(text) > MAX_UNIT_LENGTH:
        raise FormulaError(f"The unit {quoted(text)} is longer than {MAX_UNIT_LENGTH} characters.")
    parts = _parts(text)
    if len(parts) == 1 and parts[0][1] == 1:
        return replace(parts[0][0], text=text)
    return _combine(text, parts)


def convert(quantity: Quantity, unit: Unit) -> Quantity:
    """Express a quantity in a name's declared unit. A bare number is taken to be in that unit already.

    Between degrees and radians the result keeps its own unit, since converting would round it.

    Raises FormulaError for another dimension, a temperature against a difference, or rad/s against Hz.
    """
    given = quantity.unit
    if not given.text:
        return Quantity(quantity.number, unit)
    flavours = {given.flavour, unit.flavour}
    if given.dimension != unit.dimension or flavours == {"angle", "percent"}:
        wanted = f"in {unit.text} or another unit of that kind" if unit.text else "without a unit"
        raise FormulaError(
            f"The unit {given.text} does not fit: give the value {wanted}. {_advice(given.text)}".strip()
        )
    if flavours == {"temperature", "difference"}:
        raise FormulaError(f"Of {given.text} and {unit.text}, one is a temperature and the other a difference.")
    if "rotation" in flavours and counts_turns(given):
        return convert(Quantity(quantity.number, parse_unit("rpm")), unit)
    if "rotation" in flavours and counts_turns(unit):
        return Quantity(quantity.to(parse_unit("rpm")), unit)
    if "rotation" in flavours and len(flavours) == 2 and unit.dimension == PER_SECOND:
        turning = given if given.flavour == "rotation" else unit
        if turning.pi_power != 1 and "frequency" in flavours:
            raise FormulaError(f"{given.text} and {unit.text} differ by 2π. Give the value in {unit.text}.")
        if turning.pi_power == 1:  # to an engineer, 60 rpm is 1 Hz
            turns = Fraction(1, 2) if turning is given else Fraction(2)
            return Quantity(quantity.number * given.factor / unit.factor * turns, unit)
    return Quantity(quantity.to(unit), unit) if given.pi_power == unit.pi_power else quantity


def counts_turns(unit: Unit) -> bool:
    """Whether it is `1/min`, in any spelling. Beside a rotation that is rpm, and never radians in a minute."""
    return unit.flavour == "plain" and unit.dimension == PER_SECOND and unit.factor == Fraction(1, 60)


def unit_names_in(text: str) -> list[str]:
    """The names of which a unit that can be read is made."""
    return [unit.text for unit, _ in _parts(text) if unit.text != "1"] if parse_unit(text) is not ONE else []


def multiply(*parts: tuple[Dimension, Fraction | int]) -> Dimension:
    """The dimension of a product of powers."""
    total: dict[str, Fraction] = {}
    for dimension, power in parts:
        for base, exponent in dimension:
            total[base] = total.get(base, 0) + exponent * power
    return tuple(sorted((base, exponent) for base, exponent in total.items() if exponent))


@lru_cache(maxsize=1024)
def si_unit(dimension: Dimension) -> Unit:
    """The coherent SI unit of a dimension, by its usual name where it has one."""
    if not dimension:
        return ONE
    exponents = dict(dimension)
    mechanical = tuple(exponents.pop(base, 0) for base in ("kg", "m", "s", "A"))
    if not exponents and mechanical in _NAMED:
        return Unit(_NAMED[mechanical], dimension)

    def written(base: str, power: Fraction) -> str:
        return base if power == 1 else f"{base}^{power}" if power.denominator == 1 else f"{base}^({power})"

    above = "*".join(written(base, power) for base, power in dimension if power > 0) or "1"
    below = [written(base, -power) for base, power in dimension if power < 0]
    under = "" if not below else f"/{below[0]}" if len(below) == 1 else f"/({'*'.join(below)})"
    return Unit(above + under, dimension)


_NAMED: dict[tuple[Fraction | int, ...], str] = {
    (1, 1, -2, 0): "N", (1, -1, -2, 0): "Pa", (1, 2, -2, 0): "N*m", (1, 2, -3, 0): "W", (1, 2, -3, -1): "V",
    (1, 2, -3, -2): "ohm", (-1, -2, 4, 2): "F", (1, 2, -2, -2): "H", (1, 0, -2, 0): "N/m",
}  # fmt: skip


def _refuse_grouping(text: str) -> None:
    if grouped := _GROUPED.match(text):
        number = grouped[0]
        if number.count(",") == 1 and "." not in number:
            point, whole = number.replace(",", "."), number.replace(",", "")
            advice = f"Write {point} or {whole}." if len(number.partition(",")[2]) == 3 else f"Write {point}."
            raise FormulaError(f"The comma in {quoted(number)} is ambiguous. {advice}")
        raise FormulaError(f"Write {quoted(number)} without separators, and with a point for decimals.")


class _UnitReader:
    def __init__(self, shown: str, text: str) -> None:
        self._shown, self._text, self._position = shown, text.rstrip(), 0

    def read(self, nested: bool = False) -> list[tuple[Unit, Fraction]]:
        parts: list[tuple[Unit, Fraction]] = []
        sign, divided, expecting = 1, False, True
        while token := self._next():
            if token["sign"] == ")":
                if not nested or expecting:
                    raise self._unreadable()
                return parts
            if token["sign"] in ("*", ".", "/"):
                if expecting:
                    raise self._unreadable()
                sign, expecting = -1 if token["sign"] == "/" else 1, True
                continue
            if divided and sign == 1:
                simple = re.fullmatch(r"([^/()]+)/([^/()]+)", self._text)
                example = f"{simple[1]}/({simple[2]})" if simple else "W/(m*K)"
                raise FormulaError(f"The unit {quoted(self._shown)} reads two ways. Use brackets, as in {example}.")
            parts += [(unit, power * sign) for unit, power in self._factor(token)]
            sign, divided, expecting = 1, divided or sign == -1, False
        if nested or expecting:
            raise self._unreadable()
        return parts

    def _factor(self, token: re.Match[str]) -> list[tuple[Unit, Fraction]]:
        if token["sign"] == "(":
            parts = self.read(nested=True)
        elif token["name"]:
            parts = [] if token["name"] == "1" else [(_named(token["name"]), Fraction(token["suffix"] or 1))]
        else:
            raise self._unreadable()
        after = _UNIT_TOKEN.match(self._text, self._position)
        if after and (written := after["power"] or after["ratio"]):
            self._position = after.end()
            above, _, below = written.partition("/")
            parts = [(unit, power * Fraction(above) / int(below or 1)) for unit, power in parts]
        if any(abs(power) > MAX_UNIT_POWER for _, power in parts):
            raise FormulaError(f"The unit {quoted(self._shown)} has a power beyond {MAX_UNIT_POWER}.")
        return parts

    def _next(self) -> re.Match[str] | None:
        if self._position == len(self._text):
            return None
        if not (token := _UNIT_TOKEN.match(self._text, self._position)):
            raise self._unreadable()
        self._position = token.end()
        return token

    def _unreadable(self) -> FormulaError:
        return FormulaError(f"{quoted(self._shown)} is not a unit. Write one like m/s^2 or W/(m*K).")


def _parts(text: str) -> list[tuple[Unit, Fraction]]:
    try:
        return _UnitReader(text, plain_spelling(text)).read()
    except FormulaError as error:
        raise FormulaError(_advice(text) or error.message) from None


def _named(name: str) -> Unit:
    return Unit("1", factor=Fraction(name[1:])) if name.startswith(COUNTED) else named_unit(name)


def _advice(text: str) -> str:
    """What to write for a unit that is often mistaken, as sentences, or nothing."""
    plain = plain_spelling(text)
    for rule in MISTAKABLE:
        if not rule.about and (found := rule.pattern.search(plain)):
            offers = (f"{found.expand(new)} ({meaning})" for new, meaning in rule.readings.items())
            return f"{quoted(found[0])} {rule.says}. Write {' or '.join(offers)}."
    return ""


def _combine(text: str, parts: list[tuple[Unit, Fraction]]) -> Unit:
    factor, pi_power = Fraction(1), Fraction(0)
    for unit, power in parts:
        factor *= unit.factor ** int(power) if power.denominator == 1 else _root(unit.factor, power)
        pi_power += unit.pi_power * power
    if pi_power.denominator != 1 or not Fraction(1, 10**100) < factor < 10**100:
        raise FormulaError(f"The unit {quoted(text)} is too large, too small or too unusual to convert.")
    dimension = multiply(*((unit.dimension, power) for unit, power in parts))
    angles = sum(power for unit, power in parts if unit.flavour in ("angle", "rotation"))
    flavour: Flavour = "plain"
    if angles == 1 and dimension == PER_SECOND:
        flavour = "rotation"
    elif not dimension and (factor != 1 or pi_power):
        flavour = "percent"
    return Unit(text, dimension, factor, int(pi_power), flavour=flavour)


def _root(factor: Fraction, power: Fraction) -> Fraction:
    """A fractional power of a unit's factor, as in `mm^0.5`, to 60 digits."""
    context = Context(prec=60)
    base = context.divide(Decimal(factor.numerator), Decimal(factor.denominator))
    return Fraction(context.power(base, context.divide(Decimal(power.numerator), Decimal(power.denominator))))
