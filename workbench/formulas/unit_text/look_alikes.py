"""Units that have several sizes, or that look like another, each with what may have been meant."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class MistakableUnit:
    """One rule by which a unit's spelling is asked about. It never changes how the unit is read."""

    kind: Literal["size", "look_alike"]
    pattern: re.Pattern[str]
    """Finds it in a unit's plain text."""
    says: str
    """What follows its quoted name in a sentence."""
    readings: Mapping[str, str]
    """Each replacement for the pattern, the likeliest first, with its meaning in words."""
    about: re.Pattern[str] | None = None
    """If there is one, the unit is doubted only for a quantity whose name it finds."""


def _rule(
    kind: Literal["size", "look_alike"], pattern: str, says: str, readings: Mapping[str, str], about: str = ""
) -> MistakableUnit:
    whole = re.compile(rf"(?<![^\W\d])(?<!°)(?:{pattern})(?![^\W\d])")
    return MistakableUnit(kind, whole, says, readings, re.compile(about) if about else None)


def _size(pattern: str, says: str, readings: Mapping[str, str], about: str = "") -> MistakableUnit:
    return _rule("size", pattern, f"is ambiguous: {says}", readings, about)


def _like(pattern: str, says: str, readings: Mapping[str, str], about: str = "") -> MistakableUnit:
    return _rule("look_alike", pattern, says, readings, about)


_TONS = {"t": "the tonne, 1000 kg", "short_ton": "2000 lb", "long_ton": "2240 lb"}
_PRESSURE = r"(bar|mbar|psi|kPa|MPa)"
_PER_TIME = r"(?= ?/ ?(?:h|hr|d|day|a|yr|year)\b)"
_STANDARD = "at standard conditions, to be kept apart from actual volumes"
_NOT_ELECTRICAL = r"(?!/(?:mol|kmol|[cm]?m(?:\^?[23])?|g|V|N)$)"
_MONEY = r"cost|price|capex|opex|revenue|^(?:total |max )?budget$"
_TURNS = r"^turns?(?=$|/(?:[cm]?m|in|V)$)|(?<=^A[* .])turns?$"
_WINDING = r"coil|winding|primary|secondary|solenoid|mmf|^n ?(?:\d|[psat]|pri|sec|turns)?$|匝"
_TURNING = r"angle|rotat|travel|lock|steer|twist|theta|phi|stroke|position"
_SHAKING = r"^(?!.*(?:mass|weight|质量)).*(?:accel|decel|shock|vibrat|load factor|g (?:load|force|level)|加速度|冲击)"

CELSIUS = _like(rf"^C{_NOT_ELECTRICAL}|(?<=.)C", "is the coulomb, not a degree", {"degC": "degrees Celsius"})
FAHRENHEIT = _like(rf"^F{_NOT_ELECTRICAL}|(?<=.)F", "is the farad, not a degree", {"degF": "degrees Fahrenheit"})

CAPITALS = {
    name.upper(): name
    for name in """
    m mm cm km um in ft kg g mg t lb lbs oz s ms sec min h hr day L mL gal mol kN Nm Nmm kNm lbf kgf Pa kPa MPa GPa bar
    mbar psi atm mmHg kJ kcal kW kWh Wh kV kVA Ah mAh ohm kohm Hz kHz MHz GHz rad deg degC degF rev dB dBA pcs uF nF
    pF uH
    """.split()  # noqa: SIM905
}
"""Names as drawings and parts lists write them. `MW`, `MV` and `MA` are left out, since either case is common."""

