"""What a record may need from the person at the keyboard. The terminal and the window each put the question."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Prompt:
    """A question whose answer is one line of text, labelled `field`. A `secret` one is hidden as it is typed."""

    title: str
    text: str
    field: str
    secret: bool = False


Asker = Callable[[Prompt], str]
"""It is called on any thread, and waits. An empty answer declines."""

_askers: list[Asker] = []


@contextmanager
def asking_through(asker: Asker) -> Iterator[None]:
    """Within the block, `ask` goes to this asker from every thread. The one that was named last wins."""
    _askers.append(asker)
    try:
        yield
    finally:
        _askers.remove(asker)


def ask(prompt: Prompt) -> str | None:
    """None if nobody is there to ask, as in a script."""
    return _askers[-1](prompt) if _askers else None
