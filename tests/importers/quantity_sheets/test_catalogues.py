import datetime

import pytest

from tests.importers.sheets import book, imported, said
from workbench.study.errors import StudyError

ITEMS = {"S1": {"Mass": "6"}, "S2": {"Mass": "8"}, "S3": {"Mass": "10"}}


def catalogue(tmp_path, content, **choices):
    result = imported(tmp_path, content, kind="catalogue", **choices)
    return result.sections["catalogues"]["sheet"], said(result)


def beside(heading, *cells):
    return f"Section|Mass (kg)|{heading}\n" + "".join(f"S{n}|{4 + 2 * n}|{cell}\n" for n, cell in enumerate(cells, 1))


PLAIN = "Section,Mass (kg)\nS1,6\nS2,8\nS3,10\n"
WRITTEN = {
    "a dash": (beside("Gauge (mm)", "–", 25, 30), "Gauge (mm)): it has no number for S1"),
    "words among numbers": (beside("Price (EUR)", 5, "on request", 7), "no number for S2"),
    "text that starts with digits": (beside("Alloy", "6061-T6", "7075-T6", "2024 T3"), "column C"),
    "grades": (beside("Grade", "304", "316L", "321"), "column C"),
    "ranges": (beside("Temperature (°C)", "-20 to 80", "-20 to 80", "0 to 60"), "column C"),
    "dates as text": (beside("Added", "2024-01-05", "05.01.2024", "1/5/2024"), "column C"),
    "an unknown unit": (beside("Hardness (Shore A)", 60, 70, 80), "mend its heading"),
    "a total": (PLAIN + "Total,24\n", "row 5: it is a total"),
    "a total without a label": (PLAIN + ",24\n", "row 5: it is a total"),
    "a total above a note": (PLAIN + "Total mass,24\nAs weighed\n", "row 5: it is a total"),
    "a note": (PLAIN + "\nMasses are dry\n", "row 6"),
    "a first item of n/a": (PLAIN.replace("S1", "S0,n/a\nS1"), "row 2: 'S0' has no Mass"),
    "a group's heading": (PLAIN.replace("S1", "Light\nS1"), "row 2"),
    "names last": ("Mass (kg),Section\n6,S1\n8,S2\n10,S3\n", "named by column B"),
    "numbered rows": ("No.,Maker,Type,Mass (kg)\n1,A,S1,6\n2,B,S2,8\n3,C,S3,10\n", "named by column C"),
    "a family first": ("Family,Size,Mass (kg)\nA,S1,6\nA,S2,8\nB,S3,10\n", "named by column B"),
    "a row of units": ("Section,Mass\n-,kg\nS1,6\nS2,8\nS3,10\n", ""),
    "a dash under a heading's unit": ("Section,Mass (kg),Maker\n,-,[text]\nS1,6,A\nS2,8,A\nS3,10,B\n", ""),
    "a column of units": ("Section,Mass,Unit\nS1,6,kg\nS2,8000,g\nS3,10,kg\n", ""),
    "full-width brackets": (PLAIN.replace(" (kg)", "（kg）"), ""),
}


@pytest.mark.parametrize("form", WRITTEN)
def test_a_catalogue_as_people_write_it_gives_the_clean_items_and_lists_the_rest(tmp_path, form):
    entry, remarks = catalogue(tmp_path, WRITTEN[form][0])
    assert (entry["units"], entry["items"]) == ({"Mass": "kg"}, ITEMS)
    assert WRITTEN[form][1] in remarks


def test_a_rare_gap_leaves_out_its_item_and_that_stays_a_doubt(tmp_path):
    entry, remarks = catalogue(tmp_path, beside("Gauge (mm)", 1, 2, "-", 4, 5))
    assert list(entry["items"]) == ["S1", "S2", "S4", "S5"] and entry["items"]["S5"] == {"Mass": "14", "Gauge": "5"}
    assert "row 4: 'S3' has no Gauge" in remarks and "S3" in entry["doubt"]


@pytest.mark.parametrize(
    ("content", "units", "first"),
    [
        ("Bearing,Seal,Bore (mm)\n6204,open,20\n6205,2RS,25\n", {"Bore": "mm"}, "6204"),
        ("Diameter (mm),Mass (g)\n6,1\n8,2\n", {"Diameter": "mm", "Mass": "g"}, "6"),
        ("Part,Load (static),Load (max) (kN)\nA,1,2\n", {"Load_static": "1", "Load_max": "kN"}, "A"),
        (
            "Part,Gap (min),Gap (max),Run time (min)\nA,1,2,3\n",
            {"Gap_min": "1", "Gap_max": "1", "Run_time": "min"},
            "A",
        ),
        ("Part,Size (mm),,Mass (g)\n,d,D,\nA,1,2,3\n", {"Size_d": "mm", "Size_D": "mm", "Mass": "g"}, "A"),
        ("Motor,M1,M2\nPower (W),5,7\nMass (g),90,120\n", {"Power": "W", "Mass": "g"}, "M1"),
        ("Coat,Cost (EUR)\nn/a,n/a\nNone,0\nZinc,2\n", {"Cost": "EUR"}, "None"),
    ],
    ids=range(7),
)
def test_names_and_units_are_found_however_the_headings_go(tmp_path, content, units, first):
    entry, _ = catalogue(tmp_path, content)
    assert (entry["units"], next(iter(entry["items"]))) == (units, first)


def test_a_workbook_gives_names_and_units_by_its_formats(tmp_path):
    day = datetime.date(2024, 1, 5)
    rows = ([(size, '"M"0'), (mass, '0.0 "g"'), day] for size, mass in ((6, 2.25), (8, 5)))
    entry, remarks = catalogue(tmp_path, book(["Bolt", "Mass", "Added"], *rows))
    assert (entry["units"], entry["items"]) == ({"Mass": "g"}, {"M6": {"Mass": "2.25"}, "M8": {"Mass": "5"}})
    assert "Added" in remarks


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (beside("Rating", "1,500", "2,500", "3,500"), "C2.*could mean"),
        (beside("Gauge (mm)", "1", "2 kg", "3"), "C3.*does not fit"),
        (beside("Wall (min)", 1, 2, 3), "C1.*minutes or the minimum"),
        (beside("Capacity (ton)", 1, 2, 3), "C1.*ambiguous"),
        (PLAIN.replace("S1", ",g\nS1"), "B2.*says g, and its heading kg"),
        (beside("Offset (mm)", "(2)", 1, 3), "C2.*-2 or 2"),
        (PLAIN + "\nSection,Mass (g)\nS4,500\n", "row 6: Other headings"),
        (PLAIN + ",g\nS4,500\n", "row 5: Other headings or units"),
        (PLAIN + "S1,7\n", "A5.*twice"),
    ],
    ids=range(9),
)
def test_a_number_that_could_be_misread_stops_the_import(tmp_path, content, cause):
    with pytest.raises(StudyError, match=cause):
        catalogue(tmp_path, content)
