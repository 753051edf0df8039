"""The menu that the engineer is working on, shared by the panels of one session."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from PySide6.QtCore import QObject, Signal

from workbench.gui.jobs import Job
from workbench.gui.session import Session, watch_of
from workbench.negotiation.builder import build_menu, change_margin
from workbench.negotiation.menu import DEFAULT_MARGIN, Menu, MenuOption
from workbench.negotiation.ranking import Ranking, rank
from workbench.study.changes import Term
from workbench.study.model import Study


def negotiation_of(session: Session) -> NegotiationSession:
    return session.findChild(NegotiationSession) or NegotiationSession(session)


class NegotiationSession(QObject):
    """The workspace's menu, reworked for the engineer's margin, pins and ranking. This is the menu that is recorded."""

    changed = Signal()
    offered = Signal(str)
    """An option from another panel has joined the menu, and should be selected."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.study: Study | None = None
        self.menu: Menu | None = None
        self.margin = DEFAULT_MARGIN
        self.pinned: tuple[Term, ...] = ()
        self.ranking: Ranking = "cost"
        self.working = False
        """Whether `menu` is about to be replaced."""
        self.growing = False
        """Whether its options are still being found. The margin and pins apply once they all are."""
        self._source: Menu | None = None
        session.opened.connect(self._forget)
        session.changed.connect(self._follow)
        self._follow()

    def set_margin(self, margin: Fraction) -> None:
        self.margin = margin
        self._rework()

    def set_pinned(self, term: Term, pinned: bool) -> None:
        self.pinned = tuple(each for each in self.pinned if each != term) + ((term,) if pinned else ())
        self._rework()

    def set_ranking(self, ranking: Ranking) -> None:
        self.ranking = ranking
        self._show(self.menu, self.working)

    def offer(self, option: MenuOption) -> None:
        if self.menu:
            others = [each for each in self.menu.options if each.id != option.id]
            self._show(replace(self.menu, options=(*others, option)), self.working)
            self.offered.emit(option.id)

    def _forget(self) -> None:
        self.pinned, self._source = (), None
        self._follow()

    def _follow(self) -> None:
        snapshot = self._session.snapshot
        source = snapshot.menu if snapshot else None
        study = snapshot.study if snapshot and source else None
        overlay = self._session.overlay
        growing = bool(overlay and overlay.growing and source is overlay.menu)
        if study is self.study and source == self._source and growing == self.growing:
            return
        self.study, self.menu, self._source, self.growing = study, source, source, growing
        self._rework()

    def _rework(self) -> None:
        study, menu, margin, pinned = self.study, self.menu, self.margin, self.pinned
        jobs = self._session.jobs
        jobs.cancel("menu", self)
        fixed = self._session.read_only or self.growing
        if not (study and menu) or fixed or (menu.margin, menu.pinned) == (margin, pinned):
            self._show(menu)
            return

        def work(job: Job) -> Menu:
            if menu.pinned == pinned:
                return job.compute(change_margin, study, menu, margin, watch=watch_of(job))
            return job.compute(build_menu, study, margin=margin, pinned=pinned, watch=watch_of(job))

        def done(reworked: Menu) -> None:
            # A search that was cancelled at once has found nothing, not even the conflict.
            self._show(reworked if reworked.explanations else menu)

        jobs.start("menu", work, done, title="Working out the options", owner=self)
        self._show(menu, working=True)

    def _show(self, menu: Menu | None, working: bool = False) -> None:
        if menu and not self._session.read_only:
            menu = replace(menu, options=rank(menu.options, self.ranking))
        self.menu, self.working = menu, working
        self.changed.emit()
