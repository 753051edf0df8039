"""Open any foreign file by its kind, and import it with the user's choices."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Literal

from workbench import files
from workbench.formulas.errors import quoted, suggestion
from workbench.importers import columns
from workbench.importers.cell_text.numbers import Mark
from workbench.importers.grids import Grid
from workbench.importers.opencaaf import GivenInput, Harness, import_harness, read_harness
from workbench.importers.quantity_sheets import data
from workbench.importers.quantity_sheets.catalogues import import_catalogue, naming_column
from workbench.importers.quantity_sheets.quantities import Quantities, upright
from workbench.importers.quantity_sheets.tables import import_table, is_map, table_columns
from workbench.importers.requirement_sheets.requirements import has_limits, import_requirements, refuse_rival_columns
from workbench.importers.results import Imported, content_of, identifier, text_in
from workbench.importers.sheet_files.csv_files import read_csv
from workbench.importers.sheet_files.excel_files import is_spreadsheet
from workbench.importers.sheet_files.reqif_files import read_reqif
from workbench.importers.sheet_files.xlsx_files import read_xlsx
from workbench.study.errors import StudyError, refusal
from workbench.study.model import Study
from workbench.study.reader import MAX_FILE_BYTES, bytes_of

Content = Literal["requirements", "table", "catalogue", "designs"]


@dataclass(frozen=True, slots=True)
class ForeignFile:
    path: Path
    grids: tuple[Grid, ...] = ()
    harness: Harness | None = None
    skipped: tuple[str, ...] = ()
    assumed_encoding: str = ""
    """Such as `Windows-1252`, if the file is not Unicode and no encoding was named."""
    textual: bool = False
    """Whether it is stored as text, so that an encoding can be chosen for it."""

    @property
    def notes(self) -> tuple[str, ...]:
        """What was assumed in opening it."""
        advice = "If letters or signs look wrong, choose its encoding."
        return (f"{files.assumption(self.assumed_encoding)} {advice}",) if self.assumed_encoding else ()

    def grid(self, sheet: str = "", content: Content = "requirements") -> Grid:
        """The named sheet, or else the first of those on show that looks most as if it held the content."""
        if not self.grids:
            raise refusal("", "An OpenCAAF harness holds only requirements.", str(self.path))
        if not sheet:
            return max(self.grids, key=lambda grid: (not grid.hidden, _promise(grid, content)))
        names = {grid.sheet: grid for grid in self.grids}
        if sheet not in names:
            raise refusal("", f"There is no sheet {quoted(sheet)}.{suggestion(sheet, names)}", str(self.path))
        return names[sheet]


@dataclass(frozen=True, slots=True)
class ImportChoices:
    content: Content = "requirements"
    sheet: str = ""
    mark: Mark = ""
    name: str = ""
    """Of the table or catalogue: by default, the file's."""
    columns: Mapping[str, str | int] = field(default_factory=dict)
    """A heading or letter for some roles: those of a requirement, or `input` and `output`, or `name`."""
    only_mapped: bool = False
    """Give no role to a column by its heading alone."""
    given: Mapping[str, GivenInput] = field(default_factory=dict)
    range: str = ""
    """The only cells to read, such as `B3:D20`, with their headings."""


def open_foreign(path: Path, encoding: str = "") -> ForeignFile:
    """Read a file of any kind. `encoding` overrides that of a text file. Raises StudyError."""
    suffix = path.suffix.lower()
    if suffix in (".yaml", ".yml"):
        text, assumed = text_in(bytes_of(path, MAX_FILE_BYTES), encoding, str(path))
        return ForeignFile(path, harness=read_harness(text, str(path)), assumed_encoding=assumed)
    if suffix in (".reqif", ".reqifz", ".xml"):
        grid, skipped, assumed = read_reqif(path, encoding)
        return ForeignFile(path, (grid,), skipped=skipped, assumed_encoding=assumed, textual=True)
    content, assumed = content_of(path), ""
    if textual := not is_spreadsheet(content):
        text, assumed = text_in(content, encoding, str(path))
    grids = [read_csv(text, str(path))] if textual else read_xlsx(content, str(path))
    if not (filled := tuple(grid for grid in grids if any(grid.rows))):
        raise refusal("", "The file is empty.", str(path))
    return ForeignFile(path, filled, assumed_encoding=assumed, textual=textual)


def likely_content(grid: Grid, study: Study | None) -> Content:
    """What a sheet seems to hold, as a preview's first choice. `study` is the one that designs would be for."""
    layout = columns.requirement_layout(grid)
    if has_limits(grid, layout) or not grid.tabular:
        return "requirements"
    try:
        sheet = Quantities(grid)
    except StudyError:
        return "requirements"
    headings = {identifier(sheet.label(column)).casefold() for column in sheet.columns}
    variables = {name.casefold() for name in study.variables} if study else set()
    if variables and len(headings & variables) * 2 > len(variables):
        return "designs"
    if upright(grid, table=True).turned or (len(sheet.columns) > 1 and sheet.columns == sheet.numeric):
        return "table"
    measured = [column for column in sheet.numeric if column != sheet.columns[0]]
    listed = measured and not layout.columns.keys() & {"Text", "Unit"}
    return "catalogue" if listed or any(map(sheet.has_unit, sheet.numeric)) else "requirements"


