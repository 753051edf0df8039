"""The state of each requirement as JSON, for `status`, `recheck` and an assistant alike."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbench.ledger.obligations import Obligation
    from workbench.workspace.signoff.obligations import Summary


def status_json(summary: Summary) -> dict[str, object]:
    from workbench.study.values import plain_design

    analysis = summary.snapshot.analysis
    paradox = {"certified": analysis.certified} if analysis and analysis.verdict == "paradox" else {}
    return {
        "obligations": {each.name: _as_json(each) for each in summary.obligations.values()},
        "design": plain_design(summary.snapshot.study, summary.design or None),
        "signed_off": summary.signed_off,
        "signatures": [
            {"by": s.record.by, "time": s.record.time, "key": s.record.key, "stale_because": s.stale_because}
            for s in summary.signatures
        ],
        "blockers": summary.blockers,
        "doubts": summary.doubts,
        "release": summary.governance and summary.governance.release_state,
        "head": summary.head,
        **paradox,
    }


def _as_json(obligation: Obligation) -> dict[str, object]:
    return {
        "state": obligation.state,
        "blocking": obligation.blocking,
        "waived": obligation.waived,
        "reasons": obligation.reasons,
        "evidence": obligation.summary,
        "record": obligation.record and obligation.record.number,
        "attested_by": obligation.attested_by or None,
    }
