"""The settings file and the recording."""

import json
from pathlib import Path

import pytest

from workbench.agents.budgets import Budgets, ImpactBudget, Meter
from workbench.agents.calls import ModelStoppedError
from workbench.agents.endpoint import Endpoint, EndpointError
from workbench.agents.model import LanguageModel, try_connection
from workbench.agents.recording import Recorder, RecordingError, ReplayTransport, read_recording
from workbench.agents.settings import ModelSettings, load_settings, save_settings, settings_path

FORMATS = Path(__file__).parents[1] / "formats"


def write_settings(text):
    settings_path().parent.mkdir(parents=True, exist_ok=True)
    settings_path().write_text(text)


def test_there_is_no_endpoint_until_one_is_saved():
    assert load_settings().endpoint is None
    settings = ModelSettings(
        Endpoint("http://127.0.0.1:8080/v1", "m", price_in=0.5), Budgets(impact=ImpactBudget(0.2, 3))
    )
    save_settings(settings)
    assert load_settings() == settings


def test_the_first_formats_still_open():
    write_settings((FORMATS / "model-settings-1.json").read_text())
    assert (load_settings().endpoint.api_key_env, load_settings().autonomy.propose) == ("LAB_KEY", "confirm")
    (exchange,) = read_recording(FORMATS / "model-calls-1.jsonl")
    assert (exchange.request.role, exchange.reply.usage.tokens) == ("connection", 110)


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ({"format": 2}, "newer Workbench"),
        ([], "no format number"),
        ({"format": 1, "autonomy": {"relax": "automatic"}}, "autonomy.relax"),
        ({"format": 1, "budgets": {"cost": {"mony": 1}}}, "budgets.cost.mony"),
        ({"format": 1, "budgets": {"running": {"concurrency": 0}}}, "must be positive"),
    ],
)
def test_bad_settings_name_the_field(saved, cause):
    write_settings(json.dumps(saved))
    with pytest.raises(EndpointError, match=cause):
        load_settings()


def test_a_recording_survives_a_torn_line_and_replays_faults_and_cost(serve, tmp_path):
    path = tmp_path / "calls.jsonl"
    path.write_text('{"format": 1, "time": "20')
    live = serve("prose", {"word": "ready"}).model(record=Recorder(path), price_in=2.0, price_out=10.0)
    try_connection(live)
    replayed = LanguageModel(ReplayTransport(read_recording(path)), Meter(Budgets()))
    try_connection(replayed)
    assert replayed.meter.spent.money == live.meter.spent.money == pytest.approx(2 * 300e-6)
    with pytest.raises(ModelStoppedError, match="no reply to this request"):
        try_connection(replayed)


def test_a_reply_that_cannot_be_recorded_is_not_used(serve, tmp_path):
    with pytest.raises(ModelStoppedError, match="cannot be recorded"):
        try_connection(serve({"word": "ready"}).model(record=Recorder(tmp_path)))


@pytest.mark.parametrize(
    ("text", "cause"), [('{"format": 2}', "newer"), ("title: x", "line 1"), ('{"format": 1}', "time"), ("", "no model")]
)
def test_a_file_that_is_no_recording_is_refused(tmp_path, text, cause):
    (tmp_path / "calls").write_text(text)
    with pytest.raises(RecordingError, match=cause):
        read_recording(tmp_path / "calls")
