"""A line for a formula: it completes names and units, and underlines a fault as it is typed."""

from __future__ import annotations

import re
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QModelIndex, QPointF, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QPainter, QPaintEvent, QPen, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCompleter, QHeaderView, QLineEdit, QTreeView, QWidget

from workbench.formulas.parser import IDENTIFIER
from workbench.formulas.tree import FUNCTIONS
from workbench.formulas.units import COMMON_UNITS
from workbench.gui import kit, theme
from workbench.gui.author.inputs import CLOSING_KEYS, only_away
from workbench.gui.author.session import AuthorSession
from workbench.study.model import Study
from workbench.workspace.draft_checks import FormulaCheck, check_formula

_PAUSE_MS = 120
_MOST_OFFERED = 50
_OPEN_UNIT = re.compile(r"\[([^\[\]]*)$")
_WORD = re.compile(rf"(?<![\w.]){IDENTIFIER}(?:\.\w*)?$")


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    note: str = ""
    closing: str = ""


def completions(study: Study, before: str) -> tuple[int, list[Completion]]:
    """Where the unfinished word before the cursor starts, and what it could become. A finished word has none."""
    if found := _OPEN_UNIT.search(before):
        begun, names = found[1], (*study.variables, *study.derived, *study.parameters)
        units = dict.fromkeys(filter(None, (*(study.unit_of(name).text for name in names), *COMMON_UNITS)))
        offers = [Completion(unit, closing="]") for unit in units if unit.startswith(begun)]
        return found.start(1), sorted(offers, key=lambda offer: offer.text != begun)[:_MOST_OFFERED]
    if not (found := _WORD.search(before[-200:])):
        return 0, []
    known, word = _names(study), found[0].casefold()
    if found[0] in ("and", "or", "not") or any(each.text == found[0] and not each.closing for each in known):
        return 0, []
    offers = [each for each in known if each.text.casefold().startswith(word)]
    offers += [each for each in known if len(word) > 1 and each.text.casefold().find(word) > 0]
    return len(before) - len(found[0]), offers[:_MOST_OFFERED]


def _names(study: Study) -> list[Completion]:
    known = []
    for name, variable in study.variables.items():
        if variable.catalogue:
            units = study.catalogues[variable.catalogue].units
            known += [Completion(f"{name}.{attribute}", unit.symbol) for attribute, unit in units.items()]
        else:
            known.append(Completion(name, f"variable  {variable.unit.symbol}"))
    for noun, names in (("derived", study.derived), ("parameter", study.parameters), ("simulated", study.simulated)):
        known += [Completion(name, f"{noun}  {study.unit_of(name).symbol}") for name in names]
    known += [Completion(name, f"table  {table.output_unit.symbol}", "(") for name, table in study.tables.items()]
    return [*known, *(Completion(name, "function", "(") for name in (*FUNCTIONS, "if")), Completion("pi")]


class FormulaField(QLineEdit):
    checked = Signal(FormulaCheck)
    finished = Signal()
    """Enter was pressed, or the author went on to another field."""

    def __init__(self, author: AuthorSession, name: str, condition: bool, parent: QWidget | None = None) -> None:
        super().__init__(parent, maxLength=200_000)
        self.setAccessibleName(name)
        self._author, self._condition = author, condition
        self.unit = ""
        """The unit to show the value in."""
        self.check = FormulaCheck("")
        self._offers: list[Completion] = []
        self._start = 0
        self.setFont(theme.font(mono=True))
        self._choices = QStandardItemModel(self)
        self._completer = QCompleter(self._choices, self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.popup = QTreeView(headerHidden=True, rootIsDecorated=False, uniformRowHeights=True)
        self.popup.header().setStretchLastSection(False)
        self.popup.setStyleSheet("QTreeView { border: 1px solid palette(mid); }")
        self._completer.setPopup(self.popup)
        self._completer.setWidget(self)
        self.popup.clicked.connect(self._accept)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.check_now)
        self.textChanged.connect(self._check_soon)
        self.returnPressed.connect(self.finished)
        self.textEdited.connect(self._offer)
        author.checked.connect(self._check_soon)
        author.design_changed.connect(self._check_soon)

    def check_now(self) -> None:
        self._pause.stop()
        study, design, text, unit = self._author.study, self._author.design, self.text(), self.unit

        def work(job: object) -> FormulaCheck:
            return check_formula(study, design, text, condition=self._condition, unit=unit)

        self._author.jobs.start("formula", work, self._show, owner=self)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and self.popup.isVisible():
            if event.key() in CLOSING_KEYS:
                self._accept(self.popup.currentIndex())
            elif event.key() == Qt.Key.Key_Escape:
                self.popup.hide()
            else:
                return super().event(event)
            event.accept()
            return True
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if not only_away(event):
            self.finished.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.check.error or self.check.text != self.text():
            return
        text, metrics = self.text(), self.fontMetrics()
        origin = self.cursorRect().center().x() + 1 - metrics.horizontalAdvance(self._before_cursor())
        left, right = (origin + metrics.horizontalAdvance(text[:end]) for end in self.check.span)
        base = (self.height() + metrics.height()) / 2
        columns = range(max(left, 2), min(max(right, left + 6), self.width() - 2) + 1, 2)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.current().bad), 1.3))
            painter.drawPolyline([QPointF(x, base + 2 * (step % 2)) for step, x in enumerate(columns)])

    def _before_cursor(self) -> str:
        """Qt counts in UTF-16 units."""
        return self.text().encode("utf-16-le")[: 2 * self.cursorPosition()].decode("utf-16-le", "ignore")

    def _check_soon(self) -> None:
        self._pause.start()

    def _show(self, check: FormulaCheck) -> None:
        self.check = check
        kit.set_invalid(self, bool(check.error))
        self.setAccessibleDescription(check.error or check.value)
        self.update()
        self.checked.emit(check)

    def _offer(self) -> None:
        self._start, self._offers = completions(self._author.study, self._before_cursor())
        if not self._offers:
            self.popup.hide()
            return
        self._choices.clear()
        for offer in self._offers:
            note = QStandardItem(offer.note)
            note.setForeground(QColor(theme.current().muted))
            self._choices.appendRow([QStandardItem(offer.text), note])
        self.popup.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.popup.setColumnWidth(1, 140)
        self._completer.complete(QRect(max(self.cursorRect().x() - 24, 0), 0, 340, self.height()))
        self.popup.setCurrentIndex(self.popup.model().index(0, 0))

    def _accept(self, index: QModelIndex) -> None:
        self.popup.hide()
        offer, before = self._offers[max(index.row(), 0)], self._before_cursor()
        rest = self.text()[len(before) :]
        start = len(before[: self._start].encode("utf-16-le")) // 2
        self.setSelection(start, self.cursorPosition() - start)
        self.insert(offer.text + ("" if rest.startswith(offer.closing) else offer.closing))
        self.popup.hide()
