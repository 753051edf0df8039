"""A loopback server that speaks the chat-completions protocol, and answers from a script."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from workbench.agents.budgets import Budgets, Meter
from workbench.agents.client import Client
from workbench.agents.endpoint import Endpoint
from workbench.agents.model import LanguageModel

DROP, HANG, CUT = object(), object(), object()


@dataclass
class Raw:
    body: str
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Received:
    raw: bytes
    headers: dict
    path: str

    @property
    def body(self):
        return json.loads(self.raw)

    @property
    def facts(self):
        return json.loads(self.body["messages"][1]["content"])

    @property
    def schema(self):
        return self.body["response_format"]["json_schema"]["schema"]

    @property
    def last_words(self):
        return self.body["messages"][-1]["content"]


def completion(content, finish="stop", usage=True, **fields):
    message = {"role": "assistant", "content": content, **fields}
    body = {"choices": [{"index": 0, "finish_reason": finish, "message": message}]}
    return Raw(json.dumps({**body, "usage": {"prompt_tokens": 100, "completion_tokens": 10}} if usage else body))


def error(status, message, **headers):
    return Raw(json.dumps({"error": {"message": message}}), status, headers)


class Server(ThreadingHTTPServer):
    """Each entry of the script answers one request, and the last answers the rest. A function is given the request."""

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.received = list(script), []
        self.lock, self.closing = threading.Lock(), threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def endpoint(self, **options):
        return Endpoint(self.url, "scripted", **options)

    def model(self, budgets=None, record=None, **options):
        return LanguageModel(Client(self.endpoint(**options)), Meter(budgets or Budgets()), record)

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw = self.rfile.read(int(self.headers["Content-Length"]))
        request, server = (
            Received(raw, {name.lower(): value for name, value in self.headers.items()}, self.path),
            self.server,
        )
        with server.lock:
            server.received.append(request)
            reply = server.script.pop(0) if server.script[1:] else server.script[0]
        reply = reply(request) if callable(reply) else reply
        if reply is HANG:
            server.closing.wait(60)
        if reply is HANG or reply is DROP:
            return
        sent = Raw('{"choices": [') if reply is CUT else reply
        sent = sent if isinstance(sent, Raw) else completion(sent if isinstance(sent, str) else json.dumps(sent))
        body = sent.body.encode()
        self.send_response(sent.status)
        length = len(body) + 500 * (reply is CUT)
        for name, value in {"Content-Type": "application/json", "Content-Length": length, **sent.headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def serve(monkeypatch):
    monkeypatch.setattr("workbench.agents.model._FIRST_WAIT", 0.001)
    monkeypatch.setattr("workbench.agents.model._PATIENCE", 0.01)
    servers = []

    def serve(*script):
        servers.append(Server(script))
        return servers[-1]

    yield serve
    for server in servers:
        server.close()
