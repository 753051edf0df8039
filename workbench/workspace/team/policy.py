"""Whether a decision may take effect. Without a team every decision stands."""

from __future__ import annotations

import json
from dataclasses import replace
from datetime import datetime

from workbench.ledger.signing.keys import require_key
from workbench.ledger.teams.team_documents import RelaxationRequest
from workbench.study.model import Study
from workbench.workspace.decisions.decision import Decision
from workbench.workspace.errors import AwaitingApproval
from workbench.workspace.team.governance import request
from workbench.workspace.team.standing import governance_of


def admit(written: Study, decision: Decision) -> Decision:
    """Return the decision to record, or raise Refused, or file a request and raise AwaitingApproval."""
    governance = governance_of(written)
    if governance is None:
        return decision
    member = governance.team.require(require_key(), "decide on this study")
    decision = replace(decision, by=member.name, approvals={})
    if not decision.changes:
        return decision
    submission = request(governance, decision.changes, decision.reason, decision.expires)
    if submission.standing != "approved":
        raise AwaitingApproval(
            f"{submission.title} is {submission.note}. Nothing has been applied: relax again once it is approved."
        )
    asked = submission.subject.body
    assert isinstance(asked, RelaxationRequest)
    approvals = {
        governance.team.name_of(approval.key): json.dumps(
            {"request": submission.subject.stored, "review": approval.stored}
        )
        for approval in submission.tally.approvals
    }
    expires = min(filter(None, (decision.expires, asked.expires)), key=datetime.fromisoformat, default="")
    return replace(decision, approvals=approvals, expires=expires)
