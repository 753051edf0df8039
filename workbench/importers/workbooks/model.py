"""The terms that a workbook's roles ask for: its inputs, requirements, objective and equations."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from workbench.formulas.errors import quoted
from workbench.importers.workbooks import checks
from workbench.importers.workbooks.addresses import CellRef
from workbench.importers.workbooks.book import Choice, Workbook
from workbench.importers.workbooks.calculation import results, terms, values
from workbench.importers.workbooks.calculation.cells import Calculation, Failed
from workbench.importers.workbooks.calculation.selectors import CatalogueArms
from workbench.importers.workbooks.calculation.terms import Operation
from workbench.importers.workbooks.calculation.values import PickedValue, Untranslatable, Value, leaves
from workbench.importers.workbooks.problems import FREEZE, Progress, TranslationProblem, WorkbookError
from workbench.importers.workbooks.roles import Limit, RequiredCell, Roles, VariedCell
from workbench.importers.workbooks.sheets import CellError
from workbench.study.parsing.sections.data import MAX_ROWS


@dataclass
class WorkbookModel:
    """A term whose `op` is `cell` stands for each named cell."""

    calculation: Calculation
    catalogues: dict[CellRef, tuple[Choice, ...]]
    cells: dict[CellRef, Operation] = field(default_factory=dict)
    """Those that the study must have, whether or not a requirement reads them."""
    conditions: dict[CellRef, Operation] = field(default_factory=dict)
    equations: dict[CellRef, Operation] = field(default_factory=dict)


def build_model(book: Workbook, roles: Roles, progress: Progress) -> WorkbookModel:
    """Raises WorkbookError."""
    if problems := list(_faults(book, roles)):
        raise WorkbookError(book.path, problems)
    return _Builder(book, roles, progress).model()


def _faults(book: Workbook, roles: Roles) -> Iterator[TranslationProblem]:
    if not roles.varied or (book.contents.iteration and not any(_is_input(book, cell) for cell in roles.varied)):
        yield TranslationProblem("incomplete", None, "Nothing is varied.", "Say which cells the design chooses.")
    if not roles.required:
        yield TranslationProblem(
            "incomplete", None, "Nothing is required.", "Say which cells must stay within a limit."
        )
    for cell, role in roles.varied.items():
        if not role.complete:
            yield TranslationProblem("range", cell, "It is varied, but has no range.", _asked_ends(role))
        elif len(role.choices) > MAX_ROWS:
            yield TranslationProblem("range", cell, f"It has more than {MAX_ROWS:,} choices.", "Give fewer.")
        elif not role.choices and (role.low or 0) > (role.high or 0):
            yield TranslationProblem("range", cell, "Its range runs backwards.", "Give the lowest value first.")
        elif not role.choices and present_number(book, cell) is None:
            yield TranslationProblem("role", cell, "It holds no number, so it has no range.", "Vary it as a choice.")
        if not _is_input(book, cell) and not is_circular(book, cell):
            yield TranslationProblem(
                "role", cell, "It holds a formula, so the design cannot choose it.", "Vary a cell that feeds it."
            )
    for cell in roles.negotiable:
        if cell in roles.varied:
            yield TranslationProblem("role", cell, "It is both varied and negotiable.", "Give it one of these roles.")
        elif not _is_input(book, cell) or present_number(book, cell) is None:
            yield TranslationProblem(
                "role", cell, "Only a typed number can be negotiated.", "Choose a cell that feeds it."
            )
    for cell in roles.frozen:
        if not book.has_formula(cell):
            yield TranslationProblem(
                "role", cell, "It holds no formula, so there is nothing to freeze.", "Unfreeze it."
            )
        elif book.value(cell) is None:
            yield TranslationProblem(
                "role", cell, "It has no stored value to be frozen at.", "Calculate and save the workbook."
            )


def _asked_ends(role: VariedCell) -> str:
    if role.low is not None:
        return f"Its lowest value is {role.low:g}: give its highest."
    if role.high is not None:
        return f"Its highest value is {role.high:g}: give its lowest."
    return "Give its lowest and highest value."


def pass_text(book: Workbook, cell: CellRef, role: RequiredCell) -> str:
    """The one text that is a pass of this check, or nothing if the usual words are."""
    return checks.pass_text(formula[0], role.passes) if (formula := book.references.formula(cell)) else role.passes


def is_circular(book: Workbook, cell: CellRef) -> bool:
    """Whether Excel finds the cell's value by iteration."""
    return book.contents.iteration is not None and cell in book.precedents(cell, deep=True)


def _is_input(book: Workbook, cell: CellRef) -> bool:
    """A formula such as `=3*25.4`, which reads nothing, counts as one."""
    reads = book.references.reads(cell)
    return not reads.areas and not reads.roaming


def present_number(book: Workbook, cell: CellRef) -> float | None:
    """What arithmetic takes the cell's stored value for, or None if that is an error."""
    return values.number(book.value(cell)).fixed


