from pathlib import Path

import pytest

from workbench.gui.settings import Settings

SAMPLE = Path(__file__).parents[1] / "formats" / "window-settings-1.json"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_format_1_opens_and_keeps_what_it_does_not_know(tmp_path, encoding):
    path = tmp_path / "window.json"
    path.write_text(SAMPLE.read_text(encoding="utf-8"), encoding=encoding)
    Settings(path).set("theme", "light")
    settings = Settings(path)
    assert (settings.get("theme", ""), settings.get("design.time_limit", 10.0)) == ("light", 30.0)
    assert settings.get("layout.columns", "a value of another type") == "a value of another type"


@pytest.mark.parametrize(
    ("content", "cause"),
    [('{"format": 2, "settings": {}}', "newer Workbench"), ("{", "line 1"), ("[]", "no format number")],
)
def test_a_file_that_cannot_be_read_is_reported_and_left_alone(tmp_path, content, cause):
    path = tmp_path / "window.json"
    path.write_text(content)
    settings = Settings(path)
    settings.set("theme", "dark")
    assert cause in settings.problem
    assert settings.get("theme", "") == "dark"
    assert path.read_text() == content
