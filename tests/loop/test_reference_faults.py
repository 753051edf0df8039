"""Each known fault of CAAF's reference implementation, shown to be absent."""

import math
from dataclasses import replace
from fractions import Fraction

import pytest

from tests.loop.studies import REACTOR, STAGED, Scripted, driving, run_to_end, sentences, staged
from workbench.loop.graph import PlanError, build_graph
from workbench.loop.proposers import GradientFollower
from workbench.study.assertions import values_at
from workbench.study.changes import parse_change
from workbench.study.errors import StudyError
from workbench.study.reader import load, read_text
from workbench.workspace.errors import ParadoxRemains
from workbench.workspace.workspace import Workspace


def test_a_proposal_cannot_set_the_perception_range():
    state, steps = run_to_end(driving(), Scripted({"target_speed": 90, "perception_range": 100}))
    assert (state.outcome, state.design) == ("paradox", {"target_speed": 70})
    assert any("perception_range is not a variable of this task" in sentence for sentence in sentences(steps))


def test_repeating_a_bad_value_is_no_paradox_and_the_solver_can_finish():
    workspace, proposer = Workspace.in_memory(driving("4 m/s^2")), Scripted({"target_speed": 70})
    stopped = workspace.run(proposer).run
    assert (stopped.outcome, len(proposer.seen)) == ("exhausted", 3)
    assert "repeating" in stopped.message
    assert workspace.run().run.outcome == "converged"


def test_a_relaxation_changes_its_own_term_and_nothing_else_and_is_logged():
    before = driving()
    workspace = Workspace.in_memory(before)
    after = workspace.relax([parse_change(before, "max_deceleration=4")], reason="Agreed", by="Ride comfort").study
    assert after.constraints == before.constraints
    assert [name for name in before.parameters if after.parameters[name] != before.parameters[name]] == [
        "max_deceleration"
    ]
    assert len(workspace.records("decision")) == 1


@pytest.mark.parametrize(
    "text",
    [
        STAGED.replace("\nconstraints:", "\nconstrants:"),
        STAGED.replace("a_large: twice_a >= 4", "a_large: {text: It is large.}"),
        STAGED + "include: [misspelt_library.yaml]\n",
    ],
)
def test_rules_that_are_misspelt_missing_or_empty_are_errors_not_passes(text, tmp_path):
    with pytest.raises(StudyError):
        read_text(text, tmp_path / "study.yaml")


def test_a_cyclic_plan_is_refused():
    study = staged()
    tasks = {**study.tasks, "first": replace(study.tasks["first"], after=("third",))}
    with pytest.raises(PlanError, match="cycle: first → second → third → first"):
        build_graph(replace(study, tasks=tasks))


def test_an_executor_sees_neither_the_request_nor_other_tasks_constraints():
    seen = []

    class Watching(GradientFollower):
        def propose(self, context):
            seen.append(context)
            return super().propose(context)

    run_to_end(staged(), Watching())
    second = [context for context in seen if context.task == "second"]
    for secret in ("secret", "confidential", "budget", "hidden_total", "floor_c", "a_large", "2 * a", "Finance"):
        assert secret not in repr(second)
    (gradient,) = second[-1].gradients
    assert (gradient.constraint, gradient.moves[0].variable, gradient.moves[0].direction) == ("", "b", "decrease")


def test_a_locked_value_cannot_be_moved():
    workspace = Workspace.in_memory(staged())
    while not workspace.step().run.locks:
        pass
    with pytest.raises(ValueError, match="a is locked"):
        workspace.propose({"a": Fraction(3)})


def test_the_reactors_fixes_are_rounded_toward_safety():
    study = load(REACTOR)
    workspace = Workspace.in_memory(study)
    for wrongly_rounded in ("max_residence_time=157 s", "max_impurity=2.6 %"):
        with pytest.raises(ParadoxRemains):
            workspace.relax([parse_change(study, wrongly_rounded)], reason="Try", by="Process")
    options = [option for option in workspace.solve(menu=True).menu.options if option.kind == "single"]
    smallest = {option.concessions[0].term.target: option.concessions[0].smallest for option in options}
    # With k·τ = ln 20 for 95 % conversion, the impurity is 0.35 (ln 20)² / τ.
    assert smallest["max_residence_time"] >= 0.35 * math.log(20) ** 2 / 0.02
    assert smallest["max_impurity"] >= 100 * 0.35 * math.log(20) ** 2 / 120


def test_production_has_its_units_right():
    values = values_at(load(REACTOR), {"temperature": Fraction(200), "residence_time": Fraction(120)})
    litres_a_day = math.pi * 0.001**2 * 12 * 1000 / 120 * 86400
    assert values["production"] == pytest.approx(litres_a_day * 2.0 * 0.2)
