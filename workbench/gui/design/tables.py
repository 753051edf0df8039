"""The two side panels: variables above constraints, and parameters above derived values."""

from __future__ import annotations

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from workbench.formulas.decimals import show_exact
from workbench.gui.design.cells import ROW_HEIGHT, Cell, CellTable
from workbench.gui.design.margins import MarginsTable
from workbench.gui.design.statuses import value_text
from workbench.gui.design.variables import VariablesTable
from workbench.gui.session import Selection, Session


class StackedTables(QWidget):
    """The upper table takes the height that it needs, as long as that leaves the lower one its share."""

    def __init__(self, session: Session, upper: CellTable, lower: CellTable) -> None:
        super().__init__()
        self.upper, self.lower = upper, lower
        upper.setParent(self)
        lower.setParent(self)
        session.changed.connect(self._share)

    def sizeHint(self) -> QSize:
        return QSize(400, self.upper.full_height + self.lower.full_height)

    def minimumSizeHint(self) -> QSize:
        return QSize(340, 5 * ROW_HEIGHT)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share()

    def _share(self) -> None:
        room = max(self.height() - self.lower.full_height, int(0.42 * self.height()))
        height = min(self.upper.full_height, max(2, room // ROW_HEIGHT) * ROW_HEIGHT + 1)
        self.upper.setGeometry(0, 0, self.width(), height)
        self.lower.setGeometry(0, height, self.width(), self.height() - height)


def design_tables(session: Session) -> StackedTables:
    return StackedTables(session, VariablesTable(session), MarginsTable(session))


def value_tables(session: Session) -> StackedTables:
    return StackedTables(session, ParametersTable(session), DerivedTable(session))


class ParametersTable(CellTable):
    def __init__(self, session: Session) -> None:
        super().__init__("Parameters", ["Parameter", "Value", "Negotiable"])
        self._session = session
        self.picked.connect(lambda name: session.select(Selection("parameter", name)))
        session.changed.connect(self._refresh)
        session.selection_changed.connect(self._follow)
        self._refresh()

    def cells(self, row: int) -> tuple[Cell, ...]:
        snapshot, name = self._session.snapshot, self.rows.names[row]
        assert snapshot
        parameter, written = snapshot.study.parameters[name], snapshot.written.parameters[name]
        value = Cell(value_text(snapshot, name))
        if parameter.value != written.value:
            tip = f"Relaxed by a decision. The study's file says {show_exact(written.value, written.unit)}."
            value = Cell(value.text, "warn", "signature", tip=tip)
        room = Cell("Fact", "muted", "lock", tip="It is never offered for change.")
        if parameter.negotiable:
            low, high = parameter.negotiable
            text = f"{show_exact(low)} to {show_exact(high, parameter.unit)}"
            room = Cell(text, "muted", tip="\n".join(filter(None, [text, parameter.owner, parameter.consequence])))
        return Cell(name, tip=f"{name}\n{parameter.text}".strip()), value, room

    def _refresh(self) -> None:
        snapshot = self._session.snapshot
        self.rows.set_names(tuple(snapshot.study.parameters) if snapshot else ())
        self.fit_column(1, 90, 140)
        self.fit_column(2, 90, 140)
        self._follow()

    def _follow(self) -> None:
        selection = self._session.selection
        self.highlight(selection.name if selection and selection.kind == "parameter" else None)


class DerivedTable(CellTable):
    def __init__(self, session: Session) -> None:
        super().__init__("Derived values", ["Derived", "Value"])
        self._session = session
        self.picked.connect(lambda name: session.select(Selection("derived", name)))
        session.changed.connect(self._refresh)
        session.selection_changed.connect(self._follow)
        self._refresh()

    def cells(self, row: int) -> tuple[Cell, ...]:
        snapshot, name = self._session.snapshot, self.rows.names[row]
        assert snapshot
        study, locked = snapshot.study, snapshot.is_locked(name)
        formula = study.derived[name].formula if name in study.derived else f"from {study.simulated[name].name}"
        wash = "lock" if locked else None
        value = Cell(value_text(snapshot, name), "lock" if locked else "text", "lock" if locked else "", wash=wash)
        return Cell(name, tip=f"{name} = {formula}", wash=wash), value

    def _refresh(self) -> None:
        snapshot = self._session.snapshot
        self.rows.set_names((*snapshot.study.derived, *snapshot.study.simulated) if snapshot else ())
        self.fit_column(1, 180, 220)
        self._follow()

    def _follow(self) -> None:
        selection = self._session.selection
        self.highlight(selection.name if selection and selection.kind == "derived" else None)
