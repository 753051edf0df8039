import math

import pytest
from openpyxl.worksheet.table import Table

from tests.importers.workbooks.books import Translated, at, patch, roles, write_book
from workbench.importers.workbooks import xlsx
from workbench.importers.workbooks.api import NegotiableCell, RequiredCell, WorkbookError, read_workbook
from workbench.study.doubts import doubts_of


@pytest.fixture
def path(tmp_path):
    return tmp_path / "book.xlsx"


@pytest.mark.parametrize(
    ("formula", "x", "expected"),
    [
        ("=-A1^2", 3, 9),
        ("=A1^3^2", 2, 64),
        ("=LOG(A1)", 100, 2),
        ("=ATAN2(A1,0)", -1, math.pi),
        ("=A1%*50%", 4, 0.02),
        ("=A1^(1/3)", -8, -2),
        ("=A1^0", 0, None),
        ('=CONVERT(A1,"psi","Pa")', 1, 6894.757293168361),
        ("=SUM(A1,B1:B4)", 1, 3),
        ("=A1+B1+B3+B4", 1, 7),
        ("=IF(A1>0,A1+B2,0)", 1, None),
        ('=IF(B2="STEEL",A1,0)', 5, 5),
        ("=IF(OR(A1=0,1/A1>1),1,2)", 0, None),
        ("=IF(AND(A1<>0,1/A1>1),1,2)", 0, None),
        ("=IF(A1*1E9=3000000001,1,2)", 3, 2),
        ("=INT(B5*A1)", 3, 1),
        ("=IF(B4,A1,Macro(A1)+#REF!)", 4, 4),
        ("=A1*A1:A9", 3, 9),
        ("=SUM((A1,B5:B5,A1))", 1, 7 / 3),
        ("=VLOOKUP(A1,{1,10;5,50;3,30;7,70},2)", 4, 10),
        ('=IF("Fails by "&A1="OK",1,2)', 3, 2),
        ('=IF(LEFT("OK: "&TEXT(A1,"0%"),2)="ok",1,2)', 3, 1),
        ('=IFERROR(SEARCH("fail",IF(A1>2,"It fails by "&A1,"OK "&A1)),0)', 3, 4),
        ('=IFERROR(SEARCH("fail",IF(A1>2,"It fails by "&A1,"OK "&A1)),0)', 1, 0),
        ("=IFNA(1/(A1-1)+MATCH(A1,{2,3},0),9)", 1, None),
    ],
)
def test_excels_own_rules_are_kept(path, formula, x, expected):
    cells = {"A1": 2, "B1": "4", "B2": "steel", "B3": 1, "B4": True, "B5": "=1/3", "C1": formula}
    write_book(path, cells | ({"B3": 2} if "B1:B4" in formula else {}))
    value = Translated(path, roles({"A1": (-9, 100)}, ["C1"])).values({"A1": x}).get(at("C1"))
    assert value == (None if expected is None else pytest.approx(expected, rel=1e-12))


def test_only_live_cells_are_translated_and_the_rest_keep_their_values_whatever_they_call(path):
    cells = {"A1": 2, "A2": 5, "A3": 7, "B1": "=Macro(A2)+[1]Other!A1", "B2": "=A1*B1+A2*A3", "B3": "=A1*9"}
    write_book(path, cells, stored={"B1": 10, "B2": 55, "B3": 18})
    translated = Translated(path, roles({"A1": (1, 4)}, ["B2"]))
    assert [(str(each.cell), each.value, each.excel) for each in translated.translation.compared] == [("S!B2", 55, 55)]
    assert translated.values({"A1": 3})[at("B2")] == 65
    # A2 also feeds the kept value, so it must not be a parameter that could be set here.
    assert [translated.study.remarks["parameters", name].cell for name in translated.study.parameters] == ["S!A3"]
    assert doubts_of(translated.study) == ()


