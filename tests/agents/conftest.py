from tests.agents.server import serve  # noqa: F401
