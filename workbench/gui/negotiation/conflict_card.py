"""One conflict: what each side demands, in the requirements' words, and how far apart they are."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLayout, QWidget

from workbench.gui import kit
from workbench.gui.negotiation.fields import caption
from workbench.negotiation.menu import Explanation, Requirement

MOST_REQUIREMENTS = 4
"""On each side. A chain's conflict may hold a thousand."""


class ConflictCard(kit.Card):
    def __init__(self, explanation: Explanation, number: int | None) -> None:
        super().__init__("fail", clickable=True)
        self.explanation = explanation
        gap = explanation.gap
        self.setAccessibleName(f"{explanation.headline}. {gap.sentence if gap else ''}")
        kit.set_tip(self, "Click to plot only this conflict's constraints, and to see them solved for a variable.")
        title = f"{gap.subject} must be" if gap else explanation.headline
        heading = kit.row(kit.Glyph("fail", "fail"), spacing=6)
        heading.addWidget(kit.ElidedLabel(f"{number}. {title}" if number else title, "heading"), 1)
        if gap:
            heading.addWidget(kit.Chip(gap.size.removeprefix("a "), "fail"))
        self.body.addLayout(heading)

        by_name = {requirement.name: requirement for requirement in explanation.requirements}
        if gap:
            sides = QGridLayout()
            sides.setHorizontalSpacing(12)
            sides.setVerticalSpacing(4)
            sides.setColumnStretch(1, 1)
            for row, demand in enumerate((gap.first, gap.second)):
                sides.addWidget(kit.label(demand.words, "section", tone="fail"), row, 0, Qt.AlignmentFlag.AlignTop)
                sides.addLayout(_requirements([by_name[name] for name in demand.constraints]), row, 1)
            self.body.addLayout(sides)
        else:
            self.body.addLayout(_requirements(explanation.requirements))
        for note in explanation.notes:
            self.body.addWidget(caption(note))
        self._forms = caption()
        self._forms.hide()
        self.body.addWidget(self._forms)

    def show_forms(self, forms: Sequence[tuple[str, str]]) -> None:
        self._forms.setText("\n".join(f"{constraint}: {form}" for constraint, form in forms))
        self._forms.setVisible(bool(forms))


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
