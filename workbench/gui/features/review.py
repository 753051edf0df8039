"""Review mode, reports and review bundles."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from workbench.gui.actions import Action
from workbench.gui.shell import Shell

if TYPE_CHECKING:
    from workbench.gui.review.session import ReviewSession
    from workbench.gui.review.view import ReviewView
    from workbench.workspace.bundles.opening import OpenedRecording

_SUFFIXES = (".wbreview", ".audit.jsonl")


def install(shell: Shell) -> None:
    feature = _Feature(shell)
    shell.add_mode(
        "review", "Review", "review", feature.make_view, 30, lambda: shell.session.snapshot or feature.foreign
    )
    shell.add_opener(_SUFFIXES, "Review bundles and audit files", feature.open)
    shell.add_action(
        Action(
            id="review.open", text="Open a recording…", run=feature.choose, menu="Recording", icon="folder", group=10
        )
    )
    shell.add_action(
        Action(
            id="review.close",
            text="Close the recording",
            run=feature.close,
            menu="Recording",
            enabled=lambda: feature.foreign,
            group=10,
        )
    )
    _add_exports(shell, feature)
    _add_replay_actions(shell, feature)


def _add_exports(shell: Shell, feature: _Feature) -> None:
    for id, text, shortcut, icon, run, enabled in (
        ("report", "Report as PDF…", "Ctrl+P", "file", partial(feature.report, ".pdf"), feature.can_report),
        ("page", "Report as a web page…", "", "", partial(feature.report, ".html"), feature.can_report),
        ("bundle", "Review bundle…", "", "export", feature.bundle, feature.can_bundle),
        (
            "full_bundle",
            "Bundle with team and simulator files…",
            "",
            "",
            partial(feature.bundle, True),
            feature.can_add_files,
        ),
    ):
        shell.add_action(
            Action(
                id=f"review.{id}",
                text=text,
                run=run,
                menu="File/Export",
                shortcut=shortcut,
                icon=icon,
                enabled=enabled,
                group=30,
            )
        )


def _add_replay_actions(shell: Shell, feature: _Feature) -> None:
    for group, id, text, shortcut, icon, run in (
        (20, "previous", "Previous moment", "Alt+Left", "chevron-left", partial(feature.step, -1)),
        (20, "next", "Next moment", "Alt+Right", "chevron-right", partial(feature.step, 1)),
        (20, "previous_key", "Previous key moment", "Alt+Up", "", lambda: feature.review_session.leap(-1)),
        (20, "next_key", "Next key moment", "Alt+Down", "", lambda: feature.review_session.leap(1)),
        (
            30,
            "bookmark",
            "Bookmark this moment",
            "Ctrl+B",
            "bookmark",
            lambda: feature.review_session.toggle_bookmark(),
        ),
        (30, "comment", "Add a comment", "Ctrl+M", "comment", lambda: feature.view.write("comment")),
        (30, "action", "Add an action item", "Ctrl+Shift+M", "flag", lambda: feature.view.write("action")),
        (40, "compare", "Before and after", "", "scales", lambda: feature.view.turn_to("comparison")),
        (40, "present", "Present", "F8", "fullscreen", feature.present),
    ):
        shell.add_action(
            Action(
                id=f"review.{id}",
                text=text,
                run=run,
                menu="Recording",
                shortcut=shortcut,
                icon=icon,
                enabled=feature.has_stops,
                mode="review",
                group=group,
            )
        )


class _Feature:
    """Puts off importing anything of Review mode until it is used."""

    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._review_session: ReviewSession | None = None

    @property
    def review_session(self) -> ReviewSession:
        if self._review_session is None:
            from workbench.gui.review.session import ReviewSession

            self._review_session = ReviewSession(self._shell)
        return self._review_session

    @property
    def view(self) -> ReviewView:
        return cast("ReviewView", self._shell.page("review"))

    @property
    def foreign(self) -> bool:
        return self._review_session is not None and self._review_session.foreign

    @property
    def _under_review(self) -> OpenedRecording | None:
        """The recording that an export is of, if it is not of the open study."""
        return self.review_session.review if self.foreign and self._shell.mode == "review" else None

    def has_stops(self) -> bool:
        return self._review_session is not None and bool(self._review_session.stops)

    def can_report(self) -> bool:
        review = self._under_review
        return review.sound and self.has_stops() if review else self._shell.session.snapshot is not None

    def can_bundle(self) -> bool:
        return self.can_report() and (self._under_review is None or self._under_review.bundle is not None)

    def can_add_files(self) -> bool:
        return self.can_report() and self._under_review is None

    def make_view(self) -> ReviewView:
        from workbench.gui.review.view import ReviewView

        return ReviewView(self._shell, self.review_session)

    def choose(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in _SUFFIXES)
        if path := self._shell.ask_open_path("Open a recording", f"Review bundles and audit files ({patterns})"):
            self.open(path)

    def open(self, path: Path) -> None:
        self.review_session.open(path)

    def close(self) -> None:
        self.review_session.put_away()
        if self._shell.mode == "review" and self._shell.session.snapshot is None:
            self._shell.show_mode("start")

    def step(self, direction: int) -> None:
        self.review_session.go(self.review_session.place + direction)

    def present(self) -> None:
        from workbench.gui.review.presentation import Presentation

        if self.review_session.place == len(self.review_session.stops) - 1:
            self.review_session.go(0)
        window = self._shell.window
        presentation = window.findChild(Presentation) or Presentation(self.review_session, self._shell.jobs, window)
        presentation.setGeometry(window.screen().geometry())
        presentation.showFullScreen()
        presentation.activateWindow()

    def report(self, suffix: str) -> None:
        from workbench.gui.review.exporting import export_report

        export_report(self._shell, self._under_review, suffix)

    def bundle(self, for_sign_off: bool = False) -> None:
        from workbench.gui.review.exporting import export_bundle

        export_bundle(self._shell, self._under_review, for_sign_off)
