"""A slider for each value that is off the axes. Moving one explores; it proposes and decides nothing."""

from __future__ import annotations

from fractions import Fraction

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QSizePolicy, QSlider, QWidget

from workbench.gui import kit
from workbench.gui.plot.content.plot_setup import PlotSetup, shown, value_near
from workbench.solver.regions.plane import PlotAxis
from workbench.solver.regions.space import variable_for
from workbench.study.model import Study

_STEPS = 1000
_FIRST_ROWS = 24
_ROW_HEIGHT = 24
_ROWS_IN_VIEW = 3


class Slider(QSlider):
    slid = Signal(str, object)

    def __init__(self, study: Study, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.variable = variable = variable_for(study, name)
        self._axis = PlotAxis(variable, float(variable.low), float(variable.high))
        if variable.choices:
            steps = len(variable.choices) - 1
        else:
            steps = min(_STEPS, int(variable.high - variable.low)) if variable.integer else _STEPS
        self.setRange(0, steps if variable.low < variable.high else 0)
        self.setSingleStep(max(1, steps // 100))
        self.setPageStep(max(1, steps // 10))
        self.setAccessibleName(study.label(name))
        self._shown: tuple[Fraction, str] | None = None
        self.caption = kit.ElidedLabel(study.label(name))
        kit.set_tip(self.caption, name)
        self.reading = kit.ElidedLabel("", "muted")
        self.valueChanged.connect(self._announce)

    def position_of(self, value: Fraction) -> int:
        variable = self.variable
        if variable.choices:
            return variable.choices.index(variable.nearest(value))
        return round(self._axis.share(float(value)) * self.maximum()) if self.maximum() else 0

    def show_value(self, value: Fraction, note: str) -> None:
        if (value, note) == self._shown:
            return
        self._shown = (value, note)
        self.reading.setText(shown(self.variable, value) + note)
        if not self.isSliderDown():
            with QSignalBlocker(self):
                self.setValue(self.position_of(value))

    def _announce(self, position: int) -> None:
        variable, steps = self.variable, self.maximum()
        value = (
            variable.choices[position] if variable.choices else value_near(self._axis, position / steps, 0.5 / steps)
        )
        self.slid.emit(variable.name, value)


class Sliders(QWidget):
    slid = Signal(str, object)
    released = Signal()
    reset = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.sliders: dict[str, Slider] = {}
        self._setup: PlotSetup | None = None
        self._study: Study | None = None
        self._added: list[str] = []
        self._adder = QComboBox(placeholderText="Add a slider…")
        self._adder.setAccessibleName("Add a slider")
        self._adder.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._adder.setMinimumContentsLength(12)
        self._adder.activated.connect(self._add)
        self.reset_button = kit.button("Reset", self.reset.emit, "flat", "reset", "Put every slider back.")
        rows = QWidget()
        self._grid = QGridLayout(rows)
        self._grid.setContentsMargins(0, 0, 4, 0)
        self._grid.setVerticalSpacing(0)
        for column, stretch in enumerate((3, 5, 3)):
            self._grid.setColumnStretch(column, stretch)
        self._scroll = kit.scrolled(rows)
        heading = kit.row((kit.ElidedLabel("Other values", "section"), 1), self._adder, self.reset_button)
        self.setLayout(kit.column(kit.divider(), heading, self._scroll, spacing=4, margins=(12, 0, 12, 8)))

    @property
    def held(self) -> bool:
        return any(slider.isSliderDown() for slider in self.sliders.values())

    def follow(self, setup: PlotSetup) -> None:
        self._setup, study = setup, setup.study
        variables = [] if setup.projecting else list(setup.off_axes)
        parameters = [name for name in study.parameters if name not in setup.axes]
        usual = [*variables, *(name for name in parameters if study.parameters[name].negotiable)][:_FIRST_ROWS]
        offered = [*variables, *parameters]
        names = list(dict.fromkeys([*(name for name in self._added if name in offered), *usual]))
        names += [name for name in setup.moved if name in offered and name not in names]
        if study is not self._study or names != list(self.sliders):
            self._rebuild(study, names, offered)
        for name, slider in self.sliders.items():
            value = setup.values[name] if name in setup.values else study.parameters[name].value
            note = " (moved)" if name in setup.moved else " (locked)" if name in setup.marks.locked else ""
            slider.show_value(value, note)
        self.reset_button.setEnabled(bool(setup.moved))

    def _rebuild(self, study: Study, names: list[str], offered: list[str]) -> None:
        self._study = study
        kit.clear(self._grid)
        self.sliders = {name: Slider(study, name) for name in names}
        for row, slider in enumerate(self.sliders.values()):
            slider.slid.connect(self.slid)
            slider.sliderReleased.connect(self.released)
            slider.setFixedHeight(_ROW_HEIGHT)
            for column, widget in enumerate((slider.caption, slider, slider.reading)):
                widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
                self._grid.addWidget(widget, row, column)
        self._scroll.setFixedHeight(min(len(names), _ROWS_IN_VIEW) * _ROW_HEIGHT + 2)
        self._adder.clear()
        for name in offered:
            if name not in self.sliders:
                self._adder.addItem(study.label(name), name)
        self._adder.setVisible(self._adder.count() > 0)

    def _add(self, index: int) -> None:
        assert self._setup
        self._added.insert(0, name := self._adder.itemData(index))
        self.follow(self._setup)
        self.sliders[name].setFocus()
