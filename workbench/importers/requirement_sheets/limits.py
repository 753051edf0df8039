"""The bounds that a row of a requirement sheet sets, from its limits, its nominal value and its tolerance."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from workbench.formulas.errors import quoted
from workbench.formulas.quantity import ONE, Quantity, Unit
from workbench.formulas.unit_text.units import convert, parse_unit
from workbench.importers.cell_text.deviations import Heading, Reading, encloses, reading, shifted
from workbench.importers.cell_text.headings import LIMIT_ROLES, is_deviation, spelling, unit_in, with_signs_spelt
from workbench.importers.cell_text.limit_text import (
    ToleranceBand,
    WrittenBounds,
    has_condition,
    parse_limit,
    relation_in,
)
from workbench.importers.cell_text.multiples import has_bare_prefix, with_whole_unit
from workbench.importers.cell_text.numbers import Numbers, is_blank, same_unit
from workbench.importers.columns import ColumnLayout
from workbench.importers.grids import Grid
from workbench.study.errors import StudyError

OPEN = re.compile(r"[(\[<]?(?:t\.?b\.?[dcrsa]\.?|\?+|待定)[)\]>]?", re.IGNORECASE)
_UNLIMITED = {
    "Min": re.compile(r"[-−](?:∞|inf(?:inity)?)|no (?:limit|min)\w*|unlimited|any|不限", re.IGNORECASE),
    "Max": re.compile(r"\+?(?:∞|inf(?:inity)?)|no (?:limit|max)\w*|unlimited|any|不限", re.IGNORECASE),
}
_USUAL = {"Min": ">=", "Max": "<="}
_WHICH_WAY = "Say which way the limit goes, as in ≤ 5 or ≥ 5."


@dataclass(frozen=True, slots=True)
class RowBound:
    relation: str
    """Empty for a value that does not say which way it goes."""
    quantity: Quantity
    column: int


class Limits:
    """Reads the limit columns of one sheet. `skipped` gathers the cells that set no bound."""

    def __init__(
        self, grid: Grid, layout: ColumnLayout, numbers: Numbers, rows: Sequence[int], units: int | None
    ) -> None:
        self._grid, self._layout, self._roles, self._numbers = grid, layout, layout.columns, numbers
        self._rows, self._unit_row = rows, units
        self.skipped: dict[tuple[int, int], str] = {}

    def given(self, row: int) -> list[str]:
        """The roles whose cells hold anything."""
        cells = {role: self._grid.cell(row, self._roles.get(role)) for role in LIMIT_ROLES}
        unlimited = [role for role, pattern in _UNLIMITED.items() if pattern.fullmatch(cells[role].text)]
        return [role for role, cell in cells.items() if not is_blank(cell) and role not in unlimited]

    def bounds(self, row: int, fallback: Unit = ONE) -> list[RowBound]:
        """Lower bounds first. `fallback` is the unit where the row and the headings give none."""
        forms = {role: form for role in self.given(row) if (form := self._form(row, role, fallback))}
        nominal = self._nominal(row, forms, fallback)
        ends = {role: self._read(row, role, forms[role], nominal, fallback) for role in _USUAL if role in forms}
        bounds = self._ends(row, ends, nominal)
        if "Limit" in forms and not (nominal and nominal.column == self._roles["Limit"]):
            bounds += self._directed(row, self._read(row, "Limit", forms["Limit"], nominal, fallback))
        if "Tolerance" in forms:
            bounds += self._tolerance(row, forms["Tolerance"], nominal, fallback)
        if "Nominal" in forms:
            bounds += self._from_nominal(row, forms["Nominal"], nominal, bool(bounds), fallback)
        unique: dict[tuple[str, Fraction], RowBound] = {}
        for bound in bounds:
            unique.setdefault((bound.relation, _in_si(bound.quantity)), bound)
        return sorted(unique.values(), key=lambda bound: bound.relation[0] != ">")

    def _skip(self, row: int, column: int, reason: str) -> None:
        self.skipped[row, column] = f"{self._grid.address(row, column)}: {reason}"

    def _form(self, row: int, role: str, fallback: Unit) -> WrittenBounds | ToleranceBand | None:
        column = self._roles[role]
        written = self._grid.cell(row, column).text
        if OPEN.fullmatch(written):
            self._skip(row, column, f"the limit is still open ({written}).")
            return None
        text = self._numbers.text(row, column)
        if (flag := OPEN.search(text, len(text.rpartition(" ")[0]) + 1)) and flag.end() == len(text) and " " in text:
            self._numbers.note(row, column, f"the limit is still to be confirmed ({written}).")
            text = text.rpartition(" ")[0]
        if role == "Tolerance" and relation_in(text):
            return None
        if has_bare_prefix(text):
            text = with_whole_unit(text, self._unit(row, column, fallback).text)
        form = None if has_condition(text) else parse_limit(text)
        if form is None and (has_condition(text) or role not in _USUAL):
            self._skip(row, column, f"{quoted(written)} is not a plain limit.")
        elif form is None:
            raise self._grid.error(row, column, f"{quoted(written)} is not a number, or a limit such as 10 to 20.")
        elif (minutes := re.fullmatch(r"([-+\d.,'’ ]+)min(\.?)", text)) and self._in_minutes(
            row, role, minutes, fallback
        ):
            return WrittenBounds((("", f"{minutes[1]} min"),))
        return form

    def _in_minutes(self, row: int, role: str, found: re.Match[str], fallback: Unit) -> bool:
        """Whether the `min` of `5 min` is the unit, and not the minimum."""
        column = self._roles[role]
        unit, stated = self._unit(row, column, fallback), self._grid.cell(row, self._roles.get("Unit")).text
        if (unit.text or stated) and unit.dimension != parse_unit("min").dimension:
            return False
        if role in (*_USUAL, "Tolerance") or self._relation(row) or (role == "Nominal" and self.given(row) != [role]):
            return True
        if unit.text and found[2]:
            return False
        number = found[1].strip()
        cause = f"{quoted(found[0])} could mean at least {number}, or minutes. Write ≥ {number}, or ≤ {number} min."
        raise self._grid.error(row, column, cause)

    def _relation(self, row: int) -> str:
        """From the Relation column, or from a Tolerance of `max`."""
        column = self._roles.get("Relation")
        if column is not None and not is_blank(self._grid.cell(row, column)):
            return relation_in(self._numbers.text(row, column))
        return relation_in(self._grid.cell(row, self._roles.get("Tolerance")).text)

    def _unit(self, row: int, column: int, fallback: Unit) -> Unit:
        """From the Unit column, or from the limit's heading or the row below it."""
        grid, header, numbers = self._grid, self._layout.header, self._numbers
        name = grid.cell(row, self._roles.get("Name")).text
        headed = numbers.unit(header, column, unit_in(self._layout.heading(column)), name)
        if self._unit_row is not None and (written := grid.cell(self._unit_row, column).text):
            headed = numbers.agreed(self._unit_row, column, numbers.unit(self._unit_row, column, written, name), headed)
        if not (written := grid.cell(row, self._roles.get("Unit")).text):
            return headed if headed.text else fallback
        numbers.note(row, self._roles["Unit"], grid.cell(row, self._roles["Unit"]).remark)
        unit = numbers.unit(row, self._roles["Unit"], written)
        if fallback.dimension and fallback.dimension == unit.dimension and not same_unit(fallback, unit):
            cause = f"It says {unit.text}, and the row's name {fallback.text}. Remove one of them."
            raise grid.error(row, self._roles["Unit"], cause)
        if not headed.text or same_unit(headed, unit):
            return unit
        if column == self._roles.get("Tolerance") or is_deviation(self._layout.heading(column)) or not unit.text:
            return headed
        raise grid.error(row, column, f"Its heading says {headed.text}, and its row {unit.text}. Remove one of them.")

    def _value(self, row: int, column: int, text: str, unit: Unit) -> Quantity:
        quantity = self._numbers.quantity(row, column, text)
        if quantity.unit.text and unit.text:
            with self._numbers.at(row, column):
                convert(quantity, unit)
        return quantity if quantity.unit.text else replace(quantity, unit=unit)

    def _nominal(self, row: int, forms: dict[str, WrittenBounds | ToleranceBand], fallback: Unit) -> RowBound | None:
        """A bare value under Nominal, or under Limit if a tolerance stands beside it."""
        for role in ("Nominal", "Limit")[: 1 + ("Tolerance" in forms)]:
            if isinstance(form := forms.get(role), WrittenBounds) and not form.bounds[0][0]:
                return self._read(row, role, form, None, fallback)[0]
        return None

    def _read(
        self, row: int, role: str, form: WrittenBounds | ToleranceBand, nominal: RowBound | None, fallback: Unit
    ) -> list[RowBound]:
        column = self._roles[role]
        unit = self._unit(row, column, fallback)
        if isinstance(form, ToleranceBand):
            return self._band(row, column, form, nominal, unit)
        typed = [self._numbers.quantity(row, column, text).unit for _, text in form.bounds]
        shared = next((each for each in typed if each.text), unit)
        if unit.text and not all(each.text for each in typed) and not same_unit(shared, unit):
            raise self._grid.error(
                row, column, f"One end could be in {unit.text} or {shared.text}. Give each its unit."
            )
        if nominal and role in _USUAL and typed[0].text == "%":
            unit = ONE
        bounds = [
            RowBound(relation, self._value(row, column, text, unit if own.text else shared), column)
            for (relation, text), own in zip(form.bounds, typed, strict=True)
        ]
        if (
            len(bounds) == 2
            and _in_si(bounds[0].quantity) > _in_si(bounds[1].quantity)
            and bounds[0].relation[0] == ">"
        ):
            if form.hyphen or bounds[1].quantity.number >= 0:
                raise self._grid.error(row, column, "Its first end is above its second. Write it as in 10 to 20.")
            return [replace(bounds[1], relation=">="), replace(bounds[0], relation="<=")]
        return bounds

    def _band(self, row: int, column: int, band: ToleranceBand, nominal: RowBound | None, unit: Unit) -> list[RowBound]:
        numbers = self._numbers
        deviations = [numbers.quantity(row, column, text) for text in band.deviations]
        typed = next((each.unit for each in deviations if each.unit.text), ONE)
        closing = numbers.unit(row, column, band.unit)
        deviations = [each if each.unit.text else replace(each, unit=typed) for each in deviations]
        if band.nominal:
            centre = self._value(row, column, band.nominal, closing if closing.text else ONE)
            centre = centre if centre.unit.text else self._centre(row, column, centre, deviations, typed, unit)
        elif nominal:
            centre = nominal.quantity
            deviations = [each if each.unit.text else replace(each, unit=unit) for each in deviations]
        else:
            own = next((each for each in (typed, closing) if each.text), unit)
            return _between([Quantity(each.number, own) for each in deviations], column)
        if len(deviations) == 1:
            if abs(deviations[0].number) >= abs(centre.number) and deviations[0].unit.text in ("", centre.unit.text):
                raise self._grid.error(row, column, "It could be a range or a tolerance. Write 10 to 20, or 25 0/-0.1.")
            numbers.note(row, column, "its other deviation is taken as 0.")
            deviations.append(Quantity(Fraction(0)))
        return _between([self._shifted(row, column, centre, each) for each in deviations], column)

    def _centre(
        self, row: int, column: int, bare: Quantity, deviations: list[Quantity], typed: Unit, unit: Unit
    ) -> Quantity:
        """The unit of the 5 in `5 ± 0.25 V`: the deviation's, or the column's."""
        if typed.text == "%" and not unit.text:
            cause = "The % could be the unit of both numbers, or a share of the first. Give the first number its unit."
            raise self._grid.error(row, column, cause)
        differs = typed.text not in ("", "%") and unit.text and typed.scale != unit.scale
        if differs and max(abs(each.number) for each in deviations) < abs(bare.number):
            raise self._grid.error(row, column, f"Its first number could be in {unit.text} or {typed.text}.")
        return replace(bare, unit=unit if unit.text else typed)

    def _shifted(self, row: int, column: int, centre: Quantity, deviation: Quantity) -> Quantity:
        if deviation.unit.text == centre.unit.text == "%":
            self._numbers.note(row, column, "its tolerance is read as percentage points.")
        with self._numbers.at(row, column):
            return shifted(centre, deviation)

    def _tolerance(
        self, row: int, form: WrittenBounds | ToleranceBand, nominal: RowBound | None, fallback: Unit
    ) -> list[RowBound]:
        column = self._roles["Tolerance"]
        if isinstance(form, WrittenBounds) and len(form.bounds) == 1 and not form.bounds[0][0]:
            size = form.bounds[0][1]
            form = ToleranceBand("", (size,) if size[0] in "+-" else (f"-{size}", f"+{size}"))
        if (
            isinstance(form, WrittenBounds)
            and nominal
            and all(re.match(r"[-+]|0(?![\d.,])", text) for _, text in form.bounds)
        ):
            form = ToleranceBand("", tuple(text for _, text in form.bounds)) if len(form.bounds) == 2 else form
        if isinstance(form, ToleranceBand) and not form.nominal and not nominal:
            self._skip(row, column, "the tolerance has no nominal value.")
            return []
        if isinstance(form, WrittenBounds) and nominal:
            self._skip(row, column, f"{quoted(self._grid.cell(row, column).text)} is not a plain tolerance.")
            return []
        return self._read(row, "Tolerance", form, nominal, fallback)

    def _directed(self, row: int, bounds: list[RowBound]) -> list[RowBound]:
        first, relation = bounds[0], self._relation(row)
        if not first.relation and not relation:
            raise self._grid.error(row, first.column, _WHICH_WAY)
        if relation and first.relation and len(bounds) == 1 and relation[0] != first.relation[0]:
            raise self._grid.error(row, first.column, f"It does not fit the relation {relation} in its row.")
        return bounds if first.relation else [replace(first, relation=relation)]

    def _from_nominal(
        self, row: int, form: WrittenBounds | ToleranceBand, nominal: RowBound | None, limited: bool, fallback: Unit
    ) -> list[RowBound]:
        column = self._roles["Nominal"]
        bare = nominal is not None and nominal.column == column
        if not limited and (not bare or self._relation(row)):
            return self._directed(row, self._read(row, "Nominal", form, None, fallback))
        if not limited or not bare:
            written = quoted(self._grid.cell(row, column).text)
            self._skip(row, column, f"{written} is a nominal value or a target, not a limit.")
        return []

    def _ends(self, row: int, ends: dict[str, list[RowBound]], nominal: RowBound | None) -> list[RowBound]:
        """The bounds under Min and Max, which may be counted from the nominal value."""
        for role, bounds in ends.items():
            first, cell = bounds[0], self._grid.cell(row, self._roles[role])
            other = self._roles.get("Max" if role == "Min" else "Min", -1)
            merged = first.column < other < first.column + cell.span
            if (len(bounds) == 2 and len(ends) == 1 and not nominal) or (merged and first.relation):
                return bounds
            if len(bounds) == 2 or first.relation[:1] not in ("", _USUAL[role][0]):
                raise self._grid.error(row, first.column, f"{quoted(cell.text)} does not fit the column {role}.")
            if merged:
                raise self._grid.error(row, first.column, f"It stands under both Min and Max. {_WHICH_WAY}")
        single = {role: bounds[0] for role, bounds in ends.items()}
        stated = self._relation(row) if len(single) == 1 else ""
        for role, bound in single.items():
            if stated and stated[0] != _USUAL[role][0]:
                raise self._grid.error(row, bound.column, f"It does not fit the relation {stated} in its row.")
            single[role] = replace(bound, relation=bound.relation or stated or _USUAL[role])
        if single and self._are_deviations(row, single, nominal) and nominal:
            return [replace(each, quantity=self._deviated(row, role, single, nominal)) for role, each in single.items()]
        return list(single.values())

    def _are_deviations(self, row: int, ends: dict[str, RowBound], nominal: RowBound | None) -> bool:
        first, others = next(iter(ends.values())), self._readings
        if nominal is None:
            signed = "deviations" in others and all(self._is_signed(row, each) for each in ends.values())
            headings = "".join(with_signs_spelt(self._layout.heading(each.column)) for each in ends.values())
            alone = "Nominal" not in self._roles and len(ends) == 2 and not re.search("plus|minus", headings)
            if signed or (self._heading(ends) == "deviation" and not alone):
                raise self._grid.error(row, first.column, "It is a deviation, and its row has no nominal value.")
            return False
        read = self._reading(ends, nominal)
        if read == "either" and len(settled := others & {"deviations", "limits"}) == 1:
            read = settled.pop()
        if read == "either" or (read == "likely limits" and "deviations" in others and nominal.quantity.number):
            names = "Min or Lower deviation" if "Min" in ends else "Max or Upper deviation"
            cause = f"It could be a limit, or a deviation from the nominal value. Head its column {names}."
            raise self._grid.error(row, first.column, cause)
        if read == "deviations" and self._heading(ends) != "deviation":
            self._numbers.note(self._layout.header, first.column, "small values are counted from the nominal value.")
        elif read != "deviations" and not encloses(nominal.quantity, {r: end.quantity for r, end in ends.items()}):
            self._numbers.note(row, nominal.column, "the nominal value lies outside the limits.")
        return read == "deviations"

    def _heading(self, ends: dict[str, RowBound]) -> Heading:
        headings = [self._layout.heading(bound.column) for bound in ends.values()]
        if any(map(is_deviation, headings)):
            return "deviation"
        return "limit" if all(re.search("min|max|[lu]sl|最", spelling(each)) for each in headings) else "side"

    def _reading(self, ends: dict[str, RowBound], nominal: RowBound) -> Reading:
        return reading(nominal.quantity, {role: end.quantity for role, end in ends.items()}, self._heading(ends))

    @cached_property
    def _readings(self) -> set[Reading]:
        """What the rows with a nominal value say of Min and Max."""
        seen: set[Reading] = set()
        for row in self._rows if self._roles.keys() & {"Nominal", "Tolerance"} else ():
            with suppress(StudyError):
                forms = {role: form for role in self.given(row) if (form := self._form(row, role, ONE))}
                nominal = self._nominal(row, forms, ONE)
                ends = {role: self._read(row, role, forms[role], nominal, ONE)[0] for role in _USUAL if role in forms}
                if ends and nominal:
                    seen.add(self._reading(ends, nominal))
        return seen

    def _is_signed(self, row: int, bound: RowBound) -> bool:
        return self._numbers.text(row, bound.column).startswith(("+", "-"))

    def _deviated(self, row: int, role: str, ends: dict[str, RowBound], nominal: RowBound) -> Quantity:
        bound = ends[role]
        deviation = bound.quantity
        if role == "Min" and deviation.number > 0 and self._counts_down(row, ends):
            deviation = replace(deviation, number=-deviation.number)
        return self._shifted(row, bound.column, nominal.quantity, deviation)

    def _counts_down(self, row: int, ends: dict[str, RowBound]) -> bool:
        """Whether a positive lower deviation is a size to take away. In a fit such as +0.015/+0.002 it is not."""
        low, heading = ends["Min"], with_signs_spelt(self._layout.heading(ends["Min"].column).partition("(")[0])
        if self._is_signed(row, low):
            return False
        if re.search("minus|negative|负", heading) or "(-)" in self._layout.heading(low.column):
            return True
        if "Max" not in ends or low.quantity.number >= ends["Max"].quantity.number:
            return True
        cells = (self._grid.cell(other, low.column) for other in self._rows)
        if re.search("dev|abmass|偏差", heading) or any((c.exact or c.text).startswith(("-", "−")) for c in cells):
            return False
        raise self._grid.error(row, low.column, "It could lie above or below the nominal value. Give its sign.")


def _between(ends: list[Quantity], column: int) -> list[RowBound]:
    return [RowBound(sign, end, column) for sign, end in zip((">=", "<="), sorted(ends, key=_in_si), strict=True)]


def _in_si(quantity: Quantity) -> Fraction:
    return quantity.to(ONE)
