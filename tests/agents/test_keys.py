"""Where a key goes. Requests go only to loopback servers that the tests start."""

import keyring
import pytest
from keyring.backend import KeyringBackend

from tests.agents.server import Raw, error
from workbench.agents.budgets import Budgets, Meter
from workbench.agents.calls import ModelStoppedError
from workbench.agents.client import Client
from workbench.agents.endpoint import DEFAULT_HOST, Endpoint, EndpointError
from workbench.agents.keys import forget_key, key_for, store_key
from workbench.agents.model import LanguageModel, try_connection
from workbench.agents.recording import Recorder
from workbench.agents.settings import ModelSettings, endpoint_for, save_settings, settings_path

GOOD = {"word": "ready"}


class MemoryKeyring(KeyringBackend):
    priority = 0

    def __init__(self):
        self.keys = {}

    def get_password(self, service, username):
        return self.keys.get((service, username))

    def set_password(self, service, username, password):
        self.keys[service, username] = password

    def delete_password(self, service, username):
        self.keys.pop((service, username), None)


@pytest.fixture
def memory_keyring():
    before = keyring.get_keyring()
    keyring.set_keyring(MemoryKeyring())
    yield
    keyring.set_keyring(before)


@pytest.fixture(autouse=True)
def ambient_secrets(monkeypatch, private_home):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", f"ambient-{name}")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: ambient-header")
    monkeypatch.setenv("LAB_KEY", "lab-secret")


def headers_sent(server, *flags):
    try_connection(LanguageModel(Client(endpoint_for(*flags)), Meter(Budgets())))
    return server.received[-1].headers


def test_another_endpoint_gets_nothing_from_the_environment(serve, monkeypatch):
    server, own = serve(GOOD), serve(GOOD)
    monkeypatch.setenv("OPENAI_BASE_URL", own.url)
    headers = headers_sent(server, server.url, "m", None)
    assert "authorization" not in headers
    assert "ambient" not in str(headers)
    assert not own.received


def test_a_named_key_goes_alone(serve, monkeypatch):
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer ambient-header")
    server = serve(GOOD)
    headers = headers_sent(server, server.url, "m", "LAB_KEY")
    assert headers["authorization"] == "Bearer lab-secret"
    assert "ambient" not in str(headers)


def test_the_environment_s_key_goes_to_the_environment_s_endpoint(serve, monkeypatch):
    server = serve(GOOD)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url + "/")
    headers = headers_sent(server, server.url, "m", None)
    assert (headers["authorization"], headers["x-gateway"]) == ("Bearer ambient-API_KEY", "ambient-header")


def test_the_default_host_is_matched_exactly(monkeypatch):
    """Only the choice of key is inspected: no client is made."""
    assert key_for(Endpoint(DEFAULT_HOST + "/", "m")) == "ambient-API_KEY"
    for address in (DEFAULT_HOST.replace("https", "http"), DEFAULT_HOST.replace(".com", ".com.invalid")):
        assert key_for(Endpoint(address, "m")) == ""
    monkeypatch.setenv("OPENAI_BASE_URL", "https://gateway.invalid/v1")
    assert key_for(Endpoint(DEFAULT_HOST, "m")) == ""


def test_a_saved_key_stays_with_its_address_and_out_of_the_settings(serve, memory_keyring):
    own, other = serve(GOOD), serve(GOOD)
    saved = own.endpoint(keyring=True)
    store_key(saved, "ring-secret")
    save_settings(ModelSettings(saved))
    assert headers_sent(own, None, None, None)["authorization"] == "Bearer ring-secret"
    assert "authorization" not in headers_sent(other, other.url, "m", None)
    assert "ring-secret" not in settings_path().read_text()
    forget_key(saved)
    with pytest.raises(EndpointError, match="no key"):
        key_for(saved)


def test_without_a_keyring_the_key_is_not_stored_elsewhere(serve, private_home):
    with pytest.raises(EndpointError, match="environment variable"):
        store_key(serve(GOOD).endpoint(), "ring-secret")
    assert not list(private_home.rglob("*.json"))


def test_a_redirect_is_not_followed(serve):
    other = serve(GOOD)
    server = serve(Raw("", 307, {"Location": f"{other.url}/chat/completions"}))
    with pytest.raises(ModelStoppedError, match="redirect"):
        try_connection(server.model(api_key_env="LAB_KEY"))
    assert not other.received


def test_a_key_that_the_server_quotes_back_is_neither_shown_nor_recorded(serve, tmp_path):
    server = serve("my key is lab-secret", error(401, "Incorrect key: lab-secret"))
    with pytest.raises(ModelStoppedError, match=r"Incorrect key: \[key\]"):
        try_connection(server.model(record=Recorder(tmp_path / "calls"), api_key_env="LAB_KEY"))
    assert "lab-secret" not in (tmp_path / "calls").read_text()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ((None, "m", None), "No model endpoint is set"),
        (("localhost:8080", "m", None), "not an endpoint's address"),
        (("https://user:sk-secret@lab.invalid/v1", "m", None), "user name"),
        (("https://lab.invalid:port/v1", "m", None), "cannot be read"),
        (("https://lab.invalid/v1", None, None), "--model"),
        (("https://lab.invalid/v1", "m", "UNSET_KEY"), "UNSET_KEY"),
        (("https://lab.invalid/v1", "m", "sk-secret"), "not the key"),
    ],
)
def test_bad_flags_are_refused_before_any_client_exists(flags, cause):
    with pytest.raises(EndpointError, match=cause) as refusal:
        endpoint_for(*flags)
    assert "sk-secret" not in str(refusal.value)
