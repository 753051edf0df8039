import json
import random
import shutil
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from tests.workspace.branching import STUDY, Repository
from tests.workspace.governed import edit
from workbench.cli.entry import main
from workbench.ledger.audit_file.audit import AuditConflict, AuditDamaged, AuditError, AuditLog, read, verify
from workbench.study.changes import Change, Term, term_fingerprint
from workbench.study.reader import load
from workbench.workspace.decisions.decision import Amendment, Decision
from workbench.workspace.decisions.overrides import lay_over
from workbench.workspace.errors import WorkspaceError
from workbench.workspace.history.entries import to_record
from workbench.workspace.history.merging import merge
from workbench.workspace.history.numbering import renumbered
from workbench.workspace.history.replay import decided
from workbench.workspace.review.recording import Recording
from workbench.workspace.signoff import obligations as signoff
from workbench.workspace.workspace import Workspace

SAMPLE = Path(__file__).parents[2] / "formats" / "merged-2"


@pytest.fixture
def repository(tmp_path, monkeypatch):
    return Repository(tmp_path, monkeypatch)


def merged(repository, into="ann", other="bob"):
    repository.conflict(into, other)
    outcome = merge(repository.audit)
    repository.commit()
    return outcome


def withdraw(number):
    return lambda workspace: workspace.withdraw(number, reason="No longer needed", by="Ann")


def confirm(number):
    return lambda workspace: workspace.confirm(number, reason="Picked at review", by="Ann")


def decisions_in(path):
    return [entry for _, entry in renumbered(read(path).records) if isinstance(entry, Decision)]


def hand_over(workspace):
    workspace.hand_over(reason="Beyond us", by="Ann")


@pytest.mark.parametrize(
    ("signed", "style", "crlf", "shared"),
    [(False, "merge", False, True), (True, "diff3", True, True), (True, "zdiff3", False, False)],
)
def test_both_sides_are_kept_and_verify_and_the_verdict_is_new(repository, capsys, signed, style, crlf, shared):
    repository.git("config", "merge.conflictStyle", style)
    repository.git("config", "core.autocrlf", str(crlf))
    if shared:
        repository.on("main", Workspace.run)
    sides, keys = [], []
    for name, change in (("ann", "least=5 mm"), ("bob", "most=5.5 mm")):
        keys += [repository.sign_as(name)] if signed else []
        sides.append(repository.on(name, change, Workspace.run))
        assert repository.open().snapshot.analysis.verdict == "paradox"
    repository.conflict("ann", "bob")
    for command in (["solve", str(repository.study), "--with-decisions"], ["audit", "verify", str(repository.audit)]):
        assert main(command) != 0
        said = "".join(capsys.readouterr())
        assert "git conflict" in said
        assert "workbench audit merge" in said
        assert "move it away" not in said

    assert main(["audit", "merge", str(repository.audit)]) == 0
    assert "Decision 1 by Bob is now decision 2." in capsys.readouterr().out
    content = repository.audit.read_bytes()
    assert content.count(b"\r\n") == crlf * content.count(b"\n")
    assert content.splitlines()[: len(sides[0])] == sides[0]
    for lines in sides:
        assert set(lines) <= set(content.splitlines())
        found = verify(repository.audit, json.loads(lines[-1])["hash"], keys if signed and not shared else None)
        assert found.intact
    assert "another branch" in found.summary
    assert set(found.signers) == set(keys)
    assert repository.standings() == {1: "in force", 2: "in force"}
    assert decided(load(repository.study), repository.audit)[0] == repository.open().snapshot.study
    assert not merge(repository.audit).changed
    assert repository.audit.read_bytes() == content
    with Workspace.open(repository.study) as workspace:
        assert workspace.snapshot.analysis is None
        assert workspace.run().run.outcome == "converged"
    assert verify(repository.audit).intact


def test_decisions_on_one_term_wait_for_a_person(repository):
    repository.on("main", "least=5.5 mm")
    repository.on("ann", "least=4.5 mm", "least=4 mm")
    repository.on("bob", "least=3 mm", "most=4.25 mm")
    assert merged(repository).disputed == (3, 4)
    assert repository.standings() == {1: "in force", 2: "superseded", 3: "suspended", 4: "suspended", 5: "in force"}
    assert repository.open().solve().analysis.verdict == "paradox"
    repository.git("branch", "other")
    repository.on("ann", confirm(3))
    assert (repository.value("least"), repository.standings()[4]) == (4, "superseded")
    repository.on("other", withdraw(3))
    assert [number for number, standing in repository.standings().items() if standing == "suspended"] == [2, 4]
    repository.on("other", withdraw(2))
    assert repository.value("least") == 3


