"""tests/cases/machines.yaml through the commands. Its expected values are from SciPy."""

import json
from pathlib import Path

import pytest
import yaml

from tests.cli.test_solve_cases import FOLDER, run
from workbench.cli import main

CASES = yaml.load((FOLDER / "machines.yaml").read_text(encoding="utf-8"), yaml.BaseLoader)
MACHINES = FOLDER / "studies" / "machines"


def having(key):
    cases = [case for case in CASES if key in case]
    return pytest.mark.parametrize("case", cases, ids=[Path(case["study"]).stem for case in cases])


@having("verdict")
def test_solve_gives_the_known_answer_with_a_design_that_passes_or_a_certificate(capsys, case, tmp_path):
    proof, flags = str(tmp_path / "proof"), () if "boundaries" in case else ["--verdict-only"]
    answer = json.loads(
        run(capsys, "solve", case, "--time-limit=200", "--proof", proof, *flags)[1].out, parse_float=str
    )
    assert answer["verdict"] == case["verdict"]
    if case["verdict"] == "feasible":
        assert answer["by_case"]["nominal"] == answer["values"]
        return
    settings = (f"--set={name}={value}" for name, value in case.get("set", {}).items())
    assert main(["check-proof", str(FOLDER / case["study"]), proof, *settings]) == 0
    assert answer["conflicts"] == case.get("conflicts", answer["conflicts"])
    alone = {
        name: value
        for each in answer["options"]
        if len(each["changes"]) == 1
        for name, value in each["changes"].items()
    }
    for name, boundary in case.get("boundaries", {}).items():
        assert float(alone[name]) == pytest.approx(float(boundary), rel=1e-3)


@having("check")
def test_check_gives_the_known_statuses_and_values(capsys, case):
    answer = json.loads(run(capsys, "check", case)[1].out)
    for name, status in case.get("statuses", {}).items():
        assert answer["constraints"][name]["status"] == status
    for key, expected in case.get("values", {}).items():
        name, _, operating_case = key.partition("@")
        assert answer["by_case"][operating_case or "nominal"][name] == pytest.approx(float(expected), rel=1e-6)


def test_fixed_friction_is_offered_to_vary_by_case_first(capsys):
    # With the pipes chosen the menu is quick, and the budget is still a conflict of its own.
    pipes = {"study": MACHINES / "fixed_friction.yaml", "set": {"pipe1": "DN80", "pipe2": "DN80", "pipe3": "DN100"}}
    answer = json.loads(run(capsys, "solve", pipes, "--time-limit=200")[1].out)
    varying = {f"{name}:per_case": True for name in ("N", "f1", "f2", "f3")}
    assert answer["options"][0]["changes"] == varying | {"capex_max": pytest.approx(152 * 61 + 160 * 84, rel=1e-3)}
    assert answer["partial_options"][0]["changes"] == varying


def test_a_family_or_a_setting_is_set_as_a_whole_but_for_what_is_named(capsys):
    values = {"pipe[suction]": "DN100", "pipe": "DN80", "speed@nominal": "2500 rpm", "speed": "2600 rpm"}
    answer = json.loads(run(capsys, "check", {"study": MACHINES / "cooling_loop.yaml", "set": values})[1].out)
    assert list(answer["design"].values()).count("DN80") == 2
    assert answer["design"]["pipe[suction]"] == "DN100"
    assert [each["speed"] for each in answer["by_case"].values()] == [2500, 2600, 2600]


@pytest.mark.parametrize(
    ("assertion", "words", "left"),
    [
        ("low <= v <= high", "gives 1 m/s and must be at least 2 m/s", 2),
        ("low > 3 * v", "gives 3 m/s and must be below 2 m/s", 2),
        ("v >= low", "gives 1 m/s and must be at least 2 m/s", 1),
        ("high <= low <= 3 * high", "gives 2 m/s and must be at least 5 m/s", 5),
    ],
)
def test_the_value_is_told_from_its_limit_however_they_are_written(assertion, words, left, capsys, tmp_path):
    study = tmp_path / "study.yaml"
    study.write_text(
        "format: 1\nparameters: {low: 2 m/s, high: 5 m/s}\nvariables: {v: {unit: m/s, range: [0, 9]}}\n"
        f"constraints: {{speed: {assertion}}}\n"
    )
    assert main(["check", str(study), "--set=v=1 m/s"]) == 1
    assert words in capsys.readouterr().out
    found = json.loads(run(capsys, "check", {"study": study, "set": {"v": "1 m/s"}})[1].out)["constraints"]["speed"]
    assert found["left"] == left
    assert f"gives {found['value']:g} m/s" in words
