"""Derive a study again from its workbook, keeping its names, its roles and all that people added to it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.formulas.parser import IDENTIFIER
from workbench.importers.workbooks.addresses import CellRef
from workbench.importers.workbooks.book import Workbook
from workbench.importers.workbooks.entries import BAKED, FROZEN, GUESSED, HELD, SECTIONS
from workbench.importers.workbooks.model import is_circular
from workbench.importers.workbooks.naming import PART
from workbench.importers.workbooks.problems import Progress, TranslationProblem, WorkbookError, silently
from workbench.importers.workbooks.records import cells_of, roles_of
from workbench.importers.workbooks.relocation import relocate
from workbench.importers.workbooks.results import Update, WorkbookChange
from workbench.importers.workbooks.roles import Roles
from workbench.importers.workbooks.study_text import Document, read_document, write_document
from workbench.importers.workbooks.suggestions import checks_in, some_of
from workbench.importers.workbooks.translation import translated
from workbench.study.model import Study
from workbench.study.reader import read_draft
from workbench.study.section_names import NAMED_VALUES

_CONTENT = ("value", "formula", "assert", "equation")
_DERIVED_KEYS = {
    *_CONTENT, "cell", "range", "choices", "catalogue", "type", "start", "review", "negotiable", "owner",
    "consequence", "severity", "points", "lookup", "units", "items",
}  # fmt: skip
_KEYS_OF_ANY_SECTION = ("text", "label", "doubt", "meant")
_OWN_WORDS = (BAKED, FROZEN, GUESSED, HELD)


def roles_in(study_text: str, workbook: Workbook, *, path: Path | None = None) -> Roles:
    """The study's roles at the cells where they are now, without those whose cells are gone."""
    study = read_draft(study_text, path)[0]
    return _moved_roles(study, relocate(study, workbook), workbook)


def update(
    study_text: str,
    workbook: Workbook,
    progress: Progress = silently,
    *,
    path: Path | None = None,
    roles: Roles | None = None,
) -> Update:
    """`roles`, at today's cells, replace the study's own. Raises WorkbookError, and StudyError for a broken file."""
    old, comments = read_document(study_text)
    study, faults = read_draft(study_text, path)
    if not study.workbook:
        raise WorkbookError(
            path or "", [TranslationProblem("file", None, "The study was not derived from a workbook.", "")]
        )
    places, before, cells = relocate(study, workbook), roles_of(study), cells_of(study)
    if faults and roles is None:
        raise WorkbookError(
            path or "", [TranslationProblem("file", None, str(fault), "Mend the study first.") for fault in faults]
        )
    if roles is None and (lost := [cell for cell in before.cells if cell not in places]):
        names = {cell: name for name, cell in (cells_of(study, ("constraints",)) | cells).items()}
        remedy = "Say which cell has its role now, or drop the role."
        raise WorkbookError(
            workbook.path,
            [TranslationProblem("role", None, f"{names[c]} was in {c}, and cannot be found.", remedy) for c in lost],
        )
    moved = _moved_roles(study, places, workbook)
    added = _added(old, before)
    mentioned = {places[cells[name]] for name in _words(added) if cells.get(name) in places}
    roles = _with_names(roles or moved, moved)
    taken = [
        name for section in (*NAMED_VALUES, "tables", "catalogues", "functions") for name in added.get(section, ())
    ]
    new, translation = translated(
        workbook, replace(roles, kept=roles.kept | (mentioned - roles.varied.keys())), progress, path, taken
    )
    merged = _merged(old, new, added, {str(was): str(now) for was, now in places.items()})
    text = write_document(merged, comments)
    study, left = (translation.study, ()) if text == translation.text else read_draft(text, path)
    if fresh := [f for f in left if (f.name, f.cause) not in {(e.name, e.cause) for e in faults}]:
        remedy = "Change or remove that entry of the study, and update again."
        raise WorkbookError(
            path or "", [TranslationProblem("file", None, f"{f.entry}: {f.cause}", remedy) for f in fresh]
        )
    unused = [cell for cell in checks_in(workbook).plain if cell not in roles.required]
    remarks = (*translation.remarks, *([f"Checks that are not required: {some_of(unused)}."] if unused else []))
    changes = tuple(_changes(old, merged, new))
    return Update(replace(translation, text=text, study=study, remarks=remarks), roles, changes, left)


def _moved_roles(study: Study, places: Mapping[CellRef, CellRef], book: Workbook) -> Roles:
    """A cell that was frozen may since have been typed over, and a circle may have been broken."""
    moved = roles_of(study).moved(places)
    for cell in cells_of(study, ("unknowns",)).values():
        if cell in places and not is_circular(book, places[cell]):
            moved = replace(moved, varied={each: role for each, role in moved.varied.items() if each != places[cell]})
    return replace(moved, frozen=frozenset(filter(book.has_formula, moved.frozen)))