@pytest.mark.parametrize(("pick", "free"), [(1, True), (2, False)])
def test_freeing_a_parameter_is_a_rival_to_setting_it(repository, pick, free):
    repository.on("ann", "least:free")
    repository.on("bob", "least=3 mm")
    assert merged(repository).disputed == (1, 2)
    repository.on("ann", confirm(pick))
    assert repository.standings() == {pick: "in force", 3 - pick: "superseded"}
    assert ("least" in repository.open().snapshot.study.variables) == free


def test_a_withdrawal_ends_the_decision_that_its_writer_meant_through_a_second_merge(repository):
    repository.on("ann", "least=4 mm")
    repository.on("bob", "most=5 mm", withdraw(1), "most=7 mm")
    merged(repository)
    assert repository.standings() == {1: "in force", 2: "withdrawn", 4: "in force"}
    repository.on("ann", "least=3 mm")
    repository.on("bob", withdraw(3))
    assert merged(repository).disputed == ()
    assert repository.standings() == {1: "superseded", 2: "withdrawn", 4: "withdrawn", 5: "in force"}
    repository.on("bob", "least=2 mm")
    assert merged(repository, "bob", "ann").disputed == (5, 7)
    recording = Recording(read(repository.audit).records)
    assert [effect.decision.number for effect in recording.effects] == list(range(1, 8))
    assert all(effect.differences for effect in recording.effects)


def test_each_side_is_replayed_on_its_own_version_of_the_study(repository):
    def add_a_variable(workspace):
        edit(repository.study, "constraints:", "  height: {unit: mm, range: [1, 9]}\nconstraints:")
        workspace.reload()

    repository.on("main", Workspace.step)
    repository.on("ann", add_a_variable, "least=4 mm", Workspace.run)
    repository.on("bob", Workspace.back, "most=7 mm", Workspace.run)
    merged(repository)
    with Workspace.open(repository.study) as workspace:
        assert set(workspace.run().run.design) == {"depth", "width", "height"}
        assert workspace.snapshot.run.outcome == "converged"


def test_a_sign_off_outlives_a_merge_only_if_what_it_covers_does(repository):
    def attest(met):
        return lambda workspace: signoff.attest(workspace, "safe", "I looked", "Bob", met=met, any_design=True)

    repository.on("main", "least=3 mm")
    repository.on("ann", attest(False))
    repository.on("bob", Workspace.run, attest(True), lambda workspace: signoff.sign_off(workspace, by="Bob"))
    merged(repository)
    summary = signoff.summarise(repository.open())
    assert (summary.signed_off, summary.obligations["safe"].state) == (True, "violated")
    repository.on("ann", attest(True))
    assert signoff.summarise(repository.open()).obligations["safe"].state == "satisfied"
    repository.on("cy", "most=5 mm")
    merged(repository, "ann", "cy")
    assert not signoff.summarise(repository.open()).signed_off


@pytest.mark.parametrize(("work", "stands"), [(Workspace.run, True), ("least=4 mm", False)])
def test_a_hand_over_stands_unless_the_other_side_decided(repository, work, stands):
    repository.on("ann", hand_over)
    repository.on("bob", work)
    merged(repository)
    assert (repository.open().snapshot.run.outcome == "handed_over") == stands


def test_the_documented_driver_merges_without_a_conflict(repository, monkeypatch):
    manual = (Path(__file__).parents[3] / "resources" / "manual" / "audit.md").read_text("utf-8")
    driver, attribute = "workbench audit merge %A --with %B", "*.audit.jsonl merge=workbench"
    assert driver in manual
    assert attribute in manual
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[3]))
    repository.git("config", "merge.workbench.driver", f'"{Path(sys.executable).as_posix()}" -m {driver}')
    (repository.folder / ".gitattributes").write_text(f"{attribute}\n")
    repository.commit()
    repository.on("ann", "least=5 mm")
    repository.on("bob", "most=5 mm")
    repository.git("rebase", "ann")
    assert repository.standings() == {1: "in force", 2: "in force"}
    assert not repository.git("status", "--porcelain", "--ignored").stdout


