"""`workbench mcp`, through the SDK's own client. One server answers every test."""

import json
import os
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from workbench.agents.budgets import Budgets, PermissionBudget
from workbench.agents.settings import ModelSettings, save_settings
from workbench.cli import main
from workbench.locations import BUNDLED_STUDIES
from workbench.solver.watch import Watch
from workbench.workspace import assistant_requests
from workbench.workspace.workspace import Workspace

SIMULATED = """\
format: 1
variables: {x: {range: [0, 1]}}
simulators:
  tool: {command: [%s, tool.py], files: [%s], inputs: {x: ''}, outputs: {y: {pattern: 'y=(.*)'}}}
constraints: {low: {assert: y <= 1}}
"""


def test_an_assistant_works_within_its_folder_and_only_a_person_relaxes(tmp_path):
    folder = tmp_path / "served"
    folder.mkdir()
    for path in (folder / "car.yaml", tmp_path / "beyond.yaml"):
        shutil.copyfile(BUNDLED_STUDIES / "l3_degradation.yaml", path)
    root = str(Path(__file__).parents[2])
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "workbench", "mcp", str(folder)], env=dict(os.environ), cwd=root
    )
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(command)) as client:
        called = []

        def call(tool, refused=False, **arguments):
            called.append(tool)
            result = portal.call(client.call_tool, tool, arguments)
            assert bool(result.is_error) == refused, result.content
            return result.content[0].text if refused else json.loads(result.content[0].text)

        offered = {tool.name for tool in portal.call(client.list_tools).tools}
        served = SimpleNamespace(call=call, folder=folder)
        for part in (questions, the_edge_of_the_folder, simulators, requests):
            part(served)
    assert offered == set(called) and len(offered) == 8
    recorded = [json.loads(line) for line in (folder / "workbench-assistant.jsonl").read_text().splitlines()]
    assert [entry["tool"] for entry in recorded] == called
    rulings = {(entry["tool"], entry["arguments"].get("study")): entry["ruling"] for entry in recorded}
    assert rulings["solve", "../beyond.yaml"] == "block"
    assert rulings["request_relaxation", "car.yaml"] == "unclear"
    assert rulings["sweep", "car.yaml"] == "allow"


def questions(served):
    call = served.call
    (served.folder / "bad.yaml").write_text(
        "format: 1\nvariables: {x: {range: [0, 1]}}\nconstraints: {c: {assert: y > x}}\n"
    )
    assert "line 3" in call("validate", study="bad.yaml")["faults"][0]
    assert call("validate", study="car.yaml")["variables"]["target_speed"]["unit"] == "km/h"
    checked = call("check", study="car.yaml", values={"target_speed": "50 km/h"})["constraints"]
    assert (checked["forward_safety"]["status"], checked["rear_safety"]["status"]) == ("pass", "fail")
    assert "what_if" in call("check", True, study="car.yaml", values={"target_speed": 50, "max_deceleration": 6})
    solved = call("solve", study="car.yaml")
    assert (solved["verdict"], solved["certified"]) == ("paradox", True)
    assert call("what_if", study="car.yaml", changes=solved["options"][0]["changes"])["verdict"] == "feasible"
    assert call("what_if", study="car.yaml", values={"rainfall": "0 mm/h"})["verdict"] == "feasible"
    (served.folder / "lid.yaml").write_text(
        "format: 1\nvariables: {x: {range: [0, 1]}}\nconstraints: {c: x > 0.5}\nunchecked: {safe: {text: Food safe.}}\n"
    )
    assert call("solve", study="lid.yaml")["doubts"] == ["safe is in words, and was not checked: Food safe."]
    swept = call("sweep", study="car.yaml", name="max_deceleration", points=3)
    assert [point["verdict"] for point in swept["points"]] == ["paradox", "feasible", "feasible"]
    assert not (served.folder / "car.audit.jsonl").exists()


def the_edge_of_the_folder(served):
    folder, beyond = served.folder, served.folder.parent / "beyond.yaml"
    (folder / "link.yaml").symlink_to(beyond)
    (folder / "up").symlink_to(folder.parent)
    (folder / "includes.yaml").write_text("format: 1\ninclude: [../beyond.yaml]\n")
    (folder / "includes_link.yaml").write_text("format: 1\ninclude: [link.yaml]\n")
    (folder / "tool_file.yaml").write_text(SIMULATED % ("python", "link.yaml"))
    shutil.copyfile(beyond, folder / "record.yaml")
    (folder / "record.audit.jsonl").symlink_to(beyond)
    direct = ("../beyond.yaml", str(beyond), "../absent.yaml", "link.yaml", "up/beyond.yaml")
    for name in (*direct, "includes.yaml", "includes_link.yaml", "tool_file.yaml", "record.yaml"):
        assert "outside the folder" in served.call("solve", True, study=name), name
    listed = served.call("studies")["studies"]
    assert "car.yaml" in listed and not {"link.yaml", "up/beyond.yaml"} & set(listed)


def simulators(served):
    study, ran = served.folder / "simulated.yaml", served.folder / "ran"
    study.write_text(SIMULATED % (json.dumps(sys.executable), "tool.py"))
    (served.folder / "tool.py").write_text(f"open({str(ran)!r}, 'w').close()\nprint('y=0.5')\n")
    asked = {"study": study.name, "values": {"x": 0.5}}
    assert "permission budget" in served.call("check", True, **asked)
    save_settings(ModelSettings(budgets=Budgets(PermissionBudget(tools=("simulators",)))))
    assert "not trusted" in served.call("check", **asked)["constraints"]["low"]["message"]
    assert not ran.exists()
    assert main(["trust", str(study), "--yes"]) == 0
    assert served.call("check", **asked)["passed"] and ran.exists()


def requests(served):
    call, path = served.call, served.folder / "car.yaml"
    asked = {"study": "car.yaml", "changes": {"max_deceleration": "4 m/s^2"}, "reason": "It is the cheapest."}
    assert "road_friction" in call("request_relaxation", True, **asked | {"changes": {"road_friction": 0.9}})
    with Workspace.open(path) as window:
        window.step()  # It now holds the writer's lock.
        filed = call("request_relaxation", **asked)
        assert (filed["state"], filed["applied"], filed["verdict_if_accepted"]) == ("waiting", False, "feasible")
        assert call("request_relaxation", **asked)["id"] == filed["id"]
        assert call("status", study="car.yaml")["decisions"] == []
        (request,) = assistant_requests.waiting_requests(path)
        assistant_requests.accept(window, request, "Ride comfort agrees.", partial=False, watch=Watch())
        (answered,) = call("status", study="car.yaml")["requests"]
        assert (answered["state"], answered["answer"]) == ("accepted", "Ride comfort agrees.")
        assert call("solve", study="car.yaml")["verdict"] == "feasible"


@pytest.mark.parametrize(("folder", "cause"), [("absent", "not a folder"), (".", "the extra 'mcp'")])
def test_what_is_missing_is_named(folder, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("workbench.cli.commands.mcp.find_spec", lambda name: None)
    assert main(["mcp", str(tmp_path / folder)]) == 2
    assert cause in capsys.readouterr().err
