from fractions import Fraction

import pytest

from tests.solver.problems import TEXTBOOK, chain, shared, study_of, textbook
from workbench.locations import BUNDLED_STUDIES
from workbench.proofs.checker import check
from workbench.solver.certification import certify
from workbench.solver.verdicts import Solver, decide
from workbench.solver.watch import Watch
from workbench.study.assertions import accepts
from workbench.study.reader import load

AMPLE = 120
WHOLE = {"type": "integer", "range": [-9, 9]}
ANGLE = {"unit": "deg", "range": [0, 90]}
STOCK = {"choices": [0.1, 0.3, 0.7]}
TABLE = {"tables": {"drag": {"points": [[0, 1], [0.3, 0.1], [2, 0.1], [3, 5]]}}}


def assert_verdict(study, expected):
    answer = decide(study, AMPLE)
    assert answer.verdict == expected
    if expected == "feasible":
        assert accepts(study, answer.design)
    return answer


# The classic and large paradoxes are proved in tests/proofs, along with their certificates.
@pytest.mark.parametrize(
    "problem", shared("scenarios", "everyday", "language") + shared("classic", "large")[1::2], ids=str
)
def test_shared_cases_get_their_verdicts(problem):
    assert_verdict(problem.study(), problem.verdict)


@pytest.mark.parametrize("problem", textbook(), ids=str)
def test_textbook_problems_are_decided_within_a_thousandth_of_their_optimum(problem):
    assert_verdict(problem.study(), problem.verdict)


# Each row is a paradox, and becomes feasible with its last constraint replaced.
EDGES = {
    "open limit": ({"x": [0, 1]}, ["x >= 0.1", "x < 0.1"], "x <= 0.1"),
    "open end of a range": ({"x": [0.1, 0.7]}, ["x > 0.7"], "x >= 0.7"),
    "limits 1e-20 apart": ({"x": [0, 1], "y": [0, 1]}, ["x >= 0.1", "x + y <= 0.09999999999999999999"], "x + y <= 0.1"),
    "stack": ({"x": [0.1, 1], "y": [0.2, 1]}, ["x + y < 0.3"], "x + y <= 0.3"),
    "cycle": ({n: [0, 9] for n in "xyz"}, ["x + 0.1 <= y", "0.7 * y <= 0.7 * z", "z < x + 0.1"], "z <= x + 0.1"),
    "product": ({"x": [0.2, 9], "y": [0.3, 9]}, ["x * y < 0.06"], "x * y <= 0.06"),
    "square": ({"x": [-9, 9], "y": [0, 1]}, ["x^2 >= 0.09", "x >= 0", "x + y < 0.3"], "x + y <= 0.3"),
    "tangent line": ({"x": [-3, 3], "y": [-3, 3]}, ["3 * x + 4 * y >= 5", "x^2 + y^2 < 1"], "x^2 + y^2 <= 1"),
    "tangent hyperbola": ({"x": [0, 5], "y": [0, 5]}, ["x + y <= 0.6", "x * y > 0.09"], "x * y >= 0.09"),
    "share of a total": ({"x": [0, 1], "y": [0, 1]}, ["x / (x + y) >= 1.01"], "x / (x + y) >= 1"),
    "gap lost in the ranges": ({n: [0, "1e12"] for n in "xyz"}, ["y >= z", "z >= x", "x >= y + 0.001"], "x >= y"),
    "root": ({"x": [0, 9]}, ["x <= 0.09", "sqrt(x) > 0.3"], "sqrt(x) >= 0.3"),
    "decades": ({"x": [1, 1000]}, ["x >= 100", "log10(x) < 2"], "log10(x) <= 2"),
    "doubling": ({"n": WHOLE}, ["n >= 3", "2^n < 8"], "2^n <= 8"),
    "degrees": ({"a": ANGLE}, ["a >= 30 [deg]", "2 * a < 60 [deg]"], "2 * a <= 60 [deg]"),
    "largest angle": ({"a": ANGLE, "b": ANGLE}, ["a >= 33 [deg]", "max(a, b) < 33 [deg]"], "max(a, b) <= 33 [deg]"),
    "sine": ({"a": ANGLE}, ["a <= 30 [deg]", "sin(a) > 0.5"], "sin(a) >= 0.5"),
    "crest": ({"x": [-9, 9]}, ["cos(x) > 1"], "cos(x) >= 1"),
    "tangent up to its pole": ({"a": ANGLE}, ["a >= 60 [deg]", "tan(a) <= 1.7"], "tan(a) <= 1.8"),
    "pole": ({"x": [0, 1]}, ["1 / x <= 0.9"], "1 / x <= 1"),
    "pole at an end": ({"x": [0.1, 1]}, ["1 / (x - 0.1) <= 1"], "1 / (x - 0.1) <= 2"),
    "pole in an equality": ({"x": [0, 1], "y": [0, 9]}, ["y == 1 / x", "y <= 0.9"], "y <= 1.1"),
    "zero over zero": ({"x": [0, 1], "y": [0, 1]}, ["(x + y) / (x^2 + x * y) <= 2", "x <= 0.4"], "x <= 0.6"),
    "cancelled divisor": ({"x": [-1, 1]}, ["x / x >= 0", "x == 0"], "x == 0.5"),
    "undefined times zero": ({"x": [-2, 2]}, ["0 * ln(x) <= 1", "x <= 0"], "x <= 0.1"),
    "not undefined": ({"x": [-2, 2]}, ["x < 0", "not (sqrt(x) > 5)"], "not (sqrt(x) > 5 and x > 0)"),
    "or undefined": ({"x": [-2, 2]}, ["x <= 0", "1 / x > 1 or x > 1"], "1 / x > 1 or x >= 0"),
    "branch not taken": ({"x": [-2, 2]}, ["x <= 0", "if(x >= 0, ln(x), 1) < 0"], "if(x > 0, ln(x), -1) < 0"),
    "jump": ({"x": [0, 9], "y": [0, 9]}, ["y == if(x < 2.3, x, x + 1)", "2.4 <= y <= 3.2"], "2.4 <= y <= 3.3"),
    "constant": ({"x": WHOLE, "y": WHOLE}, ["x >= 1", "y - y < 0"], "y - y <= 0"),
    "least of two": ({"x": [0, 1], "y": [0, 1]}, ["min(x, y) > y"], "min(x, y) >= y"),
    "whole gap": ({"n": WHOLE}, ["3 * n > 3", "3 * n < 6"], "3 * n <= 6"),
    "parity": ({"n": WHOLE, "m": WHOLE}, ["2 * n + 4 * m == 7"], "2 * n + 3 * m == 7"),
    "unequal": ({"n": WHOLE}, ["0 <= n <= 1", "n != 0", "n != 1"], "n != 2"),
    "stock size": ({"d": STOCK}, ["d > 0.1", "d < 0.3"], "d <= 0.3"),
    "floor": ({"x": [0, 9]}, ["floor(x) <= 2", "x >= 3"], "x >= 2.999"),
    "ceiling": ({"x": [0, 9]}, ["ceil(x / 0.3) <= 2", "x > 0.6"], "x >= 0.6"),
    "negative base": ({"x": [-3, -1], "y": [0.1, 2]}, ["x^y >= 0", "y < 2"], "y <= 2"),
    "zero to the zero": ({"x": [0, 1], "y": [-1, 1]}, ["x <= 0", "x^y >= 1", "y != 0"], "y <= 0"),
    "table floor": ({"x": [-1, 9]}, ["drag(x) < 0.1"], "drag(x) <= 0.1"),
    "table's end": ({"x": [-1, 9]}, ["drag(x) >= 0", "x > 3"], "x >= 3"),
    "edge of the band": ({"x": [0, 9]}, ["x == 1", "x >= 1.000000002"], "x >= 1.0000000005"),
    "underflow": ({"x": [900, 1000]}, ["exp(-x) <= 0"], "exp(-x) > 0"),
    "overflow": ({"x": [900, 1000]}, ["exp(x) < exp(899)"], "exp(x) / exp(x - 1) >= 2.7"),
}


