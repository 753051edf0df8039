"""The page on the architecture names what exists, and gives the trusted core's true size."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "workbench"
PAGE = (ROOT / "resources/manual/architecture.md").read_text(encoding="utf-8")


def test_every_path_that_it_names_exists():
    paths = re.findall(r"`([\w/]+(?:/|\.py|\.toml|\.txt))`", PAGE)
    assert len(paths) > 40
    assert [path for path in paths if not (PACKAGE / path).exists() and not (ROOT / path).exists()] == []


def test_the_sizes_that_it_gives_are_within_a_tenth():
    stated = dict(re.findall(r"^\| `(\w+/)` \| ([\d,]+) \|", PAGE, re.MULTILINE))
    assert list(stated) == ["formulas/", "study/", "proofs/", "ledger/"]
    stated |= {folder: lines for lines, folder in re.findall(r"(\d,\d{3}) in\s`([\w/]+)`", PAGE)}
    for folder, lines in stated.items():
        counted = sum(path.read_bytes().count(b"\n") for path in (PACKAGE / folder).rglob("*.py"))
        assert int(lines.replace(",", "")) == pytest.approx(counted, rel=0.1), folder
