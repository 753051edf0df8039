import pytest
from openpyxl.comments import Comment

from tests.importers.sheets import assertions, book, imported, said, strike, styled
from workbench.study.errors import StudyError

HEADINGS = ["ID", "Name", "Min", "Max", "Unit"]


@pytest.mark.parametrize(
    ("limit", "unit", "right", "remark"),
    [
        (styled("~12", "15"), "kg", "x <= 15 [kg]", "struck text, '12'"),
        (styled("10", "^6"), "cycles", "x <= 1000000 [cycles]", "a power"),
        (styled("2.5×10", "^−3"), "m", "x <= 0.0025 [m]", ""),
        (styled("85", "^1"), "kg", "x <= 85 [kg]", "footnote"),
        (styled("85", "^2)"), "kg", "x <= 85 [kg]", "footnote"),
        (styled("85 m", "^a"), None, "x <= 85 [m]", "footnote"),
        (styled("85 ", "^o", "C"), None, "x <= 85 [°C]", ""),
        (styled("25", "^+0.2", "_-0.1"), "mm", "24.9 [mm] <= x <= 25.2 [mm]", ""),
        (5, styled("m", "^2"), "x <= 5 [m²]", ""),
        (5, styled("~k", "g"), "x <= 5 [g]", "struck text, 'k'"),
        ((12000, "#,##0,"), "kN", "x <= 12 [kN]", "holds 12000"),
        ((12000, '0.0,"k"'), "N", "x <= 12000 [N]", ""),
        ((12000, '0.0, "kN"'), "N", "x <= 12 [kN]", "holds 12000"),
        ((500, '0 "g"'), "kg", "x <= 500 [g]", ""),
        ((5, "0.0_%"), "mm", "x <= 5 [mm]", ""),
        ((5, '0"%"'), None, "x <= 5 [%]", ""),
        ((0.955, "0%"), "%", "x <= 95.5 [%]", ""),
        ((1.25, '"≤ "0.000'), "mm", "x <= 1.25 [mm]", ""),
        ((-40, "0;(0)"), "degC", "x <= -40 [degC]", ""),
        ((0, '#,##0_);(#,##0);"-"'), "mm", "x <= 0 [mm]", ""),
        ((40, '"$"#,##0.00'), "USD", "x <= 40 [$]", ""),
        ((1e-7, "General"), "m", "x <= 1e-7 [m]", ""),
    ],
    ids=range(22),
)
def test_a_cell_is_read_as_it_is_shown(tmp_path, limit, unit, right, remark):
    result = imported(tmp_path, book(HEADINGS, [(7, '"R-"000'), "x", None, limit, unit]))
    assert assertions(result) == {"R-007": right}
    assert remark in said(result) and bool(remark) == bool(said(result))


def three_rows():
    workbook = book(HEADINGS, *([f"R{n}", "x", 1, 10 * n, "kg"] for n in (1, 2, 3)))
    return workbook, workbook.active


def test_what_is_struck_through_is_left_out_and_listed(tmp_path):
    workbook, sheet = three_rows()
    strike(*sheet[2], sheet["D3"])
    result = imported(tmp_path, workbook)
    assert assertions(result) == {"R2": "x >= 1 [kg]", "R3": "1 [kg] <= x <= 30 [kg]"}
    assert "row 2: 'R1' is struck" in said(result) and "cell D3: '20' is struck" in said(result)


def test_a_hidden_row_is_left_out_unless_it_is_only_folded_away(tmp_path):
    workbook, sheet = three_rows()
    sheet.row_dimensions[2].hidden = True
    sheet.row_dimensions.group(3, 3, hidden=True)
    result = imported(tmp_path, workbook)
    assert list(assertions(result)) == ["R2", "R3"]
    assert "row 2: it is hidden" in result.skipped[0] and "row 3: it is hidden by a filter or a group" in said(result)
    sheet.auto_filter.ref = "A1:E4"
    sheet.auto_filter.add_filter_column(0, ["R3"])
    assert list(assertions(imported(tmp_path, workbook))) == ["R1", "R2", "R3"]


def test_a_hidden_sheet_or_column_gives_way_to_one_on_show(tmp_path):
    workbook, old = three_rows()
    new = workbook.create_sheet("New")
    for row in (["ID", "Name", "Max", "Max"], ["N", "x", 1, 2]):
        new.append(row)
    old.sheet_state, new.column_dimensions["C"].hidden, workbook.active = "hidden", True, 1
    result = imported(tmp_path, workbook)
    assert assertions(result) == {"N": "x <= 2"}
    assert "column C (Max): it is hidden" in said(result) and "sheet 'Sheet': it is hidden" in said(result)
    assert "is hidden" in imported(tmp_path, workbook, sheet="Sheet").notes[0]


def test_merged_cells_belong_to_each_row_and_cannot_be_both_limits(tmp_path):
    workbook, sheet = three_rows()
    sheet.merge_cells("A2:A3")
    sheet["D4"].comment = Comment("Ask Ann", "Bo")
    result = imported(tmp_path, workbook)
    assert list(assertions(result)) == ["R1", "R1_2", "R3"] and "D4: its comment is not read" in said(result)
    sheet.merge_cells("C4:D4")
    with pytest.raises(StudyError, match=r"C4.*both Min and Max"):
        imported(tmp_path, workbook)
