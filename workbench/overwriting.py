"""The guard on every output: which files it may never replace, whichever study they belong to.

A file is known by its content as well as its name, and by where its links lead.
"""

from __future__ import annotations

import contextlib
import errno
import re
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Literal

from workbench.files import decode, remove_leftovers, write_atomically
from workbench.locations import AUDIT_SUFFIX, STUDY_SUFFIXES, TEAM_FOLDER, settings_folder

Replaceable = Literal["study", "include", "workbook"]
"""What an output may replace if it is of that kind itself."""

_HEAD_BYTES = 65_536
_MOST_BYTES = 8_000_000
_MOST_NEIGHBOURS = 1000
_AUDIT, _TEAM = "an audit file", "one of a team's files"
_CONTENTS = {
    _AUDIT: r'^\{"format":\d+,"number":\d+,',
    "a signing key": r'"(private|sealed)":\s*"[0-9a-f]{64,}"|-----BEGIN [A-Z ]*PRIVATE KEY-----',
    _TEAM: r'\A\s*\{\s*"format":\s*\d+,\s*("rosters":|"kind":\s*"[\w-]+",\s*"time":\s*"[^"]*",\s*"key":)',
    "a record of model calls": r'\A\{"format": \d+, "time": "[^"]*", "model":',
    "a study's list of what-ifs": r'\A\s*\{\s*"format":\s*\d+,\s*"branches":',
}
_STUDY = r"""^["']?format["']?: *["']?\d"""
_ROLES = {"include": "included by", "workbook": "the source workbook of", "simulators": "used by a simulator of"}


class Protected(PermissionError):
    """The output would take the place of a file that must be kept."""


def write_output(path: Path, content: bytes, *, may_replace: Collection[Replaceable] = ()) -> None:
    """Write a file at a path that the user chose."""
    require_replaceable(path, may_replace)
    write_atomically(path, content)
    remove_leftovers(path.parent)


def require_replaceable(path: Path, may_replace: Collection[Replaceable] = (), inputs: Iterable[Path] = ()) -> None:
    """Raise Protected unless an output may go to this path. `inputs` are the files that it is made from."""
    if cause := _objection(path, may_replace, [each for each in inputs if each.exists()]):
        raise Protected(errno.EPERM, f"{cause}, so nothing was written. Choose another name.", str(path))


def _objection(path: Path, may_replace: Collection[Replaceable], inputs: list[Path]) -> str:
    try:
        real = path.resolve()
    except RuntimeError:
        return "This link leads back to itself"
    # Windows drops a name's last dots and spaces, and most disks ignore case.
    spellings = [[part.casefold().rstrip(". ") for part in each.parts] or [""] for each in (path, real)]
    if any(parts[-1].endswith(AUDIT_SUFFIX) for parts in spellings):
        return f"This is {_AUDIT}" if path.exists() else f"This name is kept for {_AUDIT}"
    teams = (folder / "team.json" for folder in real.parents if folder.name.casefold() == TEAM_FOLDER)
    if any(team == real or team.exists() for team in teams):
        return f"This is among a team's files, in {TEAM_FOLDER}"
    if real.is_relative_to(settings_folder().resolve()):
        return "This is among your settings and keys"
    if not path.exists():
        return ""
    if not path.is_file():
        return "This is a folder" if path.is_dir() else "This is not an ordinary file"
    with path.open("rb") as stream:
        head = decode(stream.read(_HEAD_BYTES))
    if noun := next((noun for noun, sign in _CONTENTS.items() if re.search(sign, head, re.MULTILINE)), ""):
        return f"This is {noun}"
    named_as_study = head.strip() and any(parts[-1].endswith(STUDY_SUFFIXES) for parts in spellings)
    if "study" not in may_replace and (named_as_study or re.search(_STUDY, head, re.MULTILINE)):
        return "This is a study, or a file that studies include"
    for study in _neighbours([path, real, *inputs]):
        for key in _keys_naming(study, path):
            if not (key == "include" and key in may_replace):
                return f"This is {_ROLES[key]} {study.name}"
    if any(path.samefile(each) for each in inputs):
        return "This is the file that is being read"
    if "workbook" not in may_replace and _has_formulas(path):
        return "This is a workbook with formulas, on which a study may rest"
    return ""


def _neighbours(paths: Iterable[Path]) -> list[Path]:
    """The studies in these files' folders, in the two folders above, and in those just below."""
    folders = dict.fromkeys(path.absolute().parent for path in paths)
    found: dict[Path, None] = {}
    for pattern, up in (("*", 0), ("*", 1), ("*/*", 0), ("*", 2)):
        for folder in folders:
            with contextlib.suppress(OSError):
                found |= dict.fromkeys((folder, *folder.parents, folder, folder)[up].glob(f"{pattern}.[yY]*[lL]"))
    return list(found)[:_MOST_NEIGHBOURS]


def _keys_naming(study: Path, file: Path) -> Iterator[str]:
    """The study's keys under which a path leads to this file. A study with faults counts, as far as it can be read."""
    import yaml

    with contextlib.suppress(OSError, yaml.YAMLError):
        if not study.is_file() or study.stat().st_size > _MOST_BYTES:
            return
        if not re.search(rf"({'|'.join(_ROLES)})\W*:", text := decode(study.read_bytes())):
            return
        depth, key = 0, ""
        for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if isinstance(event, yaml.ScalarEvent):
                if key in _ROLES and _leads_to(study.parent, event.value, file):
                    yield key
                key = event.value if depth == 1 else key


def _leads_to(folder: Path, name: str, file: Path) -> bool:
    name = name.replace("\\", "/")
    try:
        # Looking at a network share that a study names would contact it.
        return not name.startswith("//") and (folder / name).samefile(file)
    except (OSError, ValueError):
        return False


def _has_formulas(path: Path) -> bool:
    """Workbench writes formulas only into a copy of the user's workbook."""
    with contextlib.suppress(zipfile.BadZipFile, zlib.error, RuntimeError, EOFError), zipfile.ZipFile(path) as package:
        for name in package.namelist():
            if name.startswith("xl/worksheets/"):
                with package.open(name) as sheet:
                    if re.search(rb"<(\w+:)?f[ >]", sheet.read(_MOST_BYTES)):
                        return True
    return False
