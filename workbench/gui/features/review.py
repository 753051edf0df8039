"""Review mode, reports and review bundles."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, cast

from workbench.gui.actions import in_menu
from workbench.gui.shell import Shell, ShellAction

if TYPE_CHECKING:
    from workbench.gui.review.session import ReviewSession
    from workbench.gui.review.view import ReviewView
    from workbench.workspace.bundles.opening import OpenedRecording

_SUFFIXES = (".wbreview", ".audit.jsonl")


def install(shell: Shell) -> None:
    shell.add_mode(
        "review", "Review", "review", partial(_build, shell), 30, lambda: shell.has_study() or _foreign(shell)
    )
    shell.add_opener(_SUFFIXES, "Review bundles and audit files", lambda path: _review(shell).open(path))
    shell.add_actions(ACTIONS)


def _running(shell: Shell) -> ReviewSession | None:
    """Asking this must not load Review mode."""
    return cast("ReviewSession | None", shell.running("review"))


def _review(shell: Shell) -> ReviewSession:
    from workbench.gui.review.session import ReviewSession

    return _running(shell) or ReviewSession(shell)


def _build(shell: Shell) -> ReviewView:
    from workbench.gui.review.view import ReviewView

    return ReviewView(shell, _review(shell))


def _view(shell: Shell) -> ReviewView:
    return cast("ReviewView", shell.page("review"))


def _foreign(shell: Shell) -> bool:
    return (review := _running(shell)) is not None and review.foreign


def _has_stops(shell: Shell) -> bool:
    return (review := _running(shell)) is not None and bool(review.stops)


def _under_review(shell: Shell) -> OpenedRecording | None:
    """The recording that an export is of, if it is not of the open study."""
    return _review(shell).review if shell.mode == "review" and _foreign(shell) else None


def _can_report(shell: Shell) -> bool:
    return opened.sound and _has_stops(shell) if (opened := _under_review(shell)) else shell.has_study()


def _can_bundle(shell: Shell) -> bool:
    return _can_report(shell) and ((opened := _under_review(shell)) is None or opened.bundle is not None)


def _can_add_files(shell: Shell) -> bool:
    return _can_report(shell) and _under_review(shell) is None


def _choose(shell: Shell) -> None:
    patterns = " ".join(f"*{suffix}" for suffix in _SUFFIXES)
    if path := shell.ask_open_path("Open a recording", f"Review bundles and audit files ({patterns})"):
        _review(shell).open(path)


def _close(shell: Shell) -> None:
    _review(shell).put_away()
    if shell.mode == "review" and not shell.has_study():
        shell.show_mode("start")


def _step(direction: int, shell: Shell) -> None:
    review = _review(shell)
    review.go(review.place + direction)


def _present(shell: Shell) -> None:
    from workbench.gui.review.presentation import Presentation

    review, window = _review(shell), shell.window
    if review.place == len(review.stops) - 1:
        review.go(0)
    presentation = window.findChild(Presentation) or Presentation(review, shell.jobs, window)
    presentation.setGeometry(window.screen().geometry())
    presentation.showFullScreen()
    presentation.activateWindow()


def _report(suffix: str, shell: Shell) -> None:
    from workbench.gui.review.exporting import export_report

    export_report(shell, _under_review(shell), suffix)


def _bundle(shell: Shell, for_sign_off: bool = False) -> None:
    from workbench.gui.review.exporting import export_bundle

    export_bundle(shell, _under_review(shell), for_sign_off)


ACTIONS = (
    *in_menu(
        "Recording",
        10,
        ShellAction("review.open", "Open a recording…", _choose, icon="folder"),
        ShellAction("review.close", "Close the recording", _close, enabled=_foreign),
    ),
    *in_menu(
        "File/Export",
        30,
        ShellAction(
            "review.report",
            "Report as PDF…",
            partial(_report, ".pdf"),
            shortcut="Ctrl+P",
            icon="file",
            enabled=_can_report,
        ),
        ShellAction("review.page", "Report as a web page…", partial(_report, ".html"), enabled=_can_report),
        ShellAction("review.bundle", "Review bundle…", _bundle, icon="export", enabled=_can_bundle),
        ShellAction(
            "review.full_bundle",
            "Bundle with team and simulator files…",
            partial(_bundle, for_sign_off=True),
            enabled=_can_add_files,
        ),
    ),
    *in_menu(
        "Recording",
        20,
        ShellAction(
            "review.previous",
            "Previous moment",
            partial(_step, -1),
            shortcut="Alt+Left",
            icon="chevron-left",
            enabled=_has_stops,
        ),
        ShellAction(
            "review.next",
            "Next moment",
            partial(_step, 1),
            shortcut="Alt+Right",
            icon="chevron-right",
            enabled=_has_stops,
        ),
        ShellAction(
            "review.previous_key",
            "Previous key moment",
            lambda shell: _review(shell).leap(-1),
            shortcut="Alt+Up",
            enabled=_has_stops,
        ),
        ShellAction(
            "review.next_key",
            "Next key moment",
            lambda shell: _review(shell).leap(1),
            shortcut="Alt+Down",
            enabled=_has_stops,
        ),
        mode="review",
    ),
    *in_menu(
        "Recording",
        30,
        ShellAction(
            "review.bookmark",
            "Bookmark this moment",
            lambda shell: _review(shell).toggle_bookmark(),
            shortcut="Ctrl+B",
            icon="bookmark",
            enabled=_has_stops,
        ),
        ShellAction(
            "review.comment",
            "Add a comment",
            lambda shell: _view(shell).write("comment"),
            shortcut="Ctrl+M",
            icon="comment",
            enabled=_has_stops,
        ),
        ShellAction(
            "review.action",
            "Add an action item",
            lambda shell: _view(shell).write("action"),
            shortcut="Ctrl+Shift+M",
            icon="flag",
            enabled=_has_stops,
        ),
        mode="review",
    ),
    *in_menu(
        "Recording",
        40,
        ShellAction(
            "review.compare",
            "Before and after",
            lambda shell: _view(shell).turn_to("comparison"),
            icon="scales",
            enabled=_has_stops,
        ),
        ShellAction("review.present", "Present", _present, shortcut="F8", icon="fullscreen", enabled=_has_stops),
        mode="review",
    ),
)
