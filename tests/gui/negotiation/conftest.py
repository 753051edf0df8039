import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton

from tests.negotiation.studies import STUDIES


@pytest.fixture
def paradox(shell, open_study, settle):
    """Open a study, by its name in tests/cases or its path, and run it to its paradox."""

    def paradox(study):
        open_study(STUDIES / f"{study}.yaml" if isinstance(study, str) else study)
        shell.session.command("Run", lambda workspace, job: workspace.run())
        settle()
        assert shell.session.snapshot.run.outcome == "paradox"
        return shell.show_panel("negotiation")

    return paradox


@pytest.fixture
def click(qtbot):
    """Click a widget, or the button inside it whose accessible name starts so."""

    def click(widget, name=None):
        if name:
            widget = next(b for b in widget.findChildren(QAbstractButton) if b.accessibleName().startswith(name))
        qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)

    return click


@pytest.fixture
def enter(qtbot):
    def enter(field, text):
        field.selectAll()
        qtbot.keyClicks(field, text)

    return enter
