"""How the fields of an entry are shown in a spreadsheet's cells, and how typed cells are written back."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal

from workbench.editing.entries import Fields
from workbench.editing.typed_text import QUANTITY, split_names, split_numbers, split_quantity, with_point
from workbench.editing.yaml_text import spelling
from workbench.editing.yaml_text.document import EditError, Value, list_of, mapping_of, text_of
from workbench.formulas.errors import FormulaError, quoted
from workbench.formulas.unit_text.units import parse_unit

Kind = Literal["name", "text", "number", "unit", "value", "condition", "flag"]

_TICKS = ("yes", "y", "true", "x", "1", "✓", "✔")
_BLANKS = ("no", "n", "false", "", "0", "-")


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
    hidden: bool = False
    """The study has no use for it yet. Only a paste with headings reaches it."""
    further: bool = False
    """It may lie beyond the right edge of a small window."""
    fixed: ClassVar[bool] = False

    @property
    def is_formula(self) -> bool:
        return self.kind in ("value", "condition")

    def read(self, fields: Fields) -> str:
        return text_of(fields.get(self.field))

    def write(self, fields: Fields, text: str) -> Fields:
        """The fields that change."""
        return {self.field: with_point(text) if self.kind == "number" else text}


class FixedColumn(Column):
    """Shown, and never typed in."""

    fixed = True

    def write(self, fields: Fields, text: str) -> Fields:
        return {}


class ResultColumn(FixedColumn):
    """What the row's formula comes to. It is no field of the entry: the window fills it in."""


class WordColumn(Column):
    """One of its choices, and nothing else."""

    def write(self, fields: Fields, text: str) -> Fields:
        if text and text.lower() not in self.choices:
            raise EditError(f"{self.title} is one of {', '.join(self.choices)}, not {quoted(text)}.")
        return {self.field: text.lower()}


class FlagColumn(Column):
    """A tick box. It is copied as `yes`, and any of a spreadsheet's usual marks ticks it."""

    def read(self, fields: Fields) -> str:
        return "yes" if text_of(fields.get(self.field)).lower() in ("true", "yes") else ""

    def write(self, fields: Fields, text: str) -> Fields:
        if (ticked := text.lower() in _TICKS) or text.lower() in _BLANKS:
            return {self.field: spelling.TRUE if ticked else ""}
        raise EditError(f"{self.title} is yes or no, not {quoted(text)}.")


class ListColumn(Column):
    def read(self, fields: Fields) -> str:
        return ", ".join(map(text_of, list_of(fields.get(self.field))))

    def write(self, fields: Fields, text: str) -> Fields:
        items = list(filter(None, split_numbers(text))) if self.kind == "number" else split_names(text)
        return {self.field: items[0] if len(items) == 1 and self.field == "tolerance" else items}


class ToleranceColumn(ListColumn):
    """What qualifies a tolerance goes with it."""

    def write(self, fields: Fields, text: str) -> Fields:
        return {**super().write(fields, text), **({} if text else {"finest": "", "distribution": ""})}


class ChoicesColumn(ListColumn):
    def write(self, fields: Fields, text: str) -> Fields:
        return {**super().write(fields, text), **({"range": "", "catalogue": ""} if text else {})}


class CatalogueColumn(Column):
    def write(self, fields: Fields, text: str) -> Fields:
        displaced = ("range", "choices", "unit", "type", "tolerance", "finest", "distribution") if text else ()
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
        if listed := list_of(fields.get("values")):
            # They are shared out among a family's members, unless its set is not yet known or is of another size.
            return ", ".join(map(text_of, listed))
        value = text_of(fields.get("value"))
        return value if fields.get("unit") else split_quantity(value)[0]

    def write(self, fields: Fields, text: str) -> Fields:
        return {"values": "", **self._written(fields, text)} if "values" in fields else self._written(fields, text)

    def _written(self, fields: Fields, text: str) -> Fields:
        text, old_unit = with_point(text), split_quantity(text_of(fields.get("value")))[1]
        number, unit = split_quantity(text)
        if fields.get("unit") or not old_unit or not (text == "" or QUANTITY.fullmatch(text)):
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
        if fields.get("unit") or not QUANTITY.fullmatch(value):
            return {"unit": text}
        return {"value": f"{split_quantity(value)[0]} {text}".strip()}


