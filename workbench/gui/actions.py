"""Actions as data. Menus, shortcuts, buttons and the command palette are all made from them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass, replace
from typing import Generic, TypeVar

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from workbench.gui import icons, kit

_MENUS = ("File", "Edit", "View", "Study", "Sign-off", "Models", "Help")
_MNEMONICS = {"Sign-off": "Sign-&off"}


Subject = TypeVar("Subject")


@dataclass(frozen=True)
class Action(Generic[Subject]):
    """Its functions are given the subject: in the window, the shell."""

    id: str
    text: str
    run: Callable[[Subject], object]
    _: KW_ONLY
    menu: str = ""
    """A menu such as `File` or `File/Export`. With none, it is reached from the command palette."""
    shortcut: str = ""
    other_shortcut: str = ""
    """It works too, but is not shown."""
    icon: str = ""
    tip: str = ""
    enabled: Callable[[Subject], object] | None = None
    checked: Callable[[Subject], object] | None = None
    mode: str = ""
    """The only mode in which it is enabled, if there is one."""
    group: int = 50
    """Orders a menu, with a line between groups."""


def in_menu(menu: str, group: int, *actions: Action[Subject], mode: str = "") -> list[Action[Subject]]:
    """Actions that stand together in a menu."""
    return [replace(action, menu=menu, group=group, mode=mode) for action in actions]


class Actions(Generic[Subject]):
    def __init__(self, subject: Subject, window: QWidget, mode: Callable[[], str]) -> None:
        self._subject, self._window, self._mode = subject, window, mode
        self._entries: dict[str, tuple[Action[Subject], QAction]] = {}

    def __iter__(self) -> Iterator[tuple[Action[Subject], QAction]]:
        return iter(self._entries.values())

    def __contains__(self, id: str) -> bool:
        return id in self._entries

    def __getitem__(self, id: str) -> QAction:
        return self._entries[id][1]

    def add(self, action: Action[Subject]) -> QAction:
        if action.id in self._entries:
            raise ValueError(f"There are two actions called {action.id}.")
        item = QAction(kit.literal(action.text), self._window)
        item.setIconText(action.text)
        item.setObjectName(action.id)
        item.setShortcuts([QKeySequence(keys) for keys in (action.shortcut, action.other_shortcut) if keys])
        item.setCheckable(action.checked is not None)
        keys = item.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        item.setToolTip(kit.tip((action.tip or action.text) + (f"  ({keys})" if keys else "")))
        if action.icon:
            icons.bind(item, action.icon, "muted")
        item.triggered.connect(lambda: self._run(action))
        self._window.addAction(item)
        self._entries[action.id] = (action, item)
        return item

    def refresh(self) -> None:
        for action, item in self:
            in_mode = action.mode in ("", self._mode())
            item.setEnabled(in_mode and (action.enabled is None or bool(action.enabled(self._subject))))
            if action.checked:
                item.setChecked(bool(action.checked(self._subject)))

    def fill(self, bar: QMenuBar) -> None:
        tops = dict.fromkeys(action.menu.partition("/")[0] for action, _ in self if action.menu)
        order = [*_MENUS[:-1], *(name for name in tops if name not in _MENUS), _MENUS[-1]]
        menus = {name: bar.addMenu(_MNEMONICS.get(name, f"&{name}")) for name in order if name in tops}
        groups: dict[QMenu, int] = {}

        def separate(menu: QMenu, group: int) -> QMenu:
            if groups.get(menu, group) != group:
                menu.addSeparator()
            groups[menu] = group
            return menu

        for action, item in sorted((entry for entry in self if entry[0].menu), key=lambda entry: entry[0].group):
            if action.menu not in menus:
                top, _, name = action.menu.partition("/")
                menus[action.menu] = separate(menus[top], action.group).addMenu(name)
            separate(menus[action.menu], action.group).addAction(item)

    def _run(self, action: Action[Subject]) -> None:
        action.run(self._subject)
        self.refresh()
