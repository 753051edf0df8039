"""One-click changes to the draft: those that mend a fault, and those that make a row another kind of thing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from workbench.gui import kit
from workbench.gui.author.session import AuthorSession, Spot
from workbench.study.editing import arranging, unknowns
from workbench.study.editing.document import Document, EditError
from workbench.study.editing.entries import MAIN_FIELD, set_fields
from workbench.study.errors import Fault
from workbench.study.keys import split_key
from workbench.workspace.draft_cycles import broken

_RECASTS = {
    "derived": "Work out by a formula",
    "unknowns": "Solve from a new equation",
    "parameters": "Fix as a parameter",
    "constraints": "Give it a condition",
}
_MOST_PAIRINGS = 8


class Remedy(NamedTuple):
    title: str
    run: Callable[[], object]


class RemedyButtons(QWidget):
    def __init__(self, remedies: Sequence[Remedy] = ()) -> None:
        super().__init__()
        self._row = kit.row(spacing=6)
        self._remedies: Sequence[Remedy] = ()
        self.setLayout(self._row)
        self.offer(remedies)

    def offer(self, remedies: Sequence[Remedy]) -> None:
        """Buttons that keep their titles are kept, so that a click on one is not lost to a refresh."""
        same = [each.title for each in remedies] == [each.title for each in self._remedies]
        self._remedies = remedies
        if not same:
            kit.clear(self._row)
            for number, remedy in enumerate(remedies):
                self._row.addWidget(kit.button(remedy.title, partial(self._run, number)))

    def _run(self, number: int) -> None:
        self._remedies[number].run()


def remedies_for(author: AuthorSession, fault: Fault) -> list[Remedy]:
    if fault.cycle and fault.section == "derived":
        return [Remedy(f"Make {split_key(fault.name).name} an unknown", partial(_break_cycle, author, fault))]
    return []


def reviewed(author: AuthorSession, section: str, key: str) -> Remedy:
    def mark(document: Document) -> Document:
        if document.get(section, key) is None:
            raise EditError(f"{key} belongs to a library. Open that file to change it.")
        return set_fields(document, section, key, {"review": ""})

    return Remedy("Mark as reviewed", partial(author.edit, "Mark as reviewed", mark))


def recasts(author: AuthorSession, section: str, key: str) -> list[Remedy]:
    """What else the row with this key can become."""
    paired = section in ("variables", "constraints") and author.current
    found = [
        Remedy(
            f"Solve from {pairing.constraint}" if section == "variables" else f"Solve for {pairing.variable}",
            partial(_solve, author, pairing),
        )
        for pairing in (unknowns.pairings(author.reading.named, author.families, section, key) if paired else ())
    ]
    targets = arranging.RECASTS.get(section, ())
    return found[:_MOST_PAIRINGS] + [Remedy(_RECASTS[to], partial(_recast, author, section, key, to)) for to in targets]


def _recast(author: AuthorSession, section: str, key: str, target: str) -> None:
    if author.edit(_RECASTS[target], lambda document: arranging.recast(document, section, key, target)):
        author.revealed.emit(Spot(target, key, MAIN_FIELD.get(target, "equation")))


def _solve(author: AuthorSession, pairing: unknowns.Pairing) -> None:
    if author.edit("Make an unknown", lambda document: unknowns.from_equality(document, pairing)):
        author.revealed.emit(Spot("unknowns", pairing.unknown, "equation"))


def _break_cycle(author: AuthorSession, cycle: Fault) -> None:
    author.finishing.emit()
    reading = author.reading

    def done(document: Document) -> None:
        if author.document.text != reading.text:
            author.shell.notify("The draft changed meanwhile, so nothing was done. Try again.", "warn")
        elif author.edit("Make an unknown", lambda _: document):
            author.revealed.emit(Spot("unknowns", cycle.name, "range"))

    author.jobs.start("cycle", lambda job: broken(reading, cycle), done, author.shell.session.report, owner=author)
