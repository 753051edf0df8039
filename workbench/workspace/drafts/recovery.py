"""Copies of unsaved drafts, from which work is recovered after a crash. They never touch the study's own file."""

from __future__ import annotations

import secrets
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from workbench import locations
from workbench.editing.yaml_text.document import EditError, StudyText, text_of
from workbench.formats import check_format
from workbench.json_files import reading_json, write_json
from workbench.workspace.drafts.draft import Draft

FORMAT = 1


class RecoveryError(ValueError):
    """An autosaved draft that cannot be read. It is left where it is."""


class Autosave:
    """One draft's copy. A lock, which dies with the process, tells other windows that it is still in use."""

    def __init__(self) -> None:
        self.file = _folder() / f"{secrets.token_hex(8)}.json"
        self._lock = _lock_of(self.file)

    def keep(self, draft: Draft) -> Path | None:
        """Bring the copy up to date, or delete it if the draft has no unsaved changes."""
        if not draft.dirty:
            self.discard()
            return None
        self.file.parent.mkdir(parents=True, exist_ok=True)
        if not self._lock.is_locked:
            self._lock.acquire()
        record = {
            "format": FORMAT,
            "at": datetime.now(UTC).isoformat(timespec="seconds"),
            "path": str(draft.path.resolve()) if draft.path else "",
            "disk_digest": draft.disk_digest,
            "text": draft.text,
        }
        write_json(self.file, record, private=True)
        return self.file

    def discard(self) -> None:
        self.file.unlink(missing_ok=True)
        self.release()

    def release(self) -> None:
        """Leave the copy for a later start to find."""
        self._lock.release()
        with suppress(OSError):
            Path(self._lock.lock_file).unlink()


@dataclass(frozen=True, slots=True)
class RecoverableDraft:
    """The autosaved draft of a window that is no longer running."""

    file: Path
    at: datetime
    path: Path | None
    disk_digest: str
    text: str

    @property
    def title(self) -> str:
        with suppress(EditError):
            return text_of(StudyText(self.text).get("title")) or "A study"
        return "A study"

    def recover(self) -> Draft:
        """The draft as it was. If its file has changed since, saving will say so."""
        if self.path is not None:
            with suppress(OSError, EditError):
                draft = Draft.open(self.path)
                if draft.replace("Recover unsaved changes", self.text):
                    draft.disk_digest = self.disk_digest
                return draft
        return Draft.new(self.text)

    def discard(self) -> None:
        self.file.unlink(missing_ok=True)
        self.file.with_suffix(".lock").unlink(missing_ok=True)


def read_recoverable(file: Path) -> RecoverableDraft:
    with reading_json(file, lambda message: RecoveryError(f"The autosaved draft {message}")) as stored:
        record = check_format(stored, FORMAT)
        path, at = Path(record["path"]) if record["path"] else None, datetime.fromisoformat(record["at"])
        return RecoverableDraft(file, at, path, str(record["disk_digest"]), str(record["text"]))


def find_recoverable() -> tuple[list[RecoverableDraft], list[RecoveryError]]:
    """The drafts that can be recovered, newest first, and why any others cannot."""
    recoverables, errors = [], []
    for file in _folder().glob("*.json"):
        try:
            with _lock_of(file).acquire(timeout=0):
                recoverables.append(read_recoverable(file))
        except Timeout:
            continue
        except RecoveryError as error:
            errors.append(error)
    return sorted(recoverables, key=lambda recoverable: recoverable.at, reverse=True), errors


def _folder() -> Path:
    return locations.data_folder() / "drafts"


def _lock_of(file: Path) -> FileLock:
    return FileLock(file.with_suffix(".lock"), thread_local=False)
