"""What stops an import, by cell, cause and remedy."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from workbench.importers.workbooks.addresses import CellRef
from workbench.study.errors import Fault, StudyError

Progress = Callable[[str, float], None]
"""Told the stage in words and the share of it that is done. It cancels the work by raising."""

FREEZE = "Rewrite it in the workbook, or freeze it at its value."
ProblemKind = Literal["file", "untranslatable", "disagreement", "range", "role", "check", "incomplete"]


@dataclass(frozen=True, slots=True)
class TranslationProblem:
    """`untranslatable` and `disagreement` are ended by freezing `cell`, and `range` by giving it one.

    `check` is ended by naming the text that is a pass.
    `incomplete` means that nothing is varied yet, or nothing required.
    """

    kind: ProblemKind
    cell: CellRef | None
    cause: str
    remedy: str

    def __str__(self) -> str:
        return f"{f'{self.cell}: ' if self.cell else ''}{self.cause} {self.remedy}".strip()


class WorkbookError(StudyError):
    """A workbook cannot be read, or cannot be translated with these roles."""

    def __init__(self, file: object, problems: Iterable[TranslationProblem]) -> None:
        self.file, self.problems = file, tuple(problems)
        super().__init__(Fault(str(file), 0, "", str(problem)) for problem in self.problems)


def disagreement(cell: CellRef, ours: str, excels: str) -> TranslationProblem:
    remedy = "Recalculate and save the workbook. If they still differ, freeze the cell at Excel's value."
    return TranslationProblem(
        "disagreement", cell, f"Translated, it gives {ours}, but the workbook stores {excels}.", remedy
    )


def silently(stage: str, share: float) -> None:
    """The progress of work that nobody watches."""
