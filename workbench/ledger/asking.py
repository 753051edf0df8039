"""What a record may need from the person at the keyboard. The terminal and the window each put the question."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Prompt:
    title: str
    text: str
    field: str
    secret: bool = False


Asker = Callable[[Prompt], str]
"""It is called on any thread, and waits. An empty answer declines."""

_askers: list[Asker] = []


@contextmanager
def asking_through(asker: Asker) -> Iterator[None]:
    _askers.append(asker)
    try:
        yield
    finally:
        _askers.remove(asker)


def ask(prompt: Prompt) -> str | None:
    """None if nobody is there to ask, as in a script."""
    return _askers[-1](prompt) if _askers else None
