import shutil

import pytest

from tests.workspace.governed import edit
from workbench.ledger.audit_file.audit import audit_path, read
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


def test_a_decision_under_the_new_name_does_not_strand_the_old_ones(decided):
    old, _, run = decided
    new = old.rename("board.yaml")
    run("relax", "board.yaml", "most=8 mm", "--reason", "Decided again")
    heads = [read(audit_path(each)).head for each in (old, new)]
    assert "workbench bring-record" in run("decisions", "board.yaml")
    assert "suspended until one is picked" in run("bring-record", "board.yaml")
    assert (list(old.parent.glob("*shelf*")), list(old.parent.glob("*.bak"))) == ([], [])
    assert "suspended" not in run("confirm", "board.yaml", "1", "--reason", "The first stands")
    for head in heads:
        run("audit", "verify", "board.audit.jsonl", "--head", head)
    assert "Nothing else fits”\n  most: in force" in run("decisions", "board.yaml")
    assert "Next: Run" in run("status", "board.yaml", code=3)
    run("run", "board.yaml")
    run("bundle", "create", "board.yaml", "-o", "board.wbreview")


def test_a_record_left_behind_with_a_git_conflict_is_still_found(decided):
    old, record, run = decided
    audit_path(old).write_bytes(b"<<<<<<< HEAD\n" + record + b"=======\n>>>>>>> theirs\n")
    old.rename("board.yaml")
    assert "It holds 1 decision" in run("decisions", "board.yaml")
    assert "workbench audit merge" in run("bring-record", "board.yaml", code=2)
    run("audit", "merge", "shelf.audit.jsonl")
    run("bring-record", "board.yaml")
    assert audit_path(old.with_stem("board")).read_bytes() == record


def test_a_record_that_began_under_two_names_merges_again(decided):
    old, _, run = decided
    record = audit_path(old.rename("board.yaml"))
    run("relax", "board.yaml", "most=8 mm", "--reason", "Decided again")
    run("bring-record", "board.yaml")
    common = record.read_bytes()
    run("withdraw", "board.yaml", "1", "--reason", "On one branch")
    record.rename("theirs.jsonl")
    record.write_bytes(common)
    run("withdraw", "board.yaml", "2", "--reason", "On the other")
    run("audit", "merge", str(record), "--with", "theirs.jsonl")
    assert "withdrew decision 1: “On one branch”" in run("decisions", "board.yaml")
