"""The task graph with its search box and buttons, and the causal map beside it or in its place."""

from __future__ import annotations

from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from workbench.gui import kit
from workbench.gui.design.graph.canvas import GraphCanvas
from workbench.gui.design.graph.causes import CausalMap
from workbench.gui.session import Selection, Session

_ROOM_FOR_BOTH = 1700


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
        self.fit = kit.tool_button("zoom-fit", "Show the whole graph", self.canvas.fit)
        self.expand = kit.tool_button("fullscreen", "Give the graph all the space", checkable=True)
        self.closer = kit.tool_button("zoom-in", "Look closer", partial(self.canvas.zoom_by, 1))
        self.map = CausalMap(session)
        self.tasks = kit.button("Tasks", partial(self.show_causes, False), "segment")
        self.causes = kit.button("Causes", partial(self.show_causes, True), "segment")
        kit.set_tip(self.causes, "Select a requirement or a conflict, and see what drives it.")
        self._switch = kit.frame("segments")
        self._switch.setLayout(kit.row(self.tasks, self.causes, spacing=2, margins=1))
        self._tools = QWidget()
        self._tools.setLayout(kit.row(self._find, self.fold, self.closer, self.fit, spacing=0))
        self._between = kit.frame("divider")
        self._between.setFixedWidth(1)
        bar = kit.row(self._switch, self.map.caption, kit.STRETCH, self._tools, self.expand, margins=(6, 3, 4, 3))
        views = kit.row((self.canvas, 3), self._between, (self.map, 2), spacing=0)
        self.setLayout(kit.column(bar, kit.divider(), self._finder, (views, 1), spacing=0, margins=(1, 0, 1, 4)))
        for button in (self.tasks, self.causes):
            button.setCheckable(True)
        self.show_causes(False)
        session.opened.connect(self.search.clear)
        session.changed.connect(self._refresh)
        self._refresh()

    def show_causes(self, shown: bool) -> None:
        """On a wide screen the map stands beside the tasks, and on any other in their place."""
        tasks = not shown or self.width() >= _ROOM_FOR_BOTH
        self.tasks.setChecked(not shown)
        self.causes.setChecked(shown)
        for widget, visible in (
            (self.canvas, tasks),
            (self._tools, tasks),
            (self._between, tasks and shown),
            (self.map, shown),
            (self.map.caption, shown),
        ):
            widget.setVisible(visible)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_causes(self.causes.isChecked())

    def start_search(self) -> None:
        self.show_causes(False)
        self._find.setChecked(True)
        self.search.setFocus()
        self.search.selectAll()

    def _refresh(self) -> None:
        if snapshot := self._session.snapshot:
            tasks = snapshot.graph.tasks.values()
            self.fold.setVisible(any(task.children for task in tasks))
            self.tasks.setText(f"Tasks ({len(tasks)})")
            origin = "Declared in the study, or planned." if snapshot.graph.declared else "Derived from the formulas."
            kit.set_tip(self.tasks, origin)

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
