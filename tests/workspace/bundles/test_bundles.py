import json
import random
import subprocess
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from tests.workspace.recorded import decided, driving
from workbench.cli import main
from workbench.ledger.audit_file import audit
from workbench.study.reader import load
from workbench.workspace.bundles import file as bundle_file
from workbench.workspace.bundles.file import (
    Bundle,
    BundledCertificate,
    BundleError,
    hashes_of,
    read_bundle,
    write_bundle,
)
from workbench.workspace.bundles.making import make_bundle, with_notes
from workbench.workspace.bundles.opening import open_review, verify_bundle
from workbench.workspace.review import notes
from workbench.workspace.workspace import Workspace

SAMPLE = Path(__file__).parents[2] / "formats" / "review-1.wbreview"
STUDY, AUDIT = "study/l3_degradation.yaml", "study/l3_degradation.audit.jsonl"


def bundled(path):
    with Workspace.open(path, read_only=True) as workspace:
        return make_bundle(workspace)


def results(bundle):
    return [(check.subject, check.result) for check in verify_bundle(bundle, "").checks]


def rehashed(bundle, members, **fields):
    members = {**bundle.members, **members}
    return Bundle(replace(bundle.manifest, hashes=hashes_of(members), **fields), members)


def test_a_colleague_verifies_a_bundle_by_the_head_hash(tmp_path, capsys):
    path, target = decided(tmp_path), str(tmp_path / "run.wbreview")
    before = audit.audit_path(path).read_bytes()
    assert main(["bundle", "create", str(path), "-o", target]) == 0
    assert audit.audit_path(path).read_bytes() == before
    capsys.readouterr()
    assert main(["bundle", "verify", target, "--json", "--head", audit.read(audit.audit_path(path)).head]) == 0
    found = json.loads(capsys.readouterr().out)
    assert {check["subject"]: check["result"] for check in found["checks"]} == dict.fromkeys(
        ["Files", "Audit file", "Study", "Certificate", "Designs", "Head"], "pass"
    )
    assert main(["bundle", "verify", target, "--head", "a" * 64]) == 1
    assert main(["bundle", "verify", target, "--head", "xyz"]) == 2
    assert main(["bundle", "verify", target, "--time-limit", "0"]) == 3


def test_the_stored_sample_opens_and_verifies():
    review = open_review(SAMPLE)
    assert {check.result for check in review.checks} == {"pass"}
    assert [note.text for note in review.notes()] == ["Confirm the friction figure."]


def test_a_paradox_that_was_never_run_is_bundled_with_its_certificate(tmp_path):
    assert results(bundled(driving(tmp_path)))[2:] == [("Study", "warn"), ("Certificate", "pass")]
    assert [each.name for each in tmp_path.iterdir()] == ["l3_degradation.yaml"]


def test_an_edit_since_the_last_record_is_pointed_out_and_is_the_last_stop(tmp_path):
    path = decided(tmp_path)
    path.write_text(path.read_text().replace("road_friction: 0.4", "road_friction: 0.1"))
    review = verify_bundle(bundled(path), "")
    assert [check.subject for check in review.checks if check.result != "pass"] == ["Study"]
    assert review.recording.snapshot(-2).run.outcome == "converged" != review.recording.snapshot(-1).run.outcome


def test_an_unpacked_bundle_is_a_working_study_with_includes_from_above(tmp_path):
    (tmp_path / "pump").mkdir()
    (tmp_path / "shared.yaml").write_text("format: 1\nparameters: {limit: 2}\n")
    path = tmp_path / "pump" / "σ.yaml"
    path.write_text(
        "format: 1\ninclude: [../shared.yaml]\nvariables: {x: {range: [0, 5]}}\nconstraints: {c: x < limit}"
    )
    write_bundle(bundled(path), tmp_path / "a.wbreview")
    assert open_review(tmp_path / "a.wbreview").sound
    zipfile.ZipFile(tmp_path / "a.wbreview").extractall(tmp_path / "out")
    assert load(tmp_path / "out/study/pump/σ.yaml") == load(path)


def test_opening_runs_no_tool_and_unpacks_nothing(tmp_path, monkeypatch):
    path = tmp_path / "tool.yaml"
    path.write_text(
        "format: 1\nvariables: {x: {unit: m, range: [0, 5]}}\nconstraints: {c: y < x}\n"
        "simulators: {tool: {command: [touch, ran], inputs: {x: m}, outputs: {y: m}}}"
    )
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: pytest.fail("a tool was run"))
    write_bundle(bundled(path), tmp_path / "a.wbreview")
    assert open_review(tmp_path / "a.wbreview").recording.snapshot(0).study.simulators
    assert sorted(each.name for each in tmp_path.iterdir()) == ["a.wbreview", "tool.yaml"]


