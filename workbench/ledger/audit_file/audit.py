"""The audit file: reading it, verifying it, and its one writer.

- One process at a time holds the writer's lock. Reading takes none, and writes nothing.
- An append returns only once it is synced to disk. One that fails is cut off again.
- Nothing is appended to a file that is damaged, or to a history other than the one that was read.
- What a crash left of a last line is copied aside before it is cut, and the cut is itself recorded.
"""

from __future__ import annotations

import contextlib
import errno
import hashlib
import os
import re
import threading
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from workbench.files import sync_file, sync_folder, write_atomically
from workbench.ledger.audit_file.chain import ChainContents, ChainFault, follow, head_of, vouched_for
from workbench.ledger.audit_file.records import START, Json, NewRecord, Record, read_line, write_line
from workbench.ledger.errors import LedgerError
from workbench.ledger.signing.keys import Signer, fingerprint
from workbench.wording import counted


class AuditError(LedgerError):
    """The audit file cannot be read or written. Nothing in it has been lost by the attempt."""


class AuditLocked(AuditError):
    """Another window or command is the file's writer."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is in use by another Workbench window or command. Close that one and try again.")


class AuditDamaged(AuditError):
    """A record was edited, reordered or forged, or is of a newer format. `fault` gives the first such line."""

    def __init__(self, path: Path, contents: ChainContents) -> None:
        advice = "Restore the file from a backup or version control, or move it away to start a new record."
        self.fault = contents.fault
        newer = self.fault and self.fault.kind == "newer"
        super().__init__(_describe_fault(path, contents) + ("" if newer else f" {advice}"))


class AuditConflict(AuditError):
    """Two branches have each added records, and `merging` has not yet joined them."""

    def __init__(self, path: Path) -> None:
        self.path = path
        super().__init__(_describe_conflict(path))


class AuditUnwritable(AuditError):
    """The disk refused a write. `kept` is the number of records that are safely in the file."""

    def __init__(self, path: Path, error: OSError, kept: int = 0) -> None:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            cause = "the disk is full. Free some space and try again"
        elif error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
            cause = "the file or its folder is read-only. Allow writing there, or copy the study to another folder"
        else:
            cause = error.strerror or str(error)
        self.cause = f"Cannot write to {path}: {cause}."
        outcome = (
            f"The last change was not recorded, and did not take effect. All before it is kept, up to record {kept}."
            if kept
            else "Nothing was recorded, and nothing took effect."
        )
        super().__init__(f"{self.cause} {outcome}")


@dataclass(frozen=True, slots=True)
class AuditVerification:
    """What `verify` found. The count, the head and the signers are those of the records before any fault."""

    records: int
    head: str
    fault: ChainFault | None
    signers: Mapping[str, int]
    """How many records each public key signed."""
    unsigned: int
    summary: str

    @property
    def intact(self) -> bool:
        """Whether there is no fault at all. Even a torn last line is one."""
        return self.fault is None


def audit_path(study_path: Path) -> Path:
    """Where a study's records are kept, whether or not there are any yet: `a.audit.jsonl` beside `a.yaml`."""
    return study_path.with_name(f"{study_path.stem}.audit.jsonl")


def read(path: Path) -> ChainContents:
    """The acknowledged records, without taking the lock or writing anything. A missing file has none.

    Every hash is checked, and each key's last signature on each branch. A torn last line is returned, not raised.
    Raises AuditConflict, AuditDamaged, or AuditError if the file cannot be read.
    """
    if not path.exists():
        return ChainContents()
    contents = _follow(path, every_signature=False)
    if contents.fault and contents.fault.kind == "conflict":
        raise AuditConflict(path)
    if contents.fault and not contents.torn:
        raise AuditDamaged(path, contents)
    return contents


