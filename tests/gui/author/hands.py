"""What a user can do to Author mode: keys go to whatever has the focus, and clicks to where things are drawn."""

from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QPushButton

from workbench.gui.author.pages import PAGES
from workbench.gui.author.sheets.sheet_cells import fold_area

LEFT = Qt.MouseButton.LeftButton
KEYS = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return, "\x1b": Qt.Key.Key_Escape}

PLATE = """\
# A plate
format: 1
title: Plate

parameters:
  max_area: {value: 12 m^2, negotiable: [12, 30]}  # from the site plan

variables:
  width: {unit: m, range: [0, 10], start: 9}
  height: {unit: m, range: [0, 10], start: 9}

derived:
  area: {formula: width * height, unit: m^2}

constraints:
  fits: area <= max_area
  wide: width >= 2 [m]  # for the door
"""


class Hands:
    def __init__(self, shell, qtbot, settle):
        self.shell, self.qtbot, self.settle = shell, qtbot, settle

    @property
    def view(self):
        return self.shell.page("author")

    @property
    def text(self):
        return self.view.author.draft.text

    @property
    def canvas(self):
        return self.view.plot.plot.canvas

    @property
    def verdict(self):
        self.settle()
        return self.view.banner.headline.text()

    def turn_to(self, title):
        pages = self.view.navigator
        item = pages.item([kind.title for kind in PAGES].index(title))
        QTest.mouseClick(pages.viewport(), LEFT, pos=pages.visualItemRect(item).center())
        self.settle()
        return self.view.page

    def click_cell(self, row, column, grid=None):
        grid = grid or self.view.page.view
        index = grid.model().index(row, column)
        grid.scrollTo(index)
        grid.setFocus()
        QTest.mouseClick(grid.viewport(), LEFT, pos=grid.visualRect(index).center())
        return index

    def column(self, title):
        return [column.title for column in self.view.page.view.sheet_model.columns].index(title)

    def fill(self, row, title, text):
        self.click_cell(row, self.column(title))
        self.type(text + "\n")

    def tick(self, row, title):
        grid = self.view.page.view
        cell = grid.visualRect(self.click_cell(row, self.column(title)))
        QTest.mouseClick(grid.viewport(), LEFT, pos=QPoint(cell.left() + 14, cell.center().y()))

    def unfold(self, row):
        grid = self.view.page.view
        QTest.mouseClick(grid.viewport(), LEFT, pos=fold_area(grid.visualRect(grid.model().index(row, 0))).center())
        self.settle()

    def choose_from_menu(self, row, title):
        grid = self.view.page.view
        place = grid.visualRect(self.click_cell(row, 0)).center()
        QApplication.sendEvent(grid.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, place))
        menu = next(menu for menu in grid.findChildren(QMenu) if menu.isVisible())
        menu.close()
        next(action for action in menu.actions() if action.text() == title).trigger()

    def click(self, button):
        assert button.isVisible() and button.isEnabled()
        QTest.mouseClick(button, LEFT)

    def press(self, text, within=None):
        buttons = (within or self.shell.window).findChildren(QPushButton)
        self.click(next(button for button in buttons if button.text() == text and button.isVisible()))

    def type(self, text):
        for character in text:
            QTest.keyClick(self._focus(), KEYS.get(character, character))

    def key(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.keyClick(self._focus(), key, modifier)

    def control(self, key):
        self.shell.window.activateWindow()
        self.qtbot.waitUntil(self.shell.window.isActiveWindow)
        self.key(key, Qt.KeyboardModifier.ControlModifier)

    def paste(self, text):
        QGuiApplication.clipboard().setText(text)
        self.control("v")

    def answer(self, text):
        """Press a button of the next question that blocks."""
        QTimer.singleShot(0, lambda: self.press(text, QApplication.activeModalWidget()))

    def show_whole_plot(self):
        self.settle()
        self.view.plot.plot.controls.whole_range.trigger()
        self.settle()
        self.canvas.repaint()

    def click_plot(self, x, y):
        QTest.mouseClick(self.canvas.viewport(), LEFT, pos=self.canvas.to_pixel(x, y).toPoint())

    def drag_plot(self, start, end):
        self.drag(self.canvas.viewport(), self._pixel(*start), self._pixel(*end))

    def drag(self, widget, start, end):
        QTest.mousePress(widget, LEFT, pos=QPointF(start).toPoint())
        for share in (0.5, 1):
            QTest.mouseMove(widget, (start + (end - start) * share).toPoint())
            self.settle()
        QTest.mouseRelease(widget, LEFT, pos=QPointF(end).toPoint())
        self.settle()

    def _pixel(self, x, y=None):
        pixel = self.canvas.to_pixel(x, y or 0)
        return pixel if y is not None else QPointF(pixel.x(), self.canvas.area.center().y())

    def _focus(self):
        return self.shell.window.focusWidget()
