"""The forms in which a person attests a requirement and signs a design off."""

from __future__ import annotations

from contextlib import suppress

from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from workbench.gui.session import Session
from workbench.gui.signoff.form import Command, Form
from workbench.gui.signoff.monitor import SignOffStatus
from workbench.gui.signoff.wording import design_lines, labelled, requirement_label
from workbench.ledger.errors import LedgerError
from workbench.ledger.obligations import Obligation
from workbench.workspace.person import keep_name
from workbench.workspace.signoff import obligations
from workbench.workspace.workspace import Workspace

_LINES_SHOWN = 8


def ask_sign_off(parent: QWidget, session: Session, reading: SignOffStatus) -> Form:
    text = "Your signature covers this design and all that its evidence rests on. A later change makes it stale."
    form = Form(parent, session, "Sign the design off", text, "Sign off")
    form.add(listing(design_lines(reading) or ["The study has no variables."]), "Design")
    nothing = ["Nothing is relaxed, advisory, waived, attested or unchecked."]
    caveats = [labelled(reading.snapshot.study, line) for line in reading.summary.caveats]
    form.add(listing(caveats or nothing), "Stated with your signature")
    name = _name_field(form, reading)
    remark = form.line("Remark", hint="Optional", required=False)

    def command() -> Command:
        by, statement = name.text(), remark.text()

        def work(workspace: Workspace) -> str:
            seen = obligations.as_seen(workspace, reading.snapshot)
            return f"Signed off by {obligations.sign_off(seen, statement, by).by}."

        return work

    form.ask(command)
    return form


def ask_attestation(parent: QWidget, session: Session, reading: SignOffStatus, obligation: Obligation) -> Form:
    text = f"“{obligation.requirement.text}”\nNo formula checks this. It will be shown as attested, with your name."
    label = requirement_label(reading.snapshot.study, obligation.name)
    form = Form(parent, session, f"Attest {label}", text, "Attest")
    name = _name_field(form, reading)
    statement = form.line("How you know", hint="The test, inspection or document that shows it")
    independent = form.add(QCheckBox("This holds whatever the design's values are"))
    unmet = form.add(QCheckBox("Record that it is not met"))

    def command() -> Command:
        by, said, met, any_design = name.text(), statement.text(), not unmet.isChecked(), independent.isChecked()

        def work(workspace: Workspace) -> str:
            seen = obligations.as_seen(workspace, reading.snapshot)
            obligations.attest(seen, obligation.name, said, by, met=met, any_design=any_design)
            return f"{label} is recorded as {'met' if met else 'not met'}."

        return work

    form.ask(command)
    return form


def listing(lines: list[str]) -> QPlainTextEdit:
    """Read-only lines, which scroll if there are many."""
    box = QPlainTextEdit("\n".join(lines))
    box.setReadOnly(True)
    box.setTabChangesFocus(True)
    wrapped = sum(1 + box.fontMetrics().horizontalAdvance(line) // 430 for line in lines)
    box.setFixedHeight(min(wrapped, _LINES_SHOWN) * (box.fontMetrics().lineSpacing() + 1) + 22)
    return box


def _name_field(form: Form, reading: SignOffStatus) -> QLineEdit:
    field = form.line("Your name", reading.member.name if reading.member else reading.user)
    field.setReadOnly(reading.summary.governance is not None)

    def remember() -> None:
        with suppress(LedgerError):
            keep_name(field.text())

    if not reading.user:
        form.accepted.connect(remember)
    return field
