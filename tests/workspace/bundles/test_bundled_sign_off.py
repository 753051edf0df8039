import json
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from tests.workspace.governed import SHELF, Office, edit
from workbench.cli import main
from workbench.ledger.signing.keys import key_path
from workbench.locations import settings_folder
from workbench.workspace.bundles.file import Bundle, hashes_of, read_bundle
from workbench.workspace.bundles.making import make_bundle
from workbench.workspace.bundles.opening import open_review, verify_bundle
from workbench.workspace.errors import WorkspaceError
from workbench.workspace.team.members import revoke
from workbench.workspace.workspace import Workspace

SAMPLE = Path(__file__).parents[2] / "formats" / "review-1-signed-off.wbreview"
TOOL = "study/shelves/tool.py"


def bundled(office, **files):
    with Workspace.open(office.path, read_only=True) as workspace:
        return make_bundle(workspace, **files)


def said(bundle, subject="Sign-off"):
    (check,) = (check for check in verify_bundle(bundle, "").checks if check.subject == subject)
    return f"{check.result}: {check.detail}"


def with_members(bundle, members):
    members = {name: content for name, content in {**bundle.members, **members}.items() if content is not None}
    return Bundle(replace(bundle.manifest, hashes=hashes_of(members)), members)


@pytest.fixture
def office(tmp_path, monkeypatch):
    return Office(tmp_path, monkeypatch).found()


def test_a_sign_off_is_assessed_elsewhere_by_the_teams_files(office, tmp_path):
    edit(office.path, "value: 4 mm", "value: 8 mm")
    office.release()
    office.act_as("Engineer")
    assert [main([command, str(office.path)]) for command in ("run", "sign-off")] == [0, 0]
    assert "Ask for a bundle with the team's files" in said(bundled(office))
    shutil.copy(key_path(), office.document_files / "my-key.json")
    target = tmp_path / "a.wbreview"
    assert main(["bundle", "create", str(office.path), "-o", str(target), "--with-team", "--with-simulators"]) == 0
    office.act_as("Administrator")
    revoke(office.folder, "Engineer")
    assert "stale: the key of Engineer has been revoked" in said(bundled(office, team=True))
    shutil.rmtree(office.folder)
    assert said(read_bundle(target)).startswith("pass: Engineer signed off")
    assert not any(b'"private"' in content for content in read_bundle(target).members.values())
    zipfile.ZipFile(target).extractall(tmp_path / "out")
    assert main(["status", str(tmp_path / "out/study/shelf.yaml")]) == 0


def test_opening_the_stored_sample_runs_trusts_and_remembers_nothing(monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: pytest.fail("a tool was run"))
    # Evidence rests on the version that made it.
    monkeypatch.setattr("workbench.version.VERSION", "0.1.0")
    before = sorted(settings_folder().rglob("*"))
    review = open_review(SAMPLE)
    found = {check.subject: check for check in review.checks}
    assert [found[subject].result for subject in ("Team", "Sign-off")] == ["pass", "pass"]
    assert "lacks" not in found["Simulators"].detail
    assert sorted(settings_folder().rglob("*")) == before


def test_carried_files_are_judged_and_missing_ones_are_named():
    bundle, team = read_bundle(SAMPLE), "study/workbench-team/team.json"
    assert "the file tool.py changed" in said(with_members(bundle, {TOOL: b"print(1)"}))
    assert "lacks: tool.py" in said(with_members(bundle, {TOOL: None}), "Simulators")
    forged = bundle.members[team].replace(b"Auditor", b"Someone")
    assert "edited since it was signed" in said(with_members(bundle, {team: forged}))
    for damaged in (b"", b"[]", b"\xff", b'{"rosters": [1]}'):
        assert said(with_members(bundle, {team: damaged})).startswith("fail")


def test_a_private_key_or_a_file_from_outside_is_never_carried(office, tmp_path):
    tool = {"command": [sys.executable], "files": ["../outside.txt", "deck.txt"], "inputs": {"depth": "mm"}}
    office.path.write_text(SHELF + f"simulators: {json.dumps({'rig': tool | {'outputs': {'sag': 'mm'}}})}\n")
    for path in (tmp_path / "outside.txt", office.folder / "deck.txt"):
        path.write_text("data")
    names = bundled(office, simulators=True, time_limit=0).members
    assert [name for name in names if name.endswith(".txt")] == ["study/deck.txt"]
    shutil.copy(key_path(), office.folder / "deck.txt")
    with pytest.raises(WorkspaceError, match=r"deck\.txt holds a private key"):
        bundled(office, simulators=True)
