from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

STUDIES = Path(__file__).parents[2] / "cases" / "studies"


class Engineer:
    """Works Design mode through its widgets."""

    def __init__(self, shell, qtbot, settle):
        self.qtbot, self.settle = qtbot, settle
        self.view = shell.page("design")
        self.banner = self.view.banner
        self.variables, self.constraints = self.view.panel("tables").above, self.view.panel("tables").below

    @property
    def graph(self):
        return self.view.graph.canvas

    def ask(self, question):
        self.click(self.view.rail.buttons[question])

    def click(self, widget):
        assert widget.isVisible() and widget.isEnabled()
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)
        self.settle()

    def press(self, name):
        self.click(self.banner.buttons[name])

    def click_cell(self, table, name, column=0):
        index = table.rows.index(table.rows.names.index(name), column)
        table.scrollTo(index)
        self.qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualRect(index).center())
        self.settle()

    def fill(self, field, text):
        field.selectAll()
        self.qtbot.keyClicks(field, text)

    def propose(self, variable, text):
        self.click_cell(self.variables, variable, 1)
        editor = next(field for field in self.variables.findChildren(QLineEdit) if field.isVisible())
        self.fill(editor, text)
        self.qtbot.keyClick(editor, Qt.Key.Key_Return)
        self.settle()

    def column(self, table, column):
        return {name: table.rows.index(row, column).data() for row, name in enumerate(table.rows.names)}

    @property
    def statuses(self):
        return self.column(self.constraints, 1)

    @property
    def values(self):
        return self.column(self.variables, 1)

    @property
    def sentences(self):
        return list(self.column(self.view.panel("timeline").table, 2).values())


@pytest.fixture
def engineer(shell, qtbot, settle, open_study):
    """Open a shared case by its file name, a bundled study by its name, or a path."""

    def engineer(study):
        open_study(STUDIES / study if str(study).endswith(".yaml") else study)
        return Engineer(shell, qtbot, settle)

    return engineer


@pytest.fixture
def written(tmp_path):
    def written(text):
        (tmp_path / "written.yaml").write_text(f"format: 1\n{text}", encoding="utf-8")
        return tmp_path / "written.yaml"

    return written
