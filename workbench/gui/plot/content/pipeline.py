"""Keep a drawing up to date in the background: a coarse frame at once, and proofs when the requests pause."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.gui.jobs import Job, Jobs
from workbench.gui.plot.content.drawing import Drawing, draft, refine
from workbench.solver.regions.plane import Plane
from workbench.solver.watch import Watch

_PAUSE_MS = 90


class Pipeline(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self.plane: Plane | None = None
        self.drawing: Drawing | None = None
        self.busy = False
        self._jobs = jobs
        self._drafting = False
        self._hurry = False
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._refine)

    def request(self, plane: Plane | None, more_to_come: bool = False) -> None:
        before, self.plane = self.plane, plane
        if plane and before and plane.same_content(before) and plane.axes == before.axes:
            return
        self._pause.stop()
        self._hurry = not more_to_come
        self._jobs.cancel("refine", self)
        self.busy = plane is not None
        if self.drawing and not (plane and plane.subject.axes == self.drawing.plane.subject.axes):
            self.drawing = None
        # A draft is never dropped for a newer one, or a fast hand would see no frame at all.
        if plane and not self._drafting:
            self._draft(plane)

    def _draft(self, plane: Plane) -> None:
        self._drafting = True
        self._jobs.start("draft", lambda job: job.compute(draft, plane), self._drafted, self._failed, owner=self)

    def _drafted(self, drawing: Drawing) -> None:
        self._drafting = False
        plane, before = self.plane, self.drawing
        if plane is None:
            return
        if not plane.same_content(drawing.plane) or plane.axes != drawing.plane.axes:
            self._draft(plane)
        elif self._hurry:
            self._refine()
        else:
            self._pause.start()
        if plane.subject.axes == drawing.plane.subject.axes:
            if before and before.plane.same_content(drawing.plane):
                # Only the view moved, and what was proved stays proved.
                drawing = replace(drawing, areas=before.areas, rectangles=before.rectangles, failures=before.failures)
            self._show(drawing)

    def _refine(self) -> None:
        if (plane := self.plane) is None:
            return

        def work(job: Job) -> Drawing:
            return job.compute(refine, plane, Watch(job.cancelled), job.relay(self._show))

        self._jobs.start("refine", work, self._refined, self._failed, owner=self)

    def _refined(self, drawing: Drawing) -> None:
        self.busy = False
        self._show(drawing)

    def _show(self, drawing: Drawing) -> None:
        self.drawing = drawing
        self.changed.emit()

    def _failed(self, error: Exception) -> None:
        self.busy = self._drafting = False
        raise error
