import io
import json
import subprocess
import sys
from fractions import Fraction

import pytest

from tests.loop.studies import DRIVING, copy_of
from workbench.cli import main
from workbench.cli.output import to_json
from workbench.ledger.audit_file.audit import audit_path
from workbench.workspace.workspace import Workspace


@pytest.fixture
def study(tmp_path):
    return copy_of(DRIVING, tmp_path)


@pytest.fixture
def workbench(capsys):
    def call(*words):
        code = main([str(word) for word in words])
        out, err = capsys.readouterr()
        return code, json.loads(out, parse_float=Fraction) if "--json" in words and out else out, err

    return call


def statuses(answer):
    return [constraint["status"] for constraint in answer["constraints"].values()]


@pytest.mark.parametrize(
    ("settings", "code", "expected"),
    [
        (["target_speed=70 km/h"], 1, ["fail", "fail"]),
        (["target_speed=84 km/h"], 1, ["fail", "pass"]),
        (["target_speed=55.2 km/h", "max_deceleration=3.6 m/s^2"], 0, ["pass", "pass"]),
        ([], 1, ["error", "error"]),
    ],
)
def test_check_gives_each_constraint_a_status(workbench, study, settings, code, expected):
    result, answer, _ = workbench("check", study, "--json", *(f"--set={setting}" for setting in settings))
    assert (result, statuses(answer)) == (code, expected)
    assert not audit_path(study).exists()


def test_check_traces_a_failure_for_people(workbench, study):
    _, out, _ = workbench("check", study, "--set", "target_speed=70 km/h", "--trace")
    assert "48.23 m and must be below 30 m" in out
    assert "road_friction" in out


def test_run_relax_and_run_again_do_the_main_job(workbench, study):
    code, answer, _ = workbench("run", study, "--json")
    assert (code, answer["outcome"], answer["design"]) == (1, "paradox", None)
    recorded = audit_path(study).read_bytes()
    code, _, err = workbench("relax", study, "max_deceleration=2.3 m/s^2", "--reason", "A little")
    assert (code, audit_path(study).read_bytes()) == (1, recorded)
    assert "paradox remains" in err
    assert workbench("relax", study, "max_deceleration=3.6 m/s^2", "--reason", "Agreed", "--by", "Safety")[0] == 0
    code, answer, _ = workbench("run", study, "--json")
    assert (code, answer["outcome"]) == (0, "converged")
    assert Fraction("55.2") <= answer["design"]["target_speed"] <= Fraction("55.2104")
    assert workbench("audit", "verify", audit_path(study))[0] == 0
    assert "Safety decided" in workbench("audit", "show", audit_path(study))[1]


def test_overrides_are_mentioned_unless_they_are_asked_for(workbench, study):
    workbench("relax", study, "max_deceleration=4 m/s^2", "--reason", "Agreed")
    code, _, err = workbench("check", study, "--set", "target_speed=50 km/h")
    assert code == 1
    assert "--with-decisions" in err
    assert workbench("check", study, "--set", "target_speed=50 km/h", "--with-decisions")[::2] == (0, "")


def test_verify_catches_a_removed_record_and_with_a_head_a_cut_tail(workbench, study):
    workbench("run", study)
    file = audit_path(study)
    head, lines = workbench("audit", "verify", file, "--json")[1]["head"], file.read_bytes().splitlines(keepends=True)
    file.write_bytes(b"".join(lines[:-1]))
    assert [workbench("audit", "verify", file, *flags)[0] for flags in ((), ("--head", head))] == [0, 1]
    file.write_bytes(b"".join(lines[:2] + lines[3:]))
    code, out, _ = workbench("audit", "verify", file)
    assert code == 1
    assert "line 3" in out