def verify(path: Path, head: str | None = None, keys: Collection[str] | None = None) -> AuditVerification:
    """Check every hash and signature. The file must hold a record with the hash `head`, and may have grown since.

    With `keys`, every record must be signed by one of them. Damage is reported in the result. Raises AuditError only
    for a file that cannot be read or a `head` that is no hash.
    """
    if head is not None and not re.fullmatch(r"[0-9a-f]{12,64}", head := head.strip().lower()):
        raise AuditError("An audit hash is 64 hexadecimal digits, or at least the first 12 of them.")
    contents = _follow(path, every_signature=True, keys=keys)
    records, fault = contents.records, contents.fault
    signers = Counter(record.key for record in records)
    unsigned = signers.pop("", 0)
    hashes = [START, *(record.hash for record in records)]
    quoted = next((number for number, known in enumerate(hashes) if known.startswith(head or "")), None)
    if quoted is None and (fault is None or contents.torn):
        fault = ChainFault(
            len(records) + 1, "head", "no record has the given head: the file was cut short or rewritten"
        )
        lines = [f"{path}: {fault.cause}. It ends at record {len(records)}, with the hash {contents.head}."]
    elif fault:
        lines = [_describe_fault(path, contents)]
        if contents.torn:
            lines.append("The records before it are intact. Opening the study sets the fragment aside and carries on.")
    else:
        lines = [f"{path} is intact: {counted(len(records), 'record')}.", f"Head: {contents.head}"]
        if head and quoted is not None and quoted != len(records):
            others = " or for those of another branch" * (vouched_for(records, quoted) < quoted)
            lines.append(
                f"The given head is record {quoted}. It does not vouch for the records after that one{others}."
            )
        lines += [f"Signed by the key {fingerprint(key)}: {count}" for key, count in signers.items()]
        if signers and unsigned:
            lines.append(f"Unsigned: {unsigned}")
    return AuditVerification(len(records), contents.head, fault, dict(signers), unsigned, "\n".join(lines))


@contextlib.contextmanager
def refusals(path: Path, kept: int = 0) -> Iterator[None]:
    """Put a refusal of the lock or of the disk into words. `kept` records are in the file already."""
    from workbench.ledger.audit_file.lock import LockTaken

    try:
        yield
    except LockTaken:
        raise AuditLocked(path) from None
    except OSError as error:
        raise AuditUnwritable(path, error, kept) from error


@contextlib.contextmanager
def rewriting(path: Path) -> Iterator[None]:
    """Keep every writer away, while the file is replaced or moved as a whole.

    Raises AuditLocked or AuditUnwritable.
    """
    from workbench.ledger.audit_file.lock import WriterLock

    with refusals(path), contextlib.ExitStack() as held:
        held.callback((lock := WriterLock(path.resolve())).release)
        held.enter_context(lock.writing())
        yield


