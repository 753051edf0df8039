from dataclasses import replace

import pytest
from openpyxl.worksheet.datavalidation import DataValidation

from tests.importers.workbooks.books import Translated, at, write_book
from workbench.importers.workbooks.api import (
    ObjectiveCell,
    RequiredCell,
    VariedCell,
    WorkbookError,
    guess_varied,
    read_workbook,
    suggest_roles,
    workbook_of,
)
from workbench.locations import BUNDLED_STUDIES
from workbench.study.reader import load
from workbench.workspace.copies import own_copy

CELLS = {"A1": 1, "A2": 1, "A3": 0, "B1": "=3*A1+2*A2+A3", "C1": "=A1+A2", "C2": "=A1-A2", "D1": 6, "D2": 2}
SOLVER = {
    "adj": "S!$A$1:$A$2,S!$A$3",
    "opt": "S!$B$1",
    "typ": "1",
    "neg": "1",
    "num": "5",
    "lhs1": "S!$C$1:$C$2",
    "rel1": "1",
    "rhs1": "S!$D$1:$D$2",
    "lhs2": "S!$A$1:$A$2",
    "rel2": "1",
    "rhs2": '"7,5"',
    "lhs3": "S!$A$2",
    "rel3": "4",
    "rhs3": "integer",
    "lhs4": "S!$A$3",
    "rel4": "5",
    "rhs4": "binary",
    "lhs5": "S!$C$1",
    "rel5": "3",
    "rhs5": "S!$D$2/2",
    "lhs6": "S!$B$1",
    "rel6": "1",
    "rhs6": "0",
}


def solver_book(path, **changes):
    names = {f"S!solver_{key}": text for key, text in (SOLVER | changes).items() if text}
    return write_book(path / "book.xlsx", CELLS, names)


def test_a_solver_model_gives_variables_limits_and_an_objective(tmp_path):
    roles = suggest_roles(read_workbook(path := solver_book(tmp_path)))
    assert roles.varied == {
        at("A1"): VariedCell(0, 7.5),
        at("A2"): VariedCell(0, 7.5, True),
        at("A3"): VariedCell(0, 1, True),
    }
    assert list(roles.required) == [at("C1"), at("C2")]
    assert (roles.objective, list(roles.negotiable)) == (ObjectiveCell(at("B1"), "maximise"), [at("D1"), at("D2")])
    translated = Translated(path, roles)
    designs = [(4, 2), (4.1, 2), (3.5, 1), (0.9, 0)]
    assert [translated.passes({"A1": a, "A2": b, "A3": 1}) for a, b in designs] == [True, False, False, False]


def test_solvers_target_is_a_requirement_and_its_objective_may_be_missing(tmp_path):
    assert suggest_roles(read_workbook(solver_book(tmp_path, opt=""))).objective is None
    roles = suggest_roles(read_workbook(solver_book(tmp_path, typ="3", val='"2,5"')))
    assert (roles.objective, roles.required[at("B1")]) == (None, RequiredCell(2.5, 2.5))


def test_a_variable_of_solvers_without_bounds_is_asked_about(tmp_path):
    path = solver_book(tmp_path, neg="2")
    with pytest.raises(WorkbookError, match="S!A1: It is varied, but has no range"):
        Translated(path, suggest_roles(read_workbook(path)))


def test_a_broken_constraint_of_solvers_is_mentioned(tmp_path):
    assert "constraint 1" in suggest_roles(read_workbook(solver_book(tmp_path, lhs1="S!#REF!"))).remarks[0]


def test_checks_are_required_and_their_limits_negotiable():
    book = read_workbook(BUNDLED_STUDIES / "workbooks/drone.xlsx")
    roles = suggest_roles(book)
    assert [cell.address for cell in roles.required] == [f"E{row}" for row in range(55, 61)]
    assert [cell.address for cell in roles.negotiable] == [f"D{row}" for row in range(55, 61)]
    assert book.unit(at("Sizing!D56")) == "kg"
    assert all(role.review for role in roles.negotiable.values())
    assert guess_varied(book, at("Sizing!B12")).choices == ("P42A", "50S", "M50LT", "30Q")
    noted = guess_varied(book, at("Sizing!B10"))
    assert (noted.low, noted.high, noted.integer) == (6, 12, True)


