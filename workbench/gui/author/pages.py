"""Author mode's pages, in their order."""

from __future__ import annotations

from dataclasses import dataclass
from pkgutil import resolve_name

from workbench.editing.spreadsheets.layouts import SHEETS
from workbench.gui.author.editors.sheet_page import AuthorPage
from workbench.gui.author.session import AuthorSession

SOURCE = "source"


@dataclass(frozen=True, slots=True)
class PageKind:
    id: str
    """The section that it edits, if it is one."""
    title: str
    icon: str
    hint: str
    factory: str = "sheet_page:SheetPage"
    """Its module in `editors` and its class, which are imported when the page is first turned to."""
    opens_group: bool = False

    def build(self, author: AuthorSession) -> AuthorPage:
        sheet = [SHEETS[self.id]] if self.id in SHEETS else []
        page: AuthorPage = resolve_name(f"{__package__}.editors.{self.factory}")(author, *sheet, self.title, self.hint)
        return page


PAGES = (
    PageKind(
        "study", "Study", "file", "The problem in plain words, and what makes a design good.", "study_page:StudyPage"
    ),
    PageKind(
        "parameters",
        "Parameters",
        "pin",
        "Given values. One with a Min and a Max can be negotiated.",
        "sheet_page:ParametersPage",
        opens_group=True,
    ),
    PageKind("variables", "Variables", "design", "What the design chooses. Right-click one to have it worked out."),
    PageKind(
        "unknowns",
        "Unknowns",
        "unknown",
        "What physics decides: each is solved from its equation.",
        "sheet_page:FormulaPage",
    ),
    PageKind("derived", "Derived", "formula", "Values worked out from the others.", "sheet_page:FormulaPage"),
    PageKind("constraints", "Constraints", "shield", "What a design must meet.", "sheet_page:ConstraintsPage"),
    PageKind(
        "unchecked",
        "Unchecked",
        "comment",
        "In words alone, so outside the verdict. Right-click one to give it a condition.",
    ),
    PageKind(
        "cases", "Cases", "branch", "Operating conditions. Constraints must hold in each, and in the nominal one."
    ),
    PageKind(
        "sets",
        "Sets",
        "set",
        "Repeated parts. A row named length[run] or loss[r in run] stands for each member of run.",
        opens_group=True,
    ),
    PageKind(
        "functions", "Functions", "function", "Formulas to use again, named as in area(d).", "sheet_page:FormulaPage"
    ),
    PageKind(
        "tables",
        "Tables",
        "plot",
        "Curves and maps that formulas read, as in efficiency(speed, flow).",
        "detail_pages:TablesPage",
    ),
    PageKind(
        "catalogues",
        "Catalogues",
        "table",
        "Choices with attributes, read as material.density.",
        "detail_pages:CataloguesPage",
    ),
    PageKind(
        "include", "Libraries", "book", "Shared files whose entries join this study's.", "libraries_page:LibrariesPage"
    ),
    PageKind(
        "tasks",
        "Tasks",
        "graph",
        "Drag a name to another task or to empty space. Drag from a task's dot to make another wait for it.",
        "detail_pages:TasksPage",
        opens_group=True,
    ),
    PageKind(
        "examples",
        "Tests",
        "check",
        "Designs that must pass or fail. Capture them on the plot.",
        "tests_page:TestsPage",
    ),
    PageKind(
        SOURCE, "File text", "edit", "The file as it will be saved. No other page needs it.", "source_page:SourcePage"
    ),
)


def page_of(section: str) -> str:
    """The page on which a section of the file is edited."""
    if section in ("objective", "cost"):
        return "study"
    return section if any(kind.id == section for kind in PAGES) else SOURCE
