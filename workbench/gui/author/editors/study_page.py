"""The study's title, request, objective and cost."""

from __future__ import annotations

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from workbench.editing.header import StudyHeader, header_of, with_header
from workbench.editing.spreadsheets.excel_spelling import respelt
from workbench.editing.yaml_text.document import StudyText
from workbench.gui import inputs, kit
from workbench.gui.author.editors.sheet_page import AuthorPage, heading
from workbench.gui.author.formula_entry.formula_field import FormulaField
from workbench.gui.author.formula_entry.formula_preview import FormulaPreview
from workbench.gui.author.session import AuthorSession, EditorPlace
from workbench.workspace.drafts.formulas import FormulaOwner


class StudyPage(AuthorPage):
    def __init__(self, author: AuthorSession, title: str, hint: str) -> None:
        super().__init__()
        self._author = author
        self._shown = StudyHeader()
        self.title = inputs.line("Title")
        self.version = inputs.line("Version", "Optional", 110)
        self.request = QPlainTextEdit(tabChangesFocus=True)
        self.request.setAccessibleName("Request")
        self.request.setMinimumHeight(70)
        self.request.setPlaceholderText("What is to be designed, and what must be chosen?")
        self.request.setMaximumHeight(160)
        self.sense = inputs.choice("Sense", ["Minimise", "Maximise"])
        self.objective, self.cost = (FormulaField(author, name, FormulaOwner()) for name in ("Objective", "Cost"))
        self.objective.setPlaceholderText("Optional: what makes one design better than another")
        self.cost.setPlaceholderText("Optional: ranks the ways out of a paradox")
        self.objective_unit, self.cost_unit = (
            inputs.line(f"{name} unit", "Unit", 80) for name in ("Objective", "Cost")
        )
        self._fault = kit.Notice()
        previews = [FormulaPreview(author, 44) for _ in range(2)]
        for field, preview in zip((self.objective, self.cost), previews, strict=True):
            field.checked.connect(preview.show_check)
            field.textChanged.connect(preview.show_if)
            preview.hide()
        form = QWidget()
        form.setLayout(
            kit.column(
                kit.row((_labelled("Title", self.title), 1), _labelled("Version", self.version)),
                (_labelled("Request", self.request), 1),
                _labelled("Objective", self.sense, self.objective, self.objective_unit, below=previews[0]),
                _labelled("Cost", self.cost, self.cost_unit, below=previews[1]),
                self._fault,
                kit.STRETCH,
                spacing=10,
                margins=12,
            )
        )
        self.setLayout(kit.column(heading(title, hint), kit.divider(), (kit.scrolled(form), 1), spacing=0, margins=1))
        self.setFocusProxy(self.title)
        for line in self._lines.values():
            line.editingFinished.connect(self.finish)
        self.sense.activated.connect(self.finish)
        self.request.installEventFilter(self)
        author.finishing.connect(self.finish)
        author.changed.connect(self._show)
        author.started.connect(self._start_afresh)
        author.checked.connect(self._show_fault)
        self._start_afresh()

    def reveal(self, editor_place: EditorPlace) -> None:
        self._lines.get(editor_place.section, self.title).setFocus()

    def finish(self) -> None:
        texts = {name: line.text().strip() for name, line in self._lines.items()}
        for name in ("objective", "cost"):
            if texts[name] != getattr(self._shown, name):
                self._author.warn_of([texts[name]])
                texts[name] = respelt(texts[name], self._author.families.defined)
                self._lines[name].setText(texts[name])
        typed = StudyHeader(
            **texts, request=self.request.toPlainText().strip(), maximise=self.sense.currentIndex() == 1
        )
        before = self._shown

        def change(document: StudyText) -> StudyText:
            return with_header(document, before, typed)

        if typed != before:
            self._author.edit("Edit the study's details", change)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self.finish()
        return False

    @property
    def _lines(self) -> Mapping[str, QLineEdit]:
        names = ("title", "version", "objective", "objective_unit", "cost", "cost_unit")
        return {name: getattr(self, name) for name in names}

    def _start_afresh(self) -> None:
        self._show(everything=True)
        if self._author.draft and self._author.draft.path is None:
            self.title.selectAll()
        self._show_fault()

    def _show(self, everything: bool = False) -> None:
        """Only what changed is set, so that a field being typed in is left alone."""
        before, now = self._shown, header_of(self._author.document)
        self._shown = now
        for name, line in self._lines.items():
            if (everything or getattr(now, name) != getattr(before, name)) and line.text() != getattr(now, name):
                line.setText(getattr(now, name))
        if (everything or now.request != before.request) and now.request != self.request.toPlainText().strip():
            self.request.setPlainText(now.request)
        if everything or now.objective:
            self.sense.setCurrentIndex(now.maximise)
        self.objective.subject, self.cost.subject = (
            FormulaOwner(unit=now.objective_unit),
            FormulaOwner(unit=now.cost_unit),
        )

    def _show_fault(self) -> None:
        faults = [fault for fault in self._author.reading.faults if fault.section in ("objective", "cost")]
        self._fault.show_message("\n".join(f"The {fault.section}: {fault.cause}" for fault in faults if not fault.span))


def _labelled(title: str, *fields: QWidget, below: QWidget | None = None) -> QWidget:
    group = QWidget()
    group.setLayout(kit.column(kit.label(title, "section"), kit.row(*fields), *filter(None, [below]), spacing=4))
    return group
