import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from filelock import FileLock

from tests.simulators.studies import DOUBLING, ask, check, runs_of, write_study
from workbench.cli import main
from workbench.simulators import processes, runs
from workbench.simulators.trust import trust_path
from workbench.solver.watch import Watch
from workbench.study.assertions import assess
from workbench.study.errors import StudyError
from workbench.study.reader import load
from workbench.workspace.simulators import standings, tool_runner_for
from workbench.workspace.workspace import Workspace

FORMATS = Path(__file__).parents[1] / "formats"


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("time.sleep(600)", "time-out"),
        (f"{DOUBLING}; sys.stdout.flush(); os.kill(os.getpid(), 9)", "crashed"),
        ("sys.exit('no mesh\\n ^^^^\\n=====\\nstopped')", "(it said: no mesh | stopped)"),
        (f"{DOUBLING}; sys.exit('no licence')", "code 1 (it said: no licence)"),
        ('print(json.dumps({"y": float("nan")}))', "finite"),
        ("pass", "without a result"),
        ("while True: print('y' * 10**6); time.sleep(0.002)", "over the limit"),
    ],
)
def test_a_tool_that_misbehaves_gives_an_error_everywhere(tmp_path, capsys, script, cause):
    path = write_study(tmp_path, script, tool={"timeout": "0.2 s" if "600" in script else "2 min"})
    finding = check(capsys, path)
    assert finding["status"] == "error" and cause in finding["message"]
    code, run = ask(capsys, "run", path)
    assert (code, run["outcome"], run["design"]) == (3, "undecided", None) and cause in run["note"]
    assert ask(capsys, "recheck", path)[1]["obligations"]["small"]["state"] == "unverified"
    assert len(runs_of(path)) <= 8


def test_nothing_runs_until_it_is_trusted_and_a_result_is_then_cached(tmp_path, capsys):
    path = write_study(tmp_path, trusted=False)
    assert "not trusted" in check(capsys, path)["message"]
    assert ask(capsys, "run", path)[1]["outcome"] == "waiting"
    assert (main(["trust", str(path)]), main(["solve", str(path)]), runs_of(path)) == (3, 3, [])
    assert main(["trust", str(path), "--yes"]) == 0 and not runs_of(path)
    assert [check(capsys, path, x)["status"] for x in (2, 2.001, 2)] == ["pass", "fail", "pass"]
    assert runs_of(path) == [{"x": 2}, {"x": 2.001}]
    assert ask(capsys, "run", path)[1]["outcome"] == "converged"
    main(["trust", str(path), "--revoke"])
    assert check(capsys, path, 2)["status"] == "error"


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("tool.py", "2 * x", "9 * x", "the file tool.py"),
        ("mesh.txt", "coarse", "fine", "the file mesh.txt"),
        ("study.yaml", "-S", "-I", "its command"),
        ("study.yaml", "y: mm", "y: m", "its inputs or outputs"),
    ],
)
def test_any_change_needs_trust_again_and_a_new_run(tmp_path, capsys, file, old, new, cause):
    (tmp_path / "mesh.txt").write_text("coarse")
    path = write_study(tmp_path, tool={"files": ["mesh.txt"]})
    assert check(capsys, path)["status"] == "pass"
    (tmp_path / file).write_text((tmp_path / file).read_text().replace(old, new))
    assert f"{cause} changed" in check(capsys, path)["message"]
    main(["trust", str(path), "--yes"])
    assert check(capsys, path)["status"] != "error" and len(runs_of(path)) == 2


def test_a_converged_run_is_made_again_once_its_tool_has_changed(tmp_path, capsys):
    path = write_study(tmp_path)
    assert ask(capsys, "run", path)[1]["outcome"] == "converged"
    write_study(tmp_path, 'print(json.dumps({"y": 13 - x}))')
    assert ask(capsys, "status", path)[1]["obligations"]["small"]["state"] == "stale"
    assert ask(capsys, "recheck", path)[1]["obligations"]["small"]["state"] == "violated"
    assert ask(capsys, "run", path)[1]["design"]["x"] >= 9


def test_trust_does_not_travel_with_the_study(tmp_path):
    (tmp_path / "sent").mkdir()
    write_study(tmp_path / "sent")
    copy = shutil.copytree(tmp_path / "sent", tmp_path / "received") / "study.yaml"
    assert standings(load(copy))[0].state == "untrusted"


def test_stored_files_of_format_1_are_read_and_a_later_format_is_refused(tmp_path, capsys):
    path = write_study(tmp_path)
    shutil.copyfile(FORMATS / "trusted-tools-1.json", trust_path())
    assert main(["trust", str(path), "--yes"]) == 0 and "/studies/filter.yaml" in trust_path().read_text()
    trust_path().write_text('{"format": 2}')
    assert main(["check", str(path), "--set", "x=1 mm"]) == 2 and "newer Workbench" in capsys.readouterr().err
    described = runs.describe_intent((FORMATS / "simulator-intent-1.json").read_bytes())
    assert described == "the run started on 2026-12-25 at 13:30 UTC with resistance = 7220 ohm"


