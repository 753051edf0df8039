import argparse
import os
import shutil
from pathlib import Path

import pytest

import workbench
from workbench.cli import main
from workbench.cli.destinations import Destination
from workbench.cli.entry import build_parser, window_parser
from workbench.ledger.signing.keys import create_key, key_path
from workbench.locations import BUNDLED_STUDIES
from workbench.overwriting import Protected, write_output

FORMATS = Path(__file__).parents[1] / "formats"
READ_ONLY_FLAGS = {"--replay", "--resume", "--document", "--folder", "--from", "--study", "--with"}
STUDY = "format: 1\nvariables:\n  x: {unit: m, range: [0, 1]}\nconstraints:\n  c: x >= 0.5 [m]\n"


def parsers(parser, words=()):
    yield words, parser
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, command in action.choices.items():
                yield from parsers(command, (*words, name))


BUILT = build_parser()
PARSERS = [((), window_parser()), *parsers(BUILT[0])]
OUTPUTS = {
    " ".join((*words, action.option_strings[-1])): (words, parser, action)
    for words, parser in PARSERS
    for action in parser._actions
    if isinstance(action, Destination)
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(FORMATS / "governed-1", tmp_path / "other")
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/metals.yaml").write_text("format: 1\nparameters: {p: 1 m}\n")
    (tmp_path / "s.yaml").write_text(f"{STUDY}include: [parts/metals.yaml]\n")
    (tmp_path / "other/drone.yaml").write_text(f"{STUDY}workbook: {{path: ../parts/drone.xlsx}}\n")
    shutil.copy(BUNDLED_STUDIES / "workbooks/drone.xlsx", tmp_path / "parts")
    shutil.copy(FORMATS / "driving_run.audit.jsonl", tmp_path / "s.audit.jsonl")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_every_flag_that_names_a_file_is_a_guarded_output_or_known_only_to_read():
    unguarded = {
        action.option_strings[-1]
        for _, parser in PARSERS
        for action in parser._actions
        if action.option_strings
        and not isinstance(action, Destination)
        and (action.type is Path or action.metavar in ("FILE", "PATH") or action.dest == "output")
    }
    assert unguarded <= READ_ONLY_FLAGS
    assert {"--screenshot", "test --junit", "bundle create --output"} < OUTPUTS.keys()


@pytest.mark.parametrize("name", OUTPUTS)
def test_no_output_flag_replaces_what_must_be_kept(name, folder, capsys, monkeypatch):
    monkeypatch.setattr("workbench.cli.entry.build_parser", lambda: BUILT)
    words, parser, output = OUTPUTS[name]
    for action in parser._actions:
        if not action.option_strings:
            words += ("s.yaml",)
        elif action.required and action is not output:
            words += (action.option_strings[0], "x=0..1")
        elif action.dest == "force":
            words += ("--force",)
    targets = ["s.audit.jsonl", "other/shelf.audit.jsonl", "other/sample-key.json", "other/workbench-team/team.json"]
    targets += ["parts/drone.xlsx", "s.yaml"]
    targets += ["parts/metals.yaml"] * ("include" not in output.may_replace)
    targets += ["other/shelf.yaml"] * ("study" not in output.may_replace)
    before = contents(folder)
    for target in targets:
        assert main([*words, output.option_strings[-1], target]) == 2
        assert f"{Path(target)}: This is " in capsys.readouterr().err
    assert contents(folder) == before


@pytest.mark.parametrize("way", [os.symlink, os.link, shutil.copy])
def test_a_file_is_known_under_any_name(folder, way):
    document_files = sorted(folder.glob("other/workbench-team/**/*.json"))
    samples = [shutil.copy(FORMATS / name, folder) for name in ("model-calls-1.jsonl", "what-if-1.json")]
    named = ("s.yaml", "parts/metals.yaml", "s.audit.jsonl", "parts/drone.xlsx", "other/sample-key.json")
    for number, original in enumerate([*map(folder.joinpath, named), *document_files, *samples]):
        way(original, disguised := folder / f"report-{number}.html")
        with pytest.raises(Protected):
            write_output(disguised, b"new")


def test_other_spellings_and_names_that_are_not_yet_taken_are_refused(folder):
    create_key("Engineer")
    (folder / "wide.txt").write_text(STUDY, encoding="utf-16")
    (folder / "broken.YML").write_text("{{ half a study")
    (folder / "team").symlink_to("other/workbench-team")
    (folder / "dangling.xml").symlink_to("new.audit.jsonl")
    (folder / "loop.xml").symlink_to("loop.xml")
    (folder / "deck.cir").write_text("R1 1 0 1k")
    (folder / "tool.yaml").write_text(f"{STUDY}simulators:\n  spice: {{template: deck.cir}}\n")
    names = ("parts/../s.yaml", "wide.txt", "broken.YML", "team/new.json", "dangling.xml", "NEW.Audit.JSONL.", "parts")
    for name in (*names, "loop.xml", "deck.cir", key_path(), key_path().with_name("window.json")):
        with pytest.raises(Protected):
            write_output(folder / name, b"new")


def test_an_earlier_output_is_replaced_and_force_still_replaces_a_study(folder):
    (folder / "sheet.csv").write_text("ID,Text,Assertion\nR1,Long enough,length >= 2 m\n")
    for _ in range(2):
        assert main(["test", "s.yaml", "--junit", "out.xml"]) == 0
        assert main(["export", "s.yaml", "-o", "out.xlsx"]) == 0
        assert main(["import", "sheet.csv", "-o", "new.yaml", "--force"]) == 0


def test_dialogs_and_commands_write_through_the_guard():
    root = Path(workbench.__file__).parent
    unguarded = {
        path.relative_to(root).as_posix()
        for package in ("gui", "cli", "reports", "importers")
        for path in (root / package).rglob("*.py")
        if any(
            call in path.read_text(encoding="utf-8")
            for call in ("write_atomically", "write_json", ".write_bytes(", ".write_text(")
        )
    }
    assert unguarded == {"gui/settings.py", "gui/frame/faults.py", "gui/frame/crashes.py"}
