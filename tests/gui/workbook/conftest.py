"""A person's hands on Workbook mode, and small workbooks to use them on."""

import re
import zipfile

import openpyxl
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QCheckBox

from workbench.importers.workbooks.api import CellRef

LEFT, NO_KEY = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Hands:
    def __init__(self, shell, qtbot, settle):
        self.shell, self.qtbot, self.settle = shell, qtbot, settle

    @property
    def view(self):
        return self.shell.page("workbook")

    @property
    def editor(self):
        return self.view.cell.editor

    @property
    def headline(self):
        return self.view.banner.headline.text()

    def open(self, path):
        self.shell.open_path(path)
        self.settle()

    def click(self, widget):
        assert widget.isVisible() and widget.isEnabled()
        place = QPoint(8, widget.height() // 2) if isinstance(widget, QCheckBox) else widget.rect().center()
        self.qtbot.mouseClick(widget, LEFT, pos=place)
        self.settle()

    def click_cell(self, address, keys=NO_KEY):
        ref, grid = CellRef.parse(address), self.view.sheets.grid
        grid.scrollTo(grid.cells.index(ref.row - 1, ref.column - 1))
        self.qtbot.mouseClick(grid.viewport(), LEFT, keys, grid.area_of(ref.row - 1, ref.column - 1).center())
        self.settle()

    def tick(self, text):
        lines = self.view.outline.roles
        index = lines.model().index([line.text for line in lines.lines()].index(text))
        lines.scrollTo(index)
        self.qtbot.mouseClick(lines.viewport(), LEFT, pos=QPoint(14, lines.visualRect(index).center().y()))
        self.settle()

    def type(self, field, text, enter=True):
        assert field.isVisible()
        field.setFocus()
        field.selectAll()
        self.qtbot.keyClicks(field, text + "\r" * enter)
        self.settle()


@pytest.fixture
def hands(shell, qtbot, settle):
    return Hands(shell, qtbot, settle)


@pytest.fixture
def make_book(tmp_path):
    def make_book(rows, name="beam.xlsx"):
        book = openpyxl.Workbook()
        book.active.title = "Beam"
        for row in rows:
            book.active.append(row)
        book.save(tmp_path / name)
        return tmp_path / name

    return make_book


@pytest.fixture
def with_values(make_book):
    """A workbook that stores these results of its formulas, as one saved by Excel does."""

    def with_values(rows, values):
        path = make_book(rows)
        with zipfile.ZipFile(path) as file:
            parts = {name: file.read(name).decode() for name in file.namelist()}
        sheet = "xl/worksheets/sheet1.xml"
        for address, value in values.items():
            stored = rf'<c r="{address}" t="{"str" if isinstance(value, str) else "n"}">\1<v>{value}</v></c>'
            parts[sheet] = re.sub(rf'<c r="{address}">(<f>.*?</f>).*?</c>', stored, parts[sheet])
        with zipfile.ZipFile(path, "w") as file:
            for name, text in parts.items():
                file.writestr(name, text)
        return path

    return with_values
