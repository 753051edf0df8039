"""What was checked when a bundle or an audit file was opened, and the comparison with an audit hash from elsewhere."""

from __future__ import annotations

from PySide6.QtWidgets import QFrame, QLineEdit

from workbench.gui import kit
from workbench.gui.review.session import ReviewSession
from workbench.gui.review.sheet import BlockView
from workbench.gui.theme import Tone
from workbench.ledger.times import show_time
from workbench.reports.document import Block, Text, callout, facts, row, table
from workbench.workspace.bundles.checks import check_head
from workbench.workspace.bundles.opening import OpenedRecording
from workbench.workspace.errors import WorkspaceError

_RESULTS = {"pass": "✓ Passed", "warn": "! Note", "fail": "✗ Failed"}


def standing_of(review: OpenedRecording) -> tuple[str, Tone]:
    if not review.sound:
        return "Does not verify", "fail"
    if any(check.unfinished for check in review.checks):
        return "Not fully checked", "warn"
    doubts = any(check.result == "warn" for check in review.checks)
    return ("Verified, with notes", "warn") if doubts else ("Verified", "pass")


class VerificationPage(QFrame):
    def __init__(self, review_session: ReviewSession) -> None:
        super().__init__()
        self._review_session = review_session
        self.setProperty("role", "panel")
        self.results = BlockView("Checks")
        self.head = QLineEdit(placeholderText="Paste the audit hash from a report or a message")
        self.head.setAccessibleName("Audit hash from elsewhere")
        self.head.setMaximumWidth(560)
        self.head.textChanged.connect(self._compare)
        self.answer = kit.Notice()
        why = "Anyone can write a whole new record. Only an audit hash that reached you by another way rules that out."
        form = kit.column(kit.label(why, "muted", wrap=True), self.head, self.answer, margins=16)
        self.setLayout(kit.column((kit.scrolled(self.results), 1), kit.divider(), form, spacing=0, margins=2))
        review_session.loaded.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        review = self._review_session.review
        words, tone = standing_of(review)
        advice = "It is open read-only, and nothing in it is run." if review.sound else "Ask for another copy."
        checks = (
            row(Text(c.subject, "strong"), Text(_RESULTS[c.result], "badge", c.result), c.detail) for c in review.checks
        )
        blocks: list[Block] = [
            callout(tone, Text(f"{words}: {review.name}", "lead", tone), Text(advice)),
            table({"Check": 14, "Result": 14, "What was found": 72}, checks),
        ]
        if review.recording.stops:
            made = review.bundle and review.bundle.manifest
            claim = f"{made.by}, {show_time(made.at)}, according to its manifest" if made else ""
            blocks.append(facts(("Bundled by", claim), ("Audit hash", Text(review.recording.head, "code"))))
        self.results.show_blocks(blocks)
        self.head.clear()
        self.head.setEnabled(bool(review.recording.stops))

    def _compare(self, text: str) -> None:
        if not text.strip():
            self.answer.clear()
            return
        try:
            check = check_head(self._review_session.review.recording.records, text)
        except WorkspaceError as error:
            self.answer.show_message(str(error), "neutral")
        else:
            self.answer.show_message(check.detail, check.result)
