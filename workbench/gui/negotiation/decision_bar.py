"""The foot of the negotiation panel: the reason, and the button that makes a choice a decision."""

from __future__ import annotations

from typing import Literal

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from workbench.gui import kit
from workbench.gui.negotiation.fields import reason_field, text_field
from workbench.ledger.times import parse_expiry, stamp

Readiness = Literal["nothing", "resolves", "partial", "hand_over"]


class DecisionBar(QWidget):
    decided = Signal(str, str)
    """With the reason, which is never blank, and the time at which the override expires, if it does."""

    def __init__(self) -> None:
        super().__init__()
        self._readiness: Readiness = "nothing"
        self.notice = kit.Notice()
        self.partial = QCheckBox("Record it as a partial step")
        kit.set_tip(self.partial, "The change takes effect, and the study is still not known to have a design.")
        self.reason = reason_field()
        self.accept = kit.button("Accept", self._decide, "primary")
        self.expiry = text_field("Expiry", "Expires after 30d, or on 2030-01-31")
        self.expiry.hide()
        self.temporary = kit.tool_button("clock", "Make the override expire", checkable=True)
        self.temporary.toggled.connect(self.expiry.setVisible)
        self.expiry.textChanged.connect(self._withdraw_complaint)
        fields = kit.row((self.reason, 1), self.temporary, self.accept, spacing=4)
        self.setLayout(kit.column(self.notice, self.partial, self.expiry, fields, spacing=6, margins=(10, 6, 10, 4)))
        self.partial.toggled.connect(self._enable)
        self.reason.returnPressed.connect(self.accept.click)
        self.reason.textChanged.connect(self._withdraw_complaint)
        self.set_readiness("nothing")

    def set_readiness(self, readiness: Readiness) -> None:
        self._readiness = readiness
        self.partial.setChecked(False)
        self.partial.setVisible(readiness == "partial")
        self.temporary.setEnabled(readiness != "hand_over")
        self.expiry.setEnabled(readiness != "hand_over")
        self.accept.setText("Hand over" if readiness == "hand_over" else "Accept")
        kit.set_tip(
            self.accept, "Choose an option first." if readiness == "nothing" else "Record it in the audit file."
        )
        self._enable()

    def clear(self) -> None:
        self.reason.clear()
        self.temporary.setChecked(False)

    def _enable(self) -> None:
        self.accept.setEnabled(self._readiness in ("resolves", "hand_over") or self.partial.isChecked())

    def _withdraw_complaint(self) -> None:
        kit.set_invalid(self.reason, False)
        kit.set_invalid(self.expiry, False)
        self.notice.clear()

    def _decide(self) -> None:
        reason, expires = self.reason.text().strip(), self.temporary.isChecked() and self.expiry.isEnabled()
        try:
            expiry = stamp(parse_expiry(self.expiry.text())) if expires else ""
        except ValueError as error:
            self._complain(self.expiry, str(error))
            return
        if reason:
            self.decided.emit(reason, expiry)
        else:
            self._complain(self.reason, "Give a reason. It is recorded with the decision.")

    def _complain(self, field: QWidget, message: str) -> None:
        kit.set_invalid(field, True)
        self.notice.show_message(message, "warn")
        field.setFocus()
