import pytest

from tests.importers.sheets import assertions, imported, said
from workbench.study.errors import StudyError


def between(low, high, unit):
    return f"{low} [{unit}] <= x <= {high} [{unit}]"


def row(headings, cells):
    return f"ID|Name|{headings}\nR|x|{cells}\n"


def cases(table):
    return [(written, right) for right, forms in table.items() for written in forms]


IN_ONE_CELL = {
    "x <= 0.5 [mm]": [
        *("0.5 max", "0.5 MAX.", "0.5mm max", "max 0.5", "Max. 0,5 mm", "≤0.5", "=< .5", "≦０．５", "0.5 (max)"),
        *("up to 0.5", "no more than 0.5 mm", "shall not exceed 0.5 mm", "0.5 or less", "不大于0.5", "0.5以下"),
        *("≤ 0.5*", "≤ 0.5 (1)", "≤ 0.5¹", "≤ 0.5 mm¹", "≤ 5×10⁻¹", "≤ 5E-1", "≤ 1/2", "≤ ½", "≤ 0.5 (TBC)"),
    ],
    "x >= 2 [mm]": ["2 min", "2 mm min.", "min 2", "at least 2 mm", "≥ Ø2", "2 or more", "不小于2", "minimum of 2"],
    "x < 2 [mm]": ["<2", "less than 2", "must be below 2 mm"],
    "x == 2 [mm]": ["= 2"],
    "x >= 1000000 [mm]": ["≥ 10⁶", "≥ 10^6", "≥ 1 x 10^6", "≥ 1 000 000", "≥ 1,000,000"],
    "x <= 1.125 [in]": ['≤ 1 1/8"', "1-1/8 in max"],
    between(10, 20, "mm"): [
        *("10 to 20", "10-20", "10 - 20", "10–20 mm", "10..20", "10...20", "10 … 20", "10~20", "10～20", "10至20"),
        *("10 mm to 20 mm", "10mm-20mm", "between 10 and 20", "from 10 to 20", "[10, 20]", "≥10, ≤20", "10 ≤ x ≤ 20"),
        *("min 10 max 20", "10 min / 20 max", ">= 10 and <= 20 mm", "15 ± 5", "15±5mm", "15 +/- 5", "(15 ± 5) mm"),
        *("15 mm ± 0.5 cm", "12 +8/-2", "12 +8 -2", "12 -2/+8", "12 (+8/-2)", "20 0/-10", "10 +10/0", "20 -10"),
    ],
    between(-40, 85, "mm"): ["-40 to +85", "−40…+85", "-40 - 85", "-40~85", "-40/+85", "-40 to 85"],
    between(0, 10, "mm"): ["0-10", "0 - 10", "0 – 10 mm", "0 to +10", "0..10", "0/+10"],
    between(-20, -10, "mm"): ["-20 to -10", "-10 to -20", "-20 - -10"],
    between(-0.5, 0.5, "mm"): ["±0.5", "within +/-0.5 mm"],
    between(19, 21, "mm"): ["20 ± 5 %", "20 mm ±5%", "20 ± 1000 µm"],
    between(25.002, 25.015, "mm"): ["25 +0.015/+0.002"],
    "10 [mm] < x < 20 [mm]": ["> 10 and < 20", "10 < x < 20"],
}


@pytest.mark.parametrize(("written", "right"), cases(IN_ONE_CELL))
def test_a_limit_in_one_cell_is_read_as_people_mean_it(tmp_path, written, right):
    assert assertions(imported(tmp_path, row("Limit|Unit", f"{written}|mm"))) == {"R": right}


