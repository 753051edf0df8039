import json
import math
import shutil
import signal
import threading
from pathlib import Path

import pytest

from tests.negotiation.studies import STUDIES
from workbench.cli import main
from workbench.reports import solution

DRIVING = STUDIES / "l3_degradation.yaml"
BOX = """\
format: 1
variables:
  width: {unit: m, range: [0.1, 10]}
  height: {unit: m, range: [0.1, 10]}
constraints:
  room: width * height >= 2 [m^2]
objective: {minimise: width + height, unit: cm}
"""


@pytest.fixture
def solve(capsys):
    def solve(*words):
        code = main(["solve", "--time-limit=200", *map(str, words)])
        return code, *capsys.readouterr()

    return solve


def test_people_are_told_the_conflict_the_gap_and_the_options(solve):
    code, out, _ = solve(DRIVING)
    assert code == 1
    for words in (
        "The car can stop within the distance that it can see.",
        "below 55.22 km/h",
        "at least 84 km/h",
        "target_speed < √(2·g·perception_range·road_friction)",
        "2 m/s² → 3.78 m/s² (3.6 m/s² is just enough), from Ride comfort",
        "Needs a sensor that sees further in rain.",
        "Hand over",
    ):
        assert words in out


def test_an_objective_gives_the_best_design_a_proved_bound_and_ranges(solve, tmp_path):
    (path := tmp_path / "box.yaml").write_text(BOX)
    code, out, _ = solve(path, "--json")
    answer = json.loads(out)
    best = answer["objective"]
    assert code == 0
    assert best["bound"] <= 200 * math.sqrt(2) <= best["value"] < best["bound"] * 1.0001
    assert 100 * sum(answer["design"].values()) == pytest.approx(best["value"])
    assert answer["ranges"]["width"]["reached"] == pytest.approx([0.2, 10], rel=1e-4)
    assert "It is proved that no design is below 282.8" in solve(path)[1]


def test_options_that_leave_a_paradox_are_kept_apart_from_those_with_a_design(solve):
    answer = json.loads(solve(STUDIES / "several_conflicts.yaml", "--json")[1])
    assert all(option["design"] for option in answer["options"])
    assert {"budget": 2250} in [option["changes"] for option in answer["partial_options"]]


def test_with_no_time_the_answer_is_undecided_with_advice(solve):
    code, out, _ = solve(STUDIES / "classic" / "g07.yaml", "--time-limit=0")
    assert code == 3
    assert "allow more time" in out


def test_ctrl_c_after_the_verdict_still_prints_the_proved_paradox(solve, monkeypatch):
    # A shell starts its background jobs with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    find = solution.checked_conflicts
    monkeypatch.setattr(
        solution, "checked_conflicts", lambda *a, **k: signal.raise_signal(signal.SIGINT) or find(*a, **k)
    )
    code, out, _ = solve(DRIVING, "--json")
    answer = json.loads(out)
    assert (code, answer["conflicts"], answer["complete"]) == (1, [["forward_safety", "rear_safety"]], False)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_decisions_are_mentioned_and_applied_only_on_request(solve, tmp_path):
    path = shutil.copy(DRIVING, tmp_path)
    assert main(["relax", path, "max_deceleration=4 m/s^2", "--reason", "Agreed"]) == 0
    audit = (tmp_path / "l3_degradation.audit.jsonl").read_bytes()
    code, _, err = solve(path, "--verdict-only")
    assert (code, "--with-decisions" in err) == (1, True)
    assert solve(path, "--with-decisions")[0] == 0
    assert (tmp_path / "l3_degradation.audit.jsonl").read_bytes() == audit


def test_a_proof_is_written_only_for_a_paradox_and_never_over_the_study(solve, tmp_path):
    path, proof = Path(shutil.copy(DRIVING, tmp_path)), tmp_path / "proof.json"
    code, _, err = solve(path, "--proof", proof, "--set", "perception_range=90 m")
    assert (code, proof.exists(), "no paradox" in err) == (0, False, True)
    assert solve(path, "--proof", path)[0] == 2
    assert path.read_bytes() == DRIVING.read_bytes()
    assert solve(path, "--proof", proof, "--verdict-only")[0] == 1
    assert main(["check-proof", str(path), str(proof)]) == 0


def test_the_time_limit_covers_reading_a_very_large_study(solve, monkeypatch):
    finish = threading.Event()
    monkeypatch.setattr("workbench.cli.timely.load_study", lambda arguments: finish.wait())
    monkeypatch.setattr("workbench.cli.timely.GRACE", -1)
    code, out, _ = solve(DRIVING, "--json", "--time-limit=0.01")
    finish.set()
    assert (code, json.loads(out)["verdict"], json.loads(out)["attempt"]["cause"]) == (3, "undecided", "time")
