"""The product's line icons, drawn from `resources/icons` in any colour of the theme."""

from __future__ import annotations

from functools import cache, lru_cache

from PySide6.QtCore import QByteArray, QRect, QRectF, Qt
from PySide6.QtGui import QAction, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton, QApplication

from workbench.gui import theme
from workbench.locations import RESOURCES

_FOLDER = RESOURCES / "icons"
_OVERSAMPLING = 3


def icon(name: str, tone: str = "text") -> QIcon:
    """An icon in the current theme. `tone` is a tone or the name of one of the theme's colours."""
    return _icon(name, theme.current().ink(tone), theme.current().faint)


def application_icon() -> QIcon:
    return QIcon(str(_FOLDER / "application.svg"))


def pixmap(name: str, tone: str = "text", size: int = 16) -> QPixmap:
    result = _draw(name, theme.current().ink(tone), size * _OVERSAMPLING)
    result.setDevicePixelRatio(_OVERSAMPLING)
    return result


def paint(painter: QPainter, rect: QRect | QRectF, name: str, tone: str = "text") -> None:
    _renderer(name, theme.current().ink(tone)).render(painter, QRectF(rect))


def bind(target: QAbstractButton | QAction, name: str, tone: str = "text") -> None:
    """Give a button or an action an icon that follows the theme."""
    _follow_theme()
    target.setProperty("boundIcon", f"{name} {tone}")
    target.setIcon(icon(name, tone))


@cache
def _follow_theme() -> None:
    theme.on_change(_recolour)


def _recolour() -> None:
    for window in QApplication.topLevelWidgets():
        targets: list[QAbstractButton | QAction] = [*window.findChildren(QAbstractButton)]
        for target in (*targets, *window.findChildren(QAction)):
            if bound := target.property("boundIcon"):
                target.setIcon(icon(*bound.split()))


@lru_cache(maxsize=1024)
def _renderer(name: str, ink: str) -> QSvgRenderer:
    drawing = (_FOLDER / f"{name}.svg").read_bytes()
    return QSvgRenderer(QByteArray(drawing.replace(b"currentColor", ink.encode())))


@lru_cache(maxsize=1024)
def _icon(name: str, ink: str, disabled_ink: str) -> QIcon:
    result = QIcon()
    for size in (16, 32, 48):
        drawn = _draw(name, ink, size)
        result.addPixmap(drawn)
        result.addPixmap(drawn, QIcon.Mode.Selected)
    result.addPixmap(_draw(name, disabled_ink, 32), QIcon.Mode.Disabled)
    return result


def _draw(name: str, ink: str, size: int) -> QPixmap:
    result = QPixmap(size, size)
    result.fill(Qt.GlobalColor.transparent)
    with QPainter(result) as painter:
        _renderer(name, ink).render(painter)
    return result
