import cmath
import math
import shutil
import subprocess
import sys
import zipfile
from xml.etree import ElementTree

import pytest
import yaml

from tests.simulators.studies import ask, check, write_study
from workbench.cli import main
from workbench.locations import BUNDLED_STUDIES


@pytest.fixture
def studies(tmp_path):
    return shutil.copytree(BUNDLED_STUDIES, tmp_path / "studies")


def build_fmu(studies):
    pytest.importorskip("fmpy", reason="fmpy is not installed: pip install fmpy")
    build = [sys.executable, "-m", "pythonfmu", "build", "-f", "braking_model.py"]
    subprocess.run(build, cwd=studies / "simulators", check=True, capture_output=True)
    return studies / "simulators/Braking.fmu"


@pytest.mark.skipif(not shutil.which("ngspice"), reason="ngspice is not installed: sudo apt install ngspice")
def test_the_loop_converges_through_ngspice_on_a_filter_that_the_textbook_confirms(studies, capsys):
    path = studies / "anti_alias_filter.yaml"
    assert main(["trust", str(path), "--yes"]) == 0
    code, run = ask(capsys, "run", path)
    assert (code, run["outcome"]) == (0, "converged")
    design = run["design"]
    r, c1, c2 = design["resistance"] * 1e3, design["feedback_capacitance"] * 1e-9, design["ground_capacitance"] * 1e-9

    def gain(frequency):
        s = 2j * cmath.pi * frequency
        return -20 * math.log10(abs(1 + 2 * r * c2 * s + r * r * c1 * c2 * s * s))

    # The netlist's amplifier is not ideal, hence the allowances.
    assert gain(1e3) >= -0.6 and gain(1e4) <= -32.5 and max(map(gain, range(10, 3000, 10))) <= 0.4
    assert ask(capsys, "status", path)[0] == 0 and main(["sign-off", str(path)]) == 0


def test_without_ngspice_the_user_is_told_how_to_get_it(studies, capsys, monkeypatch):
    monkeypatch.setenv("PATH", str(studies))
    code, run = ask(capsys, "run", studies / "anti_alias_filter.yaml")
    assert (code, run["outcome"]) == (3, "failed") and "apt install ngspice" in run["message"]
    assert main(["test", str(studies / "anti_alias_filter.yaml")]) == 0


def test_the_loop_converges_through_an_fmu(studies, capsys):
    pytest.importorskip("fmpy", reason="fmpy is not installed: pip install fmpy")
    path = studies / "emergency_stop.yaml"
    assert "Braking.fmu is missing" in ask(capsys, "run", path)[1]["message"]
    build_fmu(studies)
    assert main(["trust", str(path), "--yes"]) == 0
    code, run = ask(capsys, "run", path)
    assert (code, run["outcome"]) == (0, "converged")
    force = run["design"]["brake_force"] * 1e3
    # Without fade, the stop has a closed form. Fade can only lengthen it.
    ideal = 1800 / 0.8 * math.log(1 + 0.4 * (130 / 3.6) ** 2 / force)
    settings = [f"--set=brake_force={force} N", f"--set=disc_mass={run['design']['disc_mass']} kg"]
    heat = ask(capsys, "check", path, *settings)[1]["constraints"]["cool_discs"]["left"] - 150
    assert ideal <= 85 and heat == pytest.approx(force * ideal / (run["design"]["disc_mass"] * 460), rel=0.01)


def test_the_units_that_an_fmu_declares_are_converted_and_checked(studies, capsys):
    path = studies / "emergency_stop.yaml"
    fmu = build_fmu(studies)
    with zipfile.ZipFile(fmu) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}

    def check_with(units):
        model = ElementTree.fromstring(members["modelDescription.xml"])
        model.insert(1, definitions := ElementTree.Element("UnitDefinitions"))
        for name, unit in units.items():
            model.find(f".//ScalarVariable[@name='{name}']/Real").set("unit", unit)
            ElementTree.SubElement(definitions, "Unit", name=unit)
        with zipfile.ZipFile(fmu, "w") as archive:
            for name, content in (members | {"modelDescription.xml": ElementTree.tostring(model)}).items():
                archive.writestr(name, content)
        main(["trust", str(path), "--yes"])
        settings = ["--set=brake_force=15 kN", "--set=disc_mass=18 kg"]
        return ask(capsys, "check", path, *settings)[1]["constraints"]

    path.write_text(path.read_text(encoding="utf-8").replace("brake_force: N,", "brake_force: kN,"), encoding="utf-8")
    assert check_with({"brake_force": "kg.m/s2", "distance": "m"})["stops"]["status"] == "pass"
    assert "does not fit" in check_with({"brake_force": "N", "distance": "kg"})["stops"]["message"]


def test_a_plug_in_is_found_by_its_entry_point_and_never_imported_by_the_workbench(tmp_path, capsys, monkeypatch):
    site, path = tmp_path / "site", write_study(tmp_path, trusted=False)
    study = yaml.safe_load(path.read_text())
    study["simulators"]["model"] = {"plugin": "lever", "inputs": {"x": "m"}, "outputs": {"y": "mm"}}
    study["simulators"]["model"]["options"] = {"ratio": 3}
    path.write_text(yaml.safe_dump(study))
    assert "no packages provide" in check(capsys, path)["message"]
    (record := site / "lever-1.0.dist-info").mkdir(parents=True)
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: lever\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text("[workbench.simulators]\nlever = lever_plugin:simulate\n")
    code = "def simulate(inputs, options):\n    print('{')\n"
    code += "    return {'y': f\"{inputs['x'] * int(options['ratio'])} m\"}\n"
    (site / "lever_plugin.py").write_text(code)
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", str(site))
    main(["trust", str(path), "--yes"])
    assert check(capsys, path)["left"] == 3 and "lever_plugin" not in sys.modules
    (site / "lever_plugin.py").write_text("raise RuntimeError('no licence')")
    assert "its program changed" in check(capsys, path)["message"]
    main(["trust", str(path), "--yes"])
    assert "RuntimeError: no licence" in check(capsys, path)["message"]
