"""What an import would add, entry by entry."""

from __future__ import annotations

from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QTableView

from workbench.editing.entries import Fields
from workbench.editing.yaml_text.document import list_of, mapping_of, text_of
from workbench.gui import kit
from workbench.importers.results import Imported
from workbench.study.parsing.documents import NOUNS
from workbench.study.section_names import REQUIREMENTS

MOST_LINES = 2000


class ResultTable(QTableView):
    def __init__(self) -> None:
        super().__init__()
        kit.dress_table(self, "What would be added")
        self.entries = QStandardItemModel(self)
        self.entries.setHorizontalHeaderLabels(["Kind", "Name", "Reads as"])
        self.setModel(self.entries)
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.horizontalHeader().setStretchLastSection(True)
        self.setColumnWidth(0, 180)
        self.setColumnWidth(1, 200)

    def show_entries(self, imported: Imported) -> None:
        self.entries.setRowCount(0)
        sections = sorted(imported.sections.items(), key=lambda pair: pair[0] not in REQUIREMENTS)
        found = [(section, *entry) for section, entries in sections for entry in entries.items()]
        for section, name, fields in found[:MOST_LINES]:
            cells = [QStandardItem(text) for text in (NOUNS[section].capitalize(), name, _reading(fields))]
            for cell in cells[1:]:
                cell.setToolTip(kit.tip(cell.text()))
            self.entries.appendRow(cells)
        if rest := found[MOST_LINES:]:
            self.entries.appendRow(QStandardItem(f"And {len(rest)} more"))


def _reading(fields: Fields) -> str:
    if ends := list_of(fields.get("range")):
        span = f"{' to '.join(map(text_of, ends))} {text_of(fields.get('unit'))}".strip()
        return span + (" (a guess)" if fields.get("review") else "")
    if points := list_of(fields.get("points")):
        return f"{text_of(fields.get('text'))}, at {len(points)} points"
    if items := mapping_of(fields.get("items")):
        return f"{', '.join(mapping_of(fields.get('units')))} of {', '.join(items)}"[:500]
    said = fields.get("assert") or fields.get("value") or fields.get("formula") or fields.get("text")
    return " ".join(text_of(said)[:500].split())