def test_a_template_and_arguments_are_filled_in_a_scratch_folder_that_is_then_removed(tmp_path, capsys):
    (tmp_path / "study").mkdir()
    (tmp_path / "deck.txt").write_bytes("µ {{ x }} {kept}\r\n".encode("utf-16"))
    (tmp_path / "study/out.txt").write_text("y = 0")
    script = f"""
assert open("../deck.txt", "rb").read().decode("utf-16") == "µ 0.0015 {{kept}}\\r\\n"
assert os.listdir() == ["tool.py"] and sys.argv[1] == "x=0.0015; $HOME"
open({str(tmp_path / "where")!r}, "w").write(os.getcwd())
open(sys.argv[2], "w").write("y = 3")
"""
    tool = {
        "command": [sys.executable, "-S", "tool.py", "x={{x}}; $HOME", "out.txt"],
        "template": "../deck.txt",
        "inputs": {"x": "m"},
        "outputs": {"y": {"unit": "mm", "pattern": r"y = (\S+)"}},
        "options": {"result": "out.txt"},
    }
    assert check(capsys, write_study(tmp_path / "study", script, tool=tool), 1.5).get("left") == 3
    assert not Path((tmp_path / "where").read_text()).exists()
    assert (tmp_path / "study/out.txt").read_text() == "y = 0"


@pytest.mark.parametrize(
    ("tool", "cause"),
    [
        ({"outputs": {"y": {"unit": "mm", "pattern": "y = ("}}}, "not a regular expression"),
        ({"outputs": {"y": {"unit": "mm", "pattern": "y"}}}, "brackets"),
        ({"options": {"reslut": "a"}}, "result"),
        ({"options": {"result": "../a"}}, "within"),
    ],
)
def test_a_mistake_in_a_tools_entry_is_named_on_loading(tmp_path, tool, cause):
    with pytest.raises(StudyError, match=cause):
        load(write_study(tmp_path, tool=tool, trusted=False))


def test_a_tool_inherits_no_key_whatever_its_name(tmp_path, capsys, monkeypatch):
    for name in ("OPENAI_API_KEY", "MY_ENDPOINT", "LM_LICENSE_FILE"):
        monkeypatch.setenv(name, "sk-" + name)
    script = f"assert [v for v in os.environ.values() if 'sk-' in v[:3]] == ['sk-LM_LICENSE_FILE']\n{DOUBLING}"
    path = write_study(tmp_path, script, tool={"options": {"environment": "LM_LICENSE_FILE"}})
    assert check(capsys, path)["status"] == "pass"
    path = write_study(tmp_path, tool={"options": {"environment": "OPENAI_API_KEY"}}, trusted=False)
    assert main(["trust", str(path), "--yes"]) == 3 and "no key or password" in capsys.readouterr().out


