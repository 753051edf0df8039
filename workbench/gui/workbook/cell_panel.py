"""The right-hand panel: the selected cell's value, its role, what feeds it and what it feeds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QStackedLayout, QWidget

from workbench.gui import kit
from workbench.gui.theme import Tone
from workbench.gui.workbook import words
from workbench.gui.workbook.cell_list import LINE_HEIGHT, CellList, CellListLine, Lazy
from workbench.gui.workbook.editor import RoleEditor
from workbench.gui.workbook.session import WorkbookSession
from workbench.gui.workbook.sheets import FED, FEEDING
from workbench.importers.workbooks.api import CellRef, Workbook
from workbench.wording import counted
from workbench.workspace.workbooks import in_order

_TONES: dict[str, Tone] = {"input": "info", "check": "lock"}


class CellPanel(QFrame):
    def __init__(self, session: WorkbookSession) -> None:
        super().__init__()
        self._session = session
        self.setProperty("role", "panel")
        self.title, self.kind, self.place = kit.ElidedLabel(role="heading"), kit.Chip(), kit.ElidedLabel(role="caption")
        self.value, self.values = kit.ElidedLabel(role="title"), kit.label(role="caption", wrap=True)
        self.reason = kit.label(role="caption", wrap=True)
        self.editor, self.links = RoleEditor(session), CellList("What feeds the cell, and what it feeds")
        self.links.setMinimumHeight(4 * LINE_HEIGHT)
        head = kit.column(kit.row((self.title, 1), self.kind), self.place, self.value, spacing=2)
        top = kit.column(head, self.editor, self.values, self.reason, spacing=12, margins=(12, 10, 12, 10))
        self._rule, content = kit.divider(), QWidget()
        content.setLayout(kit.column(top, self._rule, (kit.column(self.links, margins=(4, 0, 2, 2)), 1), spacing=0))
        hint = "Say what the design chooses and what must hold, and see what feeds the cell. Drag to select several."
        scrolled = kit.scrolled(content)
        scrolled.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._pages = QStackedLayout()
        self._pages.addWidget(kit.EmptyState("pointer", "Click a cell", hint))
        self._pages.addWidget(scrolled)
        self.setLayout(kit.column(self._pages, margins=2))
        self.links.chosen.connect(session.revealed)
        session.selected.connect(self._show_selection)
        session.changed.connect(self._show_values)
        self._show_selection()

    def _show_selection(self) -> None:
        book, selection = self._session.book, self._session.selection
        self._pages.setCurrentIndex(bool(book and selection))
        self.links.show_lines(list(_links(book, selection[0])) if book and len(selection) == 1 else [])
        self._rule.setVisible(bool(self.links.model().rowCount()))
        if not (book and selection):
            return
        ref, cell, one = selection[0], book.cell(selection[0]), len(selection) == 1
        kinds = Counter(each.kind for ref in selection if (each := book.cell(ref)))
        kind = cell.kind if cell else "empty"
        tally = ", ".join(counted(n, "label" if kind == "text" else kind) for kind, n in kinds.items())
        self.title.setText((book.label(ref) if kind not in ("text", "empty") else "") or ref.address if one else tally)
        self.place.setText(str(ref) if one else ref.sheet)
        self.kind.set(kind.capitalize(), _TONES.get(kind, "neutral"))
        self.kind.setVisible(one)
        self.value.setText(words.value_in(book, ref))
        self.value.setVisible(one and kind not in ("text", "empty"))
        self._show_values()

    def _show_values(self) -> None:
        session, book, lines = self._session, self._session.book, []
        ref = session.selection[0] if len(session.selection) == 1 else None
        if book and ref:
            translation = session.derivation.translation if session.current else None
            if (
                found := next((each for each in translation.compared if each.cell == ref), None)
                if translation
                else None
            ):
                ours, excel = (words.show(book, ref, value, 8) or "no value" for value in (found.value, found.excel))
                lines.append(f"Excel: {excel}. Translated: {ours}.")
            if (value := session.value_of(ref)) is not None:
                lines.append(f"In the design: {words.with_unit(book, ref, words.show(book, ref, value, 8))}")
        self.values.setText("\n".join(lines))
        self.values.setVisible(bool(lines))
        reason = session.roles.reasons.get(ref, "") if ref else ""
        self.reason.setText(f"Suggested: {reason}")
        self.reason.setVisible(bool(reason))


def _links(book: Workbook, ref: CellRef) -> Iterator[Lazy]:
    for title, series, cells in (("Fed by", FEEDING, book.precedents(ref)), ("Feeds", FED, book.dependents(ref))):
        if cells:
            yield CellListLine(title, details=(counted(len(cells), "cell"),), heading=True, series=series)
            yield from (partial(_link, book, ref, each) for each in in_order(book, [*cells]))


def _link(book: Workbook, centre: CellRef, ref: CellRef) -> CellListLine:
    address, label = ref.address if ref.sheet == centre.sheet else str(ref), " ".join(book.label(ref).split())
    text = f"{address}  {label}" if ref.sheet == centre.sheet or not label else f"{label}  ({address})"
    return CellListLine(text, ref, (words.value_in(book, ref),))
