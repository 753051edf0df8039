import re
import zipfile

import openpyxl
import pytest

from workbench.importers.workbooks.addresses import CellRef
from workbench.importers.workbooks.book import read_workbook
from workbench.importers.workbooks.write_back import write_copy
from workbench.study.errors import StudyError

at = CellRef.parse


@pytest.fixture
def book(tmp_path):
    made = openpyxl.Workbook()
    sheet = made.active
    sheet.title = "R&D <1>"
    for address, value in {"B2": 1.5, "D2": "steel", "B4": True, "B5": "=B2*2"}.items():
        sheet[address] = value
    sheet["B2"].number_format = "0.00%"
    made.save(tmp_path / "book.xlsx")
    return tmp_path / "book.xlsx"


def parts(path):
    with zipfile.ZipFile(path) as file:
        return {name: file.read(name) for name in file.namelist()}


def rewrite(path, changes):
    content = parts(path)
    with zipfile.ZipFile(path, "w") as file:
        for name in content | changes:
            file.writestr(name, changes[name](content.get(name)) if name in changes else content[name])


def test_numbers_text_and_truth_values_are_written_with_their_formats_kept(book):
    values = {"B2": 0.1 + 0.2, "D2": " =A1 & <b>", "B4": False, "C2": 7, "A3": 1e-30, "A9": "new"}
    changed = write_copy(book, {at(f"R&D <1>!{a}"): value for a, value in values.items()}, book.with_stem("copy"))
    copy = openpyxl.load_workbook(book.with_stem("copy"))
    assert {address: copy.active[address].value for address in values} == values
    assert [cell.address for cell in changed] == list(values)
    assert (copy.active["B2"].number_format, copy.active["D2"].data_type) == ("0.00%", "s")
    assert copy.active["B5"].value == "=B2*2"
    written = re.findall(rb'<c r="(\w+)"', parts(book.with_stem("copy"))["xl/worksheets/sheet1.xml"])
    assert written == [b"B2", b"C2", b"D2", b"A3", b"B4", b"B5", b"A9"]


def test_a_cell_that_has_its_value_is_left_alone(book):
    same = {at("R&D <1>!B2"): 1.5, at("R&D <1>!D2"): "steel", at("R&D <1>!B4"): True}
    assert write_copy(book, same, book.with_stem("copy")) == ()


def test_other_parts_survive_and_no_old_result_does(book):
    book = book.rename(book.with_suffix(".xlsm"))
    rewrite(
        book,
        {
            "xl/vbaProject.bin": lambda _: bytes(range(256)),
            "xl/workbook.xml": lambda xml: re.sub(rb"<calcPr[^>]*>", b"<extLst/>", xml),
            "xl/worksheets/sheet1.xml": lambda xml: re.sub(rb"</f><v ?/?>(</v>)?", b"</f><v>3</v>", xml),
        },
    )
    assert openpyxl.load_workbook(book, data_only=True).active["B5"].value == 3
    write_copy(book, {at("R&D <1>!B2"): 4}, copy := book.with_stem("copy"))
    before, after = parts(book), parts(copy)
    assert {name for name in before if before[name] != after[name]} == {"xl/workbook.xml", "xl/worksheets/sheet1.xml"}
    assert b'<calcPr fullCalcOnLoad="1"/><extLst/>' in after["xl/workbook.xml"]
    assert openpyxl.load_workbook(copy, data_only=True).active["B5"].value is None


def test_cells_without_addresses_are_found_by_their_order(book):
    rows = b"<sheetData><row><c><v>1</v></c><c><v>2</v></c></row><row><c><v>3</v></c></row></sheetData>"
    rewrite(book, {"xl/worksheets/sheet1.xml": lambda xml: re.sub(rb"<sheetData>.*</sheetData>", rows, xml)})
    write_copy(book, {at("R&D <1>!B1"): 20, at("R&D <1>!B2"): 40}, book.with_stem("copy"))
    assert list(openpyxl.load_workbook(book.with_stem("copy")).active.values) == [(1, 20), (3, 40)]


@pytest.mark.parametrize("way", ["itself", "roundabout", "symlink_to", "hardlink_to"])
def test_the_workbook_itself_is_never_written(book, way):
    before, destination = book.read_bytes(), book.with_stem("link")
    if way.endswith("_to"):
        try:
            getattr(destination, way)(book)
        except OSError:
            pytest.skip("This account cannot make links.")
    else:
        destination = book if way == "itself" else book.parent / ".." / book.parent.name / book.name
    with pytest.raises(StudyError, match="workbook itself"):
        write_copy(book, {at("R&D <1>!B2"): 4}, destination)
    assert book.read_bytes() == before


@pytest.mark.parametrize(
    ("cell", "name", "message"),
    [
        ("R&D <1>!B5", "copy.xlsx", "B5: It holds a formula"),
        ("Gone!B2", "copy.xlsx", "Gone!B2: The workbook has no such sheet"),
        ("R&D <1>!B2", "copy.xlsm", "ends in .xlsx"),
    ],
)
def test_what_would_spoil_the_copy_is_refused(book, cell, name, message):
    with pytest.raises(StudyError, match=message):
        write_copy(book, {at(cell): 4}, book.with_name(name))
    assert not book.with_name(name).exists()


@pytest.mark.parametrize("stored", ["Sheet one.xml", "Sheet%20one.xml"])
def test_a_sheet_behind_a_percent_encoded_link_is_read_and_written(book, stored):
    content = parts(book)
    with zipfile.ZipFile(book, "w") as file:
        for name, part in content.items():
            file.writestr(name.replace("sheet1.xml", stored), part.replace(b"sheet1.xml", b"Sheet%20one.xml"))
    copy, cell = book.with_stem("copy"), at("R&D <1>!B2")
    write_copy(book, {cell: 4}, copy)
    assert (read_workbook(book).value(cell), read_workbook(copy).value(cell)) == (1.5, 4)
