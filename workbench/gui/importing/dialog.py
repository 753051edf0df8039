"""Preview an import, and carry it out as one undoable edit or as a new study."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QComboBox, QListWidgetItem, QTabWidget

from workbench.editing.entries import new_study
from workbench.editing.yaml_text.document import EditError, StudyText
from workbench.gui import icons, inputs, kit
from workbench.gui.author.session import session_of
from workbench.gui.importing.harness_page import HarnessPage
from workbench.gui.importing.result import MOST_LINES, ResultTable
from workbench.gui.importing.sheet_page import SheetChoicesPage
from workbench.gui.shell import Shell
from workbench.importers.quantity_sheets.data import Candidates, describe_candidate
from workbench.importers.results import Imported
from workbench.importers.sources import ForeignFile, ImportChoices, check_designs, import_file, open_foreign
from workbench.study.doubts import doubts_of
from workbench.study.errors import StudyError, refusal
from workbench.study.model import Study
from workbench.study.reader import read_draft
from workbench.wording import capitalised

_CHOICES_WIDTH = 270


@dataclass(frozen=True, slots=True)
class _Ready:
    imported: Imported
    document: StudyText
    doubts: tuple[str, ...]
    """Those that the import adds to the study."""


class ImportDialog(kit.Dialog):
    def __init__(self, shell: Shell, file: ForeignFile, may_be_model: bool = True) -> None:
        super().__init__(shell.window, f"Import {file.path.name}")
        self._shell, self._file, self._author = shell, file, session_of(shell)
        self._ready: _Ready | None = None
        self._readable = True
        """False while the file has not been read in the encoding that is chosen."""
        self._study, snapshot = self._author.study_on_show(), shell.session.snapshot
        study = snapshot.study if snapshot and shell.mode != "author" else self._author.study
        self.page = (
            HarnessPage(file.harness) if file.harness else SheetChoicesPage(file, study if self._study else None)
        )
        self.result_table, self.tabs = ResultTable(), QTabWidget()
        self.outcome = kit.Notice("info")
        self.details = inputs.sentences("Details of the import")
        self._details = kit.frame("panel")
        self._details.setLayout(kit.column(self.details, margins=4))
        self.target = QComboBox()
        self.target.setAccessibleName("Import into")
        self.target.addItems(["Into a new study", *(["Into the open study"] if self._author.draft else [])])
        adding = shell.mode == "author" or self.page.choices.content in ("table", "catalogue")
        self.target.setCurrentIndex(self.target.count() - 1 if adding else 0)
        self.confirm = kit.button("Import", self._import, "primary", "import")
        self.confirm.setDefault(True)
        self._close = kit.button("Cancel", self.reject)
        self.as_model = kit.button("Use its formulas as the model", self._open_as_model, "flat", "table")
        buttons = kit.row(self.target, self.as_model, kit.STRETCH, self._close, self.confirm)
        preview = kit.frame("panel")
        preview.setLayout(kit.column(self.tabs, margins=3))
        self.details.setMinimumHeight(90)
        self._main = kit.column((preview, 3), self.outcome, (self._details, 1))
        body = kit.row((self._main, 1), spacing=12)
        if isinstance(page := self.page, SheetChoicesPage):
            choices = kit.scrolled(page)
            choices.setFixedWidth(_CHOICES_WIDTH)
            body.insertWidget(0, choices)
            self.tabs.addTab(page.table, "The file")
            self.details.currentTextChanged.connect(page.reveal)
            page.encoding_chosen.connect(self._read_again)
        else:
            self.tabs.addTab(page, "Values")
        self.tabs.addTab(self.result_table, "What is added")
        self.setLayout(kit.column((body, 1), buttons, spacing=12, margins=16))
        self.resize(QSize(760 if file.harness else 1240, 690).boundedTo(self.screen().availableSize() * 0.94))
        self.as_model.setVisible(may_be_model and file.path.suffix.lower() in (".xlsx", ".xlsm"))
        self.page.changed.connect(self._try)
        self.target.currentIndexChanged.connect(self._try)
        self._try()

    def _suggest_model(self, strongly: bool) -> None:
        kit.restyle(self.as_model, "kind", "primary" if strongly else "flat")
        icons.bind(self.as_model, "table", "on_accent" if strongly else "accent")

    def _open_as_model(self) -> None:
        self.reject()
        self._shell.open_path(self._file.path)

    def _read_again(self, encoding: str) -> None:
        def done(file: ForeignFile) -> None:
            self._file, self._readable = file, True
            if isinstance(self.page, SheetChoicesPage):
                self.page.show_file(file)

        path, self._ready, self._readable = self._file.path, None, False
        self.confirm.setEnabled(False)
        self._shell.jobs.start("import", lambda job: open_foreign(path, encoding), done, self._refused, owner=self)

    def _try(self) -> None:
        if not self._readable:
            return
        file, choices, study = self._file, self.page.choices, self._study
        checking, draft = choices.content == "designs", self._author.draft
        self._ready = None
        self.confirm.setEnabled(False)
        self.confirm.setVisible(not checking)
        self.target.setVisible(not checking and self.target.count() > 1)
        self._close.setText("Close" if checking else "Cancel")
        self.tabs.setTabVisible(1, not checking)
        self._main.setStretchFactor(self._details, 3 if checking else 1)
        if checking and study:
            self._shell.jobs.start(
                "import",
                lambda job: check_designs(file, choices, study()),
                self._checked,
                self._refused,
                owner=self,
            )
            return
        text, path = (draft.text, draft.path) if draft and self.target.currentIndex() else ("", None)

        def work(job: object) -> _Ready:
            return _prepare(file, choices, text, path)

        self._shell.jobs.start("import", work, self._prepared, self._refused, owner=self)

    def _prepared(self, ready: _Ready) -> None:
        self._ready, imported = ready, ready.imported
        self._suggest_model(False)
        self.confirm.setEnabled(True)
        self.tabs.setTabEnabled(1, True)
        self.result_table.show_entries(imported)
        self.page.mark_faults({})
        guessed = [name for name, entry in imported.sections.get("variables", {}).items() if entry.get("review")]
        review = " Guessed ranges are flagged for you to confirm." if guessed else ""
        self.outcome.show_message(f"Ready to import {imported.summary}.{review}", "pass")
        # A wrong encoding would explain all the other remarks.
        first: list[tuple[_Icon, str]] = [("warn", note) for note in self._file.notes]
        first += [("warn", f"Doubt: {doubt}") for doubt in ready.doubts]
        self._list(first + _remarks(imported.skipped, tuple(n for n in imported.notes if n not in self._file.notes)))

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
        self._suggest_model(self.page.choices.content == "requirements")
        self.page.mark_faults({fault.entry: fault.cause for fault in error.faults})
        lines = [f"{fault.entry}: {fault.cause}" if fault.entry else fault.cause for fault in error.faults]
        waiting = all(fault.incomplete for fault in error.faults)
        summary = lines[0] if len(lines) == 1 else f"{len(lines)} faults stop the import."
        self.outcome.show_message(capitalised(summary[:400]), "info" if waiting else "fail")
        self._list([("fail", line) for line in lines] if lines[1:] else [])
        self.tabs.setCurrentIndex(0)
        self.tabs.setTabEnabled(1, False)
        if isinstance(self.page, SheetChoicesPage):
            self.page.reveal(error.faults[0].entry)

    def _list(self, lines: list[tuple[_Icon, str]]) -> None:
        self.details.clear()
        for icon, text in lines[:MOST_LINES]:
            self.details.addItem(QListWidgetItem(icons.icon(icon, icon), capitalised(text)))
        if len(lines) > MOST_LINES:
            self.details.addItem(f"And {len(lines) - MOST_LINES} more, which the import command lists in full.")
        self._details.setVisible(bool(lines))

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


def _prepare(file: ForeignFile, choices: ImportChoices, text: str, path: Path | None) -> _Ready:
    study = read_draft(text, path)[0] if text else Study()
    imported = import_file(file, choices, study)
    try:
        document = imported.added_to(StudyText(text) if text else new_study(file.path.stem))
    except EditError as error:
        raise refusal("", str(error)) from None
    known = {doubt.text for doubt in doubts_of(study)}
    doubts = (doubt.text for doubt in doubts_of(read_draft(document.text, path)[0]))
    return _Ready(imported, document, tuple(doubt for doubt in doubts if doubt not in known))