IN_COLUMNS = {
    between(24.9, 25.2, "mm"): [
        ("Nominal|Lower|Upper|Unit", "25|-0.1|+0.2|mm"),
        ("Nominal|Lower|Upper|Unit", "25|-0.1|0.2|mm"),
        ("Nominal|Lower|Upper|Unit", "25|24.9|25.2|mm"),
        ("Nominal|Lower limit|Upper limit|Unit", "25|-0.1|+0.2|mm"),
        ("Nominal|Min|Max|Unit", "25|-0.1|+0.2|mm"),
        ("Min|Typ|Max|Unit", "24.9|25|25.2|mm"),
        ("Nominal|+Tol|-Tol|Unit", "25|0.2|0.1|mm"),
        ("Nominal|Tol (+)|Tol (-)|Unit", "25|0.2|-0.1|mm"),
        ("Nominal|Lower tolerance|Upper tolerance|Unit", "25|24.9|25.2|mm"),
        ("Nominal (mm)|Lower deviation (µm)|Upper deviation (µm)", "25|-100|200"),
        ("Nominal|Lower|Upper|Unit", "25|-0.4 %|0.8 %|mm"),
        ("Nominal|Tolerance|Unit", "25|+0.2/-0.1|mm"),
        ("Value|±|Unit", "25.05|0.15|mm"),
        ("Limit|Tolerance|Unit", "25.05|±0.15|mm"),
        ("Nominal|Tolerance|Min|Max|Unit", "25.05|0.15|24.9|25.2|mm"),
        ("Min|Max|Unit", "25.05 ± 0.15||mm"),
        ("Min / mm|Max in mm", "24.9|25.2"),
        ("MIN|MAX|UNIT", "24.9|25.2|MM"),
        ("Limit (min)|Limit (max)|Units", "24.9|25.2|mm"),
        ("最小值（mm）|最大值【mm】", "24.9|25.2"),
        ("下限 Min|上限/Max|单位", "24.9|25.2|mm"),
        ("标称值|下偏差|上偏差|单位", "25|-0.1|+0.2|mm"),
        ("Min. value¹|Upper spec limit*|UoM", "24.9|25.2|[mm]"),
        ("Requirement", "24.9 to 25.2 mm"),
        ("Specification", "25 +0.2/-0.1 mm"),
    ],
    between(25.002, 25.015, "mm"): [("Nominal|Lower deviation|Upper deviation|Unit", "25|0.002|0.015|mm")],
    between(-40, 85, "degC"): [("Nominal|Lower|Upper|Unit", "25|-40|+85|degC")],
    between(18, 22, "°C"): [("Limit", "20 °C ± 2 K"), ("Limit", "20 ± 2 °C")],
    between(4.75, 5.25, "V"): [("Nominal|Tolerance (%)|Unit", "5|5|V"), ("Limit|Unit", "5 ± 250 mV|V")],
    between(5.5, 6.5, "barg"): [("Limit", "6 barg ± 0.5 bar")],
    "x <= 5 [kg/m]": [("MAX (KG/M)", "5"), ("Max", "5 KG/M")],
    between(45, 55, "%"): [("Limit|Unit", "50 ± 5|%")],
    "x <= 12 [kg]": [
        ("Operator|Value|Unit", "<=|12|kg"),
        ("Type|Limit|Unit", "max|12|kg"),
        ("Nominal|Tolerance|Unit", "12|max|kg"),
        ("Min|Max|Unit", "no limit|12|kg"),
        ("Target|Max|Unit", "≤ 10|12|kg"),
        ("Max|Unit", "12 kg²|"),
    ],
    "x <= 5 [min]": [("Max", "5 min"), ("Limit", "5 min max"), ("Limit", "≤ 5 min"), ("Max (min)", "5")],
    "x <= 5 [s-1]": [("Max", "5 s-1")],
    "x <= 5 [mm²]": [("Max", "5 mm²")],
    "x <= 40 [$]": [("Max", "$40")],
}


@pytest.mark.parametrize(("written", "right"), cases(IN_COLUMNS))
def test_a_limit_in_several_columns_is_read_as_people_mean_it(tmp_path, written, right):
    assert assertions(imported(tmp_path, row(*written))) == {"R": right}


