"""Reading users' text files, and writing files so that a crash leaves the old or the new content."""

from __future__ import annotations

import codecs
import contextlib
import errno
import logging
import os
import re
import secrets
import shutil
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "windows-1252": "Western European (Windows-1252)",
    "windows-1250": "Central European (Windows-1250)",
    "windows-1251": "Cyrillic (Windows-1251)",
    "windows-1253": "Greek (Windows-1253)",
    "windows-1254": "Turkish (Windows-1254)",
    "windows-1257": "Baltic (Windows-1257)",
    "gb18030": "Chinese, simplified (GBK)",
    "cp950": "Chinese, traditional (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (EUC-KR)",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
}
"""The encodings in which spreadsheets save text, with their names for people. Any other of Python's may be named."""

# Latin-1 holds every byte, so the library never goes on to a statistical detector: those misread µ and ±.
_USUAL = ("utf-8", "windows-1252", "iso-8859-1")

_SCRATCH = re.compile(r"\.[0-9a-f]{12}\.tmp")
_ABANDONED_SECONDS = 600
_PAUSES = (0.02, 0.05, 0.1, 0.3, 0.5, 1.0)

Stamp = tuple[int, int] | None
"""A file's size and time of change, or None if it is out of reach."""


@dataclass(frozen=True, slots=True)
class Decoded:
    """A file's text, and how it was stored."""

    text: str
    encoding: str = "utf-8"
    mark: bytes = b""
    """Its byte-order mark."""
    assumed: str = ""
    """The encoding, if the file is not Unicode and nothing named one."""

    def encode(self, text: str, errors: str = "strict") -> bytes:
        """Other text, stored in the same way."""
        return self.mark + text.encode(self.encoding, errors)


def decoded(content: bytes, declared: str = "") -> Decoded:
    """Read any bytes as text: by their byte-order mark, as they declare, as UTF-8, or else as Windows-1252."""
    # Nearly every file is plain UTF-8, and the library takes longer to load than a study does.
    if not declared and not content.startswith(codecs.BOM_UTF8):
        with contextlib.suppress(UnicodeDecodeError):
            return Decoded(content.decode("utf-8"))
    from bs4.dammit import UnicodeDammit

    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it takes an empty file for a failure
    read = UnicodeDammit(content, user_encodings=[declared, *_USUAL] if declared else _USUAL)
    encoding = read.original_encoding or "utf-8"
    assumed = encoding.title().replace("Iso", "ISO") if encoding in _USUAL[1:] and encoding != declared else ""
    return Decoded(read.unicode_markup or "", encoding, content[: len(content) - len(read.markup)], assumed)


def decode(content: bytes) -> str:
    """The text of a file. It never fails: bytes that are not text give control characters."""
    return decoded(content).text


def assumption(encoding: str) -> str:
    """What to tell the user about `Decoded.assumed`."""
    return f"The file is not Unicode, so the encoding {encoding} was assumed."


def write_atomically(path: Path, content: bytes, *, private: bool = False) -> None:
    """Replace `path` with `content`, durably. A private file is readable by its owner alone."""
    path = path.resolve()
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    folder = path.with_name(f".{secrets.token_hex(6)}.tmp")
    scratch = folder / "new"
    try:
        folder.mkdir()
        hide_from_git(folder)
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
        with os.fdopen(os.open(scratch, flags, 0o600 if private else 0o666), "wb") as stream:
            stream.write(content)
            stream.flush()
            sync_file(stream.fileno())
        if path.exists() and not private:
            shutil.copymode(path, scratch)
        move(scratch, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        shutil.rmtree(folder, ignore_errors=True)
    sync_folder(path.parent)


def move(source: Path, target: Path) -> None:
    """Rename, in place of any `target`. Windows refuses while a virus scanner, an indexer or Excel holds either."""
    if sys.platform == "win32":
        for pause in _PAUSES:
            with contextlib.suppress(PermissionError):
                source.replace(target)
                return
            time.sleep(pause)
        raise PermissionError(errno.EACCES, "Another program has it open. Close it there, and try again", str(target))
    source.replace(target)


def sync_file(descriptor: int) -> None:
    """Return once what was written is on the disk itself. On macOS, `fsync` stops at the drive's cache."""
    os.fsync(descriptor)
    if sys.platform == "darwin":
        import fcntl

        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
        except OSError as error:
            if error.errno not in (errno.ENOTSUP, errno.ENOTTY, errno.EINVAL):  # Network drives have no such call.
                raise


def stamp_of(path: Path) -> Stamp:
    """What changes whenever a file does, and is quick to look at."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def hide_from_git(folder: Path) -> None:
    (folder / ".gitignore").write_bytes(b"*\n")


def remove_leftovers(folder: Path) -> None:
    """Remove what `write_atomically` left in a folder when it was killed, some time ago."""
    with contextlib.suppress(OSError):
        for path in folder.glob(".*.tmp"):
            if _SCRATCH.fullmatch(path.name) and time.time() - path.lstat().st_mtime > _ABANDONED_SECONDS:
                if path.is_dir():
                    shutil.rmtree(path)
                else:
                    path.unlink()


def sync_folder(folder: Path) -> None:
    """Make a new or renamed file's name durable. Windows and some network drives have no such call."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync_file(descriptor)
        finally:
            os.close(descriptor)


def as_sheet_text(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from running pasted or CSV text as a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
