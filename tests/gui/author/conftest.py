import pytest

from tests.gui.author.hands import Hands


@pytest.fixture
def hands(shell, qtbot, settle):
    return Hands(shell, qtbot, settle)


@pytest.fixture
def edit(hands, open_study, tmp_path):
    """Open a study's text in Author mode, and give its path."""

    def edit(text):
        path = tmp_path / "study.yaml"
        path.write_bytes(text.encode())
        hands.shell.open_path(path, "author")
        hands.settle()
        return path

    return edit
