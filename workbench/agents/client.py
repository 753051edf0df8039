"""The live transport: one chat completion through the `openai` client, on any compatible endpoint."""

from __future__ import annotations

import json
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl

from workbench.agents.calls import CallFault, ModelReply, ModelRequest, Usage, worst_case
from workbench.agents.endpoint import Endpoint
from workbench.agents.keys import key_for
from workbench.agents.refusals import complaint_in, fault_of, may_be_about_options
from workbench.agents.replies import read_completion

if TYPE_CHECKING:
    import httpx2
    import openai

_LARGEST_BODY = 4_000_000
_SHORTEST_SECRET = 6
"""A shorter key is a local server's placeholder, and hiding it would garble numbers and words."""
_PLAIN_HEADERS = ("host", "accept", "accept-encoding", "connection", "content-type", "content-length")
_RAW_MARKER = "x-stainless-raw-response"
"""The library reads this header back from its own request."""


@dataclass(frozen=True, slots=True)
class _Dialect:
    """The options that a server accepts. They are learned from its refusals."""

    formats: tuple[str, ...] = ("json_schema", "json_object")
    limit_name: str = "max_tokens"
    temperature: bool = True

    def after(self, complaint: str) -> _Dialect | None:
        if "max_completion_tokens" in complaint and self.limit_name == "max_tokens":
            return replace(self, limit_name="max_completion_tokens")
        if "temperature" in complaint and "support" in complaint and self.temperature:
            return replace(self, temperature=False)
        return replace(self, formats=self.formats[1:]) if self.formats else None


