"""Random studies on a small grid of whole numbers, on which trying every design is the oracle."""

import itertools
import random
from fractions import Fraction

import pytest

from tests.loop.studies import run_to_end, states
from workbench.loop.state import DesignProposal
from workbench.study.reader import read_text
from workbench.workspace.workspace import Workspace

NAMES = ("w", "x", "y", "z")
GRID = [dict(zip(NAMES, point, strict=True)) for point in itertools.product(range(6), repeat=len(NAMES))]


def random_study(seed):
    """The study, and for each constraint the designs that meet it."""
    chance = random.Random(seed)
    lines = ["format: 1", "variables:"]
    lines += [f"  {name}: {{range: [0, 5], type: integer, start: {chance.randrange(6)}}}" for name in NAMES]
    lines.append("constraints:")
    meeting = {}
    for index in range(chance.randint(3, 6)):
        first, second = chance.sample(NAMES, 2)
        weight, product = chance.choice([-2, -1, 1, 2]), chance.random() < 0.3
        values = [p[first] * p[second] if product else p[first] + weight * p[second] for p in GRID]
        limit, sign = chance.choice(values), chance.choice([1, -1])
        left = f"{first} * {second}" if product else f"{first} + {weight} * {second}"
        lines.append(f"  c{index}: {left} {'<=' if sign > 0 else '>='} {limit}")
        meeting[f"c{index}"] = {at for at, value in enumerate(values) if sign * value <= sign * limit}
    return read_text("\n".join(lines)), meeting


def solutions(meeting, constraints):
    return set(range(len(GRID))).intersection(*(meeting[name] for name in constraints))


def outside_every_conflict(meeting):
    subsets = [set(part) for size in range(len(meeting) + 1) for part in itertools.combinations(meeting, size)]
    impossible = [part for part in subsets if not solutions(meeting, part)]
    return set(meeting).difference(*(part for part in impossible if not any(other < part for other in impossible)))


def check_invariants(history, meeting):
    wanted = solutions(meeting, outside_every_conflict(meeting))
    for before, after in itertools.pairwise(history):
        assert before.held <= after.held
        assert GRID.index(after.design) in solutions(meeting, after.held)
        assert all(
            after.locks[name] == lock and after.design[name] == lock.value for name, lock in before.locks.items()
        )
        assert any(all(GRID[at][name] == lock.value for name, lock in after.locks.items()) for at in wanted)


class Erratic:
    def __init__(self, seed):
        self.seed = seed

    def propose(self, context):
        chance = random.Random(f"{self.seed} {context.task} {len(context.tried)}")
        names = NAMES if chance.random() < 0.2 else [own.variable.name for own in context.unlocked]
        return DesignProposal(context.task, {name: Fraction(chance.randrange(7)) for name in names}, by="model")


@pytest.mark.parametrize("seed", range(40))
def test_the_built_in_proposer_keeps_holds_locks_safely_and_ends_rightly(seed):
    study, meeting = random_study(seed)
    state, steps = run_to_end(study)
    check_invariants(states(study, steps), meeting)
    assert state.outcome == ("converged" if solutions(meeting, meeting) else "paradox")
    assert state.held >= outside_every_conflict(meeting)


@pytest.mark.parametrize("seed", range(40, 65))
def test_an_erratic_proposer_breaks_no_hold_and_no_verdict(seed):
    study, meeting = random_study(seed)
    state, steps = run_to_end(study, Erratic(seed))
    check_invariants(states(study, steps), meeting)
    assert state.outcome in (("converged", "exhausted") if solutions(meeting, meeting) else ("paradox",))


@pytest.mark.parametrize("seed", range(65, 90))
def test_a_feasible_run_converges_however_the_engineer_interferes(seed):
    study, meeting = next(
        found for found in map(random_study, itertools.count(seed * 100)) if solutions(found[1], found[1])
    )
    chance, workspace = random.Random(seed), Workspace.in_memory(study)
    history = [workspace.snapshot.run]
    for _ in range(12):
        free = [name for name in NAMES if name not in history[-1].locks and chance.random() < 0.5]
        dragged = {name: Fraction(chance.randrange(6)) for name in free}
        history.append((workspace.propose(dragged) if chance.random() < 0.4 else workspace.step()).run)
    history.append(workspace.run().run)
    check_invariants(history, meeting)
    assert history[-1].outcome == "converged"


@pytest.mark.parametrize("seed", range(20))
def test_real_valued_locks_always_leave_a_solution_by_linear_programming(seed):
    from scipy.optimize import linprog

    chance = random.Random(seed)
    inside = [chance.uniform(1, 9) for _ in NAMES]
    rows = [[chance.choice([0, 0, -3, -1, 1, 2]) for _ in NAMES] for _ in range(8)]
    rows = [row for row in rows if any(row)]
    limits = [round(sum(a * x for a, x in zip(row, inside, strict=True)) + 0.05, 2) for row in rows]
    lines = ["format: 1", "variables:", *(f"  {name}: {{range: [0, 10]}}" for name in NAMES), "constraints:"]
    for index, (row, limit) in enumerate(zip(rows, limits, strict=True)):
        lines.append(f"  c{index}: {' + '.join(f'{a} * {n}' for a, n in zip(row, NAMES, strict=True) if a)} <= {limit}")
    study = read_text("\n".join(lines))
    state, steps = run_to_end(study)
    assert state.outcome == "converged"
    for before, after in itertools.pairwise(states(study, steps)):
        assert before.held <= after.held
        for index in (int(name[1:]) for name in after.held):
            left = sum(a * after.design[name] for a, name in zip(rows[index], NAMES, strict=True))
            assert left <= Fraction(str(limits[index]))
        if after.locks != before.locks:
            bounds = [(float(after.design[name]),) * 2 if name in after.locks else (0, 10) for name in NAMES]
            assert linprog([0] * len(NAMES), rows, limits, bounds=bounds).success
