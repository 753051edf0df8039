"""A study's tables and catalogues, laid out as they would stand in a sheet."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from workbench.formulas.decimals import show_exact
from workbench.formulas.quantity import Unit
from workbench.formulas.tables import Map, description
from workbench.study.model import Study


@dataclass(frozen=True, slots=True)
class DataGrid:
    """One table or catalogue. Numbers are exact, in the units that the headings or `about` give. None is empty."""

    name: str
    about: str
    headings: tuple[str, ...]
    rows: tuple[tuple[str | Fraction | None, ...], ...]


def data_grids(study: Study) -> Iterator[DataGrid]:
    """The tables, then the catalogues, in the study's order."""
    for name, table in study.tables.items():
        if isinstance(table, Map):
            width, (down, across) = len(table.columns.knots), table.axes
            headings = (_titled("Input", down.unit), *(show_exact(knot, across.unit) for knot in across.knots))
            rows = ((knot, *table.cells[i * width : (i + 1) * width]) for i, knot in enumerate(down.knots))
            yield DataGrid(
                name, f"{description(table)} {_titled('Outputs', table.output_unit)}:", headings, tuple(rows)
            )
        else:
            headings = (_titled("Input", table.input_unit), _titled("Output", table.output_unit))
            yield DataGrid(name, description(table), headings, table.points)
    for name, catalogue in study.catalogues.items():
        headings = ("Item", *(_titled(attribute, unit) for attribute, unit in catalogue.units.items()))
        items: Iterator[tuple[str | Fraction, ...]] = (
            (label, *(item[attribute] for attribute in catalogue.units)) for label, item in catalogue.items.items()
        )
        yield DataGrid(name, f"A catalogue. {catalogue.text}".strip(), headings, tuple(items))


def _titled(words: str, unit: Unit) -> str:
    return f"{words} [{unit.symbol}]" if unit.text else words
