"""The lock of an audit file's one writer. The operating system holds it, so it goes when the process does."""

from __future__ import annotations

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.files import hide_from_git, remove_leftovers

if TYPE_CHECKING:
    from filelock import BaseFileLock


class LockTaken(Exception):
    """Another window or command is the writer."""


class WriterLock:
    """It lives in a folder that git ignores, which is removed with it. Raises Taken or OSError."""

    def __init__(self, path: Path) -> None:
        self._folder = path.with_name(f".{path.name}.writer")
        self._of_first_release = path.with_name(f".{path.name}.lock")
        with contextlib.suppress(FileExistsError):
            self._folder.mkdir()
            with contextlib.suppress(OSError):
                shutil.copymode(path.parent, self._folder)  # A colleague must be able to take over after a crash.
        try:
            self._lock = _take(self._folder / "lock")
        except OSError:
            self._remove_folder()
            raise
        with contextlib.suppress(OSError):
            hide_from_git(self._folder)
        remove_leftovers(path.parent)

    @property
    def held(self) -> bool:
        """True from its making until `release`."""
        return self._lock.is_locked

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        """Hold this around each change to the file. Workbench 0.1 knows only this lock, which git would pick up."""
        lock = _take(self._of_first_release)
        try:
            yield
        finally:
            _give_up(lock)

    def release(self) -> None:
        """Let another writer in, and remove the lock's folder. Releasing twice does no harm."""
        if self.held:
            with contextlib.suppress(OSError):
                (self._folder / ".gitignore").unlink()
            _give_up(self._lock)
            self._remove_folder()

    def _remove_folder(self) -> None:
        with contextlib.suppress(OSError):
            self._folder.rmdir()


def _take(file: Path) -> BaseFileLock:
    from filelock import FileLock, Timeout

    lock = FileLock(file, mode=0o666, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise LockTaken from None
    return lock


def _give_up(lock: BaseFileLock) -> None:
    # Removed while it is held: filelock never keeps a lock on a removed file. On Windows, filelock removes it.
    with contextlib.suppress(OSError):
        Path(lock.lock_file).unlink()
    lock.release()
