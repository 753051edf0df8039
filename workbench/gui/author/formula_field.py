"""A line for a formula: it completes names and units, and underlines a fault as it is typed."""

from __future__ import annotations

import re

from PySide6.QtCore import QPointF, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from workbench.formulas.parser import IDENTIFIER
from workbench.formulas.tree import FUNCTIONS
from workbench.formulas.units import COMMON_UNITS
from workbench.gui import kit, theme
from workbench.gui.author.offers import MOST_OFFERED, Offer, OfferingField
from workbench.gui.author.session import AuthorSession
from workbench.study.editing.entries import names_beside
from workbench.study.model import Study
from workbench.workspace.draft_checks import FormulaCheck, check_formula

_PAUSE_MS = 120
_OPEN_UNIT = re.compile(r"\[([^\[\]]*)$")
_WORD = re.compile(rf"(?<![\w.]){IDENTIFIER}(?:\.\w*)?$")


def completions(study: Study, before: str) -> tuple[int, list[Offer]]:
    """Where the unfinished word before the cursor starts, and what it could become. A finished word has none."""
    if found := _OPEN_UNIT.search(before):
        begun, names = found[1], (*study.variables, *study.derived, *study.parameters)
        units = dict.fromkeys(filter(None, (*(study.unit_of(name).text for name in names), *COMMON_UNITS)))
        offers = [Offer(unit, closing="]") for unit in units if unit.startswith(begun)]
        return found.start(1), sorted(offers, key=lambda offer: offer.text != begun)[:MOST_OFFERED]
    if not (found := _WORD.search(before[-200:])):
        return 0, []
    known, word = _names(study), found[0].casefold()
    if found[0] in ("and", "or", "not") or any(each.text == found[0] and not each.closing for each in known):
        return 0, []
    offers = [each for each in known if each.text.casefold().startswith(word)]
    offers += [each for each in known if len(word) > 1 and each.text.casefold().find(word) > 0]
    return len(before) - len(found[0]), offers[:MOST_OFFERED]


def _names(study: Study) -> list[Offer]:
    known = []
    for name, variable in study.variables.items():
        if variable.catalogue:
            units = study.catalogues[variable.catalogue].units
            known += [Offer(f"{name}.{attribute}", unit.symbol) for attribute, unit in units.items()]
        else:
            known.append(Offer(name, f"variable  {variable.unit.symbol}"))
    for noun, names in (("derived", study.derived), ("parameter", study.parameters), ("simulated", study.simulated)):
        known += [Offer(name, f"{noun}  {study.unit_of(name).symbol}") for name in names]
    known += [Offer(name, f"table  {table.output_unit.symbol}", "(") for name, table in study.tables.items()]
    return [*known, *(Offer(name, "function", "(") for name in (*FUNCTIONS, "if")), Offer("pi")]


class FormulaField(OfferingField):
    checked = Signal(FormulaCheck)

    def __init__(self, author: AuthorSession, name: str, condition: bool, parent: QWidget | None = None) -> None:
        super().__init__(name, parent)
        self._author, self._condition = author, condition
        self.unit = ""
        """The unit to show the value in."""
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
        self._pause.stop()
        study, design, text, unit = self._author.study, self._author.design, self.text(), self.unit

        written = names_beside(self._author.document, "derived")

        def work(job: object) -> FormulaCheck:
            return check_formula(study, design, text, condition=self._condition, unit=unit, written=written)

        self._author.jobs.start("formula", work, self._show, owner=self)

    def take(self, offer: Offer) -> bool:
        before = self._before_cursor()
        rest = self.text()[len(before) :]
        start = len(before[: self._start].encode("utf-16-le")) // 2
        self.setSelection(start, self.cursorPosition() - start)
        self.insert(offer.text + ("" if rest.startswith(offer.closing) else offer.closing))
        self.offer(())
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
        self._start, offers = completions(self._author.study, self._before_cursor())
        self.offer(offers, 0, max(self.cursorRect().x() - 24, 0))
