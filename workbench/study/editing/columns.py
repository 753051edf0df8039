"""How the fields of an entry are shown in a spreadsheet's cells, and how typed cells are written back."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from workbench.formulas.errors import FormulaError
from workbench.formulas.units import NUMBER, parse_unit
from workbench.study.editing.document import Value, list_of, mapping_of, text_of
from workbench.study.editing.entries import Fields

Kind = Literal["name", "text", "number", "unit", "value", "condition"]

_QUANTITY = re.compile(rf"([-+−]?{NUMBER}(?:,[0-9]+)*)\s*(.*)", re.DOTALL)
# With three digits after it, a comma may be a thousands separator. That one is left for the reader to query.
_DECIMAL_COMMA = re.compile(r"^([-+−±]?[0-9]+),([0-9]{1,2}|[0-9]{4,})(?![0-9,.])|^([-+−±]?0),([0-9]+)(?![0-9,.])")


def with_point(text: str) -> str:
    """`1,5` as `1.5`, where the comma can only be a decimal one."""
    return _DECIMAL_COMMA.sub(lambda found: f"{found[1] or found[3]}.{found[2] or found[4]}", text)


def split_quantity(text: str) -> tuple[str, str]:
    """A value's number and unit, as written. Text that is no number is all in the first."""
    if found := _QUANTITY.fullmatch(text):
        return found[1], found[2].removeprefix("[").removesuffix("]")
    return text, ""


@dataclass(frozen=True)
class Column:
    """One field, as text."""

    title: str
    field: str
    kind: Kind = "text"
    width: int = 110
    hint: str = ""
    choices: tuple[str, ...] = ()
    default: str = ""
    """What an empty cell means."""

    def read(self, fields: Fields) -> str:
        return text_of(fields.get(self.field))

    def write(self, fields: Fields, text: str) -> Fields:
        """The fields that change."""
        return {self.field: with_point(text) if self.kind == "number" else text}


class ListColumn(Column):
    def read(self, fields: Fields) -> str:
        return ", ".join(map(text_of, list_of(fields.get(self.field))))

    def write(self, fields: Fields, text: str) -> Fields:
        if self.kind == "number":
            separator = ";" if ";" in text else r",\s" if re.search(r",\s", text) or text.count(",") < 2 else ","
            items = [with_point(item.strip()) for item in re.split(separator, text) if item.strip()]
        else:
            items = [item.strip() for item in re.split("[,;]", text) if item.strip()]
        return {self.field: items[0] if len(items) == 1 and self.field == "tolerance" else items}


class ChoicesColumn(ListColumn):
    def write(self, fields: Fields, text: str) -> Fields:
        return {**super().write(fields, text), **({"range": "", "catalogue": ""} if text else {})}


class CatalogueColumn(Column):
    def write(self, fields: Fields, text: str) -> Fields:
        displaced = ("range", "choices", "unit", "type", "tolerance") if text else ()
        return {self.field: text, **dict.fromkeys(displaced, "")}


@dataclass(frozen=True)
class EndColumn(Column):
    """One end of a range."""

    end: int = 0

    def read(self, fields: Fields) -> str:
        ends = list_of(fields.get(self.field))
        return text_of(ends[self.end]) if self.end < len(ends) else ""

    def write(self, fields: Fields, text: str) -> Fields:
        ends = [*list_of(fields.get(self.field)), "", ""][:2]
        ends[self.end] = with_point(text)
        return {self.field: ends if any(ends) else ""}


class NumberColumn(Column):
    """The number of a parameter's value. A unit typed after it replaces the old one."""

    def read(self, fields: Fields) -> str:
        value = text_of(fields.get("value"))
        return value if fields.get("unit") else split_quantity(value)[0]

    def write(self, fields: Fields, text: str) -> Fields:
        text, old_unit = with_point(text), split_quantity(text_of(fields.get("value")))[1]
        number, unit = split_quantity(text)
        if fields.get("unit") or not old_unit or not (text == "" or _QUANTITY.fullmatch(text)):
            return {"value": text} if text or not old_unit else {"value": "", "unit": old_unit}
        if not unit:
            return {"value": f"{number} {old_unit}"} if number else {"value": "", "unit": old_unit}
        if unit != old_unit and _alike(unit, old_unit) and (fields.get("negotiable") or fields.get("tolerance")):
            # The range and the tolerance were given in the old unit, and must not change their meaning.
            return {"value": text, "unit": old_unit}
        return {"value": text}


