"""File > Import and File > Export > Constraint table."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from workbench.gui.shell import Shell, ShellAction

if TYPE_CHECKING:
    from workbench.importers.sources import ForeignFile

_SHEETS = (".csv", ".tsv", ".reqif", ".reqifz")
_PATTERNS = " ".join(f"*{suffix}" for suffix in (*_SHEETS, ".xlsx", ".xlsm", ".yaml", ".yml"))
_FILTER = f"Sheets, ReqIF and OpenCAAF ({_PATTERNS});;All files (*)"


def install(shell: Shell) -> None:
    shell.add_actions(ACTIONS)
    shell.add_start_action("file.import", "Requirements, tables and catalogues")
    shell.add_opener(_SHEETS, "Requirement sheets", lambda path: import_path(shell, path))


def import_path(shell: Shell, path: Path, may_be_model: bool = True) -> None:
    """Read a foreign file, and preview what importing it would do."""

    def read(job: object) -> ForeignFile:
        from workbench.importers.sources import open_foreign

        return open_foreign(path)

    def preview(file: ForeignFile) -> None:
        from workbench.gui.importing.dialog import ImportDialog

        ImportDialog(shell, file, may_be_model).open()

    shell.jobs.start("import", read, preview, title=f"Reading {path.name}")


def _export(shell: Shell) -> None:
    from workbench.gui.author.session import session_of
    from workbench.importers.requirement_sheets.export import export_constraints

    author = session_of(shell)
    if (study := author.study_on_show()) is None:
        return
    name = f"{author.draft.path.stem if author.draft and author.draft.path else 'study'} constraints.xlsx"
    if path := shell.ask_save_path("Export the constraint table", name, "Excel (*.xlsx);;CSV (*.csv)"):
        shell.jobs.start(
            f"export {path}",
            lambda job: export_constraints(study(), path),
            lambda count: shell.notify(f"Wrote {count} requirements to {path.name}.", "pass"),
            title="Exporting",
        )


def _choose(shell: Shell) -> None:
    if path := shell.ask_open_path("Import", _FILTER):
        import_path(shell, path)


ACTIONS = (
    ShellAction(
        "file.import",
        "Import…",
        _choose,
        menu="File",
        shortcut="Ctrl+I",
        icon="import",
        tip="Bring in requirements, a table or a catalogue, or check a sheet of designs.",
        group=30,
    ),
    ShellAction(
        "file.export_constraints",
        "Constraint table…",
        _export,
        menu="File/Export",
        icon="table",
        tip="Write the constraints as an xlsx or CSV sheet.",
        enabled=lambda shell: shell.has_study() or shell.mode == "author",
        group=30,
    ),
)
