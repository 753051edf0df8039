"""The included libraries, and how two versions of one differ in meaning."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtWidgets import QStackedWidget, QTableWidget, QTableWidgetItem

from workbench.editing.libraries import include
from workbench.editing.spreadsheets.data_sheets import IncludeSheet
from workbench.editing.yaml_text.document import text_of
from workbench.gui import icons, kit, theme
from workbench.gui.author.editors.sheet_page import SheetPage
from workbench.gui.author.session import AuthorSession
from workbench.gui.session import message_of, watch_of
from workbench.quality.comparison import VersionComparison, compare_files
from workbench.study.errors import StudyError

_FILES = "Libraries (*.yaml *.yml)"
_MARKS: dict[str, tuple[str, theme.Tone]] = {
    "added": ("plus", "info"),
    "removed": ("minus", "fail"),
    "tightened": ("arrow-down", "lock"),
    "loosened": ("arrow-up", "warn"),
    "changed": ("edit", "warn"),
    "reworded": ("comment", "neutral"),
}


class LibrariesPage(SheetPage):
    def __init__(self, author: AuthorSession, title: str, hint: str) -> None:
        self.browse = kit.button("Include…", self._include, icon="folder")
        self.compare = kit.button("Compare…", self._compare, icon="scales", tip="Compare two versions by meaning.")
        super().__init__(author, IncludeSheet(), title, hint, self.compare, self.browse)
        self.add.hide()
        self.caption = kit.ElidedLabel("Comparison", "section")
        self.differences = QTableWidget(0, 3)
        kit.dress_table(self.differences, "Differences")
        self.differences.setHorizontalHeaderLabels(["Change", "Name", "Detail"])
        self.differences.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.differences.horizontalHeader().setStretchLastSection(True)
        self.differences.setColumnWidth(0, 120)
        self.differences.setColumnWidth(1, 160)
        self._empty = kit.EmptyState(
            "scales", "Before moving to a new version", "Compare shows what it tightens, loosens, adds and removes."
        )
        self._lower = QStackedWidget()
        self._lower.addWidget(self._empty)
        self._lower.addWidget(self.differences)
        self.body.addWidget(kit.divider())
        self.body.addLayout(kit.row(self.caption, margins=(12, 8, 12, 4)))
        self.body.addWidget(self._lower, 4)

    def _include(self) -> None:
        author = self.author
        if author.draft and author.draft.path is None:
            author.shell.notify("Save the study first: libraries are found from its folder.")
            author.saving.save()
        if author.draft and (path := author.draft.path) and (file := author.shell.ask_open_path("Include", _FILES)):
            try:
                author.edit("Include library", lambda document: include(document, path.parent, file))
            except StudyError as error:
                author.shell.notify(str(error), "fail")

    def _compare(self) -> None:
        shell = self.author.shell
        old = self._selected_file() or shell.ask_open_path("The earlier version", _FILES)
        if old is None or (new := shell.ask_open_path(f"The version to compare {old.name} with", _FILES)) is None:
            return

        def done(comparison: VersionComparison) -> None:
            versions = zip((old, new), (comparison.old_version, comparison.new_version), strict=True)
            self.caption.setText("  →  ".join(f"{file.name} {version}".strip() for file, version in versions))
            self._show(comparison)

        def failed(error: Exception) -> None:
            self._empty.set("They cannot be compared", message_of(error)[:600])
            self._lower.setCurrentWidget(self._empty)

        shell.jobs.start(
            "compare",
            lambda job: job.compute(compare_files, old, new, watch=watch_of(job)),
            done,
            failed,
            "Comparing",
            self,
        )

    def _selected_file(self) -> Path | None:
        draft, row = self.author.draft, self.view.current_row
        return draft.path.parent / text_of(row.fields.get("file")) if draft and draft.path and row else None

    def _show(self, comparison: VersionComparison) -> None:
        self.differences.setRowCount(len(comparison.differences))
        for row, difference in enumerate(comparison.differences):
            items = [QTableWidgetItem(text) for text in (difference.kind.title(), difference.name, difference.detail)]
            items[0].setIcon(icons.icon(*_MARKS[difference.kind]))
            for column, item in enumerate(items):
                item.setToolTip(kit.tip(difference.detail))
                self.differences.setItem(row, column, item)
        self._empty.set("They mean the same", "No entry was added, removed or changed.")
        self._lower.setCurrentIndex(bool(comparison.differences))