# The first that is found is asked about.
MISTAKABLE = (
    _size("bbls?|barrels?", "here it is the US liquid barrel, 31.5 gal", {
        "oil_barrel": "the oil barrel, 42 gal", "beer_barrel": "the beer barrel, 31 gal"}),
    _size("bpd|BPD|bopd", "barrels come in several sizes", {"oil_barrel/day": "oil barrels a day"}),
    _size("mt", "here it is a thousandth of a tonne, 1 kg", {"t": "the metric ton, 1000 kg", "Mt": "a million tonnes"}),
    _size("[Mm]B(?:tu|TU)", "its M may be a thousand or a million", {"kBtu": "1000 Btu", "MMBtu": "a million Btu"}),
    _size("[Tt]ons?", "tons come in several sizes", {**_TONS, "refrigeration_ton": "12000 Btu/h of cooling"}),
    _size("tpd|TPD", "tons come in several sizes", {f"{ton}/day": size for ton, size in _TONS.items()}),
    _size("fps", "it may be a speed or a frame rate", {"ft/s": "feet a second", "Hz": "frames a second"}),
    _size(rf"kt{_PER_TIME}", "here it is the knot", {"kilotonne": "1000 t"}),
    _size("kt", "here it is the knot", {"kilotonne": "1000 t"}, r"mass|weight|emission|tonnage|capacity"),
    _size("pt|pints?", "here it is the US pint", {"US_pint": "473 mL", "imperial_pint": "568 mL"}),
    _size("qt|quarts?", "here it is the US quart", {"US_liquid_quart": "946 mL", "imperial_quart": "1137 mL"}),
    _size(r"fl[ ._]?oz|fluid_ounces?", "US and imperial fluid ounces differ", {
        "US_fluid_ounce": "29.6 mL", "imperial_fluid_ounce": "28.4 mL"}),
    _size("gr", "here it is the grain, 64.8 mg", {"g": "the gram", "grain": "the grain"}),
    _size("mpg|MPG", "US and imperial gallons differ", {
        "mi/gal": "US gallons", "mi/imperial_gallon": "imperial gallons"}),
    _size("度", "it may be a temperature, an angle or an energy", {
        "degC": "degrees Celsius", "deg": "degrees of angle", "kWh": "kilowatt hours"}),
    _size("¥", "it stands for two currencies", {"CNY": "yuan", "JPY": "yen"}),
    _like(rf"{_PRESSURE} ?(?:\( ?(?:g|G|gauge|ü) ?\)| (?:g|G|gauge))", "is not read as a gauge pressure", {
        r"\1g": "a gauge pressure"}),
    _like(rf"{_PRESSURE} ?(?:\( ?(?:a|A|abs) ?\)| (?:a|A|abs))", "is not read as an absolute pressure", {
        r"\1a": "an absolute pressure"}),
    _like(r"dB ?\(A\)|dB A", "is read as decibels times amperes", {"dBA": "an A-weighted level"}),
    _like(r"dB ?\((?:[BCZ]|SPL)\)|dB SPL", "is not read as a weighted level", {"dB": "a level"}),
    _like(r"% ?\(?(?:RH|rh|r\.?[HF]\.?)\)?|RH ?%?", "is not read as a relative humidity", {"%": "per cent"}),
    _like(r"% ?(?:FS|fs|F\.S\.|LEL|SOC|SoC)", "is not read as a plain share", {"%": "per cent"}),
    _like(r"([kM]) ?€", "is not read as a multiple of the euro", {r"\1EUR": "a multiple of the euro"}),
    _like(r"([kM]) ?\$", "is not read as a multiple of the dollar", {r"\1USD": "a multiple of the US dollar"}),
    _like(r"([kM]) ?£", "is not read as a multiple of the pound", {r"\1GBP": "a multiple of the pound"}),
    _like(r"Nm\^?3", "is read as a newton metre, cubed", {"m^3": _STANDARD}),
    _like(r"[Ss]m\^?3", "is not a volume that can be converted", {"m^3": _STANDARD}),
    _like("N[lL]", "is not a volume that can be converted", {"L": _STANDARD}),
    _like(r"nl(?= ?/ ?(?:min|h))", "is the nanolitre", {"L": _STANDARD, "nL": "the nanolitre"}),
    _like("slp?m|SLP?M", "is read as a power, an atmosphere times a litre a minute", {"L/min": _STANDARD}),
    _like("sccm|SCCM", "is not a flow that can be converted", {"mL/min": _STANDARD}),
    _like("scfm|SCFM", "is not a flow that can be converted", {"cfm": _STANDARD}),
    _like("scfh|SCFH", "is not a flow that can be converted", {"cfh": _STANDARD}),
    _like(r"(?<=W/)mK|(?<=W/\()mK(?=\))", "is the millikelvin", {"(m*K)": "metre times kelvin"}),
    _like(r"mK(?=/W)", "is the millikelvin", {"m*K": "metre times kelvin", "millikelvin": "the millikelvin"}),
    _like("PS", "is the petasiemens", {"metric_horsepower": "metric horsepower, 735.5 W"}),
    _like("TR|RT", "is not read as a ton of refrigeration", {"refrigeration_ton": "12000 Btu/h of cooling"}),
    _like("([kMGT])b", "is not read as an amount of data", {r"\1bit": "bits", r"\1B": "bytes"}),
    _like("MT", "is the megatesla", {"t": "the metric ton, 1000 kg", "Mt": "a million tonnes"}),
    _like(rf"T{_PER_TIME}", "is the tesla", {"t": "the tonne"}),
    _like("^T$", "is the tesla", {"t": "the tonne"}, r"mass|weight|load|capacity|重|载"),
    _like("^[kK]$", "is not read as a thousand", {"kEUR": "1000 euros", "kUSD": "1000 US dollars"}, _MONEY),
    _like("^M$", "is not read as a million", {"MEUR": "a million euros", "MUSD": "a million US dollars"}, _MONEY),
    _like("^k$", "is Boltzmann's constant, so a plain thousand must be written out", {
        "kohm": "kilo-ohms", "K": "kelvin"}),
    _like("^([KM])$", "is not read as a prefix", {r"\1ohm": "a resistance"},
          r"(?<!thermal )resist|pull ?(?:up|down)|^r(?: |\d|[a-z]$|load|in$|out$|fb|top|bot|set)"),
    _like("^M$", "is moles in a litre", {"m": "the metre", "mol/L": "moles in a litre"},
          r"^(?!.*(?:conc|molar|acid|base|salt|buffer|solu|^[ck] ?\w?\b|浓度))"),
    _like("^R$", "is the gas constant", {"ohm": "the ohm", "degR": "degrees Rankine"}),
    _like("^u$", "is the atomic mass unit", {"µF": "microfarads", "µH": "microhenries", "µm": "micrometres"}),
    _like("^g$", "is the gram", {"gn": "standard gravity"}, _SHAKING),
    _like("G|Gs", "is not read as an acceleration", {"gn": "standard gravity", "gauss_SI": "the gauss, 0.1 mT"}),
    _like("gauss", "is in the Gaussian system, and cannot be compared with the tesla", {"gauss_SI": "0.1 mT"}),
    _like("^([mµun]?)S$", "is in siemens", {r"\1s": "a time"}, r"^t$|time|delay|period|duration|latency|pulse|时间"),
    _like("^(?:H)$", "is the henry", {"h": "the hour"}, r"time|life|duration|mtbf|endurance|时间"),
    _like("^m$", "is the metre", {"min": "the minute"}, r"(?:time|duration|时间)$"),
    _like("^nm$", "is the nanometre", {"N*m": "the newton metre"}, r"torque|moment|扭矩|转矩"),
    _like("^nm$", "is the nanometre", {"nmi": "the nautical mile"}, r"(?:flight|cruise|ferry|mission) range$"),
    _like("cps?", "is not read as a viscosity", {"cP": "the centipoise", "Hz": "cycles a second"}),
    _like("pa", "is a trillionth of a year", {"Pa": "the pascal"}),
    _like(r"^([kKM]) (Wh?|VA?|N|Pa|J|Hz|Ω|ohm)$|^(m) (Ah?|V|W|L|H)$", "is read as a product of two units", {
        r"\1\2\3\4": "one unit with its prefix"}),
    _like("Ml", "is a million litres", {"mL": "the millilitre", "megaliter": "a million litres"}),
    _like(_TURNS, "is an angle of 2π, and no count", {"pcs": "a count"}, _WINDING),
    _like(_TURNS, "is an angle of 2π", {"pcs": "a count", "rev": "an angle"}, rf"^(?!.*(?:{_TURNING}))"),
    _like("Mm", "is a million metres", {"mm": "the millimetre"}),
    _like(r"kg(?= ?/ ?[cm]m\^?2$)", "is a mass, so this is no pressure", {"kgf": "the kilogram-force"}),
    _like(r"lbs?(?= ?/ ?in\^?2$)", "is a mass, so this is no pressure", {"lbf": "the pound-force"}),
    _like(r"(?<=^(?:ft|in)[* .])lbs?$|^lbs?(?=[* .](?:ft|in)$)", "is a mass, so this is no torque", {
        "lbf": "the pound-force"}, r"^(?!.*balance)"),
    _like(r"^(k?g)(?=[* .][cm]?m$)", "is a mass, so this is no torque", {r"\1f": "its weight"},
          "torque|扭矩|转矩|扭力"),
    _like(r"^(lb|kg)s?(?=/(?:in|[cm]m)$)", "is a mass, so this is no stiffness", {r"\1f": "its weight"},
          r"stiff|spring|rate$|^k ?\d?$"),
    _like("^(?:°|deg|degrees?)$", "is an angle", {"degC": "degrees Celsius", "degF": "degrees Fahrenheit"},
          r"\btemp(?:erature)?\b|温"),
    _like("^mPa$", "is the millipascal", {"MPa": "the megapascal"}, r"stress|strength|modulus|yield|应力|强度"),
    _like("^kn$", "is the knot", {"kN": "the kilonewton"}, r"force|load|thrust|shear|tension"),
    _like("^a$", "is the year", {"A": "the ampere"}, r"current$|电流"),
    CELSIUS,
    FAHRENHEIT,
)  # fmt: skip
