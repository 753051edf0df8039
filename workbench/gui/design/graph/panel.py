"""The task graph with its search box and buttons."""

from __future__ import annotations

from PySide6.QtWidgets import QFrame, QLineEdit

from workbench.gui import kit
from workbench.gui.design.graph.canvas import GraphCanvas
from workbench.gui.session import Selection, Session


class GraphPanel(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setProperty("role", "panel")
        self.setMinimumWidth(220)
        self.canvas = GraphCanvas(session)
        self.search = QLineEdit()
        self.search.setAccessibleName("Find a task")
        self.search.setPlaceholderText("Task, variable or constraint")
        self.search.textChanged.connect(self._search)
        self.search.returnPressed.connect(self._next_match)
        self.found = kit.label(role="caption")
        self._finder = kit.frame("plain")
        self._finder.setLayout(kit.row((self.search, 1), self.found, margins=(8, 6, 8, 2)))
        self._finder.hide()
        self._find = kit.tool_button("search", "Find a task", checkable=True)
        self._find.toggled.connect(self._show_finder)
        self.fold = kit.tool_button("folder", "Fold or unfold all nested tasks", self._fold)
        self.fit = kit.tool_button("zoom-fit", "Show the whole graph, or go back to full size", self.canvas.fit)
        self.expand = kit.tool_button("fullscreen", "Give the graph all the space", checkable=True)
        self._title = kit.ElidedLabel("Tasks")
        bar = kit.row((self._title, 1), self._find, self.fold, self.fit, self.expand, spacing=0, margins=(12, 3, 4, 1))
        self.setLayout(kit.column(bar, kit.divider(), self._finder, self.canvas, spacing=0, margins=(1, 0, 1, 4)))
        session.opened.connect(self.search.clear)
        session.changed.connect(self._refresh)
        self._refresh()

    def start_search(self) -> None:
        self._find.setChecked(True)
        self.search.setFocus()
        self.search.selectAll()

    def _refresh(self) -> None:
        if snapshot := self._session.snapshot:
            tasks = snapshot.graph.tasks.values()
            self.fold.setVisible(any(task.children for task in tasks))
            self._title.setText(f"Tasks ({len(tasks)})")
            origin = "Declared in the study, or planned." if snapshot.graph.declared else "Derived from the formulas."
            kit.set_tip(self._title, origin)

    def _show_finder(self, shown: bool) -> None:
        self._finder.setVisible(shown)
        self.search.clear()
        (self.search if shown else self.canvas).setFocus()

    def _fold(self) -> None:
        self.canvas.fold_all(not self.canvas.folded)

    def _search(self, text: str) -> None:
        self.canvas.search(text)
        self.found.setText("" if self.canvas.matches is None else f"{len(self.canvas.matches)} found")

    def _next_match(self) -> None:
        if matches := self.canvas.matches:
            current = self._session.selection.name if self._session.selection else ""
            following = matches.index(current) + 1 if current in matches else 0
            self._session.select(Selection("task", matches[following % len(matches)]))
