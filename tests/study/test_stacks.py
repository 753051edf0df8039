"""Root sums of squares against hand formulas, and yield estimates against the normal distribution."""

import math
import random
from fractions import Fraction
from statistics import NormalDist

import pytest
from scipy.optimize import brentq

from tests.solver.problems import study_of
from workbench.negotiation.builder import build_menu
from workbench.proofs.checker import check
from workbench.solver.analysis.yields import Yield, estimate_yield
from workbench.solver.certification import certify
from workbench.solver.regions.field import Field
from workbench.solver.verdicts import decide
from workbench.study.assertions import accepts, assess
from workbench.study.changes import apply_changes, parse_change
from workbench.study.errors import StudyError
from workbench.study.problem import Scenario, flatten

ONE = {"x": Fraction(1)}


def rss(assertion):
    return {"assert": assertion, "stack": "rss"}


def sides(study, design=ONE):
    return assess(study, design).findings["c1"].sides


@pytest.mark.parametrize("seed", range(20))
def test_a_curved_stack_agrees_with_its_hand_formula(seed):
    generator = random.Random(seed)
    a, b, x, share, below, above, band = (
        round(generator.uniform(*ends), 3) for ends in [(1, 3)] * 3 + [(0.01, 0.2)] * 4
    )
    study = study_of(
        {"x": {"range": [0, 9], "tolerance": band}},
        [rss("g <= 5")],
        parameters={
            "a": {"value": a, "tolerance": f"{100 * share:.1f} %"},
            "b": {"value": b, "tolerance": [-below, above]},
        },
        derived={"ratio": "a / b", "g": "ratio * x^2 + sqrt(b)"},
    )
    b += (above - below) / 2
    shifts = x**2 / b * a * share, (-a * x**2 / b**2 + 0.5 / b**0.5) * (above + below) / 2, 2 * a * x / b * band
    expected, design = a / b * x**2 + b**0.5 + math.hypot(*shifts), {"x": Fraction(str(x))}
    assert sides(study, design).left == pytest.approx(expected, rel=1e-12)
    assert accepts(study, design) == (expected <= 5)
    assert Field(study, ["c1"]).rooms({"x": x})["c1"].min() * (5 - expected) > 0


@pytest.mark.parametrize(
    ("assertion", "value", "relation"),
    [
        ("a + x >= 1", 2.5, ">="),
        ("2 <= a + x <= 9", 2.5, ">="),
        ("not a + x > 4", 3.5, "<="),
        ("4 >= a + x", 3.5, "<="),
    ],
)
def test_the_spread_always_counts_against_the_constraint(assertion, value, relation):
    parameters = {"a": {"value": 2, "tolerance": 0.4}}
    found = sides(study_of({"x": {"range": [0, 9], "tolerance": 0.3}}, [rss(assertion)], parameters=parameters))
    assert (found.left, found.relation) == (pytest.approx(value), relation)


def test_a_stack_follows_an_unknown_through_its_equation_in_each_case():
    study = study_of(
        {"x": {"range": [0, 9], "tolerance": 0.1}},
        [rss("u <= 9")],
        parameters={"a": {"value": 2, "tolerance": "5 %"}},
        unknowns={"u": {"range": [0, 9], "equation": "cube + a * u == x"}},
        derived={"cube": "u^3"},
        cases={"slack": {"values": {"a": 0.5}}},
    )
    u = brentq(lambda u: u**3 + 0.5 * u - 1, 0, 9, xtol=1e-15)
    assert sides(study).left == pytest.approx(u + math.hypot(0.1, u * 0.025) / (3 * u**2 + 0.5), rel=1e-10)


def gap(limit, stack="rss", **housing):
    parameters = {
        "housing": {"value": "50 mm", "tolerance": "0.12 mm", "finest": "0.01 mm"} | housing,
        "most": {"value": f"{limit} mm"},
    }
    constraints = [{"assert": text, "stack": stack} for text in ("housing - x >= 0 [mm]", "housing - x <= most")]
    return study_of({"x": {"unit": "mm", "range": [40, 60], "tolerance": 0.05}}, constraints, parameters=parameters)


