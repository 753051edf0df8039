import json

import pytest

from tests.workspace.governed import Office
from workbench.cli import main


@pytest.fixture
def office(tmp_path, monkeypatch):
    office = Office(tmp_path, monkeypatch)
    monkeypatch.chdir(office.folder)
    return office


@pytest.fixture
def run(capsys):
    def run(*words, code=0):
        found = main(words)
        printed = capsys.readouterr()
        assert found == code, printed
        return json.loads(printed.out) if "--json" in words else printed.out + printed.err

    return run
