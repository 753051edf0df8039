"""The steps from a workbook to a study and back. Each raises WorkbookError."""

from workbench.importers.workbooks.addresses import Area, CellRef
from workbench.importers.workbooks.book import Workbook, WorkbookCell, read_workbook
from workbench.importers.workbooks.guesses import guess_negotiable, guess_varied
from workbench.importers.workbooks.problems import Progress, TranslationProblem, WorkbookError
from workbench.importers.workbooks.records import cell_values, roles_of, still_failing, workbook_of
from workbench.importers.workbooks.results import Compared, Origin, Translation, Update, WorkbookChange
from workbench.importers.workbooks.roles import NegotiableCell, ObjectiveCell, RequiredCell, Roles, VariedCell
from workbench.importers.workbooks.sheets import Worksheet
from workbench.importers.workbooks.suggestions import checks_in, suggest_roles
from workbench.importers.workbooks.translation import translate
from workbench.importers.workbooks.updating import roles_in, update

__all__ = [
    "Area",
    "CellRef",
    "Compared",
    "NegotiableCell",
    "ObjectiveCell",
    "Origin",
    "Progress",
    "RequiredCell",
    "Roles",
    "Translation",
    "TranslationProblem",
    "Update",
    "VariedCell",
    "Workbook",
    "WorkbookCell",
    "WorkbookChange",
    "WorkbookError",
    "Worksheet",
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
