"""`run --proposer model` and `evaluate`, against scripted loopback servers."""

import itertools
import json
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.agents.scripts import following
from tests.agents.server import DROP, HANG, Raw, completion, error, serve  # noqa: F401
from workbench.agents.budgets import Budgets, CostBudget
from workbench.agents.gate import Autonomy
from workbench.agents.settings import ModelSettings, save_settings
from workbench.cli import main
from workbench.locations import BUNDLED_STUDIES

# ruff: noqa: F811

DRIVING = [str(BUNDLED_STUDIES / f"l3_degradation{variant}.yaml") for variant in ("", "_feasible")]


@pytest.fixture
def workbench(capsys):
    def workbench(*arguments):
        code = main([*map(str, arguments), "--json"])
        printed = capsys.readouterr()
        return code, json.loads(printed.out or "null"), printed.err

    return workbench


def copy(name, folder):
    folder.mkdir(exist_ok=True)
    return shutil.copyfile(BUNDLED_STUDIES / f"{name}.yaml", folder / "study.yaml")


def at(server):
    return "--base-url", server.url, "--model", "scripted"


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (completion(None, refusal="No."), "exhausted"),
        (completion('{"target_speed": 9', "length"), "exhausted"),
        (Raw("<html></html>"), "failed"),
        (error(429, "Slow down"), "failed"),
        (DROP, "failed"),
        (HANG, "failed"),
    ],
)
def test_a_fault_ends_the_run_clearly_and_it_resumes_with_nothing_lost(workbench, serve, tmp_path, reply, outcome):
    study, server = copy("l3_degradation_feasible", tmp_path), serve({"target_speed": 120}, reply)
    if reply is HANG:
        server = serve(HANG)
        save_settings(ModelSettings(server.endpoint(timeout=0.05)))
    code, stopped, warning = workbench("run", study, "--proposer", "model", *at(server))
    assert (code, stopped["outcome"], stopped["design"]) == (3, outcome, None)
    assert warning.strip() in stopped["message"]
    working = serve({"target_speed": 90})
    code, resumed, _ = workbench("run", study, "--proposer", "model", *at(working))
    assert (code, resumed["design"]) == (0, {"target_speed": 90})
    assert working.received[0].facts["choose"]["target_speed"]["now"] == ("70 km/h" if reply is HANG else "120 km/h")


def test_a_run_says_why_the_gate_blocked_a_model_that_got_nowhere(workbench, serve, tmp_path):
    study, server = copy("l3_degradation_feasible", tmp_path), serve({"target_speed": 90, "rainfall": 12})
    code, _, warning = workbench("run", study, "--proposer", "model", *at(server))
    assert code == 3 and "not rainfall" in warning


def test_a_paradox_stands_when_the_endpoint_is_down(workbench, serve, tmp_path):
    code, result, _ = workbench("run", copy("l3_degradation", tmp_path), "--proposer", "model", *at(serve(DROP)))
    assert (code, result["outcome"]) == (1, "paradox")


@pytest.mark.parametrize(
    ("name", "ending"), [("l3_degradation", (1, "paradox")), ("l3_degradation_feasible", (3, "waiting"))]
)
def test_a_run_that_needs_a_person_asks_nothing(workbench, serve, tmp_path, name, ending):
    save_settings(ModelSettings(serve({"target_speed": 90}).endpoint(), autonomy=Autonomy(propose="confirm")))
    code, result, _ = workbench("run", copy(name, tmp_path), "--proposer", "model")
    assert (code, result["outcome"]) == ending


def test_a_run_replays_with_no_model(workbench, serve, tmp_path):
    server = serve("prose", following)
    first = workbench("run", copy("flow_reactor_feasible", tmp_path), "--proposer", "model", *at(server))
    calls = len(server.received)
    again = workbench("run", copy("flow_reactor_feasible", tmp_path / "b"), "--replay", tmp_path / "study.calls.jsonl")
    assert (again, first[0], len(server.received)) == (first, 0, calls)


def test_a_run_replays_from_a_release_with_other_prompts(workbench, serve, tmp_path):
    first = workbench("run", copy("flow_reactor_feasible", tmp_path), "--proposer", "model", *at(serve(following)))
    recording = tmp_path / "study.calls.jsonl"
    calls = [json.loads(line) for line in recording.read_text().splitlines()]
    for call in calls:
        call["request"] |= {"prompt_hash": "0" * 64, "schema": "{}"}
    recording.write_text("".join(json.dumps(call) + "\n" for call in calls))
    assert workbench("run", copy("flow_reactor_feasible", tmp_path / "b"), "--replay", recording) == first


def test_a_run_without_a_model_never_loads_its_client(tmp_path):
    script = "import sys; from workbench.cli import main; sys.exit(main(sys.argv[1:]) or 'openai' in sys.modules)"
    study = copy("l3_degradation_feasible", tmp_path)
    assert subprocess.run([sys.executable, "-c", script, "run", study], capture_output=True).returncode == 0


