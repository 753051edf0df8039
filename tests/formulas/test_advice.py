"""What a refusal tells the author to write is then accepted."""

import re

import pytest

from workbench.formulas.dimensions import Scope, check_condition
from workbench.formulas.errors import FormulaError
from workbench.formulas.kinds import kind_of_unit
from workbench.formulas.reading import parse
from workbench.formulas.unit_text.units import parse_unit

UNITS = {
    "T": "degC", "T2": "degC", "F": "degF", "rise": "K", "p": "barg", "p2": "barg", "d": "mm", "tilt": "deg",
    "share": "%", "n": "rpm", "f": "Hz", "h": "W/(m^2*K)", "price": "EUR", "level": "dBA",
}  # fmt: skip


def check(text):
    return check_condition(parse(text), Scope({name: kind_of_unit(parse_unit(u), name) for name, u in UNITS.items()}))


@pytest.mark.parametrize(
    "formula",
    [
        *("T - 20 >= T2", "T + 20 <= T2", "20 + T <= T2", "F - 20 >= F", "T - T2 - 20 <= rise", "20 - T <= rise"),
        *("T - T2 <= 20", "T >= 20", "20 <= F", "max(T, 20) <= T2", "(T + T2 + 20) / 2 <= T"),
        *("p <= 20", "p - 20 >= p2", "p + 20 <= p2", "p - p2 <= 20"),
        *("d <= 20", "d + 20 <= d", "sqrt(d) <= 20", "h * d <= 20", "price / d <= 20", "level <= 20", "n <= 20"),
        *("tilt <= 20", "tilt + 20 <= tilt", "share >= 20"),
    ],
)
def test_each_unit_offered_for_a_bare_number_is_accepted(formula):
    with pytest.raises(FormulaError) as refusal:
        check(formula)
    offers = re.findall(r"[\d.]+ \[[^\]]+\]", refusal.value.message)
    assert offers
    for offer in offers:
        check(formula.replace("20", offer))


@pytest.mark.parametrize(
    ("formula", "advice", "mended"),
    [
        ("d <= 1/3", r"Multiply it by (1 \[mm\])", "d <= 1/3 * {}"),
        ("ln(T) <= 1", r"such as (1 \[\w+\])", "ln(T / {}) <= 1"),
        ("floor(p) <= 1", r"such as (1 \[\w+\])", "floor(p / {}) <= 1"),
        ("d^share <= 1", r"by (1 \[\w+\])", "(d / {})^share <= 1"),
        ("sign(T) <= 1", r"such as (0 \[\w+\])", "sign(T - {}) <= 1"),
        ("T - T2 <= 5 [degC]", r"in (K) or", "T - T2 <= 5 [{}]"),
        ("T - T2 <= 5 [degC]", r"or (delta_degC)", "T - T2 <= 5 [{}]"),
        ("p - p2 <= 5 [barg]", r"difference in (bar)", "p - p2 <= 5 [{}]"),
        ("n <= f", r"rotation by (1 \[rev\])", "n / {} <= f"),
        ("h * d <= 1 [W/m*K]", r"as in (\S+)\.", "h * d <= 1 [{}]"),
        ("h * d <= 1 [kg/m*s]", r"as in (\S+)\.", "1 [Pa*s] <= 1 [{}]"),
    ],
)
def test_other_advice_is_accepted(formula, advice, mended):
    with pytest.raises(FormulaError) as refusal:
        check(formula)
    check(mended.format(re.search(advice, refusal.value.message)[1]))
