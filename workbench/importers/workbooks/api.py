"""The steps from a workbook to a study and back. Each raises WorkbookError."""

from __future__ import annotations

from pathlib import Path

from workbench.importers.workbooks.addresses import Area, CellRef
from workbench.importers.workbooks.book import Cell, Workbook, read_workbook
from workbench.importers.workbooks.problems import Problem, Progress, WorkbookError, silently
from workbench.importers.workbooks.results import Change, Compared, Origin, Translation, Update
from workbench.importers.workbooks.roles import Negotiable, Objective, Required, Roles, Varied
from workbench.importers.workbooks.sheets import Sheet
from workbench.study.model import Design, Study

__all__ = [
    "Area",
    "Cell",
    "CellRef",
    "Change",
    "Compared",
    "Negotiable",
    "Objective",
    "Origin",
    "Problem",
    "Progress",
    "Required",
    "Roles",
    "Sheet",
    "Translation",
    "Update",
    "Varied",
    "Workbook",
    "WorkbookError",
    "cell_values",
    "read_workbook",
    "roles_of",
    "suggest_roles",
    "translate",
    "update",
    "workbook_of",
]


def suggest_roles(workbook: Workbook) -> Roles:
    raise NotImplementedError


def translate(
    workbook: Workbook, roles: Roles, progress: Progress = silently, *, path: Path | None = None
) -> Translation:
    raise NotImplementedError


def roles_of(study: Study) -> Roles:
    raise NotImplementedError


def workbook_of(study: Study) -> Origin | None:
    raise NotImplementedError


def update(
    study_text: str,
    workbook: Workbook,
    progress: Progress = silently,
    *,
    path: Path | None = None,
    roles: Roles | None = None,
) -> Update:
    raise NotImplementedError


def cell_values(study: Study, design: Design) -> dict[CellRef, float | str | bool]:
    raise NotImplementedError
