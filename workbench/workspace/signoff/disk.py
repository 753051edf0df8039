"""A cheap way to notice that something on which a sign-off rests may have changed on disk."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from workbench.files import stamp_of
from workbench.ledger.signing.keys import key_path
from workbench.ledger.teams.dossier import documents_folder
from workbench.ledger.teams.team_file import find_root, team_path
from workbench.ledger.times import now
from workbench.ledger.tools import tool_file_names
from workbench.study.model import Study


@dataclass(frozen=True, slots=True)
class DiskStamp:
    study: tuple[object, ...] = ()
    rest: tuple[object, ...] = ()
    """The tools' files, the team's files, the user's key, and the minute, since approvals expire."""


def disk_stamp(study: Study) -> DiskStamp:
    if study.path is None:
        return DiskStamp()
    folder = study.path.parent
    tools = [folder / name for simulator in study.simulators.values() for name in tool_file_names(study, simulator)]
    team = []
    if root := find_root(study.path):
        team = [team_path(root), *sorted(documents_folder(root, study.path.resolve().relative_to(root)).glob("*"))]
    rest = (*map(_stamp, [key_path(), *tools, *team]), now().minute)
    return DiskStamp(tuple(_stamp(folder / source.name) for source in study.sources), rest)


def _stamp(path: Path) -> object:
    return path, stamp_of(path)
