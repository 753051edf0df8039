"""The model that Excel's Solver keeps in a sheet's hidden names."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from workbench.importers.workbooks.addresses import CellRef
from workbench.importers.workbooks.book import Workbook
from workbench.importers.workbooks.references import FormulaSite
from workbench.importers.workbooks.roles import Limit
from workbench.importers.workbooks.syntax import Named, Reference

_RELATIONS = {1: "<=", 2: "=", 3: ">=", 4: "integer", 5: "binary", 6: "different"}
_NUMBER = re.compile(r'"?\s*([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d{1,2})?)\s*(%?)"?')
_MOST_CELLS = 10_000


@dataclass
class SolverModel:
    sheet: str
    variables: list[CellRef]
    limits: list[tuple[CellRef, str, Limit | str]] = field(default_factory=list)
    """A cell, one of `<=`, `=`, `>=` and `<>`, and a limit, which as text is a formula."""
    integers: set[CellRef] = field(default_factory=set)
    objective: tuple[CellRef, Literal["minimise", "maximise"]] | None = None
    non_negative: bool = False
    """Variables with no lower limit of their own are at least 0."""
    unread: list[str] = field(default_factory=list)


def solver_models(book: Workbook) -> list[SolverModel]:
    """One for each sheet that has variable cells."""
    sheets = [sheet for sheet in book.sheets if (sheet, "solver_adj") in book.contents.names]
    if not sheets and ("", "solver_adj") in book.contents.names:
        sheets = list(book.sheets)[:1]
    return [model for sheet in sheets if (model := _Reader(book, sheet).model()).variables]


class _Reader:
    def __init__(self, book: Workbook, sheet: str) -> None:
        self._book, self._sheet = book, sheet

    def model(self) -> SolverModel:
        model = SolverModel(self._sheet, self._cells("adj"), non_negative=self._number("neg") == 1)
        # Names beyond the count are left over from constraints that were deleted.
        for index in range(1, min(int(self._number("num") or 0), _MOST_CELLS) + 1):
            self._read_constraint(model, index)
        for cell in self._cells("opt")[:1]:
            if (kind := self._number("typ")) == 3:
                model.limits.append((cell, "=", self._number("val") or 0.0))
            else:
                model.objective = (cell, "minimise" if kind == 2 else "maximise")
        return model

    def _read_constraint(self, model: SolverModel, index: int) -> None:
        cells, relation = self._cells(f"lhs{index}"), _RELATIONS.get(int(self._number(f"rel{index}") or 0), "")
        if cells and relation in ("integer", "binary", "different"):
            model.integers.update(cells)
            low, high = (0.0, 1.0) if relation == "binary" else (1.0, float(len(cells)))
            for place, cell in enumerate(cells if relation != "integer" else ()):
                model.limits += [(cell, ">=", low), (cell, "<=", high)]
                model.limits += [(cell, "<>", other) for other in cells[:place] if relation == "different"]
            return
        number, text = self._number(f"rhs{index}"), self._text(f"rhs{index}").strip('"').removeprefix("=")
        limits: list[Limit | str] = [number] if number is not None else [*self._cells(f"rhs{index}")] or [text]
        if not cells or not relation or not text or "#REF!" in text or len(limits) not in (1, len(cells)):
            model.unread.append(f"Solver's constraint {index} on sheet '{self._sheet}' is broken, and was left out.")
        else:
            model.limits += [(cell, relation, limits[place % len(limits)]) for place, cell in enumerate(cells)]

    def _text(self, key: str) -> str:
        names = self._book.contents.names
        return (names.get((self._sheet, f"solver_{key}")) or names.get(("", f"solver_{key}")) or ("", ""))[1]

    def _number(self, key: str) -> float | None:
        match = _NUMBER.fullmatch(self._text(key))
        return float(match[1].replace(",", ".")) / (100 if match[2] else 1) if match else None

    def _cells(self, key: str) -> list[CellRef]:
        return list(dict.fromkeys(self._listed(self._text(key))))

    def _listed(self, text: str) -> Iterator[CellRef]:
        references, site = self._book.references, FormulaSite(CellRef(self._sheet, 1, 1))
        nodes = [references.tree(part) for part in re.findall(r"(?:'[^']*'|[^,'])+", text)]
        areas = [references.area(node, site) if isinstance(node, Reference | Named) else None for node in nodes]
        if all(area and area.height * area.width <= _MOST_CELLS for area in areas):
            yield from (cell for area in areas if area for cell in area.cells())
