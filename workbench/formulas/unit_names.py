"""The meaning of a single unit name: pint's definition, except where an engineer would mean something else."""

from __future__ import annotations

import threading
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from workbench import locations
from workbench.formulas.errors import FormulaError, quoted, suggestion
from workbench.formulas.quantity import Flavour, Unit

COMMON_UNITS = tuple(
    """
    m mm cm km µm nm in ft mi m^2 mm^2 cm^2 m^3 mm^3 m^4 mm^4 L mL gal kg g mg t lb s ms µs ns min h day year
    m/s km/h mph knot m/s^2 N kN MN lbf N*m N/m N/mm Pa kPa MPa GPa bar psi ksi atm J kJ MJ Wh kWh W mW kW MW hp
    K degC degF delta_degC K/W W/(m*K) W/(m^2*K) J/(kg*K) kg/m^3 kg/s L/s L/min m^3/h Pa*s mol mol/L g/mol J/mol
    A mA V mV kV ohm kohm mohm F µF nF pF H mH µH Ah mAh Wh/kg T Hz kHz MHz GHz rpm rad/s deg rad rev % ppm
    dB EUR USD GBP
    """.split()  # noqa: SIM905
)

_MEANT = {
    "Nm": "newton*meter", "Nmm": "newton*millimeter", "kNm": "kilonewton*meter", "mNm": "millinewton*meter",
    "MNm": "meganewton*meter", "Ncm": "newton*centimeter", "Ns": "newton*second", "Pas": "pascal*second",
    "mPas": "millipascal*second", "mil": "thou", "mils": "thou", "kph": "kilometer/hour", "kmh": "kilometer/hour",
    "kmph": "kilometer/hour", "lbm": "pound", "psia": "psi", "bara": "bar", "RPM": "rpm", "rev": "turn", "revs": "turn",
    "°": "degree", "°C": "degC", "℃": "degC", "°F": "degF", "℉": "degF", "°K": "kelvin", "°R": "degR",
    "Δ°C": "delta_degC", "Δ°F": "delta_degF", "%": "percent", "‰": "permille", "Ohm": "ohm", "kOhm": "kiloohm",
    "mOhm": "milliohm",
    "MOhm": "megaohm", "pcs": "count", "cycle": "count", "cycles": "count", "kt": "knot", "kts": "knot",
    "gpm": "gallon/minute", "cfm": "foot**3/minute", "lpm": "liter/minute", "KB": "kilobyte", "hrs": "hour",
}  # fmt: skip

_GAUGE = "is a gauge pressure. Write the absolute pressure in {0}, or use {0} for a difference."
_REFUSED = {
    "barg": _GAUGE.format("bar"),
    "psig": _GAUGE.format("psi"),
    "kPag": _GAUGE.format("kPa"),
    "ton": "is ambiguous. Write t (1000 kg), short_ton or long_ton.",
    "tons": "is ambiguous. Write t (1000 kg), short_ton or long_ton.",
    "fps": "is ambiguous. Write ft/s, or Hz for frames a second.",
    "dBW": "is a logarithmic unit. Write the level in dBm (30 more) or the power in W.",
}

# Each is a dimension of its own: there is no fixed rate between currencies, and a level is not a ratio.
_OWN_DIMENSION = {code: code for code in ("EUR", "USD", "GBP", "JPY", "CHF", "CNY", "CAD", "AUD", "INR", "SEK")} | {
    "€": "EUR", "$": "USD", "£": "GBP", "dB": "dB", "dBm": "dB", "dBi": "dB", "dBc": "dB", "dBA": "dB",
}  # fmt: skip

_BASES = {"[length]": "m", "[mass]": "kg", "[time]": "s", "[temperature]": "K", "[current]": "A", "[substance]": "mol",
          "[luminosity]": "cd"}  # fmt: skip

_REGISTRY_LOCK = threading.Lock()


@lru_cache(maxsize=1024)
def named_unit(name: str) -> Unit:
    if name in _REFUSED:
        raise FormulaError(f"{quoted(name)} {_REFUSED[name]}")
    if name in _OWN_DIMENSION:
        return Unit(name, ((_OWN_DIMENSION[name], Fraction(1)),))
    # U+2126 and U+03BC look the same as the letters that pint knows.
    spelling = _MEANT.get(name, name).replace("\u2126", "\u03a9").replace("\u03bc", "\u00b5")
    with _REGISTRY_LOCK:
        registry = _registry()
        try:
            return replace(_ask_pint(registry, spelling), text=name)
        except FormulaError:
            raise
        except Exception as error:  # pint raises many unrelated types for a name that it cannot read
            raise FormulaError(f"{quoted(name)} is not a known unit.{suggestion(name, COMMON_UNITS)}") from error


def _ask_pint(registry: Any, spelling: str) -> Unit:
    unit = registry.parse_units(spelling)
    if any(registry._units[part].is_logarithmic for part in unit._units):
        raise FormulaError(f"{quoted(spelling)} is a logarithmic unit. Write the plain ratio, or a level in dB.")
    one = registry.Quantity(Fraction(1), unit).to_base_units()
    offset = Fraction(registry.Quantity(Fraction(0), unit).to_base_units().magnitude)
    pi = Fraction(registry.Quantity(Fraction(1), "pi").to_base_units().magnitude)
    factor = Fraction(one.magnitude) - offset
    # pint holds pi as a 50-digit decimal. Taking out the right power of it leaves a short fraction.
    pi_power = min((0, 1, -1, 2, -2), key=lambda power: _length(factor / pi**power))
    dimension = tuple(sorted((_BASES.get(base, base), Fraction(n)) for base, n in unit.dimensionality.items()))
    flavour: Flavour = "plain"
    if offset:
        flavour = "temperature"
    elif str(unit).startswith("delta_"):
        flavour = "difference"
    elif one.units._units.get("radian") == 1:
        flavour = "rotation" if dimension else "angle"
    elif str(unit).endswith("hertz"):
        flavour = "frequency"
    elif not dimension and factor != 1:
        flavour = "percent"
    return Unit(spelling, dimension, factor / pi**pi_power, pi_power, offset, flavour)


def _length(value: Fraction) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length()


@cache
def _registry() -> Any:
    import pint

    try:
        return pint.UnitRegistry(non_int_type=Fraction, cache_folder=locations.cache_folder() / "units")
    except Exception:  # a cache that is unwritable, or torn by a crash, only costs time
        return pint.UnitRegistry(non_int_type=Fraction)
