"""Random workbooks, translated at some inputs, agree with LibreOffice at others."""

import math
import os
import random

import openpyxl
import pytest

from tests.importers.workbooks import random_books
from tests.importers.workbooks.books import Translated, at, needs_libreoffice, recalculate, roles, write_book
from tests.importers.workbooks.random_books import CONSTANTS, NAMES, SPANS, random_formulas, random_inputs
from workbench.importers.workbooks import syntax
from workbench.importers.workbooks.api import RequiredCell, WorkbookError
from workbench.importers.workbooks.calculation.evaluation import SPECIAL_FORMS
from workbench.importers.workbooks.calculation.functions import FUNCTIONS
from workbench.study.assertions import assess

SEEDS = range(*map(int, os.environ.get("WORKBOOK_SEEDS", "0 2").split()))
DESIGNS = 5


def test_the_random_workbooks_use_every_function():
    trees = [syntax.parse(text.strip("{=").removesuffix("}")) for text, _ in random_formulas(0).values()]
    used = {node.function for tree in trees for node in syntax.walk(tree) if isinstance(node, syntax.ExcelCall)}
    other_spellings = {"u@", "u#", ","}
    assert (FUNCTIONS.keys() | SPECIAL_FORMS) - used - other_spellings == set()


@pytest.fixture(scope="module")
def calculated(tmp_path_factory):
    """For each seed, some designs, each with its workbook as LibreOffice saved it."""
    folder, designs, paths = tmp_path_factory.mktemp("books"), {}, []
    for seed in SEEDS:
        generator, formulas = random.Random(seed), {cell: pair[1] for cell, pair in random_formulas(seed).items()}
        designs[seed] = [random_inputs(generator) for _ in range(DESIGNS)]
        for number, inputs in enumerate(designs[seed]):
            paths.append(write_book(folder / f"{seed}-{number}.xlsx", CONSTANTS | inputs | formulas, NAMES))
    saved = iter(recalculate(paths, folder / "saved"))
    return {seed: [(inputs, next(saved)) for inputs in designs[seed]] for seed in SEEDS}


def translate_all(path, cells):
    """Without the few cells that are errors whatever the design, which cannot be required."""
    try:
        return Translated(path, roles(SPANS, cells))
    except WorkbookError as error:
        assert all("whatever the design" in problem.cause for problem in error.problems), error
        broken = {problem.cell for problem in error.problems}
        return Translated(path, roles(SPANS, [cell for cell in cells if at(cell) not in broken]))


@needs_libreoffice
@pytest.mark.parametrize("stored", [False, True], ids=["saved by a script", "with stored values"])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_workbook_agrees_with_libreoffice_at_other_inputs(calculated, seed, stored, tmp_path):
    first, path = calculated[seed][0]
    formulas = {cell: pair for cell, pair in random_formulas(seed).items() if cell[0] == "K"}
    if not stored:
        recent = {cell: pair[0] for cell, pair in formulas.items()}
        path = write_book(tmp_path / "book.xlsx", random_books.CONSTANTS | first | recent, NAMES)
    translated, wrong, numbers = translate_all(path, list(formulas)), [], 0
    for inputs, saved in calculated[seed]:
        ours, sheet = translated.values(inputs), openpyxl.load_workbook(saved, data_only=True)["S"]
        for cell, (formula, _) in formulas.items():
            value, expected = ours.get(at(cell)), sheet[cell].value
            numbers += value is not None
            if isinstance(expected, str) != (value is None) or not (
                value is None or math.isclose(value, expected, rel_tol=1e-8, abs_tol=1e-10)
            ):
                wrong.append(f"{cell} {formula} is {value}, not {expected}, at {list(inputs.values())}")
    assert not wrong, "\n".join(wrong)
    assert numbers > 0.8 * DESIGNS * len(formulas)


@needs_libreoffice
@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_check_is_met_just_where_libreoffice_shows_a_pass(calculated, seed):
    checks = {cell: pair[0] for cell, pair in random_formulas(seed).items() if cell[0] == "L"}
    translated = Translated(calculated[seed][0][1], roles(SPANS, dict.fromkeys(checks, RequiredCell())))
    for inputs, saved in calculated[seed]:
        findings = assess(translated.study, translated.design(inputs)).findings
        sheet = openpyxl.load_workbook(saved, data_only=True)["S"]
        met = {text for cell, text in checks.items() if findings[translated.names[at(cell)]].status == "pass"}
        assert met == {text for cell, text in checks.items() if sheet[cell].value == "PASS"}, inputs
