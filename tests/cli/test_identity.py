import getpass
import io
import sys

from workbench.ledger.audit_file.audit import audit_path
from workbench.ledger.signing import sealing
from workbench.ledger.signing.keys import key_path

HAND_OVER = ("hand-over", "shelf.yaml", "--reason", "Leaving")


def test_a_terminal_asks_for_a_name_once_and_a_key_s_name_comes_first(office, run, monkeypatch):
    monkeypatch.setattr(getpass, "getuser", lambda: "account")
    assert "account handed" in run(*HAND_OVER)
    with monkeypatch.context() as terminal:
        terminal.setattr(sys, "stdin", io.StringIO("\nFirst engineer\n"))
        for stream in (sys.stdin, sys.stderr):
            terminal.setattr(stream, "isatty", lambda: True)
        assert "nothing was recorded" in run(*HAND_OVER, code=2)
        assert "First engineer handed" in run(*HAND_OVER)
        assert "What is your name" not in run(*HAND_OVER)
    assert "Deputy handed" in run(*HAND_OVER, "--by", "Deputy")
    assert run("name") == "First engineer\n"
    run("name", "Second engineer")
    assert "Second engineer handed" in run(*HAND_OVER)
    run("key", "new", "Key holder")
    assert "Key holder handed" in run(*HAND_OVER)
    assert "Key holder" in run("name", "Other", code=2)


def test_a_locked_key_records_nothing_until_its_passphrase_is_given(office, run, monkeypatch):
    assert "No passphrase" in run("key", "new", "Engineer", "--passphrase", code=2)
    monkeypatch.setenv(sealing.PASSPHRASE_VARIABLE, "größe")
    key = run("key", "new", "Engineer", "--passphrase").split()[4]
    assert '"private"' not in key_path().read_text()
    monkeypatch.setattr(sealing, "_opened", {})
    with monkeypatch.context() as script:
        script.delenv(sealing.PASSPHRASE_VARIABLE)
        assert key in run("key", "show")
        assert "has a passphrase" in run(*HAND_OVER, code=1)
        assert "has a passphrase" in run("key", "passphrase", "--remove", code=1)
        assert not audit_path(office.path).exists()
    run(*HAND_OVER)
    torn = audit_path(office.path).read_bytes() + b'{"format":1,"num'
    audit_path(office.path).write_bytes(torn)
    with monkeypatch.context() as script:
        script.setattr(sealing, "_opened", {})
        script.delenv(sealing.PASSPHRASE_VARIABLE)
        assert "has a passphrase" in run(*HAND_OVER, code=1)
        assert audit_path(office.path).read_bytes() == torn
    run(*HAND_OVER)
    run("audit", "verify", "shelf.audit.jsonl", "--key", key)
    assert key in run("key", "passphrase", "--remove")
    assert '"format": 1' in key_path().read_text()
