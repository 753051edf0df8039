"""Every fault of a reply, through the real client and a loopback server."""

import json
import threading
import time
from dataclasses import replace
from email.utils import formatdate

import keyring.backends.null
import pytest

from tests.agents.compiler.test_drafting import SENTENCE, drafted, hard
from tests.agents.server import CUT, DROP, HANG, Raw, completion, error
from workbench.agents.budgets import Budgets, CostBudget, Meter, PermissionBudget, RunningBudget
from workbench.agents.calls import ModelStoppedError, NoUsableAnswerError
from workbench.agents.client import Client
from workbench.agents.endpoint import Endpoint, EndpointError
from workbench.agents.keys import store_key
from workbench.agents.model import _FIRST_WAIT, _PATIENCE, LanguageModel, connection_request, try_connection
from workbench.agents.replies import words_of

GOOD = {"word": "ready"}
FAULTS = {
    "refusal": (completion(None, refusal="I cannot help."), "exhausted", "refused. I cannot help"),
    "filtered": (completion("", "content_filter"), "exhausted", "refused"),
    "truncated": (completion('{"word": "ready"}', "length"), "exhausted", "cut off"),
    "no content": (completion(None), "exhausted", "empty"),
    "prose": ("Certainly! The word is ready.", "exhausted", "no valid JSON"),
    "broken answer": ('{"word": "rea', "exhausted", "no valid JSON"),
    "two answers": ('{"word": "a"} or {"word": "b"}', "exhausted", "several"),
    "deep answer": ('{"a":' * 9000, "exhausted", "no valid JSON"),
    "empty choices": (Raw('{"choices": []}'), "failed", "no choices"),
    "null choices": (Raw('{"choices": null}'), "failed", "no choices"),
    "error in a 200": (Raw('{"error": {"message": "No model is loaded"}}'), "failed", "No model is loaded"),
    "html": (Raw("<html>Sign in</html>", headers={"Content-Type": "text/html"}), "failed", "web page"),
    "broken body": (Raw('{"choices": [{'), "failed", "broken JSON"),
    "huge body": (Raw(" " * 4_100_000), "failed", "larger than"),
    "500": (error(500, "Out of memory"), "failed", "500.*Out of memory"),
    "dropped": (DROP, "failed", "connection.*failed"),
    "dropped mid-reply": (CUT, "failed", "connection.*failed"),
}
each_fault = pytest.mark.parametrize(("reply", "outcome", "cause"), FAULTS.values(), ids=FAULTS)


def ask(model):
    return model.ask(connection_request(), lambda answer: words_of(answer, "word"))


def stop_of(model, cause):
    with pytest.raises(ModelStoppedError, match=cause) as stop:
        ask(model)
    return stop.value.outcome


@each_fault
def test_a_lasting_fault_is_named_once_the_retries_are_spent_and_a_passing_one_is_survived(
    serve, reply, outcome, cause
):
    server, recorded = serve(reply, reply, reply, reply, GOOD), []
    model = server.model(record=recorded.append)
    assert stop_of(model, cause) == outcome
    assert len(server.received) == len(recorded) == 3
    assert ask(model) == "ready"


@pytest.mark.parametrize(
    "reply",
    [
        'Here it is:\n```json\n{"word": "ready"}\n```',
        '<think>private {"word": "no"}</think>{"word": "ready"}',
        'private {"word": "no"}</think>{"word": "ready"}',
        completion("", reasoning_content='private {"word": "no"} so: {"word": "ready"}'),
        completion('{"word": "ready"}', reasoning="private"),
        completion([{"type": "thinking", "text": "private"}, {"type": "text", "text": '{"word": "ready"}'}]),
    ],
)
def test_the_answer_is_found_wherever_a_server_puts_it_and_reasoning_is_not_recorded(serve, reply):
    recorded = []
    assert ask(serve(reply).model(record=recorded.append)) == "ready"
    assert "private" not in repr(recorded)


