"""The draft's verdict as it is edited, whether it is saved, and the buttons to undo and save."""

from __future__ import annotations

from PySide6.QtWidgets import QFrame

from workbench.gui import icons, kit
from workbench.gui.author.session import AuthorSession
from workbench.gui.theme import Tone
from workbench.wording import PROOFS, counted, listed


class AuthorBanner(QFrame):
    def __init__(self, author: AuthorSession) -> None:
        super().__init__()
        self._author = author
        self.setProperty("role", "notice")
        self._glyph = kit.Glyph("info", size=28)
        self.headline, self.detail = kit.ElidedLabel(role="heading"), kit.ElidedLabel()
        self.state = kit.Chip()
        action = author.shell.action
        self._undo = kit.tool_button("undo", "Undo", action("edit.undo").trigger)
        self._redo = kit.tool_button("redo", "Redo", action("edit.redo").trigger)
        words = kit.column(self.headline, self.detail, spacing=0)
        self._save = kit.action_button(action("file.save"), "primary")
        parts = self._glyph, (words, 1), self.state, self._undo, self._redo, self._save
        self.setLayout(kit.row(*parts, spacing=10, margins=(14, 8, 12, 8)))
        for signal in (author.changed, author.checked, author.judged, author.tested):
            signal.connect(self._show)
        self._show()

    def _show(self) -> None:
        if (draft := self._author.draft) is None:
            return
        tone, icon, headline, detail = self._verdict()
        if self._author.verdict and (count := len(self._author.doubts)):
            tone = "warn" if tone == "pass" else tone
            detail = f"{detail} Problems lists {'a doubt' if count == 1 else f'{count} doubts'}."
        if self._author.verdict and (failing := self._author.failing):
            examples = counted(len(failing), "example fails", "examples fail")
            headline += f", {'but' if tone == 'pass' else 'and'} {examples}"
            tone, icon = ("warn", "warn") if tone == "pass" else (tone, icon)
        kit.restyle(self, "tone", tone)
        self._glyph.set(icon, tone)
        self.headline.setText(headline)
        self.detail.setText(detail)
        self.setAccessibleName(headline)
        kit.restyle(self._save, "kind", "primary" if draft.dirty else "normal")
        icons.bind(self._save, "save", "on_accent" if draft.dirty else "muted")
        if draft.dirty:
            self.state.set("Unsaved changes" if draft.path else "Not saved yet", "warn", "edit")
        else:
            self.state.set("Saved", "neutral", "check")
        for button, verb, label in ((self._undo, "Undo", draft.undo_label), (self._redo, "Redo", draft.redo_label)):
            button.setEnabled(bool(label))
            kit.set_tip(button, f"{verb}: {label}" if label else verb)

    def _verdict(self) -> tuple[Tone, str, str, str]:
        author, verdict = self._author, self._author.verdict
        faults, study = author.reading.faults, author.study
        if author.current and faults and not author.reading.problems:
            wanted = "a constraint that it must meet" if study.variables else "a variable to choose"
            return "info", "edit", "No verdict yet", f"Add {wanted}. The verdict then follows every edit."
        if author.current and faults:
            count = len(author.reading.problems)
            headline = f"No verdict: the draft has {count} {'error' if count == 1 else 'errors'}"
            return "warn", "warn", headline, "It can be saved as it is. Problems, on the right, lists what to mend."
        if verdict is None:
            return "neutral", "clock", "Checking the draft…", " "
        snapshot = author.shell.session.snapshot
        aside = " The decisions taken in Design are not applied here." if snapshot and snapshot.overrides else ""
        if verdict.verdict == "feasible":
            count = len(study.blocking)
            unchecked = f" Unchecked requirements: {len(study.unchecked)}." if study.unchecked else ""
            met = {1: "the constraint", 2: "both constraints"}.get(count, f"all {count:,} constraints")
            met += ", advisory ones aside" * (count < len(study.constraints))
            return "pass", "pass", "A design exists", f"One was found that meets {met}.{unchecked}{aside}"
        if verdict.verdict == "undecided":
            return "warn", "question", "Undecided", study.labelled(verdict.reason) + aside
        conflict = [study.label(name, "constraints") for name in next(iter(verdict.conflicts), ())]
        first, *others = conflict or ["the constraints"]
        clash = f"conflicts with {listed(others)}" if others else "cannot be met"
        more = f" There are {len(verdict.conflicts)} conflicts." if verdict.conflicts[1:] else ""
        proved = f"This is proved within the variables' ranges. {PROOFS[verdict.certified]}."
        detail = f"{proved}{more}{aside or ' Design mode offers ways out.'}"
        return "fail", "scales", f"No design exists: {first} {clash}", detail
