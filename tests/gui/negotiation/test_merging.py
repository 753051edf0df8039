from PySide6.QtWidgets import QApplication, QPushButton

from tests.workspace.branching import Repository
from workbench.gui.features.merging import MergeOffer
from workbench.gui.negotiation.decisions import SuspendedCard


def button(text):
    return next(each for each in QApplication.activeModalWidget().findChildren(QPushButton) if each.text() == text)


def test_a_conflict_is_merged_on_opening_or_while_open_and_a_rival_is_picked(
    shell, settle, click, tmp_path, monkeypatch
):
    repository = Repository(tmp_path, monkeypatch)
    for name, change in (("ann", "least=4 mm"), ("bob", "least=3 mm"), ("cy", "most=5 mm")):
        repository.on(name, change)
    repository.conflict("ann", "bob")
    shell.open_path(repository.study)
    settle()
    click(button("Merge"))
    settle()
    card = shell.window.findChild(SuspendedCard)
    assert [pick.accessibleName() for pick in card.picks if pick.isVisible()] == ["Pick decision 1", "Pick decision 2"]
    click(card.picks[1])
    QApplication.activeModalWidget().reason.setText("Picked at review")
    click(button("Confirm"))
    settle()
    assert (shell.session.snapshot.study.parameters["least"].value, card.isVisible()) == (3, False)

    repository.commit()
    repository.conflict("ann", "cy")
    offer = shell.findChild(MergeOffer)
    offer.look()
    settle()
    assert offer.notice.isVisible()
    click(offer.button)
    click(button("Merge"))
    settle()
    assert (shell.session.snapshot.study.parameters["most"].value, offer.notice.isVisible()) == (5, False)