@pytest.mark.parametrize("accepted", ["json_schema", "json_object", None])
def test_a_server_that_rejects_a_response_format_is_given_a_simpler_one_from_then_on(serve, accepted):
    def reply(request):
        return GOOD if request.body.get("response_format", {}).get("type") == accepted else error(400, "Bad format")

    server = serve(reply)
    model = server.model()
    assert ask(model) == "ready"
    learning = len(server.received)
    assert ask(model) == "ready"
    assert len(server.received) == learning + 1


def test_a_reasoning_model_gets_the_options_that_it_asks_for(serve):
    def reply(request):
        if "max_tokens" in request.body:
            return error(400, "Unsupported parameter: use 'max_completion_tokens'")
        return error(400, "'temperature' does not support 0.2") if "temperature" in request.body else GOOD

    server = serve(reply)
    assert ask(server.model(temperature=0.2)) == "ready"
    assert server.received[-1].body["response_format"]["type"] == "json_schema"


def test_a_silent_server_times_out(serve):
    assert stop_of(serve(HANG).model(timeout=0.05), "did not answer within") == "failed"


def test_a_closed_port_is_named(serve):
    server = serve(GOOD)
    model = server.model()
    server.close()
    assert stop_of(model, server.url) == "failed"


@pytest.mark.parametrize(
    "reply", [error(401, "Bad key"), error(404, "No such model"), error(429, "x", Retry_After=900)]
)
def test_what_a_quick_retry_cannot_mend_is_not_retried(serve, reply):
    server = serve(reply)
    assert stop_of(server.model(), str(reply.status)) == "failed"
    assert len(server.received) == 1


def test_cancelling_does_not_wait_for_the_server(serve):
    arrived = threading.Event()
    model = serve(lambda request: arrived.set() or HANG).model(timeout=200)
    assert stop_of(replace(model, cancelled=arrived.is_set), "cancelled") == "cancelled"


def test_a_bad_answer_is_sent_back_with_the_reason(serve):
    server = serve({"other": 1}, GOOD)
    assert "answered with valid JSON" in try_connection(server.model())
    assert 'needs the text field "word"' in server.received[1].last_words


@pytest.mark.parametrize(
    ("budgets", "cause"),
    [(Budgets(cost=CostBudget(tokens=1000)), "1000 tokens"), (Budgets(cost=CostBudget(money=1.0)), "money budget")],
)
def test_no_call_starts_that_could_overspend(serve, budgets, cause):
    model = serve(GOOD).model(budgets, reply_tokens=100, price_in=1000.0, price_out=1000.0 if "money" in cause else 0)
    with pytest.raises(ModelStoppedError, match=cause):
        for _ in range(20):
            ask(model)
    spent = model.meter.spent
    assert 0 < spent.tokens == 110 * spent.calls <= budgets.cost.tokens
    assert spent.money <= budgets.cost.money


def test_the_time_budget_ends_a_slow_call(serve):
    assert stop_of(serve(HANG).model(Budgets(running=RunningBudget(seconds=0.05))), "time budget") == "exhausted"


def test_usage_is_estimated_where_a_server_reports_none(serve):
    model = serve(completion(json.dumps(GOOD), usage=False)).model()
    ask(model)
    assert model.meter.spent.tokens > 20


def test_a_role_without_permission_sends_nothing(serve):
    server = serve(GOOD)
    with pytest.raises(ModelStoppedError, match="permission"):
        server.model(Budgets(PermissionBudget(tools=()))).ask(replace(connection_request(), role="planner"), dict)
    assert not server.received


@pytest.fixture
def waits(serve, monkeypatch):
    """The product's own waits, noted and not slept."""
    noted = []
    monkeypatch.setattr("workbench.agents.model._FIRST_WAIT", _FIRST_WAIT)
    monkeypatch.setattr("workbench.agents.model._PATIENCE", _PATIENCE)
    monkeypatch.setattr(LanguageModel, "_wait", lambda self, seconds, reply: noted.append(seconds))
    return noted


@pytest.mark.parametrize("busy", [error(429, "Slow down"), error(503, "Loading model")])
def test_a_busy_server_is_given_a_minute(serve, waits, busy):
    assert stop_of(serve(busy).model(), str(busy.status)) == "failed"
    assert waits == [0.5, 1, 2, 4, 8, 16, 28.5]
    assert ask(serve(*[busy] * 6, GOOD).model()) == "ready"


