import random
from fractions import Fraction
from pathlib import Path

import pytest

from tests.formulas.random_formulas import at, formula
from workbench.formulas.quantity import Quantity
from workbench.formulas.unit_text.units import parse_quantity, parse_unit
from workbench.study.assertions import MeasurementError, assess, trace
from workbench.study.changes import Change, Term, apply_changes, lift, parse_change, term_fingerprint, terms_of
from workbench.study.errors import StudyError
from workbench.study.problem import Scenario, flatten
from workbench.study.reader import load, read_text

TESTS = Path(__file__).parents[1]
ROD = {"metal": Fraction(0), "diameter": Fraction(7), "rods": Fraction(1), "length": Fraction(1)}


def test_a_finding_gives_both_sides_the_margin_and_a_trace():
    study, design = load(TESTS / "cases/studies/l3_degradation.yaml"), {"target_speed": Fraction(70)}
    sides = assess(study, design).findings["forward_safety"].sides
    distance = (70 / 3.6) ** 2 / (2 * 0.4 * 9.8)
    assert (sides.left, sides.right, sides.margin, sides.unit.text) == (
        pytest.approx(distance),
        30,
        pytest.approx(30 - distance),
        "m",
    )
    assert [line.name for line in trace(study, design, "forward_safety")][-2:] == [
        "stopping_distance",
        "perception_range",
    ]


def test_a_missing_value_is_an_error_and_never_a_pass():
    assessment = assess(load(TESTS / "cases/studies/l3_degradation.yaml"), {})
    assert {finding.status for finding in assessment.findings.values()} == {"error"}
    assert not assessment.passed


def test_radians_given_for_degrees_are_checked_exactly():
    study = read_text(
        "format: 1\nvariables: {a: {unit: deg, range: [0, 90]}}\nconstraints:\n  c: 0.5 [rad] <= a <= 0.5 [rad]"
    )
    assert assess(study, {"a": parse_quantity("0.5 rad")}).passed


def test_a_failure_names_its_case_and_its_deviations():
    finding = assess(load(TESTS / "formats/study-1.yaml"), ROD).findings["strength"]
    assert (finding.status, finding.scenario.case) == ("fail", "hot")
    assert dict(finding.scenario.deviations) == {"load": Fraction(1, 20), "diameter": Fraction(-1, 5)}
    assert finding.sides.right == pytest.approx(355 * (1 - 0.3 * 220 / 240))


def test_a_worst_case_inside_the_tolerance_is_found():
    study = read_text(
        "format: 1\nvariables: {x: {range: [0, 2], tolerance: 0.5}}\nconstraints: {c: (x - 1.23)^2 >= 0.0001}"
    )
    assert assess(study, {"x": Fraction(1)}).findings["c"].status == "fail"
    assert assess(study, {"x": Fraction("0.72")}).findings["c"].status == "pass"  # exactly on the limit


def test_no_sampled_deviation_breaks_a_constraint_that_passed():
    chance, seen = random.Random(5), {"pass": 0, "fail": 0, "error": 0}
    for _ in range(250):
        text, oracle = formula(chance, 2)
        x, y = (Fraction(chance.randint(-300, 300), 100) for _ in range(2))
        grid = [(x + Fraction(i, 20), y * (1 + Fraction(j, 30))) for i in range(-4, 5) for j in range(-3, 4)]
        try:
            values = [at(oracle, x=a, y=b) for a, b in grid]
            limit = f"{float(max(v for v in values if v is not None)) + chance.choice([-0.0103, 0.0103, 0.3]):.6f}"
            variables = "{x: {range: [-9, 9], tolerance: 0.2}, y: {range: [-9, 9], tolerance: 10 %}}"
            study = read_text(f'format: 1\nvariables: {variables}\nconstraints: {{c: "{text} <= {limit}"}}')
        except (OverflowError, ValueError):
            continue
        finding = assess(study, {"x": x, "y": y}).findings["c"]
        seen[finding.status] += 1
        if finding.status == "pass":
            assert all(value is not None and value <= float(limit) for value in values), text
        elif finding.status == "fail":
            moved = dict(finding.scenario.deviations)
            assert at(oracle, x=x + moved.get("x", 0), y=y * (1 + moved.get("y", 0))) > float(limit), text
    assert seen["pass"] > 80 and seen["fail"] > 40 and seen["error"] < 25


def test_a_scenario_that_the_study_does_not_demand_cannot_enter_a_proof():
    with pytest.raises(ValueError, match="outside the tolerance"):
        flatten(load(TESTS / "formats/study-1.yaml"), extra=[("strength", Scenario("hot", (("load", Fraction(1)),)))])


