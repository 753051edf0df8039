import math
import threading
from dataclasses import replace
from fractions import Fraction

import pytest

from tests.loop.studies import CASES, REACTOR, Scripted, driving, run_to_end, sentences, staged, states
from workbench.loop.proposers import Budget, GradientFollower, Interruption
from workbench.loop.wording import describe_gradient
from workbench.study.reader import load, read_text


def test_the_driving_run_shows_both_boundaries_before_it_reports_the_paradox():
    study = driving()
    state, steps = run_to_end(study)
    _, _, asserted, reviewed, *_ = states(study, steps)
    assert {finding.status for finding in asserted.findings.values()} == {"fail"}
    assert [describe_gradient(study.variables, gradient) for gradient in reviewed.gradients] == [
        "target_speed, decrease, below 55.21 km/h",
        "target_speed, increase, at least 84 km/h",
    ]
    assert (state.outcome, state.message) == ("paradox", "No design exists: forward_safety conflicts with rear_safety.")
    assert not state.locks


def test_the_reactors_other_four_constraints_are_held_in_its_paradox():
    state, _ = run_to_end(load(REACTOR))
    assert state.outcome == "paradox"
    assert state.held >= {"thermal_decomposition", "throughput_minimum", "thermal_runaway", "pressure_limit"}


@pytest.mark.parametrize("temperature", [20, 60, 97, 149, 200])
@pytest.mark.parametrize("residence_time", [1, 120, 180, 600])
def test_the_reactor_converges_from_any_start_with_180_seconds(temperature, residence_time):
    study = load(REACTOR, {"max_residence_time": "180 s"})
    starts = {"temperature": temperature, "residence_time": residence_time}
    variables = {name: replace(study.variables[name], start=Fraction(start)) for name, start in starts.items()}
    state, _ = run_to_end(replace(study, variables=variables))
    assert state.outcome == "converged"
    seconds = float(state.design["residence_time"])
    rate = 2.5e8 * math.exp(-72000 / (8.314 * (float(state.design["temperature"]) + 273.15)))
    assert 1 - math.exp(-rate * seconds) >= 0.95
    assert 0.35 * rate**2 * seconds <= 0.02
    assert seconds <= 180


def test_a_value_that_passes_but_leaves_no_room_is_not_locked():
    # b = 9 meets its own constraint, but c needs 6 of the budget of 12.
    state, steps = run_to_end(staged())
    assert state.outcome == "converged"
    assert state.locks["b"].value <= 6
    assert any("With b = 9, no design exists for the other tasks" in sentence for sentence in sentences(steps))


def test_locks_build_up_one_task_at_a_time():
    _, steps = run_to_end(staged())
    assert [list(step.locks) for step in steps if step.locks] == [["a"], ["b"], ["c"]]


def test_variables_outside_a_conflict_lock_before_it_stops_the_run():
    state, _ = run_to_end(staged(("c >= floor_c", "c >= floor_c and c <= 5")))
    assert state.outcome == "paradox"
    assert list(state.locks) == ["a", "b"]


def test_a_failure_that_no_single_variable_mends_gets_a_joint_move():
    study = read_text(
        "format: 1\nvariables:\n  x: {range: [0, 10], start: 1}\n  y: {range: [0, 10], start: 1}\n"
        "constraints:\n  area: x * y >= 50\n"
    )
    state, steps = run_to_end(study)
    (gradient,) = next(found.gradients for found in states(study, steps) if found.gradients)
    assert gradient.joint
    assert [(move.variable, move.direction) for move in gradient.moves] == [("x", "increase"), ("y", "increase")]
    assert state.design["x"] * state.design["y"] >= 50


@pytest.mark.parametrize("name", ["stock_sizes", "several_conflicts", "undefined_values", "branching", "exact_limits"])
def test_the_outcome_agrees_with_the_solver(name):
    from workbench.solver.verdicts import decide

    study = load(CASES / f"{name}.yaml")
    assert run_to_end(study)[0].outcome == {"feasible": "converged", "paradox": "paradox"}[decide(study).verdict]


def test_a_proposal_that_breaks_a_held_constraint_is_rejected():
    study = driving("3.6 m/s^2")
    state, steps = run_to_end(study, Scripted({"target_speed": 50}, {"target_speed": 60}, {"target_speed": "55.2"}))
    assert 60 not in [found.design["target_speed"] for found in states(study, steps)]
    assert "The proposal is rejected: it would break forward_safety, which is held." in sentences(steps)
    assert state.outcome == "converged"


def test_an_oscillating_proposer_runs_out_of_attempts():
    proposer = Scripted(*({"target_speed": speed} for speed in range(60, 80)))
    state, _ = run_to_end(driving("3.6 m/s^2"), proposer, Budget(attempts=5))
    assert (state.outcome, len(proposer.seen)) == ("exhausted", 5)


def test_the_step_budget_ends_a_feasible_run_as_exhausted():
    assert run_to_end(staged(), budget=Budget(steps=3))[0].outcome == "exhausted"


@pytest.mark.parametrize(("deceleration", "outcome"), [("2 m/s^2", "paradox"), ("4 m/s^2", "failed")])
def test_a_failing_proposer_cannot_hide_a_paradox_or_make_one(deceleration, outcome):
    assert run_to_end(driving(deceleration), Scripted(Interruption("failed", "It is down.")))[0].outcome == outcome


def test_independent_tasks_are_asked_at_the_same_time():
    study = read_text(
        "format: 1\nvariables:\n  x: {range: [0, 2]}\n  y: {range: [0, 2]}\nconstraints:\n  p: x >= 1\n  q: y >= 1\n"
    )
    meeting = threading.Barrier(2, timeout=60)

    class Together(GradientFollower):
        def propose(self, context):
            meeting.wait()
            return super().propose(context)

    assert run_to_end(study, Together())[0].outcome == "converged"


def test_a_constraint_that_needs_a_missing_simulator_ends_undecided():
    study = read_text(
        "format: 1\nvariables:\n  x: {range: [0, 2]}\n"
        "simulators:\n  rig: {command: [rig], inputs: {x: ''}, outputs: {y: {}}}\nconstraints:\n  p: y >= 1\n"
    )
    state, _ = run_to_end(study)
    assert (state.outcome, state.findings["p"].status, state.locks) == ("undecided", "error", {})


def test_the_gradient_of_an_equality_names_a_value_and_is_followed_to_it():
    study = read_text("format: 1\nvariables: {x: {range: [0, 9]}}\nconstraints: {root: x^2 == 2}\n")
    state, steps = run_to_end(study)
    (gradient,) = next(each.gradients for each in states(study, steps) if each.gradients)
    assert describe_gradient(study.variables, gradient).startswith("x, decrease, to 1.41421356")
    assert (state.outcome, state.design["x"]) == ("converged", gradient.moves[0].boundary)
