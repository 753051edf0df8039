"""A workbook on its way to a study and back: where the study is kept, what it would be, and the design to write."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import count
from pathlib import Path

from workbench.formulas.decimals import round_to
from workbench.formulas.tree import Compare, Name
from workbench.importers.workbooks import api
from workbench.importers.workbooks.api import (
    CellRef,
    Progress,
    Roles,
    Translation,
    TranslationProblem,
    Workbook,
    WorkbookChange,
)
from workbench.importers.workbooks.write_back import write_copy
from workbench.locations import studies_folder
from workbench.solver.results import Sense
from workbench.solver.verdicts import optimise
from workbench.solver.watch import Watch
from workbench.study.assertions import accepts, values_at
from workbench.study.errors import StudyError
from workbench.study.model import Design, Study
from workbench.study.reader import load, read_draft, text_of
from workbench.workspace.decisions.decision import Override
from workbench.workspace.drafts.checks import DraftReading, DraftVerdict, judge
from workbench.workspace.errors import WorkspaceError
from workbench.workspace.importing import write_study
from workbench.workspace.overlay import passing_on_show
from workbench.workspace.snapshot import Snapshot

_OPTIMISING_SECONDS, _BOUNDING_SECONDS, _MOST_BOUNDED = 5.0, 0.5, 3


@dataclass(frozen=True, slots=True)
class Derivation:
    """The study that a workbook gives with some roles, or the problems that stand in its way."""

    translation: Translation | None = None
    study: Study | None = None
    problems: tuple[TranslationProblem, ...] = ()
    changes: tuple[WorkbookChange, ...] = ()
    """From the saved study."""
    inputs: Mapping[str, tuple[CellRef, ...]] = field(default_factory=dict)
    """Those that reach a requirement or the objective, as `inputs_reaching` groups them."""
    checks: tuple[CellRef, ...] = ()
    """The workbook's own, whether or not they are required."""


@dataclass(frozen=True, slots=True)
class WorkbookOutcome:
    """A study's verdict. If it is feasible, its design is the one to write back, and `values` are at that design."""

    study: Study
    verdict: DraftVerdict
    values: Mapping[str, float | None] = field(default_factory=dict)
    cells: Mapping[CellRef, float | str | bool] = field(default_factory=dict)
    """What writing the design back puts in the input cells."""
    reaches: Mapping[str, tuple[str, Fraction]] = field(default_factory=dict)
    """For a limit that cannot be met even alone: `above` or `below`, and what its value is proved never to pass."""
    overrides: tuple[Override, ...] = ()
    """Those in force are part of `study`."""

    @property
    def design(self) -> Design | None:
        return self.verdict.design if self.verdict.verdict == "feasible" else None


def is_derived_from(study: Study, book: Path) -> bool:
    """Whether this is the workbook that the study records."""
    origin = api.workbook_of(study)
    return origin is not None and origin.path.resolve() == book.resolve()


def study_path_for(book: Path) -> Path:
    """The study that was derived from a workbook, or else a free name for one: beside it, if that can be written."""
    folder = book.parent if os.access(book.parent, os.W_OK) else studies_folder()
    return next(path for path in _names(folder, book.stem) if not path.exists() or _holds_study_of(path, book))


def free_name(path: Path) -> Path:
    """This name for a study, with a number if it is taken."""
    return next(each for each in _names(path.parent, path.stem) if not each.exists())


def _names(folder: Path, stem: str) -> Iterator[Path]:
    return (folder / (f"{stem} ({number}).yaml" if number > 1 else f"{stem}.yaml") for number in count(1))


def _holds_study_of(path: Path, book: Path) -> bool:
    with suppress(StudyError):
        return is_derived_from(load(path), book)
    return False


def read_for_showing(path: Path, progress: Progress) -> Workbook:
    """Read a workbook, and trace its formulas now, so that looking at any cell is quick."""
    book = api.read_workbook(path, progress)
    progress("Tracing the formulas", 1.0)
    book.dependents(CellRef(next(iter(book.sheets), ""), 1, 1))
    return book


def derive(book: Workbook, roles: Roles, saved: str, path: Path, progress: Progress) -> Derivation:
    """Translate a workbook for a study at `path`, keeping what was added to its `saved` text, if it has one."""
    inputs = inputs_reaching(book, [*roles.required, *([roles.objective.cell] if roles.objective else [])])
    found = Derivation(inputs=inputs, checks=tuple(cell for cells in api.checks_in(book) for cell in cells))
    try:
        if saved:
            update = api.update(saved, book, progress, path=path, roles=roles)
            if update.faults:
                raise StudyError(update.faults)
            translation, changes = update.translation, update.changes
        else:
            translation, changes = api.translate(book, roles, progress, path=path), ()
        return replace(found, translation=translation, study=translation.study, changes=changes)
    except api.WorkbookError as error:
        return replace(found, problems=error.problems)
    except StudyError as error:
        remedy = "Change the roles, or mend the study in Author mode."
        return replace(found, problems=tuple(TranslationProblem("role", None, str(f), remedy) for f in error.faults))


