"""Setting a team up, and changing who is in it."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from workbench.ledger.errors import LedgerError, Refused
from workbench.ledger.signing.keys import parse_key, require_key
from workbench.ledger.teams.team import ROLES, Role, Team, TeamMember, found_team
from workbench.ledger.teams.team_file import find_root, read_team, write_team


def root_of(place: Path) -> Path:
    if root := find_root(place):
        return root
    raise LedgerError(f"No team governs {place.resolve()}. `workbench team new` sets one up.")


def create_team(folder: Path, name: str) -> Team:
    """Govern every study in or below this folder, with the user as the first administrator."""
    if not folder.is_dir():
        raise LedgerError(f"{folder} is not a folder.")
    # A team inside another's folder would take its studies out of that team's hands.
    if root := find_root(folder):
        raise Refused(f"The team {read_team(root).name} governs {root} already.")
    team = found_team(name, require_key())
    write_team(folder.resolve(), team)
    return team


def set_member(place: Path, name: str, key: str, roles: Iterable[Role], owns: Iterable[str] = ()) -> Team:
    root, wanted = root_of(place), set(roles)
    owners = tuple(dict.fromkeys(owner.strip() for owner in owns if owner.strip()))
    member = TeamMember(name.strip(), parse_key(key), tuple(role for role in ROLES if role in wanted), owners)
    write_team(root, team := read_team(root).with_member(require_key(), member))
    return team


def revoke(place: Path, who: str) -> Team:
    root = root_of(place)
    write_team(root, team := read_team(root).without(require_key(), who))
    return team
