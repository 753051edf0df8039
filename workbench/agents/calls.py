"""What goes to a model, what comes back, and the ways in which a call can end."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Protocol

Role = Literal["planner", "executor", "reviewer", "negotiator", "compliance", "compiler", "evaluation", "connection"]
FaultKind = Literal[
    "refusal",
    "truncated",
    "empty",
    "malformed",
    "busy",
    "server",
    "timeout",
    "connection",
    "denied",
    "rejected",
    "cancelled",
]


@dataclass(frozen=True, slots=True)
class Message:
    speaker: Literal["system", "user", "assistant"]
    text: str


@dataclass(frozen=True, slots=True)
class ModelRequest:
    role: Role
    prompt_hash: str
    messages: tuple[Message, ...]
    schema: str
    """The JSON Schema of the reply, as text."""
    subject: str = ""
    """The task or fragment that it is about. It is recorded, and not sent."""

    @property
    def digest(self) -> str:
        """Equal for two requests exactly when they send the same words."""
        sent = [self.schema, *((message.speaker, message.text) for message in self.messages)]
        return hashlib.sha256(json.dumps(sent).encode()).hexdigest()

    @property
    def preview(self) -> str:
        return "\n\n".join(f"[{message.speaker}]\n{message.text}" for message in self.messages)


@dataclass(frozen=True, slots=True)
class Usage:
    tokens_in: int = 0
    tokens_out: int = 0
    estimated: bool = False

    @property
    def tokens(self) -> int:
        return self.tokens_in + self.tokens_out


@dataclass(frozen=True, slots=True)
class CallFault:
    kind: FaultKind
    message: str
    retry_after: float | None = None

    @property
    def transient(self) -> bool:
        """The same request may succeed after a wait."""
        return self.kind in ("busy", "server", "timeout", "connection")

    @property
    def by_model(self) -> bool:
        """The endpoint works, and the model's answer is at fault."""
        return self.kind in ("refusal", "truncated", "empty")


@dataclass(frozen=True, slots=True)
class ModelReply:
    text: str = ""
    """The visible answer, without private reasoning or keys."""
    usage: Usage = Usage()
    fault: CallFault | None = None


class Transport(Protocol):
    """Carries one request to a live endpoint or a recording. A fault is returned, never raised."""

    @property
    def model(self) -> str: ...

    @property
    def reply_tokens(self) -> int: ...

    def send(self, request: ModelRequest, cancelled: Callable[[], bool], seconds: float) -> ModelReply: ...

    def price(self, usage: Usage) -> float: ...


class ModelStoppedError(Exception):
    """No usable answer will come. `outcome` is the state in which that leaves a run."""

    def __init__(self, outcome: Literal["exhausted", "failed", "cancelled"], message: str) -> None:
        super().__init__(message)
        self.outcome = outcome


class NoUsableAnswerError(ModelStoppedError):
    """The retries for one request are spent. Other requests may still succeed."""

    def __init__(self, attempts: int, reason: str) -> None:
        tried = f"{attempts} attempts" if attempts > 1 else "1 attempt"
        super().__init__("exhausted", f"The model gave no usable answer in {tried}. {reason}")
        self.reason = reason


class UnusableReplyError(ValueError):
    """A reply that cannot be used. The message is sent back to the model, so it must respect the firewall."""


def worst_case(request: ModelRequest, reply_tokens: int) -> Usage:
    return Usage(estimate_tokens(*(message.text for message in request.messages)), reply_tokens, estimated=True)


def estimate_tokens(*texts: str) -> int:
    """A high estimate, for budgets and for servers that report no usage: formulas take a token per three bytes."""
    return sum(len(text.encode(errors="replace")) // 3 + 4 for text in texts)
