"""What a study says of the workbook that it was derived from."""

from __future__ import annotations

import contextlib
import hashlib
from pathlib import Path

from workbench.formulas import tree
from workbench.importers.results import content_of
from workbench.importers.workbooks.addresses import CellRef
from workbench.importers.workbooks.book import Choice
from workbench.importers.workbooks.entries import GUESSED, label_of
from workbench.importers.workbooks.naming import PART
from workbench.importers.workbooks.results import Origin
from workbench.importers.workbooks.roles import NegotiableCell, ObjectiveCell, RequiredCell, Roles, VariedCell
from workbench.study.errors import StudyError
from workbench.study.model import Constraint, Design, Study, Variable
from workbench.study.parsing.sections.workbook import read_record
from workbench.study.reader import read_draft
from workbench.study.section_names import NAMED_VALUES


def workbook_of(study: Study) -> Origin | None:
    """None for a study that was not derived from a workbook. It reads the file, to tell whether it has changed."""
    if not (record := read_record(study.workbook)).path:
        return None
    path = (study.path.parent if study.path else Path()) / record.path
    try:
        return Origin(path, "same" if hashlib.sha256(content_of(path)).hexdigest() == record.sha256 else "changed")
    except StudyError:
        return Origin(path, "missing")


def cells_of(study: Study, sections: tuple[str, ...] = NAMED_VALUES) -> dict[str, CellRef]:
    """The cell of each name that has one of its own."""
    found = {}
    for (section, name), remarks in study.remarks.items():
        if section in sections and PART not in name:
            with contextlib.suppress(ValueError):
                found[name] = CellRef.parse(remarks.cell)
    return found


def roles_of(study: Study) -> Roles:
    """The roles as the study now has them, at the cells where they were when it was last derived."""
    record, cells = read_record(study.workbook), cells_of(study)
    varied = {cells[name]: _varied(study, each) for name, each in study.variables.items() if name in cells}
    for name, unknown in study.unknowns.items():
        if name in cells:
            varied[cells[name]] = VariedCell(float(unknown.low), float(unknown.high), review=unknown.review)
    negotiable = {
        cells[name]: NegotiableCell(
            float(each.negotiable[0]),
            float(each.negotiable[1]),
            each.owner,
            each.consequence,
            GUESSED if each.text == GUESSED else "",
        )
        for name, each in study.parameters.items()
        if each.negotiable and name in cells
    }
    required = {}
    for name, cell in cells_of(study, ("constraints",)).items():
        if constraint := study.constraints.get(name):
            role = RequiredCell(None, None, constraint.text, constraint.owner, constraint.severity, name=name)
            if name in record.checks:
                required[cell] = RequiredCell(
                    None, None, role.text, role.owner, role.severity, record.checks[name], name=name
                )
            elif cell not in required and (limited := _with_limits(role, constraint, cell, cells)):
                required[cell] = limited
    measure = study.objective.measure.expression if study.objective else None
    aim = cells.get(measure.id) if isinstance(measure, tree.Name) else None
    changing = {*study.tolerances, *(name for case in study.cases.values() for name in case.values), *record.kept}
    return Roles(
        varied,
        required,
        negotiable,
        ObjectiveCell(aim, study.objective.sense) if aim and study.objective else None,
        frozenset(cells[name] for name in record.frozen if name in cells),
        {cell: name for name, cell in cells.items()},
        kept=frozenset(cells[name] for name in changing if name in cells and name not in study.variables),
    )


def cell_values(study: Study, design: Design) -> dict[CellRef, Choice]:
    """What each input cell must hold for the workbook to show this design, with the study's own parameters."""
    cells = cells_of(study)
    values: dict[CellRef, Choice] = {cells[n]: float(each.value) for n, each in study.parameters.items() if n in cells}
    for name, variable in study.variables.items():
        if name in cells and name in design:
            values[cells[name]] = (
                _choices(study, variable)[int(design[name])] if variable.labels else float(design[name])
            )
    return values


def still_failing(study: Study) -> str:
    """A warning of the checks that were waived, or relaxed in a number within their formula, which no copy takes."""
    written, checks = read_draft(study.sources[0].text, study.path)[0].constraints, read_record(study.workbook).checks
    cells = [
        str(cell)
        for name, cell in cells_of(study, ("constraints",)).items()
        if name in checks
        and (own := study.constraints.get(name))
        and (own.waived or own.expression != written[name].expression)
    ]
    why = "what was waived, or relaxed inside a formula, is not written"
    return f"{', '.join(cells)} may still show a failure: {why}." if cells else ""


def _choices(study: Study, variable: Variable) -> tuple[Choice, ...]:
    stored = read_record(study.workbook).choices.get(variable.name, ())
    held = {f"{label_of(choice)} ({place})".strip(): choice for place, choice in enumerate(stored, 1)}
    held |= {label_of(choice): choice for choice in reversed(stored)}
    return tuple(held.get(label, label) for label in variable.labels) or tuple(map(float, variable.choices))


def _varied(study: Study, variable: Variable) -> VariedCell:
    if variable.labels or variable.choices:
        return VariedCell(choices=_choices(study, variable), review=variable.review)
    return VariedCell(float(variable.low), float(variable.high), variable.integer, review=variable.review)


def _with_limits(
    role: RequiredCell, constraint: Constraint, cell: CellRef, cells: dict[str, CellRef]
) -> RequiredCell | None:
    """None if the assertion is no longer just limits on its cell. It then stays as a person wrote it."""
    expression = constraint.expression
    for part in expression.parts if isinstance(expression, tree.And) else (expression,):
        unequal = isinstance(part, tree.Not)
        test = part.operand if isinstance(part, tree.Not) else part
        if (
            not isinstance(test, tree.Compare)
            or not isinstance(test.left, tree.Name)
            or cells.get(test.left.id) != cell
        ):
            return None
        limit = cells.get(test.right.id) if isinstance(test.right, tree.Name) else None
        number = float(test.right.value) if isinstance(test.right, tree.Number) and not test.right.unit.text else None
        if (given := limit or number) is None or (unequal and test.relation != "=="):
            return None
        role = role.with_limit("<>" if unequal else "=" if test.relation == "==" else test.relation, given)
    return role
