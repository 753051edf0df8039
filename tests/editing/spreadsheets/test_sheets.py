import pytest

from workbench.editing import libraries
from workbench.editing.limit_forms import LimitForm, form_of, unit_of_quantity
from workbench.editing.names import rename_everywhere, uses_of
from workbench.editing.spreadsheets.data_sheets import ItemSheet, PointSheet
from workbench.editing.spreadsheets.layouts import SHEETS
from workbench.editing.spreadsheets.sheets import RowChange
from workbench.editing.yaml_text.document import EditError, StudyText
from workbench.study.reader import read_text

STUDY = """\
format: 1
parameters:
  m: 2 kg  # m is a mass here
  speed: {value: 120 km/h, negotiable: [60, 120]}
tables:
  loss: {input: m, output: W, points: [[0, 1], [10, 3]]}
catalogues:
  metals: {units: {m: kg}, items: {steel: {m: 3}, tin: {m: 1}}}
variables:
  min: {unit: m, range: [0, 10]}
  metal: {catalogue: metals, start: tin}
derived:
  total: m + metal.m
constraints:
  light: total <= 2 * m and min(min, 3 [m]) >= 1 [m]
  cool: {assert: "loss(min) <= 2 [W]", after: light, cases: [heavy]}
cases:
  heavy: {values: {m: 3 kg}}
cost: m
tasks:
  all: {variables: [min, metal], constraints: [light, cool]}
examples:
  bad: {kind: poison, constraint: light, values: {min: 0, metal: tin}}
"""
DOCUMENT = StudyText(STUDY)


def typed(section, key, title, text, document=DOCUMENT):
    sheet = SHEETS[section]
    column = [column.title for column in sheet.columns(document, {})].index(title)
    return sheet.write(document, {}, [RowChange(key, {column: text})])


@pytest.mark.parametrize(
    ("section", "old", "count"),
    [
        ("parameters", "m", 5),
        ("variables", "min", 5),
        ("variables", "metal", 4),
        ("tables", "loss", 2),
        ("catalogues", "metals", 2),
        ("constraints", "light", 4),
        ("cases", "heavy", 2),
    ],
)
def test_renaming_reaches_every_use_and_spares_units_functions_attributes_and_comments(section, old, count):
    renamed = rename_everywhere(DOCUMENT, section, old, "Ω1")
    assert renamed.text.count("Ω1") == count
    assert renamed.text.replace("Ω1", old) == STUDY
    assert len(uses_of(DOCUMENT, section, old)) == count - 1
    assert "Ω1" in getattr(read_text(renamed.text), section)


@pytest.mark.parametrize("name", ["total", "2x", "and", "a+b", ""])
def test_a_name_that_is_taken_or_that_formulas_cannot_use_is_refused(name):
    with pytest.raises(EditError):
        typed("parameters", "m", "Name", name)


def test_renaming_an_attribute_or_an_item_keeps_its_values_and_its_uses():
    document = typed("catalogues", "metals", "Attributes", "mass [kg]")
    study = read_text(ItemSheet("metals").write(document, {}, [RowChange("tin", {0: "zinc"})]).text)
    assert study.derived["total"].formula == "m + metal.mass"
    assert study.catalogues["metals"].items == {"steel": {"mass": 3}, "zinc": {"mass": 1}}


def test_deleting_a_constraint_takes_its_examples_and_its_place_in_tasks():
    study = read_text(SHEETS["constraints"].remove(DOCUMENT, ["light"]).text)
    assert (study.examples, study.tasks["all"].constraints, study.constraints["cool"].after) == ({}, ("cool",), ())


def test_deleting_a_case_does_not_quietly_widen_a_constraint_to_all_cases():
    assert SHEETS["cases"].remove(DOCUMENT, ["heavy"]).get("constraints", "cool", "cases") == ["heavy"]


@pytest.mark.parametrize(("text", "value"), [("100", 100), ("99,5", 99.5), ("25 m/s", 90)])
def test_a_typed_value_leaves_the_negotiable_range_meaning_what_it_did(text, value):
    speed = read_text(typed("parameters", "speed", "Value", text).text).parameters["speed"]
    assert (speed.value, speed.unit.text, speed.negotiable) == (value, "km/h", (60, 120))


def test_a_pasted_value_keeps_its_own_unit_beside_an_empty_unit_cell():
    pasted = SHEETS["parameters"].paste(DOCUMENT, {}, [["m", "500 g", ""], ["gap", "2 mm", ""]], [], 0)
    assert (pasted.get("parameters", "m"), pasted.get("parameters", "gap")) == ("500 g", "2 mm")


def test_a_bare_number_in_a_case_takes_the_parameters_unit():
    assert typed("cases", "heavy", "speed", "80").get("cases", "heavy", "values") == {"m": "3 kg", "speed": "80 km/h"}


def test_pasted_headings_place_the_columns_and_names_find_their_rows():
    block = [["MAX", "ID", "Unit", "min"], ["20", "min", "m", "0"], ["9", "Wall thickness", "mm", "0,5"]]
    pasted = SHEETS["variables"].paste(DOCUMENT, {}, block, ["metal"], 3)
    assert pasted.get("variables", "min", "range") == ["0", "20"]
    assert pasted.get("variables", "wall_thickness") == {"unit": "mm", "range": ["0.5", "9"], "label": "Wall thickness"}


@pytest.mark.parametrize(
    ("block", "left", "message"),
    [
        ([["Name", "Formula", "Colour"], ["a", "1", "red"]], 0, "no column called Colour"),
        ([["1", "2", "3"], ["1", "2", "3"]], 5, "only 2 fit"),
        ([["a", "1"], ["a", "2"]], 0, "a is already in use"),
    ],
)
def test_a_paste_that_would_lose_cells_is_refused(block, left, message):
    with pytest.raises(EditError, match=message):
        SHEETS["derived"].paste(DOCUMENT, {}, block, [], left)


def test_a_new_point_takes_its_place_in_the_table():
    edited = PointSheet("loss").write(DOCUMENT, {}, [RowChange(None, {0: "5", 1: "2,5"})])
    assert "points: [[0, 1], [5, 2.5], [10, 3]]" in edited.text


def test_a_study_saved_in_another_folder_includes_the_same_files(tmp_path):
    document = StudyText("include: [rules/a.yaml, {file: b.yaml, version: 2}]\n")
    moved = libraries.moved(document, tmp_path, tmp_path / "rules")
    assert moved.text == "include: [a.yaml, {file: ../b.yaml, version: 2}]\n"


@pytest.mark.parametrize(
    ("form", "condition"),
    [
        (LimitForm("min", "<=", "2,5"), "min <= 2.5 [m]"),
        (LimitForm("min", ">", "30 cm"), "min > 30 [cm]"),
        (LimitForm("total", "between", "1", "2 * m"), "1 [kg] <= total <= 2 * m"),
        (LimitForm("metal.m", "==", "m"), "metal.m == m"),
        (LimitForm("speed", "<", "30 m/s"), "speed < 30 [m/s]"),
    ],
)
def test_a_form_and_its_condition_say_the_same(form, condition):
    study = read_text(STUDY)
    unit = unit_of_quantity(study, form.quantity)
    assert form.condition(unit) == form_of(study, condition).condition(unit) == condition
