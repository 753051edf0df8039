"""Workbooks for tests, and LibreOffice as the oracle for what they calculate."""

import re
import shutil
import subprocess
import zipfile
from fractions import Fraction

import openpyxl
import pytest
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.formula import ArrayFormula

from workbench.importers.workbooks.api import CellRef, RequiredCell, Roles, VariedCell, read_workbook, translate
from workbench.study.assertions import assess, values_by_case
from workbench.study.reader import read_text

needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")


def at(text):
    """A cell, on the sheet S unless another is named."""
    cell = CellRef.parse(text)
    return cell._replace(sheet=cell.sheet or "S")


def write_book(path, cells, names=None, stored=None, prepare=None):
    """A key such as `A1:B2`, or a formula in braces, is an array formula. `stored` gives values of formulas on S."""
    book = openpyxl.Workbook()
    book.active.title = "S"
    for key, value in cells.items():
        first, _, last = key.partition(":")
        cell = at(first)
        sheet = book[cell.sheet] if cell.sheet in book else book.create_sheet(cell.sheet)
        if last or (isinstance(value, str) and value.startswith("{=")):
            value = ArrayFormula(f"{cell.address}:{last or cell.address}", value[1:-1] if value[0] == "{" else value)
        sheet[cell.address] = value
    for name, text in (names or {}).items():
        sheet, _, name = name.rpartition("!")
        (book[sheet] if sheet else book).defined_names[name] = DefinedName(name, attr_text=text)
    if prepare:
        prepare(book)
    book.save(path)
    for address, value in (stored or {}).items():
        kind = ' t="str"' if isinstance(value, str) else ""
        patch(path, rf'<c r="{address}"[^>]*>(<f.*?</f>)<v ?(?:/>|></v>)', rf'<c r="{address}"{kind}>\1<v>{value}</v>')
    return path


def patch(path, pattern, replacement, part="xl/worksheets/sheet1.xml"):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    text, count = re.subn(pattern, replacement, members[part].decode())
    assert count, pattern
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {part: text.encode()}).items():
            archive.writestr(name, content)


def recalculate(paths, folder):
    """Copies of the workbooks in `folder`, with the values that LibreOffice gives."""
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", folder, *paths]
    subprocess.run(command, check=True, capture_output=True, timeout=240)
    return [folder / path.name for path in paths]


def roles(vary, require=(), **others):
    """A span is a pair of numbers, or a list of choices. A required cell gets a limit that it cannot reach."""
    varied = {at(c): VariedCell(choices=tuple(s)) if isinstance(s, list) else VariedCell(*s) for c, s in vary.items()}
    required = require if isinstance(require, dict) else dict.fromkeys(require, RequiredCell(high=1e30))
    return Roles(varied, {at(cell): role for cell, role in required.items()}, **others)


class Translated:
    def __init__(self, path, given):
        self.translation = translate(read_workbook(path), given)
        self.names, self.study = self.translation.names, read_text(self.translation.text)

    def design(self, inputs):
        design = {}
        for cell, value in inputs.items():
            labels = self.study.variables[name := self.names[at(cell)]].labels
            label = str(value).upper() if isinstance(value, bool) else str(value)
            design[name] = Fraction(labels.index(label)) if labels else Fraction(str(value))
        return design

    def values(self, inputs):
        """By cell, without those that are undefined."""
        found = values_by_case(self.study, self.design(inputs))["nominal"]
        return {cell: found[name] for cell, name in self.names.items() if name in found}

    def passes(self, inputs):
        return assess(self.study, self.design(inputs)).passed
