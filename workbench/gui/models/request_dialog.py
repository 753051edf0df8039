"""An assistant's request for a relaxation, checked afresh, for a person to accept or decline."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from workbench.gui import kit
from workbench.gui.jobs import Job
from workbench.gui.negotiation.fields import caption, text_field
from workbench.gui.negotiation.reasons import show_refusal
from workbench.gui.session import Session, watch_of
from workbench.gui.theme import Tone
from workbench.negotiation.trial import ChangeTrial, try_changes
from workbench.study.changes import Change
from workbench.study.model import Study
from workbench.study.values import show_value
from workbench.wording import counted, listed
from workbench.workspace import assistant_requests
from workbench.workspace.errors import WorkspaceError
from workbench.workspace.workspace import Workspace

_MOST_UNSCROLLED = 5
_TONES: dict[str, Tone] = {"feasible": "pass", "paradox": "fail", "undecided": "warn"}


class RequestDialog(kit.Dialog):
    """It stays open until the answer is on disk, so that a refusal does not lose what was typed."""

    def __init__(self, parent: QWidget, session: Session, request: assistant_requests.AssistantRequest) -> None:
        super().__init__(parent, "An assistant's request", 540)
        snapshot = session.snapshot
        assert snapshot
        self._session, self._request, self._study = session, request, snapshot.study
        self._trial: ChangeTrial | None = None
        self._acceptable = self._recording = False
        self.changes = caption("\n".join(self._study.labelled(each.description) for each in request.amendments), "body")
        stakes = caption("\n".join(filter(None, dict.fromkeys(_stake(self._study, each) for each in request.changes))))
        terms = QWidget()
        terms.setLayout(kit.column(self.changes, stakes, spacing=4))
        if len(request.changes) > _MOST_UNSCROLLED:
            terms = kit.scrolled(terms)
            terms.setFixedHeight(200)
        self.verdict, self.notice = kit.Notice(), kit.Notice()
        self.reason = text_field("Reason for the decision", "Your reason (required to accept)")
        self.take = kit.button("Accept", self._accept, "primary")
        self.decline = kit.button("Decline", self._decline)
        self._later = kit.button("Later", self.reject, "flat")
        said = caption(request.reason[: assistant_requests.LONGEST_REASON], "body")
        layout = kit.column(
            kit.label(f"An assistant requests {counted(len(request.changes), 'change')}", "heading"),
            terms,
            self.verdict,
            kit.column(kit.label("The assistant's words, which nothing has checked", "caption"), said, spacing=4),
            self.reason,
            self.notice,
            kit.row(self._later, kit.STRETCH, self.decline, self.take),
            spacing=12,
            margins=20,
        )
        self.setLayout(layout)
        stakes.setVisible(bool(stakes.text()))
        self.reason.textChanged.connect(self._enable)
        self.reason.setFocus()

        def check(job: Job) -> tuple[ChangeTrial, str, bool]:
            if (ruling := assistant_requests.rule_on_request(snapshot, request)).verdict == "block":
                raise WorkspaceError(ruling.reason)
            trial = job.compute(try_changes, snapshot.study, request.changes, watch=watch_of(job))
            needless = job.compute(try_changes, snapshot.study, (), watch=watch_of(job)).verdict == "feasible"
            return trial, "" if ruling.confirmable else ruling.reason, needless

        self.verdict.show_message("Checking what it would do…", "info")
        session.jobs.start("request", check, self._checked, lambda error: show_refusal(self.verdict, error), owner=self)
        self._enable()

    def reject(self) -> None:
        if not self._recording:
            super().reject()

    def _checked(self, found: tuple[ChangeTrial, str, bool]) -> None:
        (trial, hindrance, needless), study = found, self._study
        self._trial, self._acceptable = trial, not hindrance
        sentence = f"If you accept, {trial.sentence[0].lower()}{study.labelled(trial.sentence)[1:]}"
        if trial.outcome:
            design = [(name, value) for name, value in trial.outcome.design.items() if name in study.variables]
            if shown := listed(f"{study.label(name)} {show_value(study, name, value)}" for name, value in design):
                sentence += f"\n{shown}"
        if needless:
            self.verdict.show_message(f"The study is already feasible without this. {sentence}", "warn")
        else:
            self.verdict.show_message(sentence, _TONES[trial.verdict])
        self.notice.show_message(hindrance, "info")
        self.take.setText("Accept" if trial.verdict == "feasible" else "Accept anyway")
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
        self._enable()

    def _enable(self) -> None:
        may_answer = not (self._recording or self._session.read_only)
        self._later.setEnabled(not self._recording)
        self.decline.setEnabled(may_answer)
        self.take.setEnabled(may_answer and self._acceptable and bool(self.reason.text().strip()))

    def _accept(self) -> None:
        request, reason = self._request, self.reason.text()
        partial = self._trial is not None and self._trial.verdict == "paradox"
        self._answer(
            lambda workspace, job: assistant_requests.accept(
                workspace, request, reason, partial=partial, watch=watch_of(job)
            )
        )

    def _decline(self) -> None:
        request, reason = self._request, self.reason.text()
        self._answer(lambda workspace, _: assistant_requests.decline(workspace, request, reason))

    def _answer(self, work: Callable[[Workspace, Job], object]) -> None:
        self._recording = True
        self._enable()
        self._session.command("Recording the decision", work, lambda _: self.accept(), self._refused)

    def _refused(self, error: Exception) -> None:
        self._recording = False
        self._enable()
        show_refusal(self.notice, error)


def _stake(study: Study, change: Change) -> str:
    """Whose the term is, and what the study says that moving it costs."""
    name = change.term.target
    if change.term.kind in ("limit", "waive"):
        constraint = study.constraints.get(name)
        owner, said = (constraint.owner, constraint.text) if constraint else ("", "")
    else:
        parameter = study.parameters.get(name)
        owner, said = (parameter.owner, parameter.consequence) if parameter else ("", "")
    return f"{f'Owner: {owner}. ' * bool(owner)}{said}".strip()
