"""Unknowns against SciPy's root finders, and against equations whose roots are planted."""

import itertools
import math
import random
from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import brentq, fsolve

from tests.solver.problems import study_of
from workbench.cli import main
from workbench.negotiation.builder import build_menu
from workbench.proofs.checker import check
from workbench.solver.certification import certify
from workbench.solver.operating_window.largest import operating_window
from workbench.solver.regions.boxes import ALL_HOLD, NONE_HOLDS, BoxClassifier
from workbench.solver.verdicts import decide
from workbench.study.assertions import accepts, assess, trace, values_at, values_by_case
from workbench.study.doubts.roots import root_doubts
from workbench.study.errors import StudyError
from workbench.study.problem import flatten
from workbench.study.roots.search import solve_everywhere
from workbench.study.values import with_values

# Each has at most one root in u for positive a and x.
MONOTONIC = {
    "u == x * exp(-a * u)": lambda u, x, a: u - x * math.exp(-a * u),
    "1 / sqrt(u) == x + a * ln(u)": lambda u, x, a: u**-0.5 - x - a * math.log(u),
    "u^3 + a * u == x": lambda u, x, a: u**3 + a * u - x,
    "exp(9 * u) - 1 == 1000 * (x - a * u)": lambda u, x, a: math.exp(9 * u) - 1 - 1000 * (x - a * u),
    "u * abs(u) + max(u, a) == x": lambda u, x, a: u * abs(u) + max(u, a) - x,
}
LOW, HIGH = 0.05, 1.5


def with_unknown(equation, constraints, span=(LOW, HIGH), variables=None, **sections):
    unknowns = {"u": {"range": list(span), "equation": equation}}
    return study_of(variables or {"x": [0.1, 6]}, constraints, unknowns=unknowns, **sections)


def oracle(residual, *arguments):
    crosses = residual(LOW, *arguments) * residual(HIGH, *arguments) < 0
    return brentq(residual, LOW, HIGH, arguments, xtol=1e-15) if crosses else None


def decimal(generator, low, high):
    return Fraction(f"{generator.uniform(low, high):.3f}")


@pytest.mark.parametrize("equation", MONOTONIC)
def test_an_unknown_is_the_root_that_brents_method_finds_or_is_undefined(equation):
    generator, outcomes = random.Random(equation), set()
    for _ in range(25):
        a, x = decimal(generator, 0.1, 2), decimal(generator, 0.1, 6) ** generator.choice((1, -2))
        study = with_unknown(equation, ["u >= 0"], variables={"x": [0, 100]}, parameters={"a": float(a)})
        expected, finding = oracle(MONOTONIC[equation], float(x), float(a)), assess(study, {"x": x}).findings["c1"]
        outcomes.add(finding.status)
        if expected is None:
            assert finding.status == "error"
            assert equation in finding.message
        else:
            assert values_at(study, {"x": x})["u"] == pytest.approx(expected, rel=1e-11)
            assert finding.status == "pass"
    assert outcomes == {"pass", "error"}


@pytest.mark.parametrize("seed", range(12))
def test_two_planted_roots_are_both_found_and_one_serves_every_constraint(seed):
    generator = random.Random(seed)
    first = generator.uniform(0.1, 1)
    second = first + 10 ** generator.uniform(-4, -0.5)
    equation, between = f"u^2 + {first * second!r} == {first + second!r} * u + 0 * x", repr((first + second) / 2)
    for constraints, root in (([f"u <= {between}"], first), ([f"u >= {between}"], second)):
        study = with_unknown(equation, constraints)
        answer = decide(study)
        assert answer.verdict == "feasible"
        assert values_at(study, answer.design)["u"] == pytest.approx(root, rel=1e-9)
        (doubt,) = root_doubts(study, answer.design)
        assert f"{first:.6g}, {second:.6g}. The design was checked at {root:.6g}." in doubt.text
    both = with_unknown(equation, [f"u <= {between}", f"u >= {between}"])
    statuses = [assess(both, {"x": Fraction(1)}, [name]).findings[name].status for name in both.constraints]
    assert statuses == ["pass", "fail"]
    assert not accepts(both, {"x": Fraction(1)})


def test_a_paradox_excludes_every_root_and_is_certified():
    study = with_unknown("u^2 == x", ["u >= -0.9", "u <= 0.9"], (-5, 5), {"x": [1, 4]})
    assert decide(study).verdict == "paradox"
    check(study, certify(study))


