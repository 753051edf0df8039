"""Read the parts of an xlsx file that a model needs.

openpyxl gives formulas or their values but not both, turns numbers into dates, and drops the drop-down lists that
read another sheet. So the sheets' XML is read here, in one pass.
"""

from __future__ import annotations

import io
import math
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils import column_index_from_string, range_boundaries
from openpyxl.utils.datetime import from_ISO8601, to_excel
from openpyxl.utils.escape import unescape

from workbench.importers.workbooks.addresses import LAST_COLUMN, LAST_ROW, Area, CellRef
from workbench.importers.workbooks.parts import PackageParts
from workbench.importers.workbooks.problems import Progress, TranslationProblem, WorkbookError
from workbench.importers.workbooks.sheets import (
    CellError,
    CellFormula,
    Constant,
    DataTable,
    StoredStyle,
    Validation,
    WorkbookContents,
    Worksheet,
)

MAX_CELLS = 500_000
_TRUE = ("1", "true")


def read_contents(content: bytes, path: Path, progress: Progress) -> WorkbookContents:
    """Raises WorkbookError."""
    try:
        return _Package(zipfile.ZipFile(io.BytesIO(content)), path, progress).contents()
    except WorkbookError:
        raise
    except (
        ElementTree.ParseError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        LookupError,
        ValueError,
    ) as error:
        cause = f"The workbook is damaged ({error})."
        raise WorkbookError(
            path, [TranslationProblem("file", None, cause, "Open it in Excel and save it again.")]
        ) from None


class _Package:
    def __init__(self, archive: zipfile.ZipFile, path: Path, progress: Progress) -> None:
        self._path, self._progress = path, progress
        self._parts = PackageParts(archive)
        self._size = sum(member.file_size for name, member in self._parts.members.items() if "worksheets/" in name)
        self._done = self._cells = 0
        self._strings: list[str] = []
        self._styles: list[StoredStyle] = []

    def contents(self) -> WorkbookContents:
        main = self._parts.main()
        root, links = self._tree(main), self._parts.links(main)
        space = root.tag[: root.tag.find("}") + 1]
        for kind, part in links.values():
            if kind == "sharedStrings":
                self._strings = [_text(item, space) for item in self._tree(part).iterfind(space + "si")]
            elif kind == "styles":
                self._styles = _styles(self._tree(part))
        listed = root.findall("{*}sheets/{*}sheet")
        sheets, tables = dict[str, Worksheet](), dict[str, DataTable]()
        for entry in listed:
            kind, part = links.get(next((v for k, v in entry.items() if k.endswith("}id")), ""), ("", ""))
            if kind == "worksheet":
                sheet = Worksheet(unescape(entry.attrib["name"]), entry.get("state", "visible") != "visible")
                self._read_sheet(sheet, part, space)
                sheets[sheet.name] = sheet
                tables |= dict(self._tables(sheet, part))
        names = {}
        for entry in root.iterfind("{*}definedNames/{*}definedName"):
            scope = entry.get("localSheetId")
            owner = "" if scope is None else unescape(listed[int(scope)].attrib["name"])
            names[owner, entry.attrib["name"].lower()] = (entry.attrib["name"], entry.text or "")
        settings = next((each.attrib for each in root.iterfind("{*}calcPr")), {})
        if settings.get("fullCalcOnLoad") in _TRUE:
            _forget_placeholders(sheets)
        iteration = float(settings.get("iterateDelta", 0.001)) if settings.get("iterate") in _TRUE else None
        manual, rounded = settings.get("calcMode") == "manual", settings.get("fullPrecision", "1") not in _TRUE
        return WorkbookContents(sheets, names, tables, iteration, manual, rounded)

    def _tree(self, part: str) -> Element:
        return ElementTree.fromstring(self._parts.read(part))

    def _tables(self, sheet: Worksheet, part: str) -> Iterator[tuple[str, DataTable]]:
        for kind, target in self._parts.links(part).values():
            if kind == "table":
                table = self._tree(target)
                columns = tuple(unescape(each.attrib["name"]) for each in table.iterfind("*/{*}tableColumn"))
                rows = int(table.get("headerRowCount", 1)), int(table.get("totalsRowCount", 0))
                sheet.filtered |= table.find(".//{*}filterColumn") is not None
                yield table.attrib["displayName"].lower(), DataTable(_area(sheet, table.attrib["ref"]), columns, *rows)

    def _read_sheet(self, sheet: Worksheet, part: str, space: str) -> None:
        member, row, shared = self._parts.members[part], 0, dict[str, CellFormula]()
        with self._parts.archive.open(member) as stream:
            for count, (_, element) in enumerate(ElementTree.iterparse(stream)):
                if element.tag == space + "row":
                    row = int(element.get("r") or row + 1)
                    if element.get("hidden") in _TRUE:
                        sheet.hidden_rows.add(row)
                    self._read_row(sheet, row, element, space, shared)
                    element.clear()
                if not count % 5000:
                    self._progress("Reading the workbook", min((self._done + stream.tell()) / (self._size or 1), 1))
        self._done += member.file_size
        for formula in [formula for formula in sheet.formulas.values() if formula.array]:
            assert formula.array
            self._count(formula.array.height * formula.array.width)
            for cell in formula.array.cells():
                sheet.formulas[cell[1:]] = formula
                sheet.values.setdefault(cell[1:], None)
        sheet.rows = max((row for row, _ in sheet.values), default=0)
        sheet.columns = max((column for _, column in sheet.values), default=0)
        _read_layout(sheet, element)

    def _read_row(self, sheet: Worksheet, row: int, cells: Element, space: str, shared: dict[str, CellFormula]) -> None:
        column, before, value_tag, formula_tag = 0, len(sheet.values), space + "v", space + "f"
        for cell in cells:
            address = cell.get("r")
            column = column_index_from_string(address.rstrip("0123456789")) if address else column + 1
            if not len(cell):
                continue
            value, formula = self._value(cell, cell.findtext(value_tag), space), cell.find(formula_tag)
            if formula is not None and (found := _formula(CellRef(sheet.name, row, column), sheet, formula, shared)):
                sheet.formulas[row, column] = found
            elif value is None:
                continue
            sheet.values[row, column] = value
            if (style := int(cell.get("s") or 0)) < len(self._styles):
                sheet.styles[row, column] = self._styles[style]
        self._count(len(sheet.values) - before)

    def _value(self, cell: Element, text: str | None, space: str) -> Constant:
        kind = cell.get("t")
        if kind == "inlineStr":
            return next((_text(item, space) for item in cell.iterfind(space + "is")), None)
        if kind == "str":
            return text and unescape(text)
        if not text:
            return None
        match kind:
            case "s":
                return self._strings[int(text)]
            case "b":
                return text in _TRUE
            case "e":
                return CellError(text)
            case "d":
                return float(to_excel(from_ISO8601(text)))  # type: ignore[no-untyped-call]
        return number if math.isfinite(number := float(text)) else CellError("#NUM!")

    def _count(self, cells: int) -> None:
        self._cells += cells
        if self._cells > MAX_CELLS:
            cause = f"The workbook is past the limit of {MAX_CELLS:,} filled cells."
            remedy = "Copy the sheets of the calculation to a new workbook."
            raise WorkbookError(self._path, [TranslationProblem("file", None, cause, remedy)])


