"""The two side panels: variables above constraints, and parameters above derived values."""

from __future__ import annotations

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from workbench.formulas.decimals import show_exact
from workbench.gui.design.cells import ROW_HEIGHT, Cell, CellTable
from workbench.gui.design.entries import EntryTable
from workbench.gui.design.margins import MarginsTable
from workbench.gui.design.statuses import value_text
from workbench.gui.design.variables import VariablesTable
from workbench.gui.session import Session
from workbench.workspace.snapshot import Snapshot


class StackedTables(QWidget):
    """The upper table takes the height that it needs, as long as that leaves the lower one its share."""

    def __init__(self, session: Session, upper: CellTable, lower: CellTable) -> None:
        super().__init__()
        self.above, self.below = upper, lower
        upper.setParent(self)
        lower.setParent(self)
        session.changed.connect(self._share)

    def sizeHint(self) -> QSize:
        return QSize(400, self.above.full_height + self.below.full_height)

    def minimumSizeHint(self) -> QSize:
        return QSize(380, 5 * ROW_HEIGHT)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share()

    def _share(self) -> None:
        room = max(self.height() - self.below.full_height, int(0.42 * self.height()))
        height = min(self.above.full_height, max(2, room // ROW_HEIGHT) * ROW_HEIGHT + 1)
        self.above.setGeometry(0, 0, self.width(), height)
        self.below.setGeometry(0, height, self.width(), self.height() - height)


def design_tables(session: Session) -> StackedTables:
    return StackedTables(session, VariablesTable(session), MarginsTable(session))


def value_tables(session: Session) -> StackedTables:
    return StackedTables(session, ParametersTable(session), DerivedTable(session))


class ParametersTable(EntryTable):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "parameter", "Parameters", {"Value": (90, 140), "Negotiable": (90, 140)})
        self.refresh()

    def names(self, snapshot: Snapshot) -> tuple[str, ...]:
        return tuple(snapshot.study.parameters)

    def describe(self, snapshot: Snapshot, name: str) -> tuple[Cell, ...]:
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


class DerivedTable(EntryTable):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "derived", "Derived values", {"Value": (180, 220)})
        self.refresh()

    def names(self, snapshot: Snapshot) -> tuple[str, ...]:
        return (*snapshot.study.derived, *snapshot.study.simulated)

    def describe(self, snapshot: Snapshot, name: str) -> tuple[Cell, ...]:
        study, locked = snapshot.study, snapshot.is_locked(name)
        formula = study.derived[name].formula if name in study.derived else f"from {study.simulated[name].name}"
        wash = "lock" if locked else None
        value = Cell(value_text(snapshot, name), "lock" if locked else "text", "lock" if locked else "", wash=wash)
        return Cell(name, tip=f"{name} = {formula}", wash=wash), value
