"""Author mode's pages, in their order."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from workbench.gui.author.detail_pages import CataloguesPage, TablesPage, TasksPage
from workbench.gui.author.libraries_page import LibrariesPage
from workbench.gui.author.session import AuthorSession
from workbench.gui.author.sheet_page import ConstraintsPage, FormulaPage, Page, ParametersPage, SheetPage
from workbench.gui.author.source_page import SourcePage
from workbench.gui.author.study_page import StudyPage
from workbench.gui.author.tests_page import TestsPage
from workbench.study.editing.layouts import SHEETS

SOURCE = "source"


@dataclass(frozen=True, slots=True)
class PageKind:
    id: str
    """The section that it edits, if it is one."""
    title: str
    icon: str
    hint: str
    factory: Callable[..., Page] = SheetPage
    opens_group: bool = False

    def build(self, author: AuthorSession) -> Page:
        sheet = [SHEETS[self.id]] if self.id in SHEETS else []
        return self.factory(author, *sheet, self.title, self.hint)


PAGES = (
    PageKind("study", "Study", "file", "The problem in plain words, and what makes a design good.", StudyPage),
    PageKind(
        "parameters",
        "Parameters",
        "pin",
        "Given values. One with a Min and a Max can be negotiated.",
        ParametersPage,
        opens_group=True,
    ),
    PageKind("variables", "Variables", "design", "What the design chooses. Right-click one to have it worked out."),
    PageKind("unknowns", "Unknowns", "unknown", "What physics decides: each is solved from its equation.", FormulaPage),
    PageKind("derived", "Derived", "formula", "Values worked out from the others.", FormulaPage),
    PageKind("constraints", "Constraints", "shield", "What a design must meet.", ConstraintsPage),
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
    PageKind("functions", "Functions", "function", "Formulas to use again, named as in area(d).", FormulaPage),
    PageKind(
        "tables", "Tables", "plot", "Curves and maps that formulas read, as in efficiency(speed, flow).", TablesPage
    ),
    PageKind("catalogues", "Catalogues", "table", "Choices with attributes, read as material.density.", CataloguesPage),
    PageKind("include", "Libraries", "book", "Shared files whose entries join this study's.", LibrariesPage),
    PageKind(
        "tasks",
        "Tasks",
        "graph",
        "Drag a name to another task or to empty space. Drag from a task's dot to make another wait for it.",
        TasksPage,
        opens_group=True,
    ),
    PageKind("examples", "Tests", "check", "Designs that must pass or fail. Capture them on the plot.", TestsPage),
    PageKind(SOURCE, "File text", "edit", "The file as it will be saved. No other page needs it.", SourcePage),
)


def page_of(section: str) -> str:
    """The page on which a section of the file is edited."""
    if section in ("objective", "cost"):
        return "study"
    return section if any(kind.id == section for kind in PAGES) else SOURCE
