"""Derive a study from a workbook and its roles."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from workbench.garbage import not_collecting
from workbench.importers.workbooks import layout
from workbench.importers.workbooks.addresses import CellRef
from workbench.importers.workbooks.book import Choice, Workbook
from workbench.importers.workbooks.comparing import CellComparison
from workbench.importers.workbooks.entries import Entries, place_among
from workbench.importers.workbooks.model import WorkbookModel, build_model
from workbench.importers.workbooks.problems import FREEZE, Progress, TranslationProblem, WorkbookError, silently
from workbench.importers.workbooks.results import Translation
from workbench.importers.workbooks.roles import Roles
from workbench.importers.workbooks.study_text import Document, write_document
from workbench.study.errors import Fault
from workbench.study.model import Study
from workbench.study.parsing.sections.workbook import WorkbookRecord
from workbench.study.reader import MAX_FILE_BYTES, read_draft

MAX_LIVE = 50_000
_MOST_LISTED = 5


def translate(
    workbook: Workbook, roles: Roles, progress: Progress = silently, *, path: Path | None = None
) -> Translation:
    """The study, to be saved at `path`. Every translated cell has been compared with Excel. Raises WorkbookError."""
    return translated(workbook, roles, progress, path)[1]


@not_collecting()
def translated(
    book: Workbook, roles: Roles, progress: Progress, path: Path | None, taken: Iterable[str] = ()
) -> tuple[Document, Translation]:
    """The translation with its document. No cell is given one of the `taken` names."""
    model, entries, document, text, study = _derive(book, roles, progress, path, taken)
    if (widened := _with_present_choices(book, roles)) == roles:
        comparison = CellComparison(book, roles, model, entries, study).run(progress)
    else:
        other = _derive(book, replace(widened, names=entries.names), progress, path, taken)
        comparison = CellComparison(book, widened, other[0], other[1], other[4]).run(progress)
    if comparison.problems:
        raise WorkbookError(book.path, [_explained(book, problem) for problem in comparison.problems])
    remarks = [*entries.remarks, *_remarks(book, roles, entries, study), *comparison.remarks]
    if comparison.compared and all(each.excel is None for each in comparison.compared):
        remarks.append("The workbook stores no values, so nothing could be compared. Save it from Excel to have them.")
    names = entries.constraints | entries.names
    return document, Translation(text, study, names, tuple(comparison.compared), tuple(remarks))


def _derive(
    book: Workbook, roles: Roles, progress: Progress, path: Path | None, taken: Iterable[str]
) -> tuple[WorkbookModel, Entries, Document, str, Study]:
    model = build_model(book, roles, progress)
    progress("Writing the study", 0)
    entries = Entries(book, roles, model, taken)
    document: Document = {"format": "1", "title": book.path.stem}
    document |= {section: listed for section, listed in entries.sections.items() if listed}
    document["workbook"] = _record(book, roles, entries, path).fields()
    text = write_document(document, {})
    if len(entries.names) > MAX_LIVE or len(text.encode()) > MAX_FILE_BYTES:
        cause = f"The study would be past the limit of {MAX_LIVE:,} cells or {MAX_FILE_BYTES // 10**6} MB."
        raise WorkbookError(book.path, [TranslationProblem("file", None, cause, "Vary or require fewer cells.")])
    progress("Writing the study", 0.5)
    study, faults = read_draft(text, path)
    if faults:
        raise WorkbookError(book.path, [_problem(fault, document) for fault in faults])
    return model, entries, document, text, study


def _with_present_choices(book: Workbook, roles: Roles) -> Roles:
    """Excel's values are for what each cell holds now, which a person may have left out of its choices."""

    def choices(cell: CellRef, given: tuple[Choice, ...]) -> tuple[Choice, ...]:
        present = book.value(cell)
        lacking = given and place_among(present, given) is None
        return (*given, present) if lacking else given  # type: ignore[arg-type]

    return replace(roles, varied={c: replace(r, choices=choices(c, r.choices)) for c, r in roles.varied.items()})


def _problem(fault: Fault, document: Document) -> TranslationProblem:
    """A study has limits that Excel lacks, as on the size of an exponent."""
    cell = document.get(fault.section, {}).get(fault.name, {}).get("cell")
    if fault.section in ("variables", "parameters"):
        return TranslationProblem("range", CellRef.parse(cell), fault.cause, "")
    return TranslationProblem(
        "untranslatable" if cell else "file", CellRef.parse(cell) if cell else None, fault.cause, FREEZE
    )


def _explained(book: Workbook, problem: TranslationProblem) -> TranslationProblem:
    if book.contents.as_displayed:
        return replace(problem, remedy="Turn off 'Set precision as displayed' in Excel's options, and save.")
    return problem


def _record(book: Workbook, roles: Roles, entries: Entries, path: Path | None) -> WorkbookRecord:
    names, place = entries.names, book.path.resolve()
    if path and path.resolve().drive == place.drive:
        place = Path(os.path.relpath(place, path.resolve().parent))
    sheets = [book.sheets[name] for name in dict.fromkeys(cell.sheet for cell in (*names, *entries.constraints))]
    marks = {sheet.name: layout.fingerprints(sheet) for sheet in sheets}
    return WorkbookRecord(
        place.as_posix(),
        book.digest,
        {name: role.passes for cell, name in entries.constraints.items() if not (role := roles.required[cell]).limits},
        tuple(names[cell] for cell in sorted(roles.frozen) if cell in names),
        tuple(names[cell] for cell in sorted(roles.kept) if cell in names),
        entries.choices,
        {name: rows for name, (rows, _) in marks.items()},
        {name: columns for name, (_, columns) in marks.items()},
    )


def _remarks(book: Workbook, roles: Roles, entries: Entries, study: Study) -> Iterator[str]:
    def listed(cells: Iterable[CellRef], keep: Callable[[CellRef], object]) -> str:
        names = [
            f"{(entries.constraints | entries.names)[cell]} ({cell})"
            for cell in list(filter(keep, cells))[: _MOST_LISTED + 1]
        ]
        return ", ".join(names[:_MOST_LISTED]) + " and others" * (len(names) > _MOST_LISTED)

    read = {name for constraint in study.constraints for name in study.reads(constraint)}
    read.update(study.closure([entries.names[roles.objective.cell]]) if roles.objective else ())
    if guessed := listed(roles.negotiable, lambda cell: roles.negotiable[cell].review):
        yield f"Negotiable ranges were guessed for {guessed}."
    if idle := listed(roles.varied, lambda cell: entries.names[cell] not in read):
        yield f"No requirement depends on {idle}."
    if fixed := listed(roles.required, lambda cell: not study.variables_of(entries.constraints[cell])):
        yield f"Nothing that is varied reaches {fixed}."
    if book.contents.manual:
        yield "The workbook is calculated by hand, so its stored values may be out of date. Recalculate and save it."
