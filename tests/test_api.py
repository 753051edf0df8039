import json
import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import workbench
from tests.loop.studies import CASES
from workbench.cli import main

BEAM = {
    "parameters": {"budget": {"value": "2 kg", "negotiable": [2, 9]}, "load": "300 N"},
    "variables": {"depth": {"unit": "mm", "range": (10, np.float64(100))}},
    "derived": {"mass": {"formula": "0.1 [kg/mm] * depth", "unit": "kg"}},
    "constraints": {"<strong>": "depth * 10 [N/mm] >= load", "light": "mass <= budget"},
    "objective": {"minimise": "mass"},
}


def test_a_dict_leads_to_a_conflict_an_option_and_the_best_design():
    study = workbench.from_dict(BEAM)
    paradox = workbench.solve(study)
    assert (paradox.verdict, paradox.design, paradox.conflicts) == ("paradox", None, [["<strong>", "light"]])
    assert paradox.options[0].changes == paradox["options"][0]["changes"] == {"budget": 3}
    for option in paradox.options:
        assert workbench.check(workbench.with_changes(study, option.changes), option.design).passed
    best = workbench.solve(study, {"budget": "5 kg"})
    assert (best.design, best.values["mass"]) == ({"depth": 30}, 3)
    assert best.objective.bound <= 3 <= best.objective.value
    assert best.to_records() == [{"name": "depth", "nominal": 30}, {"name": "mass", "nominal": 3}]
    assert workbench.solve(study, {"budget": 5}, most_room=True).room["least"] == pytest.approx(0.25, rel=2e-3)


@pytest.mark.parametrize("depth", ["2.5 cm", 25, 25.0, Fraction(25), Decimal(25), np.int64(25)])
def test_check_takes_text_with_a_unit_or_a_number_in_the_declared_one(depth):
    result = workbench.check(workbench.from_dict(BEAM), {"depth": depth})
    assert (result.passed, result.values, result.constraints["light"].margin) == (
        False,
        {"depth": 25, "mass": 2.5},
        -0.5,
    )
    assert result.to_records()[1] == {
        "constraint": "light", "status": "fail", "value": 2.5, "limit": 2, "margin": -0.5, "unit": "kg",
        "case": "nominal", "message": "",
    }  # fmt: skip
    assert "<td>&lt;strong&gt;</td>" in result._repr_html_()


@pytest.mark.parametrize("command", ["check", "solve"])
@pytest.mark.parametrize("values", [{"spacer": "5.8 mm"}, {"spacer": "5.8 mm", "max_play": "0.4 mm"}])
def test_every_key_of_the_commands_json_is_an_attribute(command, values, capsys):
    path = CASES / "machines" / "end_play.yaml"
    main([command, str(path), "--json", *(f"--set={name}={value}" for name, value in values.items())])
    printed, result = json.loads(capsys.readouterr().out), getattr(workbench, command)(workbench.load(path), values)
    assert [key for key in printed if not hasattr(result, key)] == []
    assert (result.values, result.by_case) == (printed["values"], printed["by_case"])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda study: workbench.check(study, {"dept": 3}), "Did you mean 'depth'"),
        (lambda study: workbench.check(study, {"depth": "3 kg"}), "kg"),
        (lambda study: workbench.check(study, {"depth": "3"}), "unit is missing"),
        (lambda study: workbench.check(study, {"depth": math.nan}), "finite"),
        (lambda study: workbench.solve(study, {"depth": 500}), "from 10 to 100 mm"),
        (lambda study: workbench.with_changes(study, {"load": 1}), "is a fact"),
        (lambda study: workbench.from_dict(BEAM | {"constraints": {"a": "dep > 1"}}), "^constraint 'a': 'dep' is not"),
        (lambda study: workbench.from_dict(BEAM | {"title": object()}), "^title: "),
        (lambda study: workbench.from_dict([]), "is a dict"),
    ],
)
def test_a_wrong_name_unit_or_range_gets_a_clear_error(call, words):
    with pytest.raises(workbench.StudyError, match=words):
        call(workbench.from_dict(BEAM))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda study: workbench.solve("plate.yaml"), "load or from_dict"),
        (lambda study: workbench.sweep({"variables": {}}, "x"), "not a dict"),
        (lambda study: workbench.check(study, [0.5]), "by name"),
        (lambda study: workbench.solve(study, time_limit="3 s"), "number of seconds"),
        (lambda study: workbench.sweep(study, "x", time_limit=-1), "number of seconds"),
    ],
)
def test_an_argument_of_the_wrong_kind_gets_a_clear_error(call, words):
    with pytest.raises(workbench.StudyError, match=words):
        call(workbench.from_dict({"variables": {"x": {"range": [0, 1]}}, "constraints": {"c": "x >= 0.5"}}))
