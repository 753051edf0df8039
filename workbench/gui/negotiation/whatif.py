"""The what-if panel. Branches are free to make and to throw away; only adopting one is a decision."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHeaderView, QStackedLayout, QTableView, QWidget

from workbench.editing.entries import unused
from workbench.gui import kit
from workbench.gui.jobs import Job
from workbench.gui.negotiation.fields import text_field
from workbench.gui.negotiation.reasons import ReasonDialog, show_refusal
from workbench.gui.negotiation.session import negotiation_of
from workbench.gui.negotiation.whatif_table import BranchTable
from workbench.gui.session import Session, watch_of
from workbench.study.changes import describe_change
from workbench.study.model import Study
from workbench.wording import listed
from workbench.workspace.branches import (
    MOST_BRANCHES,
    Appraisal,
    WhatIfBranch,
    appraise,
    branch_of,
    load_branches,
    save_branches,
)

_MEASURED_ROWS = 60


class WhatIfPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._study: Study | None = None
        self._path: Path | None = None
        """Where the study is, unless its branches could not be read and so must not be saved over."""
        self.branches: list[WhatIfBranch] = []
        self.model = BranchTable(self)
        self.table = kit.table_view("What-if branches")
        self.table.setModel(self.model)
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.table.horizontalHeader().setMinimumSectionSize(104)
        self.notice, self.remark = kit.Notice(), kit.Notice()
        self.new = kit.button(
            "New branch", self.add_branch, icon="plus", tip="It starts from the option being previewed."
        )
        self.name = text_field("Name of the branch", "Select a branch's column")
        self.copy = kit.tool_button("copy", "Copy this branch", self._copy)
        self.remove = kit.tool_button("trash", "Delete this branch", self._remove)
        self.adopt = kit.button("Adopt…", self._adopt, "primary", tip="Make this branch a decision, with a reason.")
        page = QWidget()
        tools = kit.row(self.new, (self.name, 1), self.copy, self.remove, self.adopt, spacing=4)
        page.setLayout(kit.column(tools, (self.table, 1), self.remark))
        self._pages = QStackedLayout()
        invitation = "Try other values side by side. Nothing is decided until you adopt a branch."
        first = kit.button("New branch", self.add_branch, "primary", "plus")
        self._pages.addWidget(kit.EmptyState("branch", "No branches yet", invitation, first))
        self._pages.addWidget(page)
        self.setLayout(kit.column(self.notice, (self._pages, 1), margins=12))

        self.model.edited.connect(self._edit)
        self.table.selectionModel().currentChanged.connect(self._describe)
        self.table.selectionModel().currentChanged.connect(self._show_name)
        self.name.textEdited.connect(self._rename)
        session.opened.connect(self._load)
        session.changed.connect(self._follow)
        self._load()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def add_branch(self) -> None:
        """Start a branch, from the option that is being previewed if there is one."""
        preview, snapshot = self._session.preview, self._session.snapshot
        if snapshot:
            self._add(branch_of(snapshot.study, preview.label, preview.changes) if preview else WhatIfBranch("Branch"))

    def _load(self) -> None:
        workspace = self._session.workspace
        self._study, self._path, self.branches = None, None, []
        self.notice.clear()
        if workspace and workspace.path:
            try:
                self.branches, self._path = list(load_branches(workspace.path)), workspace.path
            except (ValueError, OSError) as error:
                self.notice.show_message(f"{error} It is left as it is, and new branches are not saved.", "warn")
        self._follow()

    def _follow(self) -> None:
        snapshot = self._session.snapshot
        if snapshot and snapshot.study is not self._study and self.isVisible():
            self._lay_out(0)

    def _lay_out(self, current: int) -> None:
        assert self._session.snapshot
        study = self._study = self._session.snapshot.study
        self._pages.setCurrentIndex(bool(self.branches))
        self.model.set_branches(study, self.branches)
        header = self.table.horizontalHeader()
        header.setResizeContentsPrecision(_MEASURED_ROWS)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Interactive)
        header.resizeSection(0, min(max(168, self.table.sizeHintForColumn(0) + 8), 280))
        self.table.setCurrentIndex(self.model.index(0, current + 2))
        self._appraise()

    def _appraise(self) -> None:
        """Solve the columns that have no result yet, one after another."""
        study, columns = self._study, enumerate([WhatIfBranch("Now"), *self.branches], 1)
        waiting = [(n, branch) for n, branch in columns if self.branches and self.model.appraisals[n - 1] is None]
        assert study

        def work(job: Job) -> None:
            for column, branch in waiting:
                job.post(self._show, column, branch, job.compute(appraise, study, branch, watch=watch_of(job)))

        self._session.jobs.start("branches", work, title="Solving the branches" if waiting else "", owner=self)
        self._describe()

    def _show(self, column: int, branch: WhatIfBranch, appraisal: Appraisal) -> None:
        self.model.set_column(column, branch, appraisal)
        self._describe()

    def _position(self) -> int | None:
        position = self.table.currentIndex().column() - 2
        return position if 0 <= position < len(self.branches) else None

    def _describe(self) -> None:
        position = self._position()
        appraisal = None if position is None else self.model.appraisals[position + 1]
        trial = appraisal.trial if appraisal else None
        study = self._study or Study()
        room = len(self.branches) < MOST_BRANCHES
        self.new.setEnabled(room)
        self.copy.setEnabled(position is not None and room)
        self.remove.setEnabled(position is not None)
        self.adopt.setEnabled(
            bool(appraisal and trial and trial.changes and not appraisal.facts) and not self._session.read_only
        )
        if appraisal and appraisal.facts:
            fixed = listed(map(study.label, appraisal.facts))
            words = f"It cannot be adopted: {fixed} may not be negotiated to this value."
            self.remark.show_message(words, "neutral")
        elif trial:
            words = f"{trial.sentence} {trial.gap.sentence}" if trial.gap else trial.sentence
            self.remark.show_message(study.labelled(words) if trial.outcome is None else "", "warn")
        else:
            self.remark.show_message(appraisal.fault if appraisal else "", "fail")

    def _keep(self, branches: Sequence[WhatIfBranch]) -> None:
        self.branches = list(branches)
        if path := self._path:
            saved, failed = lambda _: self.notice.clear(), partial(show_refusal, self.notice)
            self._session.jobs.enqueue("", lambda _: save_branches(path, branches), saved, failed)

    def _add(self, branch: WhatIfBranch) -> None:
        if len(self.branches) < MOST_BRANCHES:
            name = unused(branch.name, {each.name for each in self.branches}, " ")
            self._keep([*self.branches, WhatIfBranch(name, branch.values)])
            self._lay_out(len(self.branches) - 1)

    def _edit(self, position: int, branch: WhatIfBranch) -> None:
        unchanged = branch.values == self.branches[position].values
        self._keep([*self.branches[:position], branch, *self.branches[position + 1 :]])
        self.model.set_column(position + 2, branch, self.model.appraisals[position + 1] if unchanged else None)
        self._appraise()

    def _show_name(self) -> None:
        position = self._position()
        self.name.setEnabled(position is not None)
        self.name.setText("" if position is None else self.branches[position].name)
        self.name.setCursorPosition(0)

    def _rename(self, name: str) -> None:
        if (position := self._position()) is not None and name.strip():
            self._edit(position, WhatIfBranch(name.strip(), self.branches[position].values))

    def _copy(self) -> None:
        if (position := self._position()) is not None:
            self._add(self.branches[position])

    def _remove(self) -> None:
        if (position := self._position()) is not None:
            self._keep([*self.branches[:position], *self.branches[position + 1 :]])
            self._lay_out(max(0, position - 1))

    def _adopt(self) -> None:
        position, study = self._position(), self._study
        appraisal = None if position is None else self.model.appraisals[position + 1]
        if position is None or study is None or appraisal is None or appraisal.trial is None:
            return
        trial, name, menu = appraisal.trial, self.branches[position].name, negotiation_of(self._session).menu
        is_partial = trial.outcome is None
        ReasonDialog(
            self,
            self._session,
            f"Adopt {name}",
            study.labelled("\n".join([*(describe_change(study, each) for each in trial.changes), "", trial.sentence])),
            "Adopt as a partial step" if is_partial else "Adopt",
            lambda workspace, reason, watch: workspace.relax(
                trial.changes, reason=reason, menu=menu, choice=f"what-if:{name}", partial=is_partial, watch=watch
            ),
        ).open()
