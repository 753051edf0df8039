"""Studies whose tools are small Python scripts, which note each of their runs in a file."""

import json
import sys

import yaml

from workbench.cli import main

_PRELUDE = """\
import json, os, sys, time
given = json.load(sys.stdin)
globals().update(given)
with open({log!r}, "a") as log:
    log.write(json.dumps(given) + "\\n")
"""
DOUBLING = 'print(json.dumps({"y": 2 * x}))'


def write_study(folder, script=DOUBLING, *, trusted=True, tool=(), **sections):
    (folder / "tool.py").write_text(_PRELUDE.format(log=str(folder / "runs.log")) + script, encoding="utf-8")
    simulator = {"command": [sys.executable, "-S", "tool.py"], "inputs": {"x": "mm"}, "outputs": {"y": "mm"}}
    study = {
        "format": 1,
        "variables": {"x": {"unit": "mm", "range": [0, 10]}},
        "simulators": {"model": simulator | dict(tool)},
        "constraints": {"small": "y <= 4 [mm]"},
    }
    path = folder / "study.yaml"
    path.write_text(yaml.safe_dump(study | sections, sort_keys=False))
    if trusted:
        assert main(["trust", str(path), "--yes"]) == 0
    return path


def runs_of(path):
    log = path.parent / "runs.log"
    return [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []


def ask(capsys, *words):
    capsys.readouterr()
    code = main([*map(str, words), "--json"])
    output = capsys.readouterr()
    assert output.out, output.err
    return code, json.loads(output.out)


def check(capsys, path, x=1, name="small"):
    return ask(capsys, "check", path, "--set", f"x={x} mm")[1]["constraints"][name]
