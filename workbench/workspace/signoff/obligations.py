"""An open study's obligations, and the commands that act on them: re-check, attest and sign off."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from workbench.ledger.audit_file.chain import head_of
from workbench.ledger.audit_file.records import Record
from workbench.ledger.entries import SignOffExceptions, last_checked_design
from workbench.ledger.errors import LedgerError, Refused
from workbench.ledger.evidence import can_check, record_attestation, record_evidence
from workbench.ledger.items import Item
from workbench.ledger.obligations import Distrust, Ledger, Obligation
from workbench.ledger.sign_off import Conditions, Signature, blockers, exceptions, record_sign_off, signatures
from workbench.ledger.signing.keys import require_key
from workbench.ledger.teams.team import same_name
from workbench.ledger.times import show_time
from workbench.ledger.tools import INSTALLED, ToolHashes
from workbench.solver.watch import Watch
from workbench.study.changes import Change
from workbench.study.doubts.at_design import doubts_at
from workbench.study.model import Design
from workbench.wording import PROOF_NOTES, VERDICTS
from workbench.workspace.decisions.decision import Override, expiries
from workbench.workspace.person import person
from workbench.workspace.review.notes import open_actions
from workbench.workspace.simulators import tool_runner_for
from workbench.workspace.snapshot import Snapshot
from workbench.workspace.team.governance import governed, request
from workbench.workspace.team.standing import Governance, Submission, describe, governance_of
from workbench.workspace.workspace import Workspace

_HANDED_OVER = "the study was handed over"


@dataclass(frozen=True, slots=True)
class Summary:
    snapshot: Snapshot
    design: Design
    obligations: Mapping[str, Obligation]
    due: tuple[str, ...]
    """What a re-check would start with."""
    blockers: tuple[str, ...]
    exceptions: SignOffExceptions
    relaxations: tuple[str, ...]
    unapproved: tuple[Change, ...]
    """Overrides that are in force in a governed study without a fresh approval."""
    signatures: tuple[Signature, ...]
    head: str
    records: int
    governance: Governance | None
    team_fault: str
    doubts: tuple[str, ...] = ()
    actions: tuple[str, ...] = ()
    """The action items that are still open."""

    @property
    def release(self) -> str:
        return self.governance.release_note if self.governance else self.team_fault

    @property
    def proof(self) -> str:
        """Where the proof of a paradox stands, if the solver has claimed one."""
        analysis = self.snapshot.analysis
        if analysis and analysis.verdict == "paradox":
            return f"{VERDICTS['paradox']}. {PROOF_NOTES[analysis.certified]}"
        return analysis.note if analysis and analysis.rejected else ""

    @property
    def caveats(self) -> tuple[str, ...]:
        """All that a person who signs must be told."""
        relaxed = (f"Relaxed: {relaxation}" for relaxation in self.relaxations)
        actions = (f"Open action item: {action}" for action in self.actions)
        return (*(f"Doubt: {doubt}" for doubt in self.doubts), *actions, *relaxed, *self.exceptions.lines)

    @property
    def expired(self) -> tuple[str, ...]:
        """The overrides that lapsed and have not been granted again."""
        latest = {override.amendment.change.term: override for override in self.snapshot.overrides}
        return tuple(each.amendment.description for each in latest.values() if each.standing == "expired")

    @property
    def can_sign_off(self) -> bool:
        return not self.blockers

    @property
    def signed_off(self) -> bool:
        return any(signature.fresh for signature in self.signatures)


def summarise(workspace: Workspace) -> Summary:
    """Read only: nothing is re-checked, written or locked."""
    return _summary(_position(workspace))


def summarise_recorded(
    records: Sequence[Record], snapshot: Snapshot, governance: Governance | None, tool_hashes: ToolHashes
) -> Summary:
    """The same for a study that is not on this computer."""
    return _summary(_Position(records, snapshot, governance, "", tool_hashes))


def _summary(at: _Position) -> Summary:
    ledger, conditions = at.ledger, at.conditions()
    return Summary(
        snapshot=at.snapshot,
        design=ledger.design,
        obligations=ledger.obligations,
        due=tuple(name for name, obligation in ledger.obligations.items() if can_check(ledger, obligation)),
        blockers=blockers(ledger, conditions),
        exceptions=exceptions(ledger),
        relaxations=conditions.relaxations,
        unapproved=tuple(override.amendment.change for override in at.unapproved()),
        signatures=signatures(ledger, conditions, at.records, at.doubt_of_sign_off),
        head=head_of(at.records),
        records=len(at.records),
        governance=at.governance,
        team_fault=at.team_fault,
        doubts=tuple(doubt.text for doubt in doubts_at(ledger.study, ledger.design)),
        actions=open_actions(at.records),
    )


def recheck(workspace: Workspace, watch: Watch | None = None) -> tuple[str, ...]:
    """Check what lacks fresh evidence and nothing else, and name what was checked."""
    at = _position(caught_up(workspace))
    study, design = at.ledger.study, at.ledger.design
    tool_runner = tool_runner_for(study, watch or Watch())
    found = tool_runner.settle(lambda measured: record_evidence(study, design, at.records, measured, at.distrust))
    written = {record.number for record in workspace.append(found)}
    after = _position(workspace).ledger.obligations
    return tuple(name for name, each in after.items() if each.record and each.record.number in written)


def outdated_by_tools(workspace: Workspace) -> bool:
    """Whether the run converged on results that a simulator might no longer give."""
    if not workspace.snapshot.study.simulators or workspace.snapshot.run.outcome != "converged":
        return False
    ledger = _position(workspace).ledger
    study, obligations = ledger.study, ledger.obligations
    return any(study.needs_simulator(name) and obligations[name].state != "satisfied" for name in study.blocking)


def attest(
    workspace: Workspace,
    name: str,
    statement: str,
    by: str | None = None,
    *,
    met: bool = True,
    any_design: bool = False,
) -> Record:
    at = _position(caught_up(workspace))
    new = record_attestation(at.ledger, name, statement, at.signatory(by, "attest"), met=met, any_design=any_design)
    return workspace.append([new])[0]


def sign_off(workspace: Workspace, statement: str = "", by: str | None = None) -> Record:
    at = _position(caught_up(workspace))
    return workspace.append([record_sign_off(at.ledger, at.conditions(), statement, at.signatory(by, "sign off"))])[0]


def request_approvals(workspace: Workspace, reason: str) -> tuple[Submission, ...]:
    """Ask again for the approval of each override whose approval is stale, or that is older than the team."""
    at = _position(caught_up(workspace))
    return tuple(
        request(governed(at.snapshot.written), [override.amendment.change], reason, at.expiry(override))
        for override in at.unapproved()
    )


def caught_up(workspace: Workspace) -> Workspace:
    """The workspace after any edit on disk, and any expiry, that it has not yet seen."""
    snapshot = workspace.snapshot
    if workspace.changed_on_disk() or expiries(snapshot.decisions, snapshot.digest):
        workspace.reload()
    return workspace


def as_seen(workspace: Workspace, seen: Snapshot) -> Workspace:
    """The workspace, unless it has changed since a person looked at what they are about to sign."""
    now = caught_up(workspace).snapshot
    if (now.study, now.run.design) != (seen.study, seen.run.design):
        raise Refused("The study has changed since you opened this form. Close it, and look at what changed.")
    return workspace


def _position(workspace: Workspace) -> _Position:
    records, snapshot = workspace.records(), workspace.snapshot
    try:
        governance, fault = governance_of(snapshot.written), ""
    except LedgerError as error:
        governance, fault = None, str(error)
    return _Position(records, snapshot, governance, fault, INSTALLED)


class _Position:
    """A workspace at one moment, with its team if it has one."""

    def __init__(
        self,
        records: Sequence[Record],
        snapshot: Snapshot,
        governance: Governance | None,
        fault: str,
        tool_hashes: ToolHashes,
    ) -> None:
        self.records, self.snapshot = records, snapshot
        self.governance, self.team_fault = governance, fault
        self.distrust: Distrust = self.governance.distrust if self.governance else self._without_team
        study, run = self.snapshot.study, self.snapshot.run
        # Until a proposal is taken, a run holds a starting point, which nobody has put forward as a design.
        design = run.design if run.trail or run.outcome == "converged" else last_checked_design(study, self.records)
        self.ledger = Ledger(study, design, self.records, self.distrust, tool_hashes)
        self._in_force = [override for override in self.snapshot.overrides if override.standing == "in force"]

    def conditions(self) -> Conditions:
        found = [self.team_fault.removesuffix(".")] if self.team_fault else []
        if expiries(self.snapshot.decisions, self.snapshot.digest):
            found.append("an override has just expired")
        if self.snapshot.run.outcome == "handed_over":
            found.insert(0, _HANDED_OVER)
        release = None
        if governance := self.governance:
            if governance.release_state != "released":
                found.append(governance.release_note)
            found += [f"“{self._against_the_file(override)}” has no fresh approval" for override in self.unapproved()]
            if latest := governance.dossier.latest.release:
                release = Item(latest.body.hash, f"release {latest.body.number}")
        return Conditions(tuple(map(self._describe, self._in_force)), release, tuple(found))

    def doubt_of_sign_off(self, record: Record) -> str:
        """A later hand-over ends a sign-off until it is withdrawn, even if the run is taken up again."""
        later = [each.data for each in self.records[record.number :] if each.kind == "decision"]
        withdrawn = {each.target for each in self.snapshot.decisions if each.action == "withdraw"}
        standing = {d.at for d in self.snapshot.decisions if d.action == "hand_over" and d.number not in withdrawn}
        ended = any(data.get("action") == "hand_over" and data.get("at") in standing for data in later)
        return self.distrust(record) or (_HANDED_OVER if ended else "")

    def unapproved(self) -> tuple[Override, ...]:
        if not (governance := self.governance):
            return ()
        return tuple(override for override in self._in_force if not governance.approval_of(override.amendment.change))

    def expiry(self, override: Override) -> str:
        return self.snapshot.decisions[override.decision - 1].expires

    def signatory(self, by: str | None, action: str) -> str:
        if self.team_fault:
            raise Refused(self.team_fault)
        if self.governance is None:
            return person() if by is None else by
        member = self.governance.team.require(require_key(), action)
        if by is not None and not same_name(by, member.name):
            raise Refused(f"In a team you {action} as the holder of your key, who is {member.name}.")
        return member.name

    def _describe(self, override: Override) -> str:
        decision = self.snapshot.decisions[override.decision - 1]
        notes = [f"by {decision.by}"]
        if self.governance and (submission := self.governance.approval_of(override.amendment.change)):
            notes.append(submission.tally.note)
        if decision.expires:
            notes.append(f"until {show_time(decision.expires)}")
        return f"{self._against_the_file(override)} ({', '.join(notes)})"

    def _against_the_file(self, override: Override) -> str:
        """The whole departure from the study, where the decision itself names only the last step of it."""
        return describe(self.snapshot.written, override.amendment.change).description

    def _without_team(self, record: Record) -> str:
        return "the team file cannot be trusted" if self.team_fault else ""