def test_the_wait_that_a_server_asks_for_is_read_in_each_form(serve, waits):
    date = formatdate(time.time() + 50, usegmt=True)
    asked = ({"Retry_After": 9, "Retry_After_Ms": 1500}, {"Retry_After": "soon"}, {"Retry_After": date})
    assert ask(serve(*(error(429, "x", **headers) for headers in asked), GOOD).model()) == "ready"
    assert waits[:2] == [1.5, 1] and 20 < waits[2] <= 50


def test_timed_out_calls_and_thinking_are_charged(serve):
    model = serve(HANG).model(timeout=0.05, reply_tokens=500, price_out=100)
    stop_of(model, "did not answer")
    assert model.meter.spent.tokens > 1500 and model.meter.spent.money == pytest.approx(0.15)
    body = json.loads(completion(json.dumps(GOOD)).body)
    body["usage"]["total_tokens"] = 900
    ask(model := serve(Raw(json.dumps(body))).model())
    assert model.meter.spent.tokens == 900


@pytest.mark.parametrize(
    ("reply", "cause", "others_go_on"),
    [
        (Raw('{"error": {"code": "content_filter", "message": "No."}}', 400), "content filter", True),
        (error(400, "'max_completion_tokens' is too large: the maximum context length is 4096"), "not fit", True),
        (error(400, "enable_thinking must be false for non-streaming calls"), "extra fields", False),
        (error(400, "API key not valid"), "API key", False),
        (error(400, "Unrecognized argument: top_k"), "top_k", False),
        (Raw('{"error": {"code": "insufficient_quota", "message": "No."}}', 429), "no credit", False),
    ],
)
def test_a_refusal_is_read_for_its_cause_and_not_repeated(serve, reply, cause, others_go_on):
    server = serve(reply, GOOD)
    model = server.model(extra_body='{"top_k": 5}')
    with pytest.raises(ModelStoppedError, match=cause) as stop:
        ask(model)
    assert isinstance(stop.value, NoUsableAnswerError) == others_go_on
    assert ask(model) == "ready"
    assert [each.body["response_format"]["type"] for each in server.received] == ["json_schema"] * 2


def test_a_filtered_fragment_does_not_stop_a_document(serve):
    server = serve(error(400, "It triggers the content management policy."), hard("stopping_distance <= 25 [m]"))
    compilation = drafted(f"{SENTENCE} {SENTENCE}", server.model(Budgets(running=RunningBudget(concurrency=1))))
    assert [item.category for item in compilation.items] == ["abstain", "hard"] and not compilation.stopped
    assert "content filter" in compilation.items[0].reason


def test_an_azure_address_keeps_its_version_and_extra_fields_are_sent(serve):
    server, path = serve(GOOD), "/openai/deployments/d/chat/completions?api-version=2024-10-21"
    endpoint = Endpoint(server.url.removesuffix("/v1") + path, "d", extra_body='{"enable_thinking": false}')
    assert ask(LanguageModel(Client(endpoint, "secret-key"), Meter(Budgets()))) == "ready"
    (sent,) = server.received
    assert (sent.path, sent.headers["api-key"], sent.body["enable_thinking"]) == (path, "secret-key", False)
    with pytest.raises(EndpointError, match="cannot hold"):
        Endpoint(endpoint.base_url + "&key=secret", "d")


@pytest.mark.parametrize("extra", ["thinking=false", "[1]", '{"a": NaN}', '{"max_tokens": 99999}'])
def test_extra_fields_are_one_object_that_leaves_the_budget_alone(serve, extra):
    with pytest.raises(EndpointError, match="extra field"):
        serve(GOOD).endpoint(extra_body=extra)


def test_a_keyring_that_stores_nothing_says_so(serve, monkeypatch):
    monkeypatch.setattr("keyring.core._keyring_backend", keyring.backends.null.Keyring())
    with pytest.raises(EndpointError, match="stores nothing"):
        store_key(serve(GOOD).endpoint(keyring=True), "secret-key")
