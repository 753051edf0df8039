"""The name under which the user's decisions, notes and signatures are recorded."""

from __future__ import annotations

import getpass
from pathlib import Path

from workbench.formats import check_format
from workbench.json_files import reading_json
from workbench.ledger.errors import LedgerError
from workbench.ledger.signing.asking import Prompt, ask
from workbench.ledger.signing.keys import own_key
from workbench.ledger.teams.documents import save_json
from workbench.locations import settings_folder
from workbench.workspace.errors import WorkspaceError

FORMAT = 1
LONGEST = 200
_PROMPT = Prompt(
    "What is your name?",
    "It goes on the record with your decisions. You are asked once, and can change it in Settings.",
    "Your name",
)


def known_name() -> str:
    """The name on the user's key, or else the one in their settings. Empty if there is neither."""
    return signer.name if (signer := own_key()) else _kept_name()


def usual_name() -> str:
    """The known name, or else that of the user's account. It asks nothing."""
    try:
        return known_name() or getpass.getuser()
    except (OSError, KeyError):
        return ""


def person(by: str | None = None) -> str:
    """The person named, or else the user, who is asked for a name if none is known."""
    if by is None and not known_name() and (by := ask(_PROMPT)) and by.strip():
        keep_name(by)
    if name := (usual_name() if by is None else by).strip():
        return name
    raise WorkspaceError("A record needs the name of the person who makes it, so nothing was recorded.")


def keep_name(name: str) -> None:
    """An empty name is asked for again."""
    if len(name := " ".join(name.split())) > LONGEST or not name.isprintable():
        raise LedgerError(f"A name is plain text of at most {LONGEST} characters.")
    save_json(_path(), {"format": FORMAT, "name": name})


def _kept_name() -> str:
    advice, absent = "Give your name again in Settings.", {"format": FORMAT, "name": ""}
    with reading_json(_path(), LedgerError, advice, absent=absent) as stored:
        if not isinstance(name := check_format(stored, FORMAT)["name"], str):
            raise ValueError("the name is not text")
        return name


def _path() -> Path:
    return settings_folder() / "person.json"
