"""The window's own actions: files, theme, settings, the command palette and help."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QWidget

from workbench.gui import theme
from workbench.gui.actions import in_menu
from workbench.gui.shell import Shell, ShellAction
from workbench.gui.window.pages import START


def install(shell: Shell) -> None:
    shell.extensions.start_screen = partial(_start_screen, shell)
    shell.add_settings_page("general", "General", partial(_general_page, shell))
    shell.add_settings_page("identity", "Name and key", partial(_identity_page, shell))
    shell.add_actions(ACTIONS)


def _start_screen(shell: Shell) -> QWidget:
    from workbench.gui.frame.start import StartScreen

    return StartScreen(shell)


def _general_page(shell: Shell) -> QWidget:
    from workbench.gui.frame.preferences import GeneralPage

    return GeneralPage(shell)


def _identity_page(shell: Shell) -> QWidget:
    from workbench.gui.frame.identity import IdentityPage

    return IdentityPage(shell)


def _choose(shell: Shell) -> None:
    if path := shell.ask_open_path("Open", shell.documents.file_filter):
        shell.open_path(path)


def _switch_theme(shell: Shell) -> None:
    shell.settings.set("theme", "light" if theme.current().dark else "dark")
    shell.apply_theme()


def _show_palette(shell: Shell) -> None:
    from workbench.gui.frame.palette import Palette

    Palette(shell).pop_up()


def _start_tour(shell: Shell) -> None:
    from workbench.gui.frame.tour import start_tour

    start_tour(shell)


def _show_about(shell: Shell) -> None:
    from workbench.gui.frame.about import about

    about(shell.window).open()


ACTIONS = (
    *in_menu(
        "File",
        10,
        ShellAction("file.open", "Open…", _choose, shortcut="Ctrl+O", icon="folder"),
        ShellAction(
            "view.start",
            "Examples and recent files",
            lambda shell: shell.show_mode(START),
            shortcut="Ctrl+0",
            icon="grid",
        ),
    ),
    *in_menu(
        "File",
        80,
        ShellAction(
            "file.reload",
            "Reload from disk",
            Shell.reload,
            icon="refresh",
            enabled=lambda shell: shell.session.workspace,
        ),
        ShellAction(
            "file.close",
            "Close study",
            lambda shell: shell.documents.close(),
            shortcut="Ctrl+W",
            enabled=lambda shell: shell.mode != START or shell.session.workspace,
        ),
    ),
    ShellAction(
        "file.settings", "Settings…", Shell.show_settings, menu="File", shortcut="Ctrl+,", icon="settings", group=90
    ),
    ShellAction("file.quit", "Quit", lambda shell: shell.window.close(), menu="File", shortcut="Ctrl+Q", group=99),
    ShellAction(
        "view.palette", "Command palette…", _show_palette, menu="View", shortcut="Ctrl+K", icon="search", group=20
    ),
    ShellAction(
        "view.theme",
        "Dark theme",
        _switch_theme,
        menu="View",
        shortcut="Ctrl+Shift+L",
        checked=lambda shell: theme.current().dark,
        group=90,
    ),
    *in_menu(
        "Help",
        50,
        ShellAction("help.manual", "Manual", Shell.show_help, shortcut="F1", icon="book"),
        ShellAction("help.keys", "Shortcuts", lambda shell: shell.show_help("installing.md#shortcuts")),
        ShellAction("help.tour", "Take the tour", _start_tour, icon="flag"),
    ),
    ShellAction("help.about", "About CAAF Workbench", _show_about, menu="Help", group=90),
)
