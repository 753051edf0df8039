"""The variables: type a proposal, lock or unlock, and see where the designs are."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from PySide6.QtCore import QAbstractItemModel, QModelIndex, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QStyleOptionViewItem, QWidget

from workbench.formulas.decimals import decimal_text, round_to, show, show_exact
from workbench.gui.cell_table import CellPainter, TableCell, Track
from workbench.gui.design.entries import EntryTable
from workbench.gui.design.folding import values_text
from workbench.gui.design.statuses import about, value_text
from workbench.gui.kit import Index
from workbench.gui.session import Session, watch_of
from workbench.loop.wording import describe_range, describe_value
from workbench.solver.analysis.ranges import FeasibleRange, feasible_ranges
from workbench.study.model import NOMINAL, Study, Variable
from workbench.wording import counted
from workbench.workspace.snapshot import Snapshot

NAME, VALUE, RANGE, LOCK = range(4)
_RANGE_SECONDS = 4.0


class VariablesTable(EntryTable):
    sections = ("variables",)

    def __init__(self, session: Session) -> None:
        super().__init__(session, "variable", "Variables", {"Value": (92, 160), "Range": (124, 190), "": (32, 32)})
        self._ranged: Study | None = None
        self._ranges: Mapping[str, FeasibleRange] = {}
        self._active = ""
        self.setItemDelegateForColumn(VALUE, _ValueEditor(self, session))
        self.setEditTriggers(self.EditTrigger.EditKeyPressed | self.EditTrigger.AnyKeyPressed)
        self.clicked.connect(self._click)
        self.refresh()

    def names(self, snapshot: Snapshot) -> tuple[str, ...]:
        return tuple(snapshot.study.variables)

    def describe(self, snapshot: Snapshot, name: str) -> tuple[TableCell, ...]:
        variable, lock, live = snapshot.study.variables[name], snapshot.run.locks.get(name), not self.session.read_only
        wash = "lock" if lock else None
        cases = snapshot.study.settings.get(name, {})
        each = [
            f"{case}: {value_text(snapshot, own)}" for case, own in ({NOMINAL: name, **cases} if cases else {}).items()
        ]
        words = about(snapshot, "variables", name, variable.text, variable.review, *each)
        note = f"+{counted(len(cases), 'case')}" if cases else ""
        note = NOMINAL if cases and name in self.unfolded else note
        state = f"Locked {'by hand' if lock.manual else 'by the run'}." if lock else "Not locked."
        state += f" Click to {'unlock' if lock else 'lock'} it." * live
        text, tip, track = _describe_range(variable, snapshot.run.design[name], self._ranges.get(name))
        return (
            TableCell(
                snapshot.study.label(variable.case, "cases") if variable.case else snapshot.study.label(name),
                icon="flag" if variable.review else "",
                icon_ink="warn",
                tip=words,
                wash=wash,
                note=note,
            ),
            TableCell(value_text(snapshot, name), "lock" if lock else "text", wash=wash, editable=live and not lock),
            TableCell(text, "muted", tip=tip, wash=wash, track=track),
            TableCell("", "lock" if lock else "faint", "lock" if lock else "unlock", tip=state, wash=wash),
        )

    def summarise(self, snapshot: Snapshot, members: Sequence[str]) -> tuple[TableCell, ...]:
        variables = [snapshot.study.variables[name] for name in members]
        every = [own for name in members for own in snapshot.study.in_cases(name)]
        locks = sum(name in snapshot.run.locks for name in every)
        wash = "lock" if locks == len(every) else None
        ranges = {
            _describe_range(each, each.low, None)[0]
            for each in {(v.low, v.high, v.unit): v for v in variables}.values()
        }
        name = TableCell(icon="flag" if any(each.review for each in variables) else "", icon_ink="warn", wash=wash)
        state = f"{locks:,} of {len(every):,} locked. Unfold the row to change a member."
        return (
            replace(name, tip=variables[0].text),
            TableCell(values_text(snapshot, every), wash or "text", wash=wash),
            TableCell("" if self._ranges or len(ranges) > 1 else ranges.pop(), "muted", wash=wash),
            TableCell("", wash or "faint", "lock" if locks else "", tip=state, wash=wash),
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        current = self.currentIndex()
        on_family = current.isValid() and self.rows.names[current.row()] in self.folding.families
        if current.isValid() and not on_family and self.state() != self.State.EditingState:
            if event.key() == Qt.Key.Key_Space:
                return self._click(current.siblingAtColumn(LOCK))
            if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
                return self._click(current.siblingAtColumn(VALUE))
            if event.text().isdigit():
                self.setCurrentIndex(current.siblingAtColumn(VALUE))
        return super().keyPressEvent(event)

    def _click(self, index: QModelIndex) -> None:
        name = self.rows.names[index.row()]
        if self.session.read_only or name in self.folding.families:
            return
        if index.column() == LOCK:
            self.session.toggle_lock(name)
        elif index.column() == VALUE and not self.rows.cell(index.row(), VALUE).editable:
            self.session.notified.emit(
                f"{self.rows.cell(index.row(), NAME).text} is locked. Unlock it to change it.", "lock"
            )
        elif index.column() == VALUE and self.state() != self.State.EditingState:
            self.setCurrentIndex(index)
            self.edit(index)

    def refresh(self) -> None:
        snapshot = self.session.snapshot
        feasible = snapshot is not None and snapshot.analysis is not None and snapshot.analysis.verdict == "feasible"
        study = snapshot.study if snapshot and feasible and not snapshot.study.simulators else None
        if study is not self._ranged:
            self._ranged, self._ranges = study, {}
            self.session.jobs.cancel("ranges", self)
            if study is not None:
                self._find_ranges(study)
        self.rows.headings = ["Variable", "Value", "Feasible range" if self._ranges else "Range", ""]
        self.horizontalHeader().viewport().update()
        super().refresh()
        if (active := _active_variable(snapshot)) != self._active:
            self._active = active
            self._show_active()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width() or event.size().height() < event.oldSize().height():
            self._show_active()

    def _show_active(self) -> None:
        if (row := self.row_showing(self._active)) in self.rows.names and self.state() != self.State.EditingState:
            self.scrollTo(self.rows.index(self.rows.names.index(row), NAME))

    def _find_ranges(self, study: Study) -> None:
        def done(ranges: Mapping[str, FeasibleRange]) -> None:
            self._ranges = ranges
            self.refresh()

        self.session.jobs.start(
            "ranges",
            lambda job: job.compute(feasible_ranges, study, time_limit=_RANGE_SECONDS, watch=watch_of(job)),
            done,
            title="Feasible ranges",
            owner=self,
        )


def _active_variable(snapshot: Snapshot | None) -> str:
    """The one that the run last spoke of, which is kept in sight."""
    if snapshot is None:
        return ""
    names = (name for moment in reversed(snapshot.timeline[-20:]) for event in moment.events for name in event.names)
    return next((name for name in names if name in snapshot.study.variables), "")


def _describe_range(variable: Variable, value: Fraction, found: FeasibleRange | None) -> tuple[str, str, Track | None]:
    tip = f"It may be {describe_range(variable)}."
    if variable.labels:
        return f"{len(variable.labels)} choices", tip, None

    def share(number: Fraction) -> float:
        return min(1.0, max(0.0, float((number - variable.low) / (variable.high - variable.low or 1))))

    if found is None:
        return f"{show(variable.low)} to {show(variable.high, variable.unit)}", tip, Track(share(value))
    low, high = found.low.reached, found.high.reached
    # Rounded inward, so that the ends shown are never outside what was reached.
    rounded = ((round_to(low, digits, "up"), round_to(high, digits, "down")) for digits in range(4, 10))
    first, last = next((ends for ends in rounded if ends[0] < ends[1]), (low, high))
    text = show_exact(last, variable.unit)
    text = text if first == last else f"{show_exact(first)} to {text}"
    proved = f"{show_exact(found.low.proved)} to {show_exact(found.high.proved, variable.unit)}"
    tip += f"\nDesigns were found from {text}, though there may be gaps between.\nProved: none lies outside {proved}."
    if not (found.low.tight and found.high.tight):
        # Time ran out, so what was reached may be a small part of the whole. Only the outer bounds are worth stating.
        outer = round_to(found.low.proved, 3, "down"), round_to(found.high.proved, 3, "up")
        text = f"within {show_exact(outer[0])} to {show_exact(outer[1], variable.unit)}"
        return text, tip, Track(share(value), (share(found.low.proved), share(found.high.proved)), "faint")
    return text, tip, Track(share(value), (share(low), share(high)))


class _ValueEditor(CellPainter):
    def __init__(self, table: VariablesTable, session: Session) -> None:
        super().__init__(table)
        self._table, self._session = table, session

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        snapshot = self._session.snapshot
        assert snapshot
        variable = snapshot.study.variables[self._table.rows.names[index.row()]]
        value = snapshot.run.design[variable.name]
        editor: QComboBox | QLineEdit
        if choices := variable.choices or tuple(map(Fraction, range(len(variable.labels)))):
            editor = QComboBox(parent)
            for choice in choices:
                editor.addItem(describe_value(variable, choice), choice)
            editor.setCurrentText(describe_value(variable, value))
            editor.activated.connect(self._choose)
        else:
            editor = QLineEdit(f"{decimal_text(value)} {variable.unit.symbol}".strip(), parent)
            editor.selectAll()
        editor.setAccessibleName(f"Proposed value of {snapshot.study.label(variable.name)}")
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """The editor was filled when it was made; a step in the background must not overwrite the typing."""

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        name = self._table.rows.names[index.row()]
        if isinstance(editor, QComboBox) and editor.currentText() != index.data():
            self._session.propose({name: editor.currentData()})
        elif isinstance(editor, QLineEdit) and editor.isModified() and editor.text().strip():
            editor.setModified(False)
            self._session.propose({name: editor.text()})

    def _choose(self) -> None:
        self.commitData.emit(self.sender())
        self.closeEditor.emit(self.sender())