def test_markers_deleted_by_hand_are_still_a_conflict_and_an_edited_side_is_refused(repository):
    repository.on("main", Workspace.step)
    repository.on("ann", "least=5 mm")
    repository.on("bob", "most=5 mm")
    repository.conflict("ann", "bob")
    content = repository.audit.read_bytes()
    repository.audit.write_bytes(edited := content.replace(b"Agreed: most", b"Agreed: more"))
    with pytest.raises(AuditError, match=r"line \d+: .*edited.*Nothing was changed"):
        merge(repository.audit)
    assert repository.audit.read_bytes() == edited
    repository.audit.write_bytes(b"".join(line for line in content.splitlines(True) if line.startswith(b"{")))
    with pytest.raises(AuditConflict):
        repository.open()
    assert merge(repository.audit).changed
    assert repository.standings() == {1: "in force", 2: "in force"}


def test_what_a_crash_left_at_the_end_of_a_side_is_kept_in_the_merge(tmp_path):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    for path in (ours, theirs):
        with AuditLog(path) as log:
            log.append("note", {"of": path.name})
    theirs.write_bytes(theirs.read_bytes() + b'{"format":1,"num')
    merge(ours, theirs)
    assert read(ours).records[-1].data["unfinished"] == ['{"format":1,"num']


def test_the_record_of_another_study_is_refused(tmp_path):
    path = Path(shutil.copy(SAMPLE / "shelf.audit.jsonl", tmp_path))
    with pytest.raises(WorkspaceError, match="different studies"):
        merge(path, SAMPLE.parent / "driving_run.audit.jsonl")
    assert path.read_bytes() == (SAMPLE / "shelf.audit.jsonl").read_bytes()


def test_the_sample_of_a_merged_file_opens_and_any_loss_or_swap_of_lines_shows(tmp_path):
    with Workspace.open(SAMPLE / "shelf.yaml", read_only=True) as workspace:
        standings = [(each.decision, each.standing, each.rivals) for each in workspace.snapshot.overrides]
    assert standings == [(1, "suspended", (3,)), (2, "in force", ()), (3, "suspended", (1,))]
    assert len(verify(SAMPLE / "shelf.audit.jsonl").signers) == 2
    lines, path = (SAMPLE / "shelf.audit.jsonl").read_bytes().splitlines(True), tmp_path / "copy"
    for at in range(len(lines) - 1):
        for changed in (lines[:at] + lines[at + 1 :], [*lines[:at], lines[at + 1], lines[at], *lines[at + 2 :]]):
            path.write_bytes(b"".join(changed))
            with pytest.raises(AuditDamaged):
                read(path)


@pytest.mark.parametrize("seed", range(4))
def test_random_decisions_and_merges_among_three_clones_agree_with_a_model_of_who_knew_what(tmp_path, seed):
    chance = random.Random(seed)
    (tmp_path / "shelf.yaml").write_text(STUDY)
    study = load(tmp_path / "shelf.yaml")
    paths = [tmp_path / name for name in "abc"]
    for path in paths:
        path.touch()
    known = {path: set() for path in paths}
    asked, knew, ended_by = {}, {}, {}
    for turn in range(30):
        path, name = chance.choice(paths), f"turn {turn}"
        other = chance.choice(paths)
        decisions = decisions_in(path)
        live = [each for each in decisions if each.action == "relax" and not ended_by[each.reason] & known[path]]
        if other != path and chance.random() < 0.5:
            merge(path, other)
            known[path] |= known[other]
        else:
            details = {"number": len(decisions) + 1, "by": "Ann", "at": "", "reason": name, "study": ""}
            if live and chance.random() < 0.3:
                target = chance.choice(live)
                decision = Decision(action="withdraw", target=target.number, **details)
                ended_by[target.reason].add(name)
            else:
                term = Term("parameter", chance.choice(["least", "most"]))
                change = Change(term, 4 + Fraction(turn, 100))
                amendment = Amendment(change, "Change it", None, "mm", term_fingerprint(study, term))
                decision = Decision(action="relax", amendments=(amendment,), **details)
                asked[name], knew[name], ended_by[name] = term, set(known[path]), set()
            with AuditLog(path) as log:
                log.append_all([to_record(decision)])
            known[path].add(name)
        standing = {name for name in known[path] & asked.keys() if not ended_by[name] & known[path]}
        last = {name for name in standing if not any(asked[n] == asked[name] and name in knew[n] for n in standing)}
        rivals = {name for name in last if sum(asked[n] == asked[name] for n in last) > 1}
        decisions = decisions_in(path)
        found = {decisions[each.decision - 1].reason: each.standing for each in lay_over(study, decisions)[1]}
        assert {name for name in found if found[name] == "suspended"} == rivals
        assert {name for name in found if found[name] != "withdrawn"} == standing
        assert all(found[name] == "in force" for name in last - rivals)
