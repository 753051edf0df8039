from dataclasses import replace

import pytest

from tests.loop.studies import run_to_end
from workbench.agents.calls import ModelStoppedError
from workbench.agents.planner import make_plan
from workbench.loop.graph import build_graph
from workbench.study.reader import read_text

STUDY = read_text("""\
format: 1
request: Size the three parts.
variables: {x: {range: [0, 10]}, y: {range: [0, 10]}, z: {range: [0, 10]}}
constraints: {cx: x >= 6, cy: y >= 6, cxy: x + y <= 15, cz: z >= y}
""")


def task(name, variables, constraints, after=(), atomic=True):
    return {"name": name, "variables": variables, "constraints": constraints, "after": after, "atomic": atomic}


def plan(*tasks, integration=()):
    return {"tasks": tasks, "integration": integration}


FRAME, TOP = task("frame", ["x", "y"], ["cx", "cy", "cxy"]), task("top", ["z"], ["cz"])


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (plan({**FRAME, "after": ["top"]}, TOP), "cycle"),
        (plan(FRAME, integration=["cz"]), "No task owns the variable z"),
        (plan(FRAME, {**TOP, "constraints": []}), "cz is checked neither"),
        (plan(FRAME, {**TOP, "variables": ["z", "x"]}), "belongs to both"),
        (plan(FRAME, {**TOP, "constraints": ["cz", "invented"]}), "invented"),
        (plan(), "no tasks"),
        ({"tasks": "all"}, "list of objects"),
    ],
)
def test_a_faulty_plan_is_sent_back_with_the_reason(serve, bad, reason):
    server = serve(bad, plan(FRAME, TOP))
    assert list(make_plan(STUDY, server.model()).tasks) == ["frame", "top"]
    assert reason in server.received[1].last_words


def test_a_task_that_is_not_atomic_is_split_again_and_the_plan_runs(serve):
    inner = plan(task("left", ["x"], ["cx"]), task("top", ["y"], ["cy"]), integration=["cxy"])
    server = serve(plan({**FRAME, "atomic": False}, TOP), inner)
    planned = replace(STUDY, tasks=make_plan(STUDY, server.model()).tasks)
    frame = build_graph(planned).tasks["frame"]
    assert (frame.children, frame.variables, frame.constraints) == (("left", "top_2"), (), ("cxy",))
    assert server.received[1].facts["variables"] == ["x", "y"]
    assert run_to_end(planned)[0].outcome == "converged"


def test_a_task_stays_whole_if_no_split_of_it_is_valid(serve):
    server = serve(plan({**FRAME, "atomic": False}, TOP), plan(task("a", ["x"], ["cx"]), task("b", ["z"], [])))
    assert make_plan(STUDY, server.model()).tasks["frame"].variables == ("x", "y")


def test_there_is_no_plan_if_none_is_valid(serve):
    with pytest.raises(ModelStoppedError, match="No task owns"):
        make_plan(STUDY, serve(plan(FRAME, integration=["cz"])).model())