def guessed_columns(grid: Grid, content: Content) -> tuple[int, dict[str, int]]:
    """The row of headings, and the column that an import gives each role if none is chosen.

    A catalogue has the role `Name` and a table `Input` and `Output`, unless it is a map or runs along its rows.
    """
    if content == "requirements":
        layout = columns.requirement_layout(grid)
        return layout.header, dict(layout.columns)
    header = columns.data_layout(grid).header
    try:
        sheet = Quantities(grid)
    except StudyError:
        return header, {}
    if content == "designs" or upright(grid, table=content == "table").turned:
        return header, {}
    if content == "catalogue":
        return header, {"Name": naming_column(sheet)}
    return header, {} if is_map(sheet) else dict(zip(("Input", "Output"), table_columns(sheet), strict=False))


def import_file(file: ForeignFile, choices: ImportChoices, study: Study) -> Imported:
    """What the file adds to `study`, which may be empty. Raises StudyError."""
    with _naming_encoding(file):
        return _import(file, choices, study)


@contextmanager
def _naming_encoding(file: ForeignFile) -> Iterator[None]:
    """A wrong encoding is the likeliest cause of a fault in a file that is not Unicode."""
    try:
        yield
    except StudyError as error:
        *others, last = error.faults
        raise StudyError([*others, replace(last, cause=" ".join((last.cause, *file.notes)))]) from None


def _import(file: ForeignFile, choices: ImportChoices, study: Study) -> Imported:
    if file.harness and choices.content == "requirements":
        imported = import_harness(file.harness, choices.given)
        return replace(imported, notes=(*file.notes, *imported.notes))
    grid, unread = _chosen_cells(file, choices)
    if choices.content == "requirements":
        layout = columns.requirement_layout(grid)
        layout = columns.with_mapping(
            grid, replace(layout, columns={}) if choices.only_mapped else layout, choices.columns
        )
        refuse_rival_columns(grid, layout, {role.title() for role in choices.columns})
        imported = import_requirements(grid, layout, study, choices.mark)
    else:
        imported = _import_data(grid, choices, choices.name or file.path.stem)
    return replace(imported, skipped=(*imported.skipped, *unread), notes=(*file.notes, *imported.notes))


def check_designs(file: ForeignFile, choices: ImportChoices, study: Study) -> data.Candidates:
    """Check each row of a sheet as a design. Raises StudyError."""
    grid, unread = _chosen_cells(file, replace(choices, content="designs"))
    with _naming_encoding(file):
        checked = data.check_candidates(Quantities(grid, choices.mark), study)
    return replace(checked, skipped=(*checked.skipped, *unread), notes=(*file.notes, *checked.notes))


def _promise(grid: Grid, content: Content) -> int:
    if content == "requirements":
        return min(len(columns.requirement_layout(grid).columns), 3)
    try:
        return 2 * (likely_content(grid, None) == content) + bool(Quantities(grid).numeric)
    except StudyError:
        return 0


def _chosen_cells(file: ForeignFile, choices: ImportChoices) -> tuple[Grid, list[str]]:
    """The cells to read, and what else the file holds."""
    whole = file.grid(choices.sheet, choices.content) if file.grids[1:] or choices.sheet else file.grid()
    grid = whole.within(choices.range)
    count = [sum(map(bool, chain.from_iterable(each.rows))) for each in (grid, whole)]
    unread = [f"The cells outside {choices.range}."] * (count[0] < count[1])
    for other in (other for other in file.grids if other is not whole):
        unread.append(
            f"sheet {quoted(other.sheet)}: {'it is hidden' if other.hidden else 'one sheet is imported at a time'}."
        )
    return grid, [*unread, *file.skipped]


def _import_data(grid: Grid, choices: ImportChoices, name: str) -> Imported:
    read = grid if choices.columns else upright(grid, table=choices.content == "table")
    sheet = Quantities(read, choices.mark)
    chosen = {role.lower(): columns.find_column(read, sheet.layout, text) for role, text in choices.columns.items()}
    if choices.content == "catalogue":
        if chosen.keys() - {"name"}:
            raise refusal("", "The only column of a catalogue that can be chosen is 'name'.")
        imported = import_catalogue(sheet, name, chosen.get("name"))
    elif chosen and chosen.keys() != {"input", "output"}:
        raise refusal("", "Choose both columns of a table: 'input' and 'output'.")
    else:
        imported = import_table(sheet, name, (chosen["input"], chosen["output"]) if chosen else None)
    if not read.turned:
        return imported
    titles = (
        f"{grid.address(row)}: above the headings." for row in range(columns.data_layout(grid).top) if grid.filled(row)
    )
    return replace(
        imported, skipped=(*titles, *imported.skipped), notes=("Each row is read as a quantity.", *imported.notes)
    )
