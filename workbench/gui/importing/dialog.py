"""Preview an import, and carry it out as one undoable edit or as a new study."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QListWidget, QListWidgetItem

from workbench.gui import icons, kit
from workbench.gui.author.session import session_of
from workbench.gui.importing.harness_page import HarnessPage
from workbench.gui.importing.sheet_page import SheetPage
from workbench.gui.shell import Shell
from workbench.importers.data import Candidates, describe_candidate
from workbench.importers.results import Imported
from workbench.importers.sources import Choices, ForeignFile, check_designs, import_file
from workbench.study.editing.document import Document, EditError
from workbench.study.editing.entries import new_study
from workbench.study.errors import StudyError, refusal
from workbench.study.model import Study
from workbench.study.reader import read_draft

_MOST_LINES = 2000


@dataclass(frozen=True, slots=True)
class _Ready:
    imported: Imported
    document: Document


class ImportDialog(QDialog):
    def __init__(self, shell: Shell, file: ForeignFile) -> None:
        super().__init__(shell.window)
        self.setWindowTitle(f"Import {file.path.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._shell, self._file, self._author = shell, file, session_of(shell)
        self._ready: _Ready | None = None
        self.page = HarnessPage(file.harness) if file.harness else SheetPage(file, shell.session.snapshot is not None)
        self.outcome = kit.Notice("info")
        self.details = QListWidget()
        self.details.setAccessibleName("Details of the import")
        self.details.setWordWrap(True)
        self.details.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.target = QComboBox()
        self.target.setAccessibleName("Import into")
        self.target.addItems(["Into a new study", *(["Into the open study"] if self._author.draft else [])])
        self.target.setCurrentIndex(self.target.count() - 1 if shell.mode == "author" else 0)
        self.confirm = kit.button("Import", self._import, "primary", "import")
        self.confirm.setDefault(True)
        self._close = kit.button("Cancel", self.reject)
        buttons = kit.row(self.target, kit.STRETCH, self._close, self.confirm)
        self.setLayout(kit.column((self.page, 3), self.outcome, (self.details, 1), buttons, spacing=12, margins=16))
        self.resize(980, 660)
        self.page.changed.connect(self._try)
        self.target.currentIndexChanged.connect(self._try)
        self._try()

    def _try(self) -> None:
        file, choices, snapshot = self._file, self.page.choices, self._shell.session.snapshot
        checking, draft = choices.content == "designs", self._author.draft
        self._ready = None
        self.confirm.setEnabled(False)
        self.confirm.setVisible(not checking)
        self.target.setVisible(not checking and self.target.count() > 1)
        self._close.setText("Close" if checking else "Cancel")
        if checking and snapshot:
            self._shell.jobs.start(
                "import",
                lambda job: check_designs(file, choices, snapshot.study),
                self._checked,
                self._refused,
                owner=self,
            )
            return
        text, path = (draft.text, draft.path) if draft and self.target.currentIndex() else ("", None)

        def work(job: object) -> _Ready:
            return _prepare(file, choices, text, read_draft(text, path)[0] if text else Study())

        self._shell.jobs.start("import", work, self._prepared, self._refused, owner=self)

    def _prepared(self, ready: _Ready) -> None:
        self._ready, imported = ready, ready.imported
        self.confirm.setEnabled(True)
        self.page.mark_faults({})
        guessed = [name for name, entry in imported.sections.get("variables", {}).items() if entry.get("review")]
        review = (
            f" The ranges of {len(guessed)} of the variables are guessed, and flagged for review." if guessed else ""
        )
        self.outcome.show_message(f"Ready to import {imported.summary}.{review}", "pass")
        self._list(_remarks(imported.skipped, imported.notes))

    def _checked(self, checked: Candidates) -> None:
        passing = sum(candidate.assessment.passed for candidate in checked.rows)
        self.page.mark_faults({})
        self.outcome.show_message(f"{passing} of {len(checked.rows)} designs pass.", "pass" if passing else "warn")
        rows: list[tuple[_Icon, str]] = [
            (
                "pass" if each.assessment.passed else "fail",
                f"Row {each.row} {each.label}".strip() + f": {describe_candidate(each) or 'passes'}",
            )
            for each in checked.rows
        ]
        self._list(rows + _remarks(checked.skipped, checked.notes))

    def _refused(self, error: Exception) -> None:
        if not isinstance(error, StudyError):
            raise error
        self.page.mark_faults({fault.entry: fault.cause for fault in error.faults})
        lines = [f"{fault.entry}: {fault.cause}" if fault.entry else fault.cause for fault in error.faults]
        waiting = all(fault.incomplete for fault in error.faults)
        summary = lines[0] if len(lines) == 1 else f"{len(lines)} faults stop the import."
        self.outcome.show_message(summary[0].upper() + summary[1:400], "info" if waiting else "fail")
        self._list([("fail", line) for line in lines] if lines[1:] else [])

    def _list(self, lines: list[tuple[_Icon, str]]) -> None:
        self.details.clear()
        for icon, text in lines[:_MOST_LINES]:
            self.details.addItem(QListWidgetItem(icons.icon(icon, icon), text))
        if len(lines) > _MOST_LINES:
            self.details.addItem(f"And {len(lines) - _MOST_LINES} more, which `workbench import` lists in full.")
        self.details.setVisible(bool(lines))

    def _import(self) -> None:
        if (ready := self._ready) is None:
            return
        adding = bool(self.target.currentIndex())
        self.accept()
        if not adding:
            self._author.start(ready.document.text)
        elif self._author.edit(f"Import {self._file.path.name}", ready.imported.added_to):
            self._shell.show_mode("author")


_Icon = Literal["pass", "fail", "warn", "info"]


def _remarks(skipped: tuple[str, ...], notes: tuple[str, ...]) -> list[tuple[_Icon, str]]:
    lines: list[tuple[_Icon, str]] = [("warn", f"Skipped: {line}") for line in skipped]
    return lines + [("info", line) for line in notes]


def _prepare(file: ForeignFile, choices: Choices, text: str, study: Study) -> _Ready:
    imported = import_file(file, choices, study)
    try:
        return _Ready(imported, imported.added_to(Document(text) if text else new_study(file.path.stem)))
    except EditError as error:
        raise refusal("", str(error)) from None
