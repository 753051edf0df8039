"""What a report needs drawn. The window's code does the drawing, so that paper and screen agree."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from workbench.formulas.tree import Expression
from workbench.reports.document import Image, ReportDocument
from workbench.solver.analysis.yields import Scatter
from workbench.study.model import Design
from workbench.workspace.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class Plot:
    snapshot: Snapshot
    design: Design | None = None
    """The design to mark, if not the run's own."""
    conflict: tuple[str, ...] = ()
    """The only constraints to draw, if not all."""
    size: tuple[int, int] = (760, 400)


class Renderer(Protocol):
    def formula(self, expression: Expression, description: str) -> Image: ...

    def plot(self, plot: Plot) -> Image | None:
        """None for a study with nothing to vary."""

    def task_graph(self, snapshot: Snapshot) -> Image: ...

    def histogram(self, scatter: Scatter) -> Image: ...

    def undrawable(self, text: str) -> str:
        """Those of its characters that no font of this computer has, each once."""

    def pdf(self, document: ReportDocument) -> bytes: ...