def test_a_stack_that_fails_in_the_worst_case_passes_by_rss_up_to_its_boundary():
    assert decide(gap(0.2601, "worst")).verdict == "paradox"
    assert decide(gap(0.2601)).verdict == "feasible"
    paradox = gap(0.2599)
    assert decide(paradox).verdict == "paradox"
    check(paradox, certify(paradox))


def test_a_certificate_cannot_demand_a_stack_at_a_deviation():
    with pytest.raises(ValueError, match="statistical stack"):
        flatten(gap(0.3), (), [("c1", Scenario(deviations=(("housing", Fraction("0.1")),)))])


@pytest.mark.parametrize(
    ("stack", "housing", "boundary"),
    [
        ("rss", {}, math.sqrt(0.1**2 - 0.05**2)),
        ("worst", {}, 0.05),
        ("worst", {"tolerance": ["0 mm", "0.24 mm"]}, 0.05),
        ("rss", {"tolerance": "0.24 %", "finest": "0.02 %"}, 2 * math.sqrt(0.1**2 - 0.05**2)),
    ],
)
def test_tightening_a_tolerance_is_a_way_out(stack, housing, boundary):
    study = gap(0.2, stack, **housing)
    option = build_menu(study, time_limit=200).option("housing:tolerance")
    assert float(option.concessions[0].smallest) == pytest.approx(boundary, rel=1e-3)
    assert accepts(apply_changes(study, option.smallest_changes), option.smallest.design)
    assert accepts(apply_changes(study, option.recommended_changes), option.recommended.design)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("housing:tolerance=0.005", "from 0.01 to 0.12 mm"),
        ("housing:tolerance=0.2", "from 0.01"),
        ("x:tolerance=0.01", "finest"),
    ],
)
def test_a_tolerance_moves_only_between_its_finest_and_its_own(change, words):
    with pytest.raises(StudyError, match=words):
        parse_change(gap(0.2), change)


def test_yield_agrees_with_the_normal_distribution():
    estimate = estimate_yield(gap(0.3), {"x": Fraction("49.9")}, "c1")
    sigma = 0.13 / 3
    low, high = estimate.ppm_interval
    assert low < 1e6 * NormalDist(0.1, sigma).cdf(0) < high < 1.1 * low
    assert (estimate.scatter.sigma, estimate.scatter.cpk) == pytest.approx((sigma, 0.1 / 0.13), rel=0.01)
    assert dict(estimate.scatter.shares) == pytest.approx({"housing": 144 / 169, "x": 25 / 169}, abs=0.005)
    assert estimate == estimate_yield(gap(0.3), {"x": Fraction("49.9")}, "c1")


def test_a_uniform_band_is_sampled_evenly():
    estimate = estimate_yield(gap(0.3, distribution="uniform"), {"x": Fraction("49.94")}, "c1")
    assert estimate.ppm == pytest.approx(250_000, rel=0.02)


def test_an_equality_cannot_be_stacked():
    with pytest.raises(StudyError, match="needs limits"):
        study_of({"x": [0, 1]}, [rss("x == 0.5")])


@pytest.mark.parametrize(("assertion", "warned"), [("a^2 <= 0.1", True), ("a <= 1", False), ("a <= 0.1", False)])
def test_a_pass_by_rss_that_many_parts_would_miss_is_remarked(assertion, warned):
    study = study_of({"x": [0, 2]}, [rss(assertion)], parameters={"a": {"value": 0, "tolerance": 1}})
    assert ("passes by RSS only because" in estimate_yield(study, ONE, "c1").sentence) == warned


def test_the_interval_in_words_holds_the_estimate():
    estimate = Yield("c1", "nominal", 200_000, 639_000, (636_900, 641_100), None)
    assert "639,000 ppm would miss it (636,000 to 642,000 at" in estimate.sentence
