"""Evaluate a translated study at the workbook's own inputs, as a verdict would, and compare it with Excel."""

from __future__ import annotations

import math
from collections.abc import Mapping
from fractions import Fraction

import numpy as np

from workbench.formulas import tree
from workbench.formulas.floats import arrays
from workbench.formulas.rigorous import reals
from workbench.formulas.rigorous.exact import Evaluator, Point, Undefined, Unresolved
from workbench.formulas.tree import Expression, Name, Number
from workbench.importers.workbooks.addresses import CellRef
from workbench.importers.workbooks.book import Workbook
from workbench.importers.workbooks.calculation.values import text_of
from workbench.importers.workbooks.checks import is_pass
from workbench.importers.workbooks.entries import Entries, place_among
from workbench.importers.workbooks.model import WorkbookModel, pass_text, present_number
from workbench.importers.workbooks.problems import Progress, TranslationProblem, disagreement
from workbench.importers.workbooks.results import Compared
from workbench.importers.workbooks.roles import Roles
from workbench.importers.workbooks.sheets import CellError, Constant
from workbench.importers.workbooks.spelling import number_text
from workbench.study.model import Study
from workbench.study.problem import Flattener, Scenario

_NUDGES = (1, 1 - 1e-14, 1 + 1e-14)
_TOLERANCE = 1e-9
_CANCELLED = 1e-12
"""Excel's rounding errors are a share of the largest value within a formula, however small its result."""


class _Given:
    """The study's formulas, but for some names that have a given number, or None if they are undefined."""

    def __init__(self, study: Study, formulas: Mapping[str, Expression], given: Mapping[str, float | None]) -> None:
        self._study, self._formulas, self._given = study, formulas, given

    def inputs(self, name: str) -> tuple[str, ...]:
        return () if name in self._given else self._study.inputs_of(name)

    def definition(self, name: str, evaluator: Evaluator) -> Expression:
        if name not in self._given:
            return self._formulas[name]
        if (number := self._given[name]) is None:
            raise Undefined(name)
        return Number(Fraction(number_text(number)))


