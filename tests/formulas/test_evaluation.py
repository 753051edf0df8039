import math
import random
from fractions import Fraction

import pytest

from tests.formulas.random_formulas import at, formula
from workbench.formulas.floats import arrays
from workbench.formulas.printer import to_text
from workbench.formulas.reading import parse
from workbench.formulas.rigorous.slopes import Encloser, Enclosure, MaybeUndefined
from workbench.formulas.tree import Attribute
from workbench.formulas.unit_text.units import parse_quantity
from workbench.study.assertions import assess, values_at
from workbench.study.errors import StudyError
from workbench.study.reader import read_text


def study_of(assertion, derived="x"):
    variables = "variables: {x: {range: [-9, 9]}, y: {range: [-9, 9]}}"
    return read_text(f'format: 1\n{variables}\nderived: {{f: "{derived}"}}\nconstraints: {{c: "{assertion}"}}')


def test_exact_and_array_values_agree_with_mpmath():
    chance, compared = random.Random(1), 0
    for _ in range(1200):
        text, oracle = formula(chance)
        design = {name: Fraction(chance.randint(-299_999, 299_999) * 2 + 1, 200_000) for name in "xy"}
        try:
            expected, study = at(oracle, **design), study_of("f > 0", text)
        except (OverflowError, StudyError):
            continue
        exact = values_at(study, design)["f"]
        rough = float(arrays.evaluate(parse(text), {name: float(value) for name, value in design.items()}))
        if expected is None:
            assert exact is None and math.isnan(rough), text
        else:
            compared += 1
            assert exact == pytest.approx(float(expected), rel=1e-12, abs=1e-30), text
            assert rough == pytest.approx(float(expected), rel=1e-5, abs=1e-9), text
            assert assess(study, design).passed == (expected > 0), text
    assert compared > 600


def test_enclosures_hold_every_value_and_every_secant():
    chance, compared = random.Random(2), 0
    for _ in range(1500):
        text, oracle = formula(chance)
        low, y = chance.uniform(-3, 3), chance.uniform(-3, 3)
        high = low + chance.choice([1e-3, 0.1, 2])
        names = {"x": Enclosure((low, high), {"x": (1.0, 1.0)}), "y": Enclosure((y, y))}
        try:
            enclosure = Encloser(names.__getitem__).value(parse(text))
            first, second = sorted(Fraction(chance.uniform(low, high)) for _ in range(2))
            values = [at(oracle, x=x, y=Fraction(y)) for x in (first, second)]
        except (MaybeUndefined, OverflowError):
            continue
        compared += 1
        assert all(enclosure.bounds[0] <= value <= enclosure.bounds[1] for value in values), text
        secant, (least, most) = (
            float((values[1] - values[0]) / float(second - first)),
            enclosure.slopes.get("x", (0, 0)),
        )
        assert least - 1e-9 * (1 + abs(secant)) <= secant <= most + 1e-9 * (1 + abs(secant)), text
    assert compared > 600


def test_printed_formulas_parse_back_to_the_same_tree():
    chance = random.Random(3)
    texts = [formula(chance)[0] for _ in range(300)]
    for text in [*texts, "-x^2", "(-2)^x", "-(2)", "2^-x^2", "not (x < 1 or y > 2) and x != 3", "a - (b - c)"]:
        assert parse(to_text(parse(text))) == parse(text)


@pytest.mark.parametrize(
    ("assertion", "status"),
    [
        ("0.1 + 0.2 <= 0.3", "pass"),
        ("0.1 + 0.2 < 0.3", "fail"),
        ("-x^2 == -4", "pass"),
        ("2^3^2 == 512", "pass"),
        ("sqrt(x)^2 <= 2", "pass"),
        ("sqrt(x)^2 < 2", "fail"),
        ("sin(30 [deg]) >= 0.5", "pass"),
        ("tan(45 [deg]) > 1", "fail"),
        ("tan(90 [deg]) > 1", "error"),
        ("log10(1000) >= 3 and floor(log10(1000)) == 3", "pass"),
        ("1 - exp(-5000) < 1", "pass"),
        ("1 - exp(-50000) >= 1", "fail"),
        ("8^(1/3) <= 2", "pass"),
        ("(-8)^(1/3) <= 2", "error"),
        ("0 * (1 / (x - 2)) <= 1", "error"),
        ("1 / (x - 2) > 0 or x > 1", "pass"),
        ("1 / (x - 2) > 0 and x < 1", "fail"),
        ("not 1 / (x - 2) > 0", "error"),
        ("if(x > 1, 1, ln(-x)) > 0", "pass"),
        ("if(x > 1, x < 3, x > 5)", "pass"),
        ("not if(ln(-x) > 1, x > 3, x > 5)", "error"),
        ("x + 1e-9 == 2", "pass"),
        ("x + 3e-9 == 2", "fail"),
        ("1e6 + x + 1e-4 - 1e6 == 2", "pass"),
        ("x^x^x^x^x^x^x > 1", "error"),
        ("exp(exp(exp(exp(exp(x))))) > 0", "error"),
    ],
)
def test_statuses_follow_the_language(assertion, status):
    assert assess(study_of(assertion), {"x": Fraction(2), "y": Fraction(0)}).findings["c"].status == status


def test_a_catalogue_has_no_value_where_no_item_is_chosen():
    bore = Attribute("pipe", "bore", (parse_quantity("2 m"), parse_quantity("3 m")))
    chosen, missing = arrays.evaluate(bore, {"pipe": [1.0, math.nan]})
    assert chosen == 3
    assert math.isnan(missing)
