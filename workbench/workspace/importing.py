"""Imports that go straight into a study's file. The window's go into a draft instead."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from workbench.editing.entries import new_study
from workbench.editing.yaml_text.document import StudyText
from workbench.files import decoded
from workbench.overwriting import write_output
from workbench.study.reader import read_draft, text_of

if TYPE_CHECKING:
    from workbench.importers.results import Imported
    from workbench.importers.sources import ForeignFile, ImportChoices


def import_into(path: Path, file: ForeignFile, choices: ImportChoices, *, new: bool) -> tuple[Imported, str]:
    """Add what a file holds to the study at `path`, or to a `new` one. Gives what was added, and the study's text."""
    from workbench.importers.sources import import_file

    document = new_study(file.path.stem) if new else StudyText(text_of(path))
    imported = import_file(file, choices, read_draft(document.text, path)[0])
    text = imported.added_to(document).text
    stored = decoded(b"" if new else path.read_bytes())
    write_study(path, text.encode() if stored.assumed else stored.encode(text))
    return imported, text


def write_study(path: Path, content: bytes) -> None:
    """It may replace a study or a file that one includes, and no other file that must be kept."""
    write_output(path, content, may_replace=["study", "include"])
