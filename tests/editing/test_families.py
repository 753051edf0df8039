import pytest

from workbench.editing import tasks, unknowns
from workbench.editing.completion import completions
from workbench.editing.families import families_of
from workbench.editing.limit_forms import LimitForm, form_of, unit_of_quantity
from workbench.editing.names import MEMBERS, uses_of
from workbench.editing.spreadsheets.layouts import SHEETS
from workbench.editing.spreadsheets.sheets import RowChange
from workbench.editing.yaml_text.document import EditError, StudyText
from workbench.study.reader import read_text

STUDY = """\
format: 1
sets:
  run: [suction, supply, drain]
functions:
  area(d): pi * d^2 / 4 * wear
parameters:
  wear: {value: 1, cell: In!B2, doubt: Frozen., meant: [remark]}
  d: 2 m
  length[run]: {values: [12, 140, 160], unit: m, cell: In!C2}
  rise[0]: 0 m
catalogues:
  pipes: {units: {bore: mm}, items: {small: {bore: 50}, large: {bore: 80}}}
variables:
  pipe[run]: {catalogue: pipes, start: {suction: large, supply: small, drain: small}}
  speed: {range: [1, 3], per_case: true}
  fric[run]: {range: [0.01, 2]}
unknowns:
  mass: {range: [1, 9], equation: mass == 1 + mass / 2 + speed}
derived:
  rise[i in 1..2]: rise[i - 1] + i [m]
  room[r in run]: area(pipe[r].bore) * length[r] * if(r == supply, 2, 1)
  total: sum(room[d] for d in run) + length[supply] * d^2
constraints:
  small[r in run]: room[r] <= total * mass
  slope[q in run]: fric[q]^2 == length[q] / 100 [m]
cases:
  cold: {values: {length: [10 m, 20 m, 30 m]}}
  hot: {values: {"length[supply]": 150 m}}
tasks:
  all: {variables: [pipe, speed, fric], outputs: ["room[supply]", mass], constraints: [small]}
examples:
  good: {kind: golden, constraint: "small[supply]", values: {"pipe[supply]": large, speed@cold: 2, fric: [1, 2, 1]}}
workbook: {file: loop.xlsx}
"""
DOCUMENT = StudyText(STUDY)


def typed(section, key, title, text, document=DOCUMENT):
    sheet = SHEETS[section]
    column = [column.title for column in sheet.columns(document, {})].index(title)
    return sheet.write(document, {}, [RowChange(key, {column: text})])


def shown(section, key, title, document=DOCUMENT):
    sheet = SHEETS[section]
    column = next(column for column in sheet.columns(document, {}) if column.title == title)
    return sheet.cell(next(row for row in sheet.rows(document, {}) if row.key == key), column)


def lengths(study, case=None):
    if case:
        return {name: value.number for name, value in study.cases[case].values.items()}
    return {name: each.value for name, each in study.parameters.items() if name.startswith("length")}


@pytest.mark.parametrize(
    ("section", "key", "old"),
    [
        ("sets", "run", "run"),
        ("functions", "area(d)", "area"),
        ("parameters", "length[run]", "length"),
        ("parameters", "rise[0]", "rise"),
        ("parameters", "wear", "wear"),
        ("variables", "speed", "speed"),
        ("unknowns", "mass", "mass"),
        ("derived", "room[r in run]", "room"),
        ("cases", "cold", "cold"),
    ],
)
def test_renaming_changes_every_mention_of_the_name_and_nothing_else(section, key, old):
    assert typed(section, key, "Name", key.replace(old, "Ω")).text == STUDY.replace(old, "Ω")


def test_a_member_is_renamed_from_its_row_or_by_retyping_it_in_the_list():
    wanted = STUDY.replace("supply", "feed")
    assert typed("sets", "run[supply]", "Name", "feed").text == wanted
    assert typed("sets", "run", "Members", "suction, feed, drain").text == wanted
    assert {use.name for use in uses_of(DOCUMENT, MEMBERS, "supply")} == {
        "room[r in run]",
        "total",
        "hot",
        "all",
        "good",
    }


