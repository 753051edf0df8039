"""Small sheets, written to a file and imported."""

from copy import copy

import openpyxl
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from workbench.editing.yaml_text.document import StudyText
from workbench.importers.sources import ImportChoices, import_file, open_foreign
from workbench.study.reader import read_draft

STYLES = {"~": {"strike": True}, "^": {"vertAlign": "superscript"}, "_": {"vertAlign": "subscript"}}


def styled(*parts):
    """A part that starts with ~ is struck, with ^ raised, and with _ lowered."""
    return CellRichText([TextBlock(InlineFont(**STYLES[p[0]]), p[1:]) if p[0] in STYLES else p for p in parts])


def book(*rows):
    """A cell given as a pair is a number and its format."""
    workbook = openpyxl.Workbook()
    for number, row in enumerate(rows, start=1):
        for column, value in enumerate(row, start=1):
            cell = workbook.active.cell(number, column, value[0] if isinstance(value, tuple) else value)
            if isinstance(value, tuple):
                cell.number_format = value[1]
    return workbook


def strike(*cells):
    for cell in cells:
        font = copy(cell.font)
        font.strike = True
        cell.font = font


def imported(folder, content, into="format: 1\n", *, name="", encoding="", **choices):
    """Import text, bytes or a workbook. What is added must leave the study without a faulty entry."""
    path = folder / (name or ("sheet.xlsx" if isinstance(content, openpyxl.Workbook) else "sheet.csv"))
    if isinstance(content, openpyxl.Workbook):
        content.save(path)
    else:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    kind = {"content": choices.pop("kind")} if "kind" in choices else {}
    result = import_file(open_foreign(path, encoding), ImportChoices(**kind, **choices), read_draft(into)[0])
    assert not [str(fault) for fault in read_draft(result.added_to(StudyText(into)).text)[1] if not fault.incomplete]
    return result


def assertions(result):
    return {name: entry["assert"] for name, entry in result.sections["constraints"].items()}


def said(result):
    return "\n".join((*result.skipped, *result.notes))
