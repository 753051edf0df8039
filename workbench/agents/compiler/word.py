"""A Word document as Markdown-like text: headings, lists, tables, text boxes, notes, headers and footers."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from workbench.agents.compiler.specification import DocumentError, Specification

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_SKIPPED = (_FALLBACK, f"{_W}del", f"{_W}moveFrom", f"{_W}pPr", f"{_W}rPr")
_SIGNS = {
    "tab": " ",
    "br": " ",
    "cr": " ",
    "noBreakHyphen": "-",
    "footnoteReference": "[note]",
    "endnoteReference": "[note]",
}
_SYMBOL_FONT = {"A3": "≤", "B3": "≥", "B1": "±", "B0": "°", "6D": "µ", "57": "Ω", "B4": "×", "2D": "−"}
_LARGEST_UNPACKED = 200_000_000


def read_docx(content: bytes, name: str) -> Specification:
    """Tracked changes are read as if accepted."""
    import docx
    from docx.oxml.parser import parse_xml

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > _LARGEST_UNPACKED:
                raise DocumentError(f"{name}: the document unpacks to more than {_LARGEST_UNPACKED // 10**6} MB.")
            margins = [
                parse_xml(archive.read(part))
                for part in sorted(archive.namelist())
                if re.fullmatch(r"word/(footnotes|endnotes|header\d*|footer\d*)\.xml", part)
            ]
        document = docx.Document(io.BytesIO(content))
        styles = {style.style_id: (style.name or "").lower() for style in document.styles}
        body = document.element.body
        text = "\n\n".join(block for part in (body, *margins) for block in _blocks(part, styles))
    except DocumentError:
        raise
    except Exception as error:  # zipfile, lxml and python-docx share no error type
        raise DocumentError(f"{name}: this is not a Word document, or it is damaged.") from error
    pictures = any(True for _ in body.iter(f"{_W}drawing", f"{_W}pict", f"{_W}object"))
    return Specification(name, text, warnings=("Pictures and embedded objects were not read.",) if pictures else ())


def _blocks(element: Any, styles: dict[str, str]) -> Iterator[str]:
    for child in element:
        if child.tag == f"{_W}p":
            if text := _text(child).strip():
                yield _marker(child, styles) + text
        elif child.tag == f"{_W}tbl":
            rows = (row for row in child.iter(f"{_W}tr") if next(row.iterancestors(f"{_W}tbl")) is child)
            yield "\n".join("| " + " | ".join(_cells(row)) + " |" for row in rows)
        elif child.tag not in _SKIPPED:
            yield from _blocks(child, styles)


def _cells(row: Any) -> Iterator[str]:
    for cell in row.iter(f"{_W}tc"):
        if next(cell.iterancestors(f"{_W}tr")) is row:
            yield " ".join(_text(cell).replace("|", "¦").split())
            # A merged cell keeps its columns, or a maximum could be read as a minimum.
            span = cell.find(f"{_W}tcPr/{_W}gridSpan")
            yield from ["″"] * (min(int(span.get(f"{_W}val")), 64) - 1 if span is not None else 0)


def _marker(paragraph: Any, styles: dict[str, str]) -> str:
    style = paragraph.find(f"{_W}pPr/{_W}pStyle")
    named = styles.get(style.get(f"{_W}val"), "") if style is not None else ""
    if named.startswith(("heading", "title")):
        return "#" * (int(named[-1]) if named[-1] in "123456" else 1) + " "
    return "- " if named.startswith("list") or paragraph.find(f"{_W}pPr/{_W}numPr") is not None else ""


def _text(element: Any) -> str:
    tag = element.tag
    if not isinstance(tag, str) or tag in _SKIPPED:
        return ""
    if tag in (f"{_W}t", f"{_MATH}t"):
        return str(element.text or "")
    if tag == f"{_W}sym":
        return _SYMBOL_FONT.get(element.get(f"{_W}char", "")[-2:].upper(), "\ufffd")
    if tag.removeprefix(_W) in _SIGNS:
        return _SIGNS[tag.removeprefix(_W)]
    text = "".join(map(_text, element))
    if tag == f"{_W}r" and text.strip():
        position = element.find(f"{_W}rPr/{_W}vertAlign")
        if position is not None and position.get(f"{_W}val") == "superscript":
            return f"^{text}"
        strikes = [*element.findall(f"{_W}rPr/{_W}strike"), *element.findall(f"{_W}rPr/{_W}dstrike")]
        if any(strike.get(f"{_W}val") not in ("0", "false") for strike in strikes):
            return f"~~{text}~~"
    if tag == f"{_MATH}sup":
        return f"^{text}"
    if tag == f"{_MATH}den":
        return f"/({text})"
    return f"\n\n{text}\n\n" if tag == f"{_W}txbxContent" else f"{text} " if tag == f"{_W}p" else text
