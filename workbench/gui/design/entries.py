"""A table of one kind of entry, which follows the session's snapshot and shares its selection."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent

from workbench.gui.cell_table import INDENT, PADDING, CellTable, TableCell
from workbench.gui.design.folding import Folding
from workbench.gui.session import Kind, Selection, Session
from workbench.study.model import Study
from workbench.workspace.snapshot import Snapshot

_LONG_NAME = 160
_FEW_ROWS = 10
_MEASURING_PAUSE_MS = 150


class EntryTable(CellTable):
    """Subclasses give `sections`, `names`, `describe` and `summarise`, and call `refresh` once they are set up."""

    sections: tuple[str, ...] = ()
    refolded = Signal()

    def __init__(self, session: Session, kind: Kind, name: str, columns: Mapping[str, tuple[int, int]]) -> None:
        """`columns` follow the names, each with its least and greatest width."""
        super().__init__(name, [kind.capitalize(), *columns])
        self.session = session
        self._kind, self._widths = kind, tuple(columns.values())
        self._needed: list[int] = []
        self._snapshot: Snapshot | None = None
        self.folding = Folding(Study(), (), ())
        self._names: tuple[str, ...] = ()
        self.unfolded: set[str] = set()
        self._picked: Selection | None = None
        self._measuring = QTimer(self, singleShot=True, interval=_MEASURING_PAUSE_MS)
        self._measuring.timeout.connect(self._measure)
        self.picked.connect(self._select)
        session.changed.connect(self.refresh)
        session.selection_changed.connect(self._reveal)

    def names(self, snapshot: Snapshot) -> Sequence[str]:
        raise NotImplementedError

    def describe(self, snapshot: Snapshot, name: str) -> tuple[TableCell, ...]:
        raise NotImplementedError

    def summarise(self, snapshot: Snapshot, members: Sequence[str]) -> tuple[TableCell, ...]:
        """A family's row. The first cell gets its name later."""
        raise NotImplementedError

    def representative(self, snapshot: Snapshot, members: Sequence[str]) -> str:
        """The member that is selected when a family's row is."""
        return members[0]

    def cells(self, row: int) -> tuple[TableCell, ...]:
        assert self._snapshot
        name, folding = self.rows.names[row], self.folding
        if members := folding.families.get(name):
            first, *rest = self.summarise(self._snapshot, members)
            tip = f"{name}, {len(members):,} members\n{first.tip}".strip()
            first = replace(
                first, text=self._snapshot.study.family_label(members), tip=tip, note=first.note or f"×{len(members):,}"
            )
        else:
            first, *rest = self.describe(self._snapshot, name)
        if name in folding.children or name in folding.parents:
            folded = name not in self.unfolded if name in folding.children else None
            first = replace(first, indent=len(folding.above(name)), folded=folded)
        return first, *rest

    def row_showing(self, name: str) -> str:
        """The name's own row, or the folded one that hides it."""
        return next((row for row in reversed(self.folding.above(name)) if row not in self.unfolded), name)

    def set_unfolded(self, row: str, unfolded: bool) -> None:
        if row in self.folding.children and unfolded != (row in self.unfolded):
            self.unfolded ^= {row}
            scrolled = self.verticalScrollBar().value()
            self._refold()
            self.verticalScrollBar().setValue(scrolled)
            self.highlight(row)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A family's row folds wherever it is pressed, and a setting's at its arrow."""
        index = self.indexAt(event.position().toPoint())
        super().mousePressEvent(event)
        if index.isValid() and event.button() == Qt.MouseButton.LeftButton:
            name = self.rows.names[index.row()]
            at_arrow = event.position().x() < PADDING + INDENT * (len(self.folding.above(name)) + 1)
            if at_arrow or name in self.folding.families:
                self.set_unfolded(name, name not in self.unfolded)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        current, key = self.currentIndex(), event.key()
        name = self.rows.names[current.row()] if current.isValid() else ""
        family, unfolded = name in self.folding.families, name in self.unfolded
        turns = key == (Qt.Key.Key_Left if unfolded else Qt.Key.Key_Right) and (family or current.column() == 0)
        turns |= family and key in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if turns and name in self.folding.children:
            self.set_unfolded(name, not unfolded)
        else:
            super().keyPressEvent(event)

    def refresh(self) -> None:
        snapshot = self.session.snapshot
        before, listed = self._snapshot, tuple(self.names(snapshot)) if snapshot else ()
        folding = self.folding
        if not (before and snapshot and before.study is snapshot.study and listed == self._names):
            folding = Folding(snapshot.study if snapshot else Study(), self.sections, listed)
        if (names := folding.rows(self.unfolded)) != self.rows.names:
            self.rows.set_names(())
        self._snapshot, self._names, self.folding = snapshot, listed, folding
        self.rows.set_names(names, self.in_sight)
        # Measuring describes rows that are out of sight too, so a run's steps leave it until they pause.
        if before and snapshot and before.study is snapshot.study and len(names) > _FEW_ROWS:
            self._measuring.start()
        else:
            self._measure()
        self._follow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _measure(self) -> None:
        self._needed = [self.width_needed(column) for column in range(len(self.rows.headings))]
        self._fit_columns()

    def _fit_columns(self) -> None:
        """Every column has its least width. What is left goes to the names first, then from left to right."""
        if not self._needed:
            return
        spare = self.viewport().width() - min(self._needed[0], _LONG_NAME) - sum(least for least, _ in self._widths)
        for column, (least, most) in enumerate(self._widths, 1):
            extra = max(0, min(spare, min(most, self._needed[column]) - least))
            self.setColumnWidth(column, least + extra)
            spare -= extra
        self.horizontalHeader().viewport().update()

    def _select(self, name: str) -> None:
        if self._snapshot and (members := self.folding.families.get(name)):
            name = self.representative(self._snapshot, members)
        self._picked = Selection(self._kind, name)
        self.session.select(self._picked)

    def _refold(self) -> None:
        self.rows.set_names(self.folding.rows(self.unfolded))
        self._measure()
        self.refolded.emit()

    def _reveal(self) -> None:
        """Unfold to a member that was selected elsewhere."""
        selection = self.session.selection
        if selection != self._picked:
            self._picked = None
            hiding = set(self.folding.above(selection.name)) if selection and selection.kind == self._kind else set()
            if hiding - self.unfolded:
                self.unfolded |= hiding
                self._refold()
        self._follow()

    def _follow(self) -> None:
        selection, current = self.session.selection, self.currentIndex()
        if selection is None or selection.kind != self._kind:
            self.highlight(None)
            return
        row = self.rows.names[current.row()] if current.isValid() else ""
        on_its_family = selection == self._picked and selection.name in self.folding.families.get(row, ())
        self.highlight(row if on_its_family else self.row_showing(selection.name))
