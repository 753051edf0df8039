import shutil

import pytest

from tests.workspace.governed import edit
from workbench.ledger.audit import audit_path
from workbench.locations import BUNDLED_STUDIES


@pytest.fixture
def decided(office, run):
    run("relax", "shelf.yaml", "most=7 mm", "--reason", "Nothing else fits")
    return office.path, audit_path(office.path).read_bytes(), run


@pytest.mark.parametrize("name", ["board.yaml", "below/board v1.2.yml"])
def test_a_study_that_is_renamed_and_edited_is_offered_its_record(decided, name):
    old, record, run = decided
    (old.parent / "below").mkdir()
    old.with_suffix(".what-if.json").write_text("{}")
    edit(new := old.rename(old.parent / name), "title: Shelf", "title: Board")
    assert "It holds 1 decision" in run("solve", name, "--verdict-only", code=1)
    assert "workbench bring-record" in run("run", name, code=1)
    before = audit_path(new).read_bytes()
    assert "shelf.audit.jsonl is now" in run("bring-record", name)
    assert [each.read_bytes() for each in (audit_path(new), *new.parent.glob("*.bak"))] == [record, before]
    assert (list(old.parent.glob("*shelf*")), new.with_suffix(".what-if.json").exists()) == ([], True)
    assert "bring-record" not in run("run", name)


def test_another_study_is_offered_nothing_and_decisions_are_never_replaced(decided):
    old, record, run = decided
    shutil.copy(old, "copy.yaml")
    assert "--from" in run("bring-record", "copy.yaml", code=2)
    assert "copied" in run("bring-record", "copy.yaml", "--from", "shelf.yaml")
    run("withdraw", "copy.yaml", "1", "--reason", "Too heavy")
    assert "2 decisions already" in run("bring-record", "copy.yaml", "--from", "shelf.audit.jsonl", code=2)
    old.unlink()
    shutil.copy(BUNDLED_STUDIES / "l3_degradation.yaml", "other.yaml")
    assert "bring-record" not in run("decisions", "other.yaml") + run("decisions", "copy.yaml")
    assert audit_path(old).read_bytes() == record
