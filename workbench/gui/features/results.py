"""The table of results, and asking for the design with most room."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtWidgets import QWidget

from workbench.gui.actions import Action
from workbench.gui.jobs import Job
from workbench.gui.session import Session, watch_of
from workbench.gui.shell import Shell

if TYPE_CHECKING:
    from workbench.gui.results.panel import ResultsPanel
    from workbench.workspace.workspace import Workspace


def install(shell: Shell) -> None:
    session = shell.session

    def make_panel(own: Session) -> QWidget:
        from workbench.gui.results.panel import ResultsPanel

        return ResultsPanel(own, export)

    def export(name: str, write: Callable[[Path, Job], str]) -> None:
        from workbench.gui.review.exporting import export_to

        target = shell.ask_save_path("Save the results", name, "Excel workbook (*.xlsx)")
        export_to(shell, "results", target, (".xlsx",), write)

    def panel() -> ResultsPanel:
        return cast("ResultsPanel", shell.show_panel("results"))

    def is_open() -> bool:
        return session.snapshot is not None

    def has_room() -> bool:
        snapshot = session.snapshot
        if snapshot is None or snapshot.analysis is None or session.read_only or snapshot.study.simulators:
            return False
        return snapshot.analysis.verdict == "feasible"

    def take_roomiest(workspace: Workspace, job: Job) -> str:
        from workbench.solver.analysis.room import describe_room

        roomy = workspace.take_most_room(watch_of(job))
        return describe_room(roomy) if roomy else ""

    def tell(sentence: str) -> None:
        if sentence:
            session.notified.emit(sentence, "pass")

    def most_room() -> None:
        session.command("Looking for the most room", take_roomiest, tell)

    shell.add_panel("results", "Results", "values", make_panel, order=10, replay=True)
    for id, text, run, menu, icon, enabled, tip in (
        ("show", "Results", panel, "View", "table", is_open, "See every value and margin, in each case."),
        ("save", "Results as a workbook…", lambda: panel().save(), "File/Export", "export", is_open, ""),
        (
            "room",
            "Most room",
            most_room,
            "Study",
            "box",
            has_room,
            "Start again from the design whose least margin is largest.",
        ),
    ):
        shell.add_action(
            Action(
                id=f"results.{id}",
                text=text,
                run=run,
                menu=menu,
                icon=icon,
                tip=tip,
                enabled=enabled,
                mode="design",
                group=30,
            )
        )