def _with_names(roles: Roles, old: Roles) -> Roles:
    required = {
        cell: replace(role, name=role.name or old.required[cell].name) if cell in old.required else role
        for cell, role in roles.required.items()
    }
    names = {cell: name for cell, name in old.names.items() if name not in roles.names.values()}
    return replace(roles, required=required, names={**names, **roles.names})


def _added(old: Document, roles: Roles) -> Document:
    """What people wrote in the study, as against what was derived."""
    required, variables = {role.name for role in roles.required.values()}, old.get("variables") or {}
    catalogues = {each.get("catalogue") for each in variables.values() if isinstance(each, dict) and "cell" in each}

    def derived(section: str, name: str, entry: Any) -> bool:
        if section in ("constraints", "catalogues", "tables"):
            return name in required if section == "constraints" else name in catalogues or PART in name
        return isinstance(entry, dict) and "cell" in entry

    added = {key: value for key, value in old.items() if key not in (*SECTIONS, "workbook")}
    for section in SECTIONS:
        if isinstance(entries := old.get(section), dict):
            added[section] = {name: entry for name, entry in entries.items() if not derived(section, name, entry)}
    if roles.objective:
        del added["objective"]
    return added


def _words(added: Any) -> Iterator[str]:
    """Every name that an added entry might use."""
    if isinstance(added, str):
        yield from re.findall(IDENTIFIER, added)
    elif isinstance(added, dict):
        for key, value in added.items():
            if key not in (*_KEYS_OF_ANY_SECTION, "title", "request", "owner", "cell", "reason", "source"):
                yield from (key, *_words(value))
    else:
        yield from (word for item in added for word in _words(item))


def _merged(old: Document, new: Document, added: Document, places: Mapping[str, str]) -> Document:
    merged = {key: added.get(key) or new.get(key) for key in (old | new) if key != "workbook"}
    for section in SECTIONS:
        entries = {name: _with_words(section, name, entry, old) for name, entry in new.get(section, {}).items()}
        for name, entry in added.get(section, {}).items():
            placed = isinstance(entry, dict) and entry.get("cell") in places
            entries[name] = entry | {"cell": places[entry["cell"]]} if placed else entry
        merged[section] = entries
    if "objective" in new:
        words = {key: text for key, text in (old.get("objective") or {}).items() if key in _KEYS_OF_ANY_SECTION}
        merged["objective"] = new["objective"] | words
    return {key: value for key, value in merged.items() if value} | {"workbook": new["workbook"]}


def _with_words(section: str, name: str, entry: Document, old: Document) -> Document:
    """The new entry, with what people added to the old. A label follows the workbook."""
    was_in, before = _find(old, section, name)
    kept = {
        key: value
        for key, value in before.items()
        if (key in _KEYS_OF_ANY_SECTION or (was_in == section and key not in _DERIVED_KEYS)) and value not in _OWN_WORDS
    }
    if section == "parameters" and "negotiable" not in entry and was_in == section:
        kept |= {key: before[key] for key in ("owner", "consequence") if key in before}
    own = {key: value for key, value in entry.items() if key != "text" or value not in _OWN_WORDS or key not in kept}
    return own | {key: value for key, value in kept.items() if key not in own}


def _find(document: Document, section: str, name: str) -> tuple[str, Document]:
    for each in NAMED_VALUES if section in NAMED_VALUES else (section,):
        if isinstance(entry := (document.get(each) or {}).get(name), dict):
            return each, entry
    return "", {}


def _changes(old: Document, merged: Document, new: Document) -> Iterator[WorkbookChange]:
    for section in SECTIONS:
        for name, entry in new.get(section, {}).items():
            cell, (was_in, before) = (
                CellRef.parse(entry["cell"]) if "cell" in entry else None,
                _find(old, section, name),
            )
            if not was_in:
                yield from [WorkbookChange("added", name, cell)] * (PART not in name)
                continue
            was, now = (next((each[key] for key in _CONTENT if key in each), "") for each in (before, entry))
            if was != now and was and now:
                numbers = all(re.fullmatch(r"[-+\d.e /]+", text) for text in (was, now))
                yield WorkbookChange("value" if numbers else "formula", name, cell, was, now)
            elif any(before.get(key) != entry.get(key) for key in ("points", "items")):
                yield WorkbookChange("data", name, cell)
            if PART not in name and before.get("cell") != entry.get("cell"):
                yield WorkbookChange("moved", name, cell, before.get("cell", ""), entry["cell"])
            if PART not in name and "label" in entry and before.get("label", entry["label"]) != entry["label"]:
                yield WorkbookChange("label", name, cell, before["label"], entry["label"])
    for section in SECTIONS:
        for name, entry in (old.get(section) or {}).items():
            if isinstance(entry, dict) and PART not in name and not _find(merged, section, name)[0]:
                yield WorkbookChange("removed", name, None)
