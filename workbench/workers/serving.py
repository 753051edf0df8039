"""The worker's side: each call runs on a thread of its own, and the process ends when its caller's pipe closes."""

from __future__ import annotations

import faulthandler
import os
import pickle
import sys
import threading
import traceback
from collections.abc import Callable
from typing import IO, Any, NoReturn

from workbench import garbage
from workbench.solver.watch import Watch
from workbench.workers import messages

# A frame of a plot must not queue behind a long solve.
_SWITCH_INTERVAL = 1e-3


def serve() -> NoReturn:
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Libraries print what they like, and that must not reach the pipe.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    if sys.stderr:
        faulthandler.enable()
    sys.setswitchinterval(_SWITCH_INTERVAL)
    garbage.collect_seldom()
    try:
        _Server(answers).listen(requests)
    except Exception:
        traceback.print_exc()
    os._exit(0)


class _Server:
    def __init__(self, answers: IO[bytes]) -> None:
        self._answers = answers
        self._writing = threading.Lock()
        self._store = messages.WorkerCopies()
        self._stops: dict[int, threading.Event] = {}

    def listen(self, requests: IO[bytes]) -> None:
        while message := messages.read(requests):
            kind, call, payload = message
            if kind == messages.CALL:
                self._begin(call, payload)
            elif kind == messages.PREPARE:
                # Before any call, since threads that import at once can find each other's modules half made.
                pickle.loads(payload)()
                self._send(messages.READY, 0, b"")
            elif kind == messages.RELEASE:
                self._store.release(payload)
            elif stop := self._stops.get(call):
                stop.set()

    def _begin(self, call: int, payload: bytes) -> None:
        stop = self._stops[call] = threading.Event()
        given: dict[int, tuple[int, object]] = {}

        def relay(number: int) -> messages.Relay:
            return messages.Relay(
                lambda *arguments: self._send(messages.RELAYED, call, self._store.pack((number, arguments), given))
            )

        def run(work: Callable[[], Any]) -> None:
            self._send(messages.STARTED, call, b"")
            try:
                kind, answer = messages.RETURNED, self._store.pack(work(), given)
            except Exception as error:
                kind, answer = messages.RAISED, self._store.pack(_portable(error), given)
            except BaseException:
                # A panic in native code. The caller would otherwise wait for ever.
                traceback.print_exc()
                os._exit(1)
            del self._stops[call]
            self._send(kind, call, answer)

        work = self._store.unpack(payload, given, lambda number: Watch(stop.is_set, relay(number)), relay)
        threading.Thread(target=run, args=(work,)).start()

    def _send(self, kind: bytes, call: int, payload: bytes) -> None:
        with self._writing:
            try:
                messages.write(self._answers, (kind, call, payload))
            except OSError:
                os._exit(0)


def _portable(error: Exception) -> Exception:
    """An error that was written for the user goes as it is, and a fault with the place where it happened."""
    if type(error).__module__.startswith("workbench."):
        return error
    place = "In the worker process:\n" + "".join(traceback.format_exception(error))
    try:
        copy: Exception = pickle.loads(pickle.dumps(error))
    except Exception:
        copy = RuntimeError(repr(error))
    copy.add_note(place)
    return copy
