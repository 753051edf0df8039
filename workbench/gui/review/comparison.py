"""Before and after a decision: who made it and why, what changed, the two plots, and the options passed over."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QStackedWidget, QWidget

from workbench.gui import kit
from workbench.gui.jobs import Jobs
from workbench.gui.plot.content.marks import marks_of
from workbench.gui.plot.explorer import FeasibilityPlot
from workbench.gui.review.linked_plots import LinkedPlots
from workbench.gui.review.session import ReviewSession
from workbench.gui.review.sheet import BlockView
from workbench.gui.review.slides import brief_menu
from workbench.reports.document import Subheading
from workbench.reports.negotiating import decided, decision_title
from workbench.workspace.review.effects import Effect


class DecisionComparison(QStackedWidget):
    """It shows the decision that the scrubber has reached, or else the first."""

    def __init__(self, review_session: ReviewSession, jobs: Jobs) -> None:
        super().__init__()
        self._review_session = review_session
        self.effect: Effect | None = None
        self.chooser = QComboBox()
        self.chooser.setAccessibleName("Decision")
        self.chooser.activated.connect(self._choose)
        self.account = BlockView("The decision")
        self.before, self.after = FeasibilityPlot(jobs), FeasibilityPlot(jobs)
        for plot in (self.before, self.after):
            # Two rows of controls do not fit side by side on a small screen, and Replay has them.
            plot.controls.hide()
        self._linked_plots = LinkedPlots(self.before, self.after)
        left = kit.frame("panel")
        top = kit.row(self.chooser, margins=(16, 10, 16, 0))
        left.setLayout(kit.column(top, (kit.scrolled(self.account), 1), spacing=4, margins=(1, 1, 1, 6)))
        left.setMinimumWidth(330)
        plots = (_titled("Before", self.before), 1), (_titled("After", self.after), 1)
        page = QWidget()
        page.setLayout(kit.row((left, 1), *plots, spacing=6))
        empty = kit.frame("panel")
        hint = "When a person relaxes, waives or hands over, it is compared here."
        empty.setLayout(kit.column(kit.EmptyState("scales", "No decision has been made", hint)))
        self.addWidget(empty)
        self.addWidget(page)
        review_session.moved.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _choose(self, index: int) -> None:
        decisions = [place for place, stop in enumerate(self._review_session.stops) if stop.kind == "decision"]
        self._review_session.go(decisions[index])

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        review_session, recording = self._review_session, self._review_session.review.recording
        reached = next(
            (stop for stop in reversed(review_session.stops[: review_session.place + 1]) if stop.decision), None
        )
        effect = review_session.effect_at(reached) if reached else next(iter(recording.effects), None)
        self.setCurrentIndex(effect is not None)
        if effect is None or effect is self.effect:
            return
        self.effect = effect
        self.chooser.clear()
        for index, each in enumerate(recording.effects):
            self.chooser.addItem(decision_title(each.decision))
            if each is effect:
                self.chooser.setCurrentIndex(index)
        study = effect.before.study
        blocks, menu = list(decided(effect, recording.snapshot(-1))), effect.decision.menu
        self.account.show_blocks(
            [*blocks, Subheading("The ways out"), brief_menu(study, menu, effect)] if menu else blocks
        )
        self.before.set_study(effect.before.study, marks_of(effect.before))
        marks = marks_of(effect.after)
        if effect.design not in (None, marks.design):
            marks = replace(marks, design=effect.design, trail=(), arrows=())
        self.after.set_study(effect.after.study, marks)
        self._linked_plots.fit()


def _titled(title: str, plot: QWidget) -> QWidget:
    frame = kit.frame("panel")
    plot.setAccessibleName(f"{title} the decision")
    heading = kit.row(kit.label(title, "heading"), margins=(12, 10, 12, 0))
    frame.setLayout(kit.column(heading, (plot, 1), spacing=2, margins=(1, 2, 2, 4)))
    return frame
