"""The search through tools, with Python functions in place of their processes."""

from fractions import Fraction
from math import exp, sin, sqrt

import pytest

from tests.simulators.studies import write_study
from workbench.simulators import runner as tool_runner
from workbench.simulators.errors import ToolFailed
from workbench.workspace.history.replay import Replay
from workbench.workspace.workspace import Workspace


def ranges(low, high, names="ab"):
    return {name: {"range": [low, high]} for name in names}


def crashing_when_large(a, b):
    if a + b > 0.9:
        raise ToolFailed("it diverged")
    return a * b


# The variables, the tool, the constraints, and the test's own reading of them.
PROBLEMS = {
    "thin band": (ranges(0, 10, "a"), lambda a: a**3, ["100 <= y <= 100.01"], lambda y, a: 100 <= y <= 100.01),
    "decades": (ranges(1e-3, 1e3), lambda a, b: 1 / (a * b), ["5e4 <= y <= 5.1e4"], lambda y, a, b: 5e4 <= y <= 5.1e4),
    "small disc": (ranges(-5, 5), lambda a, b: (a - 3) ** 2 + (b + 2) ** 2 - 0.01, ["y <= 0"], lambda y, a, b: y <= 0),
    "valley": (
        ranges(-2, 2),
        lambda a, b: 10 * (b - a * a) ** 2 + (1 - a) ** 2,
        ["y <= 0.05"],
        lambda y, a, b: y <= 0.05,
    ),
    "beside a formula": (
        ranges(1, 10),
        lambda a, b: a * b * b,
        ["y >= 145", "a + b <= 10"],
        lambda y, a, b: y >= 145 and a + b <= 10 + 1e-12,
    ),
    "on an equality": (
        ranges(0, 10, "abc"),
        lambda a, b, c: sqrt(a) + 2 * sqrt(b) + c / 10,
        ["y >= 7", "a + b + c == 10"],
        lambda y, a, b, c: y >= 7 and abs(a + b + c - 10) < 1e-7,
    ),
    "six variables": (
        ranges(0, 1, "abcdef"),
        lambda **x: sum((value - 0.1 * place) ** 2 for place, value in enumerate(x.values(), 3)),
        ["y <= 0.01"],
        lambda y, **x: y <= 0.01,
    ),
    "stock sizes": (
        {"a": {"range": [1, 20], "type": "integer"}, "b": {"choices": [1, 1.5, 2.2, 3.3, 4.7]}},
        lambda a, b: a * b,
        ["56 <= y <= 56.2"],
        lambda y, a, b: 56 <= y <= 56.2,
    ),
    "two humps": (ranges(0, 10, "a"), lambda a: sin(a) * exp(-a / 9), ["y >= 0.8"], lambda y, a: y >= 0.8),
    "crashes": (ranges(0, 1), crashing_when_large, ["y >= 0.15"], lambda y, a, b: y >= 0.15),
}


@pytest.fixture
def opened(tmp_path, monkeypatch):
    workspaces = []

    def opened(variables, function, assertions, **sections):
        calls = []

        def launch(tool, inputs, cancelled):
            calls.append({name: float(text) for name, text in inputs.items()})
            return {"y": Fraction(function(**calls[-1]))}

        monkeypatch.setattr(tool_runner, "launch", launch)
        tool = {"inputs": dict.fromkeys([*variables, *sections.get("parameters", ())], ""), "outputs": {"y": ""}}
        constraints = {f"c{number}": text for number, text in enumerate(assertions)}
        path = write_study(tmp_path, tool=tool, variables=variables, constraints=constraints, **sections)
        workspaces.append(Workspace.open(path))
        return workspaces[-1], calls

    yield opened
    for workspace in workspaces:
        workspace.close()


@pytest.mark.parametrize("name", PROBLEMS)
def test_it_converges_within_its_budget_and_makes_no_run_twice(opened, name):
    variables, function, assertions, holds = PROBLEMS[name]
    workspace, calls = opened(variables, function, assertions)
    run = workspace.run().run
    print("RUNS", name, len(calls), len(workspace.snapshot.analysis.samples))
    design = {name: float(value) for name, value in run.design.items()}
    assert run.outcome == "converged" and holds(function(**design), **design)
    assert run.outputs["y"] == pytest.approx(function(**design))
    assert len({tuple(call.values()) for call in calls}) == len(calls) <= 80


def test_it_meets_every_operating_case(opened):
    cases = {"parameters": {"load": 1}, "cases": {"heavy": {"values": {"load": 1.2}}}}
    workspace, _ = opened(ranges(0, 10, "a"), lambda a, load: a * a * load, ["50 <= y <= 61"], **cases)
    assert 50 <= workspace.run().run.design["a"] ** 2 <= 61 / 1.2


def test_a_failed_search_is_undecided_keeps_to_its_budget_and_goes_on_when_asked(opened):
    workspace, calls = opened(ranges(0, 10), lambda a, b: a + b, ["y >= 30", "a <= b"])
    workspace.max_runs = 15
    while workspace.snapshot.can_step:
        workspace.step()
    snapshot = workspace.snapshot
    assert (snapshot.run.outcome, snapshot.analysis.verdict, snapshot.menu) == ("undecided", "undecided", None)
    assert len(calls) == len(snapshot.analysis.samples) == 15 and all(call["a"] <= call["b"] for call in calls)
    assert Replay(workspace.audit_path)[-1].analysis == snapshot.analysis
    assert len(workspace.solve(again=True).analysis.samples) == len(calls) == 30


def test_a_paradox_among_the_formulas_is_found_without_a_search(opened):
    workspace, calls = opened(ranges(0, 10, "a"), lambda a: a, ["y >= 9", "a <= 2", "a >= 3"])
    snapshot = workspace.run()
    assert (snapshot.run.outcome, snapshot.analysis.conflicts) == ("paradox", (("c1", "c2"),)) and len(calls) <= 3


def test_it_searches_around_the_engineers_lock(opened):
    workspace, calls = opened(ranges(1, 10), lambda a, b: a * b, ["20 <= y <= 20.5"])
    workspace.solve()
    assert not calls
    workspace.propose({"a": "2.1"})
    workspace.lock("a")
    assert len(calls) <= 1
    run = workspace.run().run
    assert run.outcome == "converged" and run.design["a"] == Fraction("2.1") and 20 <= run.design["b"] * 2.1 <= 20.5


@pytest.mark.parametrize(
    ("assertions", "objective", "best"),
    [
        (["y >= 12"], {"minimise": "3 * a + b"}, 12),
        (["a + 2 * b <= 12"], {"maximise": "y"}, 18),
        (["y <= 90", "a + b >= 5"], {"minimise": "2 * a + b"}, 6),
    ],
)
def test_it_pursues_the_objective_within_its_budget(opened, assertions, objective, best):
    workspace, calls = opened(ranges(1, 10), lambda a, b: a * b, assertions, objective=objective)
    snapshot = workspace.run()
    optimum = snapshot.analysis.optimum
    assert (snapshot.run.outcome, snapshot.run.design) == ("converged", optimum.design)
    assert float(optimum.value) == pytest.approx(best, rel=0.01)
    assert optimum.bound is None or optimum.bound <= best
    assert len(calls) <= 80
