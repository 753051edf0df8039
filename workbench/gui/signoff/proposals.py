"""A governed study's release, and the proposals and requests that wait for somebody."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QDialog, QPlainTextEdit, QPushButton, QWidget

from workbench.gui import kit, theme
from workbench.gui.session import Session, watch_of
from workbench.gui.signoff.feed import Feed, Reading
from workbench.gui.signoff.form import Command, Form
from workbench.gui.signoff.signing import listing
from workbench.gui.signoff.wording import sentence
from workbench.gui.theme import Tone
from workbench.ledger.papers import Proposal
from workbench.ledger.times import show_time
from workbench.workspace import governance
from workbench.workspace.governance_view import Matter, ReleaseState, Standing
from workbench.workspace.signoff import as_seen, caught_up, request_approvals
from workbench.workspace.simulators import bench_for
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
    def __init__(self, session: Session, feed: Feed) -> None:
        super().__init__()
        self._session, self._feed = session, feed
        self.release_chip, self._note = kit.Chip(), kit.label(wrap=True)
        self.propose = kit.button("Propose this version…", self._ask_proposal, "primary", "flag")
        self.renew = kit.button(
            "Ask the owners again…", self._ask_renewal, tip="For relaxations that lack an approval."
        )
        self._faults = kit.Notice("warn")
        self._cards = kit.column()
        first = "An expert proposes a version of the study. A relaxation chosen in Design mode also waits here."
        self._empty = kit.EmptyState("flag", "Nothing has been proposed yet", first)
        content = QWidget()
        content.setLayout(kit.column(self._faults, self._cards, (self._empty, 100), kit.STRETCH, margins=12))
        top = kit.row(self.release_chip, (self._note, 1), self.renew, self.propose, margins=12)
        self.setLayout(kit.column(top, kit.divider(), (kit.scrolled(content), 1), spacing=0))
        feed.changed.connect(self._refresh)

    def _refresh(self) -> None:
        kit.clear(self._cards)
        reading = self._feed.reading
        if reading is None or (standing := reading.summary.governance) is None:
            return
        self.release_chip.set(*_RELEASES[standing.release_state])
        self._note.setText(sentence(standing.release_note))
        pending = any(matter.is_proposal and matter.open for matter in reading.matters)
        self.propose.setVisible(reading.has_role("expert") and standing.release_state != "released" and not pending)
        self.renew.setVisible(reading.member is not None and bool(reading.summary.unapproved))
        self._faults.show_message("\n".join(f"Ignored: {fault}" for fault in standing.dossier.unreadable))
        self._empty.setVisible(not reading.matters)
        closed = [matter for matter in reading.matters if not matter.open]
        waiting = sorted((matter for matter in reading.matters if matter.open), key=lambda m: m.standing != "waiting")
        for matter in [*waiting, *closed[:_CLOSED_SHOWN]]:
            self._cards.addWidget(self._card(reading, matter))
        if earlier := len(closed[_CLOSED_SHOWN:]):
            self._cards.addWidget(kit.label(f"The command “workbench proposals” lists {earlier} earlier.", "muted"))

    def _card(self, reading: Reading, matter: Matter) -> kit.Card:
        card = kit.Card()
        made = kit.ElidedLabel(f"by {matter.author}, {show_time(matter.subject.time)}", "muted")
        chip = kit.Chip(matter.standing.capitalize(), *_STANDINGS[matter.standing])
        card.body.addLayout(kit.row(kit.label(matter.title, "heading"), (made, 1), chip))
        card.body.addWidget(kit.label(f"“{matter.subject.body.reason}”", wrap=True))
        lines = [f"•  {sentence(change)}" for change in matter.changes[:_CHANGES_SHOWN]]
        if more := len(matter.changes[_CHANGES_SHOWN:]):
            lines.append(f"•  And {more} more.")
        card.body.addWidget(kit.label("\n".join(lines), wrap=True))
        notes = kit.label(" ".join(map(sentence, (matter.note, *matter.tally.ignored))), "muted", wrap=True)
        card.body.addLayout(kit.row((notes, 1), *self._buttons(reading, matter)))
        return card

    def _buttons(self, reading: Reading, matter: Matter) -> list[QPushButton]:
        standing, member, buttons = reading.summary.governance, reading.member, []
        assert standing
        if isinstance(body := matter.subject.body, Proposal) and matter.open:
            buttons.append(
                kit.button("Show the text", lambda: self._show_text(list(standing.text_changes(body))), "flat")
            )
        if member is None or self._session.read_only:
            return buttons
        if not standing.objection_to_review(matter, member.key, approved=False):
            verb = "Withdraw" if member.key == matter.subject.key else "Reject"
            buttons.append(kit.button(f"{verb}…", partial(self._ask_review, matter, verb)))
        if matter.standing == "waiting" and not standing.objection_to_review(matter, member.key, approved=True):
            buttons.append(kit.button("Approve…", partial(self._ask_review, matter, "Approve"), "primary"))
        in_force = {each.amendment.change for each in reading.snapshot.overrides if each.standing == "in force"}
        if matter.standing == "approved" and not in_force.issuperset(matter.relaxes):
            buttons.append(kit.button("Apply", partial(self._apply, matter), "primary"))
        if matter.standing == "approved" and matter.is_proposal and reading.has_role("administrator"):
            buttons.append(kit.button("Release…", partial(self._ask_release, matter), "primary", "lock"))
        return buttons

    def _ask_proposal(self) -> None:
        reading = self._feed.reading
        assert reading and reading.summary.governance
        text = "Somebody in compliance approves it, and an administrator then releases it."
        form = Form(self, self._session, "Propose this version", text, "Propose")
        form.add(listing([sentence(change) for change in reading.summary.governance.proposed_changes()]), "Changes")
        self._ask(
            form, "Reason", lambda w, why: _said(governance.propose(as_seen(w, reading.snapshot).snapshot.written, why))
        )

    def _ask_review(self, matter: Matter, verb: str) -> None:
        approved = verb == "Approve"
        text = f"{matter.author}: “{matter.subject.body.reason}”\n{sentence(matter.note)}"
        form = Form(self, self._session, f"{verb} {matter.title.lower()}", text, verb)
        form.add(listing([sentence(change) for change in matter.changes]), "Changes")

        def work(workspace: Workspace, comment: str) -> str:
            written = caught_up(workspace).snapshot.written
            return _said(governance.review(written, matter.subject.id, approved=approved, comment=comment))

        self._ask(form, "Remark" if approved else "Reason", work, required=not approved)

    def _ask_release(self, matter: Matter) -> None:
        reading = self._feed.reading
        assert reading
        text = f"{matter.title} is {matter.note}. If the study's examples pass, this version is frozen by its hash."
        form = Form(self, self._session, "Release the study", text, "Run examples and release")

        def work(workspace: Workspace) -> str:
            written = as_seen(workspace, reading.snapshot).snapshot.written
            made = governance.release(written, bench_for(written)).body
            return f"Release {made.number} is frozen. Examples that passed: {made.examples}."

        form.accepted.connect(self._feed.refresh)
        form.ask(lambda: work)

    def _ask_renewal(self) -> None:
        text = "These relaxations are in force, and stand in the way of sign-off until their owners approve them."
        form = Form(self, self._session, "Ask the owners again", text, "Ask")
        self._ask(form, "Reason", lambda w, why: " ".join(map(_said, request_approvals(w, why))))

    def _ask(self, form: Form, caption: str, work: Callable[[Workspace, str], str], required: bool = True) -> None:
        field = form.line(caption, hint="" if required else "Optional", required=required)

        def command() -> Command:
            text = field.text()
            return lambda workspace: work(workspace, text)

        form.accepted.connect(self._feed.refresh)
        form.ask(command)

    def _apply(self, matter: Matter) -> None:
        reason = matter.subject.body.reason
        # Whether a paradox may remain was settled when the request was made.
        self._session.command(
            "Applying the relaxation",
            lambda w, job: caught_up(w).relax(matter.relaxes, reason=reason, partial=True, watch=watch_of(job)),
            lambda _: self._session.notified.emit("The relaxation is in force. Run the study in Design mode.", "pass"),
        )

    def _show_text(self, lines: list[str]) -> None:
        dialog = QDialog(self)
        dialog.setWindowTitle("The proposed files against the released ones")
        dialog.finished.connect(dialog.deleteLater)
        text = QPlainTextEdit("\n".join(lines) or "The study's files are the same. A simulator's files have changed.")
        text.setAccessibleName("Changes to the files")
        text.setReadOnly(True)
        text.setFont(theme.font(mono=True))
        dialog.setLayout(kit.column(text, kit.row(kit.STRETCH, kit.button("Close", dialog.accept)), margins=12))
        dialog.resize(900, 560)
        dialog.open()


def _said(matter: Matter) -> str:
    return f"{matter.title} is {matter.verdict}."