class Client:
    """Raises EndpointError if the key cannot be found. `key` stands in for one that is not saved yet."""

    def __init__(self, endpoint: Endpoint, key: str | None = None) -> None:
        self._endpoint = endpoint
        self._key = key_for(endpoint) if key is None else key
        self._dialect = _Dialect()
        self._lock = threading.Lock()
        self._connection: openai.OpenAI | None = None

    @property
    def model(self) -> str:
        return self._endpoint.model

    @property
    def reply_tokens(self) -> int:
        return self._endpoint.reply_tokens

    @property
    def temperature(self) -> float | None:
        """None if the server chooses it, as it does once it has refused ours."""
        return self._endpoint.temperature if self._dialect.temperature else None

    def price(self, usage: Usage) -> float:
        return (usage.tokens_in * self._endpoint.price_in + usage.tokens_out * self._endpoint.price_out) / 1e6

    def send(self, request: ModelRequest, cancelled: Callable[[], bool], seconds: float) -> ModelReply:
        """A socket cannot be interrupted portably, so the call has its own thread, which a cancel leaves behind."""
        connection = self._connect()
        seconds = min(seconds, self._endpoint.timeout)
        deadline = time.monotonic() + seconds
        result: Future[ModelReply] = Future()
        abandoned = threading.Event()

        def call() -> None:
            try:
                result.set_result(self._call(connection, request, seconds, abandoned))
            except Exception as error:
                result.set_exception(error)

        threading.Thread(target=call, name="model call", daemon=True).start()
        try:
            while not wait([result], timeout=0.05).done:
                if cancelled():
                    return self._unheard(request, CallFault("cancelled", "The call was cancelled."))
                if time.monotonic() > deadline:
                    return self._unheard(request, _timed_out(seconds))
        finally:
            abandoned.set()
        return self._without_key(result.result())

    def _unheard(self, request: ModelRequest, fault: CallFault) -> ModelReply:
        """A server may finish, and bill, a call that nobody waits for."""
        return ModelReply(usage=worst_case(request, self.reply_tokens), fault=fault)

    def _connect(self) -> openai.OpenAI:
        import openai

        with self._lock:
            if self._connection is None:
                http = openai.DefaultHttpxClient(
                    # A redirect would carry the prompt to an address that the user did not name, and so would a
                    # proxy in front of a local model. With plain HTTP there are no certificates to load.
                    follow_redirects=False,
                    trust_env=not self._endpoint.local,
                    verify=not (self._endpoint.local and self._endpoint.base_url.startswith("http:")),
                    event_hooks={"request": [self._restrict_headers]},
                )
                address, _, query = self._endpoint.base_url.partition("?")
                self._connection = openai.OpenAI(
                    base_url=address,
                    default_query=dict(parse_qsl(query)),
                    api_key=self._key or "none",
                    max_retries=0,
                    http_client=http,
                )
            return self._connection

    def _restrict_headers(self, request: httpx2.Request) -> None:
        """The library adds the environment's key, organisation, project and custom headers for any address."""
        if not self._endpoint.ambient:
            for name in [name for name in request.headers if name.lower() not in (*_PLAIN_HEADERS, _RAW_MARKER)]:
                del request.headers[name]
            request.headers["User-Agent"] = "caaf-workbench"
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"
            if self._endpoint.azure:
                request.headers["api-key"] = self._key
        elif request.headers.get("Authorization") == "Bearer none":
            del request.headers["Authorization"]

    def _call(
        self, connection: openai.OpenAI, request: ModelRequest, seconds: float, abandoned: threading.Event
    ) -> ModelReply:
        import httpx2
        import openai

        dialect = self._dialect
        while True:
            try:
                create = connection.chat.completions.with_streaming_response.create
                with create(**self._arguments(request, dialect), timeout=seconds) as response:
                    body = bytearray()
                    for chunk in response.iter_bytes():
                        body += chunk
                        if len(body) > _LARGEST_BODY or abandoned.is_set():
                            return ModelReply(fault=CallFault("malformed", "The endpoint's reply is larger than 4 MB."))
                self._dialect = dialect
                return read_completion(bytes(body), request)
            except openai.APIStatusError as error:
                complaint = complaint_in(error.body)
                about_options = may_be_about_options(error.status_code, error.body, self._endpoint.extra_fields)
                if not about_options or abandoned.is_set() or (simpler := dialect.after(complaint)) is None:
                    return ModelReply(fault=fault_of(error.status_code, error.body, error.response.headers))
                dialect = simpler
            except (openai.APITimeoutError, httpx2.TimeoutException):
                return self._unheard(request, _timed_out(seconds))
            except (openai.APIError, httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
                cause = str(error.__cause__ or error).rstrip(".")
                address = self._endpoint.base_url
                return ModelReply(fault=CallFault("connection", f"The connection to {address} failed: {cause}."))

    def _arguments(self, request: ModelRequest, dialect: _Dialect) -> dict[str, Any]:
        arguments: dict[str, Any] = {
            "model": self.model,
            "messages": [{"role": message.speaker, "content": message.text} for message in request.messages],
            dialect.limit_name: self.reply_tokens,
            "extra_body": self._endpoint.extra_fields,
        }
        if dialect.temperature and self._endpoint.temperature is not None:
            arguments["temperature"] = self._endpoint.temperature
        if dialect.formats:
            arguments["response_format"] = {"type": dialect.formats[0]}
            if dialect.formats[0] == "json_schema":
                schema = {"name": request.role, "strict": True, "schema": json.loads(request.schema)}
                arguments["response_format"]["json_schema"] = schema
        return arguments

    def _without_key(self, reply: ModelReply) -> ModelReply:
        """Servers quote a wrong key back. It is hidden before a message is shortened, which could split it."""

        def hide(text: str) -> str:
            return text.replace(self._key, "[key]") if len(self._key) >= _SHORTEST_SECRET else text

        fault = reply.fault
        if fault:
            message = "".join(c if c.isprintable() else " " for c in hide(fault.message)[:400])
            fault = replace(fault, message=message)
        return replace(reply, text=hide(reply.text), fault=fault)


def _timed_out(seconds: float) -> CallFault:
    return CallFault("timeout", f"The endpoint did not answer within {seconds:.3g} s.")