def test_a_second_writer_is_refused(workbench, study):
    with Workspace.open(study) as workspace:
        workspace.step()
        code, _, err = workbench("relax", study, "max_deceleration=4 m/s^2", "--reason", "Agreed")
    assert code == 2
    assert "in use" in err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["chekc"], "Did you mean check?"),
        (["check", "missing.yaml"], "missing.yaml"),
        (["check", "STUDY", "--set", "target_speed"], "NAME=VALUE"),
        (["check", "STUDY", "--set", "target_speed=70"], "km/h"),
        (["check", "STUDY", "--set", "target_sped=1"], "target_speed"),
        (["check", "STUDY", "--set", "target_speed=3 kg"], "kg"),
        (["check", "STUDY", "--set", "target_speed=1 km/h", "--set", "target_speed=2 km/h"], "twice"),
        (["relax", "STUDY", "max_deceleration=4 m/s^2"], "--reason"),
        (["relax", "STUDY", "max_deceleration=4 m/s^2", "--reason", " "], "reason"),
        (["relax", "STUDY", "road_friction=1", "--reason", "Dry"], "road_friction"),
        (["run", "STUDY", "--model", "small"], "--proposer model"),
        (["audit", "verify", "missing.audit.jsonl"], "missing.audit.jsonl"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(workbench, study, words, cause):
    code, out, err = workbench(*(study if word == "STUDY" else word for word in words))
    assert (code, out) == (2, "")
    assert cause in err
    assert not audit_path(study).exists()


def test_a_fault_of_ours_is_neither_a_verdict_nor_a_traceback(workbench, study, monkeypatch):
    monkeypatch.setattr("workbench.reports.check.assess", lambda *_: 1 / 0)
    code, _, err = workbench("check", study)
    assert code == 3
    assert err.startswith("Internal error")


def test_json_keeps_every_digit():
    assert to_json([Fraction("0.1000000000000000000001"), float("nan")]) == "[0.1000000000000000000001, null]"


def test_output_survives_a_console_that_knows_only_ascii(study, monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    monkeypatch.setattr(sys, "stdout", console)
    assert main(["check", str(study), "--set", "target_speed=70 km/h"]) == 1
    assert b"rear_safety" in console.buffer.getvalue()


def test_the_version_is_shown_without_loading_a_slow_library():
    command = [sys.executable, "-X", "importtime", "-m", "workbench", "--version"]
    reply = subprocess.run(command, capture_output=True, text=True, check=True)
    assert reply.stdout.startswith("CAAF Workbench ")
    loaded = {line.rpartition("|")[2].strip() for line in reply.stderr.splitlines()}
    assert loaded.isdisjoint({"numpy", "pint", "PySide6", "networkx", "openai"})


def standings(workbench, study):
    return [entry["overrides"] for entry in workbench("decisions", study, "--json")[1]["decisions"]]


def test_a_suspended_override_is_confirmed_and_withdrawn_without_the_window(workbench, study):
    workbench("relax", study, "max_deceleration=3.8 m/s^2", "--reason", "Firm braking is acceptable")
    assert workbench("confirm", study, 1, "--reason", "Nothing is suspended")[0] == 2
    study.write_text(study.read_text(encoding="utf-8").replace("2.0 m/s^2", "2.1 m/s^2"), encoding="utf-8")
    assert standings(workbench, study) == [{"max_deceleration": "suspended"}]
    code, answer, warnings = workbench("confirm", study, 1, "--reason", "It still stands", "--json")
    assert (code, answer["decision"], warnings) == (0, 2, "")
    assert workbench("run", study, "--json")[1]["outcome"] == "converged"
    assert workbench("withdraw", study, 1, "--reason", "Too harsh", "--by", "Safety")[0] == 0
    assert standings(workbench, study) == [{"max_deceleration": "withdrawn"}, {}, {}]
    assert "Safety withdrew decision 1" in workbench("decisions", study)[1]
    assert workbench("run", study, "--json")[1]["outcome"] == "paradox"


def test_a_hand_over_ends_the_run_until_it_is_withdrawn(workbench, study):
    assert workbench("hand-over", study, "--reason", " ")[0] == 2
    assert "to Safety" in workbench("hand-over", study, "--to", "Safety", "--reason", "Not ours to decide")[1]
    assert workbench("run", study, "--json")[1]["outcome"] == "handed_over"
    assert workbench("withdraw", study, 1, "--reason", "Handed back")[0] == 0
    assert workbench("run", study, "--json")[1]["outcome"] == "paradox"


def test_listing_decisions_writes_nothing(workbench, study):
    assert workbench("decisions", study)[:2] == (0, "No decision has been recorded.\n")
    assert not audit_path(study).exists()
