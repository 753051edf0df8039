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
from workbench.formulas.unit_list import DEFINITIONS, GAUGE, LISTED, OWN_DIMENSION

COMMON_UNITS = tuple(
    """
    m mm cm km µm nm in ft mi m^2 mm^2 cm^2 m^3 mm^3 m^4 mm^4 L mL gal kg g mg t lb s ms µs ns min h day year m/s km/h
    mph knot m/s^2 N kN MN lbf N*m N/m N/mm Pa kPa MPa GPa bar barg psi psig ksi atm J kJ MJ Wh kWh W mW kW MW hp K
    degC degF delta_degC K/W W/(m*K) W/(m^2*K) J/(kg*K) kg/m^3 kg/s L/s L/min m^3/h cfm gpm Pa*s mol mol/L g/mol J/mol
    A mA V mV kV ohm kohm mohm F µF nF pF H mH µH Ah mAh Wh/kg T Hz kHz MHz GHz rpm rad/s deg rad rev % ppm dB EUR USD
    GBP
    """.split()  # noqa: SIM905
)

ATMOSPHERE = Fraction(101325)
"""The zero of every gauge pressure, in Pa."""
ATMOSPHERE_NOTE = "The atmosphere is taken as 101.325 kPa."

_BASES = {"[length]": "m", "[mass]": "kg", "[time]": "s", "[temperature]": "K", "[current]": "A", "[substance]": "mol",
          "[luminosity]": "cd"}  # fmt: skip

_REFUSED = ("ton", "tons", "fps")
_REGISTRY_LOCK = threading.Lock()


@lru_cache(maxsize=1024)
def named_unit(name: str) -> Unit:
    """A listed name has its listed meaning. Any other has pint's, so that older studies open, and raises a doubt."""
    if name in _REFUSED:
        raise FormulaError(f"{quoted(name)} is ambiguous.")
    if name == "dBW":
        raise FormulaError("'dBW' is a logarithmic unit. Write the level in dBm (30 more) or the power in W.")
    if name in OWN_DIMENSION:
        base, size = OWN_DIMENSION[name]
        return Unit(name, ((base, Fraction(1)),), Fraction(size))
    if name in GAUGE:
        return replace(named_unit(GAUGE[name]), text=name, offset=ATMOSPHERE, flavour="gauge")
    spelling = DEFINITIONS.get(name, name)
    with _REGISTRY_LOCK:
        registry = _registry()
        try:
            return replace(_ask_pint(registry, spelling), text=name)
        except FormulaError:
            raise
        except Exception as error:  # pint raises many unrelated types for a name that it cannot read
            raise FormulaError(f"{quoted(name)} is not a known unit.{_hint(name)}") from error


def _hint(name: str) -> str:
    """Every size that differs from the name only in case, since `mw` may be `mW` or `MW`."""
    alike = {DEFINITIONS.get(each, each): each for each in sorted(LISTED, reverse=True) if each.lower() == name.lower()}
    return f" Did you mean {' or '.join(map(quoted, alike.values()))}?" if alike else suggestion(name, COMMON_UNITS)


def described(name: str) -> str:
    """What a readable name is taken for, in words."""
    with _REGISTRY_LOCK:
        parts = _registry().parse_units(DEFINITIONS.get(name, name))._units if name not in OWN_DIMENSION else [name]
    return " ".join(parts).replace("_", " ")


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
    elif any(part.startswith("delta_") for part in unit._units):
        flavour = "difference"
    elif one.units._units.get("radian") == 1:
        flavour = "rotation" if dimension else "angle"
    elif any(part.endswith("hertz") for part in unit._units):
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
