"""One conflict: what each side demands, in the requirements' words, and how far apart they are."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLayout, QSizePolicy, QWidget

from workbench.gui import kit
from workbench.gui.negotiation.fields import caption
from workbench.negotiation.menu import Explanation, Requirement
from workbench.wording import listed

LONGEST_QUOTE = 600
MOST_REQUIREMENTS = 6
"""On each side. A chain's conflict may hold a thousand."""


class ConflictCard(kit.Card):
    def __init__(self, explanation: Explanation, number: int | None) -> None:
        super().__init__("fail", clickable=True)
        self.explanation = explanation
        gap = explanation.gap
        self.setAccessibleName(f"{explanation.headline}. {gap.sentence if gap else ''}")
        kit.set_tip(self, "Click to read it in full, and to plot only its constraints.")
        self._folds = number is not None
        demand = f"{gap.subject} must be" if gap else "No design meets"
        title = f"{number}. {listed(explanation.conflict.constraints)}" if self._folds else demand
        heading = kit.row(kit.Glyph("scales", "fail"), (kit.ElidedLabel(title, "heading"), 1), spacing=6)
        if gap:
            heading.addWidget(kit.Chip(gap.size.removeprefix("a "), "fail"))
        self.body.setContentsMargins(12, 6, 8, 6)
        self.body.addLayout(heading)

        self._brief, self._whole, self._forms = QWidget(), QWidget(), caption()
        self._forms.hide()
        self._brief.setLayout(kit.column(_sides(explanation, _briefly), *map(caption, explanation.notes), spacing=2))
        subject = [caption(demand, "section")] if self._folds else []
        whole = kit.column(
            *subject, _sides(explanation, _in_full), *map(caption, explanation.notes), self._forms, spacing=4
        )
        self._whole.setLayout(whole)
        self.body.addWidget(self._brief)
        self.body.addWidget(self._whole)

    def set_focused(self, focused: bool, roomy: bool) -> None:
        """To keep the options in sight, a conflict is brief in a low panel and one of several is a single line."""
        self.set_selected(focused)
        self._brief.setVisible(not (focused or roomy or self._folds))
        self._whole.setVisible(focused or (roomy and not self._folds))

    def show_forms(self, forms: Sequence[tuple[str, str]]) -> None:
        self._forms.setText("\n".join(f"{constraint}: {form}" for constraint, form in forms))
        self._forms.setVisible(bool(forms))


def _sides(explanation: Explanation, quote: Callable[[Requirement], QLayout]) -> QLayout:
    def listed(requirements: Sequence[Requirement]) -> QLayout:
        lines: list[kit.Item] = [quote(each) for each in requirements[:MOST_REQUIREMENTS]]
        if more := len(requirements[MOST_REQUIREMENTS:]):
            lines.append(caption(f"and {more:,} more"))
        return kit.column(*lines or [caption("within the variables' ranges")], spacing=1)

    if explanation.gap is None:
        return listed(explanation.requirements)
    by_name = {requirement.name: requirement for requirement in explanation.requirements}
    sides = QGridLayout()
    sides.setHorizontalSpacing(12)
    sides.setVerticalSpacing(3)
    sides.setColumnStretch(1, 1)
    for row, demand in enumerate((explanation.gap.first, explanation.gap.second)):
        sides.addWidget(kit.label(demand.words, "section", tone="fail"), row, 0, Qt.AlignmentFlag.AlignTop)
        sides.addLayout(listed([by_name[name] for name in demand.constraints]), row, 1)
    return sides


def _briefly(requirement: Requirement) -> QLayout:
    words = kit.ElidedLabel(_words(requirement), "caption")
    words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return kit.row(kit.ElidedLabel(requirement.owner or requirement.name, "section"), (words, 1), spacing=4)


def _in_full(requirement: Requirement) -> QLayout:
    tags = [requirement.name, requirement.owner, "fatal" if requirement.severity == "fatal" else ""]
    words = caption(_words(requirement))
    kit.set_tip(words, requirement.assertion[:LONGEST_QUOTE])
    return kit.column(kit.ElidedLabel(" · ".join(filter(None, tags)), "section"), words, spacing=0)


def _words(requirement: Requirement) -> str:
    return textwrap.shorten(requirement.text or requirement.assertion, LONGEST_QUOTE, placeholder="…")
