"""The unit in a quantity's label: in brackets, or after a stroke, a comma or `in`, as in `Force / kN`."""

from __future__ import annotations

import re
from functools import lru_cache

from workbench.formulas.errors import FormulaError
from workbench.formulas.unit_list import LISTED
from workbench.formulas.unit_text.unit_questions import words_of
from workbench.formulas.unit_text.units import parse_unit, unit_names_in
from workbench.importers.cell_text.headings import split_heading

_TRAILING = re.compile(r"(.{1,200}?)(\s*/\s*|\s*,\s*|\s+in\s+)(\S+)")
# The last word of a label, and a unit of that kind. It tells `Mass / kg` from `Mass / m` and from `Mass, m`.
_KINDS = {
    "length|width|height|depth|thickness|diameter|radius|bore|stroke|gap|distance|span|pitch": "m",
    "area": "m^2", "volume|displacement": "m^3", "mass|weight|load": "kg", "force|load|thrust|weight": "N",
    "torque|moment|energy": "J", "power|loss": "W", "pressure|stress|strength|modulus": "Pa", "density": "kg/m^3",
    "time|duration|life|delay": "s", "speed|frequency": "Hz", "speed|velocity": "m/s", "flow": "m^3/s",
    "temp|temperature": "K", "voltage": "V", "current": "A", "resistance": "ohm", "capacitance": "F",
    "inductance": "H", "price|cost": "EUR",
}  # fmt: skip
_ORDINARY_WORD = re.compile(r"[A-Za-z]|min|in|each|[a-z]{5,}|day|week|year|turn|rev|rad|bit|foot|feet|yard")
_CHINESE = re.compile(r"(?!.*[价费]).*[\u4e00-\u9fff].*")


@lru_cache(maxsize=4096)
def split_label(text: str) -> tuple[str, str]:
    """As `split_heading`, where a unit may also trail the label. `Price/kg` and `Height, h` hold none."""
    label, bracketed = split_heading(text)
    if not (found := _TRAILING.fullmatch(label if not bracketed else "")):
        return label, bracketed
    name, joint, unit = found[1], found[2].strip(), found[3]
    try:
        dimension = parse_unit(unit).dimension
        if not (names := unit_names_in(unit)) or not LISTED.issuperset(names):
            return label, ""
    except FormulaError:
        return label, ""
    last = words_of(name).rpartition(" ")[2]
    fits = any(last in words.split("|") and parse_unit(kind).dimension == dimension for words, kind in _KINDS.items())
    # Chinese tables give every unit after a stroke, where English ones often mean "per" by it.
    plain = _CHINESE.fullmatch(name) if joint == "/" else not _ORDINARY_WORD.fullmatch(unit)
    return (name, unit) if fits or plain else (label, "")
