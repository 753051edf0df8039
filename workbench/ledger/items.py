"""One thing that evidence or an approval rests on, and how to tell a person that it has changed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from workbench.ledger.digests import digest


@dataclass(frozen=True, slots=True)
class Item:
    """One fact, such as a value or a formula. Only `hash` decides whether it changed; the rest is for messages."""

    hash: str
    """Of its meaning, so that comments, spacing and the way a number is written make no difference."""
    shown: str = ""
    file: str = ""
    """The included file that defines it, if the study's own does not."""


Items = Mapping[str, Item]
"""Each key is `kind:name`."""

_SUBJECTS = {
    "assertion": "the assertion of {}",
    "value": "{}",
    "formula": "the formula of {}",
    "equation": "the equation of {}",
    "root": "the root taken for {}",
    "tolerance": "the tolerance of {}",
    "attribute": "{}",
    "position": "the place of {} in its catalogue",
    "rows": "the order of the choices of {}",
    "cases": "the operating cases of {}",
    "file": "the file {}",
    "tool": "the tool behind {}",
    "engine": "the assertion engine",
    "after": "what its prerequisite {} rests on",
    "order": "the prerequisites of {}",
    "words": "the wording of {}",
    "standing": "the severity or owner of {}",
    "design": "the set of variables",
    "range": "the range of {}",
    "study": "the study's {}",
}
_LONGEST_SHOWN = 80


def combined_hash(items: Items) -> str:
    """One hash of every key and its item's hash, whatever their order."""
    return digest({key: item.hash for key, item in items.items()})


def changes(before: Items, after: Items) -> tuple[str, ...]:
    """A sentence for each item that is in both and differs."""
    return tuple(
        _changed(key, before[key], item)
        for key, item in after.items()
        if key in before and before[key].hash != item.hash
    )


def differences(before: Items, after: Items) -> tuple[str, ...]:
    """The changes, then what was added and removed."""
    added = (f"{_subject(key, item)} was added" for key, item in after.items() if key not in before)
    removed = (f"{_subject(key, item)} was removed" for key, item in before.items() if key not in after)
    return (*changes(before, after), *added, *removed)


def _changed(key: str, old: Item, new: Item) -> str:
    telling = old.shown != new.shown and all(0 < len(item.shown) <= _LONGEST_SHOWN for item in (old, new))
    return f"{_subject(key, new)} changed" + (f" from {old.shown} to {new.shown}" if telling else "")


def _subject(key: str, item: Item) -> str:
    kind, _, name = key.partition(":")
    return _SUBJECTS.get(kind, f"the {kind} {{}}").format(name) + (f" (in {item.file})" if item.file else "")