def test_an_equation_with_no_root_fails_only_what_needs_its_value():
    sections = {"span": (-5, 5), "variables": {"x": [1, 4]}}
    needed = with_unknown("u^2 == -x", ["u <= 9"], **sections)
    assert decide(needed).verdict == "paradox"
    check(needed, certify(needed))
    assert decide(with_unknown("u^2 == -x", ["u <= 9 or x >= 3"], **sections)).design["x"] >= 3
    assert decide(with_unknown("u^2 == -x", ["if(x >= 3, 0, u) <= 9"], **sections)).design["x"] >= 3


@pytest.mark.parametrize(
    "equation", ["1 / (u - 0.7123456) == 0 * x", "if(u < 0.7123456, -1, 1) == 0 * x", "floor(u) == 0.5 + 0 * x"]
)
def test_a_pole_or_a_jump_is_no_root(equation):
    assert assess(with_unknown(equation, ["u >= 0"]), {"x": Fraction(1)}).findings["c1"].status == "error"


@pytest.mark.parametrize(
    ("equation", "x", "root"),
    [
        ("3 * u == x", "0.3", 0.1),
        ("u == x", "1.5", 1.5),
        ("(u - x)^2 == 0", "0.7", 0.7),
        ("(u - sqrt(x))^3 == 0", "2", 2**0.5),
        ("sqrt(u - 1) == x / 1000", "1", 1.000001),
    ],
)
def test_awkward_roots_are_found(equation, x, root):
    assert values_at(with_unknown(equation, ["u >= 0"]), {"x": Fraction(x)})["u"] == pytest.approx(root, rel=1e-7)


def test_an_exact_root_may_lie_on_its_limit():
    assert accepts(with_unknown("3 * u == x", ["u <= 0.1", "u >= 0.1"]), {"x": Fraction("0.3")})
    assert not accepts(with_unknown("3 * u == x", ["u < 0.1"]), {"x": Fraction("0.3")})


def network(constraints, **sections):
    """A pump feeding two branches, coupled through a derived name."""
    unknowns = {
        "q1": {"range": [0, 9], "equation": "head == x * q1 * abs(q1)"},
        "q2": {"range": [-9, 9], "equation": "head - lift == 2 * q2 * abs(q2) + 0.3 * q2"},
    }
    sections = {"parameters": {"lift": 3}} | sections
    return study_of({"x": [0.5, 8]}, constraints, unknowns=unknowns, derived={"head": "20 - (q1 + q2)^2"}, **sections)


def flows(x, lift=3):
    def residuals(q):
        head = 20 - (q[0] + q[1]) ** 2
        return [head - x * q[0] * abs(q[0]), head - lift - 2 * q[1] * abs(q[1]) - 0.3 * q[1]]

    return fsolve(residuals, [2, 1], xtol=1e-11)


def test_coupled_unknowns_agree_with_fsolve_in_each_case():
    study = network(["q2 >= 0"], cases={"uphill": {"values": {"lift": 7}}})
    for x in ("0.5", "1.37", "7.9"):
        values = values_by_case(study, {"x": Fraction(x)})
        for case, lift in (("nominal", 3), ("uphill", 7)):
            assert [values[case]["q1"], values[case]["q2"]] == pytest.approx(flows(float(x), lift), rel=1e-9)


def test_coupled_unknowns_get_verdicts_on_both_sides_of_the_boundary():
    x = brentq(lambda x: flows(x, 2.7)[0] - 1.8, 0.5, 8)
    most = flows(x, 3.3)[1]
    lift = {"parameters": {"lift": {"value": 3, "tolerance": "10 %"}}}
    assert decide(network(["q1 >= 1.8", f"q2 >= {most * 0.999}"], **lift), 60).verdict == "feasible"
    paradox = network(["q1 >= 1.8", f"q2 >= {most * 1.001}"], **lift)
    assert decide(paradox, 60).verdict == "paradox"
    check(paradox, certify(paradox))