def test_an_index_or_an_argument_is_not_the_parameter_of_the_same_name():
    assert typed("parameters", "d", "Name", "gap").text == STUDY.replace("  d: 2", "  gap: 2").replace(
        "] * d^", "] * gap^"
    )
    assert typed("functions", "area(d)", "Name", "area(D)").text == STUDY.replace("area(d): pi * d", "area(D): pi * D")
    renamed = typed("constraints", "slope[q in run]", "Name", "slope[k in run]")
    assert renamed.text == STUDY.replace("[q", "[k")


@pytest.mark.parametrize(
    ("section", "key", "name"),
    [
        ("parameters", "length[run]", "r[run]"),
        ("parameters", "d", "room"),
        ("parameters", None, "speed[run]"),
        ("functions", "area(d)", "area(wear)"),
        ("functions", "area(d)", "sum(d)"),
        ("sets", "run[supply]", "drain"),
    ],
)
def test_a_name_that_would_change_what_a_formula_means_is_refused(section, key, name):
    with pytest.raises(EditError):
        typed(section, key, "Name", name)


def test_values_stay_with_their_members_when_a_set_is_reordered():
    before, after = read_text(STUDY), read_text(typed("sets", "run", "Members", "drain, suction, supply").text)
    assert list(lengths(after)) == ["length[drain]", "length[suction]", "length[supply]"]
    assert (after.parameters, after.variables, after.cases) == (before.parameters, before.variables, before.cases)
    assert after.examples == before.examples


def test_a_set_is_not_changed_where_its_values_could_not_follow():
    with pytest.raises(EditError, match="drain is listed twice"):
        typed("sets", "run", "Members", "drain, supply, drain")
    libraries = {"site.yaml": StudyText("parameters:\n  bends[run]: {values: [1, 2, 3]}\n")}
    with pytest.raises(EditError, match="library"):
        SHEETS["sets"].write(DOCUMENT, libraries, [RowChange("run", {1: "drain, supply, suction"})])


def test_pasted_families_keep_their_order_and_a_pasted_column_lists_a_sets_members():
    pasted = SHEETS["derived"].paste(DOCUMENT, {}, [["a[r in run]", "length[r]"], ["b", "2"]], [], 0)
    assert list(pasted.get("derived"))[-2:] == ["a[r in run]", "b"]
    listed = SHEETS["sets"].paste(typed("sets", None, "Name", "side"), {}, [["far left"], ["right"]], ["side"], 1)
    assert listed.get("sets", "side") == ["far_left", "right"]


def test_pasted_text_passes_over_the_column_that_is_worked_out():
    pasted = SHEETS["derived"].paste(DOCUMENT, {}, [["twice", "2 * d", "m", "In words"]], [], 0)
    assert pasted.get("derived", "twice", "text") == "In words"


def test_deleting_a_member_takes_its_values_and_adding_one_leaves_its_value_to_be_given():
    study = read_text(SHEETS["sets"].remove(DOCUMENT, ["run[suction]"]).text)
    assert lengths(study) == {"length[supply]": 140, "length[drain]": 160}
    assert lengths(study, "cold") == {"length[supply]": 20, "length[drain]": 30}
    grown = typed("sets", "run", "Members", "suction, vent, supply, drain")
    assert shown("parameters", "length[run]", "Value", grown) == "12, , 140, 160"
    study = read_text(typed("parameters", "length[vent]", "Value", "5", grown).text)
    assert list(lengths(study).values()) == [12, 5, 140, 160]


def test_deleting_a_family_or_a_case_takes_it_out_of_tasks_cases_and_examples():
    assert SHEETS["constraints"].remove(DOCUMENT, ["small[r in run]"]).get("examples") is None
    assert SHEETS["derived"].remove(DOCUMENT, ["room[r in run]"]).get("tasks", "all", "outputs") == ["mass"]
    assert "length" not in str(SHEETS["parameters"].remove(DOCUMENT, ["length[run]"]).get("cases"))
    assert "speed@cold" not in read_text(SHEETS["cases"].remove(DOCUMENT, ["cold"]).text).examples["good"].values
    with pytest.raises(EditError, match="member of a family"):
        SHEETS["parameters"].remove(DOCUMENT, ["length[drain]"])


@pytest.mark.parametrize(
    ("key", "text", "entry"),
    [
        ("length[run]", "1; 2,5; 3", "{values: [1, 2.5, 3], unit: m, cell: In!C2}"),
        ("length[run]", "7", "{unit: m, cell: In!C2, value: 7}"),
        ("length[supply]", "99", "{values: [12, 99, 160], unit: m, cell: In!C2}"),
    ],
)
def test_a_family_takes_one_value_or_one_for_each_member(key, text, entry):
    wanted = StudyText(f"entry: {entry}").get("entry")
    assert typed("parameters", key, "Value", text).get("parameters", "length[run]") == wanted