@dataclass(frozen=True)
class CaseColumn(Column):
    """One of the `values` of a case. A bare number takes the parameter's unit.

    A family takes one value for all, one for each member, or some by name: `supply = 150; drain = 170`.
    """

    unit: str = ""
    family: bool = False

    def read(self, fields: Fields) -> str:
        value = mapping_of(fields.get("values")).get(self.field)
        return _assignments(value) if isinstance(value, Mapping) else ", ".join(map(text_of, list_of(value)))

    def write(self, fields: Fields, text: str) -> Fields:
        old = mapping_of(fields.get("values"))
        value: Value = self._with_unit(text)
        if "=" in text[1:]:
            typed = _assigned(text, mapping_of(old.get(self.field)))
            value = {label: self._with_unit(own) if isinstance(own, str) else own for label, own in typed.items()}
        elif (self.family or ", " in text) and (items := split_numbers(text))[1:]:
            value = [self._with_unit(item) for item in with_last_unit(items)]
        return {"values": {name: each for name, each in {**old, self.field: value}.items() if each}}

    def _with_unit(self, text: str) -> str:
        found = QUANTITY.fullmatch(text := with_point(text))
        return f"{text} {self.unit}" if self.unit and found and not found[2] else text


class ValuesColumn(Column):
    """All the `values`, as in `speed = 70 km/h; mass = 3 kg`."""

    def read(self, fields: Fields) -> str:
        return _assignments(mapping_of(fields.get(self.field)))

    def write(self, fields: Fields, text: str) -> Fields:
        return {self.field: _assigned(text, mapping_of(fields.get(self.field)))}


class SourceColumn(Column):
    """The document that a requirement came from. The rest of its source is kept."""

    def read(self, fields: Fields) -> str:
        source = fields.get(self.field)
        return text_of(source.get("document") if isinstance(source, Mapping) else source)

    def write(self, fields: Fields, text: str) -> Fields:
        source = fields.get(self.field)
        return {self.field: {**source, "document": text} if isinstance(source, Mapping) else text}


class CountColumn(FixedColumn):
    """How many rows a field holds. They are edited in a sheet of their own."""

    def read(self, fields: Fields) -> str:
        rows = fields.get(self.field)
        return str(len(rows if isinstance(rows, Mapping) else list_of(rows)))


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


def with_last_unit(items: list[str]) -> list[str]:
    """In `12, 140, 160 m`, the unit is that of every number."""
    *others, unit = (split_quantity(item)[1] for item in items)
    if not unit or any(others):
        return items
    return [*(f"{item} {unit}" if QUANTITY.fullmatch(item) else item for item in items[:-1]), items[-1]]


def heading(name: str, unit: str) -> str:
    return f"{name} [{unit}]" if unit not in ("", "1", "-") else name


def split_heading(text: str) -> tuple[str, str]:
    """The name and the unit in `Yield strength [MPa]` or `Yield strength (MPa)`."""
    found = re.fullmatch(r"(.*?)\s*(?:\[(.*)\]|\((.*)\))?", text.strip(), re.DOTALL)
    assert found
    return re.sub(r"[\s\-]+", "_", found[1]), (found[2] or found[3] or "").strip() or "1"


def _assignments(values: Mapping[str, Value]) -> str:
    return "; ".join(f"{name} = {text_of(value)}" for name, value in values.items())


def _assigned(text: str, old: Mapping[str, Value]) -> dict[str, Value]:
    """A list in brackets gives one value for each member of a family."""
    values: dict[str, Value] = {}
    for name, _, typed in (map(str.strip, part.partition("=")) for part in re.split(r";|,(?=\s*\w+\s*=)", text)):
        if name in old and typed == text_of(old[name]):
            values[name] = old[name]
        elif name:
            values[name] = split_numbers(typed[1:-1]) if typed[:1] + typed[-1:] == "[]" else with_point(typed)
    return values


def _alike(first: str, second: str) -> bool:
    try:
        return parse_unit(first).dimension == parse_unit(second).dimension
    except FormulaError:
        return False
