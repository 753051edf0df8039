import pytest

from tests.negotiation.studies import STUDIES, study_of
from workbench.solver.analysis.closed_forms import closed_form
from workbench.study.reader import load


def test_the_stopping_limit_is_a_square_root():
    study = load(STUDIES / "l3_degradation.yaml")
    form = closed_form(study, "forward_safety", "target_speed")
    assert form == "target_speed < √(2·g·perception_range·road_friction)"
    form = closed_form(study, "rear_safety", "target_speed")
    assert form == "target_speed ≥ cruise_speed − max_deceleration·transition_window"


@pytest.mark.parametrize(
    ("assertion", "form"),
    [
        ("E / x <= I", "x ≥ E/I"),
        ("exp(-E * x) >= I / 9", "x ≤ −ln(I/9)/E"),
        ("x * E + x * I > 4", "x > 4/(E + I)"),
        ("x + exp(x) <= E", None),
        ("(x - E)^2 <= 1", None),
        ("sin(x) <= 1 / E", None),
        ("x <= E", None),
        ("2 * x <= E or x >= I", None),
        ("(x + E + I)^900 + x <= 9", None),
    ],
)
def test_a_form_is_given_only_where_one_limit_says_it_all(assertion, form):
    study = study_of(parameters={"E": 2, "I": 3}, variables={"x": {"range": [0.1, 9]}}, constraints={"c": assertion})
    assert closed_form(study, "c", "x") == form
