"""Reading a specification from wherever it is kept: pasted text, a study, or a file."""

from __future__ import annotations

import io
import logging
import re
from dataclasses import replace
from pathlib import Path

from workbench.agents.compiler.specification import LONGEST_TEXT, DocumentError, Specification
from workbench.agents.compiler.word import read_docx
from workbench.files import assumption, decoded
from workbench.study.model import Study

LARGEST_FILE = 30_000_000
MOST_PAGES = 1000
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def from_text(text: str, name: str = "pasted text") -> Specification:
    """Every kind of line end becomes one line feed, so that a span does not depend on who saved the file."""
    for ending in ("\r\n", "\r", "\u2028", "\u2029", "\x0b", "\x0c", "\x85"):
        text = text.replace(ending, "\n")
    return Specification(name, _TERMINAL_COLOUR.sub("", text))


def from_unchecked(study: Study) -> Specification:
    """The requirements that a study holds in words alone, such as imported ones."""
    if not study.unchecked:
        raise DocumentError("The study has no unchecked requirements.")
    parts, entries, start = [], [], 0
    for name, requirement in study.unchecked.items():
        parts.append(" ".join(requirement.text.split()) or name)
        entries.append((name, start, start + len(parts[-1])))
        start += len(parts[-1]) + 2
    return Specification("unchecked requirements", "\n\n".join(parts), entries=tuple(entries))


def from_file(path: Path) -> Specification:
    """Read text, Markdown, docx or PDF, by what the file holds."""
    try:
        with path.open("rb") as stream:
            content = stream.read(LARGEST_FILE + 1)
    except OSError as error:
        raise DocumentError(f"{path.name}: {error.strerror}.") from error
    if len(content) > LARGEST_FILE:
        raise DocumentError(f"{path.name}: the file is larger than {LARGEST_FILE // 10**6} MB.")
    if content.lstrip().startswith(b"%PDF-"):
        return _from_pdf(content, path.name)
    if content.startswith(b"PK\x03\x04"):
        return read_docx(content, path.name)
    stored = decoded(content)
    text = stored.text
    unreadable = f"{path.name}: this is not readable text, Markdown, docx or PDF"
    if text.startswith("{\\rtf") or path.suffix.lower() in (".pdf", ".docx", ".doc"):
        raise DocumentError(f"{unreadable}. Save it as one of those.")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise DocumentError(f"{unreadable}: line {line} holds a NUL character. Save it as one of those.")
    warnings = (f"{assumption(stored.assumed)} If signs look wrong, save it as UTF-8.",) if stored.assumed else ()
    return replace(from_text(text, path.name), warnings=warnings)


def _from_pdf(content: bytes, name: str) -> Specification:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    texts: list[str] = []
    starts, length = [], 0
    try:
        reader = pypdf.PdfReader(io.BytesIO(content))
        if reader.is_encrypted and not reader.decrypt(""):
            raise DocumentError(f"{name}: the PDF needs a password. Save a copy without one.")
        if len(reader.pages) > MOST_PAGES:
            raise DocumentError(f"{name}: the PDF has more than {MOST_PAGES:,} pages. Split it.")
        for page in reader.pages:
            texts.append(page.extract_text().replace("\t", " ").encode(errors="replace").decode().rstrip())
            starts.append(length)
            if (length := length + len(texts[-1]) + 1) > LONGEST_TEXT:
                break
    except DocumentError:
        raise
    except Exception as error:  # pypdf raises many unrelated types for a damaged file
        raise DocumentError(f"{name}: the PDF is damaged and cannot be read ({error}).") from error
    blank = [str(number) for number, text in enumerate(texts, 1) if not text.strip()]
    if len(blank) == len(texts):
        raise DocumentError(f"{name}: the PDF holds no text. If it is a scan, run text recognition on it first.")
    warnings = ["A PDF's text loses its tables and superscripts, so compare each number with the page."]
    if blank:
        warnings.append(f"No text was found on page {', '.join(blank)}, which may be a scan.")
    return Specification(name, "\n".join(texts), tuple(starts), warnings=tuple(warnings))
