"""Saving a report or a bundle from the window, in the background."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from workbench.gui.jobs import Job
from workbench.gui.printing.renderer import QtRenderer
from workbench.gui.session import watch_of
from workbench.gui.shell import Shell
from workbench.loop.proposers import Interruption
from workbench.overwriting import require_replaceable, write_output
from workbench.reports import subject
from workbench.reports.report import SUFFIXES, ReportError, render
from workbench.workspace.bundles.file import SUFFIX, write_bundle
from workbench.workspace.bundles.making import make_bundle, with_notes
from workbench.workspace.bundles.opening import OpenedRecording, verify_bundle
from workbench.workspace.overlay import passing_on_show

_FILTERS = {".pdf": "PDF (*.pdf);;Web page (*.html)", ".html": "Web page (*.html);;PDF (*.pdf)"}


def export_report(shell: Shell, review: OpenedRecording | None, suffix: str) -> None:
    """Of a recording that was opened or, with none, of the open study."""
    workspace, snapshot = shell.session.workspace, shell.session.snapshot

    def work(target: Path, job: Job) -> str:
        try:
            if review:
                found = subject.of_review(review, watch=watch_of(job))
            else:
                assert workspace and snapshot
                shown = None if snapshot.study.simulators else passing_on_show(snapshot)
                found = subject.of_workspace(workspace, workspace.time_limit, watch_of(job), shown)
            content = render(found, target, QtRenderer(job))
        except Interruption:
            content = b""
        if job.cancelled():
            raise ReportError("The report was cancelled, and nothing was written.")
        write_output(target, content)
        return f"The report is saved as {target}."

    name = f"{_stem(shell, review)} report{suffix}"
    export_to(
        shell, "report", shell.ask_save_path("Export a report", name, _FILTERS[suffix]), (suffix, *SUFFIXES), work
    )


def export_bundle(shell: Shell, review: OpenedRecording | None, for_sign_off: bool = False) -> None:
    """Of the open study, or a copy of the bundle under review with the reviewer's notes added."""
    workspace = shell.session.workspace

    def work(target: Path, job: Job) -> str:
        if review and review.bundle:
            write_bundle(with_notes(review.bundle, review.notes(removed=True)), target)
            return f"The bundle is saved with your notes as {target}."
        assert workspace
        bundle = make_bundle(workspace, watch=watch_of(job), team=for_sign_off, simulators=for_sign_off)
        write_bundle(bundle, target)
        doubts = [check.detail for check in verify_bundle(bundle, target.name).checks if check.result != "pass"]
        return " ".join([f"The bundle is saved as {target}.", *doubts[:2]])

    name = f"{_stem(shell, review)}{' with notes' if review else ''}{SUFFIX}"
    export_to(
        shell, "bundle", shell.ask_save_path("Export a bundle", name, f"Review bundle (*{SUFFIX})"), (SUFFIX,), work
    )


def export_to(
    shell: Shell, noun: str, target: Path | None, suffixes: tuple[str, ...], work: Callable[[Path, Job], str]
) -> None:
    if target is None:
        return
    if target.suffix.lower() not in suffixes:
        target = target.with_name(target.name + suffixes[0])
        if target.exists():
            # The file dialog asked about the name as it was typed, and not about this one.
            shell.notify(f"{target} exists already. Choose it by its full name to replace it.", "warn")
            return
    study = shell.session.workspace and shell.session.workspace.path

    def guarded(job: Job) -> str:
        require_replaceable(target, inputs=[study] if study else [])
        return work(target, job)

    shell.jobs.start(
        f"export {target}",
        guarded,
        lambda sentence: shell.notify(sentence, "pass"),
        shell.session.report,
        f"Writing the {noun}",
    )


def _stem(shell: Shell, review: OpenedRecording | None) -> str:
    if review:
        return Path(review.name).stem.removesuffix(".audit")
    workspace = shell.session.workspace
    return workspace.path.stem if workspace and workspace.path else "study"
