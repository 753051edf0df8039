import pytest

from tests.importers.sheets import assertions, book, imported, said
from workbench.study.errors import StudyError

MASS = {"R1": "1 [kg] <= mass <= 12 [kg]"}
LAID_OUT = {
    "a row of units": "ID,Name,Min,Max\n,,kg,[kg]\nR1,mass,1,12\n",
    "a labelled row of units": "ID,Name,Min,Max\nUnit,-,kg,kg\nR1,mass,1,12\n",
    "uid": "UID,Name,Min,Max,Unit\nR1,mass,1,12,kg\n",
    "Chinese headings": "序号,编号,参数名称,下限值,上限值,单位\n1,R1,mass,1,12,kg\n",
    "German headings": "Nr.;Merkmal;Untere Grenze;Obere Grenze;Einheit\nR1;mass;1;12;kg\n",
    "two tiers of headings": "Pump\nID,Name,Limits (kg),,Owner\n,,Min,Max,\nR1,mass,1,12,Ann\n",
    "the unit after the name": "ID,Parameter,Min,Max\nR1,mass (kg),1,12\n",
    "a short text as the name": "ID,Requirement,Min,Max,Unit\nR1,mass,1,12,kg\n",
    "a footnote on the name": "ID,Name,Min,Max,Unit\nR1,mass¹,1,12,kg\n¹ Dry\n",
    "a remark without a heading": "ID,Name,Min,Max,Unit,\nR1,mass,1,12,kg,ask Ann\n",
}


@pytest.mark.parametrize("form", LAID_OUT)
def test_a_sheet_as_people_lay_it_out_gives_the_clean_result(tmp_path, form):
    result = imported(tmp_path, LAID_OUT[form])
    assert (assertions(result), result.sections["unchecked"]) == (MASS, {})


def test_a_symbol_after_a_name_is_no_unit(tmp_path):
    assert assertions(imported(tmp_path, "ID,Name,Max\nR,Width (W),3\n")) == {"R": "Width_W <= 3"}


@pytest.mark.parametrize(
    ("last", "reason"),
    [
        (",Total,1,12,kg,", "a total"),
        (",Total mass,1,12,kg,", "a total"),
        ("TOTAL:,,1,12,kg,", "a total"),
        (",合计,1,12,kg,", "a total"),
        ("R2,mass,,5,kg,Obsolete", "status is 'Obsolete'"),
        (",,All limits are for a dry pump,,,", "a note"),
    ],
)
def test_a_row_that_is_no_requirement_is_listed(tmp_path, last, reason):
    result = imported(tmp_path, f"ID,Name,Min,Max,Unit,Status\nR1,mass,1,12,kg,Agreed\n{last}\n")
    assert (assertions(result), result.sections["unchecked"]) == (MASS, {})
    assert result.skipped[0].startswith("row 3") and reason in result.skipped[0]


SIDES = "ID,Name,Formula,Min,Max,Unit\n{}\nW,width,,1,2,m\nH,height,,1,2,m\n"


def test_a_formula_beside_a_limit_is_what_is_limited(tmp_path):
    rows = "V,volume,area * height,,9,m^3\nB,Area,,,7,m^2\nA,area,=width * height,5,,m^2"
    result = imported(tmp_path, SIDES.format(rows))
    assert list(result.sections["variables"]) == ["width", "height"]
    assert {name: entry["formula"] for name, entry in result.sections["derived"].items()} == {
        "area": "width * height",
        "volume": "area * height",
    }
    assert list(assertions(result).values())[:3] == ["volume <= 9 [m^3]", "area <= 7 [m^2]", "area >= 5 [m^2]"]


@pytest.mark.parametrize(
    ("cells", "right", "words"),
    [
        (",width / height,,1.5,", "width / height <= 1.5", ""),
        ("depth,depth <= width,1,,m", "depth >= 1 [m] and (depth <= width)", ""),
        ("depth,depth >= 1 [m],1,,m", "depth >= 1 [m]", ""),
        ("depth,depth >= 2 [m],1,,m", "depth >= 1 [m]", "C2: the formula differs"),
        ("depth,depth <= span,1,,m", "depth >= 1 [m]", "C2: the formula cannot be used"),
        ("area,width * span,5,,m^2", None, "'span' is not defined"),
        ("area,width * height,5,,kg", None, "units do not agree"),
    ],
)
def test_no_formula_is_dropped_unlisted(tmp_path, cells, right, words):
    result = imported(tmp_path, SIDES.format(f"A,{cells}"))
    assert assertions(result).get("A") == right and "area" not in result.sections["variables"]
    assert words in said(result) and bool(words) == bool(result.skipped)


def test_a_row_may_use_the_studys_families_and_functions(tmp_path):
    study = "format: 1\nvariables: {'d[1..2]': {unit: m, range: [0, 1]}}\nfunctions: {'disc(x)': pi * x^2 / 4}\n"
    result = imported(tmp_path, "ID,Name,Formula,Max,Unit\nA,d[1],,0.5,m\nB,,disc(d[2]),0.1,m^2\n", study)
    assert assertions(result) == {"A": "d[1] <= 0.5 [m]", "B": "disc(d[2]) <= 0.1 [m^2]"}


def test_a_number_split_by_an_unquoted_comma_is_refused(tmp_path):
    with pytest.raises(StudyError, match=r"C2.*more fields"):
        imported(tmp_path, "ID,Name,Min,Max\nA,x,2,5,\nB,y,1,\n")


def test_two_tables_side_by_side_are_imported_one_range_at_a_time(tmp_path):
    sheet = book(["ID", "Name", "Max", None, "ID", "Name", "Max"], ["A", "x", 1, None, "B", "y", "warm"])
    with pytest.raises(StudyError, match=r"G1.*select a range"):
        imported(tmp_path, sheet)
    result = imported(tmp_path, sheet, range="$a$1:c9")
    assert assertions(result) == {"A": "x <= 1"} and "outside" in said(result)
    for span, cause in (("E:G", "cell G2"), ("J1:K2", "is empty"), ("left", "not a range")):
        with pytest.raises(StudyError, match=cause):
            imported(tmp_path, sheet, range=span)


def test_a_second_table_below_is_not_read_under_the_first_headings(tmp_path):
    sheet = "ID,Name,Limit (mm)\nA,x,<2\n\nID,Name,Limit (kg)\nB,y,<5\n"
    with pytest.raises(StudyError, match="row 4: Other headings"):
        imported(tmp_path, sheet)
    assert assertions(imported(tmp_path, sheet, range="4:5")) == {"B": "y < 5 [kg]"}


def test_an_assumed_encoding_is_said_and_a_named_one_overrides_it(tmp_path):
    content = "ID,Name,Max\nR,масса,3\n".encode("cp1251")
    assert "the encoding Windows-1252 was assumed" in said(imported(tmp_path, content))
    result = imported(tmp_path, content, encoding="cp1251")
    assert (assertions(result), result.notes) == ({"R": "масса <= 3"}, ())
    for encoding, cause in (("utf-8", "line 2: This is not text in the encoding"), ("hex", "not an encoding")):
        with pytest.raises(StudyError, match=cause):
            imported(tmp_path, content, encoding=encoding)
