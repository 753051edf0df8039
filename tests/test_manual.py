"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from workbench.cli import main
from workbench.cli.entry import build_parser
from workbench.locations import BUNDLED_STUDIES, RESOURCES
from workbench.study.reader import read_text

PAGES = [Path(__file__).parents[1] / "README.md", *sorted((RESOURCES / "manual").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^ *```{language}\n(.*?)^ *```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda page: page.name
    )


@pytest.fixture
def studies(tmp_path, monkeypatch):
    shutil.copytree(BUNDLED_STUDIES, tmp_path / "constraints", ignore=shutil.ignore_patterns("*.audit.jsonl*"))
    monkeypatch.chdir(tmp_path / "constraints")
    return tmp_path / "constraints"


@pages_with("console")
def test_its_commands_run_and_print_the_lines_shown(page, studies, capsys, qapp, monkeypatch):
    if page.name == "README.md":
        monkeypatch.chdir(studies.parent)
    for block in blocks(page, "yaml"):
        if named := re.match(r"format: 1 +# (\w+\.yaml)\n", block):
            (studies / named[1]).write_text(block, encoding="utf-8")
    for block in blocks(page, "console"):
        for command, shown in re.findall(
            r"^ *\$ (.*)\n((?: *[^$ \n].*\n|\n)*)", block.replace("\\\n", ""), re.MULTILINE
        ):
            program, *arguments = shlex.split(command, comments=True)
            code, output = main(arguments), capsys.readouterr()
            assert program == "workbench" and code != 2 and "Internal error" not in output.err, (command, output.err)
            for line in filter(None, map(str.split, shown.splitlines())):
                pattern = re.escape(" ".join(line)).replace(re.escape("..."), ".*").replace("…", ".*")
                assert re.search(pattern, " ".join((output.out + output.err).split())), (command, line, output.out)


@pages_with("yaml")
def test_its_whole_studies_load(page, studies):
    for block in blocks(page, "yaml"):
        if block.startswith("format: 1"):
            assert read_text(block, studies / "example.yaml").constraints


@pages_with("python")
def test_its_python_runs(page, studies):
    for block in blocks(page, "python"):
        exec(compile(block, str(page), "exec"), {})


def links(page):
    """Each link's file and heading."""
    found = re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", re.sub(r"`[^`]*`", "", page.read_text(encoding="utf-8")))
    return [(page.parent / name if name else page, heading) for name, heading in found]


def headings(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]


@each_page
def test_its_links_lead_somewhere(page):
    assert [target for target, _ in links(page) if not target.exists()] == []
    assert [
        (target.name, heading) for target, heading in links(page) if heading and heading not in headings(target)
    ] == []


def test_every_picture_is_shown():
    shown = {target.name for page in PAGES for target, _ in links(page)}
    assert [picture.name for picture in (RESOURCES / "manual/images").iterdir() if picture.name not in shown] == []


def test_the_index_lists_every_page():
    index = (RESOURCES / "manual/index.md").read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"({page.name})" not in index] == ["index.md"]


def test_the_command_reference_names_every_command():
    reference = (RESOURCES / "manual/commands.md").read_text(encoding="utf-8")
    assert [name for name in build_parser()[1] if not re.search(rf"`{name}\b", reference)] == []
