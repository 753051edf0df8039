import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton

from tests.negotiation.studies import STUDIES


@pytest.fixture
def paradox(shell, open_study, settle):
    """Open a study, by its name in tests/cases or its path, and go to its ways out."""

    def paradox(study):
        open_study(STUDIES / f"{study}.yaml" if isinstance(study, str) else study)
        assert shell.session.snapshot.analysis.verdict == "paradox"
        return shell.show_panel("negotiation")

    return paradox


@pytest.fixture
def click(qtbot, choose):
    """Click a widget, the button inside it whose accessible name starts so, or one of a panel's ways out."""

    def click(widget, name=None, option=None):
        if option:
            return choose(widget, option)
        if name:
            widget = next(b for b in widget.findChildren(QAbstractButton) if b.accessibleName().startswith(name))
        qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)
        return widget

    return click


@pytest.fixture
def enter(qtbot):
    def enter(field, text):
        field.selectAll()
        qtbot.keyClicks(field, text)

    return enter
