"""Open a study from a file or from text. Nothing in it is ever run.

Every fault that can be found is reported at once, with its file and line, as one StudyError. Only `read_draft` gives a
study that has any.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from workbench import files
from workbench.garbage import collecting_seldom
from workbench.study.errors import Fault, StudyError, refusal
from workbench.study.model import SourceFile, Study
from workbench.study.parsing.assembly import Assembly
from workbench.study.parsing.documents import StudyFiles
from workbench.study.parsing.fields import collecting
from workbench.study.parsing.reading_cache import ReadingCache
from workbench.study.values import with_values

MAX_FILE_BYTES = 8_000_000
_UNSAVED = Path("study.yaml")


def load(path: str | os.PathLike[str], overrides: Mapping[str, str] | None = None) -> Study:
    """Read a study. `overrides` set parameters, or pin variables, to values with units. Raises StudyError."""
    study = read_text(text_of(Path(path)), Path(path))
    return with_values(study, overrides) if overrides else study


def read_text(text: str, path: Path | None = None, included: Callable[[Path], str] | None = None) -> Study:
    """Read a study's text as if it were saved at `path`, from whose folder its includes are read, or `included`."""
    return _valid(*read_draft(text, path, included=included))


def read_draft(
    text: str,
    path: Path | None = None,
    reading_cache: ReadingCache | None = None,
    included: Callable[[Path], str] | None = None,
) -> tuple[Study, tuple[Fault, ...]]:
    """Read what can be read. With any fault, the study lacks the faulty entries and must not get a verdict."""

    def fetch(name: str) -> str:
        if path is None:
            raise refusal("", "Save the study first: includes are found from its folder.")
        return (included or text_of)(path.parent / name)

    study, faults = _read(SourceFile((path or _UNSAVED).name, text), (path or _UNSAVED).parent, fetch, reading_cache)
    return replace(study, path=path), faults


def read_sources(
    sources: Sequence[SourceFile], path: Path | None = None, reading_cache: ReadingCache | None = None
) -> Study:
    """Read a study from stored copies of its files, as if it were at `path`, touching no disk."""
    texts = {source.name: source.text for source in sources}

    def fetch(name: str) -> str:
        if name not in texts:
            raise refusal("", "No copy of this file was stored.")
        return texts[name]

    return replace(_valid(*_read(sources[0], (path or _UNSAVED).parent, fetch, reading_cache)), path=path)


def digest(study: Study) -> str:
    """The SHA-256 of the study's files. Their encoding and line ends, and the study's own file name, do not count."""
    named = [(source.name if index else "", source.text) for index, source in enumerate(study.sources)]
    return hashlib.sha256(json.dumps([(n, text.replace("\r\n", "\n")) for n, text in named]).encode()).hexdigest()


def text_of(path: Path) -> str:
    """The text of a study file, or StudyError."""
    text = files.decode(bytes_of(path, MAX_FILE_BYTES))
    if re.search(r"[\x00\x80-\x84\x86-\x9f]", text):
        raise refusal("", "This is not a text file. Save it as UTF-8.", str(path))
    return text


def bytes_of(path: Path, limit: int) -> bytes:
    """The content of a file that a user has named, or StudyError if it has more than `limit` bytes or is unreadable."""
    try:
        if not path.is_file():
            raise refusal("", "This is not a file." if path.exists() else "There is no such file.", str(path))
        if path.stat().st_size > limit:
            raise _too_large(str(path), limit)
        return path.read_bytes()
    except OSError as error:
        raise refusal("", f"The file cannot be read: {error.strerror}.", str(path)) from None


def _read(
    source: SourceFile, folder: Path, fetch: Callable[[str], str], reading_cache: ReadingCache | None = None
) -> tuple[Study, tuple[Fault, ...]]:
    documents, study = StudyFiles(folder, fetch, []), Study()
    with collecting_seldom(), collecting(documents.faults):
        if len(source.text) > MAX_FILE_BYTES:
            raise _too_large(str(folder / source.name))
        study = Assembly(documents, documents.read(source), reading_cache).study()
    faults = sorted(documents.faults, key=lambda fault: (fault.file, fault.line))
    return replace(study, sources=tuple(documents.sources)), tuple(faults)


def _valid(study: Study, faults: tuple[Fault, ...]) -> Study:
    if any("unit" in fault.cause or "shown in" in fault.cause for fault in faults):
        # A misread unit elsewhere, such as W/mK, is often why these do not agree.
        from workbench.study.doubts import unit_doubts

        faults = (*faults, *(Fault(faults[0].file, 0, "", doubt.text) for doubt in unit_doubts(study)))
    if faults:
        raise StudyError(faults)
    return study


def _too_large(file: str, limit: int = MAX_FILE_BYTES) -> StudyError:
    return refusal("", f"The file is larger than the limit of {limit // 1_000_000} MB.", file)
