"""What limits the objective at the best design, and what relaxing each limit would gain."""

from __future__ import annotations

from workbench.gui.cell_table import ROW_HEIGHT, CellTable, TableCell
from workbench.gui.session import Session, selection_of, watch_of
from workbench.solver.analysis.limiters import Limiter, describe_gain, find_limiters, gain_heading
from workbench.solver.results import Optimum
from workbench.study.model import Study

_MOST_IN_SIGHT = 5


class LimitersTable(CellTable):
    def __init__(self, session: Session) -> None:
        super().__init__("What limits the objective", ("What limits the best design", "", gain_heading()))
        self._session, self._wanted = session, False
        self._study, self._optimum = Study(), Optimum("undecided")
        self.limiters: tuple[Limiter, ...] = ()
        self.setColumnWidth(1, 110)
        self.setColumnWidth(2, 190)
        self.hide()
        session.optimum_changed.connect(self._follow)
        self.picked.connect(self._select)

    def set_wanted(self, wanted: bool) -> None:
        self._wanted = wanted
        self._follow()

    def cells(self, row: int) -> tuple[TableCell, ...]:
        limiter = self.limiters[row]
        gain = TableCell(describe_gain(self._study, limiter), "pass" if limiter.gain else "muted")
        return (
            TableCell(self._study.labelled(limiter.subject)),
            TableCell("On its limit" if limiter.active else "Near its limit", "muted"),
            gain,
        )

    def _follow(self) -> None:
        snapshot, optimum = self._session.snapshot, self._session.optimum
        if self._wanted and snapshot and optimum and (snapshot.study is not self._study or optimum != self._optimum):
            study = self._study = snapshot.study
            self._optimum = optimum
            self._show(())
            self._session.jobs.start(
                "limiters",
                lambda job: job.compute(find_limiters, study, optimum, watch=watch_of(job)),
                self._show,
                title="Relaxing each limit",
                owner=self,
            )
        self._reveal()

    def _show(self, limiters: tuple[Limiter, ...]) -> None:
        self.limiters = limiters
        self.rows.set_names(tuple(limiter.name for limiter in limiters))
        self.setFixedHeight(ROW_HEIGHT * (min(len(limiters), _MOST_IN_SIGHT) + 1) + 1)
        self._reveal()

    def _reveal(self) -> None:
        current = self._session.snapshot is not None and self._session.snapshot.study is self._study
        self.setVisible(self._wanted and current and bool(self.limiters))

    def _select(self, name: str) -> None:
        if (snapshot := self._session.snapshot) and name in snapshot.study.variables:
            self._session.select(selection_of(snapshot, name))
