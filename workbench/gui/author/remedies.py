"""One-click changes to the draft: those that mend a fault, and those that make a row another kind of thing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workbench.editing import arranging, unknowns
from workbench.editing.entries import MAIN_FIELD, set_fields
from workbench.editing.families import families_of
from workbench.editing.remedies import marked_as_meant, remedied
from workbench.editing.varying import varied
from workbench.editing.yaml_text.document import Edit, EditError, StudyText
from workbench.gui import kit
from workbench.gui.author.session import AuthorSession, EditorPlace
from workbench.gui.theme import Tone
from workbench.study.doubts import Doubt
from workbench.study.errors import Fault
from workbench.study.keys import split_key
from workbench.workspace.drafts.cycles import broken

_RECASTS = {
    "derived": "Work out by a formula",
    "unknowns": "Solve from a new equation",
    "parameters": "Fix as a parameter",
    "constraints": "Give it a condition",
}
_MOST_PAIRINGS = 8
_MOST_READINGS = 3
_WIDEST_TITLE = 220


class RemedyAction(NamedTuple):
    title: str
    run: Callable[[], object]
    tip: str = ""


class RemedyButtons(QWidget):
    def __init__(self, remedies: Sequence[RemedyAction] = ()) -> None:
        super().__init__()
        self._row = kit.row(spacing=6)
        self._remedies: Sequence[RemedyAction] = ()
        self.setLayout(self._row)
        self.offer(remedies)

    def offer(self, remedies: Sequence[RemedyAction]) -> None:
        """Buttons that keep their titles are kept, so that a click on one is not lost to a refresh."""
        same = [each.title for each in remedies] == [each.title for each in self._remedies]
        self._remedies = remedies
        if not same:
            kit.clear(self._row)
            for number, remedy in enumerate(remedies):
                title = self.fontMetrics().elidedText(remedy.title, Qt.TextElideMode.ElideMiddle, _WIDEST_TITLE)
                self._row.addWidget(kit.button(title, partial(self._run, number), tip=remedy.tip or remedy.title))

    def _run(self, number: int) -> None:
        self._remedies[number].run()


class RowRemark(QWidget):
    """What is amiss with a row. One remedy stands beside the words, and several below them."""

    def __init__(self) -> None:
        super().__init__()
        self._notice, self._beside, self._below = kit.Notice(), RemedyButtons(), RemedyButtons()
        self._notice.add_button(self._beside)
        self.setLayout(kit.column(self._notice, kit.row(kit.STRETCH, self._below), spacing=4, margins=(8, 2, 8, 4)))
        self.hide()

    def show_message(self, text: str, tone: Tone = "fail", remedies: Sequence[RemedyAction] = ()) -> None:
        self._notice.show_message(text, tone)
        self._beside.offer(() if remedies[1:] else remedies)
        self._below.offer(remedies if remedies[1:] else ())
        self._below.setVisible(bool(remedies[1:]))
        self.setVisible(bool(text))

    def text(self) -> str:
        return self._notice.text()


def remedies_for(author: AuthorSession, fault: Fault) -> list[RemedyAction]:
    if fault.cycle and fault.section == "derived":
        return [RemedyAction(f"Make {split_key(fault.name).name} an unknown", partial(_break_cycle, author, fault))]
    return []


def ways_to_settle(author: AuthorSession, doubt: Doubt) -> list[RemedyAction]:
    """Its likeliest remedies, and marking it as meant. A library's doubt is settled in that file."""
    edits: list[tuple[str, Edit, str]] = [
        *((each.label, partial(remedied, remedy=each), each.meaning) for each in doubt.remedies[:_MOST_READINGS]),
        ("Mark as meant", partial(marked_as_meant, doubt=doubt), "It is right as it is written."),
    ]
    return [
        RemedyAction(title, partial(author.edit, title, edit), tip) for title, edit, tip in edits if not doubt.library
    ]


def reviewed(author: AuthorSession, section: str, key: str) -> RemedyAction:
    def mark(document: StudyText) -> StudyText:
        if document.get(section, key) is None:
            raise EditError(f"{key} belongs to a library. Open that file to change it.")
        return set_fields(document, section, key, {"review": ""})

    return RemedyAction("Mark as confirmed", partial(author.edit, "Mark as confirmed", mark))


def recasts(author: AuthorSession, section: str, key: str) -> list[RemedyAction]:
    """What else the row with this key can become."""
    paired = section in ("variables", "constraints") and author.current
    found = [
        RemedyAction(
            f"Solve from {pairing.constraint}" if section == "variables" else f"Solve for {pairing.variable}",
            partial(_solve, author, pairing),
        )
        for pairing in (unknowns.pairings(author.reading.named, author.families, section, key) if paired else ())
    ]
    if section == "parameters":
        found.append(RemedyAction("Make variable", partial(make_variable, author, key)))
    targets = arranging.RECASTS.get(section, ())
    return found[:_MOST_PAIRINGS] + [
        RemedyAction(_RECASTS[to], partial(_recast, author, section, key, to)) for to in targets
    ]


def make_variable(author: AuthorSession, key: str) -> None:
    study, libraries = author.study, author.reading.libraries
    if author.edit("Make variable", lambda document: varied(families_of(document, libraries), study, key)):
        author.revealed.emit(EditorPlace("variables", key, "range"))


def _recast(author: AuthorSession, section: str, key: str, target: str) -> None:
    if author.edit(_RECASTS[target], lambda document: arranging.recast(document, section, key, target)):
        author.revealed.emit(EditorPlace(target, key, MAIN_FIELD.get(target, "equation")))


def _solve(author: AuthorSession, pairing: unknowns.Pairing) -> None:
    if author.edit("Make an unknown", lambda document: unknowns.from_equality(document, pairing)):
        author.revealed.emit(EditorPlace("unknowns", pairing.unknown, "equation"))


def _break_cycle(author: AuthorSession, cycle: Fault) -> None:
    author.finishing.emit()
    reading = author.reading

    def done(document: StudyText) -> None:
        if author.document.text != reading.text:
            author.shell.notify("The draft changed meanwhile, so nothing was done. Try again.", "warn")
        elif author.edit("Make an unknown", lambda _: document):
            author.revealed.emit(EditorPlace("unknowns", cycle.name, "range"))

    author.jobs.start("cycle", lambda job: broken(reading, cycle), done, author.shell.session.report, owner=author)
