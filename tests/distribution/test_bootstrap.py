import importlib.util
import re
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def bootstrap():
    spec = importlib.util.spec_from_file_location("bootstrap", ROOT / "packaging/bootstrap.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.mark.parametrize(
    ("manager", "line"),
    [
        ("apt-get", "sudo apt-get update -qq && sudo apt-get install -y -qq libegl1"),
        ("dnf", "sudo dnf install -y 'libEGL.so.1()(64bit)'"),
        ("pacman", "sudo pacman -S --needed --noconfirm libglvnd"),
    ],
)
def test_a_missing_library_is_named_with_its_install_line(bootstrap, monkeypatch, manager, line):
    monkeypatch.setattr(bootstrap.sys, "platform", "linux")
    monkeypatch.setattr(bootstrap, "loads", lambda library: library != "libEGL.so.1")
    monkeypatch.setattr(bootstrap, "privilege", lambda: None)
    monkeypatch.setattr(bootstrap.shutil, "which", lambda program: program == manager)
    with pytest.raises(SystemExit, match=re.escape(line) + "$"):
        bootstrap.require_libraries(bootstrap.QT_LIBRARIES)


def test_the_readme_s_first_command_opens_the_window_and_its_second_is_what_ci_runs(bootstrap, monkeypatch, tmp_path):
    start, test = re.findall(r"^python3 .*?(?= +#)", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE)
    assert test in (ROOT / ".ci/run").read_text().splitlines()
    _, script, *arguments = start.split()
    assert (ROOT / script).samefile(bootstrap.__file__)
    # CI has just made this very environment with `prepare`, in a fresh clone.
    monkeypatch.setattr(bootstrap, "prepare", lambda: None)
    monkeypatch.setattr(bootstrap, "PYTHON", Path(sys.executable))
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    assert bootstrap.main([*arguments, "--screenshot", str(tmp_path / "window.png")]) == 0
    assert (tmp_path / "window.png").stat().st_size > 10_000


def test_every_dependency_is_pinned():
    def name(requirement):
        return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    wanted = [
        *project["dependencies"],
        *(each for extra in project["optional-dependencies"].values() for each in extra),
    ]
    pinned = {name(line) for line in (ROOT / "packaging/versions.txt").read_text().splitlines() if "==" in line}
    assert set(map(name, wanted)) <= pinned
