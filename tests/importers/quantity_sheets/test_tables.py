import pytest

from tests.importers.sheets import imported, said
from workbench.importers.sources import guessed_columns, likely_content, open_foreign

PLAIN = "Speed (m/s),Noise (dB)\n2,28\n4,38.5\n"
WRITTEN = {
    "a first row of n/a": (PLAIN.replace("2,28", "n/a,n/a\n2,28"), "A2"),
    "a gap": (PLAIN + "6,-\n", "B4"),
    "a note": (PLAIN + "Measured at 1 m\n", "row 4"),
    "an average": (PLAIN + "Average,33.25\n", "row 4"),
    "numbered rows": ("No.,Speed (m/s),Noise (dB)\n1,2,28\n2,4,38.5\n", "column A"),
    "along its rows": ("Fan\nSpeed (m/s),2,4\nNoise (dB),28,38.5\n", "row 1: above"),
    "along its rows, with units": ("Speed,m/s,2,4\nNoise,dB,28,38.5\n", "Each row"),
}


@pytest.mark.parametrize("form", WRITTEN)
def test_a_table_as_people_write_it_gives_the_clean_points_and_lists_the_rest(tmp_path, form):
    result = imported(tmp_path, WRITTEN[form][0], kind="table")
    entry = result.sections["tables"]["sheet"]
    assert (entry["input"], entry["output"], entry["points"]) == ("m/s", "dB", [["2", "28"], ["4", "38.5"]])
    assert WRITTEN[form][1] in said(result)


@pytest.mark.parametrize(
    "content",
    [
        "Efficiency (%)\nSpeed (rpm) \\ Torque (N*m),20,10\n2000,-,85\n1000,82,80\n",
        ",10 N*m,20 N*m\n1000 rpm,80 %,82 %\n2000 rpm,85 %,\n",
    ],
    ids=range(2),
)
def test_numbers_along_the_top_and_down_the_side_make_a_map(tmp_path, content):
    assert imported(tmp_path, content, kind="table").sections["tables"]["sheet"] == {
        "inputs": ["rpm", "N*m"],
        "output": "%",
        "rows": ["1000", "2000"],
        "columns": ["10", "20"],
        "values": [["80", "82"], ["85", "-"]],
    }


@pytest.mark.parametrize(
    ("content", "kind", "roles"),
    [
        (PLAIN, "table", {"Input": 0, "Output": 1}),
        ("Speed (m/s),2,4\nNoise (dB),28,38.5\n", "table", {}),
        ("Mass (kg),Part,Description\n6,S1,Light\n8,S2,Heavy\n", "catalogue", {"Name": 1}),
        ("Name,Nominal,Tolerance\nbore,25,0.1\n", "requirements", {"Name": 0, "Nominal": 1, "Tolerance": 2}),
    ],
    ids=range(4),
)
def test_a_preview_starts_from_what_an_import_would_choose(tmp_path, content, kind, roles):
    (tmp_path / "sheet.csv").write_text(content)
    grid = open_foreign(tmp_path / "sheet.csv").grid()
    assert (likely_content(grid, None), guessed_columns(grid, kind)) == (kind, (0, roles))
