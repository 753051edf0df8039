"""Tell an xlsx workbook from the spreadsheet files that cannot be read, and say how to mend those."""

from __future__ import annotations

import io
import zipfile

from workbench.importers.results import MAX_UNPACKED_BYTES
from workbench.study.errors import refusal

_ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SAVE = "Open it, and save a copy as an Excel Workbook (.xlsx)."


def is_spreadsheet(content: bytes) -> bool:
    """Whether a file is in one of the containers that spreadsheets use, and so is not text."""
    return content.startswith((_ZIP, _COMPOUND))


def require_xlsx(content: bytes, file: str) -> None:
    """Raise StudyError, with the cause and the remedy, unless this is an xlsx or xlsm workbook within the limit."""
    if cause := _fault(content):
        raise refusal("", cause, file)


def _fault(content: bytes) -> str:
    if content.startswith(_COMPOUND):
        if "EncryptedPackage".encode("utf-16-le") in content:
            return "The workbook is encrypted. Open it, remove its password or sensitivity label, and save a copy."
        return f"This is in Excel's old .xls format. {_SAVE}"
    if not content.startswith(_ZIP):
        return f"This is not an xlsx workbook. {_SAVE}" if content else "The file is empty."
    try:
        members = zipfile.ZipFile(io.BytesIO(content)).infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return "The workbook is damaged or incomplete. Save or copy it again."
    names = {member.filename.lower() for member in members}
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        limit = MAX_UNPACKED_BYTES // 10**6
        return f"Unpacked, the workbook is past the limit of {limit} MB. Copy the sheets that matter to a new one."
    if "xl/workbook.bin" in names:
        return f"This is in Excel's binary .xlsb format. {_SAVE}"
    if {"mimetype", "content.xml"} <= names:
        return f"This is an OpenDocument file. {_SAVE}"
    if not any(name.startswith("xl/") for name in names):
        return "This file holds no Excel workbook."
    return ""
