"""A ReqIF file as a grid, with a row for each spec object, so that it imports like a requirement sheet."""

from __future__ import annotations

import html
import io
import re
import zipfile
from pathlib import Path
from typing import Any

from workbench import files
from workbench.importers.columns import role_of
from workbench.importers.grids import MAX_ROWS, Cell, Grid
from workbench.importers.results import MAX_UNPACKED_BYTES, content_of
from workbench.study.editing.entries import unused
from workbench.study.errors import StudyError, refusal

# Attribute names in order of preference, without case, spaces and the prefix "ReqIF.".
_IDS = ("foreignid", "iepuid", "puid", "id", "uid", "reqid", "requirementid", "objectidentifier")
_TEXTS = ("text", "objecttext", "description", "statement", "requirement")
_TITLES = ("name", "chaptername", "title", "objectheading")
_BLOCK = re.compile(r"</?(?:\w+:)?(?:br|p|div|li|tr|td|th|h[1-6])\b[^>]*>")
_RAISED = re.compile(r"<(?:\w+:)?sup\b[^>]*>")
_STRUCK = re.compile(r"<((?:\w+:)?del)\b.*?</\1>", re.DOTALL)


def read_reqif(path: Path) -> tuple[Grid, tuple[str, ...]]:
    """The grid, and what the file holds besides its spec objects."""
    from reqif.parser import ReqIFParser

    rows: list[dict[str, Cell]] = []
    skipped = []
    try:
        for text in _documents(path):
            bundle = ReqIFParser.parse_from_string(text)
            content = bundle.core_content and bundle.core_content.req_if_content
            if content:
                rows += _rows(content)
                if content.spec_relations:
                    skipped.append(f"Links between requirements ({len(content.spec_relations)}).")
                skipped += ["An embedded picture or file: only text is read."] * bool(
                    re.search(r"<(\w+:)?object\b", text)
                )
    except StudyError:
        raise
    except Exception as error:  # reqif reports malformed files through assertions and attribute errors too
        raise refusal(
            "", f"This is not a readable ReqIF file: {str(error) or type(error).__name__}", str(path)
        ) from None
    if not 0 < len(rows) <= MAX_ROWS:
        raise refusal("", f"The file must hold from 1 to {MAX_ROWS} spec objects.", str(path))
    taken: set[str] = set()
    for row in rows:
        row["ID"] = Cell(unused(row["ID"].text, taken))
        taken.add(row["ID"].text)
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    body = (tuple(row.get(heading, Cell()) for heading in headings) for row in rows)
    return Grid(str(path), "", (tuple(map(Cell, headings)), *body)), tuple(skipped)


def _documents(path: Path) -> list[str]:
    contents = [content_of(path)]
    if contents[0].startswith(b"PK\x03\x04"):
        archive = zipfile.ZipFile(io.BytesIO(contents[0]))
        members = [member for member in archive.infolist() if member.filename.lower().endswith(".reqif")]
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise refusal(
                "", f"Unpacked, the archive is past the limit of {MAX_UNPACKED_BYTES // 10**6} MB.", str(path)
            )
        contents = [archive.read(member) for member in members]
    texts = [re.sub(r"\A\s*<\?xml[^>]*\?>", "", files.decode(content)) for content in contents]
    if any("<!ENTITY" in text for text in texts):
        raise refusal("", "The file declares XML entities, which ReqIF does not use.", str(path))
    return texts


def _rows(content: Any) -> list[dict[str, Cell]]:
    definitions = (d for kind in content.spec_types or () for d in getattr(kind, "attribute_definitions", None) or ())
    names = {definition.identifier: definition.long_name for definition in definitions}
    choices = {
        value.identifier: value.long_name or value.key
        for kind in content.data_types or ()
        for value in getattr(kind, "values", None) or ()
    }
    return [_row(spec_object, names, choices) for spec_object in content.spec_objects or ()]


def _row(spec_object: Any, names: dict[str, str], choices: dict[str, str]) -> dict[str, Cell]:
    cells: dict[str, Cell] = {}
    prose: list[str] = []
    for attribute in spec_object.attributes:
        # Where its definition is left out, DOORS still ends an attribute's identifier with its name.
        name = names.get(attribute.definition_ref) or re.sub(r"^_?[0-9a-f-]{36}_", "", attribute.definition_ref)
        kind = attribute.attribute_type.name
        if kind == "ENUMERATION":
            text = ", ".join(str(choices.get(value, value)) for value in attribute.value or ())
        else:
            text = _plain(attribute.value) if kind == "XHTML" else str(attribute.value or "").strip()
        if text:
            cells[name] = Cell(text, numeric=kind in ("REAL", "INTEGER"))
            prose += [name] if kind in ("XHTML", "STRING") and not role_of(name) else []

    def take(spellings: tuple[str, ...]) -> str:
        by_spelling = {re.sub(r"[\W_]", "", name.lower().removeprefix("reqif.")): name for name in cells}
        return next((cells.pop(by_spelling[word]).text for word in spellings if word in by_spelling), "")

    identity, text, title = take(_IDS), take(_TEXTS), take(_TITLES) or spec_object.long_name or ""
    if not text and (left := [name for name in prose if name in cells]):
        longest = max(left, key=lambda name: len(cells[name].text))
        text = cells.pop(longest).text if not title or " " in cells[longest].text else ""
    text = text or spec_object.description or title or "(no text)"
    limited = any((role := role_of(name)) and role[0] in ("Min", "Max", "Limit") for name in cells)
    if title and not limited and title not in text:
        text = f"{title.rstrip('.:')}: {text}"
    return {
        "ID": Cell(identity or spec_object.identifier),
        "Text": Cell(text),
        **({"Name": Cell(title)} if limited else {}),
        **cells,
    }


def _plain(xhtml: str | None) -> str:
    text = _RAISED.sub("^", _BLOCK.sub(" ", _STRUCK.sub("", xhtml or "")))
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", text)).split())