def test_an_overall_check_counts_messages_that_hold_numbers(path):
    cells = {"A1": 2, "B1": '=IF(A1<=3,"OK at "&A1,"FAILS by "&TEXT(A1/3-1,"0%"))', "B2": '=IF(A1<1,"NG","OK")'}
    cells |= {"C1": '=IF(COUNTIF(B1:B2,"NG")+COUNTIF(B1:B2,"fail*")+COUNTIF(B1:B2,"*by*")=0,"PASS","FAIL")'}
    translated = Translated(write_book(path, cells), roles({"A1": (0, 9)}, {"C1": RequiredCell()}))
    assert [translated.passes({"A1": x}) for x in (0.5, 2, 4)] == [False, True, False]


def test_a_pass_whose_message_is_an_error_is_none(path):
    write_book(path, {"A1": 2, "B1": '=IF(A1<3,"OK, margin "&TEXT(SQRT(A1),"0.0"),"NG")'})
    translated = Translated(path, roles({"A1": (-9, 9)}, {"B1": RequiredCell()}))
    assert [translated.passes({"A1": x}) for x in (-1, 2, 4)] == [False, True, False]


def test_a_message_that_repeats_the_checked_value_leaves_a_plain_limit(path):
    write_book(path, {"A1": 2, "A2": "=1/A1", "B1": '=IF(A2<3,"OK, margin "&TEXT(3-A2,"0.0"),"NG")'})
    (check,) = Translated(path, roles({"A1": (-9, 9)}, {"B1": RequiredCell()})).study.constraints.values()
    assert check.assertion == "S_A2 < 3"


def test_a_check_that_shows_yes_or_no_is_asked_about(path):
    write_book(path, {"A1": 2, "B1": '=IF(A1<3,"Yes","No")'})
    with pytest.raises(WorkbookError, match="which of its texts is a pass: 'Yes' or 'No'"):
        Translated(path, roles({"A1": (0, 9)}, {"B1": RequiredCell()}))


def test_entries_carry_their_labels(path):
    rows = [("Dead load", "gk", "=", 12, "kN"), ("Moment", None, None, "=D1*B5*C5", None, '=IF(D2<9,"OK","NG")')]
    rows += [(), (None, "Inner", "Outer"), ("Factor", 1, 2)]
    cells = {f"{column}{n}": v for n, row in enumerate(rows, 1) for column, v in zip("ABCDEF", row, strict=False)}
    write_book(path, cells, stored={"D2": 24, "F2": "NG"})
    translated = Translated(path, roles({"D1": (0, 20)}, {"F2": RequiredCell()}))
    assert {remark.cell: remark.label for remark in translated.study.remarks.values()} == {
        "S!D1": "Dead load gk (kN)",
        "S!D2": "Moment",
        "S!F2": "Moment",
        "S!B5": "Factor inner",
        "S!C5": "Factor outer",
    }


def test_running_totals_share_their_first_rows(path):
    def size(rows):
        cells = {"A1": 2, "A2": f"=MAX(D1:D{rows})"} | {f"D{r}": f"=SUM(B$1:C{r})" for r in range(1, rows + 1)}
        cells |= {f"B{r}": f"=A1*{r}" for r in range(12, rows + 1)} | {"C20": "note", "C40": '=IF(A1>2,5,"")', "C48": 7}
        translated = Translated(write_book(path, cells), roles({"A1": (1, 4)}, ["A2"]))
        values = translated.values({"A1": 3})
        for r in range(12, rows + 1):
            assert values[at(f"D{r}")] == 3 * sum(range(12, r + 1)) + 5 * (r >= 40) + 7 * (r >= 48)
        return len(translated.translation.text)

    assert size(200) < 2.2 * size(100)


def test_a_formula_that_is_too_long_for_the_study_is_split(path):
    name = "_".join(["a_long_name"] * 20)
    cells = {"A1": 2, "A2": "=SUMSQ(B1:B1000)"} | {f"B{row}": "=A1" for row in range(1, 1001)}
    names = {f"{name}_{row}": f"S!$B${row}" for row in range(1, 1001)}
    translated = Translated(write_book(path, cells, names), roles({"A1": (1, 4)}, ["A2"]))
    assert translated.values({"A1": 3})[at("A2")] == 9000


