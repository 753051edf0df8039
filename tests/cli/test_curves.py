import json

import pytest
import yaml

import workbench
from tests.curves.test_sweeps import PLATE
from workbench.cli import main


@pytest.fixture
def run(tmp_path, capsys):
    (path := tmp_path / "plate.yaml").write_text(yaml.safe_dump({"format": 1, **PLATE}))
    return lambda command, *flags: (main([command, str(path), *flags]), capsys.readouterr())


def test_the_json_has_the_promised_keys_and_python_has_them_as_attributes(run):
    code, output = run("sweep", "--vary", "load=400..800", "--points", "2", "--json")
    swept, study = json.loads(output.out), workbench.from_dict(PLATE)
    first, last = swept["points"]
    assert (code, first["at"], first["design"], first["values"]["mass"]) == (0, {"load": 400}, {"thickness": 10}, 162)
    assert first["objective"]["bound"] <= first["objective"]["value"] == 162
    assert (last["verdict"], last["design"], last["objective"]["value"]) == ("paradox", None, None)
    code, output = run("front", "--minimise", "mass", "--minimize", "stress", "--points", "3", "--json")
    curve = json.loads(output.out)
    assert (code, len(curve["points"]), curve["points"][0]["design"]) == (0, 3, {"thickness": 10})
    results = workbench.sweep(study, "max_mass"), workbench.front(study, minimise=["mass", "stress"])
    for printed, result in zip((swept, curve), results, strict=True):
        assert all(hasattr(result, key) for key in printed)
        assert all(hasattr(result.points[0], key) for key in printed["points"][0])


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ("sweep --vary max_mass --show stress", 0, "Feasible down to 162 g"),
        ("sweep --vary load=700..900", 1, "anywhere in this range"),
        ("sweep --vary load=100..300 --time-limit 0", 3, "21 of 21 points are undecided"),
        ("sweep --vary load=1..2 --vary max_mass", 2, "varies one name"),
        ("sweep --vary load=1..2 --set load=3N", 2, "both set and varied"),
        ("sweep --vary load=1..2 --hold load=3N", 2, "This is a parameter"),
        ("front --minimise mass --maximise stress", 0, "the best in both"),
        ("front --minimise mass --minimise stress --set load=900N", 1, "paradox"),
        ("front --minimise mass", 2, "Name two"),
    ],
)
def test_exit_codes_and_words(run, arguments, code, words):
    exit_code, output = run(*arguments.split())
    assert exit_code == code and words in output.out + output.err