def inputs_reaching(book: Workbook, cells: list[CellRef]) -> dict[str, tuple[CellRef, ...]]:
    """The inputs on which any of these cells rests, by sheet, with the sheets nearest to the cells first.

    Those that are read only as part of a range are mostly tables' entries. They come last, under an empty name.
    """
    reached = [ref for ref in cells if book.cell(ref)]
    seen, areas, alone = set(reached), set(), set()
    for ref in reached:
        for area in book.references.reads(ref).areas:
            if area not in areas:
                areas.add(area)
                alone.update([area.first] if area.height == area.width == 1 else [])
                fresh = [each for each in book.references.filled(area) if each not in seen]
                seen.update(fresh)
                reached += fresh
    groups: dict[str, list[CellRef]] = {}
    for ref in sorted((ref for ref in reached if book.kind(ref) == "input"), key=lambda ref: ref not in alone):
        groups.setdefault(ref.sheet if ref in alone else "", []).append(ref)
    return {name: in_order(book, group) for name, group in groups.items()}


def in_order(book: Workbook, cells: list[CellRef]) -> tuple[CellRef, ...]:
    """Sheet by sheet, and row by row."""
    places = {name: place for place, name in enumerate(book.sheets)}
    return tuple(sorted(cells, key=lambda ref: (places.get(ref.sheet, len(places)), ref)))


def carried(text: str, path: Path, book: Workbook) -> tuple[Roles, tuple[str, ...]]:
    """A study's roles at the cells where they now are, and the names of those whose cells are gone."""
    study, roles = read_draft(text, path)[0], api.roles_in(text, book, path=path)
    before = api.roles_of(study)
    found = {*roles.names.values(), *(role.name for role in roles.required.values())}
    names = (before.required[ref].name if ref in before.required else before.names.get(ref, "") for ref in before.cells)
    return roles, tuple(name for name in names if name and name not in found)


def still_in_place(roles: Roles, before: Workbook, after: Workbook) -> tuple[Roles, tuple[str, ...]]:
    """The roles of the cells that have the same label in a changed workbook, and the labels of the others."""

    def moved(ref: CellRef) -> bool:
        return after.cell(ref) is None or after.label(ref) != before.label(ref)

    kept = roles.moved({ref: ref for ref in (*roles.cells, *roles.frozen) if not moved(ref)})
    remaining = set(kept.cells)
    return kept, tuple(before.label(ref) or str(ref) for ref in roles.cells if ref not in remaining)


def save_study(path: Path, text: str, saved: str) -> None:
    """Write a study in place of the text that was `saved`, and never of any other."""
    if path.exists() and text_of(path) != saved:
        raise WorkspaceError(f"{path.name} was changed by another program, so it was not replaced. Reload it first.")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_study(path, text.encode())


def design_on_show(snapshot: Snapshot) -> Design | None:
    """The run's design if it passes; else the verdict's, unless an objective calls for a better one."""
    study, analysis = snapshot.study, snapshot.analysis
    if (shown := passing_on_show(snapshot)) is not None:
        return shown
    return analysis.design if analysis and analysis.verdict == "feasible" and not study.objective else None


def outcome_of(study: Study, known: Design | None, watch: Watch) -> WorkbookOutcome:
    """Solve a study, for its best design if it has an objective. A `known` design that passes is kept."""
    if known is not None and accepts(study, known):
        verdict = DraftVerdict("feasible", known)
    else:
        verdict = judge(DraftReading("", study), watch) or DraftVerdict("undecided")
        if verdict.verdict == "feasible" and (aim := study.objective):
            best = optimise(study, aim.measure, aim.sense, _OPTIMISING_SECONDS, start=verdict.design, watch=watch)
            verdict = replace(verdict, design=best.design or verdict.design)
    if verdict.verdict != "feasible" or verdict.design is None:
        alone = [conflict[0] for conflict in verdict.conflicts if len(conflict) == 1][:_MOST_BOUNDED]
        return WorkbookOutcome(
            study, verdict, reaches={name: reach for name in alone if (reach := _reach(study, name, watch))}
        )
    return WorkbookOutcome(study, verdict, values_at(study, verdict.design), api.cell_values(study, verdict.design))


def _reach(study: Study, constraint: str, watch: Watch) -> tuple[str, Fraction] | None:
    test = study.constraints[constraint].expression
    if not isinstance(test, Compare) or not isinstance(test.left, Name) or test.relation == "==":
        return None
    rising, name = test.relation.startswith(">"), test.left.id
    if name in study.parameters:
        return None
    sense: Sense = "maximise" if rising else "minimise"
    bound = optimise(study, name, sense, _BOUNDING_SECONDS, constraints=(), watch=watch).bound
    return None if bound is None else ("above" if rising else "below", round_to(bound, 4, "up" if rising else "down"))


def write_design(study: Study, known: Design | None, destination: Path, watch: Watch) -> tuple[CellRef, ...]:
    """Write a checked design, and the relaxed limits, into a copy of the study's workbook. Gives the changed cells."""
    if (origin := api.workbook_of(study)) is None:
        raise WorkspaceError("This study was not derived from a workbook.")
    if origin.state == "missing":
        raise WorkspaceError(f"{origin.path} was not found. Locate it in Workbook mode.")
    if origin.state == "changed":
        raise WorkspaceError(f"{origin.path.name} has changed, so its cells may have moved. Update the study first.")
    if (outcome := watch.compute(outcome_of, study, known, watch)).design is None:
        raise WorkspaceError("No design is known that meets every requirement, so nothing was written.")
    return write_copy(origin.path, outcome.cells, destination)
