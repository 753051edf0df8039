"""The SHA-256 of a tool's file.

Trust and cached results rest on its exact bytes. Evidence travels through Git, which converts the line ends of text
files, and so rests on the hash with `any_line_ends`.
"""

from __future__ import annotations

import hashlib
from functools import lru_cache
from pathlib import Path

_LARGE = 1_000_000


def hash_with_any_line_ends(content: bytes) -> str:
    """As Git does, it takes content with a zero byte to be binary."""
    return hashlib.sha256(content if b"\0" in content else content.replace(b"\r\n", b"\n")).hexdigest()


def file_hash(path: Path, *, any_line_ends: bool = False) -> str:
    """Empty if there is no such file, or it cannot be read."""
    try:
        if not path.is_file():
            return ""
        status = path.stat()
        # A small file can change twice within one tick of the clock, so only large ones are remembered.
        read = _remembered if status.st_size > _LARGE else _remembered.__wrapped__
        return read(path, any_line_ends, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    except (OSError, ValueError):
        return ""


@lru_cache(maxsize=128)
def _remembered(path: Path, any_line_ends: bool, *_stamp: int) -> str:
    if any_line_ends:
        return hash_with_any_line_ends(path.read_bytes())
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
