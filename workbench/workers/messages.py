"""What passes between a caller and its worker: pickles, in which large objects are sent once and then named.

An object whose class sets `kept_by_workers` has a copy on the other side for as long as the caller's one lives. So a
study is sent once, what is compiled from it is compiled once, and a result that refers to it holds the caller's own.
"""

from __future__ import annotations

import io
import itertools
import pickle
import struct
import weakref
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import IO, Any

from workbench.solver.watch import Watch

_HEADER = struct.Struct("!cQQ")

PREPARE, CALL, CANCEL, RELEASE = b"w", b"c", b"x", b"f"
READY, STARTED, RELAYED, RETURNED, RAISED = b"y", b"s", b"p", b"r", b"e"

Message = tuple[bytes, int, bytes]
"""Its kind, the number of its call, and a payload."""


@dataclass(frozen=True, slots=True)
class Relay:
    """A callback among a call's arguments. The worker's calls of it are repeated on the calling thread."""

    callback: Callable[..., object]

    def __call__(self, *arguments: object) -> None:
        self.callback(*arguments)

    def each(self, items: Callable[[], Iterable[object]]) -> None:
        """Hand over what a generator yields, as it comes."""
        for item in items():
            self(item)


def write(stream: IO[bytes], message: Message) -> None:
    kind, call, payload = message
    stream.write(_HEADER.pack(kind, call, len(payload)))
    stream.write(payload)
    stream.flush()


def read(stream: IO[bytes]) -> Message | None:
    """None once the other side has gone."""
    if len(header := stream.read(_HEADER.size)) < _HEADER.size:
        return None
    kind, call, size = _HEADER.unpack(header)
    return (kind, call, payload) if len(payload := stream.read(size)) == size else None


class CallerCopies:
    """The caller's record of what one worker keeps. The caller's tokens are odd, and the worker's even."""

    def __init__(self) -> None:
        self.released: deque[int] = deque()
        """The tokens of objects that have died here."""
        self._known: dict[int, tuple[int, weakref.ref[Any]]] = {}
        self._tokens = itertools.count(1, 2)

    def pack(self, work: object, callbacks: list[Callable[..., object]], kept: dict[int, Any]) -> bytes:
        """Pickle a call, noting its callbacks and kept objects. Payloads must be sent in the order of their packing."""
        new: dict[int, int] = {}

        def relayed(callback: Callable[..., object]) -> int:
            callbacks.append(callback)
            return len(callbacks) - 1

        def reduce(each: Any) -> Any:
            if isinstance(each, Watch):
                return _watch, (relayed(each.report),)
            if isinstance(each, Relay):
                return _relay, (relayed(each.callback),)
            if not _is_kept(each):
                return NotImplemented
            build, parts = each.__reduce__()
            if id(each) in self._known:
                kept[token := self._known[id(each)][0]] = each
                return _known_copy, (token, *filter(_is_kept, parts))
            kept[token := new.setdefault(id(each), next(self._tokens))] = each
            return _new_copy, (token, build, parts)

        payload = _pickled(work, reduce)
        for token in new.values():
            self._note(token, kept[token])
        return payload

    def unpack(self, payload: bytes, kept: dict[int, Any]) -> Any:
        def adopt(token: int, build: Callable[..., object], parts: tuple[object, ...]) -> object:
            self._note(token, made := build(*parts))
            return made

        return _Unpacker(payload, {_known_copy: kept.__getitem__, _new_copy: adopt}).load()

    def _note(self, token: int, each: object) -> None:
        known, released, place = self._known, self.released, id(each)

        def forget(_: object) -> None:
            del known[place]
            released.append(token)

        known[place] = token, weakref.ref(each, forget)


class WorkerCopies:
    """The worker's copies of the caller's objects."""

    def __init__(self) -> None:
        self._copies: dict[int, object] = {}
        self._tokens = itertools.count(2, 2)

    def release(self, payload: bytes) -> None:
        for token in pickle.loads(payload):
            del self._copies[token]

    def unpack(
        self,
        payload: bytes,
        given: dict[int, tuple[int, object]],
        watch: Callable[[int], Watch],
        relay: Callable[[int], Relay],
    ) -> Any:
        """A call's work. `given` notes its kept objects, which alone are sure to be alive when the answer arrives."""

        def known_copy(token: int, *within: object) -> object:
            given[id(self._copies[token])] = token, self._copies[token]
            return self._copies[token]

        def new_copy(token: int, build: Callable[..., object], parts: tuple[object, ...]) -> object:
            self._copies[token] = build(*parts)
            return known_copy(token)

        return _Unpacker(payload, {_known_copy: known_copy, _new_copy: new_copy, _watch: watch, _relay: relay}).load()

    def pack(self, answer: object, given: dict[int, tuple[int, object]]) -> bytes:
        new: dict[int, object] = {}

        def reduce(each: Any) -> Any:
            if isinstance(each, Exception) and type(each).__module__.startswith("workbench."):
                return _error, (type(each), each.args), vars(each)
            if not _is_kept(each):
                return NotImplemented
            if id(each) in given:
                return _known_copy, (given[id(each)][0],)
            new[token := next(self._tokens)] = each
            return _new_copy, (token, *each.__reduce__())

        payload = _pickled(answer, reduce)
        self._copies.update(new)
        return payload


def _is_kept(each: object) -> bool:
    return hasattr(type(each), "kept_by_workers")


class _Packer(pickle.Pickler):
    def __init__(self, stream: IO[bytes], reduce: Callable[[Any], Any]) -> None:
        super().__init__(stream, pickle.HIGHEST_PROTOCOL)
        self._reduce = reduce

    def reducer_override(self, each: Any) -> Any:
        return self._reduce(each)


class _Unpacker(pickle.Unpickler):
    def __init__(self, payload: bytes, meanings: dict[Any, Callable[..., object]]) -> None:
        super().__init__(io.BytesIO(payload))
        self._meanings = meanings

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return self._meanings.get(found, found) if module == __name__ else found


def _pickled(value: object, reduce: Callable[[Any], Any]) -> bytes:
    _Packer(stream := io.BytesIO(), reduce).dump(value)
    return stream.getvalue()


def _error(kind: type[Exception], arguments: tuple[object, ...]) -> Exception:
    """Our errors word their own messages, so pickle's way of calling the class with the message would not do."""
    return kind.__new__(kind, *arguments)


def _known_copy(*parts: object) -> None:
    """This and the next three only mark places in a payload. Whoever unpacks it gives them their meaning."""


def _new_copy(*parts: object) -> None: ...


def _watch(*parts: object) -> None: ...


def _relay(*parts: object) -> None: ...