@pytest.mark.parametrize("name", EDGES)
def test_a_limit_is_decided_on_both_sides_of_its_edge(name):
    variables, constraints, relaxed = EDGES[name]
    paradox = study_of(variables, constraints, **TABLE)
    assert_verdict(paradox, "paradox")
    check(paradox, certify(paradox, AMPLE))
    assert_verdict(study_of(variables, [*constraints[:-1], relaxed], **TABLE), "feasible")


@pytest.mark.parametrize(("least", "verdict"), [(1.49, "feasible"), (1.51, "paradox")])
def test_a_proof_covers_the_whole_tolerance_of_an_equality(least, verdict):
    assert_verdict(study_of({"x": [0, 9]}, [{"assert": "x^2 == 2", "tolerance": 0.25}, f"x >= {least}"]), verdict)


@pytest.mark.parametrize(("room", "verdict"), [(1.2, "feasible"), (1.19, "paradox")])
def test_a_design_holds_at_every_deviation(room, verdict):
    study = study_of({"x": {"range": [0, 9], "tolerance": 0.1}}, ["x >= 1", f"x <= {room}"])
    assert_verdict(study, verdict)
    assert (certify(study, AMPLE) is not None) == (verdict == "paradox")


@pytest.mark.parametrize(("most", "verdict"), [(3, "feasible"), (2.9, "paradox")])
def test_a_design_holds_in_every_case(most, verdict):
    sections = {"parameters": {"load": 1}, "cases": {"gust": {"values": {"load": 3}}}}
    assert_verdict(study_of({"x": [0, most]}, ["x >= load"], **sections), verdict)


