"""The tornado chart: how far each parameter moves the objective, or one constraint's margin."""

from __future__ import annotations

from fractions import Fraction

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen, QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from workbench.curves.quantities import own_goal
from workbench.formulas.decimals import show
from workbench.formulas.quantity import ONE
from workbench.gui import kit, theme
from workbench.gui.jobs import Job
from workbench.gui.plot.controls import chooser, offer
from workbench.gui.plot.layers.painting import paint_key
from workbench.gui.plot.limiters import LimitersTable
from workbench.gui.plot.plotter import CENTRE, LEFT, RIGHT, Plotter, text_width
from workbench.gui.session import Selection, Session, selection_of, watch_of
from workbench.solver.analysis.sensitivity import Swing, Tornado, objective_sensitivities, sensitivities
from workbench.study.model import Study
from workbench.wording import listed, margin_words

_STEPS = {f"± {percent} %": Fraction(percent, 100) for percent in (1, 2, 5, 10, 20)}
_ROW, _TOP = 44, 50
_MOST_ROWS = 60


class TornadoChart(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__(accessibleName="Tornado chart", mouseTracking=True)
        self.tornado: Tornado | None = None
        self.selection = ""
        self._study = Study()

    def show_tornado(self, study: Study, tornado: Tornado | None) -> None:
        self._study, self.tornado = study, tornado
        self.setMinimumHeight(_TOP + _ROW * len(self._swings) + 8)
        self.setAccessibleDescription("Widest first: " + ", ".join(map(self._label, self._swings)))
        self.update()

    @property
    def _swings(self) -> tuple[Swing, ...]:
        return self.tornado.swings[:_MOST_ROWS] if self.tornado else ()

    def _name_at(self, event: QMouseEvent) -> str:
        row = int((event.position().y() - _TOP) // _ROW)
        return self._swings[row].name if 0 <= row < len(self._swings) else ""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        kit.set_tip(self, self._name_at(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if name := self._name_at(event):
            self.chosen.emit(name)

    def paintEvent(self, event: QPaintEvent) -> None:
        tornado, colours = self.tornado, theme.current()
        if tornado is None or tornado.margin is None or not tornado.swings:
            return
        base = tornado.margin
        margins = [margin for swing in self._swings for margin in swing.margins if margin is not None]
        reach = max((abs(margin - base) for margin in margins), default=0) or 1.0
        names = min(
            self.width() * 0.36,
            16 + max(max(text_width(self._label(s)), text_width(self._span(s))) for s in self._swings),
        )
        room = max((text_width(self._figure(margin)) for margin in margins), default=0) + 10
        rect = QRectF(names, _TOP, self.width() - names - 4, _ROW * len(self._swings))
        scale = max(rect.width() / 2 - max(room, 40), 10) / reach
        with QPainter(self) as painter:
            plotter = Plotter(painter, colours, rect, ())
            paint_key(plotter, QPointF(0, 2), [("Value lowered", _brushes(0)), ("Value raised", _brushes(1))])
            if not tornado.objective:
                self._paint_limit(plotter, rect.center().x() - base * scale)
            for row, swing in enumerate(self._swings):
                self._paint_swing(plotter, swing, rect.top() + row * _ROW, base, scale)
            painter.setPen(QPen(QColor(colours.text), 1))
            painter.drawLine(QPointF(rect.center().x(), rect.top() - 4), QPointF(rect.center().x(), rect.bottom()))
            words = f"← worse    margin {margin_words(base, tornado.unit)}    better →"
            words = f"← lower    {show(base, tornado.unit)}    higher →" if tornado.objective else words
            plotter.write(QRectF(rect.left(), _TOP - 24, rect.width(), 18), words, colours.text, CENTRE)

    def _paint_limit(self, plotter: Plotter, zero: float) -> None:
        """Shade the margins at which the constraint fails."""
        rect = plotter.rect
        if zero > rect.left():
            failing = QRectF(rect.topLeft(), QPointF(min(zero, rect.right()), rect.bottom()))
            plotter.painter.fillRect(failing, theme.colour(plotter.theme.bad, 22))
            paint_key(plotter, QPointF(226, 2), [("Constraint fails", [QBrush(theme.colour(plotter.theme.bad, 40))])])
        if rect.left() < zero < rect.right():
            plotter.painter.setPen(QPen(QColor(plotter.theme.bad), 1, Qt.PenStyle.DashLine))
            plotter.painter.drawLine(QPointF(zero, rect.top()), QPointF(zero, rect.bottom()))

    def _paint_swing(self, plotter: Plotter, swing: Swing, top: float, base: float, scale: float) -> None:
        colours, middle, selected = plotter.theme, plotter.rect.center().x(), swing.name == self.selection
        names = QRectF(0, top + 4, plotter.rect.left() - 8, 18)
        plotter.write(names, self._label(swing), colours.accent if selected else colours.text, bold=selected)
        plotter.write(names.translated(0, 17), self._span(swing), colours.muted)
        for side, margin in enumerate(swing.margins):
            y, end = top + 6 + 16 * side, middle + (0 if margin is None else (margin - base) * scale)
            bar = QPainterPath()
            bar.addRect(QRectF(QPointF(middle, y), QPointF(end, y + 15)).normalized())
            plotter.fill(bar, _brushes(side))
            words = "undefined" if margin is None else self._figure(margin)
            place = QRectF(end + 4 if end >= middle else end - 124, y, 120, 15)
            plotter.write(place, words, colours.muted, LEFT if end >= middle else RIGHT)

    def _label(self, swing: Swing) -> str:
        return self._study.label(swing.name) if self._study else swing.name

    def _figure(self, number: float) -> str:
        return show(number, digits=3) if self.tornado and self.tornado.objective else margin_words(number, ONE)

    def _span(self, swing: Swing) -> str:
        return f"{show(swing.values[0])} to {show(swing.values[1], self._study.unit_of(swing.name))}"


def _brushes(side: int) -> list[QBrush]:
    colours = theme.current()
    if side:
        return [QBrush(QColor(colours.series[0]))]
    return [QBrush(theme.colour(colours.series[1], 110)), QBrush(QColor(colours.series[1]), Qt.BrushStyle.BDiagPattern)]


class SensitivityPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._study: Study | None = None
        self.constraint = chooser("Constraint", "The objective, or the constraint whose margin is measured.", length=12)
        self.step = chooser("Size of the change", "How far each value is moved, alone.", _STEPS)
        self.step.setCurrentText("± 5 %")
        self.variables = QCheckBox("Variables too")
        self.summary = kit.label(role="muted", wrap=True)
        self.chart = TornadoChart()
        self.limiters = LimitersTable(session)
        controls = kit.row((self.constraint, 1), self.step, self.variables)
        self.setLayout(
            kit.column(controls, self.limiters, self.summary, (kit.scrolled(self.chart), 1), margins=(12, 8, 12, 8))
        )
        for signal in (session.changed, self.step.activated, self.variables.toggled):
            signal.connect(self._follow)
        session.selection_changed.connect(self._follow_selection)
        self.constraint.activated.connect(self._choose)
        self.chart.chosen.connect(self._select)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()
        self._follow_selection()

    def _follow(self) -> None:
        snapshot = self._session.snapshot
        if snapshot is None or not self.isVisible():
            return
        study, design = snapshot.study, snapshot.run.design
        if study is not self._study:
            self._study, before = study, self.constraint.currentData()
            conflicting = snapshot.analysis.conflicting if snapshot.analysis else frozenset()
            own = preference.measure if (preference := own_goal(study)) else None
            goal = (
                {"": f"Objective: {study.label(own.name) if own.name == own.formula else own.formula}"} if own else {}
            )
            offer(self.constraint, goal | {name: study.label(name, "constraints") for name in study.constraints})
            first = next((name for name in study.constraints if name in conflicting), "")
            self.constraint.setCurrentIndex(
                max(self.constraint.findData(before if before in study.constraints else first), 0)
            )
            self.chart.show_tornado(study, None)
        if (name := self.constraint.currentData()) is None:
            return
        step, variables = _STEPS[self.step.currentText()], self.variables.isChecked()
        self.limiters.set_wanted(of_objective := not name)

        def work(job: Job) -> Tornado:
            if of_objective:
                return job.compute(
                    objective_sensitivities, study, design, step, variables=variables, watch=watch_of(job)
                )
            return job.compute(sensitivities, study, design, name, step, variables=variables, watch=watch_of(job))

        self._session.jobs.start("tornado", work, self._show, owner=self)

    def _show(self, tornado: Tornado) -> None:
        assert self._study
        self.chart.show_tornado(self._study, tornado)
        unit = f", in {tornado.unit.symbol}," if tornado.unit.text else ""
        if tornado.margin is None:
            noun = "value" if tornado.objective else "margin"
            words = (
                f"{self.constraint.currentText()} has no {noun} at this design: it is undefined, or needs a simulator."
            )
        elif tornado.swings:
            subject = "objective" if tornado.objective else "worst-case margin"
            words = f"The {subject}{unit} at the present design, when each value alone is changed."
        else:
            words = f"{self.constraint.currentText()} reads no parameter that can be varied. "
            words += "Tick “Variables too”, or choose another."
        rest = len(tornado.swings) - _MOST_ROWS
        notes = [f"{rest} lesser ones are left out."] * (rest > 0)
        notes += [f"Zero, so not varied: {listed(map(self._study.label, tornado.at_zero))}."] * bool(tornado.at_zero)
        self.summary.setText(" ".join([words, *notes]))

    def _follow_selection(self) -> None:
        selection = self._session.selection
        self.chart.selection = selection.name if selection else ""
        self.chart.update()
        if (
            selection
            and selection.kind == "constraint"
            and (index := self.constraint.findData(selection.name)) not in (-1, self.constraint.currentIndex())
        ):
            self.constraint.setCurrentIndex(index)
            self._follow()

    def _choose(self) -> None:
        name = self.constraint.currentData()
        self._session.select(Selection("constraint", name) if name else None)
        self._follow()

    def _select(self, name: str) -> None:
        if snapshot := self._session.snapshot:
            self._session.select(selection_of(snapshot, name))
