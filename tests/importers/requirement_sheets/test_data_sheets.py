"""The habits of data sheets and older drawings, each with the value that its author meant."""

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from tests.importers.sheet_files.test_reqif_files import reqif, texts
from tests.importers.sheets import assertions, book, imported, said, styled
from workbench.importers.cell_text.label_units import split_label
from workbench.study.errors import StudyError


def symbol(text):
    return TextBlock(InlineFont(rFont="Symbol"), text)


def catalogue(folder, text):
    (entry,) = imported(folder, text, kind="catalogue").sections["catalogues"].values()
    return entry


@pytest.mark.parametrize(
    ("limit", "unit", "assertion"),
    [
        (CellRichText([symbol("£"), " 5 ", symbol("m"), "m"]), None, "gap <= 5 [µm]"),
        (CellRichText([symbol("³"), " 5"]), CellRichText(["k", symbol("\uf057")]), "gap >= 5 [kΩ]"),
        (styled("~≤ 8", " → ≤ 9"), "mm", "gap <= 9 [mm]"),
        ("≤ ±0.5", "mm", "-0.5 [mm] <= gap <= 0.5 [mm]"),
        ("±0.5 max", "mm", "-0.5 [mm] <= gap <= 0.5 [mm]"),
        ("[3, 7]", "bar", "3 [bar] <= gap <= 7 [bar]"),
        ("20 Hz to 20k", "Hz", "20 [Hz] <= gap <= 20 [kHz]"),
        ("≥ 10M", "Ω", "gap >= 10 [MΩ]"),
        ("≤ 5万", "元", "gap <= 5 [万元]"),
    ],
    ids=range(9),
)
def test_a_limit_is_read_as_it_shows(tmp_path, limit, unit, assertion):
    assert assertions(imported(tmp_path, book(["ID", "Name", "Limit", "Unit"], ["A", "gap", limit, unit]))) == {
        "A": assertion
    }


@pytest.mark.parametrize("limit", ["40 typ", "<3 or >7"])
def test_what_is_no_plain_limit_is_listed_and_stops_nothing(tmp_path, limit):
    result = imported(tmp_path, f"ID,Name,Limit,Unit\nA,gap,{limit},mm\nB,bore,<2,mm\n")
    assert list(assertions(result)) == ["B"] and "A stays unchecked" in said(result)


def test_a_limit_across_min_and_max_goes_the_way_that_it_says(tmp_path):
    workbook = book(["ID", "Name", "Min", "Max", "Unit"], ["A", "loss", "≤ 5", None, "W"])
    workbook.active.merge_cells("C2:D2")
    assert assertions(imported(tmp_path, workbook)) == {"A": "loss <= 5 [W]"}


def test_styles_of_word_processors_raise_text_and_change_its_letters(tmp_path):
    written = (
        '10<x:span style="vertical-align:30%;font-size:60%">5</x:span> Pa',
        '10<x:span style="position:relative;top:-3.0pt">5</x:span> Pa',
        '5 <x:span style="font-family:Symbol">m</x:span>m',
        '<x:p style="margin-top:4pt;top:2pt">10 <x:span style="vertical-align:0;margin-bottom:3pt">5</x:span></x:p>',
    )
    result = imported(tmp_path, reqif(*({"ReqIF.Text": each} for each in written)), name="a.reqif")
    assert list(texts(result).values()) == ["10^5 Pa", "10^5 Pa", "5 µm", "10 5"]


def test_a_unit_may_trail_a_label(tmp_path):
    sheet = 'ID,Name,Max\nA,Force / kN,2\nB,"Mass, kg",3\nC,Length in mm,4\nD,Cure time (min),5\nE,"Width, m",6\n'
    assert list(assertions(imported(tmp_path, sheet)).values()) == [
        *("Force <= 2 [kN]", "Mass <= 3 [kg]", "Length <= 4 [mm]", "Cure_time <= 5 [min]", "Width <= 6 [m]")
    ]
    entry = catalogue(tmp_path, '型号,重量/kg,转速/(r/min),"Power, kW"\nY90,20,1400,1.5\nY100,30,1420,2.2\n')
    assert entry["units"] == {"重量": "kg", "转速": "r/min", "Power": "kW"}


