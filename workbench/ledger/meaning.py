"""A study reduced to what it means: comments, layout, the order of entries and the spelling of numbers drop out."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from fractions import Fraction

from workbench.formulas.decimals import show_exact
from workbench.formulas.quantity import Quantity, Unit
from workbench.formulas.tables import PointTable, Table
from workbench.formulas.tree import Attribute, Lookup, Number
from workbench.ledger.digests import digest
from workbench.ledger.hashed_names import HASHED_NAMES
from workbench.ledger.items import Item, Items
from workbench.ledger.tools import INSTALLED, ToolHashes
from workbench.study.model import Constraint, Derived, Entry, Parameter, Study

_PROSE = {"text", "request", "title", "quote", "consequence", "reason", "review"}


def meaning(value: object) -> object:
    """Plain data that is equal for two parts of a study when they say the same."""
    match value:
        case Number(number, unit) | Quantity(number, unit):
            return [number * unit.factor + unit.offset, unit.pi_power, unit.dimension]
        case Unit():
            return [value.factor, value.offset, value.pi_power, value.dimension]
        # A table and a catalogue are items of their own, so that a change to one is reported as that.
        case Lookup(table, arguments):
            return ["Lookup", table.name, *map(meaning, arguments)]
        case Attribute(variable, attribute):
            return ["Attribute", variable, attribute]
        case Mapping():
            return {key: meaning(part) for key, part in value.items()}
        case tuple() | list():
            return [meaning(part) for part in value]
        case str() | int() | float() | Fraction() | None:
            return value
    assert is_dataclass(value)
    # Fields at their defaults are left out, so that a field added to the model later changes no recorded hash.
    given = {f.name: part for f in fields(value) if f.compare and (part := getattr(value, f.name)) != f.default}
    return [HASHED_NAMES[type(value)], {n: words(part) if n in _PROSE else meaning(part) for n, part in given.items()}]


def table_meaning(table: Table) -> object:
    """What a look-up reads, whatever the units and the table's name."""
    knots = [[Quantity(knot, axis.unit) for knot in axis.knots] for axis in table.axes]
    cells = [None if cell is None else Quantity(cell, table.output_unit) for cell in table.cells]
    if isinstance(table, PointTable) and table.lookup == "linear":
        return list(zip(knots[0], cells, strict=True))
    return [[axis.lookup for axis in table.axes], knots, cells]


def words(text: str) -> str:
    """The text with each run of white space as one space, so that wrapping it anew changes no hash."""
    return " ".join(text.split())


def item_of(study: Study, entry: object, content: object, shown: str = "") -> Item:
    """Hash `content`, noting the included file that `entry` came from."""
    file = entry.place.file if isinstance(entry, Entry) else ""
    included = (source.name for source in study.sources[1:] if file.replace("\\", "/").endswith(source.name))
    return Item(digest(meaning(content)), words(shown), max(included, key=len, default=""))


def contents(study: Study, tool_hashes: ToolHashes = INSTALLED) -> Items:
    """Everything that a release freezes."""
    sections: dict[str, Mapping[str, object]] = {
        "parameter": study.parameters,
        "variable": study.variables,
        "unknown": study.unknowns,
        "formula": study.derived,
        "constraint": study.constraints,
        "requirement": study.unchecked,
        "table": study.tables,
        "catalogue": study.catalogues,
        "case": study.cases,
        "task": study.tasks,
        "example": study.examples,
        "simulator": study.simulators,
        "study": {
            "title": words(study.title),
            "request": words(study.request),
            "version": study.version,
            "objective": study.objective,
            "cost": study.cost,
            "compiler": study.compiler,
        },
    }
    items = {
        f"{kind}:{name}": item_of(study, entry, entry, _shown(entry))
        for kind, entries in sections.items()
        for name, entry in entries.items()
        if entry
    }
    for simulator in study.simulators.values():
        items |= tool_hashes.files(study, simulator)
    return items


def _shown(entry: object) -> str:
    match entry:
        case Parameter():
            return show_exact(entry.quantity.number, entry.quantity.unit)
        case Derived():
            return f"“{entry.formula}”"
        case Constraint():
            return f"“{entry.assertion}”"
    return f"“{entry}”" if isinstance(entry, str) else ""
