"""Branch and cut, against enumeration and SciPy's mixed-integer solver."""

import itertools
import random
import re
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import Bounds, LinearConstraint, milp

from tests.solver import discrete_problems as kinds
from tests.solver.certificates import written
from tests.solver.discrete_problems import problem, total, whole
from tests.solver.planted import effort
from tests.solver.planted_machines import kind_of, planted_machine
from tests.solver.problems import study_of
from workbench.proofs.certificate import dumps, loads
from workbench.proofs.checker import check
from workbench.solver.designs.finding import DesignFinder
from workbench.solver.discrete.examining import DiscreteExaminer
from workbench.solver.discrete.simplex import Simplex
from workbench.solver.proving.box import SPLIT, Box
from workbench.solver.query import SolverQuery
from workbench.solver.terms.compiled import CompiledStudy
from workbench.solver.verdicts import decide, optimise
from workbench.solver.watch import Clock, TimeUp
from workbench.study.assertions import accepts

AMPLE = 120


def certified(study):
    certificate = loads(dumps(written(study, study.blocking, Clock(AMPLE))))
    check(study, certificate)
    return certificate


def enumerated(seed):
    """Seven small discrete variables in linear and quadratic limits, and the least cost among all their values."""
    pick = random.Random(seed)
    values = {f"x{i}": pick.choice([[0, 1], [0, 1, 2, 3], [-2, -1, 0, 1], [0.5, 1.25, 4]]) for i in range(7)}
    grid = dict(zip(values, np.array(list(itertools.product(*values.values())), float).T, strict=True))

    def formula():
        terms = pick.sample(list(values), 5)
        terms += [f"{pick.choice(terms)} * {pick.choice(terms)}" for _ in range(seed % 4)]
        text = total(f"{pick.choice([-1, 1]) * pick.randint(1, 40)} * {term}" for term in terms)
        return text, eval(text, {}, grid)

    rows, allowed = [], True
    for text, reached in (formula() for _ in range(3)):
        limit = np.quantile(reached[allowed], 0.3, method="lower")
        rows.append(f"{text} <= {limit}")
        allowed = allowed & (reached <= limit)
    cost, costs = formula()
    variables = {n: {"choices": v} if v[0] == 0.5 else whole(v[0], v[-1]) for n, v in values.items()}
    return variables, rows, cost, costs[allowed].min()


@pytest.mark.parametrize("seed", range(8))
def test_the_least_cost_among_all_designs_is_reached_and_never_beaten(seed):
    variables, rows, cost, least = enumerated(seed)
    assert decide(study_of(variables, [*rows, f"{cost} <= {least}"]), AMPLE).verdict == "feasible"
    certified(study_of(variables, [*rows, f"{cost} < {least}"]))
    best = optimise(study_of(variables, rows, derived={"cost": cost}), "cost", "minimise", AMPLE)
    assert best.bound <= least == best.value


@pytest.mark.parametrize("seed", range(2, 80, 10))
def test_no_weights_whatever_cut_off_a_planted_design(seed, monkeypatch):
    """HiGHS's weights are spoilt, and designs are hidden, so the search has to close in on the planted one."""
    solve, tableau, noise = Simplex.solve, Simplex.tableau, np.random.default_rng(seed)

    def spoilt(weights):
        return weights * (1 + noise.normal(size=weights.shape) * 10.0 ** noise.integers(-9, 1))

    def spoilt_solve(simplex):
        solved = solve(simplex)
        simplex.weights = spoilt(simplex.weights)
        return solved

    monkeypatch.setattr(Simplex, "solve", spoilt_solve)
    monkeypatch.setattr(Simplex, "tableau", lambda *given: spoilt(tableau(*given)))
    monkeypatch.setattr(DesignFinder, "offer", lambda *_: False)
    case, clock = planted_machine(seed), Clock(AMPLE, effort(150))
    box, part = (query := SolverQuery(CompiledStudy(case.study), None, None, None, clock)).root()
    examiner = DiscreteExaminer(DesignFinder(box, part, bool, clock, None), query.ranges, clock)
    design, division = {node: case.design[box.graph.terms[node].name] for node in part.variables}, None
    with suppress(TimeUp):
        for depth in range(12):
            division = examiner.examine(box := Box(box.graph, box), depth, division)
            assert all(box.low[node] <= value <= box.high[node] for node, value in design.items())
            if division is None or (node := division.split[0]) not in design:
                break
            (box.at_least if design[node] > division.split[1] else box.at_most)(*division.split, SPLIT)


def test_planted_machines_get_their_verdicts_and_certificates():
    for seed in (seed for seed in range(20) if kind_of(seed) != "Formulas"):
        case = planted_machine(seed)
        assert decide(case.study, AMPLE).verdict == case.verdict
        assert accepts(case.study, case.design) if case.verdict == "feasible" else certified(case.study)


def test_parts_from_catalogues_are_chosen_as_by_enumeration():
    variables, rows, cost, catalogues = problem(kinds.catalogued, 2, 3)
    choices = itertools.product(*[catalogue["items"].values() for catalogue in catalogues.values()])
    totals = [{key: sum(Fraction(str(item[key])) for item in items) for key in items[0]} for items in choices]
    least = min(each["price"] for each in totals if max(each["mass"], each["power"], each["noise"]) <= 13.5)
    reached, beaten = (
        study_of(variables, [*rows, f"{cost} {r} {float(least)}"], catalogues=catalogues) for r in ("<=", "<")
    )
    assert decide(reached, AMPLE).verdict == "feasible"
    assert '"values"' in dumps(certified(beaten))


