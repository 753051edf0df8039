from contextlib import closing

from PySide6.QtCore import Qt

from tests.workspace.governed import SHELF
from workbench.gui.frame.prompts import PromptDialog, Prompter
from workbench.ledger.signing.asking import asking_through
from workbench.ledger.signing.keys import create_key, own_key
from workbench.workspace.person import known_name

LEFT = Qt.MouseButton.LeftButton


def test_the_first_decision_asks_for_a_name_which_settings_then_holds(shell, qtbot, settle, open_study, tmp_path):
    def hand_over(answer=None):
        shell.session.command("Handing over", lambda workspace, job: workspace.hand_over(reason="Leaving"))
        if answer is not None:
            qtbot.waitUntil(
                lambda: any(each.isVisible() for each in shell.window.findChildren(PromptDialog)), timeout=60_000
            )
            dialog = next(each for each in shell.window.findChildren(PromptDialog) if each.isVisible())
            qtbot.keyClicks(dialog.field, answer)
            qtbot.keyClick(dialog.field, Qt.Key.Key_Return if answer else Qt.Key.Key_Escape)
        settle()
        return [decision.by for decision in shell.session.snapshot.decisions]

    (path := tmp_path / "shelf.yaml").write_text(SHELF)
    open_study(path)
    with closing(Prompter(shell)) as prompter, asking_through(prompter.ask):
        assert hand_over("") == []
        assert hand_over("Engineer") == ["Engineer"]
        settings = shell.show_settings("identity")
        qtbot.keyClicks(settings.built["identity"].name, " two")
        qtbot.mouseClick(settings.ok, LEFT)
        assert hand_over() == ["Engineer", "Engineer two"]


def test_settings_protects_the_key_once_both_passphrases_agree(shell, qtbot, settle):
    create_key("Key holder")
    settings = shell.show_settings("identity")
    page = settings.built["identity"]
    assert (page.name.text(), page.name.isEnabled()) == (known_name(), False)
    page.protect.click()
    qtbot.keyClicks(page.passphrase, "secret")
    qtbot.mouseClick(settings.ok, LEFT)
    assert "same passphrase" in page.notice.text()
    qtbot.keyClicks(page.again, "secret")
    qtbot.mouseClick(settings.ok, LEFT)
    settle()
    assert own_key().protected
