"""What the public functions return. Attributes are the keys of the commands' JSON, in each name's declared unit."""

from __future__ import annotations

import html
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from fractions import Fraction
from typing import Any, Self

from workbench.wording import PROOF_NOTES

Design = Mapping[str, Fraction | str]
"""Each variable's exact number, or the name of its catalogue choice."""
Row = dict[str, float | str | bool | None]

_MOST_ROWS_SHOWN = 200


@dataclass(frozen=True, kw_only=True)
class _Result:
    """It can also be read as the JSON is: `result["verdict"]`."""

    def __getitem__(self, key: str) -> Any:
        if key.startswith("_") or key not in self.__dataclass_fields__:
            raise KeyError(key)
        return getattr(self, key)

    @classmethod
    def _of(cls, record: Any, **built: object) -> Self:
        known = {each.name: record[each.name] for each in fields(cls) if each.name in record}
        return cls(**(known | built))


@dataclass(frozen=True, kw_only=True)
class _Table(_Result):
    def to_records(self) -> list[Row]:
        """Rows of plain values, as `pandas.DataFrame` takes them."""
        raise NotImplementedError

    def _caption(self) -> list[str]:
        return []

    def _repr_html_(self) -> str:
        rows = self.to_records()
        titles = list(dict.fromkeys(title for row in rows for title in row))
        lines = [f"<p>{html.escape(line)}</p>" for line in self._caption()]
        lines += ["<table>", _html_row("th", titles)]
        lines += [_html_row("td", [row.get(title) for title in titles]) for row in rows[:_MOST_ROWS_SHOWN]]
        more = len(rows[_MOST_ROWS_SHOWN:])
        return "\n".join([*lines, "</table>", *[f"<p>and {more} more rows</p>"] * bool(more)])


@dataclass(frozen=True, kw_only=True)
class Finding(_Result):
    """One constraint at one design, in its worst case. The numbers are None where it has no value."""

    status: str
    """One of `pass`, `fail` and `error`."""
    blocking: bool
    case: str
    value: float | None = None
    limit: float | None = None
    margin: float | None = None
    """Negative when it fails."""
    unit: str = ""
    left: float | None = None
    relation: str = ""
    right: float | None = None
    """With `left` and `relation`, the comparison the way round that it is written."""
    message: str = ""
    """The cause of an error."""


@dataclass(frozen=True, kw_only=True)
class Check(_Table):
    """One design against every constraint. Its records have a row for each constraint."""

    passed: bool
    design: Design
    constraints: Mapping[str, Finding]
    out_of_range: Sequence[str]
    values: Mapping[str, float]
    """Every variable, unknown and derived name that has a number, in the nominal case."""
    by_case: Mapping[str, Mapping[str, float]]
    doubts: Sequence[str]
    yields: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """An estimate for each statistical stack."""

    def to_records(self) -> list[Row]:
        columns = ("status", "value", "limit", "margin", "unit", "case", "message")
        return [{"constraint": name} | {c: found[c] for c in columns} for name, found in self.constraints.items()]

    def _caption(self) -> list[str]:
        outside = [f"Out of range, or given no value: {', '.join(self.out_of_range)}."] * bool(self.out_of_range)
        return [f"The design {'passes' if self.passed else 'fails'}.", *outside, *self.doubts]


@dataclass(frozen=True, kw_only=True)
class Objective(_Result):
    value: Fraction | None
    """Of the design found."""
    bound: Fraction | None
    """It is proved that no design is better than this. None if nothing was proved in time."""
    sense: str = ""
    tight: bool = False


@dataclass(frozen=True, kw_only=True)
class Option(_Result):
    """A way out of a paradox."""

    kind: str
    title: str
    changes: Mapping[str, Fraction | bool]
    """The smallest that are enough, as `with_changes` takes them. True stands for a change that has no value."""
    design: Design | None
    """One that passes after the changes. None if they leave a paradox."""
    cost: float | None
    recommended: Mapping[str, Any]
    """The `changes`, `design` and `cost` with a margin."""
    clears: Sequence[int]
    """The positions of the conflicts that it ends."""
    note: str


@dataclass(frozen=True, kw_only=True)
class Solution(_Table):
    """A verdict and what follows. Its records have a row for each value or, in a paradox, each change of an option."""

    verdict: str
    """One of `feasible`, `paradox` and `undecided`."""
    design: Design | None
    values: Mapping[str, float]
    by_case: Mapping[str, Mapping[str, float]]
    doubts: Sequence[str]
    conflicts: Sequence[Sequence[str]]
    options: Sequence[Option]
    """Those that end the paradox."""
    certified: bool = False
    """Whether it is a paradox whose proof the independent checker has accepted."""
    partial_options: Sequence[Option] = ()
    objective: Objective | None = None
    limiters: Sequence[Mapping[str, Any]] = ()
    room: Mapping[str, Any] | None = None
    yields: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    ranges: Mapping[str, Mapping[str, Sequence[Fraction]]] = field(default_factory=dict)
    attempt: Mapping[str, Any] | None = None
    """Why it is undecided."""
    corrections: Sequence[Sequence[str]] = ()
    explanations: Sequence[Mapping[str, Any]] = ()
    complete: bool = True
    notes: Sequence[str] = ()

    def to_records(self) -> list[Row]:
        if self.design is None:
            return [
                {"option": number, "title": option.title, "term": term, "value": plain(value)}
                for number, option in enumerate(self.options, 1)
                for term, value in option.changes.items()
            ]
        choices: list[Row] = [
            {"name": name} | {case: self.design.get(f"{name}@{case}", value) for case in self.by_case}  # type: ignore[misc]
            for name, value in self.design.items()
            if isinstance(value, str) and "@" not in name
        ]
        names = dict.fromkeys(name for values in self.by_case.values() for name in values)
        return choices + [{"name": n} | {case: each.get(n) for case, each in self.by_case.items()} for n in names]

    def _caption(self) -> list[str]:
        conflicts = [f"In conflict: {', '.join(names)}." for names in self.conflicts]
        why = [self.attempt["reason"]] if self.attempt else [PROOF_NOTES[self.certified]] * (self.verdict == "paradox")
        return [f"{self.verdict.capitalize()}.", *why, *conflicts, *self.doubts]


def plain(value: Fraction | float | str | bool | None) -> float | str | bool | None:
    return float(value) if isinstance(value, Fraction) else value


def _html_row(tag: str, cells: Sequence[object]) -> str:
    words = ("" if cell is None else f"{cell:.6g}" if isinstance(cell, float) else str(cell) for cell in cells)
    return f"<tr>{''.join(f'<{tag}>{html.escape(each)}</{tag}>' for each in words)}</tr>"
