"""Author mode, and the actions that make, save and edit a study."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QTimer

from workbench import locations
from workbench.gui.actions import in_menu
from workbench.gui.shell import Shell, ShellAction

if TYPE_CHECKING:
    from workbench.gui.author.editors.sheet_page import SheetPage
    from workbench.gui.author.session import AuthorSession
    from workbench.gui.author.view import AuthorView
    from workbench.workspace.drafts.draft import Draft


def install(shell: Shell) -> None:
    shell.add_mode("author", "Author", "author", partial(_build, shell), 20, partial(_editable, shell))
    shell.before_close(lambda: not _draft(shell) or _author(shell).saving.may_close())
    shell.on_rescue(lambda: _author(shell).saving.autosave() if _draft(shell) else None)
    shell.on_load_failure(lambda path, error: _author(shell).saving.take_faulty(path, error))
    if any((locations.data_folder() / "drafts").glob("*.json")):
        QTimer.singleShot(0, shell, lambda: _author(shell).saving.offer_recovery(quietly=True))
    shell.add_actions(ACTIONS)
    shell.add_start_action("file.new", "In spreadsheets and on the plot")


def _author(shell: Shell) -> AuthorSession:
    from workbench.gui.author.session import session_of

    return session_of(shell)


def _draft(shell: Shell) -> Draft | None:
    """Asking this must not load Author mode."""
    return cast("AuthorSession", running).draft if (running := shell.running("author")) else None


def _editable(shell: Shell) -> object:
    return _draft(shell) or shell.session.snapshot


def _build(shell: Shell) -> AuthorView:
    from workbench.gui.author.view import AuthorView

    return AuthorView(_author(shell))


def _view(shell: Shell) -> AuthorView:
    return cast("AuthorView", shell.page("author"))


def _on_sheet(run: Callable[[SheetPage], object]) -> Callable[[Shell], object]:
    """It does nothing on a page that is no sheet."""
    return lambda shell: (page := _view(shell).sheet_page) and run(page)


def _new(shell: Shell) -> None:
    from workbench.editing.entries import BLANK

    _author(shell).start(BLANK.text)


ACTIONS = (
    ShellAction("file.new", "New study", _new, menu="File", shortcut="Ctrl+N", icon="plus", group=5),
    *in_menu(
        "File",
        20,
        ShellAction(
            "file.save",
            "Save",
            lambda shell: _author(shell).saving.save(),
            shortcut="Ctrl+S",
            icon="save",
            enabled=_draft,
        ),
        ShellAction(
            "file.save_as",
            "Save as…",
            lambda shell: _author(shell).saving.save_as(),
            shortcut="Ctrl+Shift+S",
            enabled=_editable,
        ),
        ShellAction("file.recover", "Recover unsaved work…", lambda shell: _author(shell).saving.offer_recovery()),
    ),
    *in_menu(
        "Edit",
        10,
        ShellAction("edit.undo", "Undo", lambda shell: _author(shell).undo(), shortcut="Ctrl+Z", icon="undo"),
        ShellAction(
            "edit.redo",
            "Redo",
            lambda shell: _author(shell).redo(),
            shortcut="Ctrl+Y",
            other_shortcut="Ctrl+Shift+Z",
            icon="redo",
        ),
        mode="author",
    ),
    *in_menu(
        "Edit",
        20,
        ShellAction(
            "edit.add", "Add a row", _on_sheet(lambda page: page.view.add_row()), shortcut="Ctrl+Return", icon="plus"
        ),
        ShellAction(
            "edit.delete",
            "Delete rows",
            _on_sheet(lambda page: page.view.delete_rows()),
            shortcut="Ctrl+Delete",
            icon="trash",
        ),
        ShellAction(
            "edit.fill_down", "Fill down", _on_sheet(lambda page: page.focused_view.fill_down()), shortcut="Ctrl+D"
        ),
        ShellAction(
            "edit.move_up", "Move rows up", _on_sheet(lambda page: page.view.shift_rows(False)), shortcut="Alt+Up"
        ),
        ShellAction(
            "edit.move_down", "Move rows down", _on_sheet(lambda page: page.view.shift_rows(True)), shortcut="Alt+Down"
        ),
        ShellAction(
            "edit.rename", "Rename everywhere", _on_sheet(lambda page: page.view.rename()), shortcut="Shift+F2"
        ),
        mode="author",
    ),
    *in_menu(
        "Edit",
        30,
        ShellAction(
            "edit.members",
            "Show or hide members",
            _on_sheet(lambda page: page.view.toggle_members()),
            shortcut="Ctrl+Shift+M",
        ),
        ShellAction(
            "edit.uses", "Where is this used?", lambda shell: _view(shell).show_uses(), shortcut="Ctrl+U", icon="search"
        ),
        ShellAction(
            "edit.filter",
            "Filter rows",
            _on_sheet(lambda page: page.filter.setFocus()),
            shortcut="Ctrl+F",
            icon="filter",
        ),
        mode="author",
    ),
    *in_menu(
        "Edit",
        40,
        ShellAction("edit.next_page", "Next page", lambda shell: _view(shell).turn(1), shortcut="Ctrl+PgDown"),
        ShellAction("edit.previous_page", "Previous page", lambda shell: _view(shell).turn(-1), shortcut="Ctrl+PgUp"),
        mode="author",
    ),
)
