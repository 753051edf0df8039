"""A study's history, kept in step with its audit file.

What can be worked out again (the study's text, the solver's verdict, a menu) waits in memory and is written ahead
of the next record, so that merely opening and solving a study writes nothing and takes no lock.
"""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from workbench.garbage import not_collecting
from workbench.ledger.audit_file import audit
from workbench.ledger.audit_file.chain import head_of
from workbench.ledger.audit_file.records import NewRecord, Record, read_line, write_line
from workbench.ledger.errors import Refused
from workbench.ledger.signing.keys import own_key
from workbench.ledger.times import now, stamp
from workbench.study.encodings import encoding_notices
from workbench.study.model import Study
from workbench.study.reader import digest
from workbench.workspace.decisions.decision import expiries
from workbench.workspace.errors import WorkspaceError
from workbench.workspace.history.entries import Entry, FileText, Version, to_record
from workbench.workspace.history.state import History
from workbench.workspace.snapshot import Snapshot


class Journal:
    """With no path, the records are kept in memory alone."""

    def __init__(self, study: Study, path: Path | None, read_only: bool, changed: Callable[[Snapshot], None]) -> None:
        self._path = path
        self._read_only = read_only
        self._changed = changed
        self._turn = threading.RLock()
        self._log: audit.AuditLog | None = None
        self._closed = False
        self._waiting: list[Entry] = []
        self._notices: tuple[str, ...] = ()
        self._assumed: tuple[str, ...] = ()
        self.records: list[Record] = []
        self.history = History()
        self.load(study)

    @property
    def head(self) -> str:
        return head_of(self.records)

    def load(self, study: Study) -> None:
        """Read the audit file again, and go on from it with this version of the study."""
        with self._turn, not_collecting():
            records = self._read()
            version = digest(study)
            history = History(loaded={version: study}).read(records)
            waiting: list[Entry] = []
            if history.digest != version:
                texts = {source.name: FileText(source.text) for source in study.sources}
                waiting += dict.fromkeys(text for text in texts.values() if text.sha256 not in history.texts)
                waiting.append(Version(version, {name: text.sha256 for name, text in texts.items()}, stamp(now())))
            waiting += expiries(history.decisions, version)
            for entry in waiting:
                history = history.then(entry, "")
            self.records, self._waiting, self._assumed = records, waiting, encoding_notices(study)
            self._publish(history)

    def note(self, entry: Entry) -> None:
        """Take in something that is no loss if it never reaches the disk."""
        with self._turn:
            history = self.history.then(entry, "")
            self._waiting.append(entry)
            self._publish(history)

    def commit(self, entry: Entry) -> None:
        """Write an entry, and only then let it take effect."""
        with self._turn:
            (record,) = self._write([to_record(entry)])
            self._publish(self.history.then(entry, record.time))

    def append(self, additions: Sequence[NewRecord]) -> tuple[Record, ...]:
        with self._turn:
            records = self._write(additions) if additions else ()
            self._publish(self.history.read(records))
            return records

    def flush(self) -> None:
        with self._turn:
            if self._waiting:
                self._write([])

    def become_writer(self) -> None:
        """Take the lock, so that a command that could not be recorded is refused before it does any work."""
        with self._turn:
            if self._read_only or self._closed:
                raise WorkspaceError(f"The study is {'closed' if self._closed else 'open read-only'}.")
            if self._log or self._path is None:
                return
            self._log = self._open_log(self._path)
            known = len(self.records)
            found = [record for record in self._log.records if record.number <= known or record.kind != "recovery"]
            if len(found) != known or (known and found[-1].hash != self.head):
                self.load(self.history.written)
                raise WorkspaceError(
                    "Another window or command has added to this study's record. It is now up to date: "
                    "look at what changed, then try again."
                )
            if len(self._log.records) > known:
                self.load(self.history.written)

    def step_down(self) -> None:
        """Give up the lock, until the next record."""
        with self._turn:
            if self._log:
                self._log.close()
            self._log = None

    def close(self) -> None:
        with self._turn:
            self._closed = True
            self.step_down()

    def _read(self) -> list[Record]:
        if self._path is None:
            return self.records
        contents = audit.read(self._path)
        if self._log and (contents.head != self._log.head or contents.torn):
            # Version control or a synchroniser has replaced the file under the writer.
            self._log.close()
            self._log = None
        if contents.torn and not self._read_only:
            refused = contextlib.suppress(audit.AuditLocked, audit.AuditUnwritable, Refused)
            with refused, self._open_log(self._path) as log:
                return list(log.records)
        if contents.torn:
            self._notices = (f"The last line of {self._path.name} is unfinished, and is ignored.",)
        return list(contents.records)

    def _open_log(self, path: Path) -> audit.AuditLog:
        log = audit.AuditLog(path, own_key())
        if log.recovered:
            self._notices = (log.recovered,)
        return log

    def _write(self, additions: Sequence[NewRecord]) -> tuple[Record, ...]:
        self.become_writer()
        batch = [*map(to_record, self._waiting), *additions]
        if self._log:
            self._log.signer = own_key()
            self.records += self._log.append_all(batch)
        else:
            for new in batch:
                self.records.append(read_line(write_line(new, len(self.records) + 1, self.head, None)))
        self._waiting.clear()
        return tuple(self.records[-len(additions) :])

    def _publish(self, history: History) -> None:
        self.history = history
        self._changed(replace(history.snapshot(), notices=(*self._notices, *self._assumed), read_only=self._read_only))
