from fractions import Fraction

import pytest

from workbench.editing.spreadsheets.data_sheets import MapSheet, PointSheet
from workbench.editing.spreadsheets.sheets import EntrySheet, RowChange
from workbench.editing.spreadsheets.table_columns import TABLE_COLUMNS
from workbench.editing.spreadsheets.wording import in_authors_words
from workbench.editing.yaml_text.document import EditError, StudyText
from workbench.study.reader import read_draft

START = StudyText("format: 1\ntables:\n  t: {input: m, output: kg, points: [[1, 5], [2, 6]]}\n")
SHEET = MapSheet("t")


def block(text):
    return [line.split("|") for line in text.split(";")]


def pasted(text, document=START, sheet=None):
    return (sheet or PointSheet("t")).paste(document, {}, block(text), ["0", "1"], 0)


def table_in(document):
    return read_draft(document.text, None)[0].tables["t"]


@pytest.mark.parametrize(
    ("text", "units"),
    [
        ("|10|20;1|0.5|7;2||8", ["m", "", "kg"]),
        ("n [rpm] \\ Q (L/s)|10|20;1|0,5|7;2|#N/A|8", ["rpm", "L/s", "kg"]),
        ("|10 bar|20 bar;1 K|0.5%|7%;2 K|–|8%", ["K", "bar", "%"]),
        ("Pump 7;|Flow (L/s)|;Speed [rpm]|10|20||;1|0.5|7;2|-|8", ["rpm", "L/s", "kg"]),
        ("η|20|10;2|8;1|7|0.5", ["m", "", "kg"]),
    ],
)
def test_a_block_as_sheets_hold_it_becomes_the_same_map(text, units):
    table = table_in(pasted(text))
    assert [axis.knots for axis in table.axes] == [(1, 2), (10, 20)]
    assert table.cells == (Fraction("0.5"), 7, None, 8)
    assert [unit.text for unit in (table.rows.unit, table.columns.unit, table.output_unit)] == units


def test_a_block_without_headings_is_not_taken_for_a_map():
    with pytest.raises(EditError, match="no number in the corner"):
        pasted("1|2|3;4|5|6;7|8|9")


def test_rows_and_columns_are_added_in_order_and_removed():
    document = pasted("|10|20;1|1|2;3|5|6")
    document = SHEET.write(document, {}, [RowChange(None, {0: "2", 1: "3"}), RowChange("0", {3: "15"})])
    assert table_in(document).lines == [(1, None, 2), (3, None, None), (5, None, 6)]
    document = SHEET.write(SHEET.remove(document, {"2"}), {}, [RowChange("0", {2: ""})])
    assert table_in(document).lines == [(1, 2), (5, 6)]


def test_a_block_of_values_overwrites_cells_and_headed_pairs_make_a_table_again():
    document = SHEET.paste(pasted("|10|20;1|1|2;3|5|6"), {}, block("|9;7|8"), ["1", "2"], 1)
    assert table_in(document).lines == [(None, 9), (7, 8)]
    assert table_in(pasted("x [s]|y [N];0|1;2|3", document, SHEET)).points == ((0, 1), (2, 3))


@pytest.mark.parametrize(("row", "column", "text"), [("2", 1, "five"), ("0", 2, "10"), ("1", 0, "")])
def test_a_fault_is_shown_at_its_cell(row, column, text):
    document = SHEET.write(pasted("|10|20;1|1|2;3|5|6"), {}, [RowChange(row, {column: text})])
    fault = next(fault for fault in read_draft(document.text, None)[1] if fault.section == "tables")
    found = SHEET.locate(in_authors_words(fault), SHEET.rows(document, {}))
    assert found == (row, "1" if text == "10" else str(column))


def test_a_second_input_makes_the_points_a_map_s_first_column():
    document = EntrySheet("tables", lambda _: TABLE_COLUMNS).write(START, {}, [RowChange("t", {2: "s", 4: "below"})])
    document = SHEET.write(document, {}, [RowChange("0", {1: "0", 2: "9"})])
    table = table_in(document)
    assert table.lines == [(5, None), (6, None)] and table.columns.unit.text == "s" and table.rows.lookup == "below"
