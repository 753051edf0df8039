"""One conflict: what each side demands, in the requirements' words, and how far apart they are."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLayout, QWidget

from workbench.gui import kit
from workbench.gui.negotiation.fields import caption
from workbench.negotiation.menu import Explanation, Requirement, list_names

MOST_REQUIREMENTS = 6
"""On each side. A chain's conflict may hold a thousand."""


class ConflictCard(kit.Card):
    def __init__(self, explanation: Explanation, number: int | None) -> None:
        super().__init__("fail", clickable=True)
        self.explanation = explanation
        gap = explanation.gap
        self.setAccessibleName(f"{explanation.headline}. {gap.sentence if gap else ''}")
        kit.set_tip(self, "Click to plot only this conflict's constraints, and to see them solved for a variable.")
        self._folds = number is not None
        demand = f"{gap.subject} must be" if gap else "No design meets"
        title = f"{number}. {list_names(explanation.conflict.constraints)}" if self._folds else demand
        heading = kit.row(kit.Glyph("fail", "fail"), (kit.ElidedLabel(title, "heading"), 1), spacing=6)
        if gap:
            heading.addWidget(kit.Chip(gap.size.removeprefix("a "), "fail"))
        self.body.setContentsMargins(12, 6, 8, 6)
        self.body.addLayout(heading)

        details = kit.column(*[caption(demand, "section")] if self._folds else [], spacing=4)
        details.addLayout(_sides(explanation))
        self._forms = caption()
        for line in (*map(caption, explanation.notes), self._forms):
            details.addWidget(line)
        self._forms.hide()
        self._details = QWidget()
        self._details.setLayout(details)
        self.body.addWidget(self._details)

    def set_focused(self, focused: bool) -> None:
        """One of several conflicts is a single line until it has the focus, so that the options stay in sight."""
        self.set_selected(focused)
        self._details.setVisible(focused or not self._folds)

    def show_forms(self, forms: Sequence[tuple[str, str]]) -> None:
        self._forms.setText("\n".join(f"{constraint}: {form}" for constraint, form in forms))
        self._forms.setVisible(bool(forms))


def _sides(explanation: Explanation) -> QLayout:
    if explanation.gap is None:
        return _requirements(explanation.requirements)
    by_name = {requirement.name: requirement for requirement in explanation.requirements}
    sides = QGridLayout()
    sides.setHorizontalSpacing(12)
    sides.setVerticalSpacing(4)
    sides.setColumnStretch(1, 1)
    for row, demand in enumerate((explanation.gap.first, explanation.gap.second)):
        sides.addWidget(kit.label(demand.words, "section", tone="fail"), row, 0, Qt.AlignmentFlag.AlignTop)
        sides.addLayout(_requirements([by_name[name] for name in demand.constraints]), row, 1)
    return sides


def _requirements(requirements: Sequence[Requirement]) -> QLayout:
    lines: list[QWidget] = []
    for each in requirements[:MOST_REQUIREMENTS]:
        tags = [each.name, each.owner, "fatal" if each.severity == "fatal" else ""]
        named = kit.ElidedLabel(" · ".join(filter(None, tags)), "section")
        words = caption(" ".join((each.text or each.assertion).split())[:300])
        kit.set_tip(words, each.assertion[:1000])
        lines += [named, words]
    if more := len(requirements[MOST_REQUIREMENTS:]):
        lines.append(kit.label(f"and {more:,} more", "caption"))
    return kit.column(*lines or [kit.label("within the variables' ranges", "caption", wrap=True)], spacing=0)
