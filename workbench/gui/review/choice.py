"""On a replayed menu, the mark on the option that was taken."""

from __future__ import annotations

from PySide6.QtCore import Qt

from workbench.gui import kit
from workbench.gui.negotiation.panel import NegotiationPanel
from workbench.workspace.effects import Effect

_MARK = "chosen"


def mark_choice(panel: NegotiationPanel, effect: Effect | None) -> None:
    """Open the chosen card and label it. The cards outlive a move to another moment with the same menu."""
    for earlier in panel.findChildren(kit.Chip, _MARK):
        earlier.setParent(None)
        earlier.deleteLater()
        panel.select("")
    if effect and effect.chosen and (card := panel.cards.get(effect.chosen.id)):
        mark = kit.Chip(effect.fate(effect.chosen), "pass", "pass")
        mark.setObjectName(_MARK)
        card.body.insertWidget(0, mark, alignment=Qt.AlignmentFlag.AlignLeft)
        panel.select(card.option.id)
