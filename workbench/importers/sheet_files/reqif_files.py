"""A ReqIF file as a grid, with a row for each requirement, so that it imports like a requirement sheet."""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from workbench.editing.entries import unused
from workbench.formulas.errors import quoted
from workbench.importers.cell_text.headings import LIMIT_ROLES, role_of, spelling
from workbench.importers.grids import MAX_ROWS, Grid, GridCell, tidy
from workbench.importers.results import MAX_UNPACKED_BYTES, content_of, text_in
from workbench.importers.sheet_files.xhtml import text_of_xhtml
from workbench.study.errors import refusal

# Attribute names in order of preference, without case, spaces and the prefix "ReqIF.".
_IDS = ("foreignid", "iepuid", "puid", "id", "uid", "reqid", "requirementid", "objectidentifier")
_TEXTS = ("text", "objecttext", "description", "statement", "requirement")
_CHAPTERS = ("chaptername", "objectheading", "heading")
_TITLES = ("name", "chaptername", "title", "objectheading", "heading")
_KINDS = ("ieobjecttype", "objecttype", "artifacttype", "type", "category", "kind")
_DELETED = ("foreigndeleted", "deleted", "isdeleted", "objectdeleted")
_HEADING = re.compile(r"(?:chapter|section)?(?:heading|header|title)?(?:type)?|folder|überschrift|kapitel")
_BINDING = re.compile(r"\b(?:shall|must|muss)\b", re.IGNORECASE)
_HTML = re.compile(r"</(?:p|div|span|s|del|strike|sup|sub|b|i|u|li|font)>", re.IGNORECASE)
# A declaration that can be read as ASCII is not in UTF-16, whatever it says.
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["'](?!utf)([\w.:-]+)""", re.IGNORECASE)


@dataclass
class _Exchange:
    """What a ReqIF file holds."""

    rows: list[dict[str, GridCell]] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    assumed_encoding: str = ""


def read_reqif(path: Path, encoding: str = "") -> tuple[Grid, tuple[str, ...], str]:
    """The grid, what the file holds besides its requirements, and the encoding if one was assumed."""
    read = _Exchange()
    for content in _documents(path, read):
        declared = found[1].decode().lower() if (found := _DECLARED.match(content)) else ""
        text, assumed = text_in(content, encoding, str(path), declared)
        read.assumed_encoding = read.assumed_encoding or assumed
        _Document(_parsed(text, str(path)), read).add_rows()
    if not 0 < len(read.rows) <= MAX_ROWS:
        cause = f"The file must hold from 1 to {MAX_ROWS} spec objects that are neither headings nor deleted."
        raise refusal("", cause, str(path))
    notes = _make_ids_unique(read.rows)
    headings = list(dict.fromkeys(heading for row in read.rows for heading in row))
    body = (tuple(row.get(heading, GridCell()) for heading in headings) for row in read.rows)
    grid = Grid(str(path), "", (tuple(map(GridCell, headings)), *body), notes=notes)
    return grid, tuple(read.skipped), read.assumed_encoding


def _make_ids_unique(rows: list[dict[str, GridCell]]) -> tuple[str, ...]:
    taken: set[str] = set()
    shared: dict[str, str] = {}
    for row in rows:
        if (name := unused(row["ID"].text, taken)) != row["ID"].text:
            shared.setdefault(row["ID"].text, name)
        row["ID"] = replace(row["ID"], text=name)
        taken.add(name)
    return tuple(f"Objects share the ID {quoted(old)}, and are numbered from {new}." for old, new in shared.items())


def _documents(path: Path, read: _Exchange) -> list[bytes]:
    content = content_of(path)
    if not content.startswith(b"PK\x03\x04"):
        return [content]
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        members = [m for m in archive.infolist() if not m.is_dir() and not m.filename.startswith("__MACOSX/")]
        documents = [member for member in members if member.filename.lower().endswith(".reqif")]
        if sum(member.file_size for member in documents) > MAX_UNPACKED_BYTES:
            limit = MAX_UNPACKED_BYTES // 10**6
            raise refusal("", f"Unpacked, the archive is past the limit of {limit} MB.", str(path))
        if len(members) > len(documents):
            read.skipped.append(f"Attached files ({len(members) - len(documents)}).")
        return [archive.read(member) for member in documents]
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise refusal("", f"This is not a readable ReqIF archive: {error}", str(path)) from None


def _parsed(text: str, file: str) -> Any:
    from lxml import etree

    if "<!ENTITY" in text:
        raise refusal("", "The file declares XML entities, which ReqIF does not use.", file)
    try:
        parser = etree.XMLParser(resolve_entities=False, no_network=True)
        return etree.fromstring(re.sub(r"\A\s*<\?xml[^>]*\?>", "", text), parser)
    except (etree.XMLSyntaxError, ValueError) as error:
        raise refusal("", f"This is not a readable ReqIF file: {getattr(error, 'msg', error)}", file) from None


def _reference(element: Any, part: str) -> str:
    return str(element.findtext(f"{{*}}{part}/*") or "").strip()


def _spelling(name: str) -> str:
    return spelling(name.lower().removeprefix("reqif."))


