"""With an objective, a run ends on the best design, unless the engineer takes another."""

from fractions import Fraction

import pytest

from tests.loop.studies import STAGED
from tests.reports.test_report import parts, report
from workbench.loop.state import DesignProposal
from workbench.study.changes import Change, Term
from workbench.study.reader import read_text
from workbench.workspace.history.replay import Replay
from workbench.workspace.workspace import Workspace

# The least is 2 × 2 + 4 + 6, with every limit but the budget's binding.
AIMED = STAGED + "objective: {minimise: 2 * a + b + c}\n"


def total(design):
    return float(2 * design["a"] + design["b"] + design["c"])


@pytest.fixture
def path(tmp_path):
    (tmp_path / "study.yaml").write_text(AIMED)
    return tmp_path / "study.yaml"


def test_a_run_ends_on_the_best_design_and_the_report_agrees(path):
    with Workspace.open(path) as workspace:
        snapshot = workspace.run()
    best = snapshot.analysis.optimum
    assert (snapshot.run.outcome, snapshot.run.design) == ("converged", best.design)
    assert float(best.bound) <= 14 == pytest.approx(total(best.design), rel=1e-4)
    assert Replay(workspace.audit_path)[-1].analysis == snapshot.analysis
    said = parts(report(path))
    assert "Lowest 2 * a + b + c found: 14; proved never below 13.99" in said[""]
    assert "C large · On its limit · 0.29" in said["Objective"] or "C large · On its limit · 0.3 " in said["Objective"]


def test_a_report_with_no_run_is_on_the_best_design(path):
    assert "a = 2, b = 4" in parts(report(path))[""]


def test_the_engineers_values_are_kept_and_the_rest_is_the_best_around_them(path):
    with Workspace.open(path) as workspace:
        workspace.propose({"a": Fraction("2.5")})
        design = workspace.run().run.design
    assert design["a"] == Fraction("2.5")
    assert total(design) == pytest.approx(16, rel=1e-4)
    said = parts(report(path))
    assert "This design gives 16. Lowest 2 * a + b + c found: 14" in said[""]
    assert "a · 2.5 · 2" in said["Objective"]


def test_after_a_decision_no_earlier_lock_cuts_off_the_best_design():
    text = AIMED.replace("budget: {value: 12", "budget: {value: 5").replace("2 * a + b + c", "b + c - 9 * a")
    with Workspace.in_memory(read_text(text)) as workspace:
        assert workspace.run().run.outcome == "paradox"
        workspace.relax([Change(Term("parameter", "budget"), Fraction(16))], reason="More", by="Finance")
        run = workspace.run().run
    assert run.outcome == "converged"
    assert float(run.design["a"]) == pytest.approx(5, rel=1e-3)


def test_a_proposer_that_does_not_follow_still_converges():
    values = {"first": {"a": 3}, "second": {"b": 6}, "third": {"c": 6}}

    class Stubborn:
        def propose(self, context):
            return DesignProposal(context.task, {name: Fraction(value) for name, value in values[context.task].items()})

    with Workspace.in_memory(read_text(AIMED)) as workspace:
        run = workspace.run(Stubborn()).run
    assert (run.outcome, total(run.design)) == ("converged", 18)
