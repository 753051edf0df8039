"""Workbook mode's layout, and the strips that say what stands in the way of a verdict."""

from __future__ import annotations

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QSplitter, QStackedLayout, QWidget

from workbench.gui import kit
from workbench.gui.workbook import assigning, words
from workbench.gui.workbook.banner import WorkbookBanner
from workbench.gui.workbook.cell_panel import CellPanel
from workbench.gui.workbook.files import WorkbookFiles
from workbench.gui.workbook.outline import Outline
from workbench.gui.workbook.paradox import ParadoxPanel
from workbench.gui.workbook.session import WorkbookSession
from workbench.gui.workbook.sheets import SheetsPanel
from workbench.importers.workbooks.api import CellRef, TranslationProblem
from workbench.wording import counted, listed

_WIDTHS, _HEIGHTS = (310, 730, 290), (4300, 5700)


class WorkbookView(QWidget):
    def __init__(self, files: WorkbookFiles) -> None:
        super().__init__()
        self._files, self._session = files, files.session
        session, action = files.session, files.session.shell.action
        self.banner, self.outline = WorkbookBanner(session), Outline(session)
        self.sheets, self.cell = SheetsPanel(session), CellPanel(session)
        self.outdated, self.problem = kit.Notice("warn"), kit.Notice()
        self.update_study = kit.button("Update the study", action("workbook.save").trigger, "primary", "refresh")
        self.outdated.add_button(self.update_study)
        self.go = kit.button("Show", self._show_cell, "flat")
        self.freeze = kit.button("Freeze it", lambda: self._freeze(1), icon="pin")
        self.freeze_all = kit.button("", lambda: self._freeze(None))
        self.drop_role = kit.button("Take its role away", self._drop_role)
        self.guess = kit.button(
            "Guess the ranges", self._guess, tip="About each present value, and flagged for you to confirm."
        )
        for button in (self.go, self.guess, self.freeze, self.freeze_all, self.drop_role):
            self.problem.add_button(button)
        columns = QSplitter(Qt.Orientation.Horizontal, handleWidth=6, childrenCollapsible=False)
        self.paradox = ParadoxPanel(session)
        middle = QSplitter(Qt.Orientation.Vertical, handleWidth=6, childrenCollapsible=False)
        middle.addWidget(self.sheets)
        middle.addWidget(self.paradox)
        middle.setSizes(list(_HEIGHTS))
        for panel in (self.outline, middle, self.cell):
            columns.addWidget(panel)
        self.outline.setMinimumWidth(240)
        self.cell.setMinimumWidth(260)
        columns.setStretchFactor(1, 1)
        columns.setSizes(list(_WIDTHS))
        loaded, self._absent = QWidget(), kit.frame("panel")
        loaded.setLayout(kit.column(self.banner, self.outdated, self.problem, (columns, 1), spacing=6))
        self._remedies = QWidget()
        again = kit.button("Try again", files.read_again)
        self._remedies.setLayout(kit.row(again, kit.button("Locate the workbook…", files.locate, "primary", "folder")))
        self.absent = kit.EmptyState("table", "", "", self._remedies)
        self._absent.setLayout(kit.column(self.absent))
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._absent)
        self._pages.addWidget(loaded)
        files.changed.connect(self._show)
        session.changed.connect(self._show)
        self._show()

    def showEvent(self, event: QShowEvent) -> None:
        self.sheets.grid.setFocus()

    def event(self, event: QEvent) -> bool:
        # File > Save is for the draft in Author mode. Here its keys save the roles.
        if isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Save):
            if event.type() == QEvent.Type.KeyPress:
                self._session.shell.trigger("workbook.save")
            event.accept()
            return True
        return super().event(event)

    @property
    def _problems(self) -> list[TranslationProblem]:
        session = self._session
        return [each for each in session.derivation.problems if each.kind != "incomplete"] if session.book else []

    @property
    def _freezable(self) -> list[CellRef]:
        kinds = ("untranslatable", "disagreement")
        return list(dict.fromkeys(each.cell for each in self._problems if each.kind in kinds and each.cell))

    def _show(self) -> None:
        session, failure = self._session, self._files.failure
        self._pages.setCurrentIndex(session.book is not None)
        self.absent.set(*(("The workbook is not on show", failure) if failure else ("Reading the workbook…", "")))
        self._remedies.setVisible(bool(failure))
        if session.book is None or not session.current:
            return
        self.outdated.show_message(_news(session, session.book.path.name), "fail" if session.lost else "warn")
        self.update_study.setText("Update the study" if session.saved else "Save the study")
        self.update_study.setEnabled(session.derivation.translation is not None)
        problems, freezable = self._problems, self._freezable
        first = problems[0] if problems else None
        unbounded = first is not None and first.kind == "range"
        more = f" Notes lists {len(problems) - 1:,} more." if problems[1:] else ""
        self.problem.show_message(f"{str(first)[:500]}{more}" if first else "", "warn" if unbounded else "fail")
        self.guess.setVisible(unbounded)
        self.go.setVisible(bool(first and first.cell and first.cell.sheet in session.book.sheets))
        self.freeze.setVisible(bool(first and first.cell in freezable))
        self.freeze_all.setText(f"Freeze all {len(freezable):,}")
        self.freeze_all.setVisible(len(freezable) > 1)
        misplaced = first is not None and first.kind == "role" and first.cell in words.marks_of(session.roles)
        required = first is not None and first.cell in session.roles.required and not unbounded
        self.drop_role.setText("Leave it out" if required else "Take its role away")
        self.drop_role.setVisible(misplaced or required)

    def _show_cell(self) -> None:
        if self._problems and (cell := self._problems[0].cell):
            self._session.revealed.emit(cell)

    def _freeze(self, most: int | None) -> None:
        self._session.edit(lambda roles: assigning.freeze(roles, self._freezable[:most]))

    def _guess(self) -> None:
        if book := self._session.book:
            cells = [each.cell for each in self._problems if each.kind == "range" and each.cell]
            self._session.edit(lambda roles: assigning.guess_ranges(roles, book, cells))

    def _drop_role(self) -> None:
        if self._problems and (cell := self._problems[0].cell):
            self._session.edit(lambda roles: roles.without(cell))


def _news(session: WorkbookSession, name: str) -> str:
    """What a change to the workbook means for the study."""
    if session.lost:
        gone = f"{name} has changed, and these were not found in it: {listed(session.lost)}."
        return f"{gone} The verdict leaves them out, unless you give their cells those roles again."
    if not (session.outdated and session.derivation.translation):
        return ""
    if changes := session.derivation.changes:
        made = counted(len(changes), "change")
        return f"{name} has changed, which makes {made} to the study. Its roles and decisions are kept."
    return f"{name} has changed, but in nothing that the study rests on."
