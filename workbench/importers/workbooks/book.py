"""A workbook as it was read: its sheets and cells, and how they feed each other."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from workbench.importers.workbooks.addresses import Area, CellRef

Kind = Literal["input", "formula", "check", "text"]


@dataclass(frozen=True, slots=True)
class Cell:
    value: float | str | bool | None
    """As Excel stored it, with an error as its text. None for a formula that was never calculated."""
    formula: str
    """With its `=`; empty for a constant."""
    shown: str
    """The value in the cell's number format."""
    kind: Kind
    """An `input` is a number or a truth value, or text that a formula reads."""
    bold: bool = False


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: int
    columns: int
    """The extent of the filled cells."""
    widths: Mapping[int, float] = field(default_factory=dict)
    """Of the columns that have their own, in characters."""
    merged: tuple[Area, ...] = ()
    hidden: bool = False


@dataclass(frozen=True)
class Workbook:
    path: Path
    digest: str
    sheets: Mapping[str, Sheet]

    def cell(self, ref: CellRef) -> Cell | None:
        """None for an empty cell."""
        raise NotImplementedError

    def ref(self, text: str) -> CellRef:
        """The cell that an address or a defined name stands for. Raises WorkbookError."""
        raise NotImplementedError

    def precedents(self, ref: CellRef, *, deep: bool = False) -> frozenset[CellRef]:
        """The filled cells that feed this one: directly, or if `deep` through any others."""
        raise NotImplementedError

    def dependents(self, ref: CellRef, *, deep: bool = False) -> frozenset[CellRef]:
        """The formulas that this cell feeds: directly, or if `deep` through any others."""
        raise NotImplementedError

    def label(self, ref: CellRef) -> str:
        """What the neighbouring text calls the cell, or nothing."""
        raise NotImplementedError

    def unit(self, ref: CellRef) -> str:
        """The unit written beside the cell, for display only."""
        raise NotImplementedError

    def choices(self, ref: CellRef) -> tuple[float | str | bool, ...]:
        """What the cell could be, from its drop-down list or the keys of the look-ups that it feeds."""
        raise NotImplementedError
