"""Workbook mode: open an Excel workbook as the model, and write a design back into a copy of it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtGui import QKeySequence

from workbench import locations
from workbench.gui.actions import Action
from workbench.gui.features.importing import import_path
from workbench.gui.shell import Shell

if TYPE_CHECKING:
    from workbench.gui.workbook.files import WorkbookFiles
    from workbench.gui.workbook.session import WorkbookSession
    from workbench.gui.workbook.view import WorkbookView

SUFFIXES = (".xlsx", ".xlsm")
# These are taken too, so that they get a message with the remedy.
_UNREADABLE = (".xls", ".xlsb", ".ods")
_EXAMPLE = locations.BUNDLED_STUDIES / "workbooks" / "drone.xlsx"


class _Feature:
    """Nothing of the mode is loaded until a workbook, or a study of one, is opened."""

    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self.running: WorkbookFiles | None = None

    @property
    def files(self) -> WorkbookFiles:
        if self.running is None:
            from workbench.gui.workbook.files import WorkbookFiles
            from workbench.gui.workbook.notices import Notices, ReadingDialog

            self.running = WorkbookFiles(self._shell)
            Notices(self.running)
            ReadingDialog(self.running)
        return self.running

    @property
    def view(self) -> WorkbookView:
        return cast("WorkbookView", self._shell.page("workbook"))

    def build(self) -> WorkbookView:
        from workbench.gui.workbook.view import WorkbookView

        return WorkbookView(self.files)

    def when(self, condition: Callable[[WorkbookSession], object]) -> Callable[[], object]:
        return lambda: self.running and self.running.session.book and condition(self.running.session)

    def available(self) -> object:
        snapshot = self._shell.session.snapshot
        return (snapshot and snapshot.study.workbook) or (self.running and self.running.session.book)

    def follow_study(self) -> None:
        if self.available():
            self.files.look_for_changes()

    def choose(self) -> None:
        if path := self._shell.ask_open_path("Open a workbook", "Excel workbooks (*.xlsx *.xlsm);;All files (*)"):
            self.open(path)

    def open(self, path: Path) -> None:
        self.files.open(path, without_formulas=partial(import_path, self._shell, path, may_be_model=False))

    def open_example(self) -> None:
        from workbench.workspace.copies import own_file

        self._shell.jobs.enqueue("", lambda job: own_file(_EXAMPLE), self.open)

    def import_sheet(self) -> None:
        if book := self.files.session.book:
            import_path(self._shell, book.path, may_be_model=False)

    def can_write(self) -> object:
        if self._shell.mode == "workbook":
            return self.running and (outcome := self.running.session.outcome) and outcome.design is not None
        snapshot = self._shell.session.snapshot
        return snapshot and snapshot.study.workbook and snapshot.analysis and snapshot.analysis.verdict == "feasible"


def install(shell: Shell) -> None:
    feature = _Feature(shell)
    when = feature.when
    shell.add_mode("workbook", "Workbook", "table", feature.build, 90, feature.available, occasional=True)
    shell.add_opener(SUFFIXES + _UNREADABLE, "Excel workbooks", feature.open)
    shell.session.opened.connect(feature.follow_study)
    shell.before_close(lambda: feature.running is None or feature.running.may_close())
    shell.on_rescue(lambda: feature.running.rescue() if feature.running else None)
    own = partial(Action, menu="File/Workbook", mode="workbook", group=30)
    for action in (
        Action(
            id="workbook.open",
            text="Open a workbook…",
            run=feature.choose,
            menu="File",
            shortcut="Ctrl+Shift+O",
            icon="table",
            tip="Use an Excel workbook, formulas and all, as the model.",
            group=10,
        ),
        Action(id="workbook.example", text="Try the example workbook", run=feature.open_example, menu="Help"),
        own(
            id="workbook.design",
            text="Open in Design",
            run=lambda: feature.files.session.once_translated(feature.files.go_to_design),
            enabled=when(lambda session: session.derivation.translation),
        ),
        own(
            id="workbook.save",
            text="Save or update the study",
            run=lambda: feature.files.session.once_translated(feature.files.save),
            icon="save",
            enabled=when(lambda session: session.derivation.translation),
        ),
        own(
            id="workbook.save_as",
            text="Save the study as…",
            run=lambda: feature.files.save_as(),
            enabled=when(lambda session: session.derivation.translation and not session.saved),
        ),
        own(
            id="workbook.write",
            text="Write the design into a copy…",
            run=lambda: feature.files.write_design(),
            icon="export",
            tip="Put the design, and any relaxed limits, into a copy of the workbook.",
            enabled=feature.can_write,
            mode="",
        ),
        own(id="workbook.locate", text="Use another version…", run=lambda: feature.files.locate(), icon="folder"),
        own(
            id="workbook.import",
            text="Import as requirements or a table…",
            run=feature.import_sheet,
            icon="import",
            enabled=when(lambda session: True),
        ),
        own(
            id="workbook.undo",
            text="Undo a change of roles",
            run=lambda: feature.files.session.undo(),
            shortcut="Ctrl+Z",
            icon="undo",
            enabled=when(lambda session: session.can_undo),
        ),
        own(
            id="workbook.redo",
            text="Redo a change of roles",
            run=lambda: feature.files.session.redo(),
            icon="redo",
            enabled=when(lambda session: session.can_redo),
        ),
        own(
            id="workbook.find",
            text="Find a cell",
            run=lambda: feature.view.sheets.finder.start(),
            shortcut="Ctrl+F",
            icon="search",
        ),
        own(id="workbook.next", text="Next sheet", run=lambda: feature.view.sheets.turn_by(1), shortcut="Ctrl+PgDown"),
        own(
            id="workbook.back", text="Previous sheet", run=lambda: feature.view.sheets.turn_by(-1), shortcut="Ctrl+PgUp"
        ),
    ):
        shell.add_action(action)
    shell.action("workbook.redo").setShortcuts([QKeySequence("Ctrl+Y"), QKeySequence("Ctrl+Shift+Z")])
