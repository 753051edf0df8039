"""Compile requirements: from prose to drafts that a person accepts into the study, and on to its verdict."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDialog, QWidget

from workbench.agents.compiler.accepting import accept, accepted, freeze
from workbench.agents.compiler.correcting import with_written_draft
from workbench.agents.compiler.documents import from_file, from_text, from_unchecked
from workbench.agents.compiler.drafts import ClassedFragment, Compilation
from workbench.agents.compiler.specification import Specification
from workbench.agents.gate import rule_on
from workbench.editing.entries import new_study
from workbench.gui import kit
from workbench.gui.author.session import session_of
from workbench.gui.jobs import Job
from workbench.gui.models.calls_dialog import show_requests
from workbench.gui.models.fragment_review import FragmentReview
from workbench.gui.models.session import model_session_of
from workbench.gui.models.source_view import SourceView
from workbench.gui.session import message_of, watch_of
from workbench.negotiation.wording import conflict_words
from workbench.study.model import Study
from workbench.wording import VERDICTS, counted
from workbench.workspace.drafts.compiling import Target, compile_for, draft_for, drafting_previews

if TYPE_CHECKING:
    from workbench.gui.shell import Shell


def open_compiler(shell: Shell) -> CompilerDialog:
    """Closing only hides it, so pasted text and drafts that were paid for are still there next time."""
    dialog = shell.window.findChild(CompilerDialog) or CompilerDialog(shell)
    dialog.refresh()
    dialog.open()
    return dialog


class CompilerDialog(QDialog):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.window)
        self._shell, self._author, self._model_session = shell, session_of(shell), model_session_of(shell)
        self.compilation: Compilation | None = None
        self._job: Job | None = None
        self._starting = False
        self.setWindowTitle("Compile requirements")
        self.resize(1120, 660)
        self.source, self.review = SourceView(), FragmentReview(self._accept, self._write)
        self.notice, self.verdict = kit.Notice(), kit.Notice()
        self._name = kit.ElidedLabel("Specification", "heading")
        self._open = kit.button("Open…", self._choose_file, icon="folder", tip="Text, Markdown, docx or PDF.")
        self.unchecked = kit.button(
            "Unchecked", self._compile_unchecked, tip="The study's requirements in words alone."
        )
        self.compile = kit.button("Compile", self._compile_text, "primary", tip="By rule. Nothing is sent anywhere.")
        self.edit = kit.button("Edit text", self._edit, icon="edit")
        self.ask = kit.button("Draft with the model", self._ask, icon="sparkle", tip="For what no rule can read.")
        self.stop = kit.button("Stop", self._stop, icon="stop")
        self._preview = kit.tool_button("eye", "Preview what is sent", self._show_preview)
        self.freeze = kit.tool_button(
            "lock", "Freeze this model and prompt for the study", self._freeze, checkable=True
        )
        self.save = kit.button(
            "Save study", self._save, icon="save", tip="Write the accepted drafts to the study's file."
        )
        left = kit.column(
            kit.row((self._name, 1), self.unchecked, self._open),
            (self.source, 1),
            kit.row(self.compile, self.edit, self.ask, self.stop, self._preview, self.freeze, kit.STRETCH),
        )
        status = QWidget()
        status.setLayout(kit.row(self.verdict))
        foot = kit.row((status, 1), self.save, kit.button("Close", self.reject))
        self.setLayout(kit.column((kit.row((left, 4), (self.review, 5), spacing=16), 1), self.notice, foot, margins=16))
        self.source.textChanged.connect(self.refresh)
        self.source.picked.connect(self.review.select)
        self.review.card.ask.clicked.connect(lambda: self._ask(self.review.row))
        self.review.selected.connect(self.source.point_at)
        self._author.changed.connect(self._follow_draft)
        self._author.checked.connect(self.refresh)
        self._author.judged.connect(self.refresh)
        self._author.started.connect(self._follow_other_study)
        self.source.setFocus()

    def load(self, path: Path) -> None:
        self._compile(lambda study: from_file(path))

    def reject(self) -> None:
        self._stop()
        super().reject()

    def refresh(self) -> None:
        compilation, idle, study = self.compilation, self._job is None, self._author.study
        endpoint, draft = self._model_session.settings.endpoint, self._author.draft
        askable = compilation is not None and any(item.open_to_model for item in compilation.items)
        self.compile.setVisible(compilation is None)
        self.compile.setEnabled(idle and not self.source.document().isEmpty())
        self.edit.setVisible(compilation is not None)
        self.unchecked.setVisible(bool(study.unchecked))
        for button in (self.edit, self._open, self.unchecked, self.ask):
            button.setEnabled(idle)
        self.ask.setVisible(askable)
        self._preview.setVisible(compilation is not None and not all(item.draft for item in compilation.items))
        self.review.set_idle(idle)
        self.stop.setVisible(not idle and compilation is not None)
        self.freeze.setVisible(draft is not None and bool(endpoint or study.compiler))
        self.freeze.setChecked(self._author.document.get("compiler") is not None)
        self.save.setVisible(draft is not None and draft.dirty)
        self.review.set_model_drafts_allowed(rule_on("draft", self._model_session.settings.autonomy).confirmable)
        self._show_verdict()

    def _show_verdict(self) -> None:
        verdict, problems = self._author.verdict, self._author.reading.problems
        if not self.review.fragments.accepted:
            self.verdict.clear()
        elif problems and self._author.current:
            self.verdict.show_message(f"The study has an error, so there is no verdict. {problems[0].cause}", "fail")
        elif verdict is None:
            checking = self._author.study.constraints or not self._author.current
            self.verdict.show_message("Checking…" if checking else "There is no constraint to check yet.", "info")
        elif verdict.verdict == "feasible":
            self.verdict.show_message("Feasible: a design meets every constraint that has been accepted.", "pass")
        elif verdict.verdict == "paradox":
            conflict = conflict_words(self._author.study, verdict.conflicts[:1]) if verdict.conflicts else ""
            self.verdict.show_message(f"{VERDICTS['paradox']}. {conflict}".strip(), "fail")
        else:
            self.verdict.show_message(f"{VERDICTS['undecided']}. {verdict.reason}", "warn")

    def _choose_file(self) -> None:
        if path := self._shell.ask_open_path("Open a specification", "Specifications (*.txt *.md *.docx *.pdf)"):
            self.load(path)

    def _compile_text(self) -> None:
        text = self.source.document().toRawText()
        self._compile(lambda study: from_text(text))

    def _compile_unchecked(self) -> None:
        self._compile(from_unchecked)

    def _compile(self, read: Callable[[Study], Specification]) -> None:
        self._author.finishing.emit()
        target = self._present_target()
        self._start("Compiling requirements", lambda job: compile_for(target, read))

    def _present_target(self) -> Target:
        draft = self._author.draft
        return Target(draft.text, draft.path) if draft else Target()

    def _ask(self, only: int | None = None) -> None:
        compilation, settings, target = self.compilation, self._model_session.settings, self._present_target()
        if settings.endpoint is None:
            self._shell.show_settings("models")
        elif compilation:
            self._start(
                "Drafting constraints", lambda job: draft_for(target, compilation, settings, watch_of(job), only)
            )
            self.notice.show_message(f"Asking {settings.endpoint.model}…", "info")

    def _start(self, title: str, work: Callable[[Job], Compilation]) -> None:
        self.notice.clear()
        self._job = self._shell.jobs.start("compile", work, self._show, self._failed, title, self, self._progress)
        self.refresh()

    def _progress(self, text: str, share: float | None) -> None:
        self.notice.show_message(text, "info")

    def _stop(self) -> None:
        if self._job:
            self._job.cancel()

    def _show(self, compilation: Compilation | None) -> None:
        before, self._job, self.compilation = self.compilation, None, compilation
        self.notice.clear()
        self._name.setText(compilation.specification.name if compilation else "Specification")
        text = compilation.specification.text if compilation else ""
        if compilation:
            self.source.setPlainText(text)
            notes = [compilation.stopped, *compilation.specification.warnings]
            self.notice.show_message(" ".join(notes).strip(), "warn")
        self.source.show_fragments(text, compilation.items if compilation else ())
        if before and compilation and before.specification is compilation.specification:
            self.review.show_revised(compilation)
        else:
            self.review.show_compilation(compilation)
        self._follow_draft()

    def _failed(self, error: Exception) -> None:
        self._job = None
        self.refresh()
        self.notice.show_message(message_of(error), "fail")

    def _edit(self) -> None:
        self._shell.jobs.cancel("compile", self)
        self._show(None)
        self.source.setFocus()

    def _accept(self, items: Sequence[ClassedFragment]) -> None:
        if (compilation := self.compilation) is None:
            return
        if self._author.draft is None:
            self._starting = True
            self._author.start(new_study(Path(compilation.specification.name).stem.capitalize()).text)
            self._starting = False
        study, label = self._author.study, f"Accept {counted(len(items), 'requirement')}"
        self._author.edit(label, lambda document: accept(document, study, compilation, items))

    def _write(self, row: int, assertion: str) -> None:
        if self.compilation:
            self._show(with_written_draft(self.compilation, self._author.study, row, assertion))

    def _freeze(self) -> None:
        endpoint = self._model_session.settings.endpoint
        if self._author.document.get("compiler") is not None:
            self._author.edit("Unfreeze the compiler", lambda document: document.remove(("compiler",)))
        elif endpoint:
            self._author.edit("Freeze the compiler", lambda document: freeze(document, endpoint.model))
        self.refresh()

    def _show_preview(self) -> None:
        if compilation := self.compilation:
            settings, target, row = self._model_session.settings, self._present_target(), self.review.row
            self._shell.jobs.start(
                "preview",
                lambda job: drafting_previews(target, compilation, settings, row),
                lambda requests: show_requests(self, requests, settings.endpoint),
                owner=self,
            )

    def _save(self) -> None:
        if self._author.saving.save():
            self.accept()

    def _follow_draft(self) -> None:
        if self.compilation:
            self.review.set_accepted(accepted(self._author.document, self.compilation.items))
        self.refresh()

    def _follow_other_study(self) -> None:
        """Drafts were checked against another study's names, so only the text is kept."""
        if not self._starting:
            self._edit()
