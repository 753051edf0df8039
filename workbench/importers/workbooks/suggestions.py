"""The roles that a workbook already gives its cells: by a Solver model, by checks and by data validation."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from workbench.importers.workbooks import checks
from workbench.importers.workbooks.addresses import CellRef
from workbench.importers.workbooks.book import Workbook
from workbench.importers.workbooks.guesses import guess_negotiable, stated_span
from workbench.importers.workbooks.model import present_number
from workbench.importers.workbooks.references import FormulaSite
from workbench.importers.workbooks.roles import Limit, NegotiableCell, ObjectiveCell, RequiredCell, Roles, VariedCell
from workbench.importers.workbooks.solver_model import SolverModel, solver_models
from workbench.importers.workbooks.syntax import ExcelCall, Node
from workbench.wording import some_names

_MOST_VALIDATED = 200
_MOST_LISTED = 8


class Checks(NamedTuple):
    plain: list[CellRef]
    idle: list[CellRef]
    """They say that they do not apply."""
    unclear: list[CellRef]
    """A bare TRUE or a Yes may as well be a warning or a switch. TRUE needs a word for a pass in its label."""


def checks_in(book: Workbook) -> Checks:
    found = Checks([], [], [])
    for cell in book.formula_cells():
        # Its value spares parsing most formulas.
        if isinstance(stored := book.value(cell), float) and stored not in (0, 1):
            continue
        formula = book.references.formula(cell)
        assert formula
        if book.kind(cell) != "check":
            found.unclear.extend([cell] if checks.is_flag(formula[0]) and not book.dependents(cell) else [])
        elif not checks.is_check(formula[0]) and not checks.is_pass(book.label(cell)):
            found.unclear.append(cell)
        else:
            (found.idle if checks.is_idle(formula[0], stored) else found.plain).append(cell)
    return found


def some_of(cells: list[CellRef]) -> str:
    return some_names(map(str, cells), _MOST_LISTED)


def suggest_roles(workbook: Workbook) -> Roles:
    """Each comes with its reason. A variable of Solver's may lack a range, which must then be asked for."""
    suggestions = _Suggestions(workbook)
    models = solver_models(workbook)
    if models:
        suggestions.add_solver(models[0])
    suggestions.add_checks()
    if not models:
        suggestions.add_validated()
    remarks = [*(models[0].unread if models else ()), *suggestions.remarks]
    remarks += [f"Solver's model on sheet '{model.sheet}' was left out: a study has one." for model in models[1:]]
    return replace(suggestions.roles(), remarks=tuple(remarks))


