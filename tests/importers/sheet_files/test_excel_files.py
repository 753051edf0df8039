import io
import zipfile

import pytest

from workbench.importers.sheet_files.excel_files import require_xlsx
from workbench.study.errors import StudyError

COMPOUND = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)


def archive(*names):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as written:
        for name in names:
            written.writestr(name, "")
    return stream.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (COMPOUND + "EncryptedPackage".encode("utf-16-le"), "encrypted.*password"),
        (COMPOUND + "Workbook".encode("utf-16-le"), r"old \.xls.*\.xlsx"),
        (archive("xl/workbook.bin"), r"\.xlsb.*\.xlsx"),
        (archive("mimetype", "content.xml"), r"OpenDocument.*\.xlsx"),
        (archive("word/document.xml"), "no Excel workbook"),
        (archive("xl/workbook.xml")[:40], "damaged"),
        (b"a,b\n", "not an xlsx"),
    ],
    ids=range(7),
)
def test_a_spreadsheet_that_cannot_be_read_is_refused_with_its_cause(content, cause):
    with pytest.raises(StudyError, match=cause):
        require_xlsx(content, "book.xlsx")
