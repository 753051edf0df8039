"""The record of every call (prompt, reply and cost), and its replay with no model.

It is JSON Lines, one exchange a line. Keys and private reasoning are removed before a reply gets here.
"""

from __future__ import annotations

import json
import os
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from workbench.agents.calls import CallFault, ModelReply, ModelRequest, Transport, Usage
from workbench.files import decode, sync_file
from workbench.formats import reading, stored
from workbench.locations import data_folder
from workbench.storing import from_json, to_json

_OPENING = '{"format": '


class RecordingError(ValueError):
    pass


@stored("model_call", version=1)
@dataclass(frozen=True, slots=True)
class Exchange:
    time: str
    model: str
    request: ModelRequest
    reply: ModelReply
    money: float
    seconds: float


def new_recording(folder: str) -> Path:
    """A place in the user's data folder, for calls that have no one study beside which to be recorded."""
    path = data_folder() / folder / f"{datetime.now():%Y-%m-%d-%H%M%S-%f}.calls.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def recording_path(study: Path) -> Path:
    return study.with_name(f"{study.stem}.calls.jsonl")


class Recorder:
    """Appends from any thread. An exchange is on disk before its reply is used."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.Lock()

    def __call__(self, exchange: Exchange) -> None:
        line = json.dumps(to_json(exchange)).encode() + b"\n"
        with self._lock, self.path.open("ab+") as stream:
            if stream.tell():
                stream.seek(-1, os.SEEK_END)
                if stream.read(1) != b"\n":
                    line = b"\n" + line  # A crash tore the last line; it must not swallow this one.
            stream.write(line)
            stream.flush()
            sync_file(stream.fileno())


def read_recording(path: Path) -> tuple[Exchange, ...]:
    """Every whole exchange. A line torn by a crash is skipped, since its reply was never used."""
    try:
        lines = decode(path.read_bytes()).split("\n")
    except OSError as error:
        raise RecordingError(f"{path}: the recording cannot be read: {error}") from error
    exchanges = []
    for number, line in enumerate(lines, 1):
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            if _OPENING.startswith(line.strip()[: len(_OPENING)]):
                continue
            record = None
        with reading(f"{path}, line {number}: this model call", RecordingError):
            exchanges.append(from_json(Exchange, record))
    if not exchanges:
        raise RecordingError(f"{path}: the recording holds no model calls.")
    return tuple(exchanges)


class ReplayTransport:
    """A transport that gives each request the replies that the very same words got, in their order.

    Another release words its requests differently, so its replies are found by role and subject instead.
    """

    reply_tokens = 0

    def __init__(self, exchanges: Sequence[Exchange]) -> None:
        self.model = exchanges[-1].model
        self._replies: dict[str, deque[ModelReply]] = defaultdict(deque)
        self._by_subject: dict[tuple[str, str], deque[tuple[str, ModelReply]]] = defaultdict(deque)
        self._prices = {exchange.reply.usage: exchange.money for exchange in exchanges}
        for exchange in exchanges:
            fault = exchange.reply.fault
            if not fault or fault.kind != "cancelled":
                without_wait = replace(fault, retry_after=0.0) if fault else None
                request, reply = exchange.request, replace(exchange.reply, fault=without_wait)
                self._replies[request.digest].append(reply)
                self._by_subject[request.role, request.subject].append((request.prompt_hash, reply))

    def send(self, request: ModelRequest, cancelled: Callable[[], bool], seconds: float) -> ModelReply:
        if replies := self._replies.get(request.digest):
            return replies.popleft()
        earlier = self._by_subject.get((request.role, request.subject))
        if earlier and earlier[-1][0] != request.prompt_hash:
            return earlier.popleft()[1]
        cause = "The recording has no reply to this request: it ends here, or the study or its settings have changed."
        return ModelReply(fault=CallFault("denied", cause))

    def price(self, usage: Usage) -> float:
        """What it cost when it was recorded, so that a replayed report equals the first."""
        return self._prices.get(usage, 0.0)


class ResumingTransport:
    """A transport that takes the replies of an interrupted run at no cost, and sends on the requests that it lacks."""

    def __init__(self, exchanges: Sequence[Exchange], live: Transport) -> None:
        self.model, self.reply_tokens, self._live = live.model, live.reply_tokens, live
        self._replies: dict[str, deque[ModelReply]] = defaultdict(deque)
        for exchange in exchanges:
            if exchange.model == live.model and (not exchange.reply.fault or exchange.reply.fault.by_model):
                self._replies[exchange.request.digest].append(replace(exchange.reply, usage=Usage()))

    def send(self, request: ModelRequest, cancelled: Callable[[], bool], seconds: float) -> ModelReply:
        replies = self._replies.get(request.digest)
        return replies.popleft() if replies else self._live.send(request, cancelled, seconds)

    def price(self, usage: Usage) -> float:
        return self._live.price(usage)
