"""The command palette: every action, every name in the study, recent files and the manual, found by typing."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QFrame, QLineEdit

from workbench.gui import kit, theme
from workbench.gui.cell_table import ROW_HEIGHT, CellTable, TableCell
from workbench.gui.session import Kind, Selection
from workbench.gui.window.manual import pages

if TYPE_CHECKING:
    from workbench.gui.shell import Shell

_WIDTH = 620
_ROWS = 13


@dataclass(frozen=True, slots=True)
class PaletteEntry:
    text: str
    where: str
    icon: str
    run: Callable[[], object]
    keys: str = ""
    identifier: str = ""


def matching(entries: Sequence[PaletteEntry], query: str) -> list[PaletteEntry]:
    """Those that hold every word typed. Ones that begin with the query come first, then ones that contain it."""
    query = query.strip().casefold()
    found = [
        e for e in entries if all(word in f"{e.text} {e.where} {e.identifier}".casefold() for word in query.split())
    ]
    return sorted(found, key=lambda e: (not e.text.casefold().startswith(query), query not in e.text.casefold()))


class Palette(QFrame):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.window, Qt.WindowType.Popup)
        self._window = shell.window
        self._entries = list(_entries(shell))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("role", "popup")
        self.query = QLineEdit()
        self.query.setFont(theme.font(2))
        self.query.setAccessibleName("Search commands and names")
        self.query.setPlaceholderText("Type a command, a name in the study, or a topic")
        self.results = _Results()
        self.results.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._nothing = kit.EmptyState("search", "Nothing matches", "Only the commands that apply now are listed.")
        self.setLayout(kit.column(self.query, self.results, self._nothing, margins=10))
        self.query.textChanged.connect(self._filter)
        self.query.returnPressed.connect(self._run)
        self.results.clicked.connect(self._run)
        self._filter("")

    def pop_up(self) -> None:
        self.resize(_WIDTH, _ROWS * ROW_HEIGHT + 60)
        self.move(self._window.mapToGlobal(QPoint((self._window.width() - _WIDTH) // 2, 48)))
        self.show()
        self.query.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            QApplication.sendEvent(self.results, event)
            event.accept()
        else:
            super().keyPressEvent(event)

    def _filter(self, query: str) -> None:
        self.results.entries = matching(self._entries, query)
        self.results.rows.set_names(tuple(map(str, range(len(self.results.entries)))))
        self.results.highlight("0")
        self.results.setVisible(bool(self.results.entries))
        self._nothing.setVisible(not self.results.entries)

    def _run(self) -> None:
        if self.results.entries:
            entry = self.results.entries[self.results.currentIndex().row()]
            self.close()
            entry.run()


class _Results(CellTable):
    def __init__(self) -> None:
        super().__init__("Matches", ["Command or name", "Where", "Keys"])
        self.entries: list[PaletteEntry] = []
        self.horizontalHeader().hide()
        self.setColumnWidth(1, 130)
        self.setColumnWidth(2, 110)

    def cells(self, row: int) -> tuple[TableCell, ...]:
        entry = self.entries[row]
        return (
            TableCell(entry.text, icon=entry.icon, icon_ink="muted", tip=entry.identifier),
            TableCell(entry.where, "muted"),
            TableCell(entry.keys, "muted", right=True),
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        event.accept()


def _entries(shell: Shell) -> Iterator[PaletteEntry]:
    for action, item in sorted(shell.actions, key=lambda pair: (not pair[0].mode, pair[0].group)):
        if item.isEnabled() and action.id != "view.palette":
            keys = item.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            yield PaletteEntry(
                action.text, action.menu.replace("/", " › "), action.icon or "chevron-right", item.trigger, keys
            )
    if snapshot := shell.session.snapshot:
        study = snapshot.study
        named: tuple[tuple[Kind, str, Sequence[str]], ...] = (
            ("variable", "design", tuple(study.variables)),
            ("constraint", "shield", tuple(study.constraints)),
            ("parameter", "settings", tuple(study.parameters)),
            ("derived", "formula", tuple(study.derived)),
            ("task", "graph", tuple(snapshot.graph.tasks)),
        )
        for kind, icon, names in named:
            for name in names:
                label = study.label(name, "constraints" * (kind == "constraint"))
                if kind == "task":
                    label = study.labelled(snapshot.graph.tasks[name].title) or label
                reveal = partial(_reveal, shell, Selection(kind, name))
                yield PaletteEntry(label, kind.capitalize(), icon, reveal, identifier=name)
    yield from (
        PaletteEntry(path.name, "Recent file", "file", partial(shell.open_path, path))
        for path in shell.documents.recent
    )
    yield from (PaletteEntry(page.title, "Manual", "book", partial(shell.show_help, page.name)) for page in pages())


def _reveal(shell: Shell, selection: Selection) -> None:
    shell.show_panel("parameters" if selection.kind in ("parameter", "derived") else "tables")
    shell.session.select(selection)
