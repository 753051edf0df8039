"""The table of results, and asking for the design with most room."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtWidgets import QWidget

from workbench.gui.jobs import Job
from workbench.gui.session import Session, watch_of
from workbench.gui.shell import Shell, ShellAction

if TYPE_CHECKING:
    from workbench.gui.results.panel import ResultsPanel
    from workbench.workspace.workspace import Workspace


def install(shell: Shell) -> None:
    shell.add_panel("results", "Results", "values", partial(_build, shell), order=10, replay=True)
    shell.add_actions(ACTIONS)


def _build(shell: Shell, session: Session) -> QWidget:
    from workbench.gui.results.panel import ResultsPanel

    return ResultsPanel(session, partial(_export, shell))


def _export(shell: Shell, name: str, write: Callable[[Path, Job], str]) -> None:
    from workbench.gui.review.exporting import export_to

    target = shell.ask_save_path("Save the results", name, "Excel workbook (*.xlsx)")
    export_to(shell, "results", target, (".xlsx",), write)


def _panel(shell: Shell) -> ResultsPanel:
    return cast("ResultsPanel", shell.show_panel("results"))


def _has_room(shell: Shell) -> bool:
    snapshot = shell.session.snapshot
    if snapshot is None or snapshot.analysis is None or shell.session.read_only or snapshot.study.simulators:
        return False
    return snapshot.analysis.verdict == "feasible"


def _most_room(shell: Shell) -> None:
    def tell(sentence: str) -> None:
        if sentence:
            shell.session.notified.emit(sentence, "pass")

    shell.session.command("Looking for the most room", _take_roomiest, tell)


def _take_roomiest(workspace: Workspace, job: Job) -> str:
    from workbench.solver.analysis.room import describe_room

    roomy = workspace.take_most_room(watch_of(job))
    return describe_room(roomy) if roomy else ""


ACTIONS = (
    ShellAction(
        "results.show",
        "Results",
        _panel,
        menu="View",
        icon="table",
        tip="See every value and margin, in each case.",
        enabled=Shell.has_study,
        mode="design",
        group=30,
    ),
    ShellAction(
        "results.save",
        "Results as a workbook…",
        lambda shell: _panel(shell).save(),
        menu="File/Export",
        icon="export",
        enabled=Shell.has_study,
        mode="design",
        group=30,
    ),
    ShellAction(
        "results.room",
        "Most room",
        _most_room,
        menu="Study",
        icon="box",
        tip="Start again from the design whose least margin is largest.",
        enabled=_has_room,
        mode="design",
        group=30,
    ),
)