@pytest.mark.parametrize("label", ["Price/kg", "Mass/m", "Mass, m", "Height, h", "L/d", "Flow, min", "单价/kg"])
def test_a_symbol_or_a_divisor_is_no_unit(label):
    assert split_label(label) == (label, "")


def test_the_statistics_below_a_catalogue_are_no_items(tmp_path):
    parts = "Model,Mass (kg)\nMini,1\nMidi,3\n"
    assert list(catalogue(tmp_path, parts + "Average,2\nMin,1\nMax,3\nSum,4\n")["items"]) == ["Mini", "Midi"]
    assert list(catalogue(tmp_path, parts + "Max,5\n")["items"]) == ["Mini", "Midi", "Max"]


def test_one_name_under_two_conditions_stays_a_doubt(tmp_path):
    sheet = "ID,Parameter,Test conditions,Min,Max,Unit\nA,Output,high,2.4,,V\nB,Output,low,,0.4,V\n"
    first, second = imported(tmp_path, sheet).sections["constraints"].values()
    assert not first["doubt"] and "for 'low' here and for 'high' in row 2" in second["doubt"]


@pytest.mark.parametrize(
    ("text", "encoding"), [("编号,名称,上限\n1,转速,9\n", "gbk"), ("ID,Name,Max,Unit\n1,gap,9,μm\n", "shift_jis")]
)
def test_a_refusal_names_the_encoding_that_was_assumed(tmp_path, text, encoding):
    with pytest.raises(StudyError, match="Windows-1252 was assumed"):
        imported(tmp_path, text.encode(encoding))
    assert "<= 9" in assertions(imported(tmp_path, text.encode(encoding), encoding=encoding))["1"]


@pytest.mark.parametrize(
    ("heading", "cell", "unit", "number"),
    [
        ("J (×10⁻⁴ kg·m²)", "2.5", "kg·m²", "0.00025"),
        ("J (10^-4 kg·m²)", "2.5", "kg·m²", "0.00025"),
        ("J\n,10³ mm⁴", "2.5", "mm⁴", "2500"),
        ("J (×1000 N)", "2.5", "N", "2500"),
        ("J (x1000)", "2.5", "1", "2500"),
        ("J (ohm)", "4k7", "ohm", "4700"),
        ("J (rpm)", "3k", "rpm", "3000"),
    ],
    ids=range(7),
)
def test_a_multiple_is_applied_wherever_it_stands(tmp_path, heading, cell, unit, number):
    entry = catalogue(tmp_path, f"Model,{heading}\na,{cell}\nb,{cell}\n")
    assert (entry["units"], entry["items"]["a"]) == ({"J": unit}, {"J": number})


def test_a_factor_or_a_unit_that_could_be_read_in_two_ways_is_asked_about(tmp_path):
    with pytest.raises(StudyError, match="cell B1: Its 'x1000' could multiply"):
        catalogue(tmp_path, "Model,Load x1000 (N)\na,1\nb,2\n")
    with pytest.raises(StudyError, match="cell B2: Its 'thousands' could multiply"):
        imported(tmp_path, "ID,Name,Max,Unit\nA,Cost (thousands),2,EUR\n")
    with pytest.raises(StudyError, match="It says mm, and the row's name µm"):
        imported(tmp_path, "ID,Name,Max,Unit\nA,Gap (µm),2,mm\n")


def test_a_map_takes_its_units_without_remarks_and_refuses_a_factor(tmp_path):
    sheet = "Loss (W),,\nSpeed (rpm) \\ Torque ({}N*m),1,2\n1,3,4\n2,5,6\n"
    assert "no unit" not in said(imported(tmp_path, sheet.format(""), kind="table"))
    with pytest.raises(StudyError, match="cell A2: A map's headings take no factor"):
        imported(tmp_path, sheet.format("10³ "), kind="table")