def test_a_list_of_the_wrong_length_is_refused():
    with pytest.raises(EditError, match="3 members, and 2 values"):
        typed("parameters", "length[run]", "Value", "1, 2")


@pytest.mark.parametrize("entry", ["[1 m, 2 m, 3 m]", "{suction: 1 m, supply: 2 m, drain: {value: 3 m}}"])
def test_a_family_written_member_by_member_is_edited_without_loss(entry):
    document = StudyText(STUDY.replace("{values: [12, 140, 160], unit: m, cell: In!C2}", entry))
    assert shown("parameters", "length[run]", "Value", document) == "1, 2, 3"
    study = read_text(typed("parameters", "length[drain]", "Tolerance", "5 %", document).text)
    assert list(lengths(study).values()) == [1, 2, 3] and list(study.tolerances) == ["length[drain]"]


def test_one_member_gets_its_own_range_and_a_members_formula_is_its_familys():
    study = read_text(typed("variables", "fric[drain]", "Max", "3").text)
    assert [study.variables[f"fric[{member}]"].high for member in ("suction", "supply", "drain")] == [2, 2, 3]
    edited = typed("constraints", "small[drain]", "Condition", "room[r] <= total")
    assert edited.text == STUDY.replace("total * mass", "total")


@pytest.mark.parametrize(("text", "values"), [("5", [5, 5, 5]), ("1, 2, 3 km", [1000, 2000, 3000]), ("drain = 9", [9])])
def test_a_case_gives_a_family_one_value_or_several(text, values):
    assert list(lengths(read_text(typed("cases", "cold", "length", text).text), "cold").values()) == values


def test_edits_keep_what_the_sheets_do_not_show():
    values = shown("examples", "good", "Values")
    edited = typed(
        "examples", "good", "Values", values.replace("= 2", "= 3"), typed("parameters", "wear", "Value", "2")
    )
    assert edited.text == STUDY.replace("value: 1,", "value: 2,").replace("@cold: 2", "@cold: 3")
    assert typed("parameters", "wear", "Cell", "A1") is DOCUMENT


def test_a_catalogues_names_are_followed_into_families():
    assert typed("catalogues", "pipes", "Attributes", "inner [mm]").text == STUDY.replace("bore", "inner")


def test_one_member_of_a_family_moves_to_another_task():
    study = read_text(tasks.assign(DOCUMENT, "variables", "pipe[drain]", "last").text)
    assert study.tasks["last"].variables == ("pipe[drain]",) and "pipe[supply]" in study.tasks["all"].variables


def test_a_family_of_variables_becomes_unknowns_with_its_equalities():
    (pairing,) = unknowns.pairings(read_text(STUDY), families_of(DOCUMENT), "variables", "fric[run]")
    study = read_text(unknowns.from_equality(DOCUMENT, pairing).text)
    assert study.unknowns["fric[drain]"].equation == "fric[drain]^2 == length[drain] / 100 [m]"
    assert "fric[drain]" in study.tasks["all"].outputs and "slope[drain]" not in study.constraints


@pytest.mark.parametrize(
    ("before", "first"),
    [
        ("2 * len", "length["),
        ("length[", "r]"),
        ("length[sup", "supply]"),
        ("pipe[r].b", "bore"),
        ("sum(room[k] for k in r", "run"),
        ("are", "area("),
        ("3 [kP", "kPa]"),
        ("sum(room[k] for s", None),
        ("2 * r", None),
    ],
)
def test_completion_knows_families_indices_members_sets_and_functions(before, first):
    _, offers = completions(read_text(STUDY), families_of(DOCUMENT), before, local=["r"])
    assert next((offer.text + offer.closing for offer in offers), None) == first


def test_the_form_keeps_indices_and_sums_as_they_are_written():
    study = read_text(STUDY)
    assert form_of(study, "sum(room[r] for r in run) <= total") == LimitForm("sum(room[r] for r in run)", "<=", "total")
    assert unit_of_quantity(study, "pipe[r].bore", {"r": "drain"}).text == "mm"
