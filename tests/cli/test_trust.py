"""The checker has the last word on a paradox, wherever one is shown or recorded."""

import json
from pathlib import Path

import pytest

import workbench
from tests.solver.faults import CLASH, OUR_FAULT, TILT, leave_no_time_to_check, take_cos_for_sin
from workbench.cli import main
from workbench.curves.corners import check_corner
from workbench.curves.quantities import goal_named
from workbench.loop.search import DesignSearch
from workbench.loop.state import Analysis
from workbench.negotiation.builder import build_menu
from workbench.negotiation.trial import try_changes
from workbench.solver.certification import checked, checked_conflicts, in_light_of
from workbench.solver.results import SolverAnswer
from workbench.solver.watch import Watch
from workbench.study.changes import parse_change
from workbench.study.reader import read_text
from workbench.workspace.drafts.checks import DraftReading, judge
from workbench.workspace.history.replay import Replay
from workbench.workspace.workspace import Workspace

FORMATS = Path(__file__).parents[1] / "formats"


@pytest.fixture
def command(tmp_path, capsys):
    def command(name, text, *words):
        (path := tmp_path / "study.yaml").write_text(text, encoding="utf-8")
        code, (out, err) = main([name, str(path), *map(str, words)]), capsys.readouterr()
        return code, json.loads(out) if "--json" in words else out + err

    return command


@pytest.fixture
def faulty(monkeypatch):
    take_cos_for_sin(monkeypatch)


def test_a_paradox_and_each_of_its_conflicts_are_certified(command):
    code, answer = command("solve", CLASH, "--json", "--set", "least=1.5")
    assert (code, answer["certified"], [each["certified"] for each in answer["explanations"]]) == (1, True, [True] * 2)
    assert command("run", CLASH, "--json")[1]["certified"] is True
    assert command("status", CLASH, "--json")[1]["certified"] is True
    assert command("relax", CLASH, "least=0.8", "--reason=Why not", "--partial", "--json")[1]["certified"] is True
    assert workbench.solve(read_text(CLASH)).certified


def test_a_false_paradox_is_undecided_and_our_fault_on_the_command_line(command, faulty, tmp_path):
    code, answer = command("solve", TILT, "--json")
    assert (code, answer["verdict"], answer["attempt"]["cause"], answer["conflicts"]) == (
        3,
        "undecided",
        "rejected",
        [],
    )
    _, words = command("solve", TILT, "--proof", tmp_path / "proof")
    assert words.startswith("Undecided") and "was not written: the proof checker rejected" in words
    assert not (tmp_path / "proof").exists()
    strict = TILT.replace("0.9", "1.5")
    code, words = command("run", strict)
    assert (code, OUR_FAULT in words, OUR_FAULT in command("status", strict)[1]) == (3, True, True)


def test_a_false_paradox_is_undecided_in_python_in_drafts_trials_and_curves(faulty):
    study = read_text(TILT)
    assert workbench.decide(study).verdict == "paradox"
    solution = workbench.solve(study)
    assert (solution.verdict, solution.certified, OUR_FAULT in solution.attempt["reason"]) == ("undecided", False, True)
    draft, trial = judge(DraftReading(TILT, study)), try_changes(study, [parse_change(study, "least=0.8")])
    assert (draft.verdict, trial.verdict) == ("undecided", "undecided")
    assert OUR_FAULT in draft.reason and OUR_FAULT in trial.sentence
    for goal in ({}, {"maximise": "lean"}):
        swept = workbench.sweep(study, "least", 0.6, 0.9, 3, **goal)
        assert all(point.verdict == "undecided" and OUR_FAULT in point.reason for point in swept.points)
        assert not swept.excluded
    curve = workbench.front(study, minimise="tilt", maximise="lean")
    assert (curve.verdict, OUR_FAULT in curve.reason) == ("undecided", True)


def test_a_false_conflict_is_left_out_of_a_true_paradox(faulty):
    study = read_text(CLASH)
    verdict = checked(study, SolverAnswer("paradox", core=("far", "near")), 100)
    menu = build_menu(study, conflicts := checked_conflicts(study, 100, verdict=verdict), time_limit=100)
    assert [(each.constraints, each.certified) for each in menu.conflicts] == [(("far", "near"), True)]
    assert OUR_FAULT in menu.notes[0] and not menu.complete
    assert in_light_of(conflicts, verdict).certified


def test_curves_certify_their_paradoxes_and_empty_regions():
    study = read_text(f"{TILT}  reach: lean <= 2 * tilt\n")
    assert [point.certified for point in workbench.sweep(study, "least", 0.5, 1.5, 3).points] == [False, False, True]
    curve = workbench.front(study, minimise="tilt", maximise="lean", points=4)
    assert curve.certified and curve.unreachable
    reachable = [(goal_named(study, "lean", "maximise"), 0)]
    assert check_corner(study, reachable, 100, Watch()).attempt.cause == "rejected"


def test_a_proof_that_runs_out_of_time_is_not_yet_checked_and_later_checked(command, monkeypatch, tmp_path):
    with monkeypatch.context() as hurried:
        leave_no_time_to_check(hurried)
        code, words = command("solve", CLASH, "--proof", tmp_path / "proof")
        assert code == 1 and "Conflict 1 (not yet checked)" in words and "no certificate was ready in time" in words
        assert command("run", CLASH, "--json")[1]["certified"] is False
        assert "not yet checked" in command("status", CLASH)[1]
        command("report", CLASH, "-o", tmp_path / "report.html")
        assert "not yet checked" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "The proof is checked" in command("run", CLASH)[1]
    assert "The proof is checked" in command("status", CLASH)[1]


def test_a_recorded_paradox_that_is_rejected_later_ends_no_run(command, faulty, monkeypatch, tmp_path):
    with monkeypatch.context() as hurried:
        leave_no_time_to_check(hurried)
        assert command("run", TILT, "--json")[1]["outcome"] == "paradox"
    assert command("run", TILT, "--json")[1]["outcome"] != "paradox"
    with Workspace.open(tmp_path / "study.yaml") as workspace:
        assert workspace.snapshot.analysis.verdict != "paradox" and workspace.snapshot.menu is None


def test_a_claim_that_a_design_disproves_is_rejected():
    claim = Analysis("paradox", conflicts=(("upright",),))
    assert DesignSearch(read_text(TILT)).check_proof(claim, 100).rejected


def test_released_records_are_not_yet_checked_and_later_ones_say_what_the_checker_found():
    def standings(name):
        analyses = [snapshot.analysis for snapshot in Replay(FORMATS / name) if snapshot.analysis]
        return list(dict.fromkeys((each.verdict, each.certified, each.rejected) for each in analyses))

    assert standings("driving_run.audit.jsonl")[0] == ("paradox", False, False)
    assert standings("checked_proof.audit.jsonl")[:3] == [
        ("paradox", False, False),
        ("undecided", False, True),
        ("paradox", True, False),
    ]
