import pytest

from tests.agents.server import serve  # noqa: F401
from workbench.agents.settings import ModelSettings, save_settings


@pytest.fixture
def use_model(serve):  # noqa: F811
    """Start a scripted server, and save it as the user's endpoint."""

    def use_model(*script, **settings):
        server = serve(*script)
        save_settings(ModelSettings(server.endpoint(), **settings))
        return server

    return use_model
