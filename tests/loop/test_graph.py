from dataclasses import replace

import pytest

from tests.loop.studies import CASES, REACTOR, run_to_end, staged
from workbench.loop.firewall import context_of
from workbench.loop.graph import MOST_DERIVED_TASKS, PlanError, build_graph
from workbench.study.model import Task
from workbench.study.reader import load, read_text


def with_tasks(study, **changes):
    tasks = {name: replace(study.tasks.get(name, Task(name=name)), **fields) for name, fields in changes.items()}
    return replace(study, tasks={**study.tasks, **tasks})


def test_edges_follow_the_formulas_and_name_what_passes():
    assert build_graph(staged()).edges == {("first", "second"): ("twice_a",), ("second", "third"): ("b",)}


def test_a_constraint_in_no_task_is_checked_at_integration():
    study = with_tasks(staged(), third={"constraints": ("c_large",)})
    assert build_graph(study).integration == ("within_budget",)


def test_a_plan_must_place_every_constraint():
    study = with_tasks(staged(), third={"constraints": ("c_large",)})
    with pytest.raises(PlanError, match="within_budget is checked neither"):
        build_graph(study, integration=())


def test_every_fault_of_a_plan_is_reported_together():
    study = with_tasks(staged(), second={"variables": ("a", "ghost"), "after": ("nowhere",)})
    with pytest.raises(PlanError) as refusal:
        build_graph(study)
    for reason in ("a belongs to both first and second", "ghost", "nowhere", "No task owns the variable b"):
        assert reason in str(refusal.value)


def test_a_parent_follows_its_children_and_they_wait_for_what_it_waits_for():
    study = with_tasks(staged(), group={"after": ("first",)}, second={"parent": "group"}, third={"parent": "group"})
    tasks = build_graph(study).tasks
    assert list(tasks) == ["first", "second", "third", "group"]
    assert tasks["group"].children == ("second", "third")
    assert "first" in tasks["third"].after


def test_derived_tasks_own_each_variable_and_constraint_once():
    study = load(REACTOR)
    tasks = build_graph(study).tasks.values()
    assert sorted(name for task in tasks for name in task.variables) == sorted(study.variables)
    assert sorted(name for task in tasks for name in task.constraints) == sorted(study.constraints)


def test_a_large_study_is_split_into_few_tasks():
    variables = "".join(f"  x{i}: {{range: [0, 1]}}\n" for i in range(101))
    constraints = "".join(f"  c{i}: x{i} <= x{i + 1}\n" for i in range(100))
    graph = build_graph(read_text(f"format: 1\nvariables:\n{variables}constraints:\n{constraints}"))
    assert 1 < len(graph.tasks) <= MOST_DERIVED_TASKS


def test_a_task_sees_an_unknowns_equation_only_if_it_solves_it():
    study = load(CASES / "machines" / "cooling_loop.yaml", {"max_power": "5 kW"})
    graph = build_graph(study)
    state, _ = run_to_end(study)
    pipe, speed = (context_of(study, graph, state, graph.owners[name]) for name in ("pipe[supply]", "speed"))
    assert state.outcome == "converged"
    assert [own.variable.name for own in speed.variables] == ["speed", "speed@cold_start", "speed@turndown"]
    assert [own.variable.name for own in pipe.variables] == ["pipe[supply]"]
    (friction,) = (value for value in pipe.formulas if value.name == "friction[supply]")
    assert friction.formula.startswith("the root of 1 / sqrt(friction[supply])")
    assert "friction" not in repr(speed)
