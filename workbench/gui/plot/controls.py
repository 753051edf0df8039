"""The row of controls above the plot. Whatever is used less often is in one menu."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QComboBox, QMenu, QStyle, QStyleOptionComboBox, QStylePainter, QToolButton, QWidget

from workbench.curves.quantities import quantities_of
from workbench.gui import kit
from workbench.gui.plot.content.plot_setup import PlotSetup
from workbench.solver.regions.plane import can_be_log
from workbench.solver.regions.space import variable_for
from workbench.study.model import Study
from workbench.wording import listed

NO_AXIS = "(one axis)"
CONFLICT = 2
"""Its place among the kinds of view."""
_CONFLICTS_LISTED = 20


class _Chooser(QComboBox):
    """It ends an entry that is too long with an ellipsis."""

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        combo, part = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(combo, option, part, self).width()
        option.currentText = self.fontMetrics().elidedText(self.currentText(), Qt.TextElideMode.ElideRight, room)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(combo, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)


def chooser(name: str, tip: str, items: Iterable[str] = (), length: int = 6) -> QComboBox:
    """A drop-down list that can be narrower than its longest entry."""
    box = _Chooser(maxVisibleItems=20)
    box.setAccessibleName(name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(length)
    box.view().setMinimumWidth(220)
    box.addItems(list(items))
    kit.set_tip(box, tip)
    return box


def offer(box: QComboBox, *groups: Mapping[str, str]) -> None:
    """List labels, each with its name as its data, with a line between groups. The choice stays if it can."""
    chosen = box.currentData()
    box.clear()
    for group in filter(None, groups):
        if box.count():
            box.insertSeparator(box.count())
        for name, label in group.items():
            box.addItem(label, name)
            box.setItemData(box.count() - 1, kit.tip(name), Qt.ItemDataRole.ToolTipRole)
    box.setCurrentIndex(max(box.findData(chosen), 0) if chosen is not None else 0)


def kind_chooser(with_conflict: bool = False) -> QComboBox:
    tip = "A slice holds the other variables at their values. A projection lets them take any value."
    box = chooser("Slice or projection", tip, ("Slice", "Projection", "Conflict")[: 2 + with_conflict])
    box.setFixedWidth(box.fontMetrics().horizontalAdvance("Projection") + 40)
    return box


def menu_button(icon: str, name: str) -> tuple[QToolButton, QMenu]:
    button = kit.tool_button(icon, name)
    menu = QMenu(button)
    button.setMenu(menu)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return button, menu


class PlotControls(QWidget):
    axes_chosen = Signal(str, object)
    computed_chosen = Signal(str, str)
    only_chosen = Signal(object)
    log_chosen = Signal(str, bool)

    def __init__(self, offers_computed: bool) -> None:
        super().__init__()
        self._offers_computed = offers_computed
        self.computed: tuple[str, ...] = ()
        """The axes in place of the setup's, while one is a derived value or an unknown."""
        self._setup: PlotSetup | None = None
        self._study: Study | None = None
        self.x_axis = chooser("Horizontal axis", "What goes along the bottom.")
        self.y_axis = chooser("Vertical axis", "What goes up the side.")
        self.kind = kind_chooser()
        self.fit = kit.tool_button("zoom-fit", "Zoom to the feasible region or the conflict", checkable=True)
        self.sliders = kit.tool_button("settings", "Sliders for the other values", checkable=True)
        more, self.menu = menu_button("more", "More plot options")
        self.filter_menu = self.menu.addMenu("Constraints shown")
        self.whole_range = self.menu.addAction("Show the whole range")
        self.logs = [self.menu.addAction(f"Log scale {way}") for way in ("along the bottom", "up the side")]
        for action in self.logs:
            action.setCheckable(True)
            action.triggered.connect(self._choose_log)
        for box in (self.x_axis, self.y_axis):
            box.activated.connect(self._choose_axes)
        self.filter_menu.aboutToShow.connect(self._list_filters)
        self.filter_menu.triggered.connect(self._choose_filter)
        self.buttons = kit.row(self.fit, self.sliders, more, spacing=0)
        self._tools = QWidget()
        self._tools.setLayout(self.buttons)
        axes = (kit.label("x", "muted"), (self.x_axis, 20), kit.label("y", "muted"), (self.y_axis, 20))
        self._row, self._axes = kit.row(*axes, kit.STRETCH, spacing=4), QWidget()
        self._axes.setLayout(self._row)
        self._top = kit.row(self.kind, (self._axes, 1000), kit.STRETCH, self._tools, spacing=4)
        self._rows = kit.column(self._top, spacing=4, margins=(10, 8, 2, 4))
        self.setLayout(self._rows)
        self._needed = 0

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._wrap()

    def _wrap(self) -> None:
        """Long labels take a row of their own, sooner than be cut short."""
        fits = self._needed <= self.width() - self.kind.width() - self._tools.sizeHint().width() - 56
        if fits and self._top.indexOf(self._axes) < 0:
            self._rows.removeWidget(self._axes)
            self._top.insertWidget(1, self._axes, 1000)
        elif not fits and self._top.indexOf(self._axes) >= 0:
            self._top.removeWidget(self._axes)
            self._rows.addWidget(self._axes)

    def follow(self, setup: PlotSetup) -> None:
        self._setup, study = setup, setup.study
        if study is not self._study:
            self._study = study
            groups = [study.variables, study.parameters, self._computed_names(study)]
            labels = [{name: study.label(name) for name in group} for group in groups]
            offer(self.x_axis, *labels)
            offer(self.y_axis, {"": NO_AXIS}, *labels)
            if any(self.x_axis.findData(name) < 0 for name in self.computed) or not set(self.computed) & {*groups[2]}:
                self.computed = ()
        for box, name in zip((self.x_axis, self.y_axis), (*(self.computed or setup.axes), ""), strict=False):
            box.setCurrentIndex(box.findData(name))
            share = max(box.fontMetrics().horizontalAdvance(box.currentText()) + 40, box.minimumSizeHint().width())
            box.setMaximumWidth(max(220, share))
            self._row.setStretch(self._row.indexOf(box), share)
            kit.set_tip(box, f"{box.accessibleName()}: {box.currentText()}\n{name}".strip())
        self._needed = sum(self._row.stretch(self._row.indexOf(box)) for box in (self.x_axis, self.y_axis))
        self._wrap()
        conflict = bool(setup.marks.conflict)
        if conflict and self.kind.count() == CONFLICT:
            self.kind.addItem("Conflict")
        elif not conflict:
            self.kind.removeItem(CONFLICT)
        self.kind.setVisible(conflict or (not self.computed and bool(setup.off_axes)))
        self.kind.setCurrentIndex(CONFLICT if setup.shows_conflict and not self.computed else setup.projecting)
        self._tools.setVisible(not self.computed)
        for action, name in zip(self.logs, (*setup.axes, ""), strict=False):
            action.setData(name)
            action.setEnabled(bool(name) and can_be_log(variable_for(study, name)))
            action.setChecked(name in setup.logs)

    def _computed_names(self, study: Study) -> list[str]:
        known = study.remembered(quantities_of) if self._offers_computed else {}
        return [name for name in known if name in study.derived or name in study.unknowns]

    def _choose_axes(self) -> None:
        assert self._setup
        x, y = self.x_axis.currentData(), self.y_axis.currentData()
        before, computed = (*(self.computed or self._setup.axes), ""), self._computed_names(self._setup.study)
        if x == y:
            x, y = (before[1], before[0]) if before[1] else (x, "")
        if x not in computed and y not in computed:
            self.axes_chosen.emit(x, y or None)
        elif y in computed:
            self.computed_chosen.emit(x, y)
        else:
            # What is set goes along the bottom, and what follows from it up the side.
            self.computed_chosen.emit(y or self._setup.axes[0], x)

    def _choose_log(self, checked: bool) -> None:
        action = self.sender()
        assert isinstance(action, QAction)
        self.log_chosen.emit(action.data(), checked)

    def _list_filters(self) -> None:
        assert self._setup
        setup, study = self._setup, self._setup.study
        on_axes = tuple(name for name in study.blocking if not set(setup.axes).isdisjoint(study.reads(name)))
        choices: dict[tuple[str, ...] | None, str] = {None: "All blocking constraints"}
        if 0 < len(on_axes) < len(study.blocking):
            choices[on_axes] = "Only those on these axes"
        if len(study.blocking) < len(study.constraints):
            choices[tuple(study.constraints)] = "Advisory and waived ones too"
        for conflict in setup.marks.conflicts[:_CONFLICTS_LISTED]:
            choices[conflict] = f"Conflict: {listed((study.label(name, 'constraints') for name in conflict), 4)}"
        self.filter_menu.clear()
        group = self.filter_menu.findChild(QActionGroup) or QActionGroup(self.filter_menu)
        for constraints, text in choices.items():
            action = group.addAction(self.filter_menu.addAction(kit.literal(text)))
            action.setCheckable(True)
            action.setChecked(constraints == setup.only)
            action.setData(constraints)

    def _choose_filter(self, action: QAction) -> None:
        self.only_chosen.emit(None if action.data() is None else tuple(action.data()))
