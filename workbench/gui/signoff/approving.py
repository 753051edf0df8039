"""The form in which a person approves a proposal or a request, with its evidence before them."""

from __future__ import annotations

from PySide6.QtWidgets import QCheckBox, QWidget

from workbench.gui.session import Session
from workbench.gui.signoff.form import Command, Form
from workbench.gui.signoff.impact import ImpactView
from workbench.gui.signoff.monitor import SignOffStatus
from workbench.gui.signoff.wording import sentence
from workbench.workspace.signoff.obligations import caught_up
from workbench.workspace.simulators import tool_runner_for
from workbench.workspace.team import governance
from workbench.workspace.team.impact import ApprovalImpact
from workbench.workspace.team.standing import Submission
from workbench.workspace.workspace import Workspace


def show_impact(parent: QWidget, session: Session, reading: SignOffStatus, submission: Submission) -> None:
    form = Form(parent, session, submission.title, _byline(submission), "Approve")
    form.add_wide(ImpactView(session, reading, submission, run_tools=False))
    form.submit.setEnabled(False)
    form.submit.hide()
    form.cancel.setText("Close")
    form.cancel.setAccessibleName("Close")
    form.open()


def ask_approval(parent: QWidget, session: Session, reading: SignOffStatus, submission: Submission) -> Form:
    form = Form(parent, session, f"Approve {submission.title.lower()}", _byline(submission), "Approve")
    view = form.add_wide(ImpactView(session, reading, submission, run_tools=True))
    knowingly = form.add(QCheckBox("Approve although examples do not pass. It cannot be released until they do."))
    knowingly.setAccessibleName("Approve although examples do not pass")
    knowingly.hide()
    remark = form.line("Remark", hint="Optional", required=False)
    failing: list[str] | None = None

    def take(impact: ApprovalImpact | None) -> None:
        nonlocal failing
        failing = [result.example.name for result in impact.failing] if impact else []
        if failing:
            knowingly.show()
            remark.setPlaceholderText("Why you approve it all the same")

    def ready() -> bool:
        return failing is not None and (not failing or (knowingly.isChecked() and bool(remark.text().strip())))

    def command() -> Command:
        comment, despite = remark.text(), tuple(failing or ())

        def work(workspace: Workspace) -> str:
            written = caught_up(workspace).snapshot.written
            measured, subject = tool_runner_for(written), submission.subject.id
            return said_of(
                governance.review(written, subject, approved=True, comment=comment, measured=measured, despite=despite)
            )

        return work

    view.found.connect(take)
    form.require(ready, view.found, knowingly.toggled, remark.textChanged)
    form.ask(command)
    return form


def said_of(submission: Submission) -> str:
    return f"{submission.title} is {submission.verdict}."


def _byline(submission: Submission) -> str:
    return f"{submission.author}: “{submission.subject.body.reason}”\n{sentence(submission.note)}"