class CellComparison:
    """A cell that differs is worked out again from Excel's values for those that it reads, to find the one at fault."""

    def __init__(self, book: Workbook, roles: Roles, model: WorkbookModel, entries: Entries, study: Study) -> None:
        self._book, self._roles, self._model, self._entries, self._study = book, roles, model, entries, study
        self._cells = {name: cell for cell, name in entries.names.items()}
        self._flattener = Flattener(study)
        inputs = {name: self._input(self._cells[name]) for name in (*study.variables, *study.unknowns)}
        stored = {name: book.value(cell) for name, cell in self._cells.items() if name in study.derived}
        excels = {n: float(v) if isinstance(v, float | bool) else None for n, v in stored.items() if v is not None}
        self._whole = Point(_Given(study, self._flattener.definitions, inputs))
        self._stepwise = Point(_Given(study, self._flattener.definitions, excels | inputs))
        self._iterated = set(study.unknowns)
        self.compared: list[Compared] = []
        self.problems: list[TranslationProblem] = []
        self.remarks: list[str] = []

    def run(self, progress: Progress) -> CellComparison:
        study, held = self._study, self._model.calculation.held
        for count, name in enumerate(study.derived):
            if self._iterated and not self._iterated.isdisjoint(study.inputs_of(name)):
                self._iterated.add(name)
            if (cell := self._cells.get(name)) and self._book.has_formula(cell) and cell not in held:
                self._compare_number(cell, name, Name(name), self._flattener.definitions[name])
            if not count % 200:
                progress("Comparing with Excel's values", count / len(study.derived))
        for name, unknown in study.unknowns.items():
            formula = self._flattener.value(unknown.expression.right, Scenario())
            self._compare_number(self._cells[name], name, formula, formula)
        for cell, name in self._entries.constraints.items():
            if not self._roles.required[cell].limits:
                self._compare_check(cell, name)
        return self

    def _input(self, cell: CellRef) -> float | None:
        if cell in self._model.catalogues:
            return place_among(self._book.value(cell), self._model.catalogues[cell])
        uncalculated = self._book.has_formula(cell) and self._book.value(cell) is None
        return None if uncalculated else present_number(self._book, cell)

    def _compare_number(self, cell: CellRef, name: str, whole: Expression, formula: Expression) -> None:
        ours, stored = _number(self._whole, whole), self._book.value(cell)
        self.compared.append(Compared(cell, name, ours, _plain(stored)))
        if stored is None or self._agree(name, ours, stored, 0):
            return
        alone = _number(self._stepwise, formula)
        parts = [
            _number(self._stepwise, node)
            for node in tree.walk(formula)
            if isinstance(node, Name | Number | tree.Product)
        ]
        noise = _CANCELLED * max((abs(part) for part in parts if part), default=0)
        if not self._agree(name, alone, stored, noise) and not self._is_rounding(name, formula, alone, stored, noise):
            self.problems.append(disagreement(cell, "an error" if alone is None else text_of(alone), _shown(stored)))
        elif not self._agree(name, ours, stored, max(noise, 1e-6 * abs(ours or 0), 1e-9)) and not self.remarks:
            self.remarks.append(
                f"{name} ({cell}) is {'undefined' if ours is None else text_of(ours)} here and {_shown(stored)} in the "
                "workbook, whose value turns on Excel's rounding errors."
            )

    def _is_rounding(self, name: str, formula: Expression, alone: float | None, stored: Constant, noise: float) -> bool:
        """Whether floating point gives Excel's value, or just misses a pole, as Excel does in TAN(RADIANS(90))."""
        numbers = {read: _number(self._stepwise, Name(read)) for read in tree.names_in(formula)}
        nudged = {read: np.array(_NUDGES) * (math.nan if each is None else each) for read, each in numbers.items()}
        values = [float(v) if np.isfinite(v) else None for v in np.atleast_1d(arrays.evaluate(formula, nudged))]
        at_pole = alone is None and isinstance(stored, float) and any(value is not None for value in values)
        return at_pole or self._agree(name, values[0], stored, noise)

    def _agree(self, name: str, ours: float | None, stored: Constant, noise: float) -> bool:
        if ours is None or not isinstance(stored, float | bool):
            return ours is None and not isinstance(stored, float)
        if name in self._iterated:
            noise = max(noise, 10 * (self._book.contents.iteration or 0), 1e-4 * abs(stored))
        return math.isclose(ours, stored, rel_tol=_TOLERANCE, abs_tol=noise)

    def _compare_check(self, cell: CellRef, name: str) -> None:
        stored, condition = self._book.value(cell), self._flattener.condition(name, Scenario())
        excels = stored == 1.0 or is_pass(stored, pass_text(self._book, cell, self._roles.required[cell]))
        passes = _truth(self._whole, condition)
        self.compared.append(
            Compared(cell, name, _plain(stored) if stored and passes == excels else passes, _plain(stored))
        )
        if stored is not None and passes != excels and _truth(self._stepwise, condition) != excels:
            self.problems.append(disagreement(cell, "a pass" if passes else "no pass", _shown(stored)))


def _number(point: Point, expression: Expression) -> float | None:
    def accurate(evaluator: Evaluator) -> float:
        value = evaluator.value(expression)
        if (ball := reals.ball(value)).rad() > 1e-18 * abs(ball.mid()) + 1e-30:
            raise Unresolved
        return reals.to_float(value)

    try:
        return point.ask(accurate)
    except (Undefined, Unresolved):
        return None


def _truth(point: Point, condition: Expression) -> bool:
    try:
        return point.truth(condition)
    except (Undefined, Unresolved):
        return False


def _plain(stored: Constant) -> float | str | bool | None:
    return stored.code if isinstance(stored, CellError) else stored


def _shown(stored: Constant) -> str:
    return repr(stored) if isinstance(stored, str) else text_of(_plain(stored))
