"""Under the sheet, in a paradox: who owns the conflict, and the ways out. Deciding on one is left to Design mode."""

from __future__ import annotations

from PySide6.QtWidgets import QFrame

from workbench.gui import kit
from workbench.gui.negotiation.fields import caption
from workbench.gui.negotiation.ways_out import WaysOutTable
from workbench.gui.workbook.session import WorkbookSession
from workbench.negotiation.menu import Menu
from workbench.negotiation.wording import conflict_words
from workbench.study.model import Study

_LOOKING = "Looking for ways out…"


class ParadoxPanel(QFrame):
    def __init__(self, session: WorkbookSession) -> None:
        super().__init__()
        self._session = session
        self._shown: Menu | None = None
        self.setProperty("role", "panel")
        self.conflict, self.table = kit.label(_LOOKING, wrap=True), WaysOutTable()
        self.conflict.setContentsMargins(10, 6, 10, 6)
        self.notes = caption()
        self.notes.setContentsMargins(10, 3, 10, 0)
        self.setLayout(
            kit.column(self.conflict, kit.divider(), (self.table, 1), self.notes, spacing=0, margins=(1, 1, 1, 4))
        )
        self.table.picked.connect(self._pick)
        self.table.activated.connect(session.shell.action("workbook.design").trigger)
        session.changed.connect(self._show)
        session.loaded.connect(self.hide)
        self.hide()

    def _show(self) -> None:
        session = self._session
        outcome, menu = session.outcome, session.menu
        # It keeps its place while a change of roles is solved, or the sheet would jump with each tick.
        if outcome or session.stopped or (session.current and session.derivation.study is None):
            self.setVisible(outcome is not None and outcome.verdict.verdict == "paradox")
        if menu is self._shown:
            return
        if self._shown is None and session.conflicting and not (session.selection or session.edited):
            cells = sorted(session.conflicting)
            # The middle one brings them all into view, and the first is left selected.
            for cell in (cells[len(cells) // 2], cells[0]):
                session.revealed.emit(cell)
        self._shown = menu
        study, menu = outcome.study if outcome else Study(), menu or Menu()
        conflicts = [each.constraints for each in menu.conflicts]
        self.conflict.setText(conflict_words(study, conflicts) if conflicts else _LOOKING)
        self.notes.setText("" if menu.complete else study.labelled(" ".join(menu.notes[-1:])))
        self.notes.setVisible(bool(self.notes.text()))
        self.table.show_options(study, menu, [option for option in menu.options if option.concessions])
        self.table.highlight(self._session.way_out)

    def _pick(self, identifier: str) -> None:
        self._session.way_out = identifier
