"""Going through the fragments, and accepting drafts one at a time or all the plain ones at once."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView, QStackedWidget, QTableView, QWidget

from workbench.agents.compiler.drafts import ClassedFragment, Compilation
from workbench.formulas.errors import FormulaError
from workbench.gui import kit
from workbench.gui.models.fragment_list import Coverage, DraftCard, FragmentModel


class FragmentReview(QStackedWidget):
    selected = Signal(int)

    def __init__(self, accept: Callable[[Sequence[ClassedFragment]], None], write: Callable[[int, str], None]) -> None:
        """`write` is given a row and the draft typed for it, and raises FormulaError."""
        super().__init__()
        self._accept, self._write = accept, write
        self._idle = True
        self._compilation: Compilation | None = None
        self._model_drafts_allowed = True
        self.fragments, self.coverage, self.card = FragmentModel(self), Coverage(), DraftCard()
        self.table = kit.table_view("Passages")
        self.table.setModel(self.fragments)
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.table.setColumnWidth(0, 110)
        self.table.setColumnWidth(2, 90)
        self.accept_one = kit.button("Accept", lambda: self._settle(bind=True), "primary")
        self.keep_one = kit.button("Keep unchecked", lambda: self._settle(bind=False), tip="In words, with no draft.")
        self.accept_ready = kit.button("Accept all ready", lambda: accept(self._ready()), tip="Drafts with no doubts.")
        self.keep_rest = kit.button(
            "Keep the rest",
            lambda: accept(self._rest()),
            tip="Requirements not accepted stay in the study as unchecked, and take no part in a verdict.",
        )
        buttons = kit.row(self.keep_rest, self.accept_ready, kit.STRETCH, self.keep_one, self.accept_one)
        page = QWidget()
        page.setLayout(kit.column(self.coverage, (self.table, 5), kit.divider(), (kit.scrolled(self.card), 3), buttons))
        hint = "Paste or open a specification, then compile it. Simple limits need no model. You accept each draft."
        self.addWidget(kit.EmptyState("formula", "Nothing is compiled yet", hint))
        self.addWidget(page)
        self.table.selectionModel().currentRowChanged.connect(self._show_current)
        self.card.draft.textEdited.connect(self._enable)
        self.card.draft.editingFinished.connect(self._commit)

    @property
    def row(self) -> int:
        return self.table.currentIndex().row()

    def show_revised(self, compilation: Compilation) -> None:
        """The same passages with other drafts. The selection stays."""
        self._compilation = compilation
        self.fragments.revise(compilation.items)
        self._show_current()

    def set_idle(self, idle: bool) -> None:
        """While the model works no draft is written, since its answer replaces them all."""
        self._idle = idle
        self._enable()

    def _typed(self) -> str:
        """What was typed for the current row and is not its draft yet."""
        draft, text = self.fragments.items[self.row].draft if self.row >= 0 else None, self.card.draft.text().strip()
        return text if self.row >= 0 and text != (draft.assertion if draft else "") else ""

    def _commit(self) -> bool:
        try:
            if typed := self._typed():
                self._write(self.row, typed)
            else:
                self._show_current()
        except FormulaError as error:
            self.card.refuse(error.message)
            return False
        return True

    def show_compilation(self, compilation: Compilation | None) -> None:
        self._compilation = compilation
        self.fragments.set_items(compilation.items if compilation else ())
        self.setCurrentIndex(int(compilation is not None))
        if compilation:
            self.select(next((row for row, item in enumerate(compilation.items) if item.draft), 0))
            self.table.setFocus()

    def select(self, row: int) -> None:
        self.table.selectRow(row)

    def set_accepted(self, accepted: Mapping[int, bool]) -> None:
        self.fragments.set_accepted(accepted)
        if self._compilation:
            self.coverage.set(self._compilation, accepted)
        self._enable()

    def set_model_drafts_allowed(self, allowed: bool) -> None:
        self._model_drafts_allowed = allowed
        self._enable()

    def _open(self) -> dict[int, ClassedFragment]:
        """What can still go into the study. An unchecked requirement with no draft is there already."""
        return {
            row: item
            for row, item in enumerate(self.fragments.items)
            if row not in self.fragments.accepted and (item.draft or item.fragment.kind != "entry")
        }

    def _ready(self) -> list[ClassedFragment]:
        disputed = self.row if self._typed() else None
        return [item for row, item in self._open().items() if item.draft and not item.draft.doubts and row != disputed]

    def _rest(self) -> list[ClassedFragment]:
        return [
            _in_words(item)
            for item in self._open().values()
            if item.category != "residual" and item.fragment.kind != "entry"
        ]

    def _settle(self, *, bind: bool) -> None:
        if bind and not self._commit():
            return
        row = self.row
        item = self.fragments.items[row]
        self._accept([item if bind else _in_words(item)])
        following = (later for later, item in self._open().items() if later > row and item.category != "residual")
        if row in self.fragments.accepted:
            self.select(next(following, row))

    def _show_current(self) -> None:
        row = self.row
        if self._compilation and row >= 0:
            self.card.set(self._compilation, self.fragments.items[row])
            self.selected.emit(row)
        self._enable()

    def _enable(self) -> None:
        row = self.row
        draft = self.fragments.items[row].draft if row >= 0 else None
        withheld = bool(draft and draft.model) and not self._model_drafts_allowed
        self.keep_one.setEnabled(row in self._open() and self.fragments.items[row].fragment.kind != "entry")
        self.accept_one.setEnabled(row in self._open() and bool(self._typed() or (draft and not withheld)))
        self.card.draft.setReadOnly(not self._idle or row in self.fragments.accepted)
        self.card.ask.setVisible(draft is None and row not in self.fragments.accepted)
        self.card.ask.setEnabled(self._idle)
        kit.set_tip(self.accept_one, "Adding a model's draft is set to suggest only." if withheld else "")
        self.accept_ready.setEnabled(bool(self._ready()))
        self.keep_rest.setEnabled(bool(self._rest()))


def _in_words(item: ClassedFragment) -> ClassedFragment:
    return replace(item, draft=None, reason="Its draft was not accepted.") if item.draft else item