def _formula(cell: CellRef, sheet: Worksheet, element: Element, shared: dict[str, CellFormula]) -> CellFormula | None:
    text, kind = (element.text or "").removeprefix("="), element.get("t")
    if kind == "shared":
        if text:
            shared[element.attrib["si"]] = CellFormula(text, cell.row, cell.column)
        return shared[element.attrib["si"]]
    area = _area(sheet, element.get("ref") or cell.address) if kind in ("array", "dataTable") else None
    if area and kind == "dataTable":
        # A what-if table works out the formulas along its edges.
        above = area._replace(top=max(area.top - 1, 1), bottom=max(area.top - 1, 1), left=max(area.left - 1, 1))
        beside = area._replace(left=above.left, right=above.left)
        text = f"TABLE({str(above).rpartition('!')[2]},{str(beside).rpartition('!')[2]})"
    return CellFormula(text, cell.row, cell.column, area) if text else None


def _read_layout(sheet: Worksheet, root: Element) -> None:
    for columns in root.iterfind("{*}cols/{*}col[@width]"):
        for column in range(int(columns.attrib["min"]), min(int(columns.attrib["max"]), sheet.columns) + 1):
            sheet.widths[column] = float(columns.attrib["width"])
    sheet.merged = tuple(_area(sheet, each.attrib["ref"]) for each in root.iterfind("{*}mergeCells/{*}mergeCell"))
    sheet.filtered = root.find("{*}autoFilter/{*}filterColumn") is not None
    rules = [*root.iterfind("{*}dataValidations/*"), *root.iterfind("{*}extLst//{*}dataValidation")]
    sheet.validations = tuple(
        Validation(
            tuple(_area(sheet, text) for text in (rule.get("sqref") or _inner_text(rule, "sqref")).split()),
            rule.get("type", ""),
            rule.get("operator", "between"),
            _inner_text(rule, "formula1"),
            _inner_text(rule, "formula2"),
        )
        for rule in rules
    )


def _inner_text(element: Element, tag: str) -> str:
    return "".join(text for child in element.iterfind("{*}" + tag) for text in child.itertext()).strip()


def _area(sheet: Worksheet, text: str) -> Area:
    left, top, right, bottom = range_boundaries(text)
    return Area(sheet.name, top or 1, left or 1, bottom or LAST_ROW, right or LAST_COLUMN)


def _text(item: Element, space: str) -> str:
    """A string's runs, without its phonetic guide."""
    runs = [item, *item.findall(space + "r")]
    return unescape("".join(run.findtext(space + "t") or "" for run in runs))


def _styles(root: Element) -> list[StoredStyle]:
    formats = {str(number): code for number, code in BUILTIN_FORMATS.items()}
    formats |= {each.attrib["numFmtId"]: each.get("formatCode", "") for each in root.iterfind("{*}numFmts/{*}numFmt")}
    bold = {
        str(index)
        for index, font in enumerate(root.iterfind("{*}fonts/{*}font"))
        if any(mark.get("val", "1") in _TRUE for mark in font.iterfind("{*}b"))
    }
    return [
        StoredStyle(formats.get(each.get("numFmtId", "0"), "General"), each.get("fontId") in bold)
        for each in root.iterfind("{*}cellXfs/{*}xf")
    ]


def _forget_placeholders(sheets: dict[str, Worksheet]) -> None:
    """Some scripts store 0 as the value of every formula, and ask Excel to calculate on loading."""
    if not any(sheet.values[position] for sheet in sheets.values() for position in sheet.formulas):
        for sheet in sheets.values():
            sheet.values |= dict.fromkeys(sheet.formulas)
