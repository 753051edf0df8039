"""The controls that choose a sweep or a trade curve. Each reads as a sentence."""

from __future__ import annotations

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from workbench.curves.quantities import own_goal, quantities_of
from workbench.curves.spans import stretch_of
from workbench.curves.suggesting import SuggestedCurves, preferences_of, usual_stretch
from workbench.formulas.decimals import decimal_text
from workbench.gui import kit
from workbench.gui.curves.figures import label_of
from workbench.gui.curves.requests import SweepRequest, TradeRequest
from workbench.gui.plot.controls import chooser, offer
from workbench.study.errors import refusal
from workbench.study.model import Derived, Study, StudyObjective

_SENSES = {"minimise": "Lowest", "maximise": "Highest"}
_BEST = "best"


class SweepForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._study: Study | None = None
        self.aim = chooser("Design at each point", "The design that is sought at each point.", length=10)
        self.shown = chooser("Quantity shown", "The quantity up the side.", length=4)
        self.varied = chooser("Name that varies", "The parameter or variable along the bottom.", length=4)
        self.low, self.high = (_end(name) for name in ("Start of the range", "End of the range"))
        self._unit = kit.label(role="muted")
        self._range = QWidget()
        self._range.setLayout(kit.row(_word("from"), self.low, _word("to"), self.high, self._unit, spacing=6))
        # Its place is in the row above the form.
        self.present = QCheckBox("Present design")
        kit.set_tip(self.present, "Also draw the present design, kept as it is across the range.")
        self.setLayout(kit.row(self.aim, (self.shown, 1), _word("against"), (self.varied, 1), self._range, spacing=6))
        self.shown.activated.connect(self._choose_shown)
        self.varied.activated.connect(self._choose_varied)
        for signal in (self.aim.activated, self.present.clicked, self.low.editingFinished, self.high.editingFinished):
            signal.connect(self._announce)

    @property
    def quantity(self) -> Derived | None:
        return self._study.remembered(quantities_of).get(self.shown.currentData()) if self._study else None

    def follow(self, study: Study, suggested: SuggestedCurves | None) -> None:
        """With nothing suggested, the choices stay as far as the study still has them."""
        self._study, before = study, self.varied.currentData()
        aims = {_BEST: "Best design's"} if study.objective else {}
        offer(self.aim, aims | {sense: f"{word} possible" for sense, word in _SENSES.items()})
        offer(self.shown, _labels(study))
        variables = [name for name, each in study.variables.items() if each.low < each.high and not each.setting]
        offer(self.varied, *({name: study.label(name) for name in names} for names in (study.parameters, variables)))
        if suggested and suggested.goals:
            _select(self.varied, suggested.varied)
            _select(self.shown, suggested.goals[0].measure.name)
            _select(self.aim, _BEST if aims else suggested.goals[0].sense)
        if suggested or self.varied.currentData() != before:
            self._fill_range()

    def request(self, points: int) -> SweepRequest:
        """Raises StudyError."""
        study, name, quantity, aim = self._study, self.varied.currentData(), self.quantity, self.aim.currentData()
        if study is None or name is None or quantity is None:
            raise refusal("", "A sweep needs something to vary, and a quantity to show.")
        ends = (None, None) if self._range.isHidden() else (self.low.text(), self.high.text())
        goal = own_goal(study) if aim == _BEST else StudyObjective(aim, quantity)
        return SweepRequest(stretch_of(study, name, *ends), (goal,), points)

    def _fill_range(self) -> None:
        if (study := self._study) and (name := self.varied.currentData()):
            stretch = usual_stretch(study, name)
            self.low.setText(decimal_text(stretch.low))
            self.high.setText(decimal_text(stretch.high))
            self._unit.setText(study.unit_of(name).symbol)
            self._range.setHidden(name in study.variables and bool(study.variables[name].labels))

    def _choose_varied(self) -> None:
        self._fill_range()
        self.changed.emit()

    def _choose_shown(self) -> None:
        if self._study and self.aim.currentData() != _BEST:
            _select_preference(self._study, self.shown, self.aim)
        self.changed.emit()

    def _announce(self) -> None:
        self.changed.emit()


class TradeForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._study: Study | None = None
        sides = ("up the side", "along the bottom")
        self.senses = [chooser(f"What is better {side}", "Which way is better.", length=7) for side in sides]
        self.quantities = [chooser(f"Quantity {side}", f"The quantity {side}.", length=4) for side in sides]
        up, along = ((sense, (quantity, 1)) for sense, quantity in zip(self.senses, self.quantities, strict=True))
        self.setLayout(kit.row(*up, _word("against"), *along, spacing=6))
        for sense, quantity in zip(self.senses, self.quantities, strict=True):
            offer(sense, _SENSES)
            sense.activated.connect(self._announce)
            quantity.activated.connect(self._choose_quantity)

    def follow(self, study: Study, suggested: SuggestedCurves | None) -> None:
        self._study = study
        for box in self.quantities:
            offer(box, _labels(study))
        for goal, sense, box in zip(suggested.goals if suggested else (), self.senses, self.quantities, strict=False):
            _select(box, goal.measure.name)
            _select(sense, goal.sense)

    def request(self, points: int) -> TradeRequest:
        """Raises StudyError."""
        known = self._study.remembered(quantities_of) if self._study else {}
        if len({box.currentData() for box in self.quantities}) < 2:
            raise refusal("", "A trade curve needs two different quantities.")
        pairs = zip(self.senses, self.quantities, strict=True)
        up, along = (StudyObjective(sense.currentData(), known[box.currentData()]) for sense, box in pairs)
        return TradeRequest(((along, up),), points)

    def _choose_quantity(self) -> None:
        for sense, box in zip(self.senses, self.quantities, strict=True):
            if self._study and box is self.sender():
                _select_preference(self._study, box, sense)
        self.changed.emit()

    def _announce(self) -> None:
        self.changed.emit()


def _labels(study: Study) -> Mapping[str, str]:
    return {name: label_of(study, quantity) for name, quantity in study.remembered(quantities_of).items()}


def _select(box: QComboBox, name: str) -> None:
    box.setCurrentIndex(max(box.findData(name), 0))


def _select_preference(study: Study, quantity: QComboBox, sense: QComboBox) -> None:
    """Point the sense the way that the study wants the quantity to go, if it says."""
    preferences = preferences_of(study, list(study.constraints)) | {
        g.measure.name: g for g in filter(None, [own_goal(study)])
    }
    if preference := preferences.get(quantity.currentData()):
        _select(sense, preference.sense)


def _word(text: str) -> QWidget:
    return kit.label(text, "muted")


def _end(name: str) -> QLineEdit:
    field = QLineEdit(maxLength=200, alignment=Qt.AlignmentFlag.AlignRight)
    field.setAccessibleName(name)
    field.setFixedWidth(64)
    return field
