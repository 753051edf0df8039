"""Look-up tables and catalogues."""

from __future__ import annotations

from fractions import Fraction
from functools import partial
from itertools import pairwise

from workbench.formulas.decimals import show_exact
from workbench.formulas.errors import quoted
from workbench.formulas.functions import RESERVED
from workbench.formulas.parser import is_name
from workbench.formulas.quantity import ONE, Unit
from workbench.formulas.tables import READINGS, Map, PointTable, Reading, Table, TableAxis
from workbench.formulas.unit_text.units import parse_unit
from workbench.study.model import Catalogue
from workbench.study.parsing.fields import Fields
from workbench.study.parsing.nodes import Items, Node
from workbench.study.parsing.sections.quantities import number_in

MAX_ROWS = 10_000
MAX_CELLS = 40_000
MAP_KEYS = ("inputs", "rows", "columns", "values")
EMPTY_CELLS = ("", "-")


def read_table(entry: Fields) -> Table:
    """A table or a map, whose inputs may be written rising or falling and are kept rising, in its own units."""
    entry.expect("input", "output", "points", *MAP_KEYS, "lookup", "text")
    if entry.name in RESERVED:
        raise entry.error("A function has this name. Choose another.")
    output, lookup = entry.optional("output", parse_unit) or ONE, entry.one_of("lookup", READINGS, "linear")
    if not any(entry.has(key) for key in MAP_KEYS):
        return _read_points(entry, output, lookup)
    if mixed := next((key for key in ("input", "points") if entry.has(key)), None):
        cause = "A table has 'input' and 'points', and a map has 'inputs', 'rows', 'columns' and 'values'."
        raise entry.error(f"{cause} This has some of each.", mixed)
    return _read_map(entry, output, lookup)


def _read_points(entry: Fields, output: Unit, lookup: Reading) -> PointTable:
    units = entry.optional("input", parse_unit) or ONE, output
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
    return PointTable(entry.name, *units, tuple(sorted(points.items())), lookup)


def _read_map(entry: Fields, output: Unit, lookup: Reading) -> Map:
    units = entry.each("inputs", lambda text: parse_unit(text) if text else ONE) or (ONE, ONE)
    if len(units) != 2:
        raise entry.error("'inputs' must give the rows' unit and then the columns', as in [rpm, m^3/h].", "inputs")
    height, width = len(entry.items("rows")), len(entry.items("columns"))
    if height * width > MAX_CELLS:
        raise entry.error(f"The map has {height * width:,} cells, and the limit is {MAX_CELLS:,}.", "rows")
    rows, columns = _read_knots(entry, "rows", units[0]), _read_knots(entry, "columns", units[1])
    lines = entry.items("values")
    if len(lines) != height:
        line = lines[height].line if lines[height:] else 0
        raise entry.error(f"The map has {height} rows, but values for {len(lines)}.", "values", line=line)
    grid = [_read_line(entry, line, knot, width, output) for line, knot in zip(lines, rows, strict=True)]
    if all(cell is None for line in grid for cell in line):
        raise entry.error("Every cell of the map is empty.", "values")
    down, along = (1 if knots[0] < knots[1] else -1 for knots in (rows, columns))
    cells = tuple(cell for line in grid[::down] for cell in line[::along])
    return Map(
        entry.name,
        TableAxis(units[0], rows[::down], lookup),
        TableAxis(units[1], columns[::along], lookup),
        output,
        cells,
    )


def _read_knots(entry: Fields, key: str, unit: Unit) -> tuple[Fraction, ...]:
    """The inputs along one side of a map, rising or falling."""
    nodes, knots = entry.items(key), entry.each(key, partial(number_in, unit))
    if len(knots) < 2:
        raise entry.error(f"A map needs at least 2 {key}, each with its input.", key)
    for node, (before, knot) in zip(nodes[1:], pairwise(knots), strict=True):
        if knot == before:
            raise entry.error(f"The {key[:-1]} {show_exact(knot)} is given twice.", key, line=node.line)
        if (before < knot) != (knots[0] < knots[1]):
            cause = f"The {key} must be in order, and {show_exact(knot)} follows {show_exact(before)}."
            raise entry.error(cause, key, line=node.line)
    return knots


def _read_line(entry: Fields, line: Node, knot: Fraction, width: int, unit: Unit) -> list[Fraction | None]:
    if not isinstance(line, Items):
        raise entry.error("Each row of values is a list, as in [60, 68, 50].", "values", line=line.line)
    if len(line.items) != width:
        cause = f"The map has {width} columns, but the row for {show_exact(knot)} has values for {len(line.items)}."
        advice = ' Write "-" for an empty cell.' if len(line.items) < width else ""
        raise entry.error(cause + advice, "values", line=line.line)

    def cell(text: str) -> Fraction | None:
        return None if text in EMPTY_CELLS else number_in(unit, text)

    return [entry.parsed(node, "values", cell) for node in line.items]


def read_catalogue(entry: Fields) -> Catalogue:
    """Every item must give every attribute. Numbers are converted to the attribute's unit."""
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
