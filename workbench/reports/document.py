"""A document as plain values. The web page, the PDF and the presentation's slides are all set from these."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from workbench.loop.state import Tone

Style = Literal["body", "strong", "muted", "code", "lead", "badge"]


@dataclass(frozen=True, slots=True)
class Text:
    """A paragraph. It is never read as markup."""

    words: str
    style: Style = "body"
    tone: Tone | None = None


@dataclass(frozen=True, slots=True)
class Image:
    content: bytes
    kind: Literal["png", "svg"]
    width: float
    height: float
    """In pixels at 96 to the inch. It shrinks to fit, and never grows."""
    description: str


@dataclass(frozen=True, slots=True)
class Bar:
    """A margin as a share of its limit, drawn to either side of zero."""

    share: float
    tone: Tone


Item = Text | Image | Bar
Cell = tuple[Item, ...]


@dataclass(frozen=True, slots=True)
class ReportRow:
    cells: tuple[Cell, ...]
    tone: Tone | None = None
    note: Cell = ()
    """It stands under the cells, from the widest column to the last."""
    goes_on: bool = False
    """The next row is a further line of this one."""


@dataclass(frozen=True, slots=True)
class Table:
    columns: tuple[tuple[str, int], ...]
    """Each one's title and relative width. With no titles there is no heading row."""
    rows: tuple[ReportRow, ...]

    @property
    def titled(self) -> bool:
        return any(title for title, _ in self.columns)

    @property
    def shares(self) -> tuple[float, ...]:
        whole = sum(width for _, width in self.columns)
        return tuple(width / whole for _, width in self.columns)

    @property
    def widest(self) -> int:
        return self.shares.index(max(self.shares))


@dataclass(frozen=True, slots=True)
class Callout:
    tone: Tone
    lines: tuple[Text, ...]


@dataclass(frozen=True, slots=True)
class Figure:
    image: Image
    caption: str


@dataclass(frozen=True, slots=True)
class Subheading:
    words: str


Block = Text | Table | Callout | Figure | Subheading


@dataclass(frozen=True, slots=True)
class ReportSection:
    title: str
    blocks: tuple[Block, ...]


@dataclass(frozen=True, slots=True)
class ReportDocument:
    kind: str
    title: str
    byline: str
    opening: tuple[Block, ...]
    sections: tuple[ReportSection, ...]
    footer: str


def row(
    *cells: str | Item | Iterable[Item], tone: Tone | None = None, note: Iterable[Item] = (), goes_on: bool = False
) -> ReportRow:
    """A row in which a string is body text, and empty text takes no room."""

    def cell(content: str | Item | Iterable[Item]) -> Cell:
        content = Text(content) if isinstance(content, str) else content
        items = (content,) if isinstance(content, Text | Image | Bar) else content
        return tuple(item for item in items if not isinstance(item, Text) or item.words)

    return ReportRow(tuple(map(cell, cells)), tone, cell(note), goes_on)


def table(columns: dict[str, int], rows: Iterable[ReportRow]) -> Table:
    """A table without the columns that no row fills."""
    rows = tuple(rows)
    used = [index for index in range(len(columns)) if any(each.cells[index] for each in rows)]
    specified = tuple(columns.items())
    return Table(
        tuple(specified[index] for index in used),
        tuple(replace(each, cells=tuple(each.cells[index] for index in used)) for each in rows),
    )


def facts(*pairs: tuple[str, str | Item | Iterable[Item]]) -> Table:
    rows = (row(Text(label, "muted"), content) for label, content in pairs)
    return Table((("", 1), ("", 4)), tuple(each for each in rows if each.cells[1]))


def callout(tone: Tone, *lines: Text) -> Callout:
    return Callout(tone, tuple(line for line in lines if line.words))


def words_of(parts: Iterable[Block | Item]) -> Iterator[str]:
    """All the text, in reading order, as for a screen reader."""
    for part in parts:
        match part:
            case Text(words) | Subheading(words) | Figure(caption=words) | Image(description=words):
                yield words
            case Callout():
                yield from words_of(part.lines)
            case Table():
                for each in part.rows:
                    yield " · ".join(words_of(item for cell in (*each.cells, each.note) for item in cell))