def test_a_negotiable_input_is_live(path):
    write_book(path, {"A1": 2, "A2": 5, "B1": "=A2*2", "B2": "=A1*B1"})
    study = Translated(path, roles({"A1": (1, 4)}, ["B2"], negotiable={at("A2"): NegotiableCell(1, 9, "Ann")})).study
    assert (study.derived["S_B1"].formula, study.parameters["S_A2"].owner) == ("S_A2 * 2", "Ann")


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("=Macro(A1)", "calls MACRO"),
        ('=IF("M"&A1="M12",1,2)', "text that holds a live number"),
        ('=IF(TEXT(A1,"""up"";""down""")="up",1,2)', "text that holds a live number"),
        ('=INDIRECT("A"&A1)', "calls INDIRECT"),
        ("=A1*[1]Other!A1", "another file"),
        ("=BESSELJ(A1,1)", "calls BESSELJ"),
        ("=A1*RAND()", "calls RAND"),
    ],
)
def test_a_live_cell_that_cannot_be_translated_is_named_and_may_be_frozen(path, formula, cause):
    write_book(path, {"A1": 1, "B1": formula, "B2": "=B1+A1"}, stored={"B1": 1, "B2": 2})
    with pytest.raises(WorkbookError, match=f"S!B1: .*{cause}.*freeze") as raised:
        Translated(path, roles({"A1": (1, 4)}, ["B2"]))
    assert [(problem.kind, problem.cell) for problem in raised.value.problems] == [("untranslatable", at("B1"))]
    frozen = Translated(path, roles({"A1": (1, 4)}, ["B2"], frozen=frozenset({at("B1")})))
    assert frozen.values({"A1": 3})[at("B2")] == 4
    assert ["frozen" in doubt.text for doubt in doubts_of(frozen.study)] == [True]


def test_a_reference_that_is_not_spelt_out_still_follows_a_varied_cell(path):
    cells = {"A1": 1, "A2": 5, "B1": '=INDIRECT("A1")*2', "B2": "=OFFSET(A2,-1,0)+B1", "B3": "=Macro(OFFSET(A1,1,0))"}
    write_book(path, cells | {"B4": "=B2+B3"}, stored={"B1": 2, "B2": 3, "B3": 100, "B4": 103})
    assert Translated(path, roles({"A1": (1, 4)}, ["B4"])).values({"A1": 3})[at("B4")] == 109


def test_a_disagreement_names_the_cell_at_fault_and_not_those_that_it_feeds(path):
    write_book(path, {"A1": 2, "B1": "=A1*3", "B2": "=B1+1"}, stored={"B1": 6.00001, "B2": 7.00001})
    with pytest.raises(
        WorkbookError, match=r"S!B1: Translated, it gives 6, but the workbook stores 6\.00001"
    ) as raised:
        Translated(path, roles({"A1": (1, 4)}, ["B2"]))
    assert len(raised.value.problems) == 1


def test_excels_rounding_errors_are_no_disagreement(path):
    cells = {"A1": 90, "B1": "=LOG10(COS(RADIANS(A1)))", "B3": "=TAN(RADIANS(A1))", "B2": "=A1/900+0.2-0.3+1E-30"}
    write_book(path, cells, stored={"B3": 1.633e16, "B1": math.log10(math.cos(math.pi / 2)), "B2": 0.1 + 0.2 - 0.3})
    assert "rounding errors" in Translated(path, roles({"A1": (1, 90)}, ["B1", "B2", "B3"])).translation.remarks[0]


def test_a_workbook_without_values_says_that_nothing_was_compared(path):
    write_book(path, {"A1": 2, "B1": "=A1*3"})
    assert "nothing could be compared" in Translated(path, roles({"A1": (1, 4)}, ["B1"])).translation.remarks[-1]


