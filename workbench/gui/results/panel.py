"""Every value and margin of a design, in each case, before any run."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QHeaderView, QWidget

from workbench.gui import kit
from workbench.gui.cell_table import CellTable, TableCell
from workbench.gui.clipboard import copy_cells
from workbench.gui.jobs import Job
from workbench.gui.plot.controls import chooser
from workbench.gui.session import Session, selection_of
from workbench.overwriting import write_output
from workbench.reports.spreadsheet import results_xlsx
from workbench.study.model import Design, Study
from workbench.study.results import CaseFigure, ResultLine, Results, results_of
from workbench.workspace.simulators import known_results

PRESENT, BEST, FOUND = "Present design", "Best design found", "Solver's design"
_GROUPS = {
    "variable": "Variables",
    "setting": "Variables",
    "unknown": "Unknowns",
    "derived": "Derived",
    "margin": "Margins",
}
_STATUSES = {"pass": ("pass", "pass"), "fail": ("fail", "fail"), "error": ("warn", "error")}
_NARROWEST_NAME = 110


class ResultsTable(CellTable):
    def __init__(self, copy: Callable[[], None]) -> None:
        super().__init__("Results", ("Name", "Value", "Unit"))
        self._copy = copy
        self._study = Study()
        self._lines: list[ResultLine | str] = []
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.setHorizontalScrollMode(CellTable.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def show_results(self, study: Study, results: Results) -> None:
        self._study, self._lines = study, []
        for line in results.lines:
            last = self._lines[-1] if self._lines else ""
            if isinstance(last, str) or _GROUPS[last.kind] != _GROUPS[line.kind]:
                self._lines.append(_GROUPS[line.kind])
            self._lines.append(line)
        headings = (
            "Name",
            *(map(partial(study.label, section="cases"), results.cases) if results.cases[1:] else ("Value",)),
            "Unit",
        )
        if headings != self.rows.headings:
            self.rows.set_names(())
            self.rows.beginResetModel()
            self.rows.headings = headings
            self.rows.endResetModel()
        self.rows.set_names(tuple("" if isinstance(line, str) else line.name for line in self._lines))
        self._fit()

    def cells(self, row: int) -> tuple[TableCell, ...]:
        line = self._lines[row]
        if isinstance(line, str):
            return (
                TableCell(line, "muted", wash="neutral"),
                *[TableCell(wash="neutral")] * (len(self.rows.headings) - 1),
            )
        unit = line.unit.symbol
        label = self._study.label(line.name, "constraints" if line.kind == "margin" else "")
        return (
            TableCell(label, tip=line.name),
            *(_cell(figure, unit) for figure in line.figures),
            TableCell(unit, "muted"),
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self._copy()
        else:
            super().keyPressEvent(event)

    def _fit(self) -> None:
        measure = self.fontMetrics().horizontalAdvance
        widths = [max(self.width_needed(c), measure(title) + 14) for c, title in enumerate(self.rows.headings) if c]
        for column, width in enumerate([max(_NARROWEST_NAME, self.viewport().width() - sum(widths)), *widths]):
            self.setColumnWidth(column, width)


def _cell(figure: CaseFigure, unit: str) -> TableCell:
    words = figure.shown.removesuffix(f" {unit}") if figure.value is not None else figure.shown
    if figure.status is None:
        return TableCell(words, "muted" if figure.value is None else "text", tip=figure.shown)
    ink, icon = _STATUSES[figure.status]
    return TableCell(words, ink, "" if figure.status == "pass" else icon, tip=figure.shown)


class ResultsPanel(QWidget):
    def __init__(self, session: Session, export: Callable[[str, Callable[[Path, Job], str]], None]) -> None:
        super().__init__()
        self._session, self._export = session, export
        self._asked: tuple[Study, Design] | None = None
        self.results: Results | None = None
        self.design = chooser("Design shown", "The design whose values are shown.", length=14)
        self.table = ResultsTable(self.copy)
        self.copy_button = kit.tool_button("copy", "Copy the table, to paste into a spreadsheet", self.copy)
        self.save_button = kit.tool_button("export", "Save as a workbook, with the parameters and data", self.save)
        tools = kit.row(self.design, kit.STRETCH, self.copy_button, self.save_button, spacing=2, margins=(8, 6, 8, 6))
        self.setLayout(kit.column(tools, (self.table, 1), spacing=0))
        for signal in (session.changed, session.optimum_changed, self.design.activated):
            signal.connect(self._follow)
        self.table.picked.connect(self._select)

    def sizeHint(self) -> QSize:
        """As tall as it is let be, since the rows arrive later."""
        return QSize(400, 4000)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def copy(self) -> None:
        if self.results:
            copy_cells(self.results.grid())
            self._session.notified.emit("The results are on the clipboard.", "pass")

    def save(self) -> None:
        if self._asked is None:
            return
        (study, design), heading = self._asked, self.design.currentText()
        stem = study.path.stem if study.path else "study"

        def write(target: Path, job: Job) -> str:
            write_output(
                target, results_xlsx(study, design, f"{study.title or stem}. {heading}.", known_results(study))
            )
            return f"The results are saved as {target}."

        self._export(f"{stem} results.xlsx", write)

    def _designs(self) -> dict[str, Design]:
        snapshot, optimum = self._session.snapshot, self._session.optimum
        assert snapshot is not None
        designs = {PRESENT: snapshot.run.design}
        if optimum and optimum.design:
            designs[BEST] = optimum.design
        elif (analysis := snapshot.analysis) and analysis.verdict == "feasible" and analysis.design:
            designs[FOUND] = analysis.design
        return designs

    def _follow(self) -> None:
        snapshot = self._session.snapshot
        if snapshot is None or not self.isVisible():
            return
        designs, place = self._designs(), max(self.design.currentIndex(), 0)
        if list(designs) != [self.design.itemText(index) for index in range(self.design.count())]:
            self.design.clear()
            self.design.addItems(list(designs))
            self.design.setCurrentIndex(min(place, len(designs) - 1))
        study, design = snapshot.study, designs[self.design.currentText()]
        if self._asked is None or self._asked[0] is not study or self._asked[1] != design or study.simulators:
            self._asked = study, design
            self._session.jobs.start(
                "results", lambda job: results_of(study, design, known_results(study)), self._show, owner=self
            )

    def _show(self, results: Results) -> None:
        assert self._asked
        self.results = results
        self.table.show_results(self._asked[0], results)

    def _select(self, name: str) -> None:
        if snapshot := self._session.snapshot:
            self._session.select(selection_of(snapshot, name))
