"""The foot of the negotiation panel: the reason, and the button that makes a choice a decision."""

from __future__ import annotations

from typing import Literal

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from workbench.gui import kit
from workbench.gui.negotiation.fields import reason_field

Readiness = Literal["nothing", "resolves", "partial", "hand_over"]


class DecisionBar(QWidget):
    decided = Signal(str)
    """With the reason, which is never blank."""

    def __init__(self) -> None:
        super().__init__()
        self._readiness: Readiness = "nothing"
        self.notice = kit.Notice()
        self.partial = QCheckBox("Record it as a partial step")
        kit.set_tip(self.partial, "The change takes effect, and the study is still not known to have a design.")
        self.reason = reason_field()
        self.accept = kit.button("Accept", self._decide, "primary")
        fields = kit.row((self.reason, 1), self.accept)
        self.setLayout(kit.column(self.notice, self.partial, fields, spacing=6, margins=(12, 8, 12, 8)))
        self.partial.toggled.connect(self._enable)
        self.reason.returnPressed.connect(self.accept.click)
        self.reason.textChanged.connect(self._withdraw_complaint)
        self.set_readiness("nothing")

    def set_readiness(self, readiness: Readiness) -> None:
        self._readiness = readiness
        self.partial.setChecked(False)
        self.partial.setVisible(readiness == "partial")
        self.accept.setText("Hand over" if readiness == "hand_over" else "Accept")
        kit.set_tip(
            self.accept, "Choose an option first." if readiness == "nothing" else "Record it in the audit file."
        )
        self._enable()

    def _enable(self) -> None:
        self.accept.setEnabled(self._readiness in ("resolves", "hand_over") or self.partial.isChecked())

    def _withdraw_complaint(self) -> None:
        kit.set_invalid(self.reason, False)
        self.notice.clear()

    def _decide(self) -> None:
        if reason := self.reason.text().strip():
            self.decided.emit(reason)
        else:
            kit.set_invalid(self.reason, True)
            self.notice.show_message("Give a reason. It is recorded with the decision.", "warn")
            self.reason.setFocus()
