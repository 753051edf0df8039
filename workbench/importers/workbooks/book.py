"""A workbook as it was read: its cells, and how they feed each other."""

from __future__ import annotations

import contextlib
import hashlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from openpyxl.formula.tokenizer import TokenizerError
from openpyxl.formula.translate import Translator, TranslatorError

from workbench.formulas.errors import quoted, suggestion
from workbench.graphs import reached
from workbench.importers.results import content_of
from workbench.importers.sheet_files.excel_files import require_xlsx
from workbench.importers.sheet_files.number_formats import shown_text
from workbench.importers.workbooks import checks, labels
from workbench.importers.workbooks.addresses import LAST_COLUMN, LAST_ROW, Area, CellRef
from workbench.importers.workbooks.problems import Progress, TranslationProblem, WorkbookError, silently
from workbench.importers.workbooks.references import FormulaSite, References
from workbench.importers.workbooks.sheets import (
    CellError,
    Constant,
    StoredStyle,
    Validation,
    WorkbookContents,
    Worksheet,
)
from workbench.importers.workbooks.syntax import OMITTED, ExcelCall, Named, Node
from workbench.importers.workbooks.syntax import Literal as Written
from workbench.importers.workbooks.xlsx import read_contents
from workbench.study.errors import StudyError

_LOOKS_UP, _COMPARES = re.compile("LOOKUP|MATCH", re.IGNORECASE), re.compile("=|<>")

Kind = Literal["input", "formula", "check", "text"]
Choice = float | str | bool


@dataclass(frozen=True, slots=True)
class WorkbookCell:
    value: float | str | bool | None
    """As Excel stored it, with an error as its text. None for a formula that was never calculated."""
    formula: str
    """With its `=`; empty for a constant."""
    shown: str
    """The value in the cell's number format."""
    kind: Kind
    """An `input` is a number or a truth value, or text that a formula reads."""
    bold: bool = False


def read_workbook(path: Path, progress: Progress = silently) -> Workbook:
    """Read an xlsx or xlsm file. Nothing in it is run. Raises WorkbookError."""
    try:
        content = content_of(path)
        require_xlsx(content, str(path))
    except StudyError as error:
        raise WorkbookError(
            path, [TranslationProblem("file", None, fault.cause, "") for fault in error.faults]
        ) from None
    return Workbook(path, hashlib.sha256(content).hexdigest(), read_contents(content, path, progress))


