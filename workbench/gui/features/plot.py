"""The feasibility plot, the matrix of pairs and the sensitivities."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtWidgets import QWidget

from workbench.gui.actions import Action
from workbench.gui.session import Session
from workbench.gui.shell import Shell

if TYPE_CHECKING:
    from workbench.gui.design.plot_panel import PlotPanel


def install(shell: Shell) -> None:
    def make_plot(session: Session) -> QWidget:
        from workbench.gui.design.plot_panel import PlotPanel

        return PlotPanel(session, lambda *question: shell.ask_save_path(*question))

    def make_pairs(session: Session) -> QWidget:
        from workbench.gui.plot.pairs import PairsPanel

        return PairsPanel(session, open_pair)

    def open_pair(x: str, y: str, projected: bool) -> None:
        plot = panel().plot
        plot.set_axes(x, y)
        plot.set_projected(projected)
        plot.canvas.setFocus()

    def panel() -> PlotPanel:
        return cast("PlotPanel", shell.show_panel("plot"))

    def add(name: str, text: str, run: Callable[[], object], icon: str, tip: str, menu: str = "View") -> None:
        def is_open() -> bool:
            return shell.session.snapshot is not None

        shell.add_action(
            Action(
                id=f"plot.{name}",
                text=text,
                run=run,
                menu=menu,
                icon=icon,
                tip=tip,
                enabled=is_open,
                mode="design",
                group=30,
            )
        )

    shell.add_panel("plot", "Plot", "picture", make_plot, order=10, replay=True)
    shell.add_panel("pairs", "Pairs", "explore", make_pairs, order=25)
    shell.add_panel("sensitivity", "Sensitivity", "explore", _sensitivity, order=20)
    add("pairs", "Matrix of pairs", lambda: shell.show_panel("pairs"), "grid", "Plot every pair of variables.")
    add(
        "sensitivity",
        "Sensitivities",
        lambda: shell.show_panel("sensitivity"),
        "chart",
        "See what moves a margin most.",
    )
    add(
        "focus",
        "Go to the plot",
        lambda: panel().plot.canvas.setFocus(),
        "plot",
        "Move the design with the arrow keys.",
    )
    add(
        "fit",
        "Zoom to the region",
        lambda: panel().plot.fit(),
        "zoom-fit",
        "Show the feasible region, or the conflict.",
    )
    add(
        "window",
        "Operating window",
        lambda: panel().window_button.toggle(),
        "box",
        "Find the ranges that are always safe.",
    )
    for kind in ("png", "svg", "pdf", "csv"):
        run = partial(lambda kind: panel().export(kind), kind)
        add(f"export_{kind}", f"Plot as {kind.upper()}…", run, "export", "Save the plot as it is shown.", "File/Export")


def _sensitivity(session: Session) -> QWidget:
    from workbench.gui.plot.tornado import SensitivityPanel

    return SensitivityPanel(session)
