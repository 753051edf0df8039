"""One time limit shared among many calls to the solver."""

from __future__ import annotations

from workbench.solver.watch import Clock, Progress, Watch


class Effort:
    def __init__(self, time_limit: float, watch: Watch | None = None) -> None:
        self._caller = watch or Watch()
        self._clock = Clock(time_limit)
        self.watch = Watch(self._caller.cancelled)
        """For the inner calls, whose own progress would only flicker."""

    @property
    def spent(self) -> bool:
        return self._clock.remaining <= 0 or self._caller.cancelled()

    def seconds(self, share: float = 1 / 3) -> float:
        """The time limit for one call: a share of what is left, so that a hard question does not starve the rest."""
        return self._clock.remaining * share

    def part(self, share: float) -> Effort:
        return Effort(self.seconds(share), self._caller)

    def report(self, stage: str) -> None:
        self._caller.report(Progress(stage))