@pytest.mark.parametrize("path", sorted(BUNDLED_STUDIES.glob("*.yaml")), ids=lambda path: path.stem)
def test_bundled_studies_are_decided_unless_they_need_a_simulator(path):
    study = load(path)
    answer = decide(study, AMPLE)
    assert answer.verdict != "undecided" or answer.attempt.cause == "simulator"
    assert answer.verdict != "paradox" or certify(study, AMPLE, constraints=answer.core)


def test_a_simulated_constraint_is_never_taken_as_met():
    tool = {"simulators": {"rig": {"command": ["rig"], "inputs": {"x": 1}, "outputs": {"heat": 1}}}}
    answer = decide(study_of({"x": [0, 9]}, ["x >= 5", "heat <= 1"], **tool))
    assert (answer.verdict, answer.attempt.cause, answer.attempt.unmet) == ("undecided", "simulator", ("c2",))
    assert answer.attempt.nearest["x"] >= 5
    assert decide(study_of({"x": [0, 9]}, ["x >= 10", "heat <= 1"], **tool)).verdict == "paradox"


def test_a_solution_that_no_decimal_reaches_is_not_a_paradox():
    answer = decide(study_of({"x": [0, 9]}, ["x^2 >= 2", "x^2 <= 2"]), AMPLE)
    assert (answer.verdict, answer.attempt.cause) == ("undecided", "precision")
    assert abs(answer.attempt.nearest["x"] - 2**0.5) < 1e-9


def test_a_design_has_few_digits():
    design = decide(study_of({"x": [0, 9], "y": [0, 9], "spare": [0, 1000]}, ["3.17 < x < 3.29", "y^2 == x"])).design
    assert len(str(float(design["x"]))) <= 5
    assert design["spare"] == 500


@pytest.mark.parametrize(("conflict", "size"), [("local", 7), ("cycle", 3)])
def test_the_core_of_a_long_chain_is_its_short_conflict(conflict, size):
    assert len(decide(chain(200, conflict, "paradox"), AMPLE).core) == size


def test_independent_parts_are_solved_separately():
    variables = {f"x{i}": [0, 9] for i in range(60)}
    constraints = [f"{i % 7 + 1} <= x{i}^2 + x{i} <= {i % 7 + 1.001}" for i in range(60)]
    assert_verdict(study_of(variables, constraints), "feasible")
    assert assert_verdict(study_of(variables, [*constraints, "x59^2 - 3 * x59 <= -2.26"]), "paradox").core[-1] == "c61"


def test_one_solver_answers_for_subsets_and_narrowed_ranges():
    solver = Solver(study_of({"x": [0, 9], "n": WHOLE}, ["x >= 4", "x <= 3", "n >= x"]))
    third = Fraction(13, 3)
    assert solver.decide().core == ("c1", "c2")
    assert solver.decide(constraints=["c1", "c3"], bounds={"x": (third, third)}).design["x"] == third
    assert solver.decide(constraints=["c1", "c3"], bounds={"n": (Fraction(0), Fraction(39, 10))}).verdict == "paradox"
    assert solver.decide(constraints=[], bounds={"n": (Fraction(1, 3), Fraction(2, 3))}).verdict == "paradox"
    assert solver.enclose() is None
    assert solver.enclose(constraints=["c1", "c3"]) == {"x": (4, 9), "n": (4, 9)}


def test_no_constraints_at_all_are_met_by_any_design():
    assert decide(study_of({"x": [0, 10]}, ["x >= 20"]), constraints=[]).design == {"x": 5}


def test_a_start_that_passes_is_returned_unchanged():
    start = {"x": Fraction("4.123456789")}
    assert decide(study_of({"x": [0, 9]}, ["x >= 4"]), start=start).design == start


def hard_paradox():
    return next(p for p in textbook() if (p.name, p.verdict) == ("goldstein_price", "paradox")).study()


def test_running_out_of_time_is_undecided():
    assert decide(hard_paradox(), 0).attempt.cause == "time"


def test_a_cancelled_search_says_what_it_tried_and_what_to_narrow():
    calls = iter(range(10**9))
    attempt = decide(hard_paradox(), AMPLE, watch=Watch(cancelled=lambda: next(calls) > 300)).attempt
    assert attempt.cause == "cancelled"
    assert "branching on" in attempt.tried[-1]
    assert set(attempt.narrow) == set(attempt.nearest) == {"x1", "x2"}
    assert "x1" in attempt.advice


def test_progress_is_reported():
    reports = []
    decide(hard_paradox(), AMPLE, watch=Watch(cancelled=lambda: bool(reports), report=reports.append))
    assert 0 <= reports[0].share <= 1


def test_whole_numbers_are_swept_where_relaxations_are_weak():
    error = f"abs(1/6.931 - a * b / (c * d)) <= {TEXTBOOK['gear_train']['optimum'] ** 0.5}"
    assert_verdict(study_of({name: {"type": "integer", "range": [12, 36]} for name in "abcd"}, [error]), "paradox")
