from dataclasses import replace
from fractions import Fraction

import pytest

from tests.importers.workbooks.books import at, roles, write_book
from workbench.importers.workbooks.api import (
    NegotiableCell,
    ObjectiveCell,
    RequiredCell,
    WorkbookError,
    cell_values,
    read_workbook,
    roles_in,
    roles_of,
    translate,
    update,
    workbook_of,
)
from workbench.ledger.audit_file.audit import AuditLog
from workbench.ledger.evidence import record_evidence
from workbench.ledger.obligations import Ledger
from workbench.study.reader import read_text

ROWS = {
    "load": ("Load", 400),
    "arm": ("Arm", 200),
    "depth": ("Depth", 5),
    "grade": ("Grade", " S235"),
    "limit": ("Mass limit", 9),
    "strength": ("Strength", '=IF({grade}=" S235",235,355)'),
    "moment": (None, "={load}*{arm}/{depth}"),
    "stress": ("Stress", "={moment}/(5*{depth})"),
    "mass": ("Mass", "={depth}*1.5"),
    "check": ("Strong", '=IF({stress}<={strength},"OK","NG")'),
}
ROLES = roles(
    {"B3": (2, 20), "B4": [" S235", "S355"]},
    {"B10": RequiredCell(owner="Ann", text="It does not yield."), "B9": RequiredCell(high=at("B5"), severity="fatal")},
    negotiable={at("B5"): NegotiableCell(9, 20, "Bo", "Heavier")},
    objective=ObjectiveCell(at("B9"), "minimise"),
)


def book(folder, rows=ROWS, column="B", sheet="S"):
    """A row of None is left empty."""
    places, cells = {key: f"{column}{row}" for row, key in enumerate(rows, 1)}, {}
    for row, (label, value) in ((row, each) for row, each in enumerate(rows.values(), 1) if each):
        cells[f"{sheet}!{column}{row}"] = value.format(**places) if isinstance(value, str) else value
        cells |= {f"{sheet}!{chr(ord(column) - 1)}{row}": label} if label else {}
    return read_workbook(write_book(folder / "book.xlsx", cells))


def inserted(rows, before, **new):
    items = list(rows.items())
    place = list(rows).index(before)
    return dict([*items[:place], *new.items(), *items[place:]])


@pytest.fixture
def text(tmp_path):
    return translate(book(tmp_path), ROLES, path=tmp_path / "study.yaml").text


def test_a_study_gives_back_its_roles_and_its_workbook(text, tmp_path):
    study = read_text(text, tmp_path / "study.yaml")
    found = roles_of(study)
    assert (found.varied, found.negotiable, found.objective) == (ROLES.varied, ROLES.negotiable, ROLES.objective)
    assert [role.limits for role in found.required.values()] == [(), (("<=", at("B5")),)]
    assert cell_values(study, {"depth": 7, "grade": 0})[at("B4")] == " S235"
    assert workbook_of(study).state == "same"
    updated = update(text, read_workbook(tmp_path / "book.xlsx"), path=tmp_path / "study.yaml")
    assert (updated.text, updated.changes) == (text, ())
    book(tmp_path, ROWS | {"load": ("Load", 1)})
    assert workbook_of(study).state == "changed"


@pytest.mark.parametrize(("column", "sheet"), [("B", "S"), ("D", " Rev B")])
def test_after_rows_are_inserted_the_study_is_the_same_at_other_cells(text, tmp_path, column, sheet):
    rows = inserted(inserted(ROWS, "load", title=("Rev", 2), gap=None), "moment", note=("Width", 30))
    updated = update(text, book(tmp_path, rows, column, sheet))
    assert read_text(updated.text).constraints == read_text(text).constraints
    assert read_text(updated.text).derived == read_text(text).derived
    assert {change.kind for change in updated.changes} == {"moved"}
    assert updated.translation.names[at(f"{sheet}!{column}10")] == translate(book(tmp_path), ROLES).names[at("B7")]
    assert roles_of(read_text(updated.text)).varied == updated.roles.varied
    assert [cell.row for cell in updated.roles.varied] == [5, 6]
    assert read_text(updated.text).parameters["mass_limit"].consequence == "Heavier"


def test_changed_values_and_formulas_are_listed_even_as_rows_swap(text, tmp_path):
    rows = {"depth": ROWS["depth"], **ROWS, "load": ("Load", 450), "mass": ("Mass", "={depth}*1.6")}
    changes = [str(change) for change in update(text, book(tmp_path, rows)).changes if change.kind != "moved"]
    assert changes == [
        "The value of load (S!B2) changed from 400 to 450.",
        "The formula of mass (S!B9) changed from depth * 1.5 to depth * 1.6.",
    ]


def test_what_people_added_to_the_study_stays(text, tmp_path):
    text = text.replace("constraints:\n", "constraints:\n  # Agreed in May\n  short: arm <= 300  # mm\n")
    text = text.replace("{value: 400,", "{value: 400, tolerance: 5 %, text: 'From test #4',")
    rows = inserted(ROWS, "load", title=("Rev", 2)) | {"moment": (None, "={load}*150/{depth}")}
    updated = update(text + "unchecked:\n  paint: It is painted.\n", book(tmp_path, rows))
    study = read_text(updated.text)
    assert (study.parameters["load"].text, list(study.tolerances)) == ("From test #4", ["load"])
    assert (list(study.unchecked), study.remarks["parameters", "arm"].cell) == (["paint"], "S!B3")
    assert "  # Agreed in May\n  # mm\n  short: arm <= 300\n" in updated.text


def test_a_cell_whose_role_is_lost_stops_the_update_until_roles_are_given(text, tmp_path):
    changed = book(tmp_path, {key: row for key, row in ROWS.items() if key != "check"})
    with pytest.raises(WorkbookError, match="strong was in S!B10, and cannot be found"):
        update(text, changed)
    remaining = roles_in(text, changed)
    assert list(read_text(update(text, changed, roles=remaining).text).constraints) == ["mass"]
    assert read_text(update(text, changed, roles=replace(remaining, objective=None)).text).objective is None


@pytest.mark.parametrize(
    ("rows", "stale"),
    [
        (inserted(ROWS, "depth", note=("Note", 1), gap=None), set()),
        (ROWS | {"load": ("Load", 401)}, {"strong"}),
        (ROWS | {"strength": ("Strength", '=IF({grade}=" S235",240,355)')}, {"strong"}),
        (ROWS | {"mass": ("Mass", "={depth}*1.25")}, {"mass"}),
        (ROWS | {"limit": ("Mass limit", 10)}, {"mass"}),
    ],
)
def test_an_update_stales_just_the_evidence_that_rests_on_what_changed(tmp_path, rows, stale):
    path, design = tmp_path / "study.yaml", {"depth": Fraction(6), "grade": Fraction(0)}
    light = {"arm": ("Arm", 20)}
    text = translate(book(tmp_path, ROWS | light), ROLES, path=path).text
    with AuditLog(tmp_path / "study.audit.jsonl") as log:
        log.append_all(record_evidence(read_text(text, path), design, log.records, None))
        study = read_text(update(text, book(tmp_path, rows | light), path=path).text, path)
        states = {name: each.state for name, each in Ledger(study, design, log.records).obligations.items()}
    assert states == {name: "stale" if name in stale else "satisfied" for name in ("strong", "mass")}


def test_an_update_names_a_check_that_was_added(text, tmp_path):
    changed = book(tmp_path, ROWS | {"thin": ("Thin", '=IF({depth}<9,"OK","NG")')})
    assert "Checks that are not required: S!B11." in update(text, changed).translation.remarks
