"""The tools that this user has agreed to run. The list is among the user's settings: no study can bring its own."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from filelock import FileLock

from workbench.formats import check_format
from workbench.json_files import reading_json, write_json
from workbench.locations import settings_folder
from workbench.simulators.errors import StoreError
from workbench.simulators.tools import InstalledTool

FORMAT = 1
_Studies = dict[str, dict[str, dict[str, str]]]
"""By the study's path, then by the simulator's name: the hash of each part."""


def trust_path() -> Path:
    return settings_folder() / "trusted-tools.json"


def doubt(tool: InstalledTool) -> str:
    """Why the tool may not run, or nothing if it is trusted exactly as it is."""
    trusted, parts = _read().get(str(tool.study), {}).get(tool.name), _parts(tool)
    if trusted is None:
        return "it is not trusted yet"
    changed = [name for name in {**trusted, **parts} if trusted.get(name) != parts.get(name)]
    return f"{' and '.join(changed)} changed after it was trusted" if changed else ""


def set_trust(tools: Iterable[InstalledTool], trusted: bool) -> None:
    """Trust the tools as they were when identified, which is what the user was shown; or cease to."""
    path = trust_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        studies = _read()
        for tool in tools:
            entries = studies.setdefault(str(tool.study), {})
            entries.pop(tool.name, None)
            if trusted:
                entries[tool.name] = _parts(tool)
        stored = {"format": FORMAT, "studies": {study: entries for study, entries in studies.items() if entries}}
        write_json(path, stored, private=True)


def _parts(tool: InstalledTool) -> dict[str, str]:
    return tool.parts | {"its time-out": f"{tool.simulator.timeout:g}"}


def _read() -> _Studies:
    advice, absent = "Delete it, and trust your tools again.", {"format": FORMAT, "studies": {}}
    with reading_json(trust_path(), StoreError, advice, absent=absent) as stored:
        studies = check_format(stored, FORMAT)["studies"]
        return {study: {name: dict(p) for name, p in tools.items()} for study, tools in studies.items()}
