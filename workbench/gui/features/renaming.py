"""The offer to bring along the record that a renamed or moved study left behind."""

from __future__ import annotations

from typing import TYPE_CHECKING

from workbench.gui import kit
from workbench.gui.jobs import Job
from workbench.gui.shell import Shell

if TYPE_CHECKING:
    from workbench.workspace.history.renaming import StrayRecord

_DECLINED = "renaming.declined"


def install(shell: Shell) -> None:
    session, notices = shell.session, list[kit.Notice]()

    def withdraw() -> None:
        while notices:
            notices[-1].clear()
            notices.pop().deleteLater()

    def look() -> None:
        withdraw()
        if (workspace := session.workspace) is None or (path := workspace.path) is None:
            return
        folders = [each.parent for each in shell.documents.recent]

        def work(job: Job) -> StrayRecord | None:
            from workbench.workspace.history.renaming import left_behind

            return left_behind(path, workspace.snapshot.written, folders)

        def done(found: StrayRecord | None) -> None:
            if found and workspace is session.workspace and f"{found.path}|{path}" not in declined():
                offer(found, f"{found.path}|{path}")

        shell.jobs.start("left behind", work, done)

    def declined() -> list[str]:
        return shell.settings.get(_DECLINED, list[str]())

    def offer(found: StrayRecord, pairing: str) -> None:
        def decline() -> None:
            shell.settings.set(_DECLINED, [*declined(), pairing])
            withdraw()

        def brought(sentence: str) -> None:
            withdraw()
            shell.notify(sentence, "pass")

        def bring() -> None:
            session.command("Bringing the record along", lambda w, job: w.bring_along(found.path), brought)

        notices.append(notice := kit.Notice("warn"))
        notice.add_button(kit.button("Bring it along", bring, "primary", tip=str(found.path)))
        notice.add_button(kit.button("Leave it", decline))
        shell.window.add_notice(notice)
        notice.show_message(found.sentence)

    session.opened.connect(look)
