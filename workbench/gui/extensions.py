"""What features have added to the window. Widgets are held as factories, and built when first shown."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol

from PySide6.QtWidgets import QWidget

from workbench.gui.session import Session

Area = Literal["conflict", "steps", "tables", "picture", "values", "explore", "own"]
"""Where a panel lives in Design mode: see `design.layouts`. One of its `own` has a place on the rail."""


@dataclass(frozen=True, slots=True)
class Mode:
    id: str
    title: str
    icon: str
    factory: Callable[[], QWidget]
    order: int
    available: Callable[[], object]
    occasional: bool = False
    """Whether the switch leaves it out while it is not available."""


@dataclass(frozen=True, slots=True)
class Panel:
    id: str
    title: str
    area: Area
    factory: Callable[[Session], QWidget]
    order: int
    replay: bool
    """Whether it also belongs in a replay, where it is given a read-only session."""
    available: Callable[[Session], object]
    """Whether its tab is offered for the session's study."""
    icon: str


class PanelHost(Protocol):
    """Design mode's page."""

    def show_panel(self, id: str, /) -> QWidget: ...


@dataclass(frozen=True, slots=True)
class SettingsPage:
    id: str
    title: str
    factory: Callable[[], QWidget]


@dataclass(frozen=True, slots=True)
class Opener:
    suffixes: tuple[str, ...]
    description: str
    open: Callable[[Path], object]


@dataclass(slots=True)
class Extensions:
    start_screen: Callable[[], QWidget] = QWidget
    modes: dict[str, Mode] = field(default_factory=dict)
    panels: dict[str, Panel] = field(default_factory=dict)
    settings_pages: list[SettingsPage] = field(default_factory=list)
    start_actions: dict[str, str] = field(default_factory=dict)
    openers: list[Opener] = field(default_factory=list)
    load_failure_handlers: list[Callable[[Path, Exception], bool]] = field(default_factory=list)
    close_hooks: list[Callable[[], bool]] = field(default_factory=list)
    rescue_hooks: list[Callable[[], Path | None]] = field(default_factory=list)

    def may_close(self) -> bool:
        """Let every feature save its work, or refuse."""
        return all(hook() for hook in self.close_hooks)
