import pytest

from tests.workspace.governed import SHELF
from workbench.cli import main
from workbench.gui.author.session import session_of
from workbench.ledger.audit_file.audit import audit_path


@pytest.fixture
def decided(tmp_path):
    (path := tmp_path / "shelf.yaml").write_text(SHELF)
    assert main(["relax", str(path), "most=7 mm", "--reason", "Nothing else fits"]) == 0
    return path


def test_a_renamed_study_is_offered_its_record_and_save_as_asks_about_it(hands, decided):
    shell, window = hands.shell, hands.shell.window

    def save_as(path, answer=""):
        shell.ask_save_path = lambda *_: path
        if answer:
            hands.answer(answer)
        saved = session_of(shell).saving.save_as()
        hands.settle()
        return saved, len(shell.session.snapshot.decisions)

    shell.open_path(renamed := decided.rename(decided.with_name("board.yaml")), "author")
    hands.settle()
    assert not shell.session.snapshot.decisions
    hands.press("Bring it along", window)
    hands.settle()
    assert (len(shell.session.snapshot.decisions), audit_path(decided).exists()) == (1, False)

    assert save_as(copy := decided.with_name("copy.yaml"), "Cancel") == (False, 1)
    assert not copy.exists()
    assert save_as(copy, "Bring the record along") == (True, 1)
    assert audit_path(copy).read_bytes() == audit_path(renamed).read_bytes()
    assert save_as(decided.with_name("fresh.yaml"), "Start afresh") == (True, 0)

    (library := decided.with_name("library.yaml")).write_text("format: 1\n")
    decided.with_name("user.yaml").write_text("format: 1\ninclude: [library.yaml]\n")
    assert save_as(renamed) == save_as(library) == (False, 0)
    assert library.read_text() == "format: 1\n"