class _Document:
    def __init__(self, root: Any, read: _Exchange) -> None:
        self._root, self._read = root, read
        self._defined = {
            element.get("IDENTIFIER"): element
            for part in root.iter("{*}DATATYPES", "{*}SPEC-TYPES")
            for element in part.iterfind(".//*[@IDENTIFIER]")
        }

    def add_rows(self) -> None:
        for spec_object in self._root.iter("{*}SPEC-OBJECT"):
            self._add(spec_object)
        if links := sum(1 for _ in self._root.iter("{*}SPEC-RELATION")):
            self._read.skipped.append(f"Links between requirements ({links}).")
        if next(self._root.iter("{*}object", "{*}img"), None) is not None:
            self._read.skipped.append("An embedded picture or file: only text is read.")

    def _long_name(self, identifier: str) -> str:
        return str(self._defined[identifier].get("LONG-NAME", "")) if identifier in self._defined else ""

    def _attribute_name(self, identifier: str) -> str:
        # Where its definition is left out, DOORS still ends an attribute's identifier with its name.
        return self._long_name(identifier) or re.sub(r"^_?[0-9a-f-]{36}_", "", identifier)

    def _cell(self, name: str, value: Any) -> GridCell:
        kind, written = value.tag.rpartition("-")[2], value.get("THE-VALUE", "").strip()
        caret = not (role := role_of(name)) or role[0] not in (*LIMIT_ROLES, "Unit")
        if kind == "ENUMERATION":
            chosen = ((each.text or "").strip() for each in value.iter("{*}ENUM-VALUE-REF"))
            return GridCell(", ".join(self._long_name(identifier) or identifier for identifier in chosen))
        if kind == "XHTML":
            # A tool that simplifies a value loses its styles, and keeps the original beside it.
            parts = (*value.iterfind("{*}THE-ORIGINAL-VALUE"), *value.iterfind("{*}THE-VALUE"))
            return next(filter(None, (text_of_xhtml(part, caret=caret) for part in parts)), GridCell(tidy(written)))
        if kind == "STRING" and _HTML.search(written):
            from lxml import html

            return text_of_xhtml(html.fragment_fromstring(f"<div>{written}</div>", create_parent=True), caret=caret)
        return GridCell(tidy(written), written if kind in ("REAL", "INTEGER") else "")

    def _defaults(self, kind: str) -> dict[str, GridCell]:
        values = self._defined[kind].iterfind("*/*/{*}DEFAULT-VALUE/*") if kind in self._defined else ()
        named = {self._attribute_name(value.getparent().getparent().get("IDENTIFIER", "")): value for value in values}
        cells = {name: self._cell(name, value) for name, value in named.items() if _spelling(name) not in _IDS}
        remark = "the object has no value of its own, so the default is used."
        return {name: replace(cell, remark=remark) for name, cell in cells.items()}

    def _add(self, spec_object: Any) -> None:
        kind = _reference(spec_object, "TYPE")
        values = {self._attribute_name(_reference(v, "DEFINITION")): v for v in spec_object.iterfind("{*}VALUES/*")}
        own = {name: self._cell(name, value) for name, value in values.items()}
        cells = {name: cell for name, cell in (self._defaults(kind) | own).items() if cell}
        spelt = {_spelling(name): cell for name, cell in cells.items()}
        prose = [name for name, value in values.items() if value.tag.endswith(("XHTML", "STRING")) and name in cells]
        row = _row(spec_object, cells, [name for name in prose if not role_of(name)])
        kinds = [self._long_name(kind), *(spelt[word].text for word in _KINDS if word in spelt)]
        place = f"object {row['ID'].text}"
        if any(spelt[word].text.lower() in ("true", "1", "yes") for word in _DELETED if word in spelt):
            self._read.skipped.append(f"{place}: it is marked as deleted.")
        elif _is_heading({name: cell for name, cell in own.items() if cell}, kinds):
            title = next((spelt[word].text for word in _TITLES if word in spelt), row["Text"].text)
            self._read.skipped.append(f"{place}: it is a heading, {quoted(title)}.")
        else:
            self._read.rows.append(row)


def _has_limits(cells: dict[str, GridCell]) -> bool:
    return any((role := role_of(name)) and role[0] in LIMIT_ROLES for name in cells)


def _is_heading(cells: dict[str, GridCell], kinds: list[str]) -> bool:
    """By its type, or by having a chapter's name and no text. What binds or has limits is never a heading."""
    if _has_limits(cells) or any(_BINDING.search(cell.text) for cell in cells.values()):
        return False
    if any(spelling(kind) not in ("", "type") and _HEADING.fullmatch(spelling(kind)) for kind in kinds):
        return True
    names = set(map(_spelling, cells))
    return bool(names & set(_CHAPTERS)) and not names & set(_TEXTS) and "requirement" not in map(spelling, kinds[1:])


def _row(spec_object: Any, given: dict[str, GridCell], prose: list[str]) -> dict[str, GridCell]:
    """An object's cells, with its ID, its text and any name of a quantity under those headings."""
    cells = dict(given)

    def take(spellings: tuple[str, ...]) -> GridCell:
        by_spelling = {_spelling(name): name for name in cells}
        return next((cells.pop(by_spelling[word]) for word in spellings if word in by_spelling), GridCell())

    identity, text, title = take(_IDS), take(_TEXTS), take(_TITLES) or GridCell(spec_object.get("LONG-NAME", ""))
    if not text and (left := [name for name in prose if name in cells]):
        longest = max(left, key=lambda name: len(cells[name].text))
        text = cells.pop(longest) if not title or " " in cells[longest].text else text
    described = GridCell(spec_object.get("DESC", "").strip())
    if text and described and described != text:
        cells["DESC"] = described
    text = text or described or title or GridCell("(no text)")
    names_quantity = _has_limits(cells) and not any((role := role_of(name)) and role[0] == "Name" for name in cells)
    if title and not names_quantity and title.text not in text.text:
        text = replace(text, text=f"{title.text.rstrip('.:')}: {text.text}")
    first = {"ID": identity or GridCell(spec_object.get("IDENTIFIER", "")), "Text": text}
    first |= {"Name": title} if names_quantity else {}
    return first | {name: cell for name, cell in cells.items() if name not in first}
