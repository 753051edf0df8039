"""The roles that a workbook already gives its cells: by a Solver model, by checks and by data validation."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from workbench.importers.workbooks import checks
from workbench.importers.workbooks.addresses import CellRef
from workbench.importers.workbooks.book import Workbook
from workbench.importers.workbooks.guesses import guess_negotiable, stated_span
from workbench.importers.workbooks.model import present_number
from workbench.importers.workbooks.references import Site
from workbench.importers.workbooks.roles import Limit, Negotiable, Objective, Required, Roles, Varied
from workbench.importers.workbooks.solver_model import SolverModel, solver_models
from workbench.importers.workbooks.syntax import Call, Node

_MOST_VALIDATED = 200


def suggest_roles(workbook: Workbook) -> Roles:
    """Each comes with its reason. A variable of Solver's may lack a range, which must then be asked for."""
    suggestions = _Suggestions(workbook)
    models = solver_models(workbook)
    if models:
        suggestions.add_solver(models[0])
    suggestions.add_checks()
    if not models:
        suggestions.add_validated()
    remarks = [*(models[0].unread if models else ())]
    remarks += [f"Solver's model on sheet '{model.sheet}' was left out: a study has one." for model in models[1:]]
    return replace(suggestions.roles(), remarks=tuple(remarks))


class _Suggestions:
    def __init__(self, book: Workbook) -> None:
        self._book = book
        self._varied: dict[CellRef, Varied] = {}
        self._required: dict[CellRef, Required] = {}
        self._limits: dict[CellRef, tuple[float | None, str]] = {}
        self._objective: Objective | None = None
        self._reasons: dict[CellRef, str] = {}

    def roles(self) -> Roles:
        negotiable: dict[CellRef, Negotiable] = {}
        for cell, (reaching, reason) in self._limits.items():
            if cell not in self._varied:
                negotiable[cell] = guess_negotiable(self._book, cell, reaching)
                self._reasons[cell] = reason
        return Roles(self._varied, self._required, negotiable, self._objective, reasons=self._reasons)

    def add_solver(self, model: SolverModel) -> None:
        spans = {cell: Varied(integer=cell in model.integers) for cell in model.variables}
        for cell, relation, limit in model.limits:
            bound = self._typed(limit) if cell in spans and relation != "<>" and limit not in spans else None
            if bound is None:
                self._add_limit(cell, relation, limit)
            else:
                span = spans[cell]
                low = span.low if relation == "<=" else bound if span.low is None else max(span.low, bound)
                high = span.high if relation == ">=" else bound if span.high is None else min(span.high, bound)
                spans[cell] = replace(span, low=low, high=high)
        for cell, span in spans.items():
            stated = stated_span(self._book, cell)
            low = span.low if span.low is not None else 0.0 if model.non_negative else stated.low
            high = span.high if span.high is not None else stated.high
            self._varied[cell] = replace(span, low=low, high=high, review="" if span.complete else stated.review)
            self._reasons[cell] = "Solver changes it."
        if model.objective:
            self._objective = Objective(*model.objective)
            self._reasons[model.objective[0]] = "It is Solver's objective."

    def add_checks(self) -> None:
        for cell in self._book.formula_cells():
            if not self._may_be_check(cell) or self._book.kind(cell) != "check":
                continue
            formula = self._book.references.formula(cell)
            assert formula
            if cell in self._required or not self._says_which_passes(cell, formula[0]):
                continue
            self._required[cell] = Required()
            self._reasons[cell] = "It is one of the workbook's checks."
            for limit, other in self._compared(*formula):
                self._limits.setdefault(limit, (other, f"It is the limit of the check in {cell.address}."))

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

    def _may_be_check(self, cell: CellRef) -> bool:
        """It spares parsing most formulas."""
        return not isinstance(stored := self._book.value(cell), float) or stored in (0, 1)

    def _says_which_passes(self, cell: CellRef, tree: Node) -> bool:
        """A bare TRUE may as well be a warning or a switch, so it needs a word for a pass in its label."""
        return checks.is_check(tree) or checks.is_pass(self._book.label(cell))

    def _typed(self, limit: Limit | str) -> float | None:
        if isinstance(limit, CellRef):
            return None if self._book.has_formula(limit) else present_number(self._book, limit)
        return None if isinstance(limit, str) else limit

    def _add_limit(self, cell: CellRef, relation: str, limit: Limit | str) -> None:
        role = self._required.get(cell, Required())
        self._required[cell] = role.with_limit(relation, limit)
        self._reasons[cell] = "Solver constrains it."
        if isinstance(limit, CellRef) and self._is_number(limit):
            reason = f"It is Solver's limit on {cell.address}."
            self._limits.setdefault(limit, (present_number(self._book, cell), reason))

    def _is_number(self, cell: CellRef | None) -> bool:
        return cell is not None and not self._book.has_formula(cell) and isinstance(self._book.value(cell), float)

    def _compared(self, tree: Node, site: Site) -> Iterator[tuple[CellRef, float | None]]:
        """Each typed number that a check compares with something worked out, and the value of that."""
        references = self._book.references
        for node, where in references.nodes(tree, site):
            if isinstance(node, Call) and node.function in checks.COMPARISONS[:4]:
                sides = [references.cell(argument, where) for argument in node.arguments]
                limits = [self._origin(side) for side in sides]
                for place in (1, 0):
                    limit, other = limits[place], sides[1 - place]
                    if limit and limit not in self._varied:
                        if place == 1 or other or isinstance(node.arguments[1], Call):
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
