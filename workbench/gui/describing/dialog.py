"""Describe a problem: the request, the model's steps, the person's decisions, and on to the study's answer."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QStackedWidget, QWidget

from workbench.agents.budgets import Meter
from workbench.agents.client import Client
from workbench.agents.compiler.documents import from_file
from workbench.agents.describing.deciding import corrected, decided, with_rest_accepted
from workbench.agents.describing.draft import Acceptance, ProblemDraft, begin
from workbench.agents.describing.drafting import draft_problem, with_gaps_reopened
from workbench.agents.describing.steps import first_requests
from workbench.agents.describing.writing import title_of
from workbench.agents.gate import rule_on
from workbench.agents.model import LanguageModel
from workbench.agents.recording import Recorder, new_recording
from workbench.formulas.errors import FormulaError
from workbench.gui import inputs, kit
from workbench.gui.author.session import session_of
from workbench.gui.describing.entry_list import EntryList
from workbench.gui.describing.request_pane import RequestPane
from workbench.gui.jobs import Job
from workbench.gui.models.calls_dialog import show_requests
from workbench.gui.models.session import model_session_of
from workbench.gui.session import message_of
from workbench.locations import STUDY_SUFFIXES
from workbench.study.labels import made_label
from workbench.wording import counted
from workbench.workspace.drafts.describing import DraftReview, review, save_study

if TYPE_CHECKING:
    from workbench.gui.shell import Shell

_HOW = (
    "The model names your numbers, proposes what to choose, and writes one formula at a time. "
    "You accept, correct or reject each entry. Nothing is saved before that."
)
_NO_MODEL = "Drafting needs a language model, on this computer or a service. What you have typed is kept meanwhile."


def open_describing(shell: Shell) -> DescribeDialog:
    """Closing only hides it, so the request and a draft that was paid for are still there next time."""
    dialog = shell.window.findChild(DescribeDialog) or DescribeDialog(shell)
    dialog.open()
    return dialog


class DescribeDialog(QDialog):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.window)
        self._shell, self._models = shell, model_session_of(shell)
        self.draft: ProblemDraft | None = None
        self._recording: Path | None = None
        self._job: Job | None = None
        self._saved_request = ""
        self.setWindowTitle("Describe a problem")
        self.resize(1180, 680)
        self.request, self.entries = RequestPane(self._choose_document), EntryList(session_of(shell))
        self.notice, self.error = kit.Notice(), kit.Notice()
        self.start = kit.button("Draft the study", self._start, "primary", "sparkle", "Ctrl+Enter")
        self.edit = kit.button("Edit the request", self._ask_to_edit, icon="edit")
        self.stop = kit.button("Stop", self._stop, icon="stop")
        self.resume = kit.button("Continue", self._resume, icon="play")
        self.retry = kit.button("Ask again", self._resume, icon="refresh", tip="For what is still missing.")
        self.preview = kit.tool_button("eye", "Preview what is sent", self._show_preview)
        self.set_up = kit.button("Set up a model…", lambda: shell.show_settings("models"), "primary", "settings")
        self.accept_rest = kit.button("Accept the rest", self._accept_rest, icon="check")
        self.save = kit.button("Save and solve…", self._save, "primary")
        self.addition = inputs.line("Add an entry", "Add an entry: name = a value, a range, a formula or a comparison")
        self.addition.returnPressed.connect(self._add)
        self.progress, self._sample = kit.ElidedLabel(role="muted"), kit.ElidedLabel(role="muted")
        self._intro = kit.EmptyState("sparkle", "", button=self.set_up)
        drafted, self._pages = QWidget(), QStackedWidget()
        heading = kit.row(kit.label("Draft study", "heading"), (self._sample, 1), spacing=12)
        drafted.setLayout(kit.column(heading, (self.entries, 1), self.addition))
        self._pages.addWidget(self._intro)
        self._pages.addWidget(drafted)
        asking = (self.start, self.edit, self.stop, self.resume, self.retry, self.preview)
        foot = kit.row(*asking, (self.progress, 1), self.accept_rest, self.save, kit.button("Close", self.reject))
        body = kit.row((self.request, 1), (self._pages, 2), spacing=16)
        self.setLayout(kit.column((body, 1), self.notice, self.error, foot, margins=16))
        QShortcut(QKeySequence("Ctrl+Return"), self).activated.connect(self.start.click)
        self.request.changed.connect(self._refresh)
        self.request.picked.connect(self.entries.reveal)
        self.entries.pointed.connect(self.request.point_at)
        self.entries.decided.connect(self._decide)
        self.entries.corrected.connect(lambda name: self._apply_typed([name]))
        self._models.changed.connect(self._refresh)
        shell.window.installEventFilter(self)
        self._refresh()
        self.request.text.setFocus()

    def reject(self) -> None:
        self._stop()
        super().reject()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A hidden draft outlives opening a study, so only quitting asks about it."""
        if event.type() != QEvent.Type.Close or watched is not self._shell.window or not self._has_unsaved_work():
            return super().eventFilter(watched, event)
        event.ignore()
        lost = "What you typed and decided in Describe a problem is not saved, and would be lost."
        kit.confirm(self._shell.window, "Quit without the draft?", lost, "Discard and quit", self._quit, danger=True)
        return True

    def _has_unsaved_work(self) -> bool:
        return self.draft is not None or self.request.text.toPlainText().strip() not in ("", self._saved_request)

    def _quit(self) -> None:
        self._show(None)
        self.request.text.clear()
        self._shell.window.close()

    def _refresh(self) -> None:
        draft, idle, endpoint = self.draft, self._job is None, self._models.settings.endpoint
        entries = draft.entries.values() if draft else ()
        undecided = sum(entry.decision == "open" for entry in entries)
        self._pages.setCurrentIndex(draft is not None)
        if endpoint:
            self._intro.set(
                "From your words to a study", f"{_HOW}\n\nYour words go to {endpoint.model} at {endpoint.base_url}."
            )
        else:
            self._intro.set("No model is set up", self._models.fault or _NO_MODEL)
        self.set_up.setVisible(endpoint is None)
        self.start.setVisible(draft is None)
        self.start.setEnabled(draft is None and idle and endpoint is not None and not self.request.is_empty)
        self.preview.setVisible(draft is None)
        self.preview.setEnabled(not self.request.is_empty)
        self.stop.setVisible(not idle)
        self.resume.setVisible(idle and draft is not None and bool(draft.stopped))
        self.retry.setVisible(idle and draft is not None and not draft.stopped and with_gaps_reopened(draft) != draft)
        for control in (self.edit, self.accept_rest, self.save):
            control.setVisible(idle and draft is not None)
        self.addition.setEnabled(idle)
        self.entries.set_locked(not idle)
        self.accept_rest.setEnabled(undecided > 0)
        ruling = rule_on("draft", self._models.settings.autonomy)
        self.save.setEnabled(not undecided and ruling.confirmable)
        if idle:
            waiting = f"{counted(undecided, 'entry', 'entries')} to accept, correct or reject." * bool(undecided)
            self.progress.setText(waiting if ruling.confirmable else ruling.reason)

    def _choose_document(self) -> None:
        if path := self._shell.ask_open_path("Add a document", "Documents (*.txt *.md *.docx *.pdf)"):
            self.error.clear()
            work, done = lambda job: job.compute(from_file, path), self.request.add_document
            self._shell.jobs.start(f"read {path}", work, done, self._refuse, f"Reading {path.name}", self)

    def _show_preview(self) -> None:
        endpoint = self._models.settings.endpoint
        try:
            sources = self.request.sources()
        except ValueError as error:
            self._refuse(error)
            return
        self._shell.jobs.start(
            "preview",
            lambda job: first_requests(job.compute(begin, sources)),
            lambda requests: show_requests(self, requests, endpoint),
            self._refuse,
            owner=self,
        )

    def _start(self) -> None:
        try:
            sources, self._recording = self.request.sources(), new_recording("descriptions")
        except (ValueError, OSError) as error:
            self._refuse(error)
        else:
            self._ask(lambda job: job.compute(begin, sources))

    def _resume(self) -> None:
        if self._apply_typed(self.entries.typed) and (draft := self.draft):
            self._ask(lambda job: draft if draft.stopped else with_gaps_reopened(draft))

    def _ask(self, first: Callable[[Job], ProblemDraft]) -> None:
        settings, recording = self._models.settings, self._recording
        if (endpoint := settings.endpoint) is None or recording is None:
            self._shell.show_settings("models")
            return

        def work(job: Job) -> ProblemDraft:
            model = LanguageModel(Client(endpoint), Meter(settings.budgets), Recorder(recording), job.cancelled)
            return draft_problem(first(job), model, lambda draft, title: job.post(self._step_started, draft, title))

        self.notice.clear()
        self.error.clear()
        self.progress.setText("Reading the request…")
        self._job = self._shell.jobs.start("describe", work, self._ended, self._failed, "Drafting a study", self)
        self._refresh()

    def _step_started(self, draft: ProblemDraft, title: str) -> None:
        self.progress.setText(f"Step {len(draft.done) + 1}: {title}…")
        self._show(draft)

    def _ended(self, draft: ProblemDraft) -> None:
        self._job = None
        self._show(draft)

    def _failed(self, error: Exception) -> None:
        stopped, self._job = self._job is not None and self._job.cancelled(), None
        if self.draft:
            self.draft = replace(self.draft, stopped="The model stopped early.")
        self._refresh()
        if not stopped:
            self._refuse(error)

    def _refuse(self, error: Exception) -> None:
        self.error.show_message(message_of(error))

    def _stop(self) -> None:
        if self._job:
            self._job.cancel()

    def _show(self, draft: ProblemDraft | None) -> None:
        self.draft = draft
        self.error.clear()
        self.request.show_draft(draft)
        if draft is None:
            self._shell.jobs.cancel("review", self)
            self._show_review(None)
        else:
            self._shell.jobs.start("review", lambda job: job.compute(review, draft), self._show_review, owner=self)
        self._refresh()

    def _show_review(self, reviewed: DraftReview | None) -> None:
        self.entries.show_review(reviewed and (reviewed.so_far() if self._job else reviewed))
        sample = (f"{made_label(name)} {value}" for name, value in (reviewed.sample.items() if reviewed else ()))
        self._sample.setText(f"Sample point: {point}" if (point := ", ".join(sample)) else "")
        if reviewed is None or self._job:
            self.notice.clear()
        elif stopped := reviewed.draft.stopped:
            self.notice.show_message(f"{stopped} The finished steps are kept, and Continue goes on from there.", "warn")
        else:
            incomplete = reviewed.incomplete and f"{reviewed.incomplete} It would open in Author."
            self.notice.show_message(f"{reviewed.gaps} {incomplete}".strip(), "warn")

    def _ask_to_edit(self) -> None:
        def edit() -> None:
            self._show(None)
            self.request.text.setFocus()

        lost = "The draft and your decisions on it are discarded. The request is kept."
        kit.confirm(self, "Edit the request?", lost, "Discard the draft", edit, danger=True)

    def _decide(self, name: str, decision: Acceptance) -> None:
        if decision == "rejected":
            self.entries.cards[name].field.clear()
        if (decision != "accepted" or self._apply_typed([name])) and self.draft:
            self._show(decided(self.draft, [name], decision))

    def _apply_typed(self, names: Iterable[str]) -> bool:
        """False if a correction is refused. Its card then says why."""
        for name in names:
            card = self.entries.cards[name]
            if card.typed and self.draft:
                try:
                    self._show(corrected(self.draft, name, card.typed))
                except FormulaError as error:
                    card.show_error(error.message)
                    self.entries.reveal(name)
                    return False
                card.field.clear()
                card.show_error("")
        return True

    def _add(self) -> bool:
        name, _, text = (part.strip() for part in self.addition.text().partition("="))
        if self.draft and name:
            try:
                if not text:
                    raise FormulaError("Write a name, = and what it stands for, such as reserve = 10 %.")
                self._show(corrected(self.draft, name, text))
            except FormulaError as error:
                self.error.show_message(error.message)
                return False
            self.addition.clear()
        return True

    def _accept_rest(self) -> None:
        if self._apply_typed(self.entries.typed) and self.draft:
            self._show(with_rest_accepted(self.draft))

    def _save(self) -> None:
        if not (self._add() and self._apply_typed(self.entries.typed)) or (draft := self.draft) is None:
            return
        stem = "_".join(re.findall(r"\w+", title_of(draft).lower())[:5]) or "study"
        if chosen := self._shell.ask_save_path("Save the study", f"{stem}.yaml", "Studies (*.yaml *.yml)"):
            path = chosen if chosen.suffix.lower() in STUDY_SUFFIXES else chosen.with_name(f"{chosen.name}.yaml")
            work, done = lambda job: save_study(draft, path, self._recording), lambda _: self._open(path)
            self._shell.jobs.enqueue(f"Saving {path.name}", work, done, self._refuse)

    def _open(self, path: Path) -> None:
        self.accept()
        self._show(None)
        self._saved_request = self.request.text.toPlainText().strip()
        self._shell.open_path(path)