def test_a_changed_missing_or_added_file_fails_and_nothing_is_replayed():
    bundle = read_bundle(SAMPLE)
    without = {name: content for name, content in bundle.members.items() if name != AUDIT}
    for members, word in (
        ({**bundle.members, STUDY: b"format: 1"}, "changed"),
        ({**bundle.members, "extra": b""}, "added"),
        (without, "missing"),
    ):
        review = verify_bundle(replace(bundle, members=members), "")
        assert (review.sound, review.recording.stops) == (False, ())
        assert word in review.checks[0].detail


def test_an_edited_or_shortened_record_fails_even_with_a_new_manifest():
    bundle = read_bundle(SAMPLE)
    content = bundle.members[AUDIT]
    for changed in (content.replace(b"Chief", b"Other"), b"".join(content.splitlines(keepends=True)[:-1])):
        assert results(rehashed(bundle, {AUDIT: changed}))[-1] == ("Audit file", "fail")


def test_a_certificate_for_another_state_fails_and_a_missing_one_is_noted():
    bundle = read_bundle(SAMPLE)
    (proof,) = bundle.manifest.proofs
    assert ("Certificate", "fail") in results(rehashed(bundle, {}, proofs=(BundledCertificate(proof.member, 0),)))
    assert ("Certificate", "fail") in results(rehashed(bundle, {proof.member: b"{"}))
    assert ("Certificate", "warn") in results(rehashed(bundle, {}, proofs=()))


def test_a_sound_chain_that_accepts_a_failing_design_does_not_verify(tmp_path):
    records = audit.read(audit.audit_path(decided(tmp_path))).records
    with audit.AuditLog(tmp_path / "other.audit.jsonl") as log:
        for record in records:
            wrong = {"design": {"target_speed": "90"}} if record.data.get("outcome") == "converged" else {}
            log.append(record.kind, {**record.data, **wrong}, record.by)
    assert [check.result for check in open_review(log.path).checks] == ["pass", "fail"]


def test_a_reviewers_notes_travel_back_in_a_bundle_with_the_same_head(tmp_path, monkeypatch):
    review = open_review(SAMPLE)
    notes.keep(notes.new_note("comment", review.recording.stops[0].anchor, "Seen.", "Chair"), review.recording, None)
    write_bundle(with_notes(review.bundle, review.notes(removed=True)), tmp_path / "back.wbreview")
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / "another computer"))
    back = open_review(tmp_path / "back.wbreview")
    assert (back.sound, back.recording.head, back.notes()[0].text) == (True, review.recording.head, "Seen.")


def test_a_future_format_is_refused(tmp_path, monkeypatch):
    bundle = read_bundle(SAMPLE)
    with monkeypatch.context() as patch:
        patch.setattr(bundle_file, "FORMAT", 2)
        write_bundle(bundle, tmp_path / "a.wbreview")
    with pytest.raises(BundleError, match="format 2"):
        read_bundle(tmp_path / "a.wbreview")


@pytest.mark.parametrize(("count", "size", "cause"), [(1, 2_000_000, "over the limit"), (1001, 0, "1,000 files")])
def test_an_oversized_bundle_is_refused_before_it_is_unpacked(tmp_path, monkeypatch, count, size, cause):
    monkeypatch.setattr(bundle_file, "MAX_BYTES", 1_000_000)
    with zipfile.ZipFile(tmp_path / "a.wbreview", "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(count):
            archive.writestr(str(number), bytes(size))
    monkeypatch.setattr(zipfile.ZipFile, "open", lambda *a: pytest.fail("it was unpacked"))
    with pytest.raises(BundleError, match=cause):
        read_bundle(tmp_path / "a.wbreview")


def test_damage_anywhere_is_refused_or_changes_nothing(tmp_path):
    content, original, chance = SAMPLE.read_bytes(), read_bundle(SAMPLE), random.Random(1)
    for trial in range(400):
        damaged = bytearray(content[: chance.randrange(len(content)) + 1] if trial % 10 == 0 else content)
        damaged[-1 - chance.randrange(min(len(damaged), chance.choice((400, 10**6))))] ^= 1 << chance.randrange(8)
        (tmp_path / "a.wbreview").write_bytes(damaged)
        try:
            bundle = read_bundle(tmp_path / "a.wbreview")
        except BundleError:
            continue
        assert bundle == original or not verify_bundle(bundle, "").sound


def test_an_audit_file_with_windows_line_ends_and_a_torn_tail_is_bundled_and_reviewed(tmp_path):
    file = audit.audit_path(path := decided(tmp_path))
    head, content = audit.read(file).head, file.read_bytes()
    file.write_bytes(b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n") + content[:40])
    for review in (verify_bundle(bundled(path), ""), open_review(file)):
        assert (review.sound, review.recording.head) == (True, head)