def test_shared_formulas_and_table_references_are_followed(path):
    cells = {"A1": "Mass [kg]", "B1": "Arm", "C1": "Moment", "A2": 1, "B2": 2, "A3": 3, "B3": 4, "E1": 10}
    cells |= dict.fromkeys(["C2", "C3"], "=Loads[[#This Row],[Mass '[kg']]]*Loads[[#This Row],[Arm]]")
    cells |= {"D2": "=C2*$E$1", "D3": "=0", "F1": "=SUM(Loads[Moment])+D3+ROWS(Loads[#All])"}
    write_book(path, cells, prepare=lambda book: book.active.add_table(Table(displayName="Loads", ref="A1:C3")))
    patch(path, r"<f>(C2\*\$E\$1)</f>", r'<f t="shared" ref="D2:D3" si="0">\1</f>')
    patch(path, "<f>0</f>", '<f t="shared" si="0"/>')
    assert read_workbook(path).cell(at("D3")).formula == "=C3*$E$1"
    assert Translated(path, roles({"A3": (1, 9)}, ["F1"])).values({"A3": 5})[at("F1")] == 2 + 20 + 200 + 3


def test_interpolation_by_forecast_becomes_a_table(path):
    cells = {"A1": 1, "B1": "=FORECAST(A1,OFFSET(E1,MATCH(A1,D1:D4)-1,0,2),OFFSET(D1,MATCH(A1,D1:D4)-1,0,2))"}
    for row, (x, y) in enumerate([(0, 0), (2, 10), (4, 14), (8, 6)], 1):
        cells |= {f"D{row}": x, f"E{row}": y}
    translated = Translated(write_book(path, cells), roles({"A1": (-1, 9)}, ["B1"]))
    assert [len(table.points) for table in translated.study.tables.values()] == [4]
    assert [translated.values({"A1": x}).get(at("B1")) for x in (-1, 3, 7, 8)] == [None, 12, 8, None]


def test_long_chains_and_deep_formulas_are_translated(path):
    cells = {
        "A1": 1,
        "B1": '=IF(A1>1,A1,"")',
        "C1": "=" + "".join(f"IF(A1<{k},{k}," for k in range(60)) + "0" + ")" * 60,
    }
    cells |= {f"A{row}": f"=A{row - 1}+1" for row in range(2, 1501)}
    cells |= {f"B{row}": f'=IF(A{row}>{row},B{row - 1},IF(A1<0,"low",B{row - 1}))' for row in range(2, 41)}
    values = Translated(write_book(path, cells), roles({"A1": (0, 99)}, ["A1500", "B40", "C1"])).values({"A1": 50.5})
    assert [values[at(cell)] for cell in ("A1500", "B40", "C1")] == [1549.5, 50.5, 51]


def test_names_come_from_defined_names_then_labels_then_addresses(path):
    odd = "It's a: {sheet} #1".replace(":", "")
    labels = ["σ allow. (MPa)", "min", "2nd moment", 'if: "x"\n#', "Load", "Load", None]
    cells = {f"'{odd}'!A{row}": label for row, label in enumerate(labels, 1) if label}
    cells |= {f"'{odd}'!B{row}": row for row in range(1, 7)} | {f"'{odd}'!F20": 7, f"'{odd}'!C5": "kN"}
    quoted = odd.replace("'", "''")
    write_book(path, cells | {"A1": f"=SUM('{quoted}'!B:F)"}, {"Span.L": f"'{quoted}'!$B$6"})
    translated = Translated(path, roles({f"{odd}!B5": (1, 9)}, ["A1"]))
    expected = {"σ_allow", "min_B2", "n2nd_moment", "if_x", "load", "Span_L", "its_a_sheet_1_F20", "S_A1"}
    assert set(translated.names.values()) == expected
    assert translated.study.remarks["variables", "load"].label == "Load (kN)"
    assert translated.values({f"{odd}!B5": 9})[at("A1")] == 32


