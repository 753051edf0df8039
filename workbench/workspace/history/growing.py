"""A sequence that gives a longer one in constant time, and stays as it was itself."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TypeVar, overload

Member = TypeVar("Member")


class GrowingList(Sequence[Member]):
    """Each is the start of a list that it shares with the longer ones made from it."""

    def __init__(self, shared: list[Member] | None = None) -> None:
        self._shared = shared or []
        self._length = len(self._shared)

    def plus(self, member: Member) -> GrowingList[Member]:
        shared = self._shared if len(self._shared) == self._length else self._shared[: self._length]
        shared.append(member)
        return GrowingList(shared)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Member]:
        return islice(self._shared, self._length)

    @overload
    def __getitem__(self, index: int) -> Member: ...

    @overload
    def __getitem__(self, index: slice) -> Sequence[Member]: ...

    def __getitem__(self, index: int | slice) -> Member | Sequence[Member]:
        return list(self)[index] if isinstance(index, slice) else self._shared[range(self._length)[index]]
