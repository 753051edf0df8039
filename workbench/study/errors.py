"""Faults in a study, each with its place and cause."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from workbench.formulas.tree import Span

_MOST_SHOWN = 50


@dataclass(frozen=True, slots=True)
class Fault:
    """One thing to mend. `section`, `name` and `field` let an editor go to it, and as text it is one line."""

    file: str
    line: int
    """From 1; 0 if the fault has no line."""
    entry: str
    """In words, such as "constraint 'narrow'"."""
    cause: str
    section: str = ""
    name: str = ""
    field: str = ""
    span: Span | None = None
    """Within the field's text, for a fault in a formula."""
    incomplete: bool = False
    """Something is merely missing, which a study that includes this file could supply."""
    member: str = ""
    """Of a family, whose key is `name`: the first member that has the fault."""
    cycle: tuple[str, ...] = ()
    """The names that depend on each other, if that is the fault."""

    def __str__(self) -> str:
        place = f"{self.file}, line {self.line}" if self.line else self.file
        return ": ".join(part for part in (place, self.entry, self.cause) if part)


class StudyError(ValueError):
    """A study, or a value given for one of its names, cannot be used."""

    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = tuple(faults)
        super().__init__(self.faults)

    def __str__(self) -> str:
        lines = [str(fault) for fault in self.faults[:_MOST_SHOWN]]
        if len(self.faults) > _MOST_SHOWN:
            lines.append(f"... and {len(self.faults) - _MOST_SHOWN} more.")
        return "\n".join(lines)


def refusal(entry: str, cause: str, file: str = "", line: int = 0) -> StudyError:
    """The error, for the caller to raise, that has this one fault."""
    return StudyError([Fault(file, line, entry, cause)])
