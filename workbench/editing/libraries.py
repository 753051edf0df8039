"""The files that a study includes."""

from __future__ import annotations

import os
from pathlib import Path

from workbench.editing.entries import change_entries, entries_of, long_form, with_fields
from workbench.editing.yaml_text.document import EditError, StudyText, Value, list_of, text_of
from workbench.study.reader import text_of as file_text


def include(document: StudyText, folder: Path, library: Path) -> StudyText:
    """Include a library in a study that is saved in `folder`, pinned to the version that it now has."""
    name, present = _path_from(folder, library), list_of(document.get("include"))
    if any(text_of(long_form("include", entry).get("file")) == name for entry in present):
        raise EditError(f"{name} is already included.")
    version = text_of(StudyText(file_text(library)).get("version"))
    return document.set(("include",), [*present, with_fields("include", None, {"file": name, "version": version})])


def moved(document: StudyText, old: Path, new: Path) -> StudyText:
    """The study as it must read in another folder, to include the same files and run the same tools."""
    if old.resolve() == new.resolve():
        return document
    document = _with_tools_moved(document, old, new)
    entries = []
    for entry in list_of(document.get("include")):
        name = text_of(long_form("include", entry).get("file")).replace("\\", "/")
        entries.append(with_fields("include", entry, {"file": _path_from(new, old / name)}) if name else entry)
    return document.set(("include",), entries) if entries else document


def _with_tools_moved(document: StudyText, old: Path, new: Path) -> StudyText:
    def path(value: Value, only_if_there: bool) -> Value:
        if not isinstance(value, str):
            return [path(item, only_if_there) for item in list_of(value)]
        stays = not value or Path(value).is_absolute() or (only_if_there and not _is_file(old / value))
        return value if stays else _path_from(new, old / value)

    # Only those words of a command that name a file are paths.
    changes = {
        name: {key: path(tool[key], key == "command") for key in ("command", "fmu", "template", "files") if key in tool}
        for name, tool in entries_of(document, "simulators").items()
    }
    return change_entries(document, "simulators", changes)


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # an argument can be too long to be a path
        return False


def _path_from(folder: Path, file: Path) -> str:
    try:
        return Path(os.path.relpath(file.parent.resolve() / file.name, folder.resolve())).as_posix()
    except ValueError as error:
        raise EditError(f"{file.name} is on another drive. Copy it beside the study first.") from error
