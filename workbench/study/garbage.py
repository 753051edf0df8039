"""Keep Python's cycle collector from making a large reading or solve slower than linear."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_ALLOCATIONS = 200_000


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """For work that builds many long-lived objects: at the usual rate the collector walks them all again and again."""
    before = gc.get_threshold()
    # Other such work, or the program itself, may have taken charge of the collector already.
    ours = gc.isenabled() and 0 < before[0] < _ALLOCATIONS
    if ours:
        gc.set_threshold(_ALLOCATIONS, *before[1:])
    try:
        yield
    finally:
        if ours:
            gc.set_threshold(*before)
