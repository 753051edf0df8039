"""CONVERT, with Excel's own spellings of units."""

from __future__ import annotations

from workbench.importers.workbooks.calculation.functions.registry import function
from workbench.importers.workbooks.calculation.values import NA, Untranslatable, Value, number, over, plain
from workbench.importers.workbooks.sheets import CellError

_INCH, _POUND, _GRAVITY = 0.0254, 0.45359237, 9.80665
_GALLON, _FORCE = 231 * _INCH**3, _POUND * _GRAVITY
_HORSEPOWER = 6600 * _INCH * _FORCE
_LENGTHS = {"m*": 1, "in": _INCH, "ft": 12 * _INCH, "yd": 36 * _INCH, "mi": 1609.344, "Nmi": 1852, "ang*": 1e-10}
_PREFIXES = dict(zip("TGMkhedcmunp", (1e12, 1e9, 1e6, 1e3, 100, 10, 0.1, 0.01, 1e-3, 1e-6, 1e-9, 1e-12), strict=True))
# Sizes in SI units. A star marks a unit that takes prefixes.
_SIZES: dict[str, dict[str, float]] = {
    "length": _LENGTHS,
    "area": {"ha": 1e4, "ar*": 100, "uk_acre": 4046.8564224},
    "volume": {"l* L* lt*": 1e-3, "gal": _GALLON, "qt": _GALLON / 4, "uk_gal": 4.54609e-3, "barrel": 42 * _GALLON},
    "mass": {"g*": 1e-3, "lbm": _POUND, "ozm": _POUND / 16, "sg": _FORCE / (12 * _INCH), "ton": 2000 * _POUND},
    "time": {"sec* s*": 1, "mn min": 60, "hr": 3600, "day d": 86400, "yr": 31_557_600},
    "force": {"N*": 1, "dyn* dy*": 1e-5, "lbf": _FORCE, "pond*": _GRAVITY / 1000},
    "pressure": {"Pa* p*": 1, "atm* at*": 101_325, "mmHg*": 133.322, "psi": _FORCE / _INCH**2, "Torr": 101_325 / 760},
    "energy": {
        "J*": 1,
        "cal*": 4.1868,
        "c*": 4.184,
        "Wh* wh*": 3600,
        "BTU btu": 1055.05585262,
        "flb": 12 * _INCH * _FORCE,
    },
    "power": {"W* w*": 1, "HP h": _HORSEPOWER, "PS": 75 * _GRAVITY},
    "speed": {"m/s* m/sec*": 1, "m/h* m/hr*": 1 / 3600, "mph": 0.44704, "kn": 1852 / 3600},
    "temperature": {"K kel": 1, "C cel": 1, "F fah": 5 / 9, "Rank": 5 / 9},
}
_ZEROS = {"C": 273.15, "cel": 273.15, "F": 459.67, "fah": 459.67}


def _units() -> dict[str, tuple[str, float]]:
    plain_units, prefixed = dict[str, tuple[str, float]](), dict[str, tuple[str, float]]()
    for kind, sizes in _SIZES.items():
        for name, size in ((name, size) for names, size in sizes.items() for name in names.split()):
            bare, prefixes = name.rstrip("*"), _PREFIXES if name.endswith("*") else {}
            powers = {"": (kind, 1)}
            if kind == "length":
                powers |= {"2": ("area", 2), "^2": ("area", 2), "3": ("volume", 3), "^3": ("volume", 3)}
            for mark, (raised, power) in powers.items():
                plain_units[bare + mark] = (raised, size**power)
                prefixed |= {p + bare + mark: (raised, (size * factor) ** power) for p, factor in prefixes.items()}
    return prefixed | plain_units


_UNITS = _units()


@function("CONVERT")
def _convert(x: Value, source: Value, target: Value) -> Value:
    def between(old: Value, new: Value) -> Value:
        if not isinstance(old, str) or not isinstance(new, str):
            return next((unit for unit in (old, new) if isinstance(unit, CellError)), NA)
        if old not in _UNITS or new not in _UNITS:
            raise Untranslatable(f"It calls CONVERT from '{old}' to '{new}', for which the factor must be written out")
        (kind, size), (other_kind, other_size) = _UNITS[old], _UNITS[new]
        scaled = (number(x) + _ZEROS[old] if old in _ZEROS else number(x)) * (size / other_size)
        return plain(scaled - _ZEROS[new] if new in _ZEROS else scaled) if kind == other_kind else NA

    return over(between, source, target, settle=True)
