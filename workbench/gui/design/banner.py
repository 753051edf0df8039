"""The verdict, the progress toward it, and the buttons that drive the run."""

from __future__ import annotations

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame, QProgressBar, QPushButton

from workbench.gui import kit
from workbench.gui.design.verdict import headline_of
from workbench.gui.jobs import Job
from workbench.gui.session import Session, watch_of
from workbench.gui.shell import Shell
from workbench.gui.window.activity import PATIENCE_MS, show_progress
from workbench.loop.wording import describe_aim, describe_choice, describe_optimum
from workbench.solver.analysis.best import objective_at
from workbench.solver.results import Optimum
from workbench.study.model import StudyObjective
from workbench.wording import PROOF_NOTES, PROOFS
from workbench.workspace.simulators import known_results
from workbench.workspace.snapshot import Snapshot
from workbench.workspace.workspace import Workspace


class DesignBanner(QFrame):
    answer_asked = Signal()

    def __init__(self, shell: Shell, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setProperty("role", "notice")
        self.setAccessibleName("Verdict")
        self._glyph = kit.Glyph("circle", "neutral", 28)
        self.headline, self.detail = kit.ElidedLabel(role="heading"), kit.ElidedLabel()
        self.proof = kit.Chip()
        self.proof.hide()
        self.advice = kit.label(wrap=True)
        self.objective = kit.ElidedLabel()
        self.best = kit.button(
            "Go to the best", self._try_best, "flat", tip="Start the run again from the best design."
        )
        self.keep = kit.button(
            "Keep this design",
            self._keep,
            "flat",
            "check",
            tip="Run from these values and record them, as a sign-off needs.",
        )
        self.keep.hide()
        self._bar = QProgressBar()
        self._bar.setFixedWidth(110)
        self._bar.setAccessibleName("Progress")
        self._bar.hide()
        self._slow = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._slow.timeout.connect(self._show_activity)
        objective = kit.row(self.objective, self.best, kit.STRETCH)
        words = kit.column(self.headline, self.detail, self.advice, objective, spacing=1)
        layout = kit.row(self._glyph, (words, 1), self.proof, self._bar, spacing=12, margins=(14, 8, 12, 8))
        self.buttons: dict[str, QPushButton] = {}
        self.room = kit.action_button(shell.action("results.room"), "flat")
        self.room.hide()
        self.ways_out = kit.button("Ways out", self.answer_asked.emit, "flat", "scales")
        self.ways_out.hide()
        layout.addLayout(kit.row(self.ways_out, self.keep, self.room))
        if session is shell.session:
            for name in ("reset", "back", "step", "run", "stop"):
                action = shell.action(f"design.{name}")
                self.buttons[name] = kit.action_button(action, "primary" if name == "run" else "normal")
                self.buttons[name].setMinimumWidth(78)
            layout.addLayout(kit.row(*self.buttons.values(), spacing=6))
            self.buttons["stop"].hide()
        self.setLayout(layout)
        session.changed.connect(self._refresh)
        session.busy_changed.connect(self._refresh)
        session.outdated_changed.connect(self._refresh)
        session.optimum_changed.connect(self._refresh)
        session.jobs.changed.connect(self._show_progress)
        self._refresh()

    def offer_answer(self, elsewhere: bool) -> None:
        """Away from a paradox's answer, a button leads back to it."""
        snapshot = self._session.snapshot
        self.ways_out.setVisible(elsewhere and snapshot is not None and snapshot.menu is not None)

    def _refresh(self) -> None:
        if (snapshot := self._session.snapshot) is None:
            return
        headline = headline_of(snapshot, self._session.busy, self._session.outdated)
        kit.restyle(self, "tone", headline.tone)
        self._glyph.set(headline.icon, headline.tone)
        self.headline.setText(headline.text)
        self.setAccessibleDescription(f"{headline.text}. {headline.detail}")
        # A warning says what to do, so all of it is shown; anything else keeps the banner's height steady.
        for label, shown in ((self.advice, headline.tone == "warn"), (self.detail, headline.tone != "warn")):
            label.setText(headline.detail[:600])
            label.setVisible(shown)
        self.keep.setVisible(bool(self.buttons) and snapshot.answering and headline.tone == "pass")
        self.keep.setEnabled(snapshot.can_step and not self._session.busy)
        self._show_proof(snapshot)
        self._follow_objective(snapshot)
        if not self._session.busy:
            self._slow.stop()
            self._show_activity()
        elif not self._slow.isActive():
            self._slow.start()

    def _show_proof(self, snapshot: Snapshot) -> None:
        analysis = snapshot.analysis
        self.proof.setVisible(bool(analysis and analysis.verdict == "paradox"))
        certified = bool(analysis and analysis.certified)
        self.proof.set(PROOFS[certified], "neutral" if certified else "warn", "pass" if certified else "clock")
        self.proof.setToolTip(PROOF_NOTES[certified])

    def _show_activity(self) -> None:
        busy = self._session.busy
        self._bar.setVisible(busy)
        if self.buttons:
            self.buttons["run"].setVisible(not busy)
            self.buttons["stop"].setVisible(busy)

    def _show_progress(self) -> None:
        if self._session.commands:
            show_progress(self._bar, self._session.commands[0].fraction)

    def _follow_objective(self, snapshot: Snapshot) -> None:
        session, study, analysis = self._session, snapshot.study, snapshot.analysis
        goal, optimum, feasible = study.objective, session.optimum, bool(analysis and analysis.verdict == "feasible")
        words = ""
        if feasible and goal and optimum:
            words = _optimum_words(snapshot, goal, optimum)
        elif feasible and goal and not study.simulators:
            words = f"Looking for {describe_aim(goal)}…"
        self.objective.setText(study.labelled(words))
        self.objective.setVisible(bool(words))
        design, editable = optimum.design if optimum else None, not session.read_only
        self.best.setVisible(design not in (None, snapshot.run.design) and editable and not snapshot.answering)
        self.room.setVisible(bool(self.buttons) and feasible and goal is None and not study.simulators and editable)

    def _keep(self) -> None:
        assert self._session.snapshot
        design = self._session.snapshot.run.design

        def work(workspace: Workspace, job: Job) -> None:
            if design:
                workspace.adopt(design, {}, watch_of(job))
            workspace.run(watch=watch_of(job))

        self._session.command("Recording the design", work)

    def _try_best(self) -> None:
        if (optimum := self._session.optimum) is None or (design := optimum.design) is None:
            return

        def work(workspace: Workspace, job: Job) -> None:
            workspace.reset()
            workspace.propose(design, watch=watch_of(job))

        self._session.command("Checking the best design", work)


def _optimum_words(snapshot: Snapshot, goal: StudyObjective, optimum: Optimum) -> str:
    """Beside it stands the value of a design that passes, if the engineer has taken another."""
    study, run = snapshot.study, snapshot.run
    passes = all(name in run.findings and run.findings[name].status == "pass" for name in study.blocking)
    if passes and run.design != optimum.design and not run.stale and (snapshot.read_only or not snapshot.answering):
        return describe_choice(goal, optimum, objective_at(study, run.design, optimum, known_results(study)))
    return describe_optimum(goal, optimum)
