"""Asking a model until its answer is usable, within the budgets, with every attempt recorded."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import TypeVar

from workbench.agents.budgets import TOOLS, Data, Meter
from workbench.agents.calls import (
    Message,
    ModelReply,
    ModelRequest,
    ModelStoppedError,
    NoUsableAnswerError,
    Transport,
    UnusableReplyError,
    worst_case,
)
from workbench.agents.prompts import TEXT, object_schema, request_for
from workbench.agents.recording import Exchange
from workbench.agents.replies import Answer, read_answer, words_of

Result = TypeVar("Result")

_FIRST_WAIT = 0.5
_LONGEST_WAIT = 60.0
_PATIENCE = 60.0
_LONGEST_ECHO = 4000


@dataclass(frozen=True, slots=True)
class LanguageModel:
    transport: Transport
    meter: Meter
    record: Callable[[Exchange], None] | None = None
    cancelled: Callable[[], bool] = lambda: False

    @property
    def name(self) -> str:
        return self.transport.model

    @property
    def data(self) -> tuple[Data, ...]:
        return self.meter.budgets.permission.data

    def ask(self, request: ModelRequest, read: Callable[[Answer], Result]) -> Result:
        """What `read` makes of the answer. If it raises UnusableReplyError, the model is told why and asked again.

        Raises ModelStoppedError when the endpoint fails, a budget runs out or the call is cancelled.
        """
        budgets = self.meter.budgets
        for tool, label in TOOLS.items():
            if tool == request.role and tool not in budgets.permission.tools:
                raise ModelStoppedError("exhausted", f"The permission budget does not allow: {label.lower()}.")
        attempts, asked = budgets.running.retries + 1, request
        with self.meter.timing():
            for attempt in range(attempts):
                reply = self._send_patiently(asked, retry=attempt > 0)
                fault = reply.fault
                if fault and not fault.by_model:
                    self.meter.seconds_left()
                    if fault.kind == "rejected":
                        raise NoUsableAnswerError(attempt + 1, fault.message)
                    if fault.kind in ("denied", "busy") or attempt + 1 == attempts:
                        raise ModelStoppedError("failed", fault.message)
                    if fault.transient:
                        self._wait(_FIRST_WAIT * 2**attempt if fault.retry_after is None else fault.retry_after, reply)
                    continue
                try:
                    if fault:
                        raise UnusableReplyError(fault.message)
                    return read(read_answer(reply.text))
                except UnusableReplyError as error:
                    reason = str(error)
                    asked = _sent_back(request, reply, reason)
        raise NoUsableAnswerError(attempts, reason)

    def _send_patiently(self, request: ModelRequest, *, retry: bool) -> ModelReply:
        """If retries are allowed at all, a busy server is given a minute, in waits that double."""
        reply, wait = self._send(request, retry=retry), _FIRST_WAIT
        patience = _PATIENCE if self.meter.budgets.running.retries else 0.0
        while (fault := reply.fault) and fault.kind == "busy" and patience > 0:
            self._wait(min(wait, patience) if fault.retry_after is None else fault.retry_after, reply)
            patience -= max(wait, fault.retry_after or 0.0)
            reply, wait = self._send(request, retry=True), 2 * wait
        return reply

    def _send(self, request: ModelRequest, *, retry: bool) -> ModelReply:
        self._raise_if_cancelled()
        seconds = self.meter.seconds_left()
        worst = worst_case(request, self.transport.reply_tokens)
        started = time.monotonic()
        with self.meter.reserving(worst.tokens, self.transport.price(worst)):
            reply = self.transport.send(request, self.cancelled, seconds)
            money = self.transport.price(reply.usage)
            self.meter.count_call(reply.usage, money, retry=retry)
        if self.record:
            now = datetime.now(UTC).isoformat(timespec="seconds")
            try:
                self.record(Exchange(now, self.name, request, reply, money, round(time.monotonic() - started, 3)))
            except OSError as error:
                raise ModelStoppedError("failed", f"A reply was not used, as it cannot be recorded: {error}") from error
        self._raise_if_cancelled()
        return reply

    def _wait(self, seconds: float, reply: ModelReply) -> None:
        if reply.fault and seconds > min(_LONGEST_WAIT, self.meter.seconds_left()):
            raise ModelStoppedError("failed", f"{reply.fault.message} Try again in {seconds:g} s.")
        until = time.monotonic() + seconds
        while time.monotonic() < until and not self.cancelled():
            time.sleep(0.02)

    def _raise_if_cancelled(self) -> None:
        if self.cancelled():
            raise ModelStoppedError("cancelled", "The call was cancelled.")


def connection_request() -> ModelRequest:
    """It holds nothing of any study."""
    return request_for("connection", {"word": "ready"}, object_schema({"word": TEXT}))


def try_connection(model: LanguageModel) -> str:
    """A sentence on a working endpoint, or ModelStoppedError."""
    model.ask(connection_request(), lambda answer: words_of(answer, "word"))
    spent = model.meter.spent
    return f"{model.name} answered with valid JSON in {spent.seconds:.1f} s, using {spent.tokens} tokens."


def _sent_back(request: ModelRequest, reply: ModelReply, reason: str) -> ModelRequest:
    """Only the latest bad answer is quoted, so retries do not grow."""
    correction = Message("user", f"That answer cannot be used. {reason} Answer again, with one JSON object.")
    quoted = Message("assistant", reply.text[:_LONGEST_ECHO] or "(no answer)")
    return replace(request, messages=(*request.messages, quoted, correction))
