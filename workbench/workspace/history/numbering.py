"""One numbering for the decisions of a merged audit file, where each branch counted its own from the same point."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from workbench.ledger.audit_file.records import MERGE, START, Record
from workbench.loop.state import Event
from workbench.wording import listed, noun_for
from workbench.workspace.decisions.decision import Decision
from workbench.workspace.decisions.overrides import Current
from workbench.workspace.history.entries import from_record


@dataclass(frozen=True, slots=True)
class DecisionsAtMerge:
    """The decisions at a merge record, by their numbers in this file."""

    ours: tuple[int, ...]
    """Those that the first side had, in the order in which it numbered them."""
    theirs: tuple[int, ...]
    unseen: frozenset[int]
    """Those earlier in the file that neither side had."""


def turning_points(records: Sequence[Record]) -> set[str]:
    """The hashes of the records at which branches part or end."""
    return {
        parent
        for before, record in pairwise(records)
        if record.kind == MERGE or record.previous != before.hash
        for parent in record.parents
    }


def renumbered(records: Sequence[Record]) -> Iterator[tuple[Record, Decision | DecisionsAtMerge]]:
    """The decisions and merges of a whole file. A decision's number is its place among all of the file's."""
    wanted, saved = turning_points(records), dict[str, tuple[int, ...]]({START: ()})
    known: list[int] = []
    count, last, unseen = 0, START, frozenset[int]()
    for record in records:
        if record.kind == MERGE or record.previous != last:
            sides = [saved[parent] for parent in record.parents]
            known = list(dict.fromkeys(number for side in sides for number in side))
            unseen = frozenset(range(1, count + 1)).difference(known)
            if record.kind == MERGE:
                yield record, DecisionsAtMerge(sides[0], sides[1], unseen)
        if record.kind == "decision" and isinstance(decision := from_record(record), Decision):
            count += 1
            target = known[decision.target - 1] if 0 < decision.target <= len(known) else 0
            known.append(count)
            if (count, target, unseen) != (decision.number, decision.target, decision.unseen):
                decision = replace(decision, number=count, target=target, unseen=unseen)
            yield record, decision
        if (last := record.hash) in wanted:
            saved[last] = tuple(known)


def merge_events(
    by: str, joining: DecisionsAtMerge, decisions: Sequence[Decision], current: Current
) -> tuple[Event, ...]:
    events = [Event(f"{by or 'Someone'} merged the two branches, and every record of both is kept.", "info")]
    ours = set(joining.ours)
    moved = [(was, now) for was, now in enumerate(joining.theirs, 1) if was != now and now not in ours]
    if moved:
        was, now = (_span(numbers) for numbers in zip(*moved, strict=True))
        who = listed(dict.fromkeys(decisions[number - 1].by for _, number in moved))
        events.append(Event(f"{was.capitalize()} by {who} {'are' if moved[1:] else 'is'} now {now}.", "info"))
    for numbers in dict.fromkeys(tuple(sorted({o.decision, *o.rivals})) for o in current.values() if o.rivals):
        which = listed([str(number) for number in numbers])
        events.append(Event(f"Decisions {which} change the same term, and are suspended until one is picked.", "warn"))
    return tuple(events)


def _span(numbers: Sequence[int]) -> str:
    if len(numbers) > 2 and list(numbers) == list(range(numbers[0], numbers[-1] + 1)):
        return f"decisions {numbers[0]} to {numbers[-1]}"
    return f"{noun_for(len(numbers), 'decision')} {listed([str(number) for number in numbers])}"
