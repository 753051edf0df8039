import json

import pytest

import workbench
from tests.agents.describing.drone import ANSWERS, DRONE, Script
from tests.agents.server import error, serve  # noqa: F401
from workbench.agents.gate import Autonomy
from workbench.agents.settings import ModelSettings, save_settings
from workbench.cli.entry import main
from workbench.ledger.signing.asking import asking_through
from workbench.study.reader import load


@pytest.fixture
def describe(serve, capsys, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.chdir(tmp_path)

    def describe(*words, script=(), request=DRONE):
        flags = []
        if "--replay" not in words:
            describe.server = serve(*script or [Script(ANSWERS)])
            flags = ["--base-url", describe.server.url, "--model", "scripted"]
        code = main(["describe", request, *flags, *words])
        return code, *capsys.readouterr()

    return describe


def test_the_drone_request_becomes_a_study_that_solves(describe):
    code, out, _ = describe("-o", "drone.yaml", "--accept", "--set", "frame_mass=4")

    answer = workbench.solve(load("drone.yaml"))
    energy = float(answer.design["pack_energy"])
    mass = 4 + 2 + energy / 220
    assert (code, answer.verdict) == (0, "feasible")
    assert energy >= 25 * 9 * mass / 5 and mass < 9 and 0.6 * energy < 400
    assert "At the sample point: 300 EUR < 400 EUR" in out


def test_nothing_is_written_without_acceptance(describe, tmp_path):
    code, out, _ = describe("-o", "drone.yaml", "--json")

    draft = json.loads(out)
    assert (code, draft["written"], list(tmp_path.glob("*.yaml"))) == (3, None, [])
    assert [each["name"] for each in draft["questions"]] == ["pack_energy", "frame_mass"]
    parcel = next(each for each in draft["entries"] if each["name"] == "parcel_mass")
    assert DRONE[parcel["source"]["start"] : parcel["source"]["end"]] == "2 kg"


def test_a_person_is_asked_the_questions_first_and_then_about_each_entry(describe):
    answers, asked = ["y", "4 m", "4.5 kg", "y", "n", "all"], []

    with asking_through(lambda prompt: asked.append(prompt.text) or answers.pop(0)):
        code, _, err = describe("-o", "drone.yaml")

    study = load("drone.yaml")
    assert "Over what range" in asked[0] and "What is the value of “Frame mass”, in kg?" in asked[2]
    assert "the formulas need frame_mass in kg" in err
    assert (code, study.parameters["frame_mass"].value) == (0, 4.5)
    assert list(study.unchecked) == ["total_mass_upper_limit"]


def test_an_interrupted_draft_is_resumed_and_then_replayed_without_a_call(describe, tmp_path):
    script = Script(ANSWERS)
    code, _, err = describe("--record", "a.jsonl", "-o", "d.yaml", "--accept", script=[*[script] * 9, error(401, "No")])
    assert (code, (tmp_path / "d.yaml").exists()) == (3, False) and "--resume a.jsonl" in err

    code, first, _ = describe("--resume", "a.jsonl", "--record", "b.jsonl", "--json")
    assert (code, len(describe.server.received)) == (0, 5)
    assert describe("--replay", "b.jsonl", "--json")[:2] == (0, first)


@pytest.mark.parametrize(
    ("words", "request_", "cause"),
    [
        (["-o", "old.yaml"], DRONE, "This is a study"),
        (["-o", "no/new.yaml"], DRONE, "There is no folder"),
        (["--accept"], DRONE, "needs -o"),
        (["--document", "absent.pdf"], DRONE, "absent.pdf"),
        ([], "absent.txt", "absent.txt"),
        ([], " ", "empty"),
        ([], "It must weigh under 9 kg. " * 101, "at most 200 clauses and 100 numbers"),
    ],
    ids=range(7),
)
def test_bad_input_is_refused_before_any_call(describe, tmp_path, words, request_, cause):
    (tmp_path / "old.yaml").write_text("format: 1\n")

    code, _, err = describe(*words, request=request_)

    assert (code, describe.server.received) == (2, []) and cause in err


def test_drafts_that_are_set_to_suggest_only_cannot_be_accepted(describe):
    save_settings(ModelSettings(autonomy=Autonomy(draft="suggest")))

    code, _, err = describe("-o", "drone.yaml", "--accept")

    assert code == 2 and "suggest only" in err


def test_a_missing_figure_is_named_and_the_verdict_says_what_it_left_out(describe, capsys):
    _, _, err = describe("-o", "drone.yaml", "--accept", "--reject", "cell_price")
    main(["solve", "drone.yaml"])

    assert "Without cell_price, the verdict leaves out 1 constraint." in err
    assert "Not checked: 1 requirement in words." in capsys.readouterr().out
