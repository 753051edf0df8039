"""A sheet as a catalogue: a column of names, and an attribute from each column of numbers."""

from __future__ import annotations

import re
from itertools import islice

from workbench.editing.yaml_text.document import Value
from workbench.formulas.decimals import decimal_text
from workbench.formulas.errors import quoted
from workbench.importers.cell_text.headings import spelling
from workbench.importers.cell_text.numbers import is_unit, looks_numeric
from workbench.importers.quantity_sheets.quantities import Quantities
from workbench.importers.results import Imported, identifier
from workbench.study.errors import StudyError
from workbench.wording import some_names

# In order of preference.
_NAMING = (
    re.compile(r"\w*name|designation|bezeichnung|名称|型号|牌号"),
    re.compile(r"(?:part|model|article|order|catalog(?:ue)?)(?:no|number|code)?|pn|mpn|sku|item|id|规格|零件号?"),
)
_NOT_NAMING = re.compile(r"(?:supplier|vendor|manufacturer|maker|brand|company)\w*|notes?|remarks?|comments?")
_MOST_NAMED = 5
_SAMPLED_ROWS = 500


def naming_column(sheet: Quantities) -> int:
    """The likeliest column of names: one that tells the items apart, by its heading or else by its place."""
    grid = sheet.grid

    def distinct(column: int) -> bool:
        names = [cell.text for row in sheet.rows if (cell := grid.cell(row, column))]
        return len(set(names)) * 10 >= len(sheet.rows) * 9

    shown = [column for column in sheet.columns if column not in grid.hidden_columns] or sheet.columns
    able = [n for n in shown if not sheet.has_unit(n) and not _NOT_NAMING.fullmatch(spelling(sheet.label(n)))]
    able = [column for column in able if not sheet.counts_rows(column)]
    words = [column for column in able if column not in sheet.numeric]
    headed = [n for pattern in _NAMING for n in able if pattern.fullmatch(spelling(sheet.label(n)))]
    codes = [n for n in able[:1] if n == shown[0] and not any(_has_decimals(sheet, row, n) for row in sheet.rows)]
    first = [column for column in shown[:1] if column in words or column in headed]
    ranked = [*first, *headed, *([] if codes and _is_quantity(sheet, codes[0]) else codes), *words]
    return next(filter(distinct, ranked), next(iter([*headed, *first, *shown])))


def _has_decimals(sheet: Quantities, row: int, column: int) -> bool:
    return bool(re.fullmatch(r"[-+]?\d*[.,]\d+", sheet.grid.cell(row, column).text))


def _is_quantity(sheet: Quantities, column: int) -> bool:
    """Whole numbers are more likely a quantity than codes, such as a bearing's 6204, if they are short."""
    return all(re.fullmatch(r"\d{0,3}|\d+ \D+", sheet.grid.cell(row, column).text) for row in sheet.rows)


def import_catalogue(sheet: Quantities, name: str, labels: int | None = None) -> Imported:
    """The column `labels` names the items. Items or attributes are left out, and listed, until no value is missing."""
    sheet.require_headings()
    grid, named = sheet.grid, naming_column(sheet) if labels is None else labels
    reasons = {column: why for column in sheet.numeric if (why := _why_no_attribute(sheet, column, named))}
    usable = [column for column in sheet.numeric if column not in reasons]
    if not usable:
        raise grid.error(sheet.header, None, "A catalogue needs a column of names and at least one of numbers.")
    reasons |= _too_sparse(sheet, usable, named)
    attributes: dict[str, int] = {}
    for column in (column for column in usable if column not in reasons):
        sheet.require_plain_minutes(column)
        if attributes.setdefault(key := _key(sheet, column, usable), column) != column:
            raise grid.error(sheet.header, column, f"Another column is headed {key}. Rename one, or select a range.")
    units = {key: sheet.unit(column) for key, column in attributes.items()}
    items: dict[str, Value] = {}
    incomplete: list[str] = []

    def read(row: int) -> None:
        label = " ".join(grid.cell(row, named).text.split())
        sheet.numbers.note(row, named, grid.cell(row, named).remark)
        if lacking := [key for key, column in attributes.items() if sheet.is_gap(row, column)]:
            sheet.leave_out(row, f"{quoted(label)} has no {', '.join(lacking)}. To import it, fill that in.")
            incomplete.extend([label] * (len(lacking) < len(attributes)))
            return
        values: Value = {key: decimal_text(sheet.number(row, column, units[key])) for key, column in attributes.items()}
        if label and items.get(label) == values:
            sheet.leave_out(row, f"it repeats {quoted(label)}.")
        elif not label or label in items:
            raise grid.error(row, named, f"{quoted(label)} stands twice." if label else "The item has no name.")
        items[label] = values

    sheet.each_row(read)
    if not items:
        raise grid.error(sheet.header, None, "No item has a number in every column. Select a range in which they do.")
    entry: dict[str, Value] = {"units": {key: unit.text or "1" for key, unit in units.items()}, "items": items}
    if incomplete:  # a paradox, or a best design, holds only among the items that are left
        entry["doubt"] = f"Items that lacked a value were not imported: {some_names(incomplete, _MOST_NAMED)}."
    used = [named, *attributes.values()]
    skipped = sheet.skipped(used, lambda column: reasons.get(column, "it does not hold numbers."))
    moved = [f"The items are named by {sheet.describe(named)}."] * (labels is None and named != sheet.columns[0])
    return Imported({"catalogues": {identifier(name): entry}}, skipped, (*moved, *sheet.notes(used)))


