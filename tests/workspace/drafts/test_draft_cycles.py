import pytest

from workbench.study.assertions import values_at
from workbench.study.reader import read_text
from workbench.workspace.drafts.checks import read, trial_design
from workbench.workspace.drafts.cycles import broken

HEAD = "format: 1\nsets:\n  side: [a, b]\nvariables:\n  x: {range: [1, 3], start: 2}\nconstraints:\n  any: x >= 1\n"


@pytest.mark.parametrize(
    ("derived", "name", "unit", "value"),
    [
        ("T: 25 [degC] + 10 [K/W] * P\n  P: x * 1 [W] + 0.05 [W/K] * (T - 25 [degC])", "T", "degC", 65),
        ("p: x * 3 [kPa] - 2 * p", "p", "kPa", 2),
        ("f: 1 / (x + f)", "f", "", 2**0.5 - 1),
        ("m[s in side]: x * 1 [kg] + m[s] / 2", "m[b]", "kg", 4),
        ("m[side]: {formula: 'x * 1 [kg] + m[side] / 2', unit: g}", "m[a]", "g", 4000),
    ],
)
def test_a_cycle_is_given_a_unit_and_a_range_that_holds_its_root(derived, name, unit, value):
    reading = read(f"{HEAD}derived:\n  {derived}\n", None)
    study = read_text(broken(reading, reading.faults[0]).text)
    assert study.unknowns[name].unit.text == unit and "guessed" in study.unknowns[name].review
    assert values_at(study, trial_design(study, {}))[name] == pytest.approx(value)


def test_what_rests_on_a_faulty_unknown_is_left_out_of_the_study_on_show():
    reading = read(f"{HEAD}  low: y <= 5\nunknowns:\n  u: {{unit: m}}\nderived:\n  y: u / 1 [m]\n", None)
    assert (list(reading.study.constraints), reading.study.derived) == (["any"], {})
    assert "y" in reading.named.derived
