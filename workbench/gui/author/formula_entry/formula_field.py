"""A line for a formula: it completes names and units, and underlines a fault as it is typed."""

from __future__ import annotations

from PySide6.QtCore import QPointF, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from workbench.editing.completion import Completion, completions
from workbench.editing.mentions import local_names
from workbench.gui import kit, theme
from workbench.gui.author.formula_entry.offers import MOST_OFFERED, OfferingField
from workbench.gui.author.session import AuthorSession
from workbench.workspace.drafts.formulas import FormulaCheck, FormulaOwner, check_formula

_PAUSE_MS = 120


class FormulaField(OfferingField):
    checked = Signal(FormulaCheck)

    def __init__(self, author: AuthorSession, name: str, subject: FormulaOwner, parent: QWidget | None = None) -> None:
        super().__init__(name, parent)
        self._author, self.subject = author, subject
        self.check = FormulaCheck("")
        self._start = 0
        self.setFont(theme.font(mono=True))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.check_now)
        self.textChanged.connect(self._check_soon)
        self.textEdited.connect(self._offer)
        author.checked.connect(self._check_soon)
        author.design_changed.connect(self._check_soon)

    def check_now(self) -> None:
        """Not against a reading that lacks the last edit: the next one asks again."""
        self._pause.stop()
        if not self._author.current:
            self._author.jobs.cancel("formula", self)
            return
        given = self._author.reading, self._author.families, self._author.design, self.text(), self.subject
        self._author.jobs.start("formula", lambda job: check_formula(*given), self._show, owner=self)

    def take(self, offer: Completion) -> bool:
        before = self._before_cursor()
        rest = self.text()[len(before) :]
        start = len(before[: self._start].encode("utf-16-le")) // 2
        self.setSelection(start, self.cursorPosition() - start)
        self.insert(offer.text + ("" if rest.startswith(offer.closing) else offer.closing))
        self.offer(())
        if offer.closing == "[":
            self._offer()
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not any(self.check.span) or self.check.text != self.text():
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
        before, local = self._before_cursor(), local_names(self.subject.section, self.subject.key)
        after = self.text()[len(before) :]
        self._start, offers = completions(self._author.study, self._author.families, before, after, local)
        self.offer(offers[:MOST_OFFERED], 0, max(self.cursorRect().x() - 24, 0))