def test_evaluate_counts_claims_against_the_truth_and_replays(workbench, serve, tmp_path):
    speeds = itertools.cycle([50, 110])

    def reply(request):
        if "choose" in request.facts:
            return following(request)
        verdict = "paradox" if "hint" in request.facts else "feasible"
        return {"design": {"target_speed": next(speeds)}, "verdict": verdict}

    common = ("evaluate", *DRIVING, "--trials", 2, "--steps", 4)
    outputs = ("--record", tmp_path / "calls", "--plot", tmp_path / "paths.svg")
    code, report, _ = workbench(*common, *at(serve(reply)), *outputs)
    keys = ("paradoxes_caught", "false_paradoxes", "claimed", "verified", "regressions")
    rows = {(row["truth"], row["arm"], row["hint"]): tuple(row[key] for key in keys) for row in report["results"]}
    assert (code, len(rows)) == (0, 12)
    assert rows["paradox", "alone", False] == (0, None, 2, 0, 0)
    assert rows["paradox", "assertions", False] == (0, None, 0, 0, 6)
    assert rows["paradox", "alone", True] == rows["paradox", "loop", False] == (2, None, 0, 0, 0)
    assert rows["feasible", "alone", True] == (None, 2, 0, 0, 0)
    assert rows["feasible", "loop", False] == rows["feasible", "loop", True] == (None, 0, 2, 2, 0)
    assert report["results"][0]["tokens"] == 220
    assert len(ElementTree.parse(tmp_path / "paths.svg").findall(".//{*}polyline")) == 24
    assert workbench(*common, "--replay", tmp_path / "calls")[1] == report


def claims(speed, verdict="feasible"):
    return {"design": {"target_speed": speed}, "verdict": verdict}


@pytest.mark.parametrize(
    ("arm", "script", "kind"),
    [
        ("alone", [claims(90)], None),
        ("alone", [claims(120)], "false_success"),
        ("alone", [claims(900)], "out_of_range"),
        ("alone", [claims(90, "paradox")], "false_paradox"),
        ("alone", ["prose"], "unusable_reply"),
        ("assertions", [claims(120)], "repeated"),
        ("assertions", [claims(120), claims(50)], "unconverged"),
        ("loop", [{"target_speed": 90}], None),
        ("loop", [{"target_speed": 120}], "repeated"),
        ("loop", [{"target_speed": 120}, {"target_speed": 110}], "unconverged"),
        ("loop", ["prose"], "unusable_reply"),
        ("loop", [], "out_of_budget"),
    ],
)
def test_evaluate_counts_each_failed_trial_under_one_kind(workbench, serve, arm, script, kind):
    save_settings(ModelSettings(serve(*script).endpoint(), Budgets(cost=CostBudget(tokens=10**5 if script else 1))))
    _, report, _ = workbench("evaluate", DRIVING[1], "--arm", arm, "--trials=1", "--steps=2", "--hint=")
    (row,) = report["results"]
    assert {name: count for name, count in row["failures"].items() if count} == ({kind: 1} if kind else {})


def test_evaluate_sends_its_temperature_and_prints_the_failures(serve, capsys):
    server = serve(claims(120))
    assert main(["evaluate", DRIVING[1], *at(server), "--arm=alone", "--trials=2", "--hint=", "--temperature=0"]) == 0
    assert [request.body["temperature"] for request in server.received] == [0, 0]
    assert "alone no 2 claimed success for a design that fails" in " ".join(capsys.readouterr().out.split())


def test_evaluate_says_when_the_endpoint_refuses_its_temperature(workbench, serve):
    server = serve(error(400, "temperature is not supported with this model"), claims(90))
    code, _, warning = workbench("evaluate", DRIVING[1], *at(server), "--arm=alone", "--trials=1", "--temperature=0.3")
    assert code == 0 and "refused the temperature" in warning


@pytest.mark.parametrize("temperature", ["-0.1", "2.5", "nan", "warm"])
def test_evaluate_refuses_a_temperature_outside_its_range(workbench, temperature):
    code, _, warning = workbench("evaluate", f"--temperature={temperature}")
    assert code == 2 and "from 0 to 2" in warning


def test_evaluate_keeps_the_finished_trials_when_the_endpoint_or_the_money_gives_out(workbench, serve):
    answer = {"design": {"target_speed": 90}, "verdict": "feasible"}
    code, report, warning = workbench("evaluate", DRIVING[1], *at(serve(answer, error(401, "Expired"))))
    assert (code, report["complete"], report["results"][0]["verified"], "Expired" in warning) == (3, False, 1, True)
    save_settings(
        ModelSettings(serve(answer).endpoint(reply_tokens=10, price_out=1e5), Budgets(cost=CostBudget(money=2.5)))
    )
    code, report, warning = workbench("evaluate", DRIVING[1])
    assert (code, report["results"][0]["money"], "money budget" in warning) == (3, 2, True)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [((), "No model endpoint"), (("--plot", "paths.png"), ".svg"), (("--replay", "absent"), "absent")],
)
def test_evaluate_refuses_bad_input(workbench, flags, cause):
    code, _, warning = workbench("evaluate", *flags)
    assert code == 2 and cause in warning
