"""Every fault of a reply, through the real client and a loopback server."""

import json
import threading
from dataclasses import replace

import pytest

from tests.agents.server import CUT, DROP, HANG, Raw, completion, error
from workbench.agents.budgets import Budgets, Cost, Permission, Running
from workbench.agents.calls import ModelStoppedError
from workbench.agents.model import connection_request, try_connection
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
    "429": (error(429, "Slow down", Retry_After=0), "failed", "rate.*429.*Slow down"),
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
    [(Budgets(cost=Cost(tokens=1000)), "1000 tokens"), (Budgets(cost=Cost(money=1.0)), "money budget")],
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
    assert stop_of(serve(HANG).model(Budgets(running=Running(seconds=0.05))), "time budget") == "exhausted"


def test_usage_is_estimated_where_a_server_reports_none(serve):
    model = serve(completion(json.dumps(GOOD), usage=False)).model()
    ask(model)
    assert model.meter.spent.tokens > 20


def test_a_role_without_permission_sends_nothing(serve):
    server = serve(GOOD)
    with pytest.raises(ModelStoppedError, match="permission"):
        server.model(Budgets(Permission(tools=()))).ask(replace(connection_request(), role="planner"), dict)
    assert not server.received
