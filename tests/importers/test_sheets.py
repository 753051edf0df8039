import csv
import io
import json
from fractions import Fraction

import openpyxl
import pytest

import workbench
from workbench.cli import main
from workbench.study.reader import load

ROWS = [
    ["ID", "Name", "Text", "Min", "Max", "Unit"],
    ["R-1", "speed", "Fast, but not too fast", "80", "120", "km/h"],
    ["R-2", "braking", "=gentle", "", "2.5", "m/s^2"],
    ["R-3", "coolant", "", "-40", "85", "degC"],
    ["R-4", "", "It is blue; and round.", "", "", ""],
    ["1.10", "Film thickness", "", "0.25", "", "um"],
    ["NO", "torque", "", "", "1500", "N*m"],
]


def text_of(rows, delimiter=",", end="\n"):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter, lineterminator=end).writerows(rows)
    return stream.getvalue()


def workbook_of(rows, **formats):
    workbook, stream = openpyxl.Workbook(), io.BytesIO()
    workbook.active.append(["Read me first"])
    sheet = workbook.create_sheet("Limits")
    for row in rows:
        sheet.append(row)
    for address, number_format in formats.items():
        sheet[address].number_format = number_format
    workbook.save(stream)
    return stream.getvalue()


def swapped(pairs):
    return [[pairs.get(cell, cell) for cell in row] for row in ROWS]


@pytest.fixture
def imported(tmp_path, capsys):
    def imported(content, *flags, name="sheet.csv", target="-o"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        code = main(["import", str(tmp_path / name), target, str(tmp_path / "study.yaml"), "--force", *flags])
        output = capsys.readouterr()
        return code, output.out + output.err, tmp_path / "study.yaml"

    return imported


def meaning(path):
    study = load(path)
    ranges = {n: (v.low, v.high, v.unit.factor, v.unit.offset) for n, v in study.variables.items()}
    return (
        ranges,
        {n: (c.text, c.assertion.count("<"), study.variables_of(n)) for n, c in study.constraints.items()},
        list(study.unchecked),
    )


def test_rows_become_constraints_wide_variables_and_unchecked_requirements(imported):
    study = load(imported(text_of(ROWS))[2])
    assert list(study.constraints) == ["R-1", "R-2", "R-3", "1.10", "NO"]
    assert study.constraints["R-3"].assertion == "-40 [degC] <= coolant <= 85 [degC]"
    assert study.unchecked["R-4"].text == "It is blue; and round."
    coolant = study.variables["coolant"]
    assert (coolant.low, bool(coolant.review)) == (Fraction("-273.15"), True) and coolant.high > 800
    assert workbench.decide(study, 60).verdict == "feasible"


SYMBOLS = swapped({"m/s^2": "m/s²", "degC": "°C", "um": "µm", "N*m": "Nm"})
AS_SAVED = {
    "bom": text_of(ROWS).encode("utf-8-sig"),
    "utf-16 with tabs": text_of(SYMBOLS, "\t", "\r\n").encode("utf-16"),
    "windows-1252": text_of(SYMBOLS, end="\r\n").encode("cp1252"),
    "decimal commas": text_of(swapped({"2.5": "2,5", "0.25": "0,25", "1500": "1.500,0"}), ";"),
    "title and empty rows": text_of([["Pump, rev. B"], [], *ROWS[:3], [""] * 6, *ROWS[3:], []]),
    "other order and case": text_of([[c.upper() for c in ROWS[0][::-1]], *(row[::-1] for row in ROWS[1:])]),
    "signs and units in cells": text_of(swapped({"120": "≤ 120km/h", "80": "≥80", "-40": "−40 °C", "1500": "1 500"})),
    "declared separator": "sep=;\n" + text_of(ROWS, ";"),
    "xlsx": workbook_of([["Spec"], *swapped({"80": 80, "2.5": 2.5, "0.25": 0.1 + 0.15, "=gentle": "'=gentle"})]),
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_sheet_as_people_save_it_gives_the_clean_result(imported, form):
    clean = meaning(imported(text_of(ROWS))[2])
    code, output, path = imported(AS_SAVED[form])
    assert code == 0, output
    assert meaning(path) == clean


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (text_of(swapped({"1500": "1,500"})), ["E7", "1,500"]),
        (text_of(swapped({"1500": "1.500", "2.5": "2,5"}), ";"), ["E7", "1.500"]),
        (workbook_of(swapped({"120": "=60*2", "=gentle": ""})), ["E2", "calculated"]),
        (text_of(swapped({"80": "≤ 80", "85": "warm"})), ["D2", "E4"]),
        (text_of(swapped({"R-2": "R-1"})), ["A3", "row 2"]),
        (text_of(swapped({"braking": "speed"})), ["E3", "km/h"]),
        (text_of(ROWS).replace("2.5", "2,5"), ["G3", "beyond"]),
        (text_of(ROWS).replace("=gentle", '"gentle'), ["quote"]),
        (b"\x00\x01\x02", ["neither"]),
        ("a,b\n1,2\n", ["Min or Max"]),
    ],
    ids=range(10),
)
def test_an_ambiguous_or_faulty_cell_is_named_and_nothing_is_written(imported, content, words):
    code, output, path = imported(content)
    assert (code, path.exists()) == (2, False)
    assert all(word in output for word in words), output