def _key(sheet: Quantities, column: int, usable: list[int]) -> str:
    """An attribute's name, with its unit where only that tells it from another's."""
    namesakes = sum(sheet.label(other) == sheet.label(column) for other in usable)
    return identifier(sheet.layout.heading(column) if namesakes > 1 else sheet.label(column))


def _why_no_attribute(sheet: Quantities, column: int, named: int) -> str:
    """A column whose cells start with digits may still be text: `6061-T6`, `1/4-20 UNC`, `2024-05-01`."""
    if column in sheet.grid.hidden_columns:
        return "it is hidden."
    if sheet.counts_rows(column):
        return "it counts the rows."
    if sheet.has_unit(column):
        return "" if _share_of_numbers(sheet, column) else "it does not hold single numbers."
    if column == named:
        return "it holds the names."
    if not sheet.label(column):
        return "it has no heading."
    try:
        sheet.unit(column)
    except StudyError as error:
        if sheet.label(column) != sheet.layout.heading(column) and _share_of_numbers(sheet, column) > 0.5:
            return f"{error.faults[0].cause} To import it, mend its heading."
    return "" if _share_of_numbers(sheet, column) > 0.5 else "it does not hold numbers."


def _share_of_numbers(sheet: Quantities, column: int) -> float:
    """The share of the values that are numbers of one kind, or that are meant to be."""
    kinds: list[object] = []
    for row in islice((row for row in sheet.rows if not sheet.is_gap(row, column)), _SAMPLED_ROWS):
        cell = sheet.grid.cell(row, column)
        try:
            kinds.append(sheet.given(row, column).unit.dimension)
        except StudyError:
            number = re.fullmatch(r"[-+−]?[\d.,]+[⁰¹²³⁴⁵⁶⁷⁸⁹]*(?: (\S+))?", cell.text)
            meant = cell.fault or (number and cell.text.count(".") != 2 and (not number[1] or is_unit(number[1])))
            kinds.append("meant" if meant else None)
    glued = (re.fullmatch(r"\d+[A-Za-z]", sheet.grid.cell(row, column).text) for row in sheet.rows)
    if not sheet.has_unit(column) and len(set(kinds) - {"meant", None}) > 1 and any(glued):  # 304, 316L
        return 0
    return sum(kind is not None for kind in kinds) / (len(kinds) or 1)


def _too_sparse(sheet: Quantities, usable: list[int], named: int) -> dict[int, str]:
    """The columns that a quarter of the items lack, which cost less to leave out than those items would."""
    grid = sheet.grid
    rows = [row for row in sheet.rows if any(looks_numeric(grid.cell(row, n)) for n in usable if n != named)]
    gaps = {column: [row for row in rows if sheet.is_gap(row, column)] for column in usable}
    fullest = min((column for column in usable if column != named), key=lambda n: len(gaps[n]), default=named)
    return {
        column: f"it has no number for {some_names((grid.cell(row, named).text for row in lacking), _MOST_NAMED)}. "
        "To import it, fill that in, or select a range without them."
        for column, lacking in gaps.items()
        if len(lacking) * 4 >= len(rows) > 0 and not set(lacking) <= set(gaps[fullest])
    }
