"""Write values into a copy of a workbook.

Only the cells' XML is patched, and every other part is copied byte for byte, so that charts, formats and macros
survive. The formulas' stored results are left out, since they are of the old values: a spreadsheet calculates them
on opening the copy, and nothing can show an old result beside a new input.
"""

from __future__ import annotations

import io
import math
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

from lxml import etree

from workbench.importers.sheet_files.excel_files import require_xlsx
from workbench.importers.workbooks.addresses import CellRef
from workbench.importers.workbooks.parts import PackageParts
from workbench.importers.workbooks.problems import TranslationProblem, WorkbookError
from workbench.overwriting import write_output

Value = float | str | bool
_Element = Any
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def write_copy(book_path: Path, values: Mapping[CellRef, Value], destination: Path) -> tuple[CellRef, ...]:
    """Save a copy of the workbook with these values, and return the cells that had others.

    The workbook itself is never written, whatever name or link leads to it. Raises StudyError or OSError.
    """
    if destination.exists() and destination.samefile(book_path):
        raise _refusal(destination, None, "This is the workbook itself, which is never changed.", "Name a copy.")
    if destination.suffix.lower() != book_path.suffix.lower():
        cause = f"Excel opens the copy only if its name ends in {book_path.suffix}, as the workbook's does."
        raise _refusal(destination, None, cause, "Give it that ending.")
    content = book_path.read_bytes()
    require_xlsx(content, str(book_path))
    try:
        package = _Package(book_path, content)
        changed = package.patch(values)
        copy = package.packed()
    except WorkbookError:
        raise
    except (KeyError, IndexError, ValueError, zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, ParseError):
        raise _refusal(book_path, None, "The workbook is damaged.", "Open it, and save it again.") from None
    write_output(destination, copy, may_replace=["workbook"])
    return changed


def _refusal(file: Path, cell: CellRef | None, cause: str, remedy: str) -> WorkbookError:
    return WorkbookError(file, [TranslationProblem("file", cell, cause, remedy)])


class _Package:
    """The workbook's zip file. A part that is parsed is written anew."""

    def __init__(self, path: Path, content: bytes) -> None:
        self._path = path
        self._parts = PackageParts(zipfile.ZipFile(io.BytesIO(content)))
        self._edited: dict[str, _Element] = {}
        main = self._parts.main()
        self._book = self._edit(main)
        self._links = self._parts.links(main)
        shared = (self._read(part) for kind, part in self._links.values() if kind == "sharedStrings")
        self._strings = [_text_of(item) for table in shared for item in table.iterfind("{*}si")]

    def patch(self, values: Mapping[CellRef, Value]) -> tuple[CellRef, ...]:
        sheets = dict(self._worksheets())
        for ref in values:
            if ref.sheet not in sheets:
                raise _refusal(self._path, ref, "The workbook has no such sheet.", "Update the study from it.")
        changed = tuple(ref for ref, value in values.items() if self._set(_cell_at(sheets[ref.sheet], ref), ref, value))
        for rows in sheets.values():
            for formula in rows.iterfind("{*}row/{*}c/{*}f"):
                _clear(formula.getparent())
        self._ask_for_recalculation()
        return changed

    def packed(self) -> bytes:
        result = io.BytesIO()
        with zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as copy:
            for part, member in self._parts.members.items():
                if (root := self._edited.get(part)) is None:
                    copy.writestr(member.filename, self._parts.read(part))
                else:
                    copy.writestr(
                        member.filename, etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True)
                    )
        return result.getvalue()

    def _read(self, part: str) -> _Element:
        parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
        return etree.fromstring(self._parts.read(part), parser)

    def _edit(self, part: str) -> _Element:
        return self._edited.setdefault(part, self._read(part))

    def _worksheets(self) -> Iterator[tuple[str, _Element]]:
        for sheet in self._book.iterfind("{*}sheets/{*}sheet"):
            link = next((value for key, value in sheet.items() if key.endswith("}id")), "")
            kind, part = self._links.get(link, ("", ""))
            if kind == "worksheet":
                yield sheet.get("name"), self._edit(part).findall("{*}sheetData")[0]

    def _set(self, cell: _Element, ref: CellRef, value: Value) -> bool:
        if _same(self._value_of(cell), value):
            return False
        if cell.find("{*}f") is not None:
            cause = f"It holds a formula, which writing {value} would destroy."
            raise _refusal(self._path, ref, cause, "Type a number there, and update the study from the workbook.")
        _clear(cell)
        if isinstance(value, str):
            cell.set("t", "inlineStr")
            text = _insert(_insert(cell, "is", 0), "t", 0)
            text.text = value
            text.set(_XML_SPACE, "preserve")
        elif isinstance(value, bool):
            cell.set("t", "b")
            _insert(cell, "v", 0).text = str(int(value))
        elif math.isfinite(value):
            _insert(cell, "v", 0).text = repr(float(value)).removesuffix(".0")
        else:
            raise _refusal(self._path, ref, f"A cell cannot hold {value}.", "Choose another design.")
        return True

    def _value_of(self, cell: _Element) -> Value | None:
        kind, stored = cell.get("t", "n"), cell.findtext("{*}v")
        if kind == "inlineStr":
            return "".join(map(_text_of, cell.iterfind("{*}is")))
        if not stored:
            return None
        if kind == "s":
            return self._strings[int(stored)]
        return float(stored) if kind == "n" else stored in ("1", "true") if kind == "b" else str(stored)

    def _ask_for_recalculation(self) -> None:
        if (settings := self._book.find("{*}calcPr")) is None:
            earlier = (
                self._book.index(each) for tag in _BEFORE_CALCULATION for each in self._book.findall("{*}" + tag)
            )
            settings = _insert(self._book, "calcPr", max(earlier) + 1)
        settings.set("fullCalcOnLoad", "1")


def _same(old: Value | None, new: Value) -> bool:
    if isinstance(old, float) and not isinstance(new, str | bool):
        # A study keeps the 15 digits that a spreadsheet shows.
        return old == new or float(f"{old:.15g}") == new
    return type(old) is type(new) and old == new


def _text_of(string: _Element) -> str:
    return "".join(run.text or "" for path in ("{*}t", "{*}r/{*}t") for run in string.iterfind(path))


def _clear(cell: _Element) -> None:
    """Take away a cell's value, and leave its style and any formula."""
    for stored in (*cell.findall("{*}v"), *cell.findall("{*}is")):
        cell.remove(stored)
    for attribute in ("t", "vm"):
        cell.attrib.pop(attribute, None)


def _insert(parent: _Element, tag: str, position: int) -> _Element:
    child = etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, tag))
    parent.insert(position, child)
    return child


def _cell_at(rows: _Element, ref: CellRef) -> _Element:
    """A cell's element, which is made if the cell is empty. A row or a cell with no address follows the one before."""
    row = _numbered(rows, "row", ref.row, str(ref.row))
    row.attrib.pop("spans", None)
    return _numbered(row, "c", ref.column, ref.address)


def _numbered(parent: _Element, tag: str, wanted: int, address: str) -> _Element:
    number, position = 0, 0
    for child in parent.iterfind("{*}" + tag):
        given = child.get("r")
        number = number + 1 if given is None else int(given) if tag == "row" else CellRef.parse(given).column
        if number == wanted:
            return child
        if number > wanted:
            break
        position += 1
    made = _insert(parent, tag, position)
    made.set("r", address)
    return made