@pytest.mark.parametrize(
    ("formula", "passing"),
    [
        ('=IF(A1>2,"NOT OK","OK")', [0, 1, 2]),
        ('=IF(AND(A1>0,6/A1>2),"✓","✗ by "&TEXT(A1,"0"))', [1, 2]),
        ('=IF(A1<1,"NO LINK",IF(A1<3,"MARGINAL","LINK CLOSES"))', [3, 4]),
        ('=IF(OR(A1=0,1/A1<0.4),"Pass","Fail")', [3, 4]),
        ('=IF(COUNTIF(B1:B2,"FAIL")=0,"PASS","FAIL")', [2, 3]),
        ('=IF(A1>1,"Limit exceeded","")', [0, 1]),
        ("=NOT(A1>=3)", [0, 1, 2]),
    ],
)
def test_a_check_passes_just_where_the_workbook_shows_a_pass(path, formula, passing):
    write_book(path, {"A1": 1, "B1": '=IF(A1>1,"PASS","FAIL")', "B2": '=IF(A1<4,"PASS","FAIL")', "C1": formula})
    translated = Translated(path, roles({"A1": (0, 4)}, {"C1": RequiredCell()}))
    assert [x for x in range(5) if translated.passes({"A1": x})] == passing


def test_a_checks_own_word_is_no_label(path):
    write_book(path, {"A1": "Head", "B1": '=IF(D1<C1,"OK","NG")', "C1": 3}, stored={"B1": "OK"})
    assert read_workbook(path).label(at("C1")) == "Head"


def test_a_chosen_number_may_be_part_of_a_key(path):
    write_book(path, {"A1": 8, "B1": '=VLOOKUP("M"&A1,{"M8",36.6;"M10",58},2,0)*A1'})
    assert Translated(path, roles({"A1": [8.0, 10.0]}, ["B1"])).values({"A1": 10})[at("B1")] == 580


def test_choices_may_leave_out_the_present_one(path):
    write_book(path, {"A1": "a", "B1": '=VLOOKUP(A1,{"a",1;"b",2;"c",3},2,0)'}, stored={"B1": 1})
    assert Translated(path, roles({"A1": ["b", "c"]}, ["B1"])).values({"A1": "c"})[at("B1")] == 3


def test_a_circular_reference_becomes_an_unknown_if_iteration_is_on(path):
    cells = {"A1": 10, "B1": "=A1+B2", "B2": "=IF(B1=0,1,0.5*B1)", "B3": "=B1*2"}
    stored = {"B1": 19.9995, "B2": 9.99975, "B3": 39.999}
    with pytest.raises(WorkbookError, match=r"S!B\d: It depends on itself.*Enable iterative"):
        Translated(write_book(path, cells, stored=stored), roles({"A1": (1, 40)}, ["B3"]))
    write_book(path, cells, stored=stored, prepare=lambda book: setattr(book.calculation, "iterate", True))
    translated = Translated(path, roles({"A1": (1, 40)}, ["B3"]))
    assert len(translated.study.unknowns) == 1
    assert translated.values({"A1": 7})[at("B3")] == pytest.approx(28, rel=1e-12)
    ranged = Translated(path, roles({"A1": (1, 40), "B1": (2, 90)}, ["B3"])).study.unknowns
    assert [(each.low, each.high) for each in ranged.values()] == [(2, 90)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\xd0\xcf\x11\xe0" + bytes(600), r"old \.xls format.*save a copy"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted.*remove its password"),
        (b"PK\x03\x04 cut short", "damaged"),
    ],
)
def test_a_file_that_cannot_be_read_gets_its_cause_and_remedy(path, content, message):
    path.write_bytes(content)
    with pytest.raises(WorkbookError, match=message):
        read_workbook(path)


def test_a_workbook_past_the_limit_is_refused(path, monkeypatch):
    monkeypatch.setattr(xlsx, "MAX_CELLS", 2)
    with pytest.raises(WorkbookError, match="past the limit of 2 filled cells"):
        read_workbook(write_book(path, {"A1": 1, "A2": 2, "A3": 3}))
