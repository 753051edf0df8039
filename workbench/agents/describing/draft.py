"""A draft study: its entries, where each came from, and what the person has decided about it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

from workbench.agents.compiler.specification import Specification
from workbench.agents.describing.clauses import Quotation, RequestClause, clauses_of
from workbench.editing.entries import unused
from workbench.formulas.reading import parse
from workbench.formulas.tree import names_in

EntryKind = Literal["parameter", "variable", "derived", "constraint", "objective", "words"]
Origin = Literal["quoted", "model", "guessed", "person"]
"""Who gave an entry's text: the request, the model, a rule of thumb of ours, or the person."""
Acceptance = Literal["open", "accepted", "rejected"]

QUANTITIES: tuple[EntryKind, ...] = ("parameter", "variable", "derived")
FORMULAS: tuple[EntryKind, ...] = ("derived", "constraint", "objective")
NOT_DRAFTED = "The model has not drafted it yet."


@dataclass(frozen=True, slots=True)
class DraftEntry:
    name: str
    kind: EntryKind
    text: str = ""
    """A value with its unit, a range as `1 .. 5`, a formula or an assertion. Empty while it is missing."""
    unit: str = ""
    origin: Origin = "model"
    clause: int | None = None
    quote: Quotation | None = None
    """Of its number, if the request gives that."""
    reason: str = ""
    """Why it is missing, or kept in words."""
    doubts: tuple[str, ...] = ()
    sense: Literal["minimise", "maximise"] = "minimise"
    whole: bool = False
    decision: Acceptance = "open"

    @property
    def reads(self) -> tuple[str, ...]:
        return _names_read(self.text) if self.text and self.kind in FORMULAS else ()


@dataclass(frozen=True, slots=True)
class ProblemDraft:
    sources: tuple[Specification, ...]
    """The request, then the documents."""
    clauses: tuple[RequestClause, ...]
    entries: Mapping[str, DraftEntry]
    named: Mapping[tuple[int, int], str] = field(default_factory=dict)
    """By clause and position: the parameter that a number became, or the quantity that it limits."""
    done: frozenset[str] = frozenset()
    """The steps that have been taken, with or without success."""
    model: str = ""
    stopped: str = ""
    """Why the model did not get to the end."""

    def having(self, *entries: DraftEntry) -> ProblemDraft:
        return replace(self, entries={**self.entries, **{entry.name: entry for entry in entries}})

    def without(self, *names: str) -> ProblemDraft:
        return replace(self, entries={name: entry for name, entry in self.entries.items() if name not in names})

    def of_kind(self, *kinds: EntryKind) -> list[DraftEntry]:
        return [entry for entry in self.entries.values() if entry.kind in kinds]

    def free_name(self, stem: str) -> str:
        return unused(stem, self.entries)

    def quote_of(self, entry: DraftEntry) -> Quotation | None:
        """Its number in the text, or else its sentence."""
        return entry.quote or (self.clauses[entry.clause].quote if entry.clause is not None else None)

    def closure(self, names: Iterable[str]) -> list[str]:
        """These names, and all that they rest on."""
        found = list(dict.fromkeys(names))
        for name in found:
            if name in self.entries:
                found += [read for read in self.entries[name].reads if read not in found]
        return found

    @property
    def used(self) -> list[str]:
        """All that bears on a constraint or the objective."""
        return self.closure(entry.name for entry in self.of_kind("constraint", "objective"))


def begin(sources: Sequence[Specification]) -> ProblemDraft:
    """Each clause starts as a requirement in words, so wherever the model stops, none is lost."""
    names: list[str] = []
    for source in sources:
        names.append(unused(source.name, names))
    sources = tuple(replace(source, name=name) for source, name in zip(sources, names, strict=True))
    clauses = clauses_of(sources)
    entries = (
        DraftEntry(
            f"requirement_{position + 1}",
            "words",
            origin="quoted",
            clause=position,
            reason=each.obstacle or NOT_DRAFTED,
        )
        for position, each in enumerate(clauses)
    )
    return ProblemDraft(sources, clauses, {entry.name: entry for entry in entries})


@lru_cache(maxsize=1024)
def _names_read(formula: str) -> tuple[str, ...]:
    return names_in(parse(formula))
