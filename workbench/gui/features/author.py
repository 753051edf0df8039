"""Author mode, and the actions that make, save and edit a study."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence

from workbench import locations
from workbench.gui.actions import Action
from workbench.gui.shell import Shell

if TYPE_CHECKING:
    from workbench.gui.author.editors.sheet_page import SheetPage
    from workbench.gui.author.session import AuthorSession
    from workbench.gui.author.view import AuthorView
    from workbench.workspace.drafts.draft import Draft


def install(shell: Shell) -> None:
    def author() -> AuthorSession:
        from workbench.gui.author.session import session_of

        return session_of(shell)

    def draft() -> Draft | None:
        """Asking this must not load Author mode."""
        running = next((child for child in shell.children() if child.objectName() == "author"), None)
        return cast("AuthorSession", running).draft if running else None

    def build() -> AuthorView:
        from workbench.gui.author.view import AuthorView

        return AuthorView(author())

    def view() -> AuthorView:
        return cast("AuthorView", shell.page("author"))

    def on_sheet(run: Callable[[SheetPage], object]) -> None:
        if page := view().sheet_page:
            run(page)

    def new() -> None:
        from workbench.editing.entries import BLANK

        author().start(BLANK.text)

    def rescue() -> Path | None:
        return author().saving.autosave() if draft() else None

    def editable() -> object:
        return draft() or shell.session.snapshot

    def offer_recovery() -> None:
        author().saving.offer_recovery(quietly=True)

    shell.add_mode("author", "Author", "author", build, 20, editable)
    shell.before_close(lambda: not draft() or author().saving.may_close())
    shell.on_rescue(rescue)
    shell.on_load_failure(lambda path, error: author().saving.take_faulty(path, error))
    if any((locations.data_folder() / "drafts").glob("*.json")):
        QTimer.singleShot(0, shell, offer_recovery)

    file = partial(Action, menu="File", group=20)
    edit = partial(Action, menu="Edit", mode="author")
    for action in (
        file(id="file.new", text="New study", run=new, shortcut="Ctrl+N", icon="plus", group=5),
        file(
            id="file.save",
            text="Save",
            run=lambda: author().saving.save(),
            shortcut="Ctrl+S",
            icon="save",
            enabled=draft,
        ),
        file(
            id="file.save_as",
            text="Save as…",
            run=lambda: author().saving.save_as(),
            shortcut="Ctrl+Shift+S",
            enabled=editable,
        ),
        file(id="file.recover", text="Recover unsaved work…", run=lambda: author().saving.offer_recovery()),
        edit(id="edit.undo", text="Undo", run=lambda: author().undo(), shortcut="Ctrl+Z", icon="undo", group=10),
        edit(id="edit.redo", text="Redo", run=lambda: author().redo(), shortcut="Ctrl+Y", icon="redo", group=10),
        edit(
            id="edit.add",
            text="Add a row",
            run=lambda: on_sheet(lambda page: page.view.add_row()),
            shortcut="Ctrl+Return",
            icon="plus",
            group=20,
        ),
        edit(
            id="edit.delete",
            text="Delete rows",
            run=lambda: on_sheet(lambda page: page.view.delete_rows()),
            shortcut="Ctrl+Delete",
            icon="trash",
            group=20,
        ),
        edit(
            id="edit.fill_down",
            text="Fill down",
            run=lambda: on_sheet(lambda page: page.focused_view.fill_down()),
            shortcut="Ctrl+D",
            group=20,
        ),
        edit(
            id="edit.move_up",
            text="Move rows up",
            run=lambda: on_sheet(lambda page: page.view.shift_rows(False)),
            shortcut="Alt+Up",
            group=20,
        ),
        edit(
            id="edit.move_down",
            text="Move rows down",
            run=lambda: on_sheet(lambda page: page.view.shift_rows(True)),
            shortcut="Alt+Down",
            group=20,
        ),
        edit(
            id="edit.rename",
            text="Rename everywhere",
            run=lambda: on_sheet(lambda page: page.view.rename()),
            shortcut="Shift+F2",
            group=20,
        ),
        edit(
            id="edit.members",
            text="Show or hide members",
            run=lambda: on_sheet(lambda page: page.view.toggle_members()),
            shortcut="Ctrl+Shift+M",
            group=30,
        ),
        edit(
            id="edit.uses",
            text="Where is this used?",
            run=lambda: view().show_uses(),
            shortcut="Ctrl+U",
            icon="search",
            group=30,
        ),
        edit(
            id="edit.filter",
            text="Filter rows",
            run=lambda: on_sheet(lambda page: page.filter.setFocus()),
            shortcut="Ctrl+F",
            icon="filter",
            group=30,
        ),
        edit(id="edit.next_page", text="Next page", run=lambda: view().turn(1), shortcut="Ctrl+PgDown", group=40),
        edit(
            id="edit.previous_page", text="Previous page", run=lambda: view().turn(-1), shortcut="Ctrl+PgUp", group=40
        ),
    ):
        shell.add_action(action)
    shell.action("edit.redo").setShortcuts([QKeySequence("Ctrl+Y"), QKeySequence("Ctrl+Shift+Z")])
    shell.add_start_action("file.new", "Build a study in spreadsheets and on the plot.")