class _Builder:
    def __init__(self, book: Workbook, roles: Roles, progress: Progress) -> None:
        self._book, self._roles = book, roles
        varied = {cell: role for cell, role in roles.varied.items() if _is_input(book, cell)}
        catalogues = {cell: role.choices for cell, role in varied.items() if self._is_catalogue(cell, role)}
        spans: dict[CellRef, tuple[float, float] | None] = {
            cell: None for cell in roles.kept if not book.has_formula(cell) and isinstance(book.value(cell), float)
        }
        spans |= {cell: (role.low, role.high) for cell, role in roles.negotiable.items()}
        spans |= {cell: None if cell in catalogues else _span(role) for cell, role in varied.items()}
        cells = {cell: terms.built("cell", (Operation("variable", data=span),), cell) for cell, span in spans.items()}
        inputs: dict[CellRef, Value] = dict(cells)
        inputs |= {
            cell: PickedValue(CatalogueArms(cells[cell], len(items)), items) for cell, items in catalogues.items()
        }
        self._calculation = Calculation(book.references, inputs, roles.frozen, progress)
        self._model = WorkbookModel(self._calculation, catalogues, cells)
        self._problems: list[TranslationProblem] = []

    def model(self) -> WorkbookModel:
        model, roles = self._model, self._roles
        sought = [cell for cell in roles.varied if cell not in model.cells]
        self._calculation.seek(sought)
        for cell in sought:
            self._attempt(cell, self._number)
        for cell in roles.required:
            self._attempt(cell, self._require)
        for cell in sorted({*roles.kept, *([roles.objective.cell] if roles.objective else ())}):
            self._attempt(cell, self._number)
        for cell in sorted(roles.frozen & self._calculation.held):
            stored = self._calculation.values[cell]
            model.cells[cell] = stored if isinstance(stored, Operation) else Operation("cell", data=cell, fixed=0.0)
        self._add_equations()
        if self._problems:
            raise WorkbookError(self._book.path, dict.fromkeys(self._problems))
        return model

    def _is_catalogue(self, cell: CellRef, role: VariedCell) -> bool:
        """A number is an item of a catalogue too if it is a look-up's key, or part of one as in `"M"&B2`."""
        if not role.choices or any(isinstance(choice, str | bool) for choice in role.choices):
            return bool(role.choices)
        readers = (self._book.sheets[each.sheet].formulas[each[1:]].text for each in self._book.dependents(cell))
        return bool(self._book.keys(cell)) or any("&" in text or "CONCAT" in text for text in readers)

    def _attempt(self, cell: CellRef, step: Callable[[CellRef], object]) -> None:
        try:
            step(cell)
        except Failed as failed:
            self._problems += failed.problems
        except Untranslatable as error:
            self._problems.append(TranslationProblem("untranslatable", cell, f"{error}.", FREEZE))

    def _number(self, cell: CellRef) -> Operation:
        """The cell's own term, under its name."""
        value = self._calculation.value(cell)
        if cell in self._model.catalogues:
            return results.as_number(value)
        if cell not in self._model.cells:
            term = self._calculation.numbers.get(cell) or results.as_number(value)
            if value is None or term.op == "error":
                shown = (
                    "is empty"
                    if value is None
                    else f"shows {value.code}"
                    if isinstance(value, CellError)
                    else "is text"
                )
                remedy = "Mend it in the workbook." if isinstance(value, CellError) else "Choose a cell with a number."
                raise Failed([TranslationProblem("role", cell, f"It {shown}, whatever the design.", remedy)])
            self._model.cells[cell] = (
                term if term.op == "cell" and term.data == cell else terms.built("cell", (term,), cell)
            )
        return self._model.cells[cell]

    def _require(self, cell: CellRef) -> None:
        role = self._roles.required[cell]
        if not role.limits:
            self._model.conditions[cell] = self._check(cell, role)
            return
        own = self._number(cell)
        tests = [_related(relation, own, self._limit(cell, limit)) for relation, limit in role.limits]
        self._model.conditions[cell] = terms.joined("and", tests)

    def _limit(self, cell: CellRef, limit: Limit | str) -> Operation:
        if isinstance(limit, CellRef):
            return terms.literal(0) if self._calculation.value(limit) is None else self._number(limit)
        return values.number(self._calculation.formula(limit, cell)) if isinstance(limit, str) else terms.literal(limit)

    def _check(self, cell: CellRef, role: RequiredCell) -> Operation:
        value = self._calculation.value(cell)
        formula = self._book.references.formula(cell)
        condition = results.passing(value, pass_text(self._book, cell, role))
        recognised = (
            role.passes or (formula and checks.is_check(formula[0])) or any(map(values.is_logical, leaves(value)))
        )
        if condition is terms.FALSE and not recognised:
            texts = [quoted(each) for each in dict.fromkeys(leaves(value)) if isinstance(each, str)][:4]
            remedy = f"Say which of its texts is a pass: {' or '.join(texts)}." if texts else "Give it a limit."
            raise Failed(
                [
                    TranslationProblem(
                        "check" if texts else "role", cell, "It never shows a word such as PASS or OK.", remedy
                    )
                ]
            )
        return condition

    def _add_equations(self) -> None:
        """Those of the circular references that the requirements rest on."""
        calculation, model = self._calculation, self._model
        if self._book.contents.iteration is None:
            return

        def parts(term: Operation) -> tuple[Operation, ...]:
            equation = calculation.equations.get(term.data) if term.op == "cell" else None
            return (equation,) if equation else term.parts

        for term in terms.ordered([*model.cells.values(), *model.conditions.values()], parts):
            if term.op == "cell" and term.data in calculation.equations:
                model.cells[term.data], model.equations[term.data] = term, calculation.equations[term.data]
                if term.data not in self._roles.varied and not isinstance(self._book.value(term.data), float):
                    cause = "It is in a circular reference, and has no stored value to guess a range from."
                    self._problems.append(
                        TranslationProblem("range", term.data, cause, "Give the range in which to seek it.")
                    )
            elif term.op == "cell":
                self._problems += calculation.failures.get(term.data, ())


def _span(role: VariedCell) -> tuple[float, float]:
    ends = [float(each) for each in role.choices] or [role.low or 0, role.high or 0]
    return min(ends), max(ends)


def _related(relation: str, value: Operation, limit: Operation) -> Operation:
    """It is not worked out even if both sides are fixed, so that the requirement still reads as it was given."""
    test = terms.built("==" if relation in ("=", "<>") else relation, (value, limit))
    return terms.negation(test) if relation == "<>" else test
