import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.formulas.decimals import decimal_text, round_to, simplest_between
from workbench.formulas.errors import FormulaError
from workbench.formulas.unit_text.units import COMMON_UNITS, convert, parse_quantity, parse_unit


@pytest.mark.parametrize(
    ("text", "si"),
    [
        ("120km/h", 120 / 3.6),
        ("9.8 m/s²", 9.8),
        ("20 °C", 293.15),
        ("-40 degF", 233.15),
        ("3 µm", 3e-6),
        ("3 μm", 3e-6),
        ("5 Nm", 5),
        ("2 kN·m", 2000),
        ("10 mil", 254e-6),
        ("60 rpm", 2 * math.pi),
        ("180 °", math.pi),
        ("95 %", 0.95),
        ("2 W/degC", 2),
        ("1 N/mm2", 1e6),
        ("4.7 kΩ", 4700),
        ("2 kg m^-3", 2),
        ("1 MPa*m^0.5", 1e6),
        ("5 1/min", 5 / 60),
        ("−3 V", -3),
        ("1 mm^(1/2)", math.sqrt(1e-3)),
        ("9 delta_degF", 5),
        ("2 [kWh]", 7.2e6),
        ("3 /s", 3),
    ],
)
def test_quantities_mean_what_an_engineer_means(text, si):
    quantity = parse_quantity(text)
    assert float(quantity.number) * quantity.unit.scale + float(quantity.unit.offset) == pytest.approx(si, rel=1e-12)


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("1,5 m", "1.5"),
        ("40-", "minus"),
        ("1,500 m", "1500"),
        ("1 500 m", "separators"),
        ("1 W/m*K", "two ways"),
        ("1 ton", "ambiguous"),
        ("nan", "not a number"),
        ("1e999 m", "limits"),
        ("1 m^9^9^9", "not a unit"),
        ("2 kgg", "kg"),
        ("1.2.3 m", "not a unit"),
        ("1 m^99", "power"),
        ("3 dBW", "logarithmic"),
        ("1/2 in", "not a unit"),
    ],
)
def test_what_reads_two_ways_is_refused(text, word):
    with pytest.raises(FormulaError, match=word):
        parse_quantity(text)


def test_every_unit_offered_for_completion_can_be_read():
    assert all(parse_unit(unit).factor > 0 for unit in COMMON_UNITS)


def test_hertz_and_rpm_convert_by_sixty():
    assert convert(parse_quantity("50 Hz"), parse_unit("rpm")).number == 3000
    assert convert(parse_quantity("3000 rpm"), parse_unit("Hz")).number == 50


def test_a_difference_is_not_a_temperature():
    with pytest.raises(FormulaError, match="difference"):
        convert(parse_quantity("5 degC"), parse_unit("delta_degF"))


@given(st.decimals(allow_nan=False, allow_infinity=False, min_value=-(10**40), max_value=10**40), st.integers(1, 9))
def test_decimals_are_written_exactly_and_rounded_the_way_asked(number, digits):
    value = Fraction(number)
    assert Fraction(decimal_text(value)) == value
    low, high = round_to(value, digits, "down"), round_to(value, digits, "up")
    assert low <= value <= high
    assert high - low <= abs(value) * Fraction(10) ** (1 - digits)
    assert low <= simplest_between(low, value) <= value
