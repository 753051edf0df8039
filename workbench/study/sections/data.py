"""Look-up tables and catalogues."""

from __future__ import annotations

from fractions import Fraction
from functools import partial

from workbench.formulas.decimals import show_exact
from workbench.formulas.errors import quoted
from workbench.formulas.functions import RESERVED
from workbench.formulas.parser import is_name
from workbench.formulas.quantity import ONE
from workbench.formulas.tables import Table
from workbench.formulas.units import parse_unit
from workbench.study.fields import Fields
from workbench.study.model import Catalogue
from workbench.study.nodes import Items
from workbench.study.sections.quantities import number_in

MAX_ROWS = 10_000


def read_table(entry: Fields) -> Table:
    entry.expect("input", "output", "points", "text")
    if entry.name in RESERVED:
        raise entry.error("A function has this name. Choose another.")
    units = entry.optional("input", parse_unit) or ONE, entry.optional("output", parse_unit) or ONE
    rows = entry.items("points")
    if not 2 <= len(rows) <= MAX_ROWS:
        raise entry.error(f"'points' must list from 2 to {MAX_ROWS} pairs, as in [[0, 1], [10, 2]].", "points")
    points: dict[Fraction, Fraction] = {}
    for row in rows:
        if not isinstance(row, Items) or len(row.items) != 2:
            raise entry.error("Each point is a pair, [input, output].", "points", line=row.line)
        x, y = (entry.parsed(n, "points", partial(number_in, u)) for n, u in zip(row.items, units, strict=True))
        if x in points:
            raise entry.error(f"The input {show_exact(x)} is given twice.", "points", line=row.line)
        points[x] = y
    if list(points) not in (sorted(points), sorted(points, reverse=True)):
        raise entry.error("The inputs must be in order.", "points")
    return Table(entry.name, *units, tuple(sorted(points.items())))


def read_catalogue(entry: Fields) -> Catalogue:
    entry.expect("units", "items", "text")
    rows = entry.pairs("items")
    if not 1 <= len(rows) <= MAX_ROWS:
        raise entry.error(f"'items' must list from 1 to {MAX_ROWS} choices, as in steel: {{density: 7850}}.", "items")
    units = {name: entry.parsed(node, "units", parse_unit) for name, node in entry.pairs("units").items()}
    if not units:
        raise entry.error("'units' must give each attribute's unit, as in {density: kg/m^3, rank: 1}.", "units")
    if bad := next((name for name in units if not is_name(name)), None):
        raise entry.error(f"{quoted(bad)} cannot be used in a formula. Use letters, digits and _.", "units")
    items = {}
    for label, node in rows.items():
        row = entry.inner(node)
        row.entry = f"{entry.entry}, item {quoted(label)}"
        row.expect(*units)
        items[label] = {name: row.read(name, partial(number_in, unit)) for name, unit in units.items()}
    return Catalogue(name=entry.name, text=entry.text("text"), place=entry.place, units=units, items=items)
