"""A map as the block of cells that a spreadsheet shows: column inputs along the top, row inputs down the side."""

from __future__ import annotations

import re
from collections.abc import Sequence

from workbench.editing.entries import Fields
from workbench.editing.typed_text import split_quantity, with_point
from workbench.editing.yaml_text.document import Value, list_of, text_of
from workbench.formulas.unit_text.units import NUMBER
from workbench.study.parsing.sections.data import MAP_KEYS

Grid = list[list[str]]
"""Rows of one length. The corner is empty, as is a cell that has no value."""

_NO_VALUE = frozenset({"", "-", "–", "—", "n/a", "#n/a", "na", "nan"})
_STARTS_AS_NUMBER = re.compile(rf"[-+−]?{NUMBER}")
_BRACKETED = re.compile(r"\[([^\]]*)\]|\(((?:[^()]|\([^()]*\))*)\)")


def is_map(fields: Fields) -> bool:
    return any(fields.get(key) for key in MAP_KEYS)


def input_units(fields: Fields) -> list[str]:
    """Of the rows, or of a table's one input, and of the columns."""
    units = list_of(fields.get("inputs")) or [text_of(fields.get("input"))]
    return [*("" if text_of(unit) == "1" else text_of(unit) for unit in units), ""][:2]


def grid_of(fields: Fields) -> Grid:
    """Whatever the entry holds, however ragged."""
    knots, values = list_of(fields.get("rows")), list_of(fields.get("values"))
    lines = [["", *map(text_of, list_of(fields.get("columns")))]]
    for index in range(max(len(knots), len(values))):
        cells = map(text_of, list_of(values[index])) if index < len(values) else ()
        lines.append([text_of(knots[index]) if index < len(knots) else "", *["" if c == "-" else c for c in cells]])
    return _squared(lines)


def fields_of(grid: Grid) -> dict[str, Value]:
    """The keys that hold a grid, without its blank rows and columns, and in order if every input is there."""
    for _ in range(2):
        head, *body = _squared(grid)
        grid = [list(column) for column in zip(head, *_in_order([line for line in body if any(line)]), strict=True)]
    head, *body = grid
    return {
        "rows": [with_point(line[0]) for line in body],
        "columns": [with_point(cell) for cell in head[1:]],
        "values": [["-" if c.lower() in _NO_VALUE else with_point(c) for c in line[1:]] for line in body],
    }


def pasted_map(block: Sequence[Sequence[str]], old: Fields) -> dict[str, Value] | None:
    """The fields of the map in a pasted block, or None unless it has both sets of inputs and no number in its corner.

    Units come from the cells themselves, from a corner such as `speed [rpm] \\ flow [L/s]`, or from a title above the
    columns and one in the corner. Any other stays as it was.
    """
    grid = _squared(block)
    across: list[str] = []
    while grid and not any(map(_is_number, grid[0])):
        across = _units_in(" ".join(grid.pop(0)[1:])) or across
    if len(grid) < 3 or _is_number(grid[0][0]):
        return None
    columns, rows = [cell for cell in grid[0][1:] if cell], [line[0] for line in grid[1:] if line[0]]
    if min(len(columns), len(rows)) < 2 or not all(map(_is_number, (*columns, *rows))):
        return None
    named = _units_in(grid[0][0]) + across
    units = [*(named if len(named) == 2 else input_units(old)), text_of(old.get("output"))]
    sides = [[(i, 0) for i in range(1, len(grid))], [(0, j) for j in range(1, len(grid[0]))]]
    sides.append([(i, j) for i, _ in sides[0] for _, j in sides[1]])
    for side, places in enumerate(sides):
        parts = {(i, j): split_quantity(grid[i][j]) for i, j in places if grid[i][j].lower() not in _NO_VALUE}
        if len(shared := {unit for _, unit in parts.values()}) == 1 and (unit := shared.pop()):
            units[side] = unit
            for (i, j), (number, _) in parts.items():
                grid[i][j] = number
    grid[0][0] = ""
    return {
        "input": "",
        "points": "",
        "inputs": [unit or "1" for unit in units[:2]],
        "output": units[2],
        **fields_of(grid),
    }


def _is_number(cell: str) -> bool:
    return _STARTS_AS_NUMBER.match(cell) is not None


def _units_in(text: str) -> list[str]:
    return [(square or curved).strip() for square, curved in _BRACKETED.findall(text)]


def _squared(lines: Sequence[Sequence[str]]) -> Grid:
    width = max(map(len, lines), default=0)
    return [[*line, *[""] * (width - len(line))] for line in lines]


def _in_order(lines: Grid) -> Grid:
    """By their first cells, unless one is no number or they already run downward."""
    try:
        knots = [float(with_point(line[0])) for line in lines]
    except ValueError:
        return lines
    if knots == sorted(knots, reverse=True):
        return lines
    return [lines[index] for index in sorted(range(len(lines)), key=knots.__getitem__)]
