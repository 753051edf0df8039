"""A table of one kind of entry, which follows the session's snapshot and shares its selection."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from workbench.gui.design.cells import Cell, CellTable
from workbench.gui.session import Kind, Selection, Session
from workbench.workspace.snapshot import Snapshot


class EntryTable(CellTable):
    """Subclasses give `names` and `describe`, and call `refresh` once they are set up."""

    def __init__(self, session: Session, kind: Kind, name: str, columns: Mapping[str, tuple[int, int]]) -> None:
        """`columns` follow the names, each with its least and greatest width."""
        super().__init__(name, [kind.capitalize(), *columns])
        self.session = session
        self._kind, self._widths = kind, tuple(columns.values())
        self._snapshot: Snapshot | None = None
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
        self._snapshot = snapshot
        self.rows.set_names(names)
        for column, widths in enumerate(self._widths, 1):
            self.fit_column(column, *widths)
        self._follow()

    def _select(self, name: str) -> None:
        self.session.select(Selection(self._kind, name))

    def _follow(self) -> None:
        selection = self.session.selection
        self.highlight(selection.name if selection and selection.kind == self._kind else None)
