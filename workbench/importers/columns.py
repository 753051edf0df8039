"""Find a sheet's headings, and which column plays which part in a requirement."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from workbench.formulas.errors import quoted, suggestion
from workbench.importers.grids import Grid, column_letters
from workbench.importers.numbers import looks_numeric, split_heading
from workbench.study.errors import refusal

ROLES = {
    "ID": ("id", "reqid", "requirementid", "identifier", "ref", "key", "no"),
    "Name": ("name", "variable", "quantity", "parameter"),
    "Text": ("text", "description", "requirement", "requirementtext", "statement"),
    "Min": ("min", "minimum", "lower", "lowerlimit", "lowerbound", "minvalue", "lsl"),
    "Max": ("max", "maximum", "upper", "upperlimit", "upperbound", "maxvalue", "usl"),
    "Unit": ("unit", "units", "uom"),
    "Limit": ("limit",),
    "Formula": ("formula", "assertion", "assert"),
    "Owner": ("owner",),
    "Severity": ("severity",),
}
_SEARCHED_ROWS = 50


@dataclass(frozen=True, slots=True)
class Layout:
    header: int
    columns: Mapping[str, int]
    """The column of each role that has one."""


def requirement_layout(grid: Grid) -> Layout:
    """The row with the most recognised headings; failing that, the likeliest row of headings, with no roles."""
    rows = range(min(len(grid.rows), _SEARCHED_ROWS))
    best = max((Layout(row, _roles(grid, row)) for row in rows), key=lambda layout: len(layout.columns))
    alone = len(best.columns) == 1 and len(grid.filled(best.header)) == max(len(grid.filled(row)) for row in rows)
    return best if len(best.columns) > 1 or alone else Layout(heading_row(grid), {})


def with_mapping(grid: Grid, layout: Layout, mapping: Mapping[str, str | int]) -> Layout:
    """Give roles to columns named by their heading, letter or index."""
    columns = dict(layout.columns)
    for role, name in mapping.items():
        if (known := next((each for each in ROLES if each.lower() == role.lower()), None)) is None:
            raise refusal("", f"{quoted(role)} is not one of {', '.join(ROLES)}.")
        column = find_column(grid, layout.header, name)
        columns = {other: index for other, index in columns.items() if index != column} | {known: column}
    return Layout(layout.header, columns)


def find_column(grid: Grid, header: int, name: str | int) -> int:
    if isinstance(name, int):
        return name
    headings = [cell.text for cell in grid.rows[header]]
    for column, heading in enumerate(headings):
        if name.casefold() in (heading.casefold(), split_heading(heading)[0].casefold()):
            return column
    if name.upper() in (letters := [column_letters(column) for column in range(len(headings))]):
        return letters.index(name.upper())
    raise grid.error(header, None, f"No column is headed {quoted(name)}.{suggestion(name, headings)}")


def heading_row(grid: Grid) -> int:
    """The first row that is about as wide as the table, which passes over any title above it."""
    widths = [len(grid.filled(row)) for row in range(min(len(grid.rows), _SEARCHED_ROWS))]
    usual = max({width for width in widths if width} or {0}, key=lambda width: (widths.count(width) * width, width))
    row = next(row for row, width in enumerate(widths) if width >= max(usual - 1, min(usual, 2)))
    while (
        row + 1 < len(widths)
        and widths[row] < usual <= widths[row + 1]
        and not any(map(looks_numeric, grid.rows[row + 1]))
    ):
        row += 1
    return row


def body(grid: Grid, header: int) -> Iterator[int]:
    """The rows below the headings that hold anything, without repeats of the headings."""
    for row in range(header + 1, len(grid.rows)):
        if grid.filled(row) and grid.rows[row] != grid.rows[header]:
            if grid.delimiter and len(grid.rows[row]) > len(grid.rows[header]):
                cause = f"It lies beyond the last heading. Put quotes round any value that holds {grid.delimiter!r}."
                raise grid.error(row, len(grid.rows[row]) - 1, cause)
            yield row


def above(grid: Grid, header: int) -> list[str]:
    return [f"{grid.address(row)}: above the headings." for row in range(header) if grid.filled(row)]


def describe_column(grid: Grid, header: int, column: int) -> str:
    heading = grid.cell(header, column).text
    if not grid.tabular:
        return f"the attribute {quoted(heading)}"
    return f"column {column_letters(column)}" + (f" ({heading})" if heading else "")


def role_of(heading: str) -> tuple[str, int] | None:
    """The role that a heading names, and how far down its list of spellings."""
    word = re.sub(r"[\W_]", "", split_heading(heading)[0]).lower()
    return next(((role, words.index(word)) for role, words in ROLES.items() if word in words), None)


def _roles(grid: Grid, row: int) -> dict[str, int]:
    found = [
        (named[1], column, named[0]) for column, cell in enumerate(grid.rows[row]) if (named := role_of(cell.text))
    ]
    return {role: column for _, column, role in sorted(found, reverse=True)}
