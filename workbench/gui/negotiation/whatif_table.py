"""What-if branches side by side: a column for each, beside the study as it is."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal
from PySide6.QtGui import QColor

from workbench.formulas.decimals import show, show_exact
from workbench.gui import icons, kit, theme
from workbench.gui.kit import Index
from workbench.gui.theme import Tone
from workbench.negotiation.boundaries import present
from workbench.negotiation.wording import term_words
from workbench.study.changes import Term, term_unit, terms_of
from workbench.study.model import Study
from workbench.study.values import show_value
from workbench.workspace.branches import Appraisal, WhatIfBranch

Role = Qt.ItemDataRole

MOST_ROWS = 200
"""Of each kind."""
_VERDICTS: dict[str, Tone] = {"feasible": "pass", "paradox": "fail", "undecided": "warn"}


@dataclass(frozen=True, slots=True)
class BranchRow:
    kind: Literal["heading", "verdict", "cost", "objective", "term", "variable", "constraint"]
    label: str
    term: Term | None = None
    name: str = ""


@dataclass(frozen=True, slots=True)
class BranchCell:
    text: str = ""
    tone: Tone | None = None
    tip: str = ""


class BranchTable(QAbstractTableModel):
    """Column 0 names the rows, column 1 is the study as it is, and each further one is a branch."""

    edited = Signal(int, object)
    """A branch's position, and what it has become."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rows: list[BranchRow] = []
        self._study = Study()
        self._branches: list[WhatIfBranch] = []
        self.appraisals: list[Appraisal | None] = []

    def set_branches(self, study: Study, branches: Sequence[WhatIfBranch]) -> None:
        self.beginResetModel()
        self._study, self._branches = study, [WhatIfBranch("Now"), *branches]
        self.appraisals = [None] * len(self._branches)
        self.rows = _rows(study, branches) if branches else []
        self.endResetModel()

    def set_column(self, column: int, branch: WhatIfBranch, appraisal: Appraisal | None) -> None:
        self._branches[column - 1], self.appraisals[column - 1] = branch, appraisal
        self.dataChanged.emit(self.index(0, column), self.index(len(self.rows) - 1, column))
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, column, column)

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return 1 + len(self._branches)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if orientation == Qt.Orientation.Horizontal and role == Role.DisplayRole:
            return self._branches[section - 1].name if section else ""
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        row, flags = self.rows[index.row()], super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() > 1 and row.term else flags

    def setData(self, index: Index, value: object, role: int = Role.EditRole) -> bool:
        row, branch, text = self.rows[index.row()], self._branches[index.column() - 1], str(value).strip()
        if row.term and text != self.data(index, Role.EditRole):
            self.edited.emit(index.column() - 2, branch.with_value(row.term, text))
        return True

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        row, column, colours = self.rows[index.row()], index.column(), theme.current()
        if role == Role.FontRole:
            return theme.font(-1, bold=True) if row.kind == "heading" else None
        if role == Role.BackgroundRole and row.kind == "heading":
            return QColor(colours.sunken)
        cell = self._cell(row, column) if column else _heading(row)
        if role in (Role.DisplayRole, Role.EditRole):
            return cell.text
        if role == Role.ToolTipRole:
            return kit.tip(cell.tip or cell.text)
        if role == Role.ForegroundRole and cell.tone:
            return QColor(colours.ink(cell.tone))
        if role == Role.DecorationRole and cell.tone == "neutral" and row.term and column > 1:
            return icons.icon("edit", "faint")
        if role == Role.DecorationRole and cell.tone and cell.tone != "neutral":
            return icons.icon("edit" if cell.tone == "info" else kit.TONE_ICONS[cell.tone], cell.tone)
        return None

    def _cell(self, row: BranchRow, column: int) -> BranchCell:
        study, branch, appraisal = self._study, self._branches[column - 1], self.appraisals[column - 1]
        if row.term in branch.values and row.term:
            return BranchCell(
                branch.values[row.term] or "yes", "info", "Clear the cell to take this out of the branch."
            )
        if row.term:
            return BranchCell(_present(study, row.term), "neutral", "Type a value to try." if column > 1 else "")
        if row.kind == "heading":
            return BranchCell()
        if appraisal is None or appraisal.trial is None:
            failed = (
                BranchCell("Unreadable", "warn", appraisal.fault) if appraisal else BranchCell("Solving…", "neutral")
            )
            return failed if row.kind == "verdict" else BranchCell()
        trial = appraisal.trial
        if row.kind == "verdict":
            unchecked = ", not yet checked" * (trial.verdict == "paradox" and not trial.certified)
            return BranchCell(
                trial.verdict.capitalize() + unchecked, _VERDICTS[trial.verdict], study.labelled(trial.sentence)
            )
        if row.kind == "constraint" and any(row.name in conflict.constraints for conflict in trial.remaining):
            return BranchCell("In conflict", "fail")
        return _result(study, row, appraisal)


