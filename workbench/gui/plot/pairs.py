"""A small plot for every pair of some variables. Choosing one opens it in the main plot."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from workbench.gui import kit
from workbench.gui.jobs import Job
from workbench.gui.plot.content.drawing import draft
from workbench.gui.plot.content.marks import marks_of
from workbench.gui.plot.content.plot_setup import PlotSetup
from workbench.gui.plot.controls import kind_chooser, menu_button
from workbench.gui.plot.matrix import PairMatrix
from workbench.gui.plot.picture import Picture
from workbench.gui.session import Session
from workbench.solver.regions.framing import rank_variables
from workbench.solver.regions.proving import prove_areas
from workbench.solver.watch import Watch

_FIRST_SHOWN = 5
_MOST_SHOWN = 8
_OFFERED = 40


class PairsPanel(QWidget):
    def __init__(self, session: Session, open_pair: Callable[[str, str, bool], object]) -> None:
        super().__init__()
        self._session, self._open_pair = session, open_pair
        self._chosen: list[str] = []
        self._drawn: tuple[object, ...] = ()
        self.matrix, self.kind = PairMatrix(), kind_chooser()
        self.kind.setCurrentText("Projection")
        choose, self.menu = menu_button("filter", "Variables shown")
        self._summary = kit.ElidedLabel("", "muted")
        body = QWidget()
        body.setLayout(
            kit.column(kit.row(self.kind, (self._summary, 1), choose), (self.matrix, 1), margins=(12, 8, 8, 8))
        )
        self._pages = QStackedLayout(self)
        self._pages.addWidget(
            kit.EmptyState("grid", "Pairs need three variables", "The Plot tab shows all of this study.")
        )
        self._pages.addWidget(body)
        for signal in (session.changed, session.focus_changed, self.kind.activated):
            signal.connect(self._follow)
        self.menu.triggered.connect(self._choose)
        self.matrix.opened.connect(self._open)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        self._session.jobs.cancel("pairs", self)
        if not self.matrix.complete:
            self._drawn = ()

    def _follow(self) -> None:
        snapshot, focus = self._session.snapshot, self._session.focus
        if not self.isVisible():
            return
        self._pages.setCurrentIndex(snapshot is not None and len(snapshot.study.variables) > 2)
        if snapshot is None or not self._pages.currentIndex():
            return
        study, marks, projected = snapshot.study, marks_of(snapshot), bool(self.kind.currentIndex())
        ranked = rank_variables(study, [focus] if focus else marks.conflicts)
        wanted = [name for name in self._chosen if name in study.variables]
        names = [name for name in study.variables if name in (wanted if wanted[1:] else ranked[:_FIRST_SHOWN])]
        self._offer([name for name in study.variables if name in names or name in ranked[:_OFFERED]], names)
        view = "for any values of the others" if projected else "through the design"
        only = f" · {len(focus)} of {len(study.constraints)} constraints" if focus else ""
        self._summary.setText(f"{len(names)} of {len(study.variables)} variables, {view}{only}")
        base = PlotSetup(study, (), marks, only=focus or None, projected=projected)
        drawn = (study, names, focus, None if projected else marks.design)
        self.matrix.show_pairs(base, names, keep=drawn == self._drawn)
        if drawn != self._drawn:
            self._drawn = drawn
            setups = [replace(base, axes=pair) for pair in itertools.combinations(names, 2)]
            self._session.jobs.start(
                "pairs", lambda job: self._compute(job, setups), title="Plotting pairs", owner=self
            )

    def _compute(self, job: Job, setups: list[PlotSetup]) -> None:
        for setup in setups:
            if job.cancelled():
                return
            plane = setup.plane(setup.whole_axes())
            areas = job.compute(prove_areas, plane, 64 if plane.projected else 128, 2.5, Watch(job.cancelled))
            job.post(self.matrix.add, Picture(setup, job.compute(draft, plane).with_areas(areas)))

    def _offer(self, offered: list[str], names: list[str]) -> None:
        if [action.data() for action in self.menu.actions()] != offered:
            self.menu.clear()
            for name in offered:
                self.menu.addAction(kit.literal(name)).setData(name)
        for action in self.menu.actions():
            action.setCheckable(True)
            action.setChecked(action.data() in names)
            action.setEnabled(len(names) > 2 if action.isChecked() else len(names) < _MOST_SHOWN)

    def _choose(self, action: QAction) -> None:
        self._chosen = [each.data() for each in self.menu.actions() if each.isChecked()]
        self._follow()

    def _open(self, x: str, y: str) -> None:
        self._open_pair(x, y, bool(self.kind.currentIndex()))
