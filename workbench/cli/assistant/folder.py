"""The one folder that an assistant is given: what lies within it, and the record of what was asked there."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from workbench.agents.gate import GateRuling
from workbench.files import sync_file
from workbench.ledger.audit_file.audit import audit_path
from workbench.ledger.times import now, stamp
from workbench.ledger.tools import named_files
from workbench.locations import STUDY_SUFFIXES, TEAM_FOLDER
from workbench.study.errors import refusal
from workbench.study.model import Study
from workbench.study.reader import read_text, text_of
from workbench.workspace.assistant_requests import requests_folder
from workbench.workspace.history.replay import decided

FORMAT = 1
RECORD = "workbench-assistant.jsonl"


class OutsideFolder(Exception):
    pass


@dataclass(frozen=True, slots=True)
class OpenedStudy:
    path: Path
    written: Study
    study: Study
    """With the decisions that are in force, as the window shows it."""


class Folder:
    def __init__(self, path: Path) -> None:
        self.root = path.resolve(strict=True)

    def holds(self, path: Path) -> bool:
        # The spelling is judged first: merely resolving a network path contacts its server.
        spelt = Path(os.path.normpath(path))
        return spelt.is_relative_to(self.root) and Path(os.path.realpath(path)).is_relative_to(self.root)

    def within(self, path: Path) -> Path:
        if "\0" in str(path) or not self.holds(path):
            named = path.relative_to(self.root) if path.is_relative_to(self.root) else path
            raise OutsideFolder(f"{named} leads outside the folder that is served.")
        return path

    def studies(self) -> list[str]:
        """Every YAML file, so libraries too."""
        found = []
        for folder, below, names in os.walk(self.root):
            below[:] = [name for name in below if not name.startswith(".") and name != TEAM_FOLDER]
            paths = (Path(folder, name) for name in names if name.lower().endswith(STUDY_SUFFIXES))
            found += [path.relative_to(self.root).as_posix() for path in paths if self.holds(path)]
        return sorted(found)

    def open(self, name: str) -> OpenedStudy:
        """Read a study, taking no lock. Raises OutsideFolder before any file beyond the folder is read."""
        path = self.within(self.root / name)
        if path.suffix.lower() not in STUDY_SUFFIXES:
            raise refusal("", "A study is a .yaml file.", name)
        written = read_text(text_of(path), path, lambda included: text_of(self.within(included)))
        tools = (path.parent / file for tool in written.simulators.values() for file in named_files(written, tool))
        for companion in (audit_path(path), requests_folder(path), *tools):
            self.within(companion)
        return OpenedStudy(path, written, decided(written, audit_path(path))[0])

    def record(self, tool: str, arguments: Mapping[str, object], ruling: GateRuling) -> None:
        entry = {"format": FORMAT, "time": stamp(now()), "tool": tool, "arguments": arguments}
        line = json.dumps(entry | {"ruling": ruling.verdict, "reason": ruling.reason})
        with self.within(self.root / RECORD).open("ab", buffering=0) as stream:
            stream.write(line.encode() + b"\n")
            sync_file(stream.fileno())