class Workbook:
    def __init__(self, path: Path, digest: str, contents: WorkbookContents) -> None:
        self.path, self.digest, self.contents = path, digest, contents
        self.sheets: Mapping[str, Worksheet] = contents.sheets
        self.references = References(contents)
        self._labels: dict[CellRef, str] = {}
        self._choices: dict[CellRef, tuple[Choice, ...]] = {}

    @property
    def formulas(self) -> int:
        """How many cells hold a formula."""
        return sum(len(sheet.formulas) for sheet in self.sheets.values())

    def formula_cells(self) -> Iterator[CellRef]:
        return (CellRef(sheet.name, *position) for sheet in self.sheets.values() for position in sheet.formulas)

    def cell(self, ref: CellRef) -> WorkbookCell | None:
        """None for an empty cell."""
        if (sheet := self.sheets.get(ref.sheet)) is None or ref[1:] not in sheet.values:
            return None
        value, style = self.value(ref), sheet.styles.get(ref[1:], StoredStyle())
        plain = value.code if isinstance(value, CellError) else value
        return WorkbookCell(
            plain, self.formula(ref), shown_text(plain, style.number_format), self.kind(ref), style.bold
        )

    def value(self, ref: CellRef) -> Constant:
        """What Excel stored."""
        return self.sheets[ref.sheet].values.get(ref[1:])

    def has_formula(self, ref: CellRef) -> bool:
        return ref[1:] in self.sheets[ref.sheet].formulas

    def formula(self, ref: CellRef) -> str:
        """As Excel shows it, or nothing for a constant."""
        if (formula := self.sheets[ref.sheet].formulas.get(ref[1:])) is None:
            return ""
        text, origin = f"={formula.text}", CellRef(ref.sheet, formula.row, formula.column)
        if origin != ref and not formula.array:
            with contextlib.suppress(TokenizerError, TranslatorError):
                text = Translator(text, origin.address).translate_formula(ref.address)
        return text.replace("_xlfn.", "").replace("_xlws.", "").replace("_xlpm.", "")

    def kind(self, ref: CellRef) -> Kind:
        if formula := self.references.formula(ref):
            unread_test = checks.is_test(formula[0]) and not self.dependents(ref)
            return "check" if unread_test or checks.is_check(formula[0]) else "formula"
        return "text" if isinstance(self.value(ref), str | CellError) and ref not in self._readers[0] else "input"

    def ref(self, text: str) -> CellRef:
        """The cell that an address or a defined name stands for. Raises WorkbookError."""
        try:
            ref = CellRef.parse(text.strip())
            if ref.row > LAST_ROW or ref.column > LAST_COLUMN:
                raise ValueError(text)
        except ValueError:
            named = {name.lower(): cell for cell, name in self.defined_names.items()}
            if cell := named.get(text.strip().lower()):
                return cell
            cause, remedy = f"{quoted(text)} is not a cell or a cell's name.", "Write it as in 'My sheet'!B9."
        else:
            used = [sheet for sheet in self.sheets.values() if sheet.values]
            if sheet := self.contents.sheet(ref.sheet) if ref.sheet or len(used) != 1 else used[0]:
                return ref._replace(sheet=sheet.name)
            cause = f"There is no sheet {quoted(ref.sheet)}." if ref.sheet else f"{quoted(text)} names no sheet."
            remedy = suggestion(ref.sheet, self.sheets).strip() or f"It has {', '.join(map(quoted, self.sheets))}."
        raise WorkbookError(self.path, [TranslationProblem("role", None, cause, remedy)])

    def precedents(self, ref: CellRef, *, deep: bool = False) -> frozenset[CellRef]:
        """The filled cells that feed this one: directly, or if `deep` through any others."""
        seen: set[Area] = set()

        def read_by(cell: CellRef) -> list[CellRef]:
            areas = [area for area in self.references.reads(cell).areas if area not in seen]
            seen.update(areas)
            return [read for area in areas for read in self.references.filled(area)]

        return frozenset(reached(read_by(ref), read_by) if deep else read_by(ref))

    def dependents(self, ref: CellRef) -> frozenset[CellRef]:
        """The formulas that this cell feeds directly."""
        by_cell, by_area = self._readers
        areas = by_area.get((ref.sheet, ref.column), {}).items()
        return frozenset(by_cell.get(ref, ())).union(*(cells for area, cells in areas if area.holds(ref)))

    def label(self, ref: CellRef) -> str:
        """What the neighbouring text calls the cell, or nothing."""
        if ref not in self._labels:
            self._labels[ref] = labels.label_of(self.sheets[ref.sheet], ref.row, ref.column)
        return self._labels[ref]

    def unit(self, ref: CellRef) -> str:
        """The unit written beside the cell, for display only."""
        return labels.unit_of(self.sheets[ref.sheet], ref.row, ref.column)

    def owner(self, ref: CellRef) -> str:
        """Whom the Owner column of the cell's table names, or nothing."""
        return labels.owner_beside(self.sheets[ref.sheet], ref.row, ref.column)

    def validation(self, ref: CellRef) -> tuple[Validation, FormulaSite] | None:
        """The rule for what may be typed in the cell, and where to read its formulas."""
        for rule in self.sheets[ref.sheet].validations:
            if any(area.holds(ref) for area in rule.areas):
                return rule, FormulaSite(ref, ref.row - rule.areas[0].top, ref.column - rule.areas[0].left)
        return None

    def choices(self, ref: CellRef) -> tuple[Choice, ...]:
        """What the cell could be, from its drop-down list or the keys of the look-ups that it feeds."""
        if isinstance(self.value(ref), bool):
            return (False, True)
        if ref not in self._choices:
            self._choices[ref] = self._listed(ref) or self.keys(ref) or self._compared_words(ref)
        return self._choices[ref]

    def keys(self, ref: CellRef) -> tuple[Choice, ...]:
        """The keys that every exact look-up of this cell's value has."""
        lists = [
            self._keys_in(area)
            for call, site in self._uses(ref, _LOOKS_UP)
            if (area := self._searched(call, site, ref))
        ]
        of_type = (
            [key for key in lists[0] if self.value(ref) is None or type(key) is type(self.value(ref))] if lists else []
        )
        folded = [{str(key).casefold() for key in keys} for keys in lists]
        return tuple(key for key in of_type if all(str(key).casefold() in keys for keys in folded))

    @cached_property
    def defined_names(self) -> dict[CellRef, str]:
        """The workbook's own names for single cells."""
        found: dict[CellRef, str] = {}
        for (scope, lower), (name, _) in self.contents.names.items():
            site = FormulaSite(CellRef(scope or next(iter(self.sheets), ""), 1, 1))
            if not lower.startswith(("_xl", "solver_")) and (cell := self.references.cell(Named("", lower), site)):
                found.setdefault(cell, name)
        return found

    def _listed(self, ref: CellRef) -> tuple[Choice, ...]:
        if not (found := self.validation(ref)) or found[0].kind != "list":
            return ()
        tree = self.references.tree(found[0].first)
        if isinstance(tree, Written):
            return tuple(dict.fromkeys(_typed(item.strip()) for item in str(tree.value).split(",") if item.strip()))
        return self._keys_in(area) if (area := self.references.area(tree, found[1])) else ()

    def _keys_in(self, area: Area) -> tuple[Choice, ...]:
        """Without the heading that a whole column starts with."""
        cells = self.references.filled(area)
        if area.bottom == LAST_ROW and cells and self.value(cells[0]) is not None:
            beside = [self.value(cell._replace(column=cell.column + 1)) for cell in cells[:2]]
            cells = cells[1:] if isinstance(beside[0], str) and isinstance(beside[-1], float) else cells
        values = [self.value(cell) for cell in cells]
        return tuple(dict.fromkeys(value for value in values if isinstance(value, Choice) and value != ""))

    def _compared_words(self, ref: CellRef) -> tuple[Choice, ...]:
        words = {own.casefold(): own} if isinstance(own := self.value(ref), str) else {}
        for call, site in self._uses(ref, _COMPARES) if words else ():
            if call.function in ("=", "<>") and any(self.references.cell(a, site) == ref for a in call.arguments):
                for text in filter(None, map(checks.words_of, call.arguments)):
                    words.setdefault(text.casefold(), text)
        return tuple(words.values()) if len(words) > 1 else ()

    def _uses(self, ref: CellRef, sign: re.Pattern[str]) -> Iterator[tuple[ExcelCall, FormulaSite]]:
        """The calls in those formulas that read the cell and have this in their text."""
        for reader in self._readers[0].get(ref, ()):
            if not sign.search(self.sheets[reader.sheet].formulas[reader[1:]].text):
                continue
            for node, site in self.references.nodes(*formula) if (formula := self.references.formula(reader)) else ():
                if isinstance(node, ExcelCall):
                    yield node, site

    def _searched(self, call: ExcelCall, site: FormulaSite, key: CellRef) -> Area | None:
        """Where a look-up seeks the key. A number counts only in an exact look-up: others take any number."""
        mode_at = {"VLOOKUP": 3, "HLOOKUP": 3, "MATCH": 2, "XLOOKUP": 4, "XMATCH": 2, "LOOKUP": 3}.get(call.function)
        if not mode_at or len(call.arguments) < 2 or self.references.cell(call.arguments[0], site) != key:
            return None
        exact = _is_zero(call.arguments[mode_at]) if call.arguments[mode_at:] else call.function.startswith("X")
        if not (area := self.references.area(call.arguments[1], site)) or not (
            exact or isinstance(self.value(key), str)
        ):
            return None
        across = call.function == "HLOOKUP" or (call.function != "VLOOKUP" and area.width > area.height)
        return area._replace(bottom=area.top) if across else area._replace(right=area.left)

    @cached_property
    def _readers(self) -> tuple[dict[CellRef, list[CellRef]], dict[tuple[str, int], dict[Area, list[CellRef]]]]:
        """The formulas that read each single cell, and by sheet and column, those that read each larger area."""
        by_cell: dict[CellRef, list[CellRef]] = {}
        areas: dict[Area, list[CellRef]] = {}
        for cell in self.formula_cells():
            for area in self.references.reads(cell).areas:
                if area.top == area.bottom and area.left == area.right:
                    by_cell.setdefault(area.first, []).append(cell)
                else:
                    areas.setdefault(area, []).append(cell)
        by_area: dict[tuple[str, int], dict[Area, list[CellRef]]] = {}
        for area, cells in areas.items():
            for column in range(area.left, min(area.right, self.sheets[area.sheet].columns) + 1):
                by_area.setdefault((area.sheet, column), {})[area] = cells
        return by_cell, by_area


def _is_zero(node: Node) -> bool:
    return node is OMITTED or node == Written(0.0) or node == ExcelCall("FALSE", ())


def _typed(text: str) -> Choice:
    """What Excel makes of an item picked from a list."""
    if text.upper() in ("TRUE", "FALSE"):
        return text.upper() == "TRUE"
    with contextlib.suppress(ValueError):
        if text[-1] in "0123456789.%" and "_" not in text:
            return float(text[:-1]) / 100 if text.endswith("%") else float(text)
    return text