def test_a_cell_shown_as_a_percentage_is_not_read_as_a_ratio(imported):
    path = imported(workbook_of([ROWS[0], ["R", "purity", "", 0.95, None, "%"]], D2="0%"))[2]
    assert load(path).constraints["R"].assertion == "purity >= 95 [%]"


def test_two_rows_on_one_name_can_conflict_and_what_is_skipped_is_listed(imported):
    _, output, path = imported("ID,Name,Min,Max,Unit,Status\nA,Mass,,12,kg,open\nB,mass,13000,TBD,g,\n,,,,,x\n")
    assert workbench.decide(load(path), 60).verdict == "paradox"
    assert all(word in output for word in ("Status", "TBD", "row 4"))


def test_an_existing_study_is_not_overwritten(tmp_path):
    (tmp_path / "s.csv").write_text(text_of(ROWS))
    (tmp_path / "s.yaml").write_text("# mine")
    assert main(["import", str(tmp_path / "s.csv"), "-o", str(tmp_path / "s.yaml")]) == 2
    assert (tmp_path / "s.yaml").read_text() == "# mine"


def test_tables_catalogues_and_designs_join_an_existing_study(imported):
    path = imported(text_of(ROWS[:3]))[2]
    imported("Fan curve\nSpeed;Noise\nm/s;dB\n4;38,5\n2;28\n", "--as", "table", name="fan curve.csv", target="--into")
    imported("Metal,Density (kg/m³),Note\nsteel,7850,cheap\nbrass,8.5 g/cm3,\n", "--as", "catalogue", target="--into")
    study = load(path)
    assert study.tables["fan_curve"].points == ((2, 28), (4, Fraction("38.5")))
    assert study.catalogues["sheet"].items == {"steel": {"Density": 7850}, "brass": {"Density": 8500}}
    code, output, _ = imported(
        "Option,speed [m/s],braking\nA,25,2\nB,40,2\n", "--as", "designs", "--json", target="--into"
    )
    assert (code, [design["passed"] for design in json.loads(output)["designs"]]) == (1, [True, False])


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_an_export_keeps_text_as_text_and_imports_again(imported, tmp_path, suffix):
    path, sheet = imported(text_of(ROWS))[2], tmp_path / f"out.{suffix}"
    clean = meaning(path)
    assert main(["export", str(path), "-o", str(sheet)]) == 0
    if suffix == "csv":
        assert ",'=gentle," in sheet.read_text(encoding="utf-8-sig")
    else:
        cell = openpyxl.load_workbook(sheet).active["C3"]
        assert (cell.value, cell.data_type) == ("=gentle", "s")
    assert meaning(imported(sheet.read_bytes())[2]) == clean
