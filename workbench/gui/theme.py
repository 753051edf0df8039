"""Colours and fonts, in light and dark.

Pass and fail are bluish green and vermilion, which stay apart under the common forms of colour blindness.
Neither is ever used without an icon, a word or hatching.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cache
from string import Template
from typing import Literal

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from workbench.locations import RESOURCES

Tone = Literal["neutral", "info", "pass", "fail", "warn", "lock"]
TONES: tuple[Tone, ...] = ("neutral", "info", "pass", "fail", "warn", "lock")
TEXT_SIZE = 13
SIZES = (100, 125, 150, 200)
"""Of the whole window, in per cent of what the desktop asks for."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Theme:
    dark: bool
    window: str
    surface: str
    raised: str
    sunken: str
    border: str
    border_strong: str
    text: str
    muted: str
    faint: str
    accent: str
    accent_hover: str
    accent_soft: str
    on_accent: str
    good: str
    good_soft: str
    bad: str
    bad_soft: str
    warn: str
    warn_soft: str
    lock: str
    lock_soft: str
    grid: str
    series: tuple[str, ...]

    def tone(self, tone: str) -> tuple[str, str]:
        """A tone's strong colour, for text and icons, and its soft one, to go behind them."""
        return {
            "neutral": (self.muted, self.sunken),
            "info": (self.accent, self.accent_soft),
            "pass": (self.good, self.good_soft),
            "fail": (self.bad, self.bad_soft),
            "warn": (self.warn, self.warn_soft),
            "lock": (self.lock, self.lock_soft),
        }[tone]

    def ink(self, name: str) -> str:
        """The strong colour of a tone, or the colour of that name."""
        return self.tone(name)[0] if name in TONES else str(getattr(self, name))


# fmt: off
LIGHT = Theme(
    dark=False, window="#F1F3F7", surface="#FFFFFF", raised="#F9FAFC", sunken="#EDF0F5",
    border="#DEE2EA", border_strong="#C2C9D6", text="#1A2130", muted="#556074", faint="#868FA2", grid="#E8EBF1",
    accent="#215BDB", accent_hover="#1A4BB8", accent_soft="#E5EDFE", on_accent="#FFFFFF",
    good="#00735C", good_soft="#DFF4EE", bad="#B93815", bad_soft="#FDEBE4",
    warn="#855A00", warn_soft="#FDF2D3", lock="#6941C6", lock_soft="#F0EBFD",
    series=("#0072B2", "#C75300", "#A8468A", "#8F7000", "#007C8F", "#5B4FC4", "#7A5230", "#4D5A6B"),
)
DARK = Theme(
    dark=True, window="#101319", surface="#191D25", raised="#20252F", sunken="#272D39",
    border="#2B313E", border_strong="#434C5F", text="#E7EAF0", muted="#A3ACBD", faint="#737D91", grid="#252B36",
    accent="#74A5FF", accent_hover="#96BBFF", accent_soft="#1D2C4A", on_accent="#0B1426",
    good="#43D1AE", good_soft="#14312D", bad="#FF9270", bad_soft="#3A221D",
    warn="#F0C04E", warn_soft="#352C15", lock="#BBA2FF", lock_soft="#252239",
    series=("#56B4E9", "#F5A03C", "#E88FC2", "#E6DA55", "#4FD0E0", "#A59BFF", "#D2A679", "#B4C0D0"),
)
# fmt: on


class _Switch(QObject):
    changed = Signal()
    theme: Theme | None = None
    base: Theme | None = None
    """That of the application's own style sheet."""


@cache
def _switch() -> _Switch:
    return _Switch()


def current() -> Theme:
    return _switch().theme or LIGHT


def on_change(restyle: Callable[[], object]) -> None:
    """Call a QObject's bound method after each change of theme, for as long as the object lives."""
    _switch().changed.connect(restyle)


def colour(code: str, alpha: int = 255) -> QColor:
    result = QColor(code)
    result.setAlpha(alpha)
    return result


def font(size: int = 0, bold: bool = False, mono: bool = False) -> QFont:
    """The product's font, `size` pixels larger than body text."""
    return QFont(_font(size, bold, mono))


@cache
def _font(size: int, bold: bool, mono: bool) -> QFont:
    result = QFont()
    result.setFamilies(["DejaVu Sans Mono"] if mono else ["Inter", "DejaVu Sans"])
    result.setPixelSize(TEXT_SIZE + size - mono)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    result.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    result.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    # Inter's contextual forms would redraw what the user typed, such as `->` and `2x3`.
    result.setFeature(QFont.Tag("calt"), 0)
    return result


def apply(theme: Theme, everywhere: bool = True) -> None:
    """Restyle the application. That costs time for each widget, so an open window prefers to `dress` what it shows."""
    application, switch = QApplication.instance(), _switch()
    assert isinstance(application, QApplication)
    if switch.theme is theme and (switch.base is theme or not everywhere):
        return
    if switch.theme is None:
        for path in sorted((RESOURCES / "fonts").glob("*.?tf")):
            QFontDatabase.addApplicationFont(str(path))
        application.setStyle("Fusion")
        application.setFont(font())
    switch.theme = theme
    if everywhere:
        # Qt restyles much faster from no style sheet than from another one.
        application.setStyleSheet("")
    application.setPalette(_palette(theme))
    if everywhere:
        switch.base = theme
        application.setStyleSheet(_stylesheet(theme))
    switch.changed.emit()


def dress(widget: QWidget) -> None:
    """Bring a widget and its children to the current theme, if that is not the application's."""
    if (sheet := "" if current() is _switch().base else _stylesheet(current())) != widget.styleSheet():
        widget.setStyleSheet(sheet)


@cache
def _stylesheet(theme: Theme) -> str:
    common, each_tone = (RESOURCES / "window.qss").read_text(encoding="utf-8").split("/* For each tone */")
    controls = (RESOURCES / "icons" / "controls").as_posix()
    sheet = Template(common).substitute(asdict(theme), controls=controls, shade="dark" if theme.dark else "light")
    for tone in TONES:
        strong, soft = theme.tone(tone)
        edge = colour(strong, 90).name(QColor.NameFormat.HexArgb)
        sheet += Template(each_tone).substitute(tone=tone, strong=strong, soft=soft, edge=edge)
    return sheet


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.raised), QColor(theme.surface))
    for code, roles in (
        (theme.surface, (role.Window, role.Base)),
        (theme.raised, (role.AlternateBase, role.Button, role.ToolTipBase)),
        (theme.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)),
        (theme.faint, (role.PlaceholderText,)),
        (theme.accent_soft, (role.Highlight,)),
        (theme.accent, (role.Link, role.LinkVisited, role.Accent)),
        (theme.border, (role.Light, role.Midlight, role.Mid, role.Dark)),
    ):
        for each in roles:
            palette.setColor(each, QColor(code))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.faint))
    return palette
