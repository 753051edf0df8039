"""Two panels: variables above constraints, and parameters above derived values."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from workbench.formulas.decimals import show_exact
from workbench.gui.cell_table import ROW_HEIGHT, TableCell
from workbench.gui.design.entries import EntryTable
from workbench.gui.design.folding import values_text
from workbench.gui.design.margins import MarginsTable
from workbench.gui.design.statuses import about, shows_lock, value_text
from workbench.gui.design.variables import VariablesTable
from workbench.gui.session import Session
from workbench.workspace.snapshot import Snapshot


class StackedTables(QWidget):
    """The upper table takes the height that it needs, as long as that leaves the lower one its share."""

    refolded = Signal()

    def __init__(self, session: Session, upper: EntryTable, lower: EntryTable) -> None:
        super().__init__()
        self.above, self.below = upper, lower
        upper.setParent(self)
        lower.setParent(self)
        upper.refolded.connect(self.refolded)
        lower.refolded.connect(self.refolded)
        self.refolded.connect(self._share)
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
    sections = ("parameters",)

    def __init__(self, session: Session) -> None:
        super().__init__(session, "parameter", "Parameters", {"Value": (90, 140), "Negotiable": (90, 140)})
        self.refresh()

    def names(self, snapshot: Snapshot) -> tuple[str, ...]:
        return tuple(snapshot.study.parameters)

    def describe(self, snapshot: Snapshot, name: str) -> tuple[TableCell, ...]:
        parameter, written = snapshot.study.parameters[name], snapshot.written.parameters[name]
        value = TableCell(value_text(snapshot, name))
        if parameter.value != written.value:
            tip = f"Relaxed by a decision. The study's file says {show_exact(written.value, written.unit)}."
            value = TableCell(value.text, "warn", "signature", tip=tip)
        room = TableCell("Fact", "muted", "lock", tip="It is never offered for change.")
        if parameter.negotiable:
            low, high = parameter.negotiable
            text = f"{show_exact(low)} to {show_exact(high, parameter.unit)}"
            room = TableCell(text, "muted", tip="\n".join(filter(None, [text, parameter.owner, parameter.consequence])))
        return (
            TableCell(snapshot.study.label(name), tip=about(snapshot, "parameters", name, parameter.text)),
            value,
            room,
        )

    def summarise(self, snapshot: Snapshot, members: Sequence[str]) -> tuple[TableCell, ...]:
        now, written = snapshot.study.parameters, snapshot.written.parameters
        value = TableCell(values_text(snapshot, members))
        if relaxed := [name for name in members if now[name].quantity != written[name].quantity]:
            value = TableCell(value.text, "warn", "signature", tip=f"A decision relaxed {', '.join(relaxed[:10])}.")
        room = self.describe(snapshot, members[0])[2]
        if len({now[name].negotiable for name in members}) > 1:
            room = TableCell("By member", "muted")
        return TableCell(tip=now[members[0]].text), value, room


class DerivedTable(EntryTable):
    sections = ("unknowns", "derived")

    def __init__(self, session: Session) -> None:
        super().__init__(session, "derived", "Derived values", {"Value": (90, 140), "Formula": (120, 400)})
        self.refresh()

    def names(self, snapshot: Snapshot) -> tuple[str, ...]:
        return (*snapshot.study.unknowns, *snapshot.study.derived, *snapshot.study.simulated)

    def describe(self, snapshot: Snapshot, name: str) -> tuple[TableCell, ...]:
        study = snapshot.study
        if unknown := study.unknowns.get(name):
            tip = about(snapshot, "unknowns", name, unknown.text, f"An unknown, solved from {unknown.equation}")
            return (
                TableCell(study.label(name), tip=tip, note="solved"),
                TableCell(value_text(snapshot, name)),
                TableCell(unknown.equation, "muted"),
            )
        formula = study.derived[name].formula if name in study.derived else f"from {study.simulated[name].name}"
        wash = "lock" if snapshot.is_locked(name) else None
        return (
            TableCell(study.label(name), tip=about(snapshot, "derived", name, f"= {formula}"), wash=wash),
            TableCell(value_text(snapshot, name), wash or "text", wash or "", wash=wash),
            TableCell(formula, "muted", wash=wash),
        )

    def summarise(self, snapshot: Snapshot, members: Sequence[str]) -> tuple[TableCell, ...]:
        name, _, formula = self.describe(snapshot, members[-1])
        wash = "lock" if all(shows_lock(snapshot, each) for each in members) else None
        return (
            TableCell(wash=wash, note=f"×{len(members):,} {name.note}".strip()),
            TableCell(values_text(snapshot, members), wash or "text", wash or "", wash=wash),
            TableCell(formula.text, "muted", tip=f"For {members[-1]}: {formula.text}", wash=wash),
        )
