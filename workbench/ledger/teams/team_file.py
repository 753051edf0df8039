"""The team file, which governs every study in or below the folder that holds `workbench-team/`.

Signatures cannot show that the whole file was replaced, deleted or put back to before a revocation. So each
computer remembers the latest roster that it has seen in a folder, and refuses a file that lacks it.
"""

from __future__ import annotations

import contextlib
from pathlib import Path

from workbench.formats import check_format, reading
from workbench.ledger.digests import digest
from workbench.ledger.errors import LedgerError
from workbench.ledger.teams.documents import FORMAT, read_json, save_json, unseal
from workbench.ledger.teams.team import Roster, Team, checked_team
from workbench.locations import TEAM_FOLDER, settings_folder

_FORGET = "Restore it. If this is intended, accept it with `workbench team forget`."


def team_path(root: Path) -> Path:
    """Where the team file of this root folder is, or would be."""
    return root / TEAM_FOLDER / "team.json"


def find_root(start: Path) -> Path | None:
    """The nearest folder, from this file or folder upwards, that has a team or that this computer saw one in."""
    start = start.resolve()
    folders = (start, *start.parents) if start.is_dir() else start.parents
    return next((folder for folder in folders if team_path(folder).is_file() or _memory(folder).is_file()), None)


def read_team(root: Path) -> Team:
    """The checked team, whose latest roster this computer then remembers.

    Raises LedgerError if the file has gone, is damaged, or lacks the roster that was last seen here.
    """
    path = team_path(root)
    if not path.exists():
        raise LedgerError(f"The team file {path} has gone. {_FORGET}")
    team = team_from(_versioned(path), str(path))
    seen = _versioned(_memory(root)) if _memory(root).is_file() else {}
    if seen and not team.as_of(str(seen.get("roster"))):
        what = "is older than one seen here before" if seen.get("team") == team.id else "now holds a different team"
        raise LedgerError(f"The team file {path} {what}. {_FORGET}")
    if seen.get("roster") != team.rosters[-1].id:
        _remember(root, team)
    return team


def team_from(content: object, where: str) -> Team:
    """Every change is checked, but not against what this computer has seen.

    Raises LedgerError, naming `where`.
    """
    stored = content.get("rosters") if isinstance(content, dict) else None
    listed = enumerate(stored if isinstance(stored, list) else [], start=1)
    return checked_team([unseal(Roster, each, f"{where}: change {number}") for number, each in listed], where)


def write_team(root: Path, team: Team) -> None:
    """Replace the team file atomically, and remember its latest roster. Raises LedgerError."""
    save_json(team_path(root), {"format": FORMAT, "rosters": [roster.stored for roster in team.rosters]})
    _remember(root, team)


def forget(root: Path) -> None:
    """Drop what this computer has seen in the folder, so that whatever team file is there is next accepted."""
    _memory(root).unlink(missing_ok=True)


def _versioned(path: Path) -> dict[str, object]:
    with reading(path, LedgerError):
        return check_format(read_json(path), FORMAT)


def _memory(root: Path) -> Path:
    return settings_folder() / "teams" / f"{digest(str(root.resolve()))[:24]}.json"


def _remember(root: Path, team: Team) -> None:
    # A build server may have no writable home, and must still be able to read a study's status.
    with contextlib.suppress(LedgerError):
        save_json(
            _memory(root), {"format": FORMAT, "folder": str(root), "team": team.id, "roster": team.rosters[-1].id}
        )
