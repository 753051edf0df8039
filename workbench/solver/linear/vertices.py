"""From a vertex in floats, which lies on its limits, to decimals that meet them exactly."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction

import numpy as np
from flint import fmpq_mat

from workbench.formulas.decimals import is_decimal
from workbench.formulas.rigorous.reals import ZERO, Rational, rational, to_fraction
from workbench.solver.designs.landscape import Vector
from workbench.solver.linear.table import LinearTable
from workbench.solver.terms.linear_rows import Form, Ranges

ExactLimit = tuple[Form, str, Rational]
"""Coefficients, a relation and a number."""

_MARGINS = (1e-7, 1e-9, 2e-11)
_DIGITS = (4, 9, 12, 15)
_MOST_SOLVES = 30
_MOST_REPAIRED = 200
"""Rows."""


def designs_near(table: LinearTable, vertex: Vector, ranges: Ranges) -> Iterator[dict[str, Fraction]]:
    """Candidates for the assertion engine. The vertex itself is one if its decimals are short."""
    yield from _rounded(table, vertex, ranges, _DIGITS[:1])
    for margin in _MARGINS:
        if (inside := _moved_inside(table, vertex, margin)) is not None:
            yield from _rounded(table, table.polished(inside), ranges, _DIGITS)


def _moved_inside(table: LinearTable, point: Vector, margin: float) -> Vector | None:
    """A vertex with a relative margin on each inequality that can have one. Some pin each other, as equalities do."""
    free, strict = table.sides != 0, np.array([len(row.relation) == 1 for row in table.rows])
    margins = np.zeros(len(table.rows))
    for _ in range(_MOST_SOLVES):
        excesses, sizes = table.excesses(point)
        short = table.sides * excesses < 0.01 * margin * np.where(strict & (sizes == 0), table.scales, sizes)
        if not short[free].any():
            return point
        # A row whose terms are all zero is met exactly, and often could have no margin.
        margins = np.maximum(margins, margin * (sizes + table.scales) * (strict | (sizes > 0))) * free
        if (moved := table.solve(margins)) is not None:
            point = moved
        elif (pinned := (table.ray() != 0) & (margins > 0) & ~strict).any():
            free &= ~pinned
        else:
            break
    return None


def _rounded(table: LinearTable, point: Vector, ranges: Ranges, ladder: Sequence[int]) -> Iterator[dict[str, Fraction]]:
    for digits in ladder:
        texts = [f"{value:.{digits}g}" for value in point.tolist()]
        near = np.array([float(text) for text in texts])
        excesses, sizes = table.excesses(np.clip(near, table.low, table.high))
        slacks = np.where(table.sides == 0, 5e-10 * sizes + table.leeway - np.abs(excesses), table.sides * excesses)
        if (slacks < -1e-11 * sizes).any():
            continue
        numbers = {text: Fraction(*Decimal(text).as_integer_ratio()) for text in set(texts)}
        inner = (near > table.low) & (near < table.high)
        design = {
            name: numbers[text] if within else ranges[name][above]
            for name, text, within, above in zip(
                table.names, texts, inner.tolist(), (near > table.low).tolist(), strict=True
            )
        }
        tight = np.flatnonzero((table.sides != 0) & (slacks < 1e-13 * sizes)).tolist()
        movable = [table.names[column] for column in np.flatnonzero(inner & (near != 0)).tolist()]
        limits = [(row.coefficients, row.relation, row.limit) for row in map(table.rows.__getitem__, tight)]
        if len(tight) > _MOST_REPAIRED or repair(limits, design, movable):
            yield design


def repair(limits: Sequence[ExactLimit], design: dict[str, Fraction], movable: Sequence[str]) -> bool:
    """Put the design exactly on these limits, by elimination in rationals. False if that takes more than decimals."""
    forms = [form for form, _, _ in limits]
    misses = [limit - sum((c * rational(design[n]) for n, c in form.items()), ZERO) for form, _, limit in limits]
    if all(not miss or (miss < 0) == (limit[1][0] == ">") for limit, miss in zip(limits, misses, strict=True)):
        return True
    # Dividing by a coefficient such as 1 or 0.25 leaves a decimal, so those variables are the first pivots.
    awkward = {n for form in forms for n, c in form.items() if not is_decimal(to_fraction(1 / c))}
    read = {name for form in forms for name in form}
    names = sorted(filter(read.__contains__, movable), key=awkward.__contains__)
    matrix = [[*[form.get(n, ZERO) for n in names], miss] for form, miss in zip(forms, misses, strict=True)]
    reduced, rank = fmpq_mat(matrix).rref()
    for *entries, step in reduced.tolist()[:rank]:
        if not any(entries) or not is_decimal(to_fraction(step)):
            return False
        design[next(name for name, entry in zip(names, entries, strict=True) if entry)] += to_fraction(step)
    return True
