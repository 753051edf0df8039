"""One drafted entry: what it says, where it came from, and the person's decision on it."""

from __future__ import annotations

from PySide6.QtCore import Signal

from workbench.agents.describing.draft import Acceptance
from workbench.gui import inputs, kit, theme
from workbench.gui.author.formula_entry.formula_preview import Mathematics
from workbench.gui.author.session import AuthorSession
from workbench.workspace.drafts.describing import ReviewedEntry

_HINTS = {
    "parameter": "A value, such as 3 {unit}",
    "variable": "A range, such as 1 .. 5 {unit}",
    "derived": "A formula, a value or a range",
    "objective": "minimise or maximise, and a formula",
}
_COMPARISON_HINT = "A comparison, such as mass <= 9 [kg]"


class EntryCard(kit.Card):
    decided = Signal(str)
    corrected = Signal()

    def __init__(self, author: AuthorSession, row: ReviewedEntry) -> None:
        super().__init__()
        self.row, entry = row, row.entry
        is_words = entry.kind == "words"
        self.setAccessibleName(row.shown if is_words else row.label)
        self.body.setContentsMargins(12, 6, 8, 8)
        title = kit.label(row.shown, wrap=True) if is_words else kit.ElidedLabel(row.label)
        title.setFont(theme.font(bold=True))
        kit.set_tip(title, entry.name)
        self.origin = kit.Chip(*_origin(row))
        self.edit = kit.tool_button("edit", "Write a constraint for it" if is_words else "Correct", self._start_typing)
        self.accept = kit.button("Accept", lambda: self._toggle("accepted"), "segment")
        self.reject = kit.button("Reject", lambda: self._toggle("rejected"), "segment")
        switch = kit.frame("segments")
        switch.setLayout(kit.row(self.accept, self.reject, spacing=2, margins=2))
        for button in (self.accept, self.reject):
            button.setCheckable(True)
        head = kit.row((title, int(is_words)))
        if row.mathematics is None and row.shown and not is_words:
            head.addWidget(kit.ElidedLabel(row.shown.replace(" .. ", " to ")))
        if row.advisory:
            head.addWidget(kit.Chip("Advisory", "info", "flag"))
        head.addLayout(kit.row(self.origin, *[kit.STRETCH] * (not is_words), self.edit, switch), int(not is_words))
        self.body.addLayout(head)
        self.mathematics = None
        if row.mathematics is not None:
            self.mathematics = Mathematics(author, 26 + 20 * min(entry.text.count("/"), 2))
            self.mathematics.set_expression(row.mathematics)
            self.body.addWidget(self.mathematics)
        verdict = {"pass": ", which passes", "fail": ", which fails"}.get(row.status or "", "")
        self.value = kit.label(f"At the sample point: {row.value}{verdict}", wrap=True)
        self.field = inputs.line(
            row.question or f"Correction of {row.label}",
            _HINTS.get(entry.kind, _COMPARISON_HINT).format(unit=entry.unit),
        )
        self.field.returnPressed.connect(self.corrected)
        self.error = kit.label(wrap=True, tone="fail")
        question, source = kit.label(row.question, wrap=True), kit.label(row.provenance, "caption", wrap=True)
        doubts = [kit.label(doubt, "caption", wrap=True, tone="warn") for doubt in row.doubts]
        for words in (self.value, source, *doubts, question):
            self.body.addWidget(words)
            words.setVisible(bool(row.value if words is self.value else words.text()))
        self.body.addWidget(self.field)
        self.body.addWidget(self.error)
        self.field.setVisible(bool(row.question))
        self.error.hide()
        self.show_decision(entry.decision)

    @property
    def typed(self) -> str:
        """A correction that has not been applied yet."""
        text = self.field.text().strip()
        return "" if text == self.row.shown else text

    def show_decision(self, decision: Acceptance) -> None:
        self._decision = decision
        self.accept.setChecked(decision == "accepted")
        self.reject.setChecked(decision == "rejected")
        accepted: theme.Tone = "pass" if self.row.shown else "warn"
        self.set_tone(accepted if decision == "accepted" else "fail" if decision == "rejected" else None)

    def set_locked(self, locked: bool) -> None:
        for control in (self.edit, self.accept, self.reject, self.field):
            control.setEnabled(not locked)

    def show_error(self, message: str) -> None:
        self.error.setText(message)
        self.error.setVisible(bool(message))
        kit.set_invalid(self.field, bool(message))

    def resume_typing(self, text: str) -> None:
        self.field.setText(text)
        self.field.show()

    def _start_typing(self) -> None:
        self.resume_typing(self.typed or (self.row.shown if self.row.entry.kind != "words" else ""))
        self.field.setFocus()
        self.field.selectAll()

    def _toggle(self, decision: Acceptance) -> None:
        wanted = "open" if self._decision == decision else decision
        self.show_decision(self._decision)
        self.decided.emit(wanted)


def _origin(row: ReviewedEntry) -> tuple[str, theme.Tone, str]:
    entry = row.entry
    if entry.kind == "words":
        return "In words", "warn", "comment"
    if not entry.text:
        return "Missing", "fail", "question"
    if entry.origin == "person":
        return "Yours", "neutral", "person"
    if entry.origin == "quoted":
        return "Quoted", "info", ""
    if row.mathematics is None:
        return "Assumed", "warn", "warn"
    return (
        ("Model-written, with assumed numbers", "warn", "sparkle")
        if row.assumed
        else ("Model-written", "neutral", "sparkle")
    )
