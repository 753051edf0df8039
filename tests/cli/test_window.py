import json

from tests.solver.regions.studies import CASES
from workbench.cli import main

DRIVING = str(CASES / "l3_degradation.yaml")


def test_the_window_is_given_in_declared_units(capsys):
    assert main(["window", DRIVING, "--set", "max_deceleration=4 m/s^2", "--json"]) == 0
    low, high = json.loads(capsys.readouterr().out)["window"]["target_speed"]
    assert low == 48
    assert 55 <= high <= 55.2104


def test_stock_sizes_are_named_as_such(capsys):
    assert main(["window", str(CASES / "stock_sizes.yaml"), "--set", "max_bore=60 mm"]) == 0
    assert "40 to 50 mm, any stock size" in capsys.readouterr().out


def test_a_paradox_has_no_window_and_exits_1(capsys):
    assert main(["window", DRIVING, "--json"]) == 1
    assert json.loads(capsys.readouterr().out)["window"] is None
