"""The summary that every part of Sign-off mode shows, kept up with the session and the disk in the background."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from workbench.gui.session import message_of
from workbench.gui.shell import Shell
from workbench.ledger.signing.keys import Signer, own_key
from workbench.ledger.teams.team import Role, TeamMember
from workbench.workspace.decisions.decision import expiries
from workbench.workspace.person import known_name
from workbench.workspace.signoff.disk import DiskStamp, disk_stamp
from workbench.workspace.signoff.next_step import NextStep, next_step
from workbench.workspace.signoff.obligations import Summary, summarise
from workbench.workspace.snapshot import Snapshot
from workbench.workspace.team.standing import Submission
from workbench.workspace.workspace import Workspace


@dataclass(frozen=True, slots=True)
class SignOffStatus:
    summary: Summary
    submissions: tuple[Submission, ...]
    next_step: NextStep | None
    signer: Signer | None
    user: str
    stamp: DiskStamp
    behind: bool
    """The study's files, or the clock, have moved on from the snapshot."""

    @property
    def snapshot(self) -> Snapshot:
        return self.summary.snapshot

    @property
    def member(self) -> TeamMember | None:
        """The user, if they are an active member of the study's team."""
        governance = self.summary.governance
        member = governance.team.holder(self.signer.key) if governance and self.signer else None
        return None if member is None or member.revoked else member

    def objection(self, role: Role | None = None) -> str:
        """Why the study's team does not let the user act in this role, or at all. Nothing if it does."""
        if (governance := self.summary.governance) is None:
            return self.summary.team_fault
        return governance.team.objection(self.signer.key, role) if self.signer else "you have no signing key"


class SignOffMonitor(QObject):
    changed = Signal()

    def __init__(self, shell: Shell, parent: QObject) -> None:
        super().__init__(parent)
        self._shell, self._session = shell, shell.session
        self.reading: SignOffStatus | None = None
        self.fault = ""
        self._active = False
        self._then: Callable[[SignOffStatus], object] | None = None
        self._reloaded_for: DiskStamp | None = None
        self._session.disk_due.connect(self.look_at_disk)
        self._session.opened.connect(self._forget)
        self._session.changed.connect(self._follow)

    def set_active(self, active: bool) -> None:
        """Nothing is computed while the mode is out of sight."""
        self._active = active
        if active:
            self.refresh()
        else:
            self._then = None

    def refresh(self, then: Callable[[SignOffStatus], object] | None = None) -> None:
        self._then = then or self._then
        if workspace := self._session.workspace:
            before = self.reading
            self._session.jobs.start("read", lambda job: _read(workspace, before), self._take, self._fail, owner=self)

    def look_at_disk(self) -> None:
        reading = self.reading
        if reading is None or self._session.busy or not self._active:
            return

        def compare(stamp: DiskStamp) -> None:
            if reading is self.reading and stamp != reading.stamp:
                self.refresh()

        self._session.jobs.start("look", lambda job: disk_stamp(reading.snapshot.written), compare, owner=self)

    def _follow(self) -> None:
        if self._active:
            self.refresh()

    def _forget(self) -> None:
        self._session.jobs.cancel("read", self)
        self.reading, self.fault, self._then = None, "", None
        self.changed.emit()

    def _take(self, reading: SignOffStatus) -> None:
        # Evidence is judged against the files as they are, so here an edit is taken in without asking.
        if reading.behind and reading.stamp != self._reloaded_for:
            self._reloaded_for = reading.stamp
            self._shell.reload()
        self.reading, self.fault = reading, ""
        self.changed.emit()
        then, self._then = self._then, None
        if then:
            then(reading)

    def _fail(self, error: Exception) -> None:
        self.reading, self.fault, self._then = None, message_of(error), None
        self.changed.emit()


def _read(workspace: Workspace, before: SignOffStatus | None) -> SignOffStatus:
    snapshot = workspace.snapshot
    stamp = disk_stamp(snapshot.written)
    known = before is not None and not before.behind and before.stamp.study == stamp.study
    behind = (not known and workspace.changed_on_disk()) or bool(expiries(snapshot.decisions, snapshot.digest))
    summary = summarise(workspace)
    submissions = summary.governance.submissions if summary.governance else ()
    return SignOffStatus(summary, submissions, next_step(summary), own_key(), known_name(), stamp, behind)
