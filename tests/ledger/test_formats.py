"""Files written by the first release stay readable, and their hashes keep their meaning."""

import os
import shutil
from pathlib import Path

import pytest

from workbench.ledger.audit_file.audit import verify
from workbench.ledger.errors import LedgerError
from workbench.ledger.signing.keys import create_key, key_path, own_key, read_key
from workbench.ledger.times import parse_expiry, stamp
from workbench.workspace.signoff.obligations import summarise
from workbench.workspace.workspace import Workspace

SAMPLE = Path(__file__).parents[1] / "formats" / "governed-1"


def summary_of(folder):
    with Workspace.open(folder / "shelf.yaml", read_only=True) as workspace:
        return summarise(workspace)


def test_a_governed_study_of_format_1_is_still_signed_off(monkeypatch):
    monkeypatch.setattr("workbench.version.VERSION", "0.1.0")
    summary = summary_of(SAMPLE)
    assert (summary.signed_off, summary.governance.release_state) == (True, "released")
    assert summary.obligations["safe"].attested_by == "Engineer"
    assert verify(SAMPLE / "shelf.audit.jsonl", keys=[read_key(SAMPLE / "sample-key.json").key]).intact


def test_another_version_of_the_engine_stales_evidence_and_leaves_approvals(monkeypatch):
    monkeypatch.setattr("workbench.version.VERSION", "99.0")
    summary = summary_of(SAMPLE)
    assert summary.obligations["fits"].reasons == ("the assertion engine changed from version 0.1.0 to version 99.0",)
    assert (summary.unapproved, summary.governance.release_state) == ((), "released")


def test_future_formats_of_documents_and_keys_are_refused_by_name(tmp_path):
    folder = shutil.copytree(SAMPLE, tmp_path / "copy")
    for path in [*folder.rglob("release-*"), folder / "sample-key.json"]:
        path.write_text(path.read_text("utf-8").replace('"format": 1', '"format": 2', 1), "utf-8")
    assert "newer Workbench" in summary_of(folder).release
    with pytest.raises(LedgerError, match="newer Workbench"):
        read_key(folder / "sample-key.json")


def test_a_key_is_private_and_a_damaged_one_is_never_taken_for_none():
    assert create_key("Engineer") == own_key()
    assert os.name == "nt" or key_path().stat().st_mode & 0o077 == 0
    key_path().write_text("{}")
    with pytest.raises(LedgerError, match="damaged"):
        own_key()


def test_an_expiry_is_read_without_guessing():
    assert stamp(parse_expiry("2999-01-31")) == "2999-01-31T23:59:59Z"
    assert stamp(parse_expiry("2999-01-31 12:00+02:00")) == "2999-01-31T10:00:00Z"
    for text in ("01/02/2999", "soon", "2001-01-01", "0d"):
        with pytest.raises(ValueError, match="expiry"):
            parse_expiry(text)
