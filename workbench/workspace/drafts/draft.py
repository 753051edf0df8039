"""A study's text while it is being edited. It may hold errors; it is saved only when the author says so."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from pathlib import Path

from workbench import files
from workbench.editing.yaml_text.document import Edit, EditError, StudyText
from workbench.editing.yaml_text.splicing import shared_ends
from workbench.overwriting import require_replaceable

_LARGEST = 20_000_000


class ChangedOutside(Exception):
    """Saving would overwrite what another program wrote."""


@dataclass(frozen=True, slots=True)
class _Step:
    """Puts `text` in place of all but the first `head` and last `tail` characters."""

    label: str
    head: int
    tail: int
    text: str


class Draft:
    def __init__(self, text: str, path: Path | None = None) -> None:
        self.path = path
        self.disk_digest = ""
        """Of the file as this draft last read or wrote it; empty if it never has."""
        self._text = text
        self._saved: str | None = None
        self._stored = files.Decoded("")
        self._document: StudyText | None = None
        self._undo: list[_Step] = []
        self._redo: list[_Step] = []

    @classmethod
    def new(cls, text: str) -> Draft:
        return cls(text)

    @classmethod
    def open(cls, path: Path) -> Draft:
        draft = cls("", path)
        draft._text = draft._read(path)
        return draft

    @property
    def text(self) -> str:
        return self._text

    @property
    def document(self) -> StudyText:
        """Raises EditError while the text is not well formed; `replace` can still mend it."""
        if self._document is None or self._document.text != self._text:
            self._document = StudyText(self._text, self._document)
        return self._document

    @property
    def content(self) -> bytes:
        """The bytes to save: in the file's own encoding, unless that cannot hold the text."""
        content = self._stored.encode(self._text, "replace")
        return content if files.decode(content) == self._text else self._text.encode("utf-8", "replace")

    @property
    def dirty(self) -> bool:
        return self._text != self._saved

    @property
    def undo_label(self) -> str:
        return self._undo[-1].label if self._undo else ""

    @property
    def redo_label(self) -> str:
        return self._redo[-1].label if self._redo else ""

    def edit(self, label: str, change: Edit) -> bool:
        """Make one undoable change. False if it changed nothing; an EditError leaves the draft as it was."""
        before = self.document
        if (after := change(before)) is before:
            return False
        changed = self.replace(label, after.text)
        self._document = after
        return changed

    def replace(self, label: str, text: str) -> bool:
        if text == self._text:
            return False
        head, tail = shared_ends(self._text, text)
        self._undo.append(self._take(_Step(label, head, tail, text[head : len(text) - tail])))
        self._redo.clear()
        return True

    def undo(self) -> None:
        if self._undo:
            self._redo.append(self._take(self._undo.pop()))

    def redo(self) -> None:
        if self._redo:
            self._undo.append(self._take(self._redo.pop()))

    def changed_on_disk(self) -> bool:
        """Whether the file holds something that this draft has not seen. A deleted file holds nothing."""
        try:
            return self.path is not None and _digest(self.path.read_bytes()) != self.disk_digest
        except FileNotFoundError:
            return False

    def take_disk_version(self) -> None:
        """Adopt the file as it now is. Undo brings the draft back."""
        if self.path:
            self.replace("Load the file's version", self._read(self.path))

    def save(self, path: Path | None = None) -> None:
        """Write the draft to its file, or to another, which then becomes its file."""
        target = path or self.path
        if target is None:
            raise ValueError("a new draft needs a path")
        if not self.path or target.resolve() != self.path.resolve():
            require_replaceable(target, ["study"], [self.path] if self.path else [])
        elif self.changed_on_disk():
            raise ChangedOutside(f"{target.name} was changed by another program.")
        content = self.content
        files.write_atomically(target, content)
        self.path, self.disk_digest, self._saved = target, _digest(content), self._text

    def overwrite(self) -> Path:
        """Save over a file that was changed outside. Returns where that version is kept."""
        if self.path is None:
            raise ValueError("a new draft has no file to overwrite")
        theirs = self.path.read_bytes()
        kept = self.path.with_name(f"{self.path.name}.{_digest(theirs)[:8]}.bak")
        files.write_atomically(kept, theirs)
        seen, self.disk_digest = self.disk_digest, _digest(theirs)
        try:
            self.save()
        except OSError:
            self.disk_digest = seen
            raise
        return kept

    def _take(self, step: _Step) -> _Step:
        """Apply a step, and return the one that reverses it."""
        text, end = self._text, len(self._text) - step.tail
        self._text = text[: step.head] + step.text + text[end:]
        return _Step(step.label, step.head, step.tail, text[step.head : end])

    def _read(self, path: Path) -> str:
        if path.stat().st_size > _LARGEST:
            raise EditError(f"{path.name} is larger than {_LARGEST // 1_000_000} MB, too large to edit here.")
        content = path.read_bytes()
        stored = files.decoded(content)
        if "\0" in (text := stored.text):
            raise EditError(f"{path.name} is not a text file.")
        self._stored = stored
        self._saved, self.disk_digest = text, _digest(content)
        return text


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
