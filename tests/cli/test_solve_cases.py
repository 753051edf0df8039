"""The lists in tests/cases, through `solve --json`. Their boundaries are closed-form values."""

import json
from fractions import Fraction
from pathlib import Path

import pytest
import yaml

from workbench.cli import main
from workbench.study.assertions import accepts
from workbench.study.reader import load

FOLDER = Path(__file__).parents[1] / "cases"
CASES = [
    case
    for name in ("scenarios", "everyday", "language")
    for case in yaml.load((FOLDER / f"{name}.yaml").read_text(encoding="utf-8"), yaml.BaseLoader)
]


def run(capsys, command, case, *flags):
    values = case.get("set", {}) | case.get("check", {})
    code = main(
        [command, str(FOLDER / case["study"]), "--json", *flags, *(f"--set={n}={v}" for n, v in values.items())]
    )
    return code, capsys.readouterr()


def having(key):
    cases = [case for case in CASES if key in case]
    return pytest.mark.parametrize("case", cases, ids=[Path(case["study"]).stem for case in cases])


@having("verdict")
def test_solve_gives_the_known_answer_in_numbers_that_pass(capsys, case):
    full = case.keys() & {"conflicts", "boundaries"}
    code, output = run(capsys, "solve", case, "--time-limit=200", *(() if full else ["--verdict-only"]))
    answer = json.loads(output.out, parse_float=Fraction, parse_int=Fraction)
    assert (answer["verdict"], code) == (case["verdict"], int(case["verdict"] == "paradox"))
    path, values = FOLDER / case["study"], case.get("set", {})
    if case["verdict"] == "feasible":
        assert accepts(load(path, values), answer["design"])
    if "conflicts" in case:
        assert sorted(map(sorted, answer["conflicts"])) == sorted(map(sorted, case["conflicts"]))
    if "boundaries" not in case:
        return
    parameters = load(path).parameters
    options = [option for option in answer["options"] if option["changes"].keys() <= parameters.keys()]
    assert options
    for option in options + [option["recommended"] for option in options]:
        for name, value in option["changes"].items():
            assert parameters[name].negotiable[0] <= value <= parameters[name].negotiable[1]
        assert accepts(load(path, values | option["changes"]), option["design"])
    alone = {
        name: value for option in options if len(option["changes"]) == 1 for name, value in option["changes"].items()
    }
    for name, boundary in case["boundaries"].items():
        assert float(alone[name]) == pytest.approx(float(boundary), rel=1e-3)


@having("refusal")
def test_solve_refuses_a_mistake_by_name(capsys, case):
    code, output = run(capsys, "solve", case)
    assert (code, output.out) == (2, "")
    assert [word for word in case["refusal"] if word not in output.err] == []


@having("check")
def test_check_gives_the_known_statuses(capsys, case):
    _, output = run(capsys, "check", case)
    found = json.loads(output.out)["constraints"]
    assert {name: found[name]["status"] for name in case["statuses"]} == case["statuses"]
