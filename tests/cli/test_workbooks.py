import json
import shutil
import zipfile

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference

from tests.importers.workbooks.books import needs_libreoffice, recalculate, write_book
from workbench.cli import main
from workbench.locations import BUNDLED_STUDIES

VARIED = [f"--vary=Sizing!{each}" for each in ("B9=12..24", "B10=6..12:integer", "B11", "B12=choice", "B13=choice")]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    shutil.copy(BUNDLED_STUDIES / "workbooks/drone.xlsx", tmp_path)
    monkeypatch.chdir(tmp_path)

    def run(*words, code=0):
        capsys.readouterr()
        assert main([*words, "--json"] if code != 2 else list(words)) == code, capsys.readouterr()
        output = capsys.readouterr()
        return output.err if code == 2 else json.loads(output.out)

    return run


@needs_libreoffice
def test_the_copy_with_a_design_passes_every_check_in_libreoffice_and_keeps_its_chart(run, tmp_path):
    book, chart = openpyxl.load_workbook("drone.xlsx"), BarChart()
    chart.add_data(Reference(book["Sizing"], min_col=2, min_row=34, max_row=37))
    book["Sizing"].add_chart(chart)
    book.save("drone.xlsx")
    original = (tmp_path / "drone.xlsx").read_bytes()
    names = run("import", "drone.xlsx", "--as", "model", "-o", "drone.yaml", *VARIED)["names"]
    assert run("write-back", "drone.yaml", "-o", "copy.xlsx", code=1) == {"verdict": "paradox", "cells": {}}
    cells = run("write-back", "drone.yaml", "-o", "copy.xlsx", "--set", f"{names['Sizing!D55']}=36")["cells"]
    (saved,) = recalculate([tmp_path / "copy.xlsx"], tmp_path / "saved")
    sheet = openpyxl.load_workbook(saved, data_only=True)["Sizing"]
    assert (cells["Sizing!D55"], [sheet[f"E{row}"].value for row in range(55, 61)]) == (36, ["PASS"] * 6)
    with zipfile.ZipFile(tmp_path / "copy.xlsx") as copy, zipfile.ZipFile(tmp_path / "drone.xlsx") as book:
        assert copy.read("xl/charts/chart1.xml") == book.read("xl/charts/chart1.xml")
    assert (tmp_path / "drone.xlsx").read_bytes() == original


def test_flags_name_cells_as_excel_does_and_an_update_keeps_their_roles(run, tmp_path):
    def save(row, formula):
        cells = {f"a<=b's!A{row}": "Width", f"a<=b's!B{row}": -2, f"a<=b's!B{row + 1}": formula, "A1": "=Macro()"}
        write_book(tmp_path / "b.xlsx", cells, stored={"A1": 1})

    save(1, "=B1^2")
    flags = ["--vary='a<=b''s'!$B$1=-4..-1e-05", "--require=a<=b's!B2>=2", "--require='A<=B''S'!b2<9"]
    names = run("import", "b.xlsx", "--as", "model", "-o", "b.yaml", *flags, "--minimise", "a<=b's!B2")["names"]
    assert [run("check", "b.yaml", f"--set=width={x}", code=code)["passed"] for x, code in ((-2, 0), (-3, 1))] == [1, 0]
    save(3, "=B3^4")
    assert "has changed" in run("write-back", "b.yaml", "-o", "copy.xlsx", code=2)
    assert run("import", "b.xlsx", "--as", "model", "--into", "b.yaml")["names"]["a<=b's!B4"] == names["a<=b's!B2"]
    assert run("check", "b.yaml", "--set=width=-2", code=1)["values"][names["a<=b's!B2"]] == 16


def test_a_decision_stays_in_force_after_rows_are_inserted(run, tmp_path):
    def save(row):
        cells = {f"A{row}": "Depth", f"B{row}": 2, f"A{row + 1}": "Mass", f"B{row + 1}": f"=B{row}*3", f"C{row + 1}": 5}
        write_book(tmp_path / "b.xlsx", cells | {f"D{row + 1}": f'=IF(B{row + 1}<=C{row + 1},"OK","NG")'})

    save(1)
    limit = run("import", "b.xlsx", "--as", "model", "-o", "b.yaml", "--vary=B1=2..4")["names"]["S!C2"]
    assert main(["relax", "b.yaml", f"{limit}=7", "--reason", "Agreed", "--by", "Ann"]) == 0
    save(4)
    run("import", "b.xlsx", "--as", "model", "--into", "b.yaml")
    assert run("write-back", "b.yaml", "-o", "copy.xlsx", "--with-decisions")["cells"]["S!C5"] == 7


def test_a_check_that_cannot_be_translated_is_named_and_the_others_stay(run, tmp_path):
    cells = {"A1": 1, "B1": "=A1*2", "C1": '=IF(Macro(A1)>0,"OK","NG")', "C2": '=IF(A1>0,"OK","NG")'}
    write_book(tmp_path / "b.xlsx", cells, stored={"B1": 2, "C1": "OK", "C2": "OK"})
    command = ["import", "b.xlsx", "--as", "model", "-o", "b.yaml", "--vary=A1=0..2"]
    assert '--freeze "S!C1"' in run(*command, code=2)
    result = run(*command, "--require=B1<=3")
    assert "S!C1 cannot be translated" in result["notes"][0]
    assert "S!C2" in result["names"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([f"--drop=Sizing!B{row}" for row in range(9, 14)], "Nothing is varied"),
        (["--vary=Sizng!B9=1..2"], "Did you mean 'Sizing'"),
        (["--vary=Sizing!B24=1..2"], "Sizing!B24: It holds a formula"),
        (["--vary=Sizing!B9=1,5..2"], "is not a range"),
        (["--vary=Sizing!B9=choice"], "no drop-down list"),
        (["--vary=Sizing!B9", "--require=Sizing!A9<=1"], "Sizing!A9: It is text"),
        (["--vary=Sizing!B9", "--require=Sizing!B45"], "Give it a limit"),
    ],
)
def test_a_mistaken_flag_is_explained_and_nothing_is_written(run, tmp_path, flags, message):
    assert message in run("import", "drone.xlsx", "--as", "model", "-o", "drone.yaml", *flags, code=2)
    assert not (tmp_path / "drone.yaml").exists()


def test_a_limit_that_was_relaxed_inside_a_formula_is_said_not_to_be_written(run, tmp_path):
    write_book(tmp_path / "b.xlsx", {"A1": 2, "B1": '=IF(A1*3<=5,"OK","NG")', "B2": '=IF(A1<9,"OK","NG")'})
    check = run("import", "b.xlsx", "--as", "model", "-o", "b.yaml", "--vary=A1=2..4")["names"]["S!B1"]
    assert main(["relax", "b.yaml", f"{check}:limit=7", "--reason", "Agreed", "--by", "Ann"]) == 0
    assert run("write-back", "b.yaml", "-o", "copy.xlsx", "--with-decisions")["warning"].startswith("S!B1 may still")