class UnitColumn(Column):
    """The unit of a parameter, which is written in its value unless it has a field of its own."""

    def read(self, fields: Fields) -> str:
        return text_of(fields.get("unit")) or split_quantity(text_of(fields.get("value")))[1]

    def write(self, fields: Fields, text: str) -> Fields:
        value = text_of(fields.get("value"))
        if fields.get("unit") or not _QUANTITY.fullmatch(value):
            return {"unit": text}
        return {"value": f"{split_quantity(value)[0]} {text}".strip()}


@dataclass(frozen=True)
class SettingColumn(Column):
    """One of the `values` of a case or an example. A bare number takes the unit shown in the heading."""

    unit: str = ""

    def read(self, fields: Fields) -> str:
        return text_of(mapping_of(fields.get("values")).get(self.field))

    def write(self, fields: Fields, text: str) -> Fields:
        text = with_point(text)
        if self.unit and (found := _QUANTITY.fullmatch(text)) and not found[2]:
            text = f"{text} {self.unit}"
        values = {**mapping_of(fields.get("values")), self.field: text}
        return {"values": {name: value for name, value in values.items() if value}}


class SettingsColumn(Column):
    """All the `values`, as in `speed = 70 km/h; mass = 3 kg`."""

    def read(self, fields: Fields) -> str:
        return "; ".join(f"{name} = {text_of(value)}" for name, value in mapping_of(fields.get(self.field)).items())

    def write(self, fields: Fields, text: str) -> Fields:
        pairs = (part.partition("=") for part in text.split(";") if part.strip())
        return {self.field: {name.strip(): with_point(value.strip()) for name, _, value in pairs}}


class SourceColumn(Column):
    """The document that a requirement came from. The rest of its source is kept."""

    def read(self, fields: Fields) -> str:
        source = fields.get(self.field)
        return text_of(source.get("document") if isinstance(source, Mapping) else source)

    def write(self, fields: Fields, text: str) -> Fields:
        source = fields.get(self.field)
        return {self.field: {**source, "document": text} if isinstance(source, Mapping) else text}


@dataclass(frozen=True)
class CountColumn(Column):
    """How many rows a field holds. They are edited in a sheet of their own."""

    def read(self, fields: Fields) -> str:
        rows = fields.get(self.field)
        return str(len(rows if isinstance(rows, Mapping) else list_of(rows)))

    def write(self, fields: Fields, text: str) -> Fields:
        return {}


class AttributesColumn(Column):
    """A catalogue's attributes, as in `density [kg/m^3], rank`."""

    def read(self, fields: Fields) -> str:
        return ", ".join(heading(name, text_of(unit)) for name, unit in mapping_of(fields.get("units")).items())

    def write(self, fields: Fields, text: str) -> Fields:
        units: dict[str, Value] = dict(split_heading(part) for part in re.split("[,;]", text) if part.strip())
        items = {
            label: {name: value for name, value in mapping_of(item).items() if name in units}
            for label, item in mapping_of(fields.get("items")).items()
        }
        return {"units": units, "items": items}


def heading(name: str, unit: str) -> str:
    return f"{name} [{unit}]" if unit not in ("", "1", "-") else name


def split_heading(text: str) -> tuple[str, str]:
    """The name and the unit in `Yield strength [MPa]` or `Yield strength (MPa)`."""
    found = re.fullmatch(r"(.*?)\s*(?:\[(.*)\]|\((.*)\))?", text.strip(), re.DOTALL)
    assert found
    return re.sub(r"[\s\-]+", "_", found[1]), (found[2] or found[3] or "").strip() or "1"


def _alike(first: str, second: str) -> bool:
    try:
        return parse_unit(first).dimension == parse_unit(second).dimension
    except FormulaError:
        return False
