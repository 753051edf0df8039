"""A doubt, and the changes to a study's text that would end it."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Rewrite:
    """One value of the study's file, as it is and as it should be."""

    path: tuple[str | int, ...]
    old: str
    new: str


@dataclass(frozen=True, slots=True)
class Remedy:
    """One reading of what was meant, as the rewrites of the file that would say it. They are made together."""

    label: str
    """Short enough for a button."""
    rewrites: tuple[Rewrite, ...]
    meaning: str = ""


@dataclass(frozen=True, slots=True)
class Doubt:
    """A sign that an entry may not say what was meant. `text` is whole sentences, and names the entry."""

    kind: str
    """What the entry lists under `meant` to set the doubt aside."""
    section: str
    name: str
    text: str
    remedies: tuple[Remedy, ...] = ()
    """The likeliest first."""
    entries: tuple[tuple[str, str], ...] = ()
    """The section and written key of each entry that it concerns. If there are none, it is `name` alone."""
    library: str = ""
    """The included file that it is about, which is where it must be mended or marked."""
