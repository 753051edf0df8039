"""The verdict, the progress toward it, and the buttons that drive the run."""

from __future__ import annotations

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QPushButton

from workbench.gui import kit
from workbench.gui.design.verdict import describe_optimum, headline_of
from workbench.gui.frame.activity import PATIENCE_MS, show_progress
from workbench.gui.jobs import Job
from workbench.gui.session import Session, watch_of
from workbench.gui.shell import Shell
from workbench.solver.results import Optimum
from workbench.solver.verdicts import optimise
from workbench.study.model import Study
from workbench.workspace.snapshot import Snapshot
from workbench.workspace.workspace import Workspace

_OPTIMISING_SECONDS = 10.0


class Banner(QFrame):
    def __init__(self, shell: Shell, session: Session) -> None:
        super().__init__()
        self._session = session
        self._optimised: Study | None = None
        self._optimum: Optimum | None = None
        self.setProperty("role", "notice")
        self.setAccessibleName("Verdict")
        self._glyph = kit.Glyph("circle", "neutral", 28)
        self.headline, self.detail = kit.ElidedLabel(role="heading"), kit.ElidedLabel()
        self.advice = kit.label(wrap=True)
        self.objective = kit.ElidedLabel()
        self.best = kit.button(
            "Try this design", self._try_best, "flat", tip="Start the run again from the best design."
        )
        self._bar = QProgressBar()
        self._bar.setFixedWidth(110)
        self._bar.setAccessibleName("Progress")
        self._bar.hide()
        self._slow = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._slow.timeout.connect(self._show_activity)
        objective = kit.row(self.objective, self.best, kit.STRETCH)
        words = kit.column(self.headline, self.detail, self.advice, objective, spacing=1)
        layout = kit.row(self._glyph, (words, 1), self._bar, spacing=12, margins=(14, 8, 12, 8))
        self.buttons: dict[str, QPushButton] = {}
        if session is shell.session:
            for name in ("longer", "reset", "back", "step", "run", "stop"):
                action = shell.action(f"design.{name}")
                self.buttons[name] = kit.action_button(action, "primary" if name == "run" else "normal")
                self.buttons[name].setMinimumWidth(78)
            layout.addLayout(kit.row(*self.buttons.values(), spacing=6))
            self.buttons["longer"].setVisible(shell.action("design.longer").isEnabled())
            shell.action("design.longer").enabledChanged.connect(self.buttons["longer"].setVisible)
            self.buttons["stop"].hide()
        self.setLayout(layout)
        session.changed.connect(self._refresh)
        session.busy_changed.connect(self._refresh)
        session.outdated_changed.connect(self._refresh)
        session.jobs.changed.connect(self._show_progress)
        self._refresh()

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
        self._follow_objective(snapshot)
        if not self._session.busy:
            self._slow.stop()
            self._show_activity()
        elif not self._slow.isActive():
            self._slow.start()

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
        feasible = snapshot.analysis is not None and snapshot.analysis.verdict == "feasible"
        study, objective = snapshot.study, snapshot.study.objective
        if not feasible or objective is None or study.simulators:
            self._session.jobs.cancel("optimum", self)
            self._optimised = self._optimum = None
            self.objective.clear()
        elif study is not self._optimised:
            self._optimised, self._optimum = study, None
            self.objective.setText(f"Looking for the best {objective.measure.formula}…")

            def work(job: Job) -> Optimum:
                return optimise(study, objective.measure, objective.sense, _OPTIMISING_SECONDS, watch=watch_of(job))

            def done(optimum: Optimum) -> None:
                self._optimum = optimum
                self.objective.setText(describe_optimum(objective, optimum))
                self._refresh()

            self._session.jobs.start("optimum", work, done, title="Optimising", owner=self)
        self.objective.setVisible(bool(self.objective.text()))
        design = self._optimum.design if self._optimum else None
        self.best.setVisible(design not in (None, snapshot.run.design) and not self._session.read_only)

    def _try_best(self) -> None:
        if self._optimum is None or (design := self._optimum.design) is None:
            return

        def work(workspace: Workspace, job: Job) -> None:
            workspace.reset()
            workspace.propose(design, watch=watch_of(job))

        self._session.command("Checking the best design", work)
