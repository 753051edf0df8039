"""A specification's text, and the places in it. Spans count characters of this text."""

from __future__ import annotations

import bisect
from dataclasses import dataclass
from functools import cached_property

LONGEST_TEXT = 1_000_000
MOST_LINES = 50_000


class DocumentError(ValueError):
    pass


@dataclass(frozen=True)
class Specification:
    name: str
    text: str
    pages: tuple[int, ...] = ()
    """Where each page of a PDF starts."""
    entries: tuple[tuple[str, int, int], ...] = ()
    """The name and span of each of a study's unchecked requirements, if the text was made from those."""
    warnings: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if len(self.text) > LONGEST_TEXT:
            raise DocumentError(f"{self.name}: the text is longer than {LONGEST_TEXT:,} characters. Split it.")
        if self.text.count("\n") > MOST_LINES:
            raise DocumentError(f"{self.name}: the text is longer than {MOST_LINES:,} lines. Split it.")
        if not self.text.strip():
            raise DocumentError(f"{self.name}: there is no text to compile.")

    def place_of(self, offset: int) -> str:
        if self.pages:
            return f"page {bisect.bisect_right(self.pages, offset)}"
        return f"line {bisect.bisect_left(self._line_ends, offset) + 1}"

    @cached_property
    def _line_ends(self) -> list[int]:
        return [offset for offset, character in enumerate(self.text) if character == "\n"]
