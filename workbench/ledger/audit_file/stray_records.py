"""Audit files whose study has gone. Every command looks for them, so this imports nothing slow."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable
from pathlib import Path

from workbench.locations import AUDIT_SUFFIX, STUDY_SUFFIXES


def beside(record: Path, suffix: str) -> Path:
    """The file of the same study that has this ending."""
    return record.with_name(record.name.removesuffix(AUDIT_SUFFIX) + suffix)


def is_stray(record: Path) -> bool:
    """Whether it is named as an audit file, and no study of that name lies beside it."""
    endings = (*STUDY_SUFFIXES, *map(str.upper, STUDY_SUFFIXES))
    return record.name.endswith(AUDIT_SUFFIX) and not any(beside(record, ending).exists() for ending in endings)


def strays_near(study: Path, folders: Iterable[Path] = ()) -> list[Path]:
    """Those in the study's folder, the one above, and `folders`."""
    home, found = study.absolute().parent.resolve(), list[Path]()
    for folder in dict.fromkeys((home, home.parent, *folders)):
        with contextlib.suppress(OSError):
            found += filter(is_stray, sorted(folder.glob(f"?*{AUDIT_SUFFIX}")))
    return [record for record in found if record != home / f"{study.stem}{AUDIT_SUFFIX}"]
