"""What an approver sees: the verdict and the plot before and after, the examples, and the changes by meaning."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPlainTextEdit, QTabWidget, QWidget

from workbench.gui import kit, theme
from workbench.gui.jobs import Job
from workbench.gui.plot.content.marks import Marks
from workbench.gui.plot.explorer import FeasibilityPlot
from workbench.gui.review.linked_plots import LinkedPlots
from workbench.gui.review.sheet import BlockView
from workbench.gui.session import Session, message_of, watch_of
from workbench.gui.signoff.monitor import SignOffStatus
from workbench.gui.signoff.wording import labelled, sentence
from workbench.gui.theme import Tone
from workbench.ledger.teams.team_documents import VersionProposal
from workbench.reports.document import Block, Subheading, Text, callout, row, table
from workbench.workspace.simulators import tool_runner_for
from workbench.workspace.team.impact import ApprovalImpact, SolvedVersion, changes_in_force, impact_of
from workbench.workspace.team.standing import Submission

_VERDICTS: Mapping[str, tuple[Tone, str]] = {
    "feasible": ("pass", "pass"),
    "paradox": ("fail", "fail"),
    "undecided": ("warn", "question"),
}
_KINDS: Mapping[str, Tone] = {"loosened": "warn", "removed": "warn", "tightened": "info"}
_MOST_ROWS = 200


class VersionPane(QWidget):
    def __init__(self, title: str, session: Session) -> None:
        super().__init__()
        self.chip, self.detail = kit.Chip(), kit.ElidedLabel("", "muted")
        self.plot = FeasibilityPlot(session.jobs)
        self.plot.setAccessibleName(f"{title} the change")
        self.plot.controls.hide()
        top = kit.column(kit.row(kit.label(title, "heading"), self.chip, kit.STRETCH), self.detail, spacing=4)
        frame = kit.frame("panel")
        frame.setLayout(kit.column(kit.row(top, margins=(12, 10, 12, 0)), (self.plot, 1), spacing=2, margins=2))
        self.setLayout(kit.column(frame))
        self.hide()

    def show_version(self, version: SolvedVersion) -> None:
        analysis = version.analysis
        design = analysis.design if analysis.verdict == "feasible" else None
        self.chip.set(version.verdict.partition(":")[0], *_VERDICTS[analysis.verdict])
        self.detail.setText(version.detail or "A design meets every requirement.")
        self.show()
        marks = Marks(design=design, conflicts=analysis.conflicts, witness=design, movable=False)
        self.plot.set_study(version.study, marks)


class ImpactView(QWidget):
    found = Signal(object)

    def __init__(self, session: Session, reading: SignOffStatus, submission: Submission, *, run_tools: bool) -> None:
        """Without `run_tools`, examples get only the results that simulators have already given."""
        super().__init__()
        governance = reading.summary.governance
        assert governance
        self._submission = submission
        self.account = BlockView("What changes")
        self.account.show_blocks([Text("Comparing the versions, and solving each…", "muted")])
        self.before, self.after = VersionPane("Before", session), VersionPane("After", session)
        self._linked_plots = LinkedPlots(self.before.plot, self.after.plot)
        tabs = QTabWidget()
        tabs.tabBar().setAccessibleName("Changes")
        tabs.addTab(kit.scrolled(self.account), "What changes")
        if isinstance(body := submission.subject.body, VersionProposal):
            text = QPlainTextEdit("\n".join(governance.text_changes(body)) or "The study's files are the same.")
            text.setAccessibleName("Changes to the files")
            text.setReadOnly(True)
            text.setFont(theme.font(mono=True))
            tabs.addTab(text, "Changed lines")
        left = kit.frame("panel")
        left.setLayout(kit.column(tabs, margins=(1, 2, 1, 4)))
        self.setLayout(kit.row((left, 6), (self.before, 5), (self.after, 5), spacing=6))

        def work(job: Job) -> ApprovalImpact:
            watch = watch_of(job)
            tool_runner = tool_runner_for(governance.written, watch)
            in_force = changes_in_force(reading.snapshot)
            return impact_of(
                governance, submission, in_force, tool_runner if run_tools else tool_runner.known, watch=watch
            )

        job = session.jobs.start("impact", work, self._show, self._fail, owner=self)
        self.destroyed.connect(job.drop)

    def _show(self, impact: ApprovalImpact) -> None:
        self.account.show_blocks(list(_blocks(impact, self._submission)))
        self.after.show_version(impact.after)
        if impact.before:
            self.before.show_version(impact.before)
            self._linked_plots.fit()
        self.found.emit(impact)

    def _fail(self, error: Exception) -> None:
        self.account.show_blocks(
            [callout("fail", Text("The versions cannot be compared", "strong"), Text(message_of(error)))]
        )
        self.found.emit(None)


def _blocks(impact: ApprovalImpact, submission: Submission) -> Iterator[Block]:
    study = impact.after.study
    if impact.failing:
        failures = (
            Text(f"{each.example.name} should {each.example.expect}. {study.labelled(each.message)}")
            for each in impact.failing[:_MOST_ROWS]
        )
        yield callout("fail", Text(impact.examples_note, "strong", "fail"), *failures)
    if impact.before is None:
        yield Text("There is no release to compare it with. The whole study is under Changed lines.")
    elif not submission.is_proposal:
        yield from (Text(sentence(labelled(study, change)), "strong") for change in submission.changes)
    if impact.alterations:
        rows = (
            row(
                Text(each.kind.capitalize(), "badge", _KINDS.get(each.kind, "neutral")),
                [Text(each.subject, "strong"), Text(each.detail)],
            )
            for each in impact.alterations[:_MOST_ROWS]
        )
        yield table({"Change": 1, "Entry": 3}, rows)
    if more := len(impact.alterations[_MOST_ROWS:]):
        yield Text(f"And {more:,} more, which “workbench proposals” lists.", "muted")
    if impact.examples is not None and not impact.failing:
        yield Subheading("Examples")
        yield Text(impact.examples_note, tone="pass" if impact.examples else "warn")
