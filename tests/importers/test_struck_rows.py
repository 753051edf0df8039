import openpyxl
from openpyxl.styles import Font

from workbench.importers.sources import Choices, import_file, open_foreign
from workbench.study.model import Study


def test_a_struck_requirement_is_imported_and_listed_for_review(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (("ID", "Name", "Max"), ("R-1", "ratio", 4), ("R-2", "ratio", 2)):
        workbook.active.append(row)
    workbook.active["C3"].font = Font(strike=True)
    workbook.save(tmp_path / "spec.xlsx")
    imported = import_file(open_foreign(tmp_path / "spec.xlsx"), Choices(), Study())
    assert list(imported.sections["constraints"]) == ["R-1", "R-2"]
    assert imported.notes == ("sheet 'Sheet', row 3: R-2 is struck through. If it was withdrawn, delete it.",)
