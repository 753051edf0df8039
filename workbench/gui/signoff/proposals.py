"""A governed study's release, and the proposals and requests that wait for somebody."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from workbench.gui import kit
from workbench.gui.session import Session, watch_of
from workbench.gui.signoff.approving import ask_approval, said_of, show_impact
from workbench.gui.signoff.form import Command, Form
from workbench.gui.signoff.monitor import SignOffMonitor, SignOffStatus
from workbench.gui.signoff.signing import listing
from workbench.gui.signoff.wording import allow, labelled, sentence
from workbench.gui.theme import Tone
from workbench.ledger.teams.team import Role
from workbench.ledger.times import show_time
from workbench.wording import capitalised
from workbench.workspace.signoff.obligations import as_seen, caught_up, request_approvals
from workbench.workspace.simulators import tool_runner_for
from workbench.workspace.team import governance
from workbench.workspace.team.impact import changes_in_force
from workbench.workspace.team.standing import ReleaseState, Standing, Submission
from workbench.workspace.workspace import Workspace

_RELEASES: Mapping[ReleaseState, tuple[str, Tone, str]] = {
    "unreleased": ("Not released", "neutral", "question"),
    "released": ("Released", "pass", "lock"),
    "edited": ("Edited", "warn", "edit"),
    "invalid": ("Not trusted", "fail", "fail"),
}
_STANDINGS: Mapping[Standing, tuple[Tone, str]] = {
    "waiting": ("info", "clock"),
    "approved": ("pass", "pass"),
    "released": ("pass", "lock"),
    "rejected": ("fail", "fail"),
    "void": ("fail", "fail"),
    "stale": ("warn", "clock"),
    "expired": ("neutral", "clock"),
    "superseded": ("neutral", ""),
}
_CLOSED_SHOWN = 20
_CHANGES_SHOWN = 8


class ProposalsPage(QWidget):
    def __init__(self, session: Session, monitor: SignOffMonitor) -> None:
        super().__init__()
        self._session, self._monitor = session, monitor
        self.release_chip, self._note = kit.Chip(), kit.label(wrap=True)
        self.propose = kit.button("Propose this version…", self._ask_proposal, "primary", "flag")
        self.renew = kit.button("Ask the owners again…", self._ask_renewal)
        self._faults = kit.Notice("warn")
        self._cards = kit.column()
        first = "An expert proposes a version of the study. A relaxation chosen in Design mode also waits here."
        self._empty = kit.EmptyState("flag", "Nothing has been proposed yet", first)
        content = QWidget()
        content.setLayout(kit.column(self._faults, self._cards, (self._empty, 100), kit.STRETCH, margins=12))
        top = kit.row(self.release_chip, (self._note, 1), self.renew, self.propose, margins=12)
        self.setLayout(kit.column(top, kit.divider(), (kit.scrolled(content), 1), spacing=0))
        monitor.changed.connect(self._refresh)

    def _refresh(self) -> None:
        kit.clear(self._cards)
        reading = self._monitor.reading
        if reading is None or (standing := reading.summary.governance) is None:
            return
        self.release_chip.set(*_RELEASES[standing.release_state])
        self._note.setText(sentence(standing.release_note))
        pending = any(submission.is_proposal and submission.open for submission in reading.submissions)
        self.propose.setVisible(standing.release_state != "released" and not pending)
        allow(self.propose, objection := self._objection(reading, "expert"))
        if objection and not self.propose.isHidden():
            self._note.setText(f"{sentence(standing.release_note)} {sentence(objection)}")
        self.renew.setVisible(bool(reading.summary.unapproved))
        allow(self.renew, self._objection(reading), "For relaxations that lack an approval.")
        self._faults.show_message("\n".join(f"Ignored: {fault}" for fault in standing.dossier.unreadable))
        self._empty.setVisible(not reading.submissions)
        closed = [submission for submission in reading.submissions if not submission.open]
        waiting = sorted(
            (submission for submission in reading.submissions if submission.open), key=lambda m: m.standing != "waiting"
        )
        for submission in [*waiting, *closed[:_CLOSED_SHOWN]]:
            self._cards.addWidget(self._card(reading, submission))
        if earlier := len(closed[_CLOSED_SHOWN:]):
            self._cards.addWidget(kit.label(f"The command “workbench proposals” lists {earlier} earlier.", "muted"))

    def _card(self, reading: SignOffStatus, submission: Submission) -> kit.Card:
        card, study = kit.Card(), reading.snapshot.study
        made = kit.ElidedLabel(f"by {submission.author}, {show_time(submission.subject.time)}", "muted")
        chip = kit.Chip(submission.standing.capitalize(), *_STANDINGS[submission.standing])
        card.body.addLayout(kit.row(kit.label(submission.title, "heading"), (made, 1), chip))
        card.body.addWidget(kit.label(f"“{submission.subject.body.reason}”", wrap=True))
        lines = [f"•  {sentence(labelled(study, change))}" for change in submission.changes[:_CHANGES_SHOWN]]
        if more := len(submission.changes[_CHANGES_SHOWN:]):
            lines.append(f"•  And {more} more.")
        card.body.addWidget(kit.label("\n".join(lines), wrap=True))
        standing = reading.summary.governance
        assert standing
        approvals = standing.approvals(submission)
        for approval in approvals:
            card.body.addLayout(kit.row(kit.Glyph("signature"), (kit.label(capitalised(approval), wrap=True), 1)))
        buttons = self._buttons(reading, submission)
        told = submission.standing == "approved" and submission.note == submission.tally.note
        said = [sentence(note) for note in (*([] if told else [submission.note]), *submission.tally.ignored)]
        if buttons and (why := buttons[-1].accessibleDescription()):
            said.append(why)
        if said or buttons:
            card.body.addLayout(kit.row((kit.label(" ".join(said), "muted", wrap=True), 1), *buttons))
        return card

    def _buttons(self, reading: SignOffStatus, submission: Submission) -> list[QPushButton]:
        """Every action that the submission is ready for. The last one moves it on."""
        standing, buttons = reading.summary.governance, []
        assert standing
        key = reading.signer.key if reading.signer else ""

        def offer(text: str, act: Callable[[], object], objection: str, kind: kit.Kind = "primary") -> None:
            buttons.append(kit.button(text, act, kind))
            allow(buttons[-1], self._objection(reading) or objection)

        if submission.open:
            buttons.append(
                kit.button("Compare…", partial(show_impact, self, self._session, reading, submission), "flat")
            )
        if submission.open or submission.standing == "stale":
            verb = "Withdraw" if key == submission.subject.key else "Reject"
            objection = standing.objection_to_review(submission, key, approved=False)
            offer(f"{verb}…", partial(self._ask_rejection, submission, verb), objection, "normal")
        if submission.standing == "waiting":
            objection = standing.objection_to_review(submission, key, approved=True)
            offer("Approve…", partial(self._ask_approval, reading, submission), objection)
        elif submission.standing == "approved" and submission.is_proposal:
            offer("Release…", partial(self._ask_release, submission), reading.objection("administrator"))
        elif submission.standing == "approved" and not set(changes_in_force(reading.snapshot)).issuperset(
            submission.relaxes
        ):
            offer("Apply", partial(self._apply, submission), "")
        return buttons

    def _objection(self, reading: SignOffStatus, role: Role | None = None) -> str:
        return reading.objection(role) or ("the study is open read-only" if self._session.read_only else "")

    def _ask_approval(self, reading: SignOffStatus, submission: Submission) -> None:
        ask_approval(self, self._session, reading, submission).accepted.connect(self._monitor.refresh)

    def _ask_proposal(self) -> None:
        reading = self._monitor.reading
        assert reading and reading.summary.governance
        text = "Somebody in compliance approves it, and an administrator then releases it."
        form = Form(self, self._session, "Propose this version", text, "Propose")
        form.add(listing([sentence(change) for change in reading.summary.governance.proposed_changes()]), "Changes")
        self._ask(
            form,
            "Reason",
            lambda w, why: said_of(governance.propose(as_seen(w, reading.snapshot).snapshot.written, why)),
        )

    def _ask_rejection(self, submission: Submission, verb: str) -> None:
        text = f"{submission.author}: “{submission.subject.body.reason}”\n{sentence(submission.note)}"
        form = Form(self, self._session, f"{verb} {submission.title.lower()}", text, verb)
        form.add(listing([sentence(change) for change in submission.changes]), "Changes")

        def work(workspace: Workspace, comment: str) -> str:
            written = caught_up(workspace).snapshot.written
            return said_of(governance.review(written, submission.subject.id, approved=False, comment=comment))

        self._ask(form, "Reason", work)

    def _ask_release(self, submission: Submission) -> None:
        reading = self._monitor.reading
        assert reading
        standing = f"{submission.title} is {submission.note}."
        text = f"{standing} If the study's examples pass, this version is frozen by its hash."
        form = Form(self, self._session, "Release the study", text, "Run examples and release")

        def work(workspace: Workspace) -> str:
            written = as_seen(workspace, reading.snapshot).snapshot.written
            made = governance.release(written, tool_runner_for(written)).body
            return f"Release {made.number} is frozen. Examples that passed: {made.examples}."

        form.accepted.connect(self._monitor.refresh)
        form.ask(lambda: work)

    def _ask_renewal(self) -> None:
        text = "These relaxations are in force, and stand in the way of sign-off until their owners approve them."
        form = Form(self, self._session, "Ask the owners again", text, "Ask")
        self._ask(form, "Reason", lambda w, why: " ".join(map(said_of, request_approvals(w, why))))

    def _ask(self, form: Form, caption: str, work: Callable[[Workspace, str], str]) -> None:
        field = form.line(caption)

        def command() -> Command:
            text = field.text()
            return lambda workspace: work(workspace, text)

        form.accepted.connect(self._monitor.refresh)
        form.ask(command)

    def _apply(self, submission: Submission) -> None:
        reason = submission.subject.body.reason
        # Whether a paradox may remain was settled when the request was made.
        self._session.command(
            "Applying the relaxation",
            lambda w, job: caught_up(w).relax(submission.relaxes, reason=reason, partial=True, watch=watch_of(job)),
            lambda _: self._session.notified.emit("The relaxation is in force. Run the study in Design mode.", "pass"),
        )