@pytest.mark.parametrize(
    ("headings", "cells", "cause"),
    [
        ("Limit", "5 min", "at least 5, or minutes"),
        ("Limit", "50 ± 5 %", "unit of both numbers"),
        ("Limit|Unit", "5|mm", "which way"),
        ("Limit|Unit", "20-10|mm", "first end is above"),
        ("Limit|Unit", "10 -20|mm", "range or a tolerance"),
        ("Limit|Unit", "1 to 2 kHz|Hz", "Hz or kHz"),
        ("Min|Max|Unit", "1 to 2|3|mm", "does not fit the column Min"),
        ("Min", "inf", "not a number"),
        ("Max", "#REF!", "holds the error"),
        ("Max", "12²", "power or a footnote"),
        ("Nominal|Lower|Upper|Unit", "25|-0.1||mm", "limit, or a deviation"),
        ("Nominal|Lower|Upper|Unit", "2|-5|+5|mm", "limit, or a deviation"),
        ("Nominal|Lower tol|Upper tol|Unit", "25|0.1|0.2|mm", "Give its sign"),
        ("Nominal|Lower tol|Upper tol|Unit", "|-0.1|0.2|mm", "no nominal value"),
        ("+Tol|-Tol|Unit", "0.2|0.1|mm", "no nominal value"),
        ("Max (kg)|Unit", "5|g", "heading says kg, and its row g"),
        ("Max|Unit", "5|bbl/day", "ambiguous.*oil_barrel"),
        ("Max", "20 mt", "ambiguous"),
    ],
)
def test_a_limit_with_two_meanings_is_asked_about(tmp_path, headings, cells, cause):
    with pytest.raises(StudyError, match=rf"cell [C-E]2: .*{cause}"):
        imported(tmp_path, row(headings, cells))


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("Limit", "IP67"),
        ("Limit", "10 x 5 mm"),
        ("Limit", "110/230 V"),
        ("Limit", "≤ 5 W at 25 °C"),
        ("Nominal|Max", "25|"),
        ("Nominal|Tolerance", "25|H7"),
    ],
)
def test_what_sets_no_plain_limit_stays_in_words_and_is_listed(tmp_path, headings, cells):
    result = imported(tmp_path, row(headings, cells))
    assert not assertions(result) and cells.split("|")[0] in result.sections["unchecked"]["R"]["reason"]
    assert "R stays unchecked" in said(result)


def test_other_rows_settle_whether_a_column_holds_deviations(tmp_path):
    sheet = row("Nominal|Lower|Upper|Unit", "25|-0.1||mm") + "S|y|40|-0.1|+0.1|mm\n"
    assert assertions(imported(tmp_path, sheet))["R"] == "x >= 24.9 [mm]"
    with pytest.raises(StudyError, match="D4"):
        imported(tmp_path, sheet + "T|z|0.5|0|+0.6|mm\n")


def test_raised_digits_that_number_a_footnote_are_no_power(tmp_path):
    assert assertions(imported(tmp_path, row("Max", "12²") + "² With the cable\n")) == {"R": "x <= 12"}
    with pytest.raises(StudyError, match="power or a footnote"):
        imported(tmp_path, row("Max", "10²") + "2) With the cable\n")


def test_a_look_alike_unit_gets_its_one_ordinary_meaning_and_that_is_said(tmp_path):
    result = imported(tmp_path, "ID,Name,Max,Unit\nT,storage temperature,85,C\nS,power,50 PS,\nM,mass,50,g\n")
    assert list(assertions(result).values()) == [
        "storage_temperature <= 85 [degC]",
        "power <= 50 [metric_horsepower]",
        "mass <= 50 [g]",
    ]
    assert "cell D2: 'C' is read as degC" in said(result)


@pytest.mark.parametrize(
    ("other", "mark", "right"),
    [("1.500,5", "", "1250"), ("12", "comma", "1250"), ("12", "point", "1.25"), ("2.5", "", "1.25"), ("12", "", "")],
)
def test_a_point_before_three_digits_in_a_semicolon_file_needs_settling(tmp_path, other, mark, right):
    sheet = f"ID;Name;Max\nR;x;1.250\nS;y;{other}\n"
    if right:
        assert assertions(imported(tmp_path, sheet, mark=mark))["R"] == f"x <= {right}"
    else:
        with pytest.raises(StudyError, match=r"C2.*could mean 1\.250 or 1250"):
            imported(tmp_path, sheet)
