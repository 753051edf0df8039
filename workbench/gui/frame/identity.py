"""The page of Settings that says who the user is: their name, and their key's passphrase."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from workbench.gui import kit
from workbench.ledger.errors import LedgerError
from workbench.ledger.signing.keys import fingerprint, own_key, set_passphrase
from workbench.workspace.person import LONGEST, keep_name, known_name

if TYPE_CHECKING:
    from workbench.gui.shell import Shell


class IdentityPage(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._signer, self._known = shell, None, ""
        self.notice = kit.Notice()
        try:
            self._signer, self._known = own_key(), known_name()
        except LedgerError as error:
            self.notice.show_message(str(error))
        signer = self._signer
        self.name = QLineEdit(self._known, placeholderText="As your colleagues know it", maxLength=LONGEST)
        self.name.setEnabled(signer is None)
        self.protect = QCheckBox("Protect my key with a passphrase")
        self.protect.setChecked(bool(signer and signer.protected))
        self.protect.setEnabled(signer is not None)
        self.passphrase, self.again = (QLineEdit(echoMode=QLineEdit.EchoMode.Password) for _ in range(2))
        self.passphrase.setPlaceholderText("Unchanged" if self.protect.isChecked() else "")
        about_name = "It goes on the record with your decisions, notes and sign-offs."
        about_key = "You have no signing key. Sign-off > Key and team makes one."
        if signer:
            about_name += f" It is the name on your key, {fingerprint(signer.key)}."
            about_key = "It is asked for once after each start. A forgotten passphrase cannot be recovered."
        form = QFormLayout()
        form.setSpacing(10)
        for caption, field in (
            ("Your name", self.name),
            ("", kit.label(about_name, "caption", wrap=True)),
            ("", self.protect),
            ("New passphrase", self.passphrase),
            ("Once more", self.again),
            ("", kit.label(about_key, "caption", wrap=True)),
        ):
            if caption:
                field.setAccessibleName(caption)
                field.setFixedWidth(260)
            form.addRow(kit.label(caption), field)
        for field in (self.passphrase, self.again):
            field.setEnabled(self.protect.isChecked())
            self.protect.toggled.connect(field.setEnabled)
        heading = kit.label("Name and key", "heading")
        self.setLayout(kit.column(heading, form, self.notice, kit.STRETCH, spacing=12, margins=12))

    def apply(self) -> bool:
        wanted, signer = self.protect.isChecked(), self._signer
        passphrase = self.passphrase.text() if wanted else ""
        try:
            if wanted and signer and (passphrase != self.again.text() or not (passphrase or signer.protected)):
                raise LedgerError("Type the same passphrase in both fields.")
            if self.name.text() != self._known:
                keep_name(self.name.text())
        except LedgerError as error:
            self.notice.show_message(str(error))
            return False
        if signer and (passphrase or wanted != signer.protected):
            shell, told = self._shell, "Your key has its new passphrase." if wanted else "Your key has no passphrase."
            shell.jobs.enqueue(
                "Saving your key",
                lambda job: set_passphrase(passphrase),
                lambda _: shell.notify(told, "pass"),
                shell.session.report,
            )
        return True
