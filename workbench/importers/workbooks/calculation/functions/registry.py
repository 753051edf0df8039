"""The table of functions that can be translated."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from workbench.importers.workbooks.calculation.values import Value

_Run = TypeVar("_Run", bound=Callable[..., Value])


@dataclass(frozen=True, slots=True)
class ExcelFunction:
    run: Callable[..., Value]
    kinds: str
    """A letter for each argument: `s` is a single value, `r` may be a range, and `a` is worked out as an array."""
    repeated: int
    """How many of the last letters repeat."""
    fewest: int
    most: int
    placed: bool
    """It is first given the formula's own cell, and the workbook's cells."""

    def kind(self, place: int) -> str:
        beyond = place - len(self.kinds)
        return self.kinds[place if beyond < 0 else beyond % self.repeated - self.repeated]


FUNCTIONS: dict[str, ExcelFunction] = {}


def function(names: str, kinds: str = "s", *, repeated: int = 1, placed: bool = False) -> Callable[[_Run], _Run]:
    """Enter a function under each of its names. Its signature gives the number of arguments."""

    def enter(run: _Run) -> _Run:
        FUNCTIONS.update(
            dict.fromkeys(names.split(), ExcelFunction(run, kinds, repeated, *arity(run, 2 * placed), placed))
        )
        return run

    return enter


def arity(run: Callable[..., object], skipped: int = 0) -> tuple[int, int]:
    """The fewest and the most arguments that it takes."""
    parameters = list(inspect.signature(run).parameters.values())[skipped:]
    single = [each for each in parameters if each.kind == each.POSITIONAL_OR_KEYWORD]
    unlimited = any(each.kind == each.VAR_POSITIONAL for each in parameters)
    return sum(each.default is each.empty for each in single), 255 if unlimited else len(single)
