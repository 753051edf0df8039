import pytest

from workbench.editing import arranging, entries, libraries
from workbench.editing.yaml_text.document import EditError, StudyText
from workbench.study.reader import read_text

ROWS = "constraints:\n  # about a\n  a: x < 1  # one\n\n  b:\n    assert: x < 2\n    # under b\n  c: x < 3"
STUDY = """\
format: 1
variables:
  side: {unit: m, range: [0, 9]}
  area: {unit: m^2, range: [0, 99], review: guessed}
constraints:
  small: area <= 4 [m^2]
unchecked:
  R-1: {text: It is wide., owner: Sales, reason: no limit}
tasks:
  size: {variables: [side, area], constraints: [small]}
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_rows_move_with_their_comments_and_back(newline):
    document = StudyText(ROWS.replace("\n", newline))
    moved = arranging.shifted(document, "constraints", {"a", "b"}, down=True)
    expected = "constraints:\n  c: x < 3\n  # about a\n  a: x < 1  # one\n\n  b:\n    assert: x < 2\n    # under b"
    assert moved.text == expected.replace("\n", newline)
    assert arranging.shifted(moved, "constraints", {"a", "b"}, down=False).text == document.text
    assert arranging.shifted(document, "constraints", {"a"}, down=False) is document


def test_rows_in_brackets_move_and_an_alias_stays_after_its_anchor():
    assert (
        arranging.shifted(StudyText("derived: {a: 1, b: 2}"), "derived", {"b"}, False).text == "derived: {b: 2, a: 1}"
    )
    with pytest.raises(EditError, match="cannot be moved"):
        arranging.shifted(StudyText("derived:\n  a: &n 1\n  b: *n\n"), "derived", {"b"}, False)


@pytest.mark.parametrize(
    ("section", "name", "target", "given"),
    [
        ("variables", "area", "derived", "side^2"),
        ("variables", "area", "parameters", "3"),
        ("unchecked", "R-1", "constraints", "side >= 1 [m]"),
    ],
)
def test_a_recast_entry_needs_only_its_formula_or_value(section, name, target, given):
    document = arranging.recast(StudyText(STUDY), section, name, target)
    study = read_text(entries.set_fields(document, target, name, {entries.MAIN_FIELD[target]: given}).text)
    assert name in getattr(study, target)
    assert name not in getattr(study, section)


def test_a_study_saved_elsewhere_still_finds_its_simulators_files(tmp_path):
    (tmp_path / "run.py").touch()
    document = StudyText("simulators:\n  a: {command: [python, -u, run.py], template: in.txt, files: [d/x.csv]}\n")
    assert libraries.moved(document, tmp_path, tmp_path / "copy").get("simulators", "a") == {
        "command": ["python", "-u", "../run.py"],
        "template": "../in.txt",
        "files": ["../d/x.csv"],
    }
