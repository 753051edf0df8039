import errno
import hashlib
import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path

import filelock
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from workbench.ledger.audit_file.audit import (
    AuditDamaged,
    AuditError,
    AuditLocked,
    AuditLog,
    AuditUnwritable,
    read,
    verify,
)
from workbench.ledger.audit_file.records import NewRecord, write_line
from workbench.ledger.signing.keys import new_signer

SIGNER = new_signer("Engineer")
WRITER = """
import itertools, pathlib, sys
from workbench.ledger.audit_file.audit import AuditLog
log = AuditLog(pathlib.Path(sys.argv[1]))
for count in itertools.count():
    print(log.append("note", {"text": "x" * (count * 7919 % 50000)}).hash, flush=True)
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "study.audit.jsonl"


def fill(path, count=5, signer=None, text="σ ≤ 5"):
    with AuditLog(path, signer) as log:
        log.append_all(NewRecord("note", {"n": n, "text": text}, "Engineer") for n in range(count))
        return log.head


def lines_of(path):
    return path.read_bytes().splitlines(keepends=True)


def rehashed(line):
    body = line[: line.rindex(b',"hash":"')]
    return body + b',"hash":"' + hashlib.sha256(body).hexdigest().encode() + b'"}\n'


def test_records_come_back_as_they_were_written(path):
    data = {"text": 'a "line"\nwith \u2028 and \udc80', "hash": "mine", "nested": {"a": 1, "signature": "x"}}
    with AuditLog(path, SIGNER) as log:
        written = log.append("note", data, "Engineer")
    assert read(path).records == (written,)
    assert (written.number, written.data, written.by) == (1, data, "Engineer")
    assert verify(path, keys=[SIGNER.key]).intact


def test_the_file_can_be_checked_from_the_manual_s_description_alone(path):
    head, previous = fill(path, signer=SIGNER), "0" * 64
    for line in path.read_text("ascii").splitlines():
        record = json.loads(line)
        assert record["previous"] == previous
        previous = hashlib.sha256(line[: line.rindex(',"hash":')].encode()).hexdigest()
        signed = "caaf-workbench audit record\n" + line[: line.rindex(',"signature":')]
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(record["key"]))
        key.verify(bytes.fromhex(record["signature"]), signed.encode())
    assert previous == head


def test_opening_makes_no_audit_file(path):
    AuditLog(path).close()
    assert not path.exists()
    with pytest.raises(AuditError, match="Cannot read"):
        verify(path)


def test_a_record_is_synced_before_it_is_acknowledged(path, monkeypatch):
    synced = []
    with AuditLog(path) as log:
        monkeypatch.setattr(os, "fsync", lambda _: synced.append((len(log.records), len(read(path).records))))
        log.append("note", {})
    assert synced[0] == (0, 1)


def test_a_killed_writer_loses_no_acknowledged_record_and_leaves_no_lock(path):
    for delay in (0, 0.003, 0.011):
        with subprocess.Popen([sys.executable, "-c", WRITER, path], stdout=subprocess.PIPE, text=True) as writer:
            try:
                acknowledged = [writer.stdout.readline()]
                with pytest.raises(AuditLocked):
                    AuditLog(path)
                time.sleep(delay)
            finally:
                writer.kill()
            acknowledged += writer.stdout
        with AuditLog(path) as log:
            assert {line.strip() for line in acknowledged if line.endswith("\n")} <= {r.hash for r in log.records}
        assert verify(path).intact


def test_a_last_line_torn_at_any_byte_is_reported_and_recovered_without_loss(path):
    fill(path, 2)
    first, second = lines_of(path)
    for length in [*range(1, len(second) - 1, 7), len(second) - 2]:
        path.write_bytes(first + second[:length])
        found = verify(path)
        assert (found.intact, found.fault.kind, found.fault.line) == (False, "torn", 2)
        assert len(read(path).records) == 1
        with AuditLog(path) as log:
            assert "cut short" in log.recovered
            assert (path.parent / log.records[-1].data["kept_in"]).read_bytes() == second[:length]
        assert verify(path).intact
        assert path.read_bytes().startswith(first)


@pytest.mark.parametrize("tail", [b"\0" * 500, b"\0" * 90 + b'ab"}\n'])
def test_blocks_that_a_power_cut_left_unwritten_are_a_torn_line(path, tail):
    fill(path, 2)
    path.write_bytes(path.read_bytes() + tail)
    with AuditLog(path) as log:
        assert [record.kind for record in log.records] == ["note", "note", "recovery"]


def test_an_edited_last_record_is_not_taken_for_a_torn_one(path):
    fill(path, 2)
    path.write_bytes(path.read_bytes().replace(b'"n":1', b'"n":7').rstrip())
    with pytest.raises(AuditDamaged, match="record 2 is bad: it has been edited"):
        AuditLog(path)


def test_a_change_to_any_byte_names_its_record(path):
    fill(path, 4, SIGNER)
    lines, draw = lines_of(path), random.Random(1)
    for _ in range(200):
        index = draw.randrange(4)
        line = bytearray(lines[index])
        line[draw.randrange(len(line) - 1)] ^= 1 << draw.randrange(5)
        path.write_bytes(b"".join([*lines[:index], line, *lines[index + 1 :]]))
        assert verify(path).fault.line == index + 1


@pytest.mark.parametrize(
    ("order", "first_bad"), [((1, 2, 3), 1), ((0, 1, 3), 3), ((0, 2, 1, 3), 2), ((0, 1, 1, 2, 3), 3)]
)
def test_removed_reordered_and_repeated_records_are_caught(path, order, first_bad):
    fill(path, 4)
    lines = lines_of(path)
    path.write_bytes(b"".join(lines[index] for index in order))
    assert f"record {first_bad} is bad" in verify(path).summary
    with pytest.raises(AuditDamaged):
        read(path)


def test_an_edit_with_a_fresh_hash_breaks_the_next_link_or_its_signature(path):
    for signer, first_bad in ((None, 3), (SIGNER, 2)):
        path.unlink(missing_ok=True)
        fill(path, 3, signer)
        lines = lines_of(path)
        path.write_bytes(b"".join([lines[0], rehashed(lines[1].replace(b'"n":1', b'"n":9')), lines[2]]))
        assert verify(path).fault.line == first_bad


def test_opening_refuses_a_forged_signature(path):
    fill(path, 2, SIGNER)
    first, second = lines_of(path)
    path.write_bytes(first + rehashed(second.replace(b'"n":1', b'"n":9')))
    with pytest.raises(AuditDamaged, match="signature does not match"):
        read(path)


@pytest.mark.parametrize("kept", [0, 4])
def test_a_cut_tail_is_caught_only_with_the_head(path, kept):
    head = fill(path, signer=SIGNER)
    path.write_bytes(b"".join(lines_of(path)[:kept]))
    assert verify(path).intact
    assert verify(path, head).fault.kind == "head"


@pytest.mark.parametrize("forger", [None, new_signer("Engineer")])
def test_a_full_rewrite_is_caught_by_the_head_or_by_the_known_keys(path, forger):
    head = fill(path, signer=SIGNER)
    path.unlink()
    fill(path, signer=forger, text="something else")
    assert verify(path).intact
    assert verify(path, head).fault.kind == "head"
    assert verify(path, keys=[SIGNER.key]).fault.kind == "signature"


def test_an_earlier_head_vouches_for_its_part_of_a_file_that_has_grown(path):
    head = fill(path, 2)
    fill(path, 2)
    found = verify(path, f" {head[:12].upper()} ")
    assert found.intact
    assert "given head is record 2" in found.summary
    for malformed in ("", head[:5], "z" * 64):
        with pytest.raises(AuditError, match="64 hexadecimal digits"):
            verify(path, malformed)


def test_a_second_writer_is_refused_until_the_first_closes(path):
    with AuditLog(path) as log:
        log.append("note", {})
        with pytest.raises(AuditLocked, match="in use"):
            AuditLog(path)
        assert len(read(path).records) == 1
    with pytest.raises(AuditError, match="closed"):
        log.append("note", {})
    fill(path)
    assert verify(path).records == 6


def test_a_full_disk_is_named_and_leaves_the_file_as_it_was(path):
    resource = pytest.importorskip("resource")
    fill(path)
    before, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    with AuditLog(path) as log:
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 100, limits[1]))
        try:
            with pytest.raises(AuditUnwritable, match="disk is full"):
                log.append("note", {"text": "x" * 500})
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert (path.read_bytes(), len(log.records)) == (before, 5)
        log.append("note", {})
    assert verify(path).intact


def test_a_read_only_folder_is_named_and_can_still_be_read(path, monkeypatch):
    # Permissions do not bind the root user, who often runs the tests.
    def deny(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    fill(path)
    with AuditLog(path) as log, monkeypatch.context() as patch:
        patch.setattr(Path, "open", deny)
        with pytest.raises(AuditUnwritable, match="read-only"):
            log.append("note", {})
    monkeypatch.setattr(filelock.FileLock, "acquire", deny)
    with pytest.raises(AuditUnwritable, match="read-only"):
        AuditLog(path)
    assert len(read(path).records) == 5


@pytest.mark.parametrize(
    "convert",
    [lambda b: b.replace(b"\n", b"\r\n"), lambda b: b"\xef\xbb\xbf" + b, bytes.rstrip, lambda b: b + b"\n\n"],
    ids=["crlf", "bom", "no last newline", "blank lines"],
)
def test_what_git_and_editors_do_to_text_changes_nothing(path, convert):
    head = fill(path, signer=SIGNER)
    with AuditLog(path) as log:
        path.write_bytes(convert(path.read_bytes()))
        assert verify(path).head == head
        log.append("note", {})
    assert (verify(path, head).intact, verify(path).records) == (True, 6)


def test_a_file_replaced_under_its_writer_is_not_appended_to(path):
    fill(path)
    with AuditLog(path) as log:
        path.write_bytes(older := b"".join(lines_of(path)[:3]))
        with pytest.raises(AuditError, match="changed by another program"):
            log.append("note", {})
    assert path.read_bytes() == older


def test_a_future_format_is_refused_by_name(path):
    path.write_bytes(
        rehashed(write_line(NewRecord("note", {}), 1, "0" * 64, None).replace(b'"format":1', b'"format":2'))
    )
    with pytest.raises(AuditDamaged, match="newer Workbench"):
        AuditLog(path)


@pytest.mark.parametrize(
    "content", [b"title: x", b"[1]\n", b"null\n", b"\xff\xfe{\0", b"[" * 100_000, b'{"format":"a"}\n']
)
def test_some_other_file_is_refused_and_left_alone(path, content):
    path.write_bytes(content)
    with pytest.raises(AuditDamaged, match="line 1"):
        AuditLog(path)
    assert path.read_bytes() == content
