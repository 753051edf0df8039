"""Open any foreign file by its kind, and import it with the user's choices."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from workbench import files
from workbench.formulas.errors import quoted, suggestion
from workbench.importers import columns, data
from workbench.importers.grids import Grid, read_grids
from workbench.importers.numbers import Mark
from workbench.importers.opencaaf import Given, Harness, import_harness, read_harness
from workbench.importers.reqif_files import read_reqif
from workbench.importers.requirements import import_requirements
from workbench.importers.results import Imported, identifier
from workbench.study.errors import StudyError, refusal
from workbench.study.model import Study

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

    def grid(self, sheet: str = "") -> Grid:
        """The named sheet, or else the first that looks most like a list of requirements."""
        if not self.grids:
            raise refusal("", "An OpenCAAF harness holds only requirements.", str(self.path))
        if not sheet:
            return max(self.grids, key=lambda grid: min(len(columns.requirement_layout(grid).columns), 3))
        names = {grid.sheet: grid for grid in self.grids}
        if sheet not in names:
            raise refusal("", f"There is no sheet {quoted(sheet)}.{suggestion(sheet, names)}", str(self.path))
        return names[sheet]


@dataclass(frozen=True, slots=True)
class Choices:
    content: Content = "requirements"
    sheet: str = ""
    mark: Mark = ""
    name: str = ""
    """Of the table or catalogue: by default, the file's."""
    columns: Mapping[str, str | int] = field(default_factory=dict)
    """A heading or letter for some roles: those of a requirement, or `input` and `output`, or `name`."""
    only_mapped: bool = False
    """Give no role to a column by its heading alone."""
    given: Mapping[str, Given] = field(default_factory=dict)
    range: str = ""
    """The only cells to read, such as `B3:D20`, with their headings."""


def open_foreign(path: Path, encoding: str = "") -> ForeignFile:
    """Read a file of any kind. `encoding` overrides that of a text file. Raises StudyError."""
    suffix = path.suffix.lower()
    if suffix in (".yaml", ".yml"):
        return ForeignFile(path, harness=read_harness(path))
    if suffix in (".reqif", ".reqifz", ".xml"):
        grid, skipped = read_reqif(path)
        return ForeignFile(path, (grid,), skipped=skipped)
    grids, assumed = read_grids(path, encoding)
    return ForeignFile(path, grids, assumed_encoding=assumed, textual=not grids[0].sheet)


def likely_content(grid: Grid, study: Study | None) -> Content:
    """What a sheet seems to hold, as a preview's first choice. `study` is the one that designs would be for."""
    if columns.requirement_layout(grid).columns.keys() & {"Min", "Max", "Limit", "Formula"}:
        return "requirements"
    try:
        sheet = data.Quantities(grid)
    except StudyError:
        return "requirements"
    headings = {identifier(sheet.label(column)).casefold() for column in sheet.columns}
    variables = {name.casefold() for name in study.variables} if study else set()
    if variables and len(headings & variables) * 2 > len(variables):
        return "designs"
    if not sheet.columns[1:] or not set(sheet.columns[1:]) <= set(sheet.numeric) or not grid.tabular:
        return "requirements"
    if "Text" in columns.requirement_layout(grid).columns:
        return "requirements"
    return "table" if sheet.columns[0] in sheet.numeric else "catalogue"


def import_file(file: ForeignFile, choices: Choices, study: Study) -> Imported:
    """What the file adds to `study`, which may be empty. Raises StudyError."""
    if file.harness and choices.content == "requirements":
        return import_harness(file.harness, choices.given)
    whole = file.grid(choices.sheet)
    grid = whole.within(choices.range)
    if choices.content == "requirements":
        layout = columns.requirement_layout(grid)
        layout = columns.with_mapping(
            grid, replace(layout, columns={}) if choices.only_mapped else layout, choices.columns
        )
        imported = import_requirements(grid, layout, study, choices.mark)
    else:
        imported = _import_data(data.Quantities(grid, choices.mark), choices, choices.name or file.path.stem)
    others = (
        f"sheet {quoted(other.sheet)}: one sheet is imported at a time." for other in file.grids if other is not whole
    )
    outside = [f"The cells outside {choices.range}."] if grid.rows != whole.rows else []
    skipped = (*imported.skipped, *outside, *others, *file.skipped)
    return replace(imported, skipped=skipped, notes=(*file.notes, *imported.notes))


def check_designs(file: ForeignFile, choices: Choices, study: Study) -> data.Candidates:
    return data.check_candidates(data.Quantities(file.grid(choices.sheet).within(choices.range), choices.mark), study)


def _import_data(sheet: data.Quantities, choices: Choices, name: str) -> Imported:
    chosen = {
        role.lower(): columns.find_column(sheet.grid, sheet.header, text) for role, text in choices.columns.items()
    }
    if choices.content == "catalogue":
        if chosen.keys() - {"name"}:
            raise refusal("", "The only column of a catalogue that can be chosen is 'name'.")
        return data.import_catalogue(sheet, name, chosen.get("name"))
    if chosen and chosen.keys() != {"input", "output"}:
        raise refusal("", "Choose both columns of a table: 'input' and 'output'.")
    return data.import_table(sheet, name, (chosen["input"], chosen["output"]) if chosen else None)
