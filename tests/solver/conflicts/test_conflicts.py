import itertools
import random

import pytest

from tests.negotiation.studies import PATIENCE, STUDIES, study_of
from workbench.solver.conflicts.causes import leaning_cases, leaning_ranges, leaning_tolerances
from workbench.solver.conflicts.minimal import find_conflicts, hitting_sets
from workbench.solver.effort import Effort
from workbench.solver.results import SolverAnswer, UndecidedAttempt
from workbench.solver.verdicts import Solver
from workbench.solver.watch import Watch
from workbench.study.reader import load


def subsets(items):
    return [frozenset(c) for size in range(len(items) + 1) for c in itertools.combinations(items, size)]


def minimal(sets):
    return {each for each in sets if not any(other < each for other in sets)}


@pytest.mark.parametrize("seed", range(25))
def test_conflicts_and_corrections_are_those_found_by_trying_every_design(seed):
    chance = random.Random(seed)
    rules = {}
    for number in range(6):
        terms = [f"{chance.choice([-2, -1, 1, 2])} * {name}" for name in chance.sample("xyz", chance.choice([1, 1, 2]))]
        rules[f"c{number}"] = f"{' + '.join(terms)} {chance.choice(['<', '<=', '>='])} {chance.randint(-3, 3)}"
    study = study_of(variables={name: {"type": "integer", "range": [-2, 2]} for name in "xyz"}, constraints=rules)
    points = [dict(zip("xyz", point, strict=True)) for point in itertools.product(range(-2, 3), repeat=3)]
    broken = {frozenset(name for name, rule in rules.items() if not eval(rule, {}, point)) for point in points}
    impossible = [names for names in subsets(rules) if all(names & each for each in broken)]

    streamed = []
    conflicts = find_conflicts(study, time_limit=PATIENCE, on_conflict=streamed.append)

    assert conflicts.complete
    assert {frozenset(conflict.constraints) for conflict in conflicts.found} == minimal(impossible)
    assert set(streamed) == set(conflicts.found)
    assert set(map(frozenset, conflicts.corrections)) == minimal(broken) - {frozenset()}


def test_hitting_sets_are_those_found_by_trying_every_set():
    chance = random.Random(1)
    for _ in range(50):
        sets = [frozenset(chance.sample(range(7), chance.randint(1, 4))) for _ in range(4)]
        expected = minimal([each for each in subsets(range(7)) if all(each & other for other in sets)])
        assert sorted(map(sorted, hitting_sets(sets))) == sorted(map(sorted, expected))


def test_an_undecided_subset_leaves_the_conflict_marked_as_perhaps_not_minimal(monkeypatch):
    study = study_of(variables={"x": {"range": [0, 9]}}, constraints={"a": "x < 1", "b": "x > 2", "c": "x > 0"})
    decide = Solver.decide

    def give_up_without_c(self, *arguments, constraints, **settings):
        if "c" not in constraints:
            return SolverAnswer("undecided", attempt=UndecidedAttempt("time", "Out of time."))
        return decide(self, *arguments, constraints=constraints, **settings)

    monkeypatch.setattr(Solver, "decide", give_up_without_c)
    conflicts = find_conflicts(study, time_limit=PATIENCE, core=("a", "b", "c"))
    assert [(each.constraints, each.minimal) for each in conflicts.found] == [(("a", "b", "c"), False)]
    assert not conflicts.complete


@pytest.mark.parametrize("settings", [{"time_limit": 0}, {"watch": Watch(lambda: True)}])
def test_a_stopped_search_keeps_the_proved_core_and_claims_nothing_more(settings):
    study = load(STUDIES / "flow_reactor.yaml")
    conflicts = find_conflicts(study, core=study.blocking, **settings)
    assert [(each.constraints, each.minimal) for each in conflicts.found] == [(study.blocking, False)]
    assert not conflicts.complete


def test_a_short_conflict_is_found_among_a_thousand_constraints():
    chain = {f"step{n}": f"x{n + 1} >= x{n}" for n in range(999)}
    study = study_of(
        variables={f"x{n}": {"range": [0, 10]} for n in range(1000)},
        constraints={**chain, "high": "x500 >= 6", "low": "x502 <= 5"},
    )
    conflicts = find_conflicts(study, time_limit=PATIENCE)
    assert [each.constraints for each in conflicts.found] == [("step500", "step501", "high", "low")]
    assert conflicts.complete


def test_a_conflict_leans_on_a_range_only_if_a_wider_one_ends_it():
    study = study_of(
        variables={"area": {"range": [0, 10]}, "other": {"range": [1, 2]}},
        constraints={"stress": "100 / area <= 5", "small": "area <= 8", "large": "area + other >= 11"},
    )
    assert leaning_ranges(study, ["stress"], Effort(PATIENCE)) == (("area", "high"),)
    assert leaning_ranges(study, ["small", "large"], Effort(PATIENCE)) == (("other", "high"),)
    assert leaning_ranges(study, ["stress", "small"], Effort(PATIENCE)) == ()


def test_a_conflict_names_the_cases_that_it_needs():
    study = study_of(
        parameters={"load": 5},
        cases={name: {"values": {"load": load}} for name, load in (("mild", 6), ("hot", 9), ("cold", 1))},
        variables={"x": {"range": [0, 20]}},
        constraints={"enough": "x >= load", "small": "x <= 8", "close": "x <= load + 7.5", "tiny": "x <= 2"},
    )
    assert leaning_cases(study, ["enough", "small"], Effort(PATIENCE)) == ("hot",)
    assert leaning_cases(study, ["enough", "close"], Effort(PATIENCE)) == ("hot", "cold")
    assert leaning_cases(study, ["enough", "tiny"], Effort(PATIENCE)) == ()


def test_a_conflict_names_the_tolerance_that_causes_it():
    study = study_of(
        variables={"x": {"range": [0, 20], "tolerance": 1}},
        constraints={"low": "x >= 5", "high": "x <= 6", "higher": "x >= 7"},
    )
    assert leaning_tolerances(study, ["low", "high"], Effort(PATIENCE)) == ("x",)
    assert leaning_tolerances(study, ["high", "higher"], Effort(PATIENCE)) == ()


def test_a_long_conflict_is_shown_minimal_without_a_search_for_each_constraint(monkeypatch):
    chain = {f"step{n}": f"x{n + 1} >= x{n} + 1" for n in range(300)}
    study = study_of(
        variables={f"x{n}": {"range": [-900, 900]} for n in range(301)},
        constraints={"spare": "x7 <= 800", "first": "x0 >= 0", **chain, "last": "x300 <= 299.5"},
    )
    searches, found, decide = [], [], Solver.decide
    monkeypatch.setattr(Solver, "decide", lambda *a, **k: searches.append(1) or decide(*a, **k))
    find_conflicts(
        study, time_limit=PATIENCE, core=study.blocking, watch=Watch(lambda: bool(found)), on_conflict=found.append
    )
    assert [(each.constraints, each.minimal) for each in found] == [(("first", *chain, "last"), True)]
    assert len(searches) < 10
