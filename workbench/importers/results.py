"""What an import adds to a study."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from workbench import files
from workbench.editing.entries import add_entries
from workbench.editing.yaml_text.document import StudyText, Value
from workbench.formulas.errors import quoted
from workbench.formulas.parser import is_name
from workbench.study.errors import refusal
from workbench.study.parsing.documents import NOUNS
from workbench.study.reader import bytes_of
from workbench.wording import counted

MAX_FILE_BYTES = 30_000_000
MAX_UNPACKED_BYTES = 100_000_000
Entries = dict[str, dict[str, Value]]


@dataclass(frozen=True, slots=True)
class Imported:
    sections: Mapping[str, Entries]
    skipped: tuple[str, ...] = ()
    """Each part of the file that was left out, with its place and the reason."""
    notes: tuple[str, ...] = ()
    """What was assumed, for the user to check."""

    def added_to(self, document: StudyText) -> StudyText:
        for section, entries in self.sections.items():
            if entries:
                document = add_entries(document, section, entries)
        return document

    @property
    def summary(self) -> str:
        counts = [(len(entries), NOUNS[section]) for section, entries in self.sections.items() if entries]
        return ", ".join(counted(count, noun) for count, noun in counts) or "nothing"


def identifier(label: str) -> str:
    """A name that a formula can use, made from a heading or a label."""
    name = re.sub(r"[^\w]+|[⁰¹²³⁴⁵⁶⁷⁸⁹]", "_", label.strip()).strip("_") or "value"
    return label if is_name(label) else name if is_name(name) else f"_{name}"


def content_of(path: Path) -> bytes:
    """A foreign file's bytes, or StudyError."""
    return bytes_of(path, MAX_FILE_BYTES)


def text_in(content: bytes, encoding: str, file: str, declared: str = "") -> tuple[str, str]:
    """A file's text, and the encoding if one was assumed. `encoding` is the user's choice, if they made one."""
    if not encoding:
        read = files.decoded(content, declared)
        return read.text, read.assumed
    try:
        return content.decode(encoding).removeprefix("\ufeff"), ""
    except UnicodeError as error:
        line = content[: getattr(error, "start", 0)].count(b"\n") + 1
        raise refusal("", f"This is not text in the encoding {encoding}. Choose another.", file, line) from None
    except (LookupError, ValueError):
        cause = f"{quoted(encoding)} is not an encoding. Name one such as utf-8, windows-1251, gbk or shift_jis."
        raise refusal("", cause, file) from None
