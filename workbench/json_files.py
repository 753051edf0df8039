"""The JSON files in which settings, keys and drafts are kept: how they are written, and what is said of a bad one."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from workbench.files import decode, write_atomically
from workbench.formats import NewerFormat


def write_json(path: Path, content: object, *, private: bool = False) -> None:
    """Replace the file atomically, making its folder if need be. Raises OSError."""
    text = json.dumps(content, indent=2, ensure_ascii=False)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, f"{text}\n".encode(errors="backslashreplace"), private=private)


@contextlib.contextmanager
def reading_json(
    path: Path, refusal: Callable[[str], Exception], advice: str = "", *, absent: object = None
) -> Iterator[Any]:
    """Give the file's content, or `absent` if there is no file, to a block that takes it apart.

    Whatever goes wrong, there or in reading, is raised as a `refusal` that names the file. `advice` is for a damaged
    one, and is not given for one that a newer Workbench can read.
    """
    try:
        yield json.loads(decode(path.read_bytes())) if absent is None or path.exists() else absent
    except NewerFormat as error:
        raise refusal(f"{path} cannot be read: {error}.") from None
    except OSError as error:
        raise refusal(f"{path} cannot be read: {error.strerror}.") from error
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        cause = f"the key {error} is missing" if isinstance(error, KeyError) else str(error).removesuffix(".")
        raise refusal(f"{path} is damaged: {cause}. {advice}".strip()) from error
