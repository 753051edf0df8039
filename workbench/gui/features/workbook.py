"""Workbook mode: open an Excel workbook as the model, and write a design back into a copy of it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from workbench import locations
from workbench.gui.actions import in_menu
from workbench.gui.features.importing import import_path
from workbench.gui.shell import Shell, ShellAction

if TYPE_CHECKING:
    from workbench.gui.workbook.files import WorkbookFiles
    from workbench.gui.workbook.session import WorkbookSession
    from workbench.gui.workbook.sheets import SheetsPanel
    from workbench.gui.workbook.view import WorkbookView

SUFFIXES = (".xlsx", ".xlsm")
# These are taken too, so that they get a message with the remedy.
_UNREADABLE = (".xls", ".xlsb", ".ods")
_EXAMPLE = locations.BUNDLED_STUDIES / "workbooks" / "drone.xlsx"


def install(shell: Shell) -> None:
    shell.add_mode(
        "workbook", "Workbook", "table", partial(_build, shell), 90, partial(_available, shell), occasional=True
    )
    shell.add_opener(SUFFIXES + _UNREADABLE, "Excel workbooks", partial(_open, shell))
    shell.session.opened.connect(partial(_follow_study, shell))
    shell.before_close(lambda: (files := _running(shell)) is None or files.may_close())
    shell.on_rescue(lambda: files.rescue() if (files := _running(shell)) else None)
    shell.add_actions(ACTIONS)


def _running(shell: Shell) -> WorkbookFiles | None:
    """Nothing of the mode is loaded until a workbook, or a study of one, is opened."""
    return cast("WorkbookFiles | None", shell.running("workbook"))


def _files(shell: Shell) -> WorkbookFiles:
    from workbench.gui.workbook.files import WorkbookFiles
    from workbench.gui.workbook.notices import Notices, ReadingDialog

    if (files := _running(shell)) is None:
        Notices(files := WorkbookFiles(shell))
        ReadingDialog(files)
    return files


def _build(shell: Shell) -> WorkbookView:
    from workbench.gui.workbook.view import WorkbookView

    return WorkbookView(_files(shell))


def _sheets(shell: Shell) -> SheetsPanel:
    return cast("WorkbookView", shell.page("workbook")).sheets


def _when(condition: Callable[[WorkbookSession], object]) -> Callable[[Shell], object]:
    """A workbook is open, and the condition holds."""
    return lambda shell: (files := _running(shell)) and files.session.book and condition(files.session)


def _available(shell: Shell) -> object:
    snapshot = shell.session.snapshot
    return (snapshot and snapshot.study.workbook) or ((files := _running(shell)) and files.session.book)


def _can_write(shell: Shell) -> object:
    if shell.mode == "workbook":
        return (files := _running(shell)) and (outcome := files.session.outcome) and outcome.design is not None
    snapshot = shell.session.snapshot
    return snapshot and snapshot.study.workbook and snapshot.analysis and snapshot.analysis.verdict == "feasible"


def _follow_study(shell: Shell) -> None:
    if _available(shell):
        _files(shell).look_for_changes()


def _choose(shell: Shell) -> None:
    if path := shell.ask_open_path("Open a workbook", "Excel workbooks (*.xlsx *.xlsm);;All files (*)"):
        _open(shell, path)


def _open(shell: Shell, path: Path) -> None:
    _files(shell).open(path, without_formulas=partial(import_path, shell, path, may_be_model=False))


def _open_example(shell: Shell) -> None:
    from workbench.workspace.copies import own_file

    shell.jobs.enqueue("", lambda job: own_file(_EXAMPLE), partial(_open, shell))


def _go_to_design(shell: Shell) -> None:
    files = _files(shell)
    files.session.once_translated(files.go_to_design)


def _save(shell: Shell) -> None:
    files = _files(shell)
    files.session.once_translated(files.save)


def _import_sheet(shell: Shell) -> None:
    if book := _files(shell).session.book:
        import_path(shell, book.path, may_be_model=False)


ACTIONS = (
    ShellAction(
        "workbook.open",
        "Open a workbook…",
        _choose,
        menu="File",
        shortcut="Ctrl+Shift+O",
        icon="table",
        tip="Use an Excel workbook, formulas and all, as the model.",
        group=10,
    ),
    ShellAction("workbook.example", "Try the example workbook", _open_example, menu="Help"),
    *in_menu(
        "File/Workbook",
        30,
        ShellAction(
            "workbook.design",
            "Open in Design",
            _go_to_design,
            enabled=_when(lambda session: session.derivation.translation),
        ),
        ShellAction(
            "workbook.save",
            "Save or update the study",
            _save,
            icon="save",
            enabled=_when(lambda session: session.derivation.translation),
        ),
        ShellAction(
            "workbook.save_as",
            "Save the study as…",
            lambda shell: _files(shell).save_as(),
            enabled=_when(lambda session: session.derivation.translation and not session.saved),
        ),
        mode="workbook",
    ),
    ShellAction(
        "workbook.write",
        "Write the design into a copy…",
        lambda shell: _files(shell).write_design(),
        menu="File/Workbook",
        icon="export",
        tip="Put the design, and any relaxed limits, into a copy of the workbook.",
        enabled=_can_write,
        group=30,
    ),
    *in_menu(
        "File/Workbook",
        30,
        ShellAction("workbook.locate", "Use another version…", lambda shell: _files(shell).locate(), icon="folder"),
        ShellAction(
            "workbook.import",
            "Import as requirements or a table…",
            _import_sheet,
            icon="import",
            enabled=_when(lambda session: True),
        ),
        ShellAction(
            "workbook.undo",
            "Undo a change of roles",
            lambda shell: _files(shell).session.undo(),
            shortcut="Ctrl+Z",
            icon="undo",
            enabled=_when(lambda session: session.can_undo),
        ),
        ShellAction(
            "workbook.redo",
            "Redo a change of roles",
            lambda shell: _files(shell).session.redo(),
            shortcut="Ctrl+Y",
            other_shortcut="Ctrl+Shift+Z",
            icon="redo",
            enabled=_when(lambda session: session.can_redo),
        ),
        ShellAction(
            "workbook.find",
            "Find a cell",
            lambda shell: _sheets(shell).finder.start(),
            shortcut="Ctrl+F",
            icon="search",
        ),
        ShellAction("workbook.next", "Next sheet", lambda shell: _sheets(shell).turn_by(1), shortcut="Ctrl+PgDown"),
        ShellAction("workbook.back", "Previous sheet", lambda shell: _sheets(shell).turn_by(-1), shortcut="Ctrl+PgUp"),
        mode="workbook",
    ),
)
