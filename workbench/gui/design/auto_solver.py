"""Works out what Design leads with, as soon as there is a verdict: the best design, or the ways out."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject

from workbench.gui.jobs import Job
from workbench.gui.session import Session, watch_of
from workbench.negotiation.menu import Menu
from workbench.solver.analysis.best import best_design
from workbench.solver.analysis.room import with_some_room
from workbench.solver.results import Optimum
from workbench.solver.verdicts import Solver
from workbench.study.model import Design, Study
from workbench.workspace.overlay import CheckedDesign, Overlay, check_design, is_untouched

_CHECKING_SECONDS = 1800.0
_ROOM_SECONDS = 8.0


class AutoSolver(QObject):
    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._asked: dict[str, tuple[Study, Design | None]] = {}
        session.changed.connect(self._follow)
        session.optimum_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        session, snapshot = self._session, self._session.recorded
        analysis = snapshot.analysis if snapshot else None
        if snapshot is None or analysis is None:
            while self._asked:
                session.jobs.cancel(self._asked.popitem()[0], self)
            return
        study, feasible = snapshot.study, analysis.design if analysis.verdict == "feasible" else None
        optimisable = study.objective and not (study.simulators or session.optimum)
        if feasible is not None and optimisable and self._is_new("optimum", study):
            self._find_best(study, feasible)
        if session.workspace is None:
            return
        if analysis.verdict == "paradox" and snapshot.menu is None and self._is_new("menu", study):
            self._find_ways_out(study)
        if not analysis.unchecked:
            if self._asked.pop("proof", None):
                session.jobs.cancel("proof", self)
        elif self._is_new("proof", study):
            self._check_proof()
        best = session.optimum.design if session.optimum else None
        design = best or feasible or snapshot.run.design
        if not study.simulators and is_untouched(snapshot) and self._is_new("design", study, design):
            self._check(study, design, roomier=feasible is not None and study.objective is None)

    def _is_new(self, key: str, study: Study, design: Design | None = None) -> bool:
        before, self._asked[key] = self._asked.get(key), (study, design)
        return before is None or before[0] is not study or before[1] != design

    def _check(self, study: Study, design: Design, roomier: bool) -> None:
        """The verdict spends little time on room, so a design that it left on a limit is given more here."""
        show = partial(self._show_design, study)

        def work(job: Job) -> CheckedDesign:
            checked = job.compute(check_design, study, design)
            job.post(show, checked)
            other = job.compute(with_some_room, study, design, _ROOM_SECONDS, watch_of(job)) if roomier else design
            return checked if other == design else job.compute(check_design, study, other)

        self._session.jobs.start("design", work, show, owner=self)

    def _find_best(self, study: Study, start: Design) -> None:
        workspace = self._session.workspace

        def work(job: Job) -> Optimum:
            if workspace is None:
                return job.compute(best_design, Solver(study), start=start, watch=watch_of(job))
            return workspace.best(study, start, watch_of(job))

        done = partial(self._session.set_optimum, study)
        self._session.jobs.start("optimum", work, done, title="Optimising", owner=self)

    def _find_ways_out(self, study: Study) -> None:
        workspace, show = self._session.workspace, partial(self._show_menu, study)
        assert workspace

        def work(job: Job) -> Menu | None:
            job.post(show, False, None)
            return workspace.ways_out(study, watch_of(job), job.relay(partial(show, False)))

        self._session.jobs.start("menu", work, partial(show, True), title="Looking for ways out", owner=self)

    def _check_proof(self) -> None:
        session, workspace = self._session, self._session.workspace
        assert workspace

        def work(job: Job) -> None:
            workspace.check_proof(_CHECKING_SECONDS, watch_of(job))

        session.jobs.start("proof", work, lambda _: session.refresh(), title="Checking the proof", owner=self)

    def _show_design(self, study: Study, checked: CheckedDesign) -> None:
        self._session.set_overlay(replace(self._overlay(study), checked=checked))

    def _show_menu(self, study: Study, finished: bool, menu: Menu | None) -> None:
        overlay = self._overlay(study)
        # A search that was stopped leaves what it had found.
        menu = menu if menu and menu.explanations else overlay.menu
        self._session.set_overlay(replace(overlay, menu=menu, growing=not finished))

    def _overlay(self, study: Study) -> Overlay:
        overlay = self._session.overlay
        return overlay if overlay and overlay.study is study else Overlay(study)