def _heading(row: BranchRow) -> BranchCell:
    tip = "\n".join(filter(None, [row.label, row.term.key if row.term else row.name]))
    return BranchCell(row.label, "neutral" if row.kind == "heading" else None, tip)


def _result(study: Study, row: BranchRow, appraisal: Appraisal) -> BranchCell:
    if appraisal.design is None:
        return BranchCell("–", "neutral")
    if row.kind == "variable":
        return BranchCell(show_value(study, row.name, appraisal.design[row.name]))
    if row.kind == "constraint":
        finding = appraisal.findings[row.name]
        margin = finding.sides.margin_words if finding.sides else finding.status.capitalize()
        return BranchCell(margin, "pass" if finding.status == "pass" else "warn", finding.message)
    number, measure = appraisal.cost, study.cost
    if row.kind == "objective" and study.objective:
        number, measure = appraisal.objective, study.objective.measure
    return BranchCell("undefined" if number is None or measure is None else show(number, measure.unit))


def _present(study: Study, term: Term) -> str:
    try:
        return show_exact(present(study, term), term_unit(study, term)) if term.has_value else "no"
    except (LookupError, ValueError):
        return "gone"


def _label(study: Study, term: Term) -> str:
    if term.kind == "per_case":
        return f"Vary {study.label(term.target)} by case"
    if not term.has_value:
        return f"{term.kind.capitalize()} {term_words(study, term)}"
    return term.key if _present(study, term) == "gone" else term_words(study, term)


def _rows(study: Study, branches: Sequence[WhatIfBranch]) -> list[BranchRow]:
    parameters = [Term("parameter", name) for name in study.parameters]
    facts = [term for term in parameters if not study.parameters[term.target].negotiable][:MOST_ROWS]
    negotiable = [term for term in parameters if study.parameters[term.target].negotiable]
    used = [term for branch in branches for term in branch.values if term not in facts]
    terms = dict.fromkeys([*negotiable[:MOST_ROWS], *terms_of(study, list(study.blocking[:MOST_ROWS])), *used])
    sections = {
        "Negotiable": [BranchRow("term", _label(study, term), term) for term in terms],
        "Design": [BranchRow("variable", study.label(name), name=name) for name in list(study.variables)[:MOST_ROWS]],
        "Margins": [
            BranchRow("constraint", study.label(name, "constraints"), name=name)
            for name in list(study.constraints)[:MOST_ROWS]
        ],
        "Facts, to explore only": [BranchRow("term", study.label(term.target), term) for term in facts],
    }
    rows = [BranchRow("verdict", "Verdict")]
    rows += [BranchRow("cost", "Cost")] if study.cost else []
    rows += [BranchRow("objective", "Objective")] if study.objective else []
    return rows + [row for title, own in sections.items() if own for row in (BranchRow("heading", title), *own)]
