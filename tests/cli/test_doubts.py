import json

import pytest

from workbench.cli.entry import main

STUDY = """format: 1
parameters: {hook: 20 mt}
variables: {cargo: {unit: kg, range: [0, 50]}}
constraints: {lifted: cargo <= hook}
"""


@pytest.fixture
def study(tmp_path):
    (tmp_path / "crane.yaml").write_text(STUDY)
    return tmp_path / "crane.yaml"


@pytest.mark.parametrize("command", ["solve", "lint", "status"])
def test_a_doubt_is_given_beside_the_answer(study, capsys, command):
    main([command, str(study)])
    assert "Doubt: hook: 'mt' is ambiguous" in capsys.readouterr().out
    main([command, str(study), "--json"])
    assert len(json.loads(capsys.readouterr().out)["doubts"]) == 1


def test_who_signs_is_told_of_a_doubt_and_marking_it_keeps_the_signature(study, capsys):
    main(["run", str(study)])
    capsys.readouterr()
    assert main(["sign-off", str(study), "--by", "Ada"]) == 0
    assert "Doubt: hook" in capsys.readouterr().out
    study.write_text(STUDY.replace("20 mt", "{value: 20 mt, meant: size}"))
    main(["status", str(study), "--json"])
    status = json.loads(capsys.readouterr().out)
    assert (status["doubts"], status["signed_off"]) == ([], True)
