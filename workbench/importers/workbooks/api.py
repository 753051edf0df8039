"""The steps from a workbook to a study and back. Each raises WorkbookError."""

from workbench.importers.workbooks.addresses import Area, CellRef
from workbench.importers.workbooks.book import Cell, Workbook, read_workbook
from workbench.importers.workbooks.guesses import guess_negotiable, guess_varied
from workbench.importers.workbooks.problems import Problem, Progress, WorkbookError
from workbench.importers.workbooks.records import cell_values, roles_of, still_failing, workbook_of
from workbench.importers.workbooks.results import Change, Compared, Origin, Translation, Update
from workbench.importers.workbooks.roles import Negotiable, Objective, Required, Roles, Varied
from workbench.importers.workbooks.sheets import Sheet
from workbench.importers.workbooks.suggestions import checks_in, suggest_roles
from workbench.importers.workbooks.translation import translate
from workbench.importers.workbooks.updating import roles_in, update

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
    "checks_in",
    "guess_negotiable",
    "guess_varied",
    "read_workbook",
    "roles_in",
    "roles_of",
    "still_failing",
    "suggest_roles",
    "translate",
    "update",
    "workbook_of",
]
