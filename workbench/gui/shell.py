"""The object that features plug into. It knows no feature, and no feature knows the main window's insides."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import cast

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from workbench.gui import theme
from workbench.gui.actions import Action, Actions, in_menu
from workbench.gui.extensions import Area, Extensions, Mode, Opener, Panel, PanelHost, SettingsPage
from workbench.gui.jobs import Jobs
from workbench.gui.session import Session
from workbench.gui.settings import Settings
from workbench.gui.window.main_window import MainWindow
from workbench.gui.window.opening import StudyOpener
from workbench.gui.window.pages import START

_WORKER_LOST = "The solver's process ended unexpectedly, and has been started again. Nothing was lost."


class Shell(QObject):
    mode_changed = Signal(str)

    def __init__(self, theme_name: str = "") -> None:
        super().__init__()
        self.settings = Settings()
        theme.apply(self._theme(theme_name))
        self.extensions = Extensions()
        self.jobs = Jobs(self)
        self.session = Session(self.jobs, parent=self)
        self.jobs.report = self.session.report
        self.window = MainWindow(self.session, self.settings, self.extensions)
        self.actions = Actions[Shell](self, self.window, lambda: self.mode)
        self.documents = StudyOpener(self.window, self.session, self.settings, self.extensions)
        self.window.dropped.connect(self.open_path)
        self.window.pages.shown.connect(self.refresh_actions)
        self.window.pages.mode_changed.connect(self.mode_changed)
        self.session.notified.connect(self.notify)
        self.jobs.worker_lost.connect(lambda: self.notify(_WORKER_LOST, "warn"))
        session = self.session
        for signal in (session.changed, session.busy_changed, session.selection_changed, session.focus_changed):
            signal.connect(self.refresh_actions)

    @property
    def mode(self) -> str:
        return self.window.pages.mode

    def furnish(self, start_screen: bool) -> None:
        """Once the features are installed, give each mode and panel an action, and build the menus."""
        modes = sorted(self.extensions.modes.values(), key=lambda mode: mode.order)
        panels = sorted(self.extensions.panels.values(), key=lambda panel: (panel.area, panel.order))
        self.add_actions(in_menu("View", 10, *(_mode_action(mode, number) for number, mode in enumerate(modes, 1))))
        self.add_actions(in_menu("View/Go to", 20, *map(_panel_action, panels)))
        self.window.furnish(self.actions, modes)
        self.refresh_actions()
        if start_screen:
            self.show_mode(START)

    def add_actions(self, actions: Iterable[ShellAction]) -> None:
        for action in actions:
            self.actions.add(action)

    def has_study(self) -> bool:
        return self.session.snapshot is not None

    def running(self, name: str) -> QObject | None:
        """A feature's own object, by its `objectName`, if it has been made. Asking this loads nothing."""
        return self.findChild(QObject, name, Qt.FindChildOption.FindDirectChildrenOnly)

    def action(self, id: str) -> QAction:
        return self.actions[id]

    def trigger(self, id: str) -> None:
        self.actions[id].trigger()

    def refresh_actions(self) -> None:
        self.actions.refresh()

    def add_mode(
        self,
        id: str,
        title: str,
        icon: str,
        factory: Callable[[], QWidget],
        order: int = 50,
        available: Callable[[], object] | None = None,
        occasional: bool = False,
    ) -> None:
        """Without `available`, the mode needs an open study. An `occasional` one is shown only while available."""
        available = available or (lambda: self.session.snapshot)
        self.extensions.modes[id] = Mode(id, title, icon, factory, order, available, occasional)

    def page(self, mode: str) -> QWidget:
        """A mode's widget, built if need be."""
        return self.window.pages.page(mode)

    def show_mode(self, id: str) -> QWidget:
        return self.window.pages.show_mode(id)

    def add_panel(
        self,
        id: str,
        title: str,
        area: Area,
        factory: Callable[[Session], QWidget],
        order: int = 50,
        replay: bool = False,
        available: Callable[[Session], object] = lambda session: True,
        icon: str = "",
    ) -> None:
        self.extensions.panels[id] = Panel(id, title, area, factory, order, replay, available, icon)

    def show_panel(self, id: str) -> QWidget:
        return cast(PanelHost, self.show_mode("design")).show_panel(id)

    def add_settings_page(self, id: str, title: str, factory: Callable[[], QWidget]) -> None:
        self.extensions.settings_pages.append(SettingsPage(id, title, factory))

    def show_settings(self, id: str = "") -> QWidget:
        from workbench.gui.window.settings_dialog import SettingsDialog

        dialog = SettingsDialog(self.window, self.extensions.settings_pages, id)
        dialog.open()
        return dialog

    def show_help(self, page: str = "") -> QWidget:
        from workbench.gui.window.manual import ManualWindow

        manual = self.window.findChild(ManualWindow) or ManualWindow(self.window)
        manual.turn_to(page)
        manual.show()
        manual.raise_()
        return manual

    def add_start_action(self, action_id: str, description: str) -> None:
        self.extensions.start_actions[action_id] = description

    def add_opener(self, suffixes: Iterable[str], description: str, open: Callable[[Path], object]) -> None:
        self.extensions.openers.append(Opener(tuple(suffixes), description, open))

    def on_load_failure(self, handler: Callable[[Path, Exception], bool]) -> None:
        self.extensions.load_failure_handlers.append(handler)

    def before_close(self, hook: Callable[[], bool]) -> None:
        self.extensions.close_hooks.append(hook)

    def on_rescue(self, hook: Callable[[], Path | None]) -> None:
        self.extensions.rescue_hooks.append(hook)

    def may_close(self) -> bool:
        return self.extensions.may_close()

    def open_path(self, path: Path, mode: str = "design") -> None:
        self.documents.open(path, mode)

    def reload(self) -> None:
        self.documents.reload()

    def notify(self, text: str, tone: theme.Tone = "info") -> None:
        self.window.toast.say(text, tone)

    def ask_open_path(self, title: str, filter: str) -> Path | None:
        return self._remember(QFileDialog.getOpenFileName(self.window, title, str(self._folder()), filter)[0])

    def ask_save_path(self, title: str, suggested_name: str, filter: str) -> Path | None:
        suggestion = self._folder() / suggested_name
        return self._remember(QFileDialog.getSaveFileName(self.window, title, str(suggestion), filter)[0])

    def apply_theme(self, name: str = "") -> None:
        """Use `light`, `dark` or `system`; by default, the one in the settings."""
        theme.apply(self._theme(name), everywhere=False)

    def shut_down(self) -> None:
        """End all background work and release the audit file."""
        self.settings.save()
        self.jobs.shut_down()
        if self.session.workspace is not None:
            self.session.workspace.close()

    def _theme(self, name: str) -> theme.Theme:
        name = name or self.settings.get("theme", "system")
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        return theme.DARK if name == "dark" or (name == "system" and system_is_dark) else theme.LIGHT

    def _folder(self) -> Path:
        return Path(self.settings.get("folder", str(Path.home())))

    def _remember(self, name: str) -> Path | None:
        if name:
            self.settings.set("folder", str(Path(name).parent))
        return Path(name) if name else None


ShellAction = Action[Shell]


def _mode_action(mode: Mode, number: int) -> ShellAction:
    return ShellAction(
        f"mode.{mode.id}",
        f"{mode.title} mode",
        lambda shell: shell.show_mode(mode.id),
        shortcut=f"Ctrl+{number}",
        icon=mode.icon,
        enabled=lambda shell: mode.available(),
    )


def _panel_action(panel: Panel) -> ShellAction:
    return ShellAction(
        f"panel.{panel.id}",
        panel.title,
        lambda shell: shell.show_panel(panel.id),
        enabled=lambda shell: shell.has_study() and panel.available(shell.session),
    )
