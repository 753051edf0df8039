import os
import shutil
import subprocess

import pytest
from filelock import FileLock

from workbench import files
from workbench.ledger.audit_file.audit import AuditError, AuditLocked, AuditLog, verify


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_sees_neither_a_held_lock_nor_a_save_under_way(tmp_path, monkeypatch):
    def git(*words):
        return subprocess.run(["git", *words], cwd=tmp_path, check=True, capture_output=True, text=True).stdout

    git("init")
    seen = []
    with AuditLog(tmp_path / "s.audit.jsonl") as log:
        log.append("note", {})
        monkeypatch.setattr(files, "move", lambda *_: seen.append(git("status", "--porcelain", "-uall")))
        files.write_atomically(tmp_path / "s.yaml", b"format: 1")
    assert seen == ["?? s.audit.jsonl\n"]


def test_closing_leaves_the_record_alone_in_its_folder_even_after_a_crash(tmp_path):
    (tmp_path / ".s.audit.jsonl.writer").mkdir()
    (tmp_path / ".0123456789ab.tmp").mkdir()
    old = (".s.audit.jsonl.writer/lock", ".s.audit.jsonl.lock", ".0123456789ab.tmp/new", ".ba9876543210.tmp", ".my.tmp")
    for name in old:
        (tmp_path / name).touch()
    for path in tmp_path.iterdir():
        os.utime(path, (0, 0))
    (tmp_path / ".aaaaaaaaaaaa.tmp").touch()
    with AuditLog(tmp_path / "s.audit.jsonl") as log:
        log.append("note", {})
        with pytest.raises(AuditLocked):
            AuditLog(log.path)
        log.append("note", {})
    assert names(tmp_path) == [".aaaaaaaaaaaa.tmp", ".my.tmp", "s.audit.jsonl"]


def test_nothing_is_written_while_the_first_release_holds_its_lock(tmp_path):
    path, theirs = tmp_path / "s.audit.jsonl", FileLock(tmp_path / ".s.audit.jsonl.lock")
    with theirs:
        with pytest.raises(AuditLocked):
            AuditLog(path)
        assert names(tmp_path) == [".s.audit.jsonl.lock"]
    with AuditLog(tmp_path / "other.audit.jsonl") as other:
        other.append("note", {"by": "the first release"})
    with AuditLog(path) as log:
        with theirs:
            with pytest.raises(AuditLocked):
                log.append("note", {})
            shutil.copy(other.path, path)
        with pytest.raises(AuditError, match="changed by another program"):
            log.append("note", {})
    assert (verify(path).intact, verify(path).head) == (True, other.head)
