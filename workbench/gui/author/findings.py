"""Lists that lead to places in the draft: its problems, and where the selected name is used."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListWidgetItem, QStackedWidget, QTabWidget, QWidget

from workbench.editing.names import MEMBERS, uses_of
from workbench.editing.yaml_text.document import text_of
from workbench.formulas.errors import quoted
from workbench.gui import icons, inputs, kit, theme
from workbench.gui.author.remedies import RemedyAction, RemedyButtons, remedies_for, ways_to_settle
from workbench.gui.author.session import AuthorSession, EditorPlace
from workbench.study.examples import ExampleResult
from workbench.study.keys import split_key
from workbench.study.labels import made_label
from workbench.study.model import Study
from workbench.study.parsing.documents import NOUNS
from workbench.wording import capitalised

_MOST_LISTED = 200
_MOST_WITH_BUTTONS = 20
_SPOT = Qt.ItemDataRole.UserRole


@dataclass(frozen=True, slots=True)
class PlaceLink:
    text: str
    editor_place: EditorPlace
    icon: str = "arrow-right"
    tone: theme.Tone = "neutral"
    remedies: Sequence[RemedyAction] = ()


def failure(study: Study, result: ExampleResult) -> PlaceLink:
    """Of an example that does not do what it should."""
    name, family = result.example.name, study.family_of("examples", result.example.name)
    words = f"The example {study.label(name, 'examples')} should {result.example.expect}, but"
    editor_place = EditorPlace("examples", family.members[name] if family else name)
    return PlaceLink(f"{words} {study.labelled(result.message)}", editor_place, "fail", "fail")


class PlaceList(QStackedWidget):
    def __init__(self, author: AuthorSession, name: str) -> None:
        super().__init__()
        self._author = author
        self.links: Sequence[PlaceLink] = ()
        self.list = inputs.sentences(name)
        self.empty = kit.label(role="muted", wrap=True)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.empty.setMargin(12)
        self.addWidget(self.empty)
        self.addWidget(self.list)
        self.list.itemClicked.connect(self._follow)
        self.list.itemActivated.connect(self._follow)
        theme.on_change(self._fill)

    def show_links(self, links: Sequence[PlaceLink], empty: str) -> None:
        self.empty.setText(empty)
        if links != self.links:
            self.links = links
            self._fill()

    def _fill(self) -> None:
        scrolled = self.list.verticalScrollBar().value()
        self.list.clear()
        for number, link in enumerate(self.links[:_MOST_LISTED]):
            item = QListWidgetItem(icons.icon(link.icon, link.tone), link.text[:400], self.list)
            item.setData(_SPOT, link.editor_place)
            if link.remedies and number < _MOST_WITH_BUTTONS:
                below, buttons = QListWidgetItem(self.list), QWidget()
                buttons.setLayout(kit.row(RemedyButtons(link.remedies), kit.STRETCH, margins=(24, 0, 0, 0)))
                below.setFlags(Qt.ItemFlag.ItemIsEnabled)
                below.setSizeHint(QSize(0, buttons.sizeHint().height() + 12))
                self.list.setItemWidget(below, buttons)
        if self.links[_MOST_LISTED:]:
            self.list.addItem(f"… and {len(self.links) - _MOST_LISTED} more")
        self.setCurrentIndex(bool(self.links))
        if scrolled:
            self.list.doItemsLayout()
            self.list.verticalScrollBar().setValue(scrolled)

    def _follow(self, item: QListWidgetItem) -> None:
        if editor_place := item.data(_SPOT):
            self._author.revealed.emit(editor_place)


class Findings(QTabWidget):
    def __init__(self, author: AuthorSession) -> None:
        super().__init__()
        self._author = author
        self.problems, self.uses = PlaceList(author, "Problems"), PlaceList(author, "Where used")
        self.addTab(self.problems, "Problems")
        self.addTab(self.uses, "Where used")
        author.checked.connect(self._show_problems)
        author.doubted.connect(self._show_problems)
        author.tested.connect(self._show_problems)
        author.started.connect(self._show_problems)
        for signal in (author.checked, author.selected, self.currentChanged):
            signal.connect(self._show_uses)
        self._show_problems()

    def _show_problems(self) -> None:
        reading, links = self._author.reading, []
        own = set(reading.own_faults)
        for fault in reading.problems:
            place = capitalised(fault.entry) or f"Line {fault.line}"
            if fault in own:
                if fault.section in NOUNS and not split_key(fault.name).indices:
                    label = text_of(self._author.document.get(fault.section, fault.name, "label"))
                    place = place.replace(quoted(fault.name), f"“{label or made_label(fault.name)}”")
                links.append(
                    PlaceLink(
                        f"{place}: {fault.cause}",
                        EditorPlace(fault.section, fault.name, fault.field, fault.line),
                        "fail",
                        "fail",
                        remedies_for(self._author, fault),
                    )
                )
            else:
                links.append(PlaceLink(str(fault), EditorPlace("include"), "fail", "fail"))
        links += [
            PlaceLink(
                doubt.text, EditorPlace(*doubt.entries[0]), "question", "warn", ways_to_settle(self._author, doubt)
            )
            for doubt in self._author.doubts
        ]
        links += [failure(reading.study, result) for result in self._author.failing]
        links += [PlaceLink(reason, EditorPlace("tasks"), "warn", "warn") for reason in reading.plan_faults]
        links += [
            PlaceLink(
                f"Confirm the range of {reading.study.label(split_key(key).name, section)}: {review}",
                EditorPlace(section, key, "range"),
                "warn",
                "warn",
            )
            for section, key, review in reading.reviews
        ]
        self.problems.show_links(links, "No problems.")
        self.setTabText(0, f"Problems ({len(links)})" if links else "Problems")

    def _show_uses(self) -> None:
        if self.currentWidget() is not self.uses:
            return
        editor_place, links = self._author.selection, []
        if editor_place.section == "sets" and (member := split_key(editor_place.name).indices):
            editor_place = EditorPlace(MEMBERS, member)
        for library, document in {"": self._author.document, **self._author.reading.libraries}.items():
            for use in (
                uses_of(document, editor_place.section, editor_place.name, self._author.families)
                if editor_place.name
                else ()
            ):
                user = f"{NOUNS[use.section].capitalize()} {use.name}" if use.section in NOUNS else use.section.title()
                text = user + (f" in {library}" if library else "") + (f":  {use.text}" if use.field else "")
                links.append(PlaceLink(text, EditorPlace(use.section, use.name, use.field)))
        self.uses.show_links(
            links, f"Nothing uses {editor_place.name}." if editor_place.name else "Select a row to see what uses it."
        )
