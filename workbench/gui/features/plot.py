"""The feasibility plot, the matrix of pairs and the sensitivities."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtWidgets import QWidget

from workbench.gui.actions import in_menu
from workbench.gui.session import Session
from workbench.gui.shell import Shell, ShellAction

if TYPE_CHECKING:
    from workbench.gui.design.plot_panel import PlotPanel


def install(shell: Shell) -> None:
    shell.add_panel("plot", "Plot", "picture", partial(_plot, shell), order=10, replay=True)
    shell.add_panel("pairs", "Pairs", "explore", partial(_pairs, shell), order=25)
    shell.add_panel("sensitivity", "Sensitivity", "explore", _sensitivity, order=20)
    shell.add_actions(ACTIONS)


def _plot(shell: Shell, session: Session) -> QWidget:
    from workbench.gui.design.plot_panel import PlotPanel

    return PlotPanel(session, lambda *question: shell.ask_save_path(*question))


def _pairs(shell: Shell, session: Session) -> QWidget:
    from workbench.gui.plot.pairs import PairsPanel

    return PairsPanel(session, partial(_open_pair, shell))


def _sensitivity(session: Session) -> QWidget:
    from workbench.gui.plot.tornado import SensitivityPanel

    return SensitivityPanel(session)


def _panel(shell: Shell) -> PlotPanel:
    return cast("PlotPanel", shell.show_panel("plot"))


def _open_pair(shell: Shell, x: str, y: str, projected: bool) -> None:
    plot = _panel(shell).plot
    plot.set_axes(x, y)
    plot.set_projected(projected)
    plot.canvas.setFocus()


def _export(kind: str) -> ShellAction:
    return ShellAction(
        f"plot.export_{kind}",
        f"Plot as {kind.upper()}…",
        lambda shell: _panel(shell).export(kind),
        icon="export",
        tip="Save the plot as it is shown.",
        enabled=Shell.has_study,
    )


ACTIONS = (
    *in_menu(
        "View",
        30,
        ShellAction(
            "plot.pairs",
            "Matrix of pairs",
            lambda shell: shell.show_panel("pairs"),
            icon="grid",
            tip="Plot every pair of variables.",
            enabled=Shell.has_study,
        ),
        ShellAction(
            "plot.sensitivity",
            "Sensitivities",
            lambda shell: shell.show_panel("sensitivity"),
            icon="chart",
            tip="See what moves a margin most.",
            enabled=Shell.has_study,
        ),
        ShellAction(
            "plot.focus",
            "Go to the plot",
            lambda shell: _panel(shell).plot.canvas.setFocus(),
            icon="plot",
            tip="Move the design with the arrow keys.",
            enabled=Shell.has_study,
        ),
        ShellAction(
            "plot.fit",
            "Zoom to the region",
            lambda shell: _panel(shell).plot.fit(),
            icon="zoom-fit",
            tip="Show the feasible region, or the conflict.",
            enabled=Shell.has_study,
        ),
        ShellAction(
            "plot.window",
            "Operating window",
            lambda shell: _panel(shell).window_button.toggle(),
            icon="box",
            tip="Find the ranges that are always safe.",
            enabled=Shell.has_study,
        ),
        mode="design",
    ),
    *in_menu("File/Export", 30, *map(_export, ("png", "svg", "pdf", "csv")), mode="design"),
)