@pytest.mark.parametrize("equation", MONOTONIC)
def test_with_tolerances_a_constraint_passes_exactly_up_to_the_worst_root(equation):
    generator = random.Random(equation)
    a, x = decimal(generator, 0.5, 1), decimal(generator, 1.2, 1.8)
    corners = itertools.product((0.95, 1.05), (0.9, 1.1))
    roots = [oracle(MONOTONIC[equation], float(x) * i, float(a) * j) for i, j in corners]
    variables, parameters = (
        {"x": {"range": [0, 9], "tolerance": "5 %"}},
        {"a": {"value": float(a), "tolerance": "10 %"}},
    )
    limits = [
        f"u {relation} {end * (1 + by)!r}"
        for relation, end in (("<=", max(roots)), (">=", min(roots)))
        for by in (1e-9, -1e-9)
    ]
    findings = assess(with_unknown(equation, limits, variables=variables, parameters=parameters), {"x": x}).findings
    assert [finding.status for finding in findings.values()] == ["pass", "fail", "fail", "pass"]


def test_a_root_that_leaves_its_range_within_the_tolerances_is_an_error_that_names_the_case():
    sections = {
        "parameters": {"a": {"value": 1, "tolerance": 0.2}},
        "cases": {"hot": {"values": {"a": 1.4}}},
    }
    finding = assess(with_unknown("u == a * x", ["u >= 0"], **sections), {"x": Fraction(1)}).findings["c1"]
    assert (finding.status, finding.scenario.case) == ("error", "hot")
    assert "u == a * x" in finding.message
    assert "hot" in finding.message


@pytest.mark.parametrize("equation", MONOTONIC)
def test_verdicts_bracket_the_root_finders_boundary(equation):
    reached = oracle(MONOTONIC[equation], 1.7, 0.8)
    for share, verdict in ((1 + 1e-4, "feasible"), (1 - 1e-4, "paradox")):
        relation = ">=" if oracle(MONOTONIC[equation], 1.8, 0.8) < reached else "<="
        limit = reached * (share if relation == "<=" else 2 - share)
        study = with_unknown(equation, ["x >= 1.7", f"u {relation} {limit}"], parameters={"a": 0.8})
        assert decide(study, 60).verdict == verdict
    check(study, certify(study))


@pytest.mark.parametrize("coupled", [False, True])
def test_regions_are_proved_and_agree_with_the_root_finder(coupled):
    equation = "1 / sqrt(u) == x + a * ln(u)"
    study = network(["q1 >= 1.8"]) if coupled else with_unknown(equation, ["u >= 0.2"], parameters={"a": 0.8})
    edges = np.linspace(0.5, 6, 201)
    states = BoxClassifier(study).classify(edges[:-1, None], edges[1:, None])
    holds = [flows(x)[0] >= 1.8 if coupled else (oracle(MONOTONIC[equation], x, 0.8) or 0) >= 0.2 for x in edges]
    for state, ends in zip(states, itertools.pairwise(holds), strict=True):
        assert state != ALL_HOLD or all(ends)
        assert state != NONE_HOLDS or not any(ends)
    assert (states == ALL_HOLD).sum() > 0.8 * sum(holds)
    assert (states == NONE_HOLDS).sum() > 0.8 * (len(holds) - sum(holds))


def test_an_operating_window_does_not_take_an_unknown_for_a_straight_line():
    study = with_unknown("u == 1.2 - (x - 2)^2 / 9", ["u <= 1.1"], variables={"x": [0, 4]})
    low, high = operating_window(study).ranges["x"]
    assert high - low > Fraction(9, 10)
    assert high <= 2 - 0.9**0.5 or low >= 2 + 0.9**0.5


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ({"range": [0, 1], "equation": "x == 2"}, "does not involve u"),
        ({"range": [0, 1], "equation": "u <= x"}, "one =="),
        ({"range": [0, 1], "equation": "u == 2 [m]"}, "unit"),
        ({"equation": "u == x"}, "'range' is missing"),
    ],
)
def test_a_faulty_unknown_is_refused_at_its_line(entry, words):
    with pytest.raises(StudyError, match=words) as raised:
        study_of({"x": [0, 1]}, ["u >= x"], unknowns={"u": entry})
    (fault,) = raised.value.faults
    assert (fault.section, fault.name, fault.line > 1) == ("unknowns", "u", True)


def test_an_unknown_cannot_be_set():
    with pytest.raises(StudyError, match="its equation decides it"):
        with_values(with_unknown("u == x", ["u >= 0"]), {"u": "1"})