class _Suggestions:
    def __init__(self, book: Workbook) -> None:
        self._book = book
        self._varied: dict[CellRef, VariedCell] = {}
        self._required: dict[CellRef, RequiredCell] = {}
        self._limits: dict[CellRef, tuple[float | None, str]] = {}
        self._limited: dict[CellRef, CellRef] = {}
        """For each limit, the first requirement that reads it."""
        self._objective: ObjectiveCell | None = None
        self._reasons: dict[CellRef, str] = {}
        self.remarks: list[str] = []

    def roles(self) -> Roles:
        negotiable: dict[CellRef, NegotiableCell] = {}
        for cell, (reaching, reason) in self._limits.items():
            if cell not in self._varied:
                owner = self._book.owner(cell) or self._book.owner(self._limited[cell])
                negotiable[cell] = replace(guess_negotiable(self._book, cell, reaching), owner=owner)
                self._reasons[cell] = reason
        required = {cell: replace(role, owner=self._book.owner(cell)) for cell, role in self._required.items()}
        return Roles(self._varied, required, negotiable, self._objective, reasons=self._reasons)

    def add_solver(self, model: SolverModel) -> None:
        spans = {cell: VariedCell(integer=cell in model.integers) for cell in model.variables}
        for cell, relation, limit in model.limits:
            bound = self._typed(limit) if cell in spans and relation != "<>" and limit not in spans else None
            in_cell = isinstance(limit, CellRef) and self._is_number(limit)
            if bound is None or in_cell:
                self._add_limit(cell, relation, limit)
            if bound is not None:
                # A bound in a cell is a requirement, which follows the workbook. The range leaves room to relax it.
                least, most = sorted((bound / 2, bound * 2)) if in_cell else (bound, bound)
                if cell in model.integers:
                    least, most = (math.floor(least), math.ceil(most)) if in_cell else (least, most)
                span = spans[cell]
                low = span.low if relation == "<=" else least if span.low is None else max(span.low, least)
                high = span.high if relation == ">=" else most if span.high is None else min(span.high, most)
                spans[cell] = replace(span, low=low, high=high)
        for cell, span in spans.items():
            stated = stated_span(self._book, cell)
            low = span.low if span.low is not None else 0.0 if model.non_negative else stated.low
            high = span.high if span.high is not None else stated.high
            self._varied[cell] = replace(span, low=low, high=high, review="" if span.complete else stated.review)
            self._reasons[cell] = "Solver changes it."
        if model.objective:
            self._objective = ObjectiveCell(*model.objective)
            self._reasons[model.objective[0]] = "It is Solver's objective."

    def add_checks(self) -> None:
        found = checks_in(self._book)
        for cell in found.plain:
            if cell not in self._required and (formula := self._book.references.formula(cell)):
                self._required[cell] = RequiredCell()
                self._reasons[cell] = "It is one of the workbook's checks."
                for limit, other in self._compared(*formula):
                    self._limits.setdefault(limit, (other, f"It is the limit of the check in {cell.address}."))
                    self._limited.setdefault(limit, cell)
        for cells, why in ((found.idle, "show no verdict at present"), (found.unclear, "do not say what is a pass")):
            if left := [cell for cell in cells if cell not in self._required]:
                self.remarks.append(f"Checks not required, since they {why}: {some_of(left)}.")

    def add_validated(self) -> None:
        feeding: set[CellRef] = set()
        if any(sheet.validations for sheet in self._book.sheets.values()):
            for cell in self._required:
                feeding |= set() if cell in feeding else self._book.precedents(cell, deep=True)
        typed = [c for c in sorted(feeding) if not self._book.has_formula(c) and c not in self._limits]
        for cell in [cell for cell in typed if self._book.validation(cell)][:_MOST_VALIDATED]:
            if (span := stated_span(self._book, cell)).complete:
                review = "It is varied because it has data validation. Fix it if the design does not choose it."
                self._varied[cell] = replace(span, review=review)
                self._reasons[cell] = "Its data validation says what it may be."

    def _typed(self, limit: Limit | str) -> float | None:
        if isinstance(limit, CellRef):
            return None if self._book.has_formula(limit) else present_number(self._book, limit)
        return None if isinstance(limit, str) else limit

    def _add_limit(self, cell: CellRef, relation: str, limit: Limit | str) -> None:
        role = self._required.get(cell, RequiredCell())
        self._required[cell] = role.with_limit(relation, limit)
        self._reasons[cell] = "Solver constrains it."
        if isinstance(limit, CellRef) and self._is_number(limit):
            reason = f"It is Solver's limit on {cell.address}."
            self._limits.setdefault(limit, (present_number(self._book, cell), reason))
            self._limited.setdefault(limit, cell)

    def _is_number(self, cell: CellRef | None) -> bool:
        return cell is not None and not self._book.has_formula(cell) and isinstance(self._book.value(cell), float)

    def _compared(self, tree: Node, site: FormulaSite) -> Iterator[tuple[CellRef, float | None]]:
        """Each typed number that a check compares with something worked out, and the value of that."""
        references = self._book.references
        for node, where in references.nodes(tree, site):
            if isinstance(node, ExcelCall) and node.function in checks.COMPARISONS[:4]:
                sides = [references.cell(argument, where) for argument in node.arguments]
                limits = [self._origin(side) for side in sides]
                for place in (1, 0):
                    limit, other = limits[place], sides[1 - place]
                    if limit and limit not in self._varied:
                        if place == 1 or other or isinstance(node.arguments[1], ExcelCall):
                            stored = self._book.value(other) if other else None
                            yield limit, stored if isinstance(stored, float) else None
                        break

    def _origin(self, cell: CellRef | None) -> CellRef | None:
        """The typed number that a cell is, or merely repeats."""
        for _ in range(10):
            if cell is None or not (formula := self._book.references.formula(cell)):
                break
            cell = self._book.references.cell(*formula)
        return cell if self._is_number(cell) else None
