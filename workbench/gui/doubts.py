"""The doubts about the open study, one at a time, each with its remedies and a way to set it aside."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton

from workbench.gui import kit
from workbench.gui.session import Session
from workbench.gui.shell import Shell
from workbench.study.doubts import Doubt
from workbench.study.doubts.at_design import doubts_at
from workbench.study.model import Design, Study
from workbench.wording import shortened

if TYPE_CHECKING:
    from workbench.editing.yaml_text.document import Edit

_MOST_REMEDIES = 3
_LONGEST_LABEL = 30
_LONGEST_TEXT = 500


class DoubtBar(QFrame):
    """Hidden while there is no doubt. A button changes the study's file through Author, where it can be undone."""

    def __init__(self, shell: Shell, session: Session) -> None:
        super().__init__()
        self._shell, self._session = shell, session
        self._asked: tuple[Study, Design | None] | None = None
        self._doubts: tuple[Doubt, ...] = ()
        self._index = 0
        self._answered = False
        self.setProperty("role", "notice")
        self.setProperty("tone", "warn")
        self.setAccessibleName("Doubts")
        self.title, self.words = kit.label(role="section"), kit.label(wrap=True)
        self.words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.previous = kit.tool_button("chevron-left", "Previous doubt", partial(self._turn, -1))
        self.next = kit.tool_button("chevron-right", "Next doubt", partial(self._turn, 1))
        self.remedies = [kit.button("", partial(self._mend, number)) for number in range(_MOST_REMEDIES)]
        self.edit = kit.button("Show in Author", self._reveal)
        self.meant = kit.button("Mark as meant", self._mark, tip="Note in the study that it is right as written.")
        words = kit.column(self.title, self.words, spacing=1)
        buttons = kit.row(*self.remedies, self.edit, self.meant, self.previous, self.next, spacing=6)
        glyph = kit.Glyph("warn", "warn", 20)
        self.setLayout(kit.row(glyph, (words, 1), buttons, spacing=16, margins=(18, 6, 12, 6)))
        self.hide()
        session.changed.connect(self._ask)
        session.busy_changed.connect(self._ask)
        self._ask()

    def _ask(self) -> None:
        if (snapshot := self._session.snapshot) is None:
            self._session.jobs.cancel("doubts", self)
            self._asked = None
            self._take(())
            return
        study, run, analysis = snapshot.study, snapshot.run, snapshot.analysis
        tried = run.design if run.trail or run.outcome == "converged" else None
        design = (tried or (analysis.design if analysis else None)) if study.unknowns else None
        fresh = self._asked is None or self._asked[0] is not study
        if self._asked and self._asked[0].path != study.path:
            self._take(())
        # While a run moves the design, the roots are left until it rests.
        if fresh or (self._asked and self._asked[1] != design and not self._session.busy):
            self._asked = study, design
            self._session.jobs.start(
                "doubts", lambda job: job.compute(doubts_at, study, design), self._take, owner=self
            )
        self._show()

    def _take(self, doubts: tuple[Doubt, ...]) -> None:
        self._doubts, self._answered = doubts, False
        self._index = min(self._index, max(len(doubts) - 1, 0))
        self._show()

    def _turn(self, step: int) -> None:
        self._index = (self._index + step) % len(self._doubts)
        self._show()

    def _show(self) -> None:
        self.setVisible(bool(self._doubts))
        if not self._doubts:
            return
        doubt, count = self._doubts[self._index], len(self._doubts)
        place = f" {self._index + 1} of {count}" if count > 1 else ""
        self.title.setText(f"Doubt{place}: the study may not say what was meant")
        self.words.setText(doubt.text[:_LONGEST_TEXT])
        self.setAccessibleDescription(doubt.text)
        editable = not (self._session.read_only or doubt.library)
        for number, button in enumerate(self.remedies):
            button.setVisible(editable and number < len(doubt.remedies))
            if number < len(doubt.remedies):
                _label(button, doubt.remedies[number].label, doubt.remedies[number].meaning)
        self.edit.setVisible(editable and not doubt.remedies)
        self.meant.setVisible(editable)
        for button in (*self.remedies, self.meant):
            button.setEnabled(not (self._answered or self._session.busy))
        self.previous.setVisible(count > 1)
        self.next.setVisible(count > 1)

    def _mend(self, number: int) -> None:
        from workbench.editing.remedies import remedied

        remedy = self._doubts[self._index].remedies[number]
        self._change(remedy.label, partial(remedied, remedy=remedy))

    def _mark(self) -> None:
        from workbench.editing.remedies import marked_as_meant

        self._change("Mark as meant", partial(marked_as_meant, doubt=self._doubts[self._index]))

    def _change(self, label: str, edit: Edit) -> None:
        from workbench.gui.author.session import session_of

        author = session_of(self._shell)
        unsaved = author.draft is not None and author.draft.dirty
        if not author.edit(label, edit):
            return
        if unsaved:
            self._reveal()
            self._shell.notify("Changed in the draft, which has other unsaved changes. Save to apply them all.", "warn")
        elif author.saving.save():
            # The next doubt comes under the pointer, and a double click must not answer it too.
            self._answered = True
            self._show()
            self._shell.notify(f"{label}: saved. Undo in Author takes it back.", "pass")

    def _reveal(self) -> None:
        from workbench.gui.author.session import EditorPlace, session_of

        doubt = self._doubts[self._index]
        self._shell.show_mode("author")
        session_of(self._shell).revealed.emit(EditorPlace(*(doubt.entries or [(doubt.section, doubt.name)])[0]))


def _label(button: QPushButton, label: str, meaning: str) -> None:
    short = shortened(label, _LONGEST_LABEL)
    button.setText(kit.literal(short))
    button.setAccessibleName(label)
    kit.set_tip(button, f"{label}: {meaning}" if meaning else label * (short != label))
