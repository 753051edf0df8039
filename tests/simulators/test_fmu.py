import subprocess
import sys
from types import SimpleNamespace

import pytest
import yaml

from tests.simulators.studies import ask
from workbench.cli import main
from workbench.simulators import fmu

pytest.importorskip("fmpy", reason="fmpy is not installed: pip install fmpy")

MODEL = """
from pythonfmu import Boolean, DefaultExperiment, Fmi2Causality, Fmi2Slave, Fmi2Variability, Real

class Clock(Fmi2Slave):
    default_experiment = DefaultExperiment(start_time=0.0, step_size=0.05)

    def __init__(self, **arguments):
        super().__init__(**arguments)
        self.gives_up, self.steps, self.late = 1000.0, 0.0, False
        self.register_variable(Real("gives_up", causality=Fmi2Causality.parameter, variability=Fmi2Variability.fixed))
        self.register_variable(Real("steps", causality=Fmi2Causality.output))
        self.register_variable(Boolean("late", causality=Fmi2Causality.output, variability=Fmi2Variability.discrete))

    def do_step(self, time, step):
        self.steps, self.late = self.steps + 1, time > 50
        return time + step < self.gives_up
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fmu")
    (folder / "clock.py").write_text(MODEL)
    subprocess.run([sys.executable, "-m", "pythonfmu", "build", "-f", "clock.py"], cwd=folder, check=True)
    return folder


def findings(folder, capsys, gives_up):
    tool = {"fmu": "Clock.fmu", "inputs": {"gives_up": "s"}, "outputs": {"steps": "1", "late": "1"}}
    study = {
        "format": 1,
        "variables": {"gives_up": {"unit": "s", "range": [0, 1000]}},
        "simulators": {"clock": tool | {"options": {"stop_time": "100 s"}}},
        "constraints": {"few": "steps <= 5000", "late": "late >= 1"},
    }
    (path := folder / "study.yaml").write_text(yaml.safe_dump(study))
    assert main(["trust", str(path), "--yes"]) == 0
    return ask(capsys, "check", path, "--set", f"gives_up={gives_up}")[1]["constraints"]


def test_an_fmu_takes_its_own_step_and_a_boolean_is_a_number(folder, capsys):
    found = findings(folder, capsys, "1000 s")
    assert (found["few"]["left"], found["late"]["left"], found["late"]["status"]) == (2000, 1, "pass")


def test_an_fmu_that_gives_up_is_an_error(folder, capsys):
    found = findings(folder, capsys, "5.01 s")["few"]
    assert found["status"] == "error" and "stopped early, at 5" in found["message"] and "of 100 s" in found["message"]
    assert "ValueError" not in found["message"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "no stop time"),
        ({"stoptime": "5 s"}, "no option 'stoptime'.*stop_time"),
        ({"stop_time": "-1 s"}, "before the FMU's start"),
        ({"stop_time": "1 s", "step": "0 s"}, "longer than 0 s"),
    ],
)
def test_a_run_whose_timing_is_not_known_is_refused(folder, options, cause):
    with pytest.raises(ValueError, match=cause):
        fmu.simulate(str(folder / "Clock.fmu"), {}, {}, ["steps"], options)


def test_a_relative_temperature_is_a_difference():
    rise = SimpleNamespace(type="Real", unit="degC", declaredType=None, relativeQuantity=True)
    assert fmu._start_value(rise, 10, "K") == 10
