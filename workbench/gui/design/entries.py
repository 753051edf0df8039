"""A table of one kind of entry, which follows the session's snapshot and shares its selection."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent

from workbench.gui.design.cells import Cell, CellTable
from workbench.gui.session import Kind, Selection, Session
from workbench.workspace.snapshot import Snapshot

_LONG_NAME = 160
_FEW_ROWS = 10
_MEASURING_PAUSE_MS = 150


class EntryTable(CellTable):
    """Subclasses give `names` and `describe`, and call `refresh` once they are set up."""

    def __init__(self, session: Session, kind: Kind, name: str, columns: Mapping[str, tuple[int, int]]) -> None:
        """`columns` follow the names, each with its least and greatest width."""
        super().__init__(name, [kind.capitalize(), *columns])
        self.session = session
        self._kind, self._widths = kind, tuple(columns.values())
        self._needed: list[int] = []
        self._snapshot: Snapshot | None = None
        self._measuring = QTimer(self, singleShot=True, interval=_MEASURING_PAUSE_MS)
        self._measuring.timeout.connect(self._measure)
        self.picked.connect(self._select)
        session.changed.connect(self.refresh)
        session.selection_changed.connect(self._follow)

    def names(self, snapshot: Snapshot) -> Sequence[str]:
        raise NotImplementedError

    def describe(self, snapshot: Snapshot, name: str) -> tuple[Cell, ...]:
        raise NotImplementedError

    def cells(self, row: int) -> tuple[Cell, ...]:
        assert self._snapshot
        return self.describe(self._snapshot, self.rows.names[row])

    def refresh(self) -> None:
        snapshot = self.session.snapshot
        names = tuple(self.names(snapshot)) if snapshot else ()
        if names != self.rows.names:
            self.rows.set_names(())
        before, self._snapshot = self._snapshot, snapshot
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

    def _select(self, name: str) -> None:
        self.session.select(Selection(self._kind, name))

    def _follow(self) -> None:
        selection = self.session.selection
        self.highlight(selection.name if selection and selection.kind == self._kind else None)