class AuditLog:
    """The one writer, which holds the lock until it is closed. Any thread may append.

    Opening reads the file, and sets a torn last line aside. It raises AuditLocked, AuditUnwritable, or what `read`
    does.
    """

    def __init__(self, path: Path, signer: Signer | None = None) -> None:
        from workbench.ledger.audit_file.lock import WriterLock

        self.path = path.resolve()
        self.signer = signer
        self.recovered = ""
        """A sentence for the user, if opening the file set a torn last line aside."""
        self._turn = threading.Lock()
        with refusals(path):
            self._lock = WriterLock(self.path)
        try:
            with refusals(path), self._lock.writing():
                self._seen = self._on_disk()
                contents = read(self.path)
            self._records = list(contents.records)
            if contents.torn:
                self._set_aside(contents.torn)
        except BaseException:
            self.close()
            raise

    @property
    def records(self) -> Sequence[Record]:
        """All that have been acknowledged, oldest first. The sequence grows with each append."""
        return self._records

    @property
    def head(self) -> str:
        """The hash of the last record, which vouches for all before it. With none it is `START`."""
        return head_of(self._records)

    def append(self, kind: str, data: Mapping[str, Json], by: str = "") -> Record:
        """`append_all` for one record."""
        return self.append_all([NewRecord(kind, data, by)])[0]

    def append_all(self, additions: Iterable[NewRecord]) -> tuple[Record, ...]:
        """Return once the records are on disk. After an error the file is as it was.

        Raises AuditError if the log is closed, the disk refuses or another program has changed the history, and Refused
        if the signer's key stays locked. A crash may keep only the first few of them.
        """
        with self._turn:
            if not self._lock.held:
                raise AuditError(f"{self.path} has been closed. Open the study again.")
            added: list[Record] = []
            lines: list[bytes] = []
            for number, new in enumerate(additions, start=len(self._records) + 1):
                lines.append(write_line(new, number, added[-1].hash if added else self.head, self.signer))
                added.append(read_line(lines[-1]))
            if added:
                with refusals(self.path, len(self._records)), self._lock.writing():
                    self._refuse_outside_changes()
                    self._write(b"\n".join(lines) + b"\n")
                self._records += added
            return tuple(added)

    def close(self) -> None:
        """Give up the lock, once any append under way has finished. Closing twice does no harm."""
        with self._turn:
            self._lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _write(self, content: bytes) -> None:
        with self.path.open("a+b", buffering=0) as stream:
            size = stream.seek(0, os.SEEK_END)
            if size:
                stream.seek(size - 1)
                content = content if stream.read(1) == b"\n" else b"\n" + content
            try:
                rest = memoryview(content)
                while rest:
                    rest = rest[stream.write(rest) :]
                sync_file(stream.fileno())
            except BaseException:
                with contextlib.suppress(OSError):
                    stream.truncate(size)
                raise
        if not size:
            sync_folder(self.path.parent)
        self._seen = self._on_disk()

    def _refuse_outside_changes(self) -> None:
        """Git and file synchronisers ignore the lock. Appending to another history would break its chain."""
        if self._on_disk() != self._seen:
            contents = read(self.path)
            if contents.head != self.head or contents.torn:
                raise AuditError(f"{self.path} was changed by another program. Open the study again to carry on.")

    def _on_disk(self) -> tuple[int, int, int] | None:
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns

    def _set_aside(self, torn: bytes) -> None:
        if self.signer:
            self.signer.unlock()  # A cut that could not be recorded is not made.
        # The copy is durable before the cut, so a second crash here loses no bytes either.
        digest = hashlib.sha256(torn).hexdigest()
        copy = self.path.with_name(f"{self.path.name}.torn-{digest[:8]}")
        with refusals(self.path), self._lock.writing():
            if self._on_disk() != self._seen:
                raise AuditLocked(self.path)
            write_atomically(copy, torn)
            os.truncate(self.path, self.path.stat().st_size - len(torn))
            self._seen = self._on_disk()
        self.append("recovery", {"bytes": len(torn), "sha256": digest, "kept_in": copy.name})
        self.recovered = (
            f"The last line of {self.path.name} was cut short by a crash, before it took effect. "
            f"It is kept in {copy.name}, and every record before it is intact."
        )


def _follow(path: Path, *, every_signature: bool, keys: Collection[str] | None = None) -> ChainContents:
    try:
        with path.open("rb") as stream:
            return follow(stream, every_signature=every_signature, keys=keys)
    except OSError as error:
        raise AuditError(f"Cannot read {path}: {error.strerror}.") from error


def _describe_fault(path: Path, contents: ChainContents) -> str:
    assert contents.fault
    if contents.fault.kind == "conflict":
        return _describe_conflict(path)
    return f"{path}, line {contents.fault.line}: record {len(contents.records) + 1} is bad: {contents.fault.cause}."


def _describe_conflict(path: Path) -> str:
    named = str(path) if re.fullmatch(r"[\w./:-]+", str(path)) else f'"{path}"'
    return (
        f"{path.name} has a git conflict: two branches have each added records. To keep those of both, merge them "
        f"in the window, or run `workbench audit merge {named}`."
    )