def test_a_simulated_constraint_passes_only_on_a_result_in_the_right_unit():
    def status(measured):
        return assess(load(TESTS / "formats/study-1.yaml"), ROD, ["rings"], measured).findings["rings"].status

    def crashed(tool, inputs):
        raise MeasurementError("It crashed.")

    assert status(lambda tool, inputs: {"mode": Quantity(50 * inputs["length"].number, parse_unit("Hz"))}) == "pass"
    assert {
        status(None),
        status(crashed),
        status(lambda *_: {}),
        status(lambda *_: {"mode": parse_quantity("50 m")}),
    } == {"error"}


BAND = """format: 1
parameters: {fact: 1, soft: {value: 2, negotiable: [2, 3]}}
variables: {x: {unit: m, range: [0, 9]}}
constraints:
  band: 1 [m] <= x * soft * fact <= 2 [m] and x >= 0
  safe: {assert: "x <= 5 [m]", severity: fatal}
"""


def test_inline_limits_change_in_the_text_and_in_the_verdict():
    study = read_text(BAND)
    changed = apply_changes(
        study, [parse_change(study, text) for text in ("band:limit1=250 mm", "band:limit2=12", "band:limit3=-1")]
    )
    assert changed.constraints["band"].assertion == "0.25 [m] <= x * soft * fact <= 12 [m] and x >= -1 [m]"
    assert assess(changed, {"x": Fraction(4)}).passed
    assert not assess(study, {"x": Fraction(4)}).passed


def test_two_limits_of_one_constraint_can_both_be_lifted():
    study, first = lift(read_text(BAND), Term("limit", "band", 0), Fraction(0), Fraction(1))
    study, second = lift(study, Term("limit", "band", 1), Fraction(2), Fraction(9))
    assert assess(study, {"x": Fraction(4), first: Fraction(1), second: Fraction(8)}).passed


@pytest.mark.parametrize(
    "change",
    [
        Change(Term("parameter", "fact"), Fraction(2)),
        Change(Term("parameter", "soft"), Fraction(4)),
        Change(Term("waive", "safe")),
        Change(Term("limit", "safe"), Fraction(9)),
    ],
)
def test_facts_and_fatal_constraints_are_never_relaxed(change):
    assert {term.target for term in terms_of(read_text(BAND), ["band", "safe"])} == {"soft", "band"}
    with pytest.raises(StudyError):
        apply_changes(read_text(BAND), [change])


def test_only_an_edit_to_its_own_term_changes_a_fingerprint():
    def fingerprint(text):
        return term_fingerprint(read_text(text), Term("parameter", "soft"))

    assert fingerprint(BAND) == fingerprint(BAND.replace("fact: 1", "fact: 5").replace("value: 2", "value: 2.0"))
    assert fingerprint(BAND) != fingerprint(BAND.replace("value: 2", "value: 2.5"))


@pytest.mark.parametrize(
    ("unit", "tolerance", "reach"),
    [("1/min", "10 rpm", 10), ("rpm", "10 1/min", 10), ("Hz", "60 rpm", 1), ("rpm", "1 Hz", 60), ("rpm", "1 rps", 60)],
)
def test_in_an_equalitys_tolerance_a_turn_is_a_cycle(unit, tolerance, reach):
    study = read_text(f"""format: 1
variables: {{n: {{range: [0, 2000], unit: {unit}}}}}
constraints: {{steady: {{assert: "n == 1500 [{unit}]", tolerance: {tolerance}}}}}
""")
    assert assess(study, {"n": Fraction(1500 + reach)}).passed
    assert not assess(study, {"n": 1500 + reach + Fraction(1, 1000)}).passed


@pytest.mark.parametrize(
    ("own", "formula", "wanted", "sent"),
    [
        ("rpm", "x", "1/min", [1500]),
        ("rpm", "x / ratio", "1/min", [500]),
        ("rpm", "x / ratio", "Hz", [Fraction(25, 3)]),
        ("1/min", "x", "rpm", [1500]),
        ("1/min", "x", "1/s", [25]),
        ("degC", "x", "K", [Fraction("1773.15")]),
        ("degC", "x", "delta_degC", []),
        ("degC", "x - 20 [degC]", "degC", []),
    ],
)
def test_a_simulator_is_sent_what_its_unit_means_or_is_not_run(own, formula, wanted, sent):
    study = read_text(f"""format: 1
parameters: {{ratio: 3}}
variables: {{x: {{range: [0, 2000], unit: {own}}}}}
derived: {{given: "{formula}"}}
simulators: {{rig: {{command: [rig], inputs: {{given: {wanted}}}, outputs: {{y: "1"}}}}}}
constraints: {{low: y <= 2}}
""")
    runs = []

    def measured(_, inputs):
        runs.append(inputs["given"])
        return {"y": Quantity(Fraction(1))}

    finding = assess(study, {"x": Fraction(1500)}, measured=measured).findings["low"]
    assert [(each.number, each.unit.text) for each in runs] == [(number, wanted) for number in sent]
    assert finding.status == ("pass" if sent else "error")
