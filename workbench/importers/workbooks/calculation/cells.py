"""Work out the cells that some requirements rest on, each after those that it reads."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence

from workbench.importers.workbooks.addresses import Area, CellRef
from workbench.importers.workbooks.calculation import results, terms, values
from workbench.importers.workbooks.calculation.evaluation import FormulaEvaluation
from workbench.importers.workbooks.calculation.ranges import CellRange
from workbench.importers.workbooks.calculation.terms import Operation
from workbench.importers.workbooks.calculation.values import Untranslatable, Value, ValueBlock, is_live, leaves, text_of
from workbench.importers.workbooks.problems import FREEZE, Progress, TranslationProblem, disagreement
from workbench.importers.workbooks.references import ROAMING, FormulaSite, References
from workbench.importers.workbooks.sheets import CellError, Constant
from workbench.importers.workbooks.syntax import ExcelCall

_Node = CellRef | Area
_MOST_PROBLEMS = 20


class Failed(Exception):
    """A cell that was read could not be translated."""

    def __init__(self, problems: Sequence[TranslationProblem]) -> None:
        self.problems = tuple(problems)


class _Needs(Exception):
    """These cells must be worked out first. Chains are too long for recursion, so the reader starts again."""

    def __init__(self, cells: Sequence[CellRef]) -> None:
        self.cells = cells


class Calculation:
    """A formula that no open input reaches is *held*: it keeps the value that Excel stored, whatever it calls."""

    def __init__(
        self, references: References, inputs: Mapping[CellRef, Value], frozen: frozenset[CellRef], progress: Progress
    ) -> None:
        self.references, self._sheets = references, references.contents.sheets
        self.extent = (
            max([sheet.rows for sheet in self._sheets.values()] + [cell.row for cell in inputs]),
            max([sheet.columns for sheet in self._sheets.values()] + [cell.column for cell in inputs]),
        )
        self.values: dict[CellRef, Value] = dict(inputs)
        self.equations: dict[CellRef, Operation] = {}
        """For each cell at which a circular reference was cut, what its formula gives."""
        self.numbers: dict[CellRef, Operation] = {}
        """For each live formula that is a number for some designs and not for others, that number."""
        self.held: set[CellRef] = set()
        self.sums: dict[Area, Operation] = {}
        self._frozen, self._progress = frozen, progress
        self._inputs = set(inputs)
        self._empty_inputs = [cell for cell in inputs if cell[1:] not in self._sheets[cell.sheet].values]
        self._reads: dict[_Node, list[_Node]] = {cell: [] for cell in inputs}
        self._suspect: set[_Node] = set(inputs)
        self._live: set[_Node] = set(inputs)
        self._done: set[_Node] = set(inputs)
        self._started: set[CellRef] = set()
        self.failures: dict[CellRef, tuple[TranslationProblem, ...]] = {}
        self._arrays: dict[CellRef, Value] = {}

    def value(self, cell: CellRef) -> Value:
        """Raises Failed."""
        self._settle([cell])
        return self.read(cell)

    def seek(self, cells: Sequence[CellRef]) -> None:
        """Cut circular references at these cells, before anything else is worked out."""
        for cell in cells:
            self._cut(cell)
        self._settle(cells)

    def formula(self, text: str, cell: CellRef) -> Value:
        """The value of a formula that is in no cell, as if it were on this one's sheet. Raises Failed."""
        while True:
            try:
                return values.first(FormulaEvaluation(self, FormulaSite(cell)).single(self.references.tree(text)))
            except _Needs as needs:
                self._settle(needs.cells)
            except Untranslatable as error:
                raise Failed(
                    [TranslationProblem("role", cell, f"Its limit is ={text}. {error}.", "Give another.")]
                ) from None

    def read(self, cell: CellRef) -> Value:
        if cell in self.values:
            return self.values[cell]
        sheet = self._sheets[cell.sheet]
        if cell[1:] in sheet.formulas:
            if cell in self.failures:
                raise Failed(self.failures[cell])
            if cell in self._started:
                return self._cut(cell)
            if self._is_pending(cell):
                raise _Needs([cell])
            self.held.add(cell)
        elif cell[1:] not in sheet.values:
            return None
        return self._keep(cell, sheet.values[cell[1:]])

    def filled(self, area: Area) -> list[CellRef]:
        cells, further = self.references.filled(area), [cell for cell in self._empty_inputs if area.holds(cell)]
        return sorted([*cells, *further]) if further else cells

    def prepare(self, cells: Sequence[CellRef]) -> None:
        if pending := [cell for cell in cells if cell not in self.values and self._is_pending(cell)]:
            raise _Needs(pending)

    def behind_held(self) -> set[CellRef]:
        """The cells that some held value rests on."""
        seen: set[_Node] = set()
        found: set[CellRef] = set()
        waiting = list(self.held)
        while waiting:
            for area in self.references.reads(waiting.pop()).areas:
                if area not in seen:
                    seen.add(area)
                    fresh = [cell for cell in self.references.filled(area) if cell not in found]
                    found.update(fresh)
                    waiting += fresh
        return found

    def _is_pending(self, cell: CellRef) -> bool:
        if cell in self._done or cell in self._started or cell[1:] not in self._sheets[cell.sheet].formulas:
            return False
        return cell not in self._reads or cell in self._suspect

    def _keep(self, cell: CellRef, constant: Constant) -> Value:
        value = Operation("cell", data=cell, fixed=constant) if isinstance(constant, float) else constant
        self.values[cell] = value
        return value

    def _cut(self, cell: CellRef) -> Value:
        if self.references.contents.iteration is None:
            cause = "It depends on itself, and the workbook does not allow iteration."
            remedy = "Enable iterative calculation in Excel's options, or break the circle."
            raise Failed([TranslationProblem("untranslatable", cell, cause, remedy)])
        self.values[cell] = unknown = terms.built("cell", (Operation("variable"),), cell)
        return unknown

    def _survey(self, start: CellRef) -> list[_Node]:
        """The formulas and ranges behind a cell that may need working out, each after those that it reads."""
        order: list[_Node] = []
        readers: dict[_Node, list[_Node]] = {}
        suspects: list[_Node] = []
        waiting: list[tuple[_Node, bool]] = [(start, False)]
        while waiting:
            node, expanded = waiting.pop()
            if expanded:
                order.append(node)
            elif node not in self._reads:
                reads = self._reads[node] = self._read_by(node)
                if isinstance(node, CellRef) and self._is_suspect(node):
                    suspects.append(node)
                waiting.append((node, True))
                for read in reads:
                    if read in self._suspect:
                        suspects.append(node)
                    else:
                        readers.setdefault(read, []).append(node)
                        waiting.append((read, False))
                if not len(self._reads) % 2000:
                    self._progress("Following the formulas", 0)
        while suspects:
            if (node := suspects.pop()) not in self._suspect:
                self._suspect.add(node)
                suspects += readers.get(node, ())
        return [node for node in order if node in self._suspect]

    def _is_suspect(self, cell: CellRef) -> bool:
        uncalculated = self._sheets[cell.sheet].values.get(cell[1:]) is None
        return cell not in self._frozen and (uncalculated or cell in self.values or self.references.reads(cell).roaming)

    def _read_by(self, node: _Node) -> list[_Node]:
        """Constants are left out."""
        if isinstance(node, Area):
            formulas = self._sheets[node.sheet].formulas
            return [cell for cell in self.filled(node) if cell[1:] in formulas or cell in self._inputs]
        found: list[_Node] = []
        for area in () if node in self._frozen else self.references.reads(node).areas:
            if area.top != area.bottom or area.left != area.right:
                found.append(area)
            elif (area.top, area.left) in self._sheets[area.sheet].formulas or area.first in self._inputs:
                found.append(area.first)
        return found

    def _settle(self, cells: Iterable[CellRef]) -> None:
        waiting: list[_Node] = [cell for cell in cells if self._is_pending(cell)]
        while waiting:
            node = waiting[-1]
            if node in self._done or (node in self._reads and node not in self._suspect):
                waiting.pop()
            elif isinstance(node, Area):
                if self._reaches_live(node):
                    self._live.add(node)
                self._done.add(node)
            elif node not in self._reads:
                waiting += [each for each in reversed(self._survey(node)) if each not in self._started]
            else:
                self._started.add(node)
                try:
                    self._work_out(node)
                except _Needs as needs:
                    waiting += reversed(needs.cells)
                    continue
                self._started.remove(node)
                self._done.add(node)
                if not len(self._done) % 200:
                    self._progress("Translating the formulas", len(self._done) / len(self._suspect))

    def _reaches_live(self, node: _Node) -> bool:
        return any(r in self._live or (r in self._suspect and r not in self._done) for r in self._reads[node])

    def _work_out(self, cell: CellRef) -> None:
        stored = self._sheets[cell.sheet].values[cell[1:]]
        try:
            if stored is not None and not (
                cell in self.values or self._reaches_live(cell) or self._roams_to_live(cell)
            ):
                value: Value = stored
            else:
                value = results.finished(self._evaluated(cell))
            if cell in self.values:
                self.equations[cell] = values.number(value)
            elif not is_live(value):
                return self._hold(cell, values.settled(value), stored)
            else:
                self.values[cell], number = results.named(value, cell)
                if number:
                    self.numbers[cell] = number
        except Failed as failed:
            self._fail(cell, failed.problems)
        except (Untranslatable, RecursionError) as error:
            cause = f"{error}." if isinstance(error, Untranslatable) else "Its formula is nested too deeply."
            remedy = (
                FREEZE if stored is not None else "Calculate and save the workbook, so that the cell can be frozen."
            )
            self._fail(cell, (TranslationProblem("untranslatable", cell, cause, remedy),))
        self._live.add(cell)
        return None

    def _fail(self, cell: CellRef, problems: Sequence[TranslationProblem]) -> None:
        """The other cells that it reads may have failed too, and a person should see all at once."""
        reads = [
            each for read in self._reads[cell] for each in (self._reads[read] if isinstance(read, Area) else [read])
        ]
        others = (problem for read in reads if isinstance(read, CellRef) for problem in self.failures.get(read, ()))
        self.failures[cell] = tuple(dict.fromkeys((*problems, *others)))[:_MOST_PROBLEMS]
        self.values.pop(cell, None)

    def _hold(self, cell: CellRef, value: Value, stored: Constant) -> None:
        assert isinstance(value, Constant)
        if stored is not None and not _agree(value, stored):
            shown = [each.code if isinstance(each, CellError) else text_of(each) for each in (value, stored)]
            raise Failed([disagreement(cell, *shown)])
        self.held.add(cell)
        self._keep(cell, value if stored is None else stored)

    def _evaluated(self, cell: CellRef) -> Value:
        formula = self.references.formula(cell)
        assert formula
        tree, site = formula
        if not self._sheets[cell.sheet].formulas[cell[1:]].array:
            return values.first(FormulaEvaluation(self, site).single(tree))
        if site.cell not in self._arrays:
            self._arrays[site.cell] = FormulaEvaluation(self, site, array=True).single(tree)
        if not isinstance(whole := self._arrays[site.cell], ValueBlock):
            return whole
        row, column = (
            (cell.row - site.cell.row) * (whole.height > 1),
            (cell.column - site.cell.column) * (whole.width > 1),
        )
        return whole.at(row, column) if row < whole.height and column < whole.width else values.NA

    def _roams_to_live(self, cell: CellRef) -> bool:
        """Whether an OFFSET or the like may land on a live cell."""
        formula = self.references.formula(cell)
        if not formula or not self.references.reads(cell).roaming:
            return False
        for node, site in self.references.nodes(*formula):
            if isinstance(node, ExcelCall) and node.function in ("SUMIF", "AVERAGEIF"):
                return True
            if isinstance(node, ExcelCall) and node.function in ROAMING:
                try:
                    landed = FormulaEvaluation(self, site).value(node)
                except Untranslatable:
                    return True
                for target in leaves(landed):
                    held = [value for _, _, value in target.filled()] if isinstance(target, CellRange) else None
                    if held is None or any(map(is_live, held)):
                        return True
                    terms.bake(*(value for value in held if isinstance(value, Operation)))
        return False


def _agree(value: Constant, stored: Constant) -> bool:
    if isinstance(value, float | bool) and isinstance(stored, float | bool):
        return math.isclose(value, stored, rel_tol=1e-9, abs_tol=1e-12)
    return value == stored or (isinstance(value, CellError) and isinstance(stored, CellError))
