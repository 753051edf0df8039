"""A formula as typeset mathematics, with its present value or its fault."""

from __future__ import annotations

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.formulas.tree import Node, names_in
from workbench.gui import kit, theme
from workbench.gui.author.session import AuthorSession
from workbench.gui.typeset import to_svg
from workbench.study.values import show_value
from workbench.workspace.drafts.formulas import FormulaCheck

_STATUSES: dict[str, tuple[str, theme.Tone, str]] = {
    "pass": ("Passes", "pass", "pass"),
    "fail": ("Fails", "fail", "fail"),
    "error": ("Undefined", "warn", "warn"),
}
_WIDEST_VALUE = 440


class Mathematics(QWidget):
    """It shrinks a formula that is too large to fit."""

    def __init__(self, author: AuthorSession, height: int) -> None:
        super().__init__(accessibleName="Typeset formula")
        self._author, self._height = author, height
        self._expression: Node | None = None
        self._renderer = QSvgRenderer(self)
        self.svg = ""
        self._stale = self._faded = False
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        theme.on_change(self._typeset)

    def set_expression(self, expression: Node | None) -> None:
        if expression != self._expression:
            self._expression = expression
            self._typeset()

    def fade(self, faded: bool) -> None:
        self._faded = faded
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, self._height)

    def paintEvent(self, event: QPaintEvent) -> None:
        size = self._renderer.viewBoxF().size()
        if self.svg and not size.isEmpty():
            size *= min(1, (self.width() - 4) / size.width(), self.height() / size.height())
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setOpacity(0.25 if self._stale or self._faded else 1)
                self._renderer.render(painter, QRectF(2, (self.height() - size.height()) / 2, *size.toTuple()))

    def _typeset(self) -> None:
        expression, ink = self._expression, theme.current().text
        if expression is None:
            self._author.jobs.cancel("typeset", self)
            self._show("")
        else:
            self._stale = True
            self._author.jobs.start(
                "typeset", lambda job: job.compute(to_svg, expression, 19, ink), self._show, owner=self
            )

    def _show(self, svg: str) -> None:
        self.svg, self._stale = svg, False
        if svg:
            self._renderer.load(svg.encode())
        self.update()


class FormulaPreview(QWidget):
    def __init__(self, author: AuthorSession, height: int = 60, title: str = "Value") -> None:
        super().__init__()
        self._author = author
        self._usual: tuple[str, theme.Tone, str] = (title, "info", "")
        self.mathematics = Mathematics(author, height)
        self.status, self.value = kit.Chip(), kit.label()
        self.where = kit.ElidedLabel(role="muted")
        self.error = kit.label(wrap=True, tone="fail")
        result = QWidget()
        result.setLayout(kit.row(self.status, self.value, (self.where, 1), (self.error, 1)))
        result.setMinimumHeight(22)
        self.setLayout(kit.column(self.mathematics, result, spacing=2))
        self.show_check(FormulaCheck(""))

    def show_if(self, formula: str) -> None:
        self.setVisible(bool(formula))

    def show_check(self, check: FormulaCheck) -> None:
        """While a formula is half typed, the last one that could be read stays on show, faded."""
        if check.written is not None or not check.error:
            self.mathematics.set_expression(check.written)
        self.mathematics.fade(check.written is None)
        self.error.setText(check.error)
        self.error.setVisible(bool(check.error))
        self.status.set(*(self._usual if check.status is None else _STATUSES[check.status]))
        self.value.setText(self.fontMetrics().elidedText(check.value, Qt.TextElideMode.ElideRight, _WIDEST_VALUE))
        for part in (self.status, self.value):
            part.setVisible(bool(check.value))
        self.where.setVisible(not check.error)
        study, design = self._author.study, self._author.design
        reads = study.closure(names_in(check.expression)) if check.expression and check.value else ()
        values = [f"{study.label(name)} = {show_value(study, name, design[name])}" for name in reads if name in design]
        self.where.setText(f"at {', '.join(values[:8])}" if values else "")
