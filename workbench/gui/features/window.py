"""The window's own actions: files, theme, settings, the command palette and help."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from workbench.gui import theme
from workbench.gui.actions import Action
from workbench.gui.shell import Shell
from workbench.gui.window.pages import START


def install(shell: Shell) -> None:
    def switch_theme() -> None:
        shell.settings.set("theme", "light" if theme.current().dark else "dark")
        shell.apply_theme()

    def show_palette() -> None:
        from workbench.gui.frame.palette import Palette

        Palette(shell).pop_up()

    def start_tour() -> None:
        from workbench.gui.frame.tour import start_tour

        start_tour(shell)

    def show_about() -> None:
        from workbench.gui.frame.about import about

        about(shell.window).open()

    def choose() -> None:
        if path := shell.ask_open_path("Open", shell.documents.file_filter):
            shell.open_path(path)

    def start_screen() -> QWidget:
        from workbench.gui.frame.start import StartScreen

        return StartScreen(shell)

    def general_page() -> QWidget:
        from workbench.gui.frame.preferences import GeneralPage

        return GeneralPage(shell)

    def identity_page() -> QWidget:
        from workbench.gui.frame.identity import IdentityPage

        return IdentityPage(shell)

    shell.extensions.start_screen = start_screen
    shell.add_settings_page("general", "General", general_page)
    shell.add_settings_page("identity", "Name and key", identity_page)
    documents, session = shell.documents, shell.session
    for action in (
        Action(id="file.open", text="Open…", run=choose, menu="File", shortcut="Ctrl+O", icon="folder", group=10),
        Action(
            id="view.start",
            text="Examples and recent files",
            run=lambda: shell.show_mode(START),
            menu="File",
            shortcut="Ctrl+0",
            icon="grid",
            group=10,
        ),
        Action(
            id="file.reload",
            text="Reload from disk",
            run=documents.reload,
            menu="File",
            icon="refresh",
            enabled=lambda: session.workspace,
            group=80,
        ),
        Action(
            id="file.close",
            text="Close study",
            run=documents.close,
            menu="File",
            shortcut="Ctrl+W",
            enabled=lambda: shell.mode != START or session.workspace,
            group=80,
        ),
        Action(
            id="file.settings",
            text="Settings…",
            run=shell.show_settings,
            menu="File",
            shortcut="Ctrl+,",
            icon="settings",
            group=90,
        ),
        Action(id="file.quit", text="Quit", run=shell.window.close, menu="File", shortcut="Ctrl+Q", group=99),
        Action(
            id="view.palette",
            text="Command palette…",
            run=show_palette,
            menu="View",
            shortcut="Ctrl+K",
            icon="search",
            group=20,
        ),
        Action(
            id="view.theme",
            text="Dark theme",
            run=switch_theme,
            menu="View",
            shortcut="Ctrl+Shift+L",
            checked=lambda: theme.current().dark,
            group=90,
        ),
        Action(id="help.manual", text="Manual", run=shell.show_help, menu="Help", shortcut="F1", icon="book"),
        Action(id="help.keys", text="Shortcuts", run=lambda: shell.show_help("installing.md#shortcuts"), menu="Help"),
        Action(id="help.tour", text="Take the tour", run=start_tour, menu="Help", icon="flag"),
        Action(id="help.about", text="About CAAF Workbench", run=show_about, menu="Help", group=90),
    ):
        shell.add_action(action)
