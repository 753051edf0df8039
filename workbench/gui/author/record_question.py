"""What becomes of a study's decisions when it is saved under another name."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.gui.author.questions import ask
from workbench.ledger.audit_file.audit import audit_path
from workbench.ledger.errors import LedgerError
from workbench.workspace.errors import WorkspaceError
from workbench.workspace.history.renaming import at_stake, bring_along, require_no_record

if TYPE_CHECKING:
    from workbench.gui.shell import Shell

_BRING = "Bring the record along"


def save_with_record(shell: Shell, old: Path | None, new: Path, save: Callable[[], bool]) -> bool:
    """Ask about the record if there is one to lose, then `save`. False if the study was not saved."""
    if old and audit_path(old).resolve() == audit_path(new).resolve():
        return save()
    try:
        require_no_record(new)
    except WorkspaceError as error:
        shell.notify(f"Not saved. {error}", "fail")
        return False
    answer = ""
    if old and (holds := at_stake(old)):
        text = f"The record of {old.name} holds {holds}. {new.name} can carry on from a copy of it, or start afresh."
        if not (answer := ask(shell.window, "Bring the decisions along?", text, _BRING, "Start afresh")):
            return False
    if (saved := save()) and old and answer == _BRING:
        try:
            shell.notify(f"Saved {new.name}. {bring_along(audit_path(old), new)}", "pass")
        except (LedgerError, WorkspaceError, OSError) as error:
            shell.notify(f"Saved {new.name}, but without its record. {error}", "fail")
    return saved