def test_a_cycle_says_how_to_write_it_as_an_unknown():
    with pytest.raises(StudyError, match="move mass to 'unknowns'"):
        study_of({"x": [0, 1]}, ["mass >= x"], derived={"mass": "x + 0.3 * mass"})


def notes_on(study):
    return " ".join(build_menu(study).explanations[0].notes)


@pytest.mark.parametrize(
    ("equation", "parameters"),
    [("u == x + a", {"a": 2}), ("u == a * (1 + x / 100)", {"a": {"value": 1.4, "tolerance": 0.2}})],
)
def test_a_conflict_names_the_range_that_hides_a_root(equation, parameters):
    notes = notes_on(with_unknown(equation, ["u <= 9"], parameters=parameters))
    assert "where a root is looked for: u (up to 1.5)" in notes


def test_a_conflict_says_when_no_design_has_a_root():
    assert "No design gives the equation of u a root" in notes_on(with_unknown("u^2 + x == 0", ["u <= 9"]))
    assert "root" not in notes_on(with_unknown("u == 1 + x / 100", ["u <= 0.5"]))


def test_a_missing_root_is_a_doubt_only_where_no_error_tells_of_it():
    sections = {"parameters": {"a": 0}, "cases": {"hot": {"values": {"a": 5}}}}
    design = {"x": Fraction(1)}
    (doubt,) = root_doubts(with_unknown("u == x + a", [{"assert": "u <= 9", "cases": ["nominal"]}], **sections), design)
    assert doubt.kind == "no_root"
    assert "in the case hot" in doubt.text
    assert not root_doubts(with_unknown("u == x + a", ["u <= 9"], **sections), design)
    assert not root_doubts(with_unknown("u == x + a", ["x <= 9"], **sections), {})


def test_a_trace_tells_of_a_missing_root_once():
    study = with_unknown("u == x", ["b <= 9"], derived={"a": "2 * u", "b": "a + 1"})
    shown = {line.name: line.shown for line in trace(study, {"x": Fraction(5)}, "c1")}
    assert "u == x" in shown["u"]
    assert shown["a"] == shown["b"] == "undefined"


def test_an_objective_with_no_root_at_any_design_is_reported(tmp_path, capsys):
    (path := tmp_path / "study.yaml").write_text(
        "format: 1\nvariables: {x: {range: [0, 9]}}\nunknowns: {u: {range: [0, 1], equation: u == x - 5}}\n"
        "constraints: {small: x <= 1}\nobjective: {minimise: u}\n"
    )
    assert main(["solve", str(path)]) == 0
    assert "It has no value at this design" in capsys.readouterr().out


def diode(most):
    """The exponential overflows over most of the range. The current varies by a factor of 1.134 within tolerance."""
    return with_unknown(
        "(supply - u) / x == 1e-14 * (exp(u / 0.02585) - 1)",
        [f"0.010 <= (supply - u) / x <= {most}"],
        span=(0, 12),
        variables={"x": {"range": [10, 5000], "tolerance": "1 %"}},
        parameters={"supply": {"value": 12, "tolerance": "5 %"}},
    )


def test_an_equation_that_overflows_in_its_range_is_decided():
    assert decide(diode(0.0112)).verdict == "paradox"


def test_a_design_is_rounded_when_its_equation_divides_by_a_variable():
    assert decide(diode(0.0115)).design["x"].denominator == 1


def test_roots_across_a_large_grid_with_repeats_and_rootless_parts_agree_with_the_closed_form():
    unknowns = {
        "u": {"range": [0, 3], "equation": "u * (4 - v) == x"},
        "v": {"range": [0, 2], "equation": "v == y * u"},
    }
    study = study_of({"x": [0, 9], "y": [0, 9]}, ["u <= 9"], unknowns=unknowns)
    x, y = np.meshgrid(np.linspace(0.1, 6, 90), np.repeat(np.linspace(0.7, 5, 60), 2))
    u, v = solve_everywhere(flatten(study).unknowns["u"][0], {"x": x, "y": y})
    with np.errstate(invalid="ignore"):
        expected = (2 - np.sqrt(4 - x * y)) / y
    assert np.isnan(expected).sum() > 4000
    np.testing.assert_allclose(u, expected, rtol=1e-9)
    np.testing.assert_allclose(v, expected * y, rtol=1e-9)
