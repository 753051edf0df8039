"""What translating a workbook gives, and what updating a study from it gives."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from workbench.importers.workbooks.addresses import CellRef
from workbench.importers.workbooks.roles import Roles
from workbench.study.errors import Fault
from workbench.study.model import Study


@dataclass(frozen=True, slots=True)
class Compared:
    """A translated cell's value beside Excel's, which is None if the file stores none."""

    cell: CellRef
    name: str
    value: float | str | bool | None
    """None where the formula is undefined, as it is where Excel shows an error."""
    excel: float | str | bool | None


@dataclass(frozen=True, slots=True)
class Translation:
    text: str
    """The study's file."""
    study: Study
    """As it was read back from `text`."""
    names: Mapping[CellRef, str]
    """Each cell's name in the study: a parameter, variable, unknown or derived value, or for a check a constraint."""
    compared: tuple[Compared, ...]
    """The live formulas, each after those that it reads. All agree."""
    remarks: tuple[str, ...]
    """What was assumed or guessed, for a person to review."""


@dataclass(frozen=True, slots=True)
class WorkbookChange:
    kind: Literal["value", "formula", "label", "data", "moved", "added", "removed"]
    name: str
    cell: CellRef | None
    """Where it is now; None if it is gone."""
    before: str = ""
    after: str = ""

    def __str__(self) -> str:
        subject = f"{self.name} ({self.cell})" if self.cell else self.name
        match self.kind:
            case "moved":
                return f"{self.name} moved from {self.before} to {self.after}."
            case "data":
                return f"The data of {subject} changed."
            case "added" | "removed":
                return f"{subject} was {self.kind}."
        return f"The {self.kind} of {subject} changed from {self.before} to {self.after}."


@dataclass(frozen=True, slots=True)
class Update:
    translation: Translation
    """Its text replaces the study's."""
    roles: Roles
    """At the cells where they are now."""
    changes: tuple[WorkbookChange, ...]
    faults: tuple[Fault, ...] = ()
    """Those that the study had before, and still has."""

    @property
    def text(self) -> str:
        return self.translation.text


@dataclass(frozen=True, slots=True)
class Origin:
    """The workbook that a study was derived from."""

    path: Path
    state: Literal["same", "changed", "missing"]
