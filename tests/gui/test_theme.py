import pytest
from PySide6.QtGui import QColor

from workbench.gui import theme


def contrast(*codes):
    """The ratio that WCAG 2 defines."""

    def luminance(code):
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(code).getRgbF()[:3]]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    darker, lighter = sorted(map(luminance, codes))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK])
def test_all_text_has_the_contrast_that_wcag_aa_asks_for(colours):
    pairs = [(colours.on_accent, colours.accent), *((ink, colours.surface) for ink in colours.series)]
    for strong, soft in map(colours.tone, theme.TONES):
        pairs += [(strong, soft), (strong, colours.surface), (colours.text, soft), (colours.muted, soft)]
    assert [pair for pair in pairs if contrast(*pair) < 4.5] == []


def test_the_theme_switches_live_with_its_icons_and_is_remembered(shell, settle):
    def look():
        icon = shell.action("file.open").icon().pixmap(16).toImage()
        return shell.window.grab().toImage().pixelColor(3, 400).name().upper(), icon

    light, light_icon = look()
    shell.trigger("view.theme")
    settle()
    dark, dark_icon = look()
    assert (light, dark) == (theme.LIGHT.window, theme.DARK.window)
    assert light_icon != dark_icon
    assert '"theme": "dark"' in shell.settings.path.read_text()