def test_data_validation_gives_ranges_and_choices(tmp_path):
    def validate(book):
        book.active.add_data_validation(DataValidation("whole", formula1="2", formula2="$D$1", sqref="A1"))
        book.active.add_data_validation(DataValidation("list", formula1='"1.5, 2,4"', sqref="A2 A9"))

    cells = {"A1": 3, "A2": 2, "A9": 2, "D1": 8, "B1": '=IF(A1*A2>5,"OK","NG")', "B2": '=IF(A1>1,"steel","iron")'}
    roles = suggest_roles(read_workbook(write_book(tmp_path / "book.xlsx", cells, prepare=validate)))
    assert {cell.address: (r.low, r.high, r.integer, r.choices) for cell, r in roles.varied.items()} == {
        "A1": (2, 8, True, ()),
        "A2": (None, None, False, (1.5, 2, 4)),
    }
    assert list(roles.required) == [at("B1")]


def test_a_bound_of_solvers_in_a_cell_stays_a_requirement_whatever_the_range(tmp_path):
    roles = suggest_roles(read_workbook(path := solver_book(tmp_path, lhs5="S!$A$1", rhs5="S!$D$2")))
    assert (roles.varied[at("A1")], roles.required[at("A1")]) == (VariedCell(1, 7.5), RequiredCell(low=at("D2")))
    translated = Translated(path, replace(roles, varied={**roles.varied, at("A1"): VariedCell(0, 9)}))
    assert [translated.passes({"A1": a, "A2": 1, "A3": 1}) for a in (1.9, 2)] == [False, True]


def test_checks_that_do_not_apply_or_do_not_say_what_passes_are_named_and_not_required(tmp_path):
    cells = {
        "A1": 3,
        "B1": '=IF(A2="","",IF(A2<5,"OK","NG"))',
        "B2": '=IF(A1<2,"OK","")',
        "B3": '=IF(A1>5,"Overweight!","")',
        "B4": '=IF(A1<5,"Yes","No")',
        "B5": "=IF(A1<5,1,0)",
        "B6": '=IF(A1<5,"Laminar","Turbulent")',
    }
    stored = {"B1": " ", "B2": " ", "B3": " ", "B4": "Yes", "B5": 1, "B6": "Laminar"}
    roles = suggest_roles(read_workbook(write_book(tmp_path / "book.xlsx", cells, stored=stored)))
    assert list(roles.required) == [at("B2"), at("B3")]
    assert [remark.rpartition(": ")[2] for remark in roles.remarks] == ["S!B1.", "S!B4, S!B5."]


def test_an_owner_column_names_the_owners_of_checks_and_their_limits(tmp_path):
    check = '=IF(B{0}<=C{0},"PASS","FAIL")'.format
    cells = {"A1": "Check", "B1": "Value", "C1": "Limit", "D1": "Result", "E1": "Owner", "H1": 2, "H2": 7}
    cells |= {"A2": "Mass", "B2": "=H1*2", "C2": 5, "D2": check(2), "E2": "Structures"}
    cells |= {"A3": "Cost", "B3": "=H1*3", "C3": "=H2", "D3": check(3), "E3": "Finance"}
    cells |= {"A4": "Noise", "B4": "=H1*4", "C4": 9, "D4": check(4)}
    cells |= {"A6": "Of another table", "B6": "=H1*5", "C6": 11, "D6": check(6), "E6": "A mere note"}
    roles = suggest_roles(read_workbook(write_book(tmp_path / "book.xlsx", cells)))
    assert [role.owner for role in roles.required.values()] == ["Structures", "Finance", "", ""]
    owners = {cell.address: role.owner for cell, role in roles.negotiable.items()}
    assert owners == {"C2": "Structures", "H2": "Finance", "C4": "", "C6": ""}


def test_the_bundled_drone_needs_no_role_given_and_its_study_is_of_this_very_workbook():
    roles = suggest_roles(read_workbook(BUNDLED_STUDIES / "workbooks/drone.xlsx"))
    assert [cell.address for cell in roles.varied] == ["B9", "B10", "B11", "B12", "B13"]
    assert all(role.owner for role in roles.required.values())
    assert workbook_of(load(own_copy(BUNDLED_STUDIES / "survey_drone.yaml"))).state == "same"