def linear_optimum(variables, rows, cost):
    basis = dict(zip(variables, np.eye(len(variables) + 1)[1:], strict=True))

    def form(text):
        at_zero = eval(text, {}, dict.fromkeys(variables, 0))
        return (eval(text, {}, basis) - at_zero)[1:], at_zero

    limits = []
    for left, relation, right in (re.split("([<>=]=)", row) for row in rows):
        slopes, offset = form(f"{left} - ({right})")
        limits.append(
            LinearConstraint(slopes, -np.inf if relation == "<=" else -offset, np.inf if relation == ">=" else -offset)
        )
    ranges = np.array([entry["range"] if isinstance(entry, dict) else entry for entry in variables.values()])
    wholes = [isinstance(entry, dict) for entry in variables.values()]
    return milp(form(cost)[0], constraints=limits, bounds=Bounds(*ranges.T), integrality=wholes).fun


@pytest.mark.parametrize("kind", [kinds.knapsacks, kinds.depots, kinds.network, kinds.schedule])
def test_linear_problems_are_decided_on_both_sides_of_their_optimum(kind):
    variables, rows, cost = problem(kind, 3, 4)
    least = linear_optimum(variables, rows, cost)
    assert decide(study_of(variables, [*rows, f"{cost} <= {least * 1.001}"]), AMPLE).verdict == "feasible"
    paradox = study_of(variables, [*rows, f"{cost} <= {least * 0.999}"])
    certified(paradox)
    assert decide(paradox, AMPLE, constraints=decide(paradox, AMPLE).core).verdict == "paradox"


@pytest.mark.parametrize(
    "kind", [kinds.layout, kinds.generators, kinds.trim, kinds.pools, kinds.redundancy, kinds.portfolio, kinds.queues]
)
def test_the_checker_agrees_with_the_bound_of_a_problem_with_curves(kind):
    variables, rows, cost = problem(kind, 3, 4)
    best = optimise(study_of(variables, rows, derived={"cost": cost}), "cost", "minimise", AMPLE, gap=1e-3)
    assert best.value - best.bound <= Fraction(1, 500) * best.value
    certified(study_of(variables, [*rows, f"{cost} <= {float(best.bound) * 0.99}"]))


@pytest.mark.parametrize("scale", ["1e-9", "1e9"])
def test_units_make_no_difference(scale):
    variables, rows, cost = problem(kinds.depots, 3, 4)
    least = linear_optimum(variables, rows, cost)
    variables = {
        n: entry if isinstance(entry, dict) else [0, f"{100 * float(scale):g}"] for n, entry in variables.items()
    }
    for factor, verdict in ((1.001, "feasible"), (0.999, "paradox")):
        scaled = [re.sub(r"x\d+_\d+", rf"(\g<0> / {scale})", row) for row in (*rows, f"{cost} <= {least * factor}")]
        assert decide(study_of(variables, scaled), AMPLE, watch=effort(500)).verdict == verdict


def test_an_objective_that_has_a_limit_of_its_own_comes_as_close_to_it_as_whole_numbers_allow():
    weights = [23, 38, 41, 57, 64, 79, 85, 96]
    mass = total(f"{weight} * x{i}" for i, weight in enumerate(weights))
    study = study_of({f"x{i}": whole(0, 1) for i in range(8)}, ["mass >= 250.5"], derived={"mass": mass})
    sums = (sum(itertools.compress(weights, taken)) for taken in itertools.product((0, 1), repeat=8))
    best = optimise(study, "mass", "minimise", AMPLE, watch=effort(2000))
    assert best.bound == best.value == min(each for each in sums if each > 250)


def test_limits_that_a_switch_pins_against_each_other_are_met_exactly():
    variables = {
        f"{name}{i}": entry for i in range(6) for name, entry in (("a", [0, 9]), ("b", [0, 9]), ("on", whole(0, 1)))
    }
    rows = [f"b{i} - 0.7{i} * a{i} {limit} * (1 - on{i})" for i in range(6) for limit in ("<= 9", ">= -9")]
    rows += [f"b{i} <= 9 * on{i}" for i in range(6)]
    rows += [f"{total(f'ln(1 + b{i})' for i in range(6))} >= 5", f"{total(f'a{i} + on{i}' for i in range(6))} <= 17"]
    assert decide(study_of(variables, rows), AMPLE, watch=effort(500)).verdict == "feasible"


def test_stock_lengths_that_divide_a_run_exactly_are_counted_exactly():
    lengths, runs = [1200, 1500, 2000, 3000], [6000, 12000, 3000, 18000, 9000, 24000, 30000, 6000, 15000, 12000]
    cost = total(f"ceil({run} / x{i}) * x{i}" for i, run in enumerate(runs))
    variables = {f"x{i}": {"choices": lengths} for i in range(len(runs))}
    most = sum(max(-(-run // length) * length for length in lengths) for run in runs)
    best = optimise(study_of(variables, ["x0 + x1 <= 9000"], derived={"f": cost}), "f", "maximise", 20)
    assert (best.value, best.tight) == (most, True)
    certified(study_of(variables, [f"{cost} >= {most + 1}"]))
