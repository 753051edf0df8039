"""The request and its documents: typed and chosen first, then shown with each quoted number marked."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.agents.compiler.documents import from_text
from workbench.agents.compiler.specification import Specification
from workbench.agents.describing.draft import ProblemDraft
from workbench.gui import kit
from workbench.gui.models.source_view import Highlight, SourceView
from workbench.gui.theme import Tone

_EXAMPLE = (
    "Say what you are designing, what it must do, and what you know. For example:\n\n"
    "A shelf bracket 200 mm long and 30 mm wide carries 400 N. Its stress must stay under 160 MPa, and it must "
    "weigh at most 250 g. Aluminium weighs 2700 kg/m³."
)
_TONES: dict[str, Tone] = {"constraint": "pass", "objective": "pass", "parameter": "info", "words": "warn"}


class RequestPane(QWidget):
    changed = Signal()
    picked = Signal(str)
    """The name of the entry whose words were clicked."""

    def __init__(self, choose_document: Callable[[], object]) -> None:
        super().__init__()
        self.text = SourceView()
        self.text.setAccessibleName("The request")
        self.text.setPlaceholderText(_EXAMPLE)
        self.documents: list[Specification] = []
        self.add = kit.button("Add a document…", choose_document, "flat", "plus", "Text, Markdown, Word or PDF.")
        self._listed = kit.column(spacing=2)
        self._typed: str | None = None
        """While a draft is on show, the request as it was typed."""
        self._names: list[str] = []
        heading = kit.row(kit.label("Your problem", "heading"), kit.STRETCH, self.add)
        self.setLayout(kit.column(heading, (self.text, 1), self._listed))
        self.text.textChanged.connect(self.changed)
        self.text.picked.connect(lambda position: self.picked.emit(self._names[position]))

    @property
    def is_empty(self) -> bool:
        return not (self.documents or self.text.toPlainText().strip())

    def sources(self) -> list[Specification]:
        """Raises DocumentError."""
        typed = self.text.document().toRawText()
        return [*([from_text(typed, "request")] if typed.strip() else []), *self.documents]

    def add_document(self, document: Specification) -> None:
        self.documents.append(document)
        self._list_documents()

    def show_draft(self, draft: ProblemDraft | None) -> None:
        if draft is None:
            typed, self._typed = self._typed or "", None
            self.text.setPlainText(typed)
            self.text.show_highlights(typed, ())
        else:
            text, starts = "", {}
            for source in draft.sources:
                text += f"\n\n{source.name}\n\n" * bool(text)
                starts[source.name] = len(text)
                text += source.text
            if self._typed is None:
                self._typed = self.text.toPlainText()
                self.text.setPlainText(text)
            marks = sorted(
                (Highlight(start + quote.start, start + quote.end, _TONES[entry.kind]), entry.name)
                for entry in draft.entries.values()
                if entry.kind in _TONES and (quote := draft.quote_of(entry)) and (start := starts[quote.document]) >= 0
            )
            self._names = [name for _, name in marks]
            self.text.show_highlights(text, [mark for mark, _ in marks])
        self.text.setReadOnly(draft is not None)
        self.add.setVisible(draft is None)
        self._list_documents()

    def point_at(self, name: str) -> None:
        self.text.point_at(self._names.index(name) if name in self._names else -1)

    def _remove(self, position: int) -> None:
        del self.documents[position]
        self._list_documents()

    def _list_documents(self) -> None:
        kit.clear(self._listed)
        for position, document in enumerate(self.documents):
            row = kit.row(kit.Glyph("file"), (kit.ElidedLabel(document.name), 1))
            if self._typed is None:
                row.addWidget(kit.tool_button("close", f"Remove {document.name}", partial(self._remove, position)))
            self._listed.addLayout(row)
            for warning in document.warnings:
                self._listed.addWidget(kit.label(warning, "caption", wrap=True, tone="warn"))
        self.changed.emit()
