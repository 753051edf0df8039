"""Who signs a study's records, and whether a decision may take effect."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from workbench.ledger.keys import Signer, own_key
from workbench.workspace.decisions import Decision

if TYPE_CHECKING:
    from workbench.workspace.workspace import Workspace


class Policy:
    """One engineer alone: records are signed if there is a key, and every decision stands."""

    def signer(self) -> Signer | None:
        return own_key()

    def admit(self, workspace: Workspace, decision: Decision) -> Decision:
        """Return the decision to record, or raise AwaitingApproval or Refused."""
        return decision


def policy_for(study_path: Path | None) -> Policy:
    return Policy()
