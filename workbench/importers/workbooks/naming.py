"""Names for cells: the workbook's own, else from the text beside them, else their addresses."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import count

from workbench.formulas.functions import FUNCTIONS
from workbench.formulas.parser import is_name
from workbench.importers.workbooks import labels
from workbench.importers.workbooks.addresses import CellRef
from workbench.importers.workbooks.book import Workbook

PART = "__"
"""Joins a cell's name to that of a part of its formula, and is in no cell's own name."""
_LONGEST = 40
_WORD, _ASIDE = re.compile(r"[^\W_]+"), re.compile(r"(?<=\S)\s+[(\[][^()\[\]]*[)\]]\s*$")


def display_label(book: Workbook, cell: CellRef) -> str:
    """The cell's label, with its unit in brackets."""
    label, unit = book.label(cell) or book.defined_names.get(cell, ""), book.unit(cell)
    return f"{label} ({unit})" if label and unit and not label.endswith(f"({unit})") else label


class Namer:
    """Gives each cell one name, and no name twice."""

    def __init__(self, book: Workbook, given: Mapping[CellRef, str], taken: Iterable[str] = ()) -> None:
        self._book, self._given = book, given
        self._taken = {*given.values(), *taken, *FUNCTIONS, "log"}
        self.names: dict[CellRef, str] = {}

    def name(self, cell: CellRef, preferred: str = "", suffix: str = "") -> str:
        """The `suffix` follows a name that is made from a label."""
        if cell not in self.names:
            free = (n for n in self._candidates(cell, preferred, suffix) if n not in self._taken and is_name(n))
            self.names[cell] = self._given.get(cell) or next(free)
            self._taken.add(self.names[cell])
        return self.names[cell]

    def _candidates(self, cell: CellRef, preferred: str, suffix: str) -> Iterator[str]:
        if preferred:
            yield preferred
        if defined := self._book.defined_names.get(cell):
            yield "_".join(_WORD.findall(defined))
        if label := _identifier(self._book.label(cell)):
            yield f"{label}_{suffix}" if suffix else label
            heading = _identifier(labels.heading_of(self._book.sheets[cell.sheet], cell.row, cell.column))
            if heading.lower() not in label.lower():
                yield f"{label}_{heading}"
        stem = "_".join(filter(None, (label or _identifier(cell.sheet) or "cell", cell.address)))
        yield stem
        yield from (f"{stem}_{number}" for number in count(2))


@lru_cache(maxsize=256)
def _identifier(text: str) -> str:
    """Several words are put in lower case. A symbol such as `Fy` or `MTOW` stays as it is written."""
    text = unicodedata.normalize("NFKC", text).replace("%", " percent ").replace("'", "")
    words = _WORD.findall(_ASIDE.sub("", text))
    if " " in text.strip() or (text.istitle() and len(text) > 2):
        words = [word.lower() for word in words]
    while len(words) > 1 and len("_".join(words)) > _LONGEST:
        words.pop()
    name = "_".join(words)[:_LONGEST]
    return name if not name or is_name(f"{name}_") else f"n{name}" if is_name(f"n{name}") else ""