def test_a_frozen_build_keeps_its_libraries_from_its_children(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setenv("LD_LIBRARY_PATH", "/bundle:/own")
    monkeypatch.setenv("LD_LIBRARY_PATH_ORIG", "/own")
    assert processes.environment(tmp_path)["LD_LIBRARY_PATH"] == "/own"
    monkeypatch.delenv("LD_LIBRARY_PATH_ORIG")
    assert "LD_LIBRARY_PATH" not in processes.environment(tmp_path)


@pytest.mark.skipif(sys.platform == "win32", reason="The tool forks.")
def test_cancelling_kills_the_whole_tree_and_the_run_can_be_resumed(tmp_path):
    lock, ready = tmp_path / "held", tmp_path / "ready"
    script = f"""
if not os.path.exists({str(ready)!r}):
    import fcntl
    if not os.fork():
        os.setsid()
        held = open({str(lock)!r}, "w")
        fcntl.flock(held, fcntl.LOCK_EX)
        open({str(ready)!r}, "w").close()
    time.sleep(200)
{DOUBLING}"""
    with Workspace.open(write_study(tmp_path, script)) as workspace:
        assert workspace.run(watch=Watch(ready.exists)).run.outcome == "cancelled"
        with FileLock(lock, timeout=60):
            assert workspace.run().run.outcome == "converged"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without telling it.")
def test_sigterm_stops_the_simulator_and_what_it_started_and_leaves_no_lock(tmp_path):
    lock, ready = tmp_path / "held", tmp_path / "ready"
    script = f"""
import fcntl
fcntl.flock(held := open({str(lock)!r}, "w"), fcntl.LOCK_EX)
if not os.fork():
    os.setsid()
    open({str(ready)!r}, "w").close()
time.sleep(100)"""
    path = write_study(tmp_path, script)
    with subprocess.Popen([sys.executable, "-m", "workbench", "run", path]) as process:
        try:
            wait_for(ready.exists)
        finally:
            process.terminate()
    with FileLock(lock, timeout=30):
        assert (process.returncode, list(tmp_path.glob(".*"))) == (-signal.SIGTERM, [])


def test_an_interrupted_run_is_repeated_only_when_a_person_says_so(tmp_path, capsys):
    hold = tmp_path / "hold"
    hold.touch()
    path = write_study(tmp_path, f"while os.path.exists({str(hold)!r}): time.sleep(0.05)\n{DOUBLING}")
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-m", "workbench", "run", path], env=environment) as process:
        try:
            wait_for(lambda: runs_of(path))
            assert standings(load(path))[0].state == "trusted", "a run that is under way is not interrupted"
        finally:
            process.kill()
            hold.unlink()
    code, run = ask(capsys, "run", path)
    assert (code, run["outcome"]) == (3, "unknown_result") and "x = 5 mm" in run["message"]
    assert "interrupted" in check(capsys, path, 5)["message"]
    assert main(["trust", str(path), "--yes"]) == 0
    assert ask(capsys, "simulators", path)[1]["simulators"]["model"]["state"] == "unknown_result"
    assert runs_of(path) == [{"x": 5}]
    assert main(["trust", str(path), "--repeat"]) == 0
    assert ask(capsys, "run", path)[1]["outcome"] == "converged"


def test_the_operating_cases_run_at_the_same_time(tmp_path):
    # Each run waits for the other, so that one after the other they would time out.
    script = f"while len(open({str(tmp_path / 'runs.log')!r}).readlines()) < 2: time.sleep(0.02)\n"
    path = write_study(
        tmp_path,
        script + 'print(json.dumps({"y": x * load}))',
        tool={"inputs": {"x": "mm", "load": ""}},
        parameters={"load": 1},
        cases={"heavy": {"values": {"load": 5}}},
    )
    tool_runner = tool_runner_for(study := load(path))
    tool_runner.workers = 2
    finding = tool_runner.settle(lambda measured: assess(study, {"x": 1}, None, measured)).findings["small"]
    assert (finding.status, finding.scenario.case, len(runs_of(path))) == ("fail", "heavy", 2)


def test_no_tool_runs_before_its_prerequisite_has_passed(tmp_path, capsys):
    constraints = {
        "first": "x <= 3 [mm]",
        "second": {"assert": "x >= 0 [mm]", "after": ["first"]},
        "small": {"assert": "y >= 5 [mm]", "after": ["second"]},
    }
    example = {"kind": "golden", "constraint": "small", "values": {"x": 4}}
    path = write_study(tmp_path, constraints=constraints, examples={"too_far": example})
    assert ask(capsys, "test", path)[1]["examples"]["too_far"]["status"] == "error"
    assert "until first passes" in check(capsys, path, 4)["message"] and not runs_of(path)
    assert 2.5 <= ask(capsys, "run", path)[1]["design"]["x"] <= 3
    assert max(run["x"] for run in runs_of(path)) <= 3


def test_no_tool_runs_before_its_prerequisite_in_words_is_attested(tmp_path, capsys):
    constraints = {"small": {"assert": "y <= 4 [mm]", "after": ["guarded"]}}
    path = write_study(tmp_path, constraints=constraints, unchecked={"guarded": {"text": "The rig is guarded."}})
    assert ask(capsys, "run", path)[1]["outcome"] == "waiting"
    assert "attested" in check(capsys, path)["message"] and not runs_of(path)
    assert main(["attest", str(path), "guarded", "--statement", "Seen.", "--any-design"]) == 0
    assert check(capsys, path)["status"] == "pass"
    assert ask(capsys, "run", path)[1]["outcome"] == "converged"


def test_examples_go_through_the_tool(tmp_path, capsys):
    examples = {
        "on": {"kind": "boundary", "constraint": "small", "values": {"x": 2}},
        "over": {"kind": "poison", "constraint": "small", "values": {"x": 2.05}},
    }
    path = write_study(tmp_path, examples=examples)
    assert ask(capsys, "test", path, "--strict")[0] == 0 and len(runs_of(path)) == 2
    main(["trust", str(path), "--revoke"])
    assert [each["passed"] for each in ask(capsys, "test", path)[1]["examples"].values()] == [False, False]


def test_a_run_that_stops_before_proposing_leaves_the_checked_design_for_a_recheck(tmp_path, capsys):
    path = write_study(tmp_path)
    design = ask(capsys, "run", path)[1]["design"]
    with (tmp_path / "tool.py").open("a") as tool:
        tool.write("\n# Second edition\n")
    assert ask(capsys, "run", path)[1]["outcome"] == "waiting"
    main(["status", str(path)])
    assert "Next: Inspect and trust the simulator model." in capsys.readouterr().out
    main(["trust", str(path), "--yes"])
    code, found = ask(capsys, "recheck", path)
    assert (code, found["design"]) == (0, design)
