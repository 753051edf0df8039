"""Find a sheet's headings, and which column plays which part in a requirement."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from workbench.formulas.errors import quoted, suggestion
from workbench.importers.cell_text.headings import LIMIT_ROLES, ROLES, role_of, split_heading
from workbench.importers.cell_text.limit_text import is_limit, relation_in
from workbench.importers.cell_text.numbers import is_blank, looks_numeric
from workbench.importers.grids import Grid, GridCell, column_letters
from workbench.study.errors import refusal

__all__ = ["ROLES", "ColumnLayout", "data_layout", "find_column", "heading_row", "requirement_layout", "with_mapping"]

_SEARCHED_ROWS = 50


@dataclass(frozen=True, slots=True)
class ColumnLayout:
    header: int
    """The row of the headings, or the lower of two."""
    columns: Mapping[str, int]
    """The column of each role that has one."""
    headings: tuple[str, ...] = ()
    """Below a group's heading, a column's reads `Group: own`."""
    top: int = 0
    """The first row of the headings."""

    def heading(self, column: int) -> str:
        return self.headings[column] if column < len(self.headings) else ""


def requirement_layout(grid: Grid) -> ColumnLayout:
    """The row with the most recognised headings; failing that, the likeliest row of headings, with no roles."""
    rows = range(min(len(grid.rows), _SEARCHED_ROWS) if grid.tabular else 1)
    best = max((_with_roles(grid, _headings_at(grid, row)) for row in rows), key=lambda layout: len(layout.columns))
    alone = len(best.columns) == 1 and len(grid.filled(best.header)) == max(len(grid.filled(row)) for row in rows)
    return _by_content(grid, best) if len(best.columns) > 1 or alone else data_layout(grid)


def data_layout(grid: Grid) -> ColumnLayout:
    """The headings of a sheet of quantities."""
    return _headings_at(grid, heading_row(grid))


def with_mapping(grid: Grid, layout: ColumnLayout, mapping: Mapping[str, str | int]) -> ColumnLayout:
    """Give roles to columns named by their heading, letter or index."""
    columns = dict(layout.columns)
    for role, name in mapping.items():
        if (known := next((each for each in ROLES if each.lower() == role.lower()), None)) is None:
            raise refusal("", f"{quoted(role)} is not one of {', '.join(ROLES)}.")
        column = find_column(grid, layout, name)
        columns = {other: index for other, index in columns.items() if index != column} | {known: column}
    return replace(layout, columns=columns)


def find_column(grid: Grid, layout: ColumnLayout, name: str | int) -> int:
    """The column with this heading, letter or index."""
    if isinstance(name, int):
        return name
    for spelt in (str, lambda heading: split_heading(heading)[0], lambda heading: heading.rpartition(": ")[2]):
        for column, heading in enumerate(layout.headings):
            if name.casefold() == spelt(heading).casefold():
                return column
    if name.upper() in (letters := [column_letters(column) for column in range(max(map(len, grid.rows)))]):
        return letters.index(name.upper())
    raise grid.error(layout.header, None, f"No column is headed {quoted(name)}.{suggestion(name, layout.headings)}")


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


def describe_column(grid: Grid, layout: ColumnLayout, column: int) -> str:
    heading = " ".join(layout.heading(column).split())
    if not grid.tabular:
        return f"the attribute {quoted(heading)}"
    place = f"row {column + 1}" if grid.turned else f"column {column_letters(column)}"
    return place + (f" ({heading})" if heading else "")


def _headings_at(grid: Grid, row: int) -> ColumnLayout:
    top = next((upper for upper in (row, row - 1) if _are_two_tiers(grid, upper)), None)
    if top is None:
        return ColumnLayout(row, {}, tuple(cell.text for cell in grid.rows[row]), row)
    headings, group = [], ""
    for column in range(max(len(grid.rows[top]), len(grid.rows[top + 1]))):
        upper, lower = grid.cell(top, column).text, grid.cell(top + 1, column)
        if not lower or lower.repeated or (upper and re.fullmatch(r"\(.*\)|\[.*\]", lower.text)):
            headings.append(f"{upper} {lower.text * (not lower.repeated)}".strip())
            group = ""
            continue
        group = upper or group
        (name, shared), (own, unit) = split_heading(group), split_heading(lower.text)
        headings.append(f"{name}: " * bool(name) + own + (f" ({unit or shared})" if unit or shared else ""))
    return ColumnLayout(top + 1, {}, tuple(headings), top)


def _are_two_tiers(grid: Grid, top: int) -> bool:
    """Whether groups in this row stand over headings in the next, as `Limits` does over `Min` and `Max`."""
    upper = grid.filled(top)
    lower = [column for column in grid.filled(top + 1) if not grid.cell(top + 1, column).repeated]
    if len(upper) < 2 or len(lower) < 2 or upper[0] >= lower[0] or not grid.tabular:
        return False
    if any(looks_numeric(cell) for row in (top, top + 1) for cell in grid.rows[row]):
        return False
    spread = any(column not in upper and column - 1 in lower and column - 1 in upper for column in lower)
    return spread and any(grid.cell(row, upper[0]) for row in range(top + 2, top + 5))


def _with_roles(grid: Grid, layout: ColumnLayout) -> ColumnLayout:
    found = [
        (column in grid.hidden_columns, named[1], column, named[0])
        for column, heading in enumerate(layout.headings)
        if (named := role_of(heading)) and not grid.cell(layout.header, column).struck
    ]
    return replace(layout, columns={role: column for *_, column, role in sorted(found, reverse=True)})


def _by_content(grid: Grid, layout: ColumnLayout) -> ColumnLayout:
    """Settle the headings that people use in two ways, such as `Item`, `Requirement` and `Specification`."""
    roles = dict(layout.columns)

    def share(column: int, test: Callable[[GridCell], object]) -> float:
        rows = range(layout.header + 1, layout.header + 1 + _SEARCHED_ROWS)
        cells = [cell for row in rows if not is_blank(cell := grid.cell(row, column))]
        return sum(bool(test(cell)) for cell in cells) / len(cells) if cells else 0

    def move(old: str, new: str, test: Callable[[GridCell], object]) -> None:
        if old in roles and new not in roles and share(roles[old], test) >= 0.5:
            roles[new] = roles.pop(old)

    def is_relation(cell: GridCell) -> bool:
        return bool(relation_in(cell.text)) or cell.text.lower() in ("range", "between", "±")

    free = [column for column in range(len(layout.headings)) if column not in roles.values()]
    if "Relation" in roles and not share(roles["Relation"], is_relation):
        del roles["Relation"]
    if "Relation" not in roles and (signs := [column for column in free if share(column, is_relation) == 1]):
        roles["Relation"] = signs[0]
    for column in free if "ID" not in roles else ():
        if split_heading(layout.heading(column))[0].lower() == "item" and share(column, looks_numeric) >= 0.5:
            roles["ID"] = column
    if not grid.tabular:
        return replace(layout, columns=roles)
    move("Name", "ID", lambda cell: re.fullmatch(r"[\d.]+", cell.text))
    move("Limit", "Text", lambda cell: sum(map(str.isalpha, cell.text.split())) > 3 and not is_limit(cell.text))
    if not roles.keys() & set(LIMIT_ROLES):
        texts = [column for column in free if (named := role_of(layout.heading(column))) and named[0] == "Text"]
        if texts and share(texts[0], lambda cell: is_limit(cell.text)) >= 0.5:
            roles["Limit"] = texts[0]
        elif "Name" in roles:
            move("Text", "Limit", lambda cell: is_limit(cell.text))
    return replace(layout, columns=roles)
