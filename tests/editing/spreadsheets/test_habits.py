from fractions import Fraction

import pytest

from workbench.editing.families import families_of
from workbench.editing.spreadsheets.data_sheets import ItemSheet
from workbench.editing.spreadsheets.excel_spelling import caution, respelt
from workbench.editing.spreadsheets.layouts import SHEETS
from workbench.editing.spreadsheets.sheets import RowChange
from workbench.editing.varying import varied
from workbench.editing.yaml_text.document import EditError, StudyText
from workbench.study.examples import run_examples
from workbench.study.reader import read_text

STUDY = StudyText("""\
format: 1
sets:
  run: [near, far]
parameters:
  load: {value: 3 kN, negotiable: [2, 5], owner: Loads, tolerance: 5 %}
  length[run]: {values: [2, 8], unit: m}
  ambient: 20 degC
  wind: 1 m/s
catalogues:
  metals: {units: {density: kg/m^3}, items: {tin: {density: 7300}}}
variables:
  arm: {unit: m, range: [0, 10]}
constraints:
  holds: load * arm <= 12 [kN*m]
cases:
  storm: {values: {wind: 30 m/s}}
examples:
  long: {kind: poison, constraint: holds, values: {arm: 5 m}}
""")


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("=PI()*d^2/4", "pi*d^2/4"),
        ("= IF(a<>b, Sqrt(a), MAX(a,b))", "if(a!=b, sqrt(a), max(a,b))"),
        ("=IF(AND(a>1, OR(b=2, c<3)); 1; 0)", "if((a>1 and (b==2 or c<3)); 1; 0)"),
        ("=IF(a>1; 5%; INT(a))", "if(a>1, 5 [%], floor(a))"),
        ("AND(a>1 or b>1, NOT(c>1))", "(a>1 or b>1) and not (c>1)"),
        ("a>1 AND (b>1)", "a>1 and (b>1)"),
        ("=POWER(a+b, -2)^3", "((a+b)^(-2))^3"),
        ("=1/LOG(a, 2)+LOG(b)", "1/(ln(a) / ln(2))+log10(b)"),
        ("=ATAN2(x, y[1,2])", "atan2(y[1,2], x)"),
        ("=MIN(a, (b", "MIN(a, (b"),
        ("=SIN(a)+Sum(b)", "SIN(a)+sum(b)"),
    ],
)
def test_excels_spelling_is_understood(typed, written):
    assert respelt(typed, {"SIN"}) == written


@pytest.mark.parametrize(
    "text",
    ["LOG(a)", "ATAN2(a, b)", "atan2( y,x )", "not(a > 1) and (b <= 5 [%])", "sum(x[i] for i in 1..3 if i != 2)", "a)"],
)
def test_what_is_ours_or_has_two_readings_stays_as_typed(text):
    assert respelt(text) == text


def test_a_power_that_excel_reads_otherwise_is_pointed_out():
    assert all(map(caution, ["=EXP(-x^2)", "=2^a^b", "=-(a+b)^2"]))
    assert not any(map(caution, ["-x^2", "=a-x^2", "=-a*x^2", "=a^2*b^2"]))


@pytest.mark.parametrize(
    ("typed", "key", "label"),
    [
        ("Reactor temperature", "reactor_temperature", "Reactor temperature"),
        ("Max. LED current", "max_LED_current", "Max. LED current"),
        ("Pipe bore[run]", "pipe_bore[run]", "Pipe bore"),
        ("Re", "Re", None),
    ],
)
def test_a_name_in_words_gives_the_identifier_and_the_label(typed, key, label):
    document = SHEETS["parameters"].write(STUDY, {}, [RowChange(None, {0: typed, 1: "=2"})])
    assert read_text(document.text).parameters[key.replace("run", "far")].value == 2
    assert document.get("parameters", key, "label") == label


def test_a_unit_in_brackets_after_a_new_name_is_its_unit():
    pasted = SHEETS["parameters"].paste(STUDY, {}, [["Wall thickness (mm)", "3"], ["bore [run]", "2 m"]], [], 0)
    parameters = read_text(pasted.text).parameters
    assert (parameters["wall_thickness"].unit.text, parameters["bore[far]"].value) == ("mm", 2)


def test_a_severity_that_is_none_is_refused():
    with pytest.raises(EditError, match="one of fatal"):
        SHEETS["constraints"].write(STUDY, {}, [RowChange("holds", {2: "motor"})])


def made_variable(key):
    return read_text(varied(families_of(STUDY), read_text(STUDY.text), key).text)


def test_a_parameter_becomes_a_variable_and_its_examples_keep_their_meaning():
    study = made_variable("load")
    load = study.variables["load"]
    assert (load.low, load.start, load.high, load.unit.text, load.review) == (2, 3, 5, "kN", "")
    assert load.tolerance.high == Fraction(1, 20)
    assert [result.passed for result in run_examples(study)] == [True]


def test_a_guessed_range_is_marked_and_a_cases_value_is_not_dropped():
    far, ambient = made_variable("length[run]").variables["length[far]"], made_variable("ambient").variables["ambient"]
    assert (far.low, far.start, far.high, ambient.low, ambient.high) == (4, 8, 16, 10, 30)
    assert far.review and ambient.review
    with pytest.raises(EditError, match="storm"):
        made_variable("wind")


@pytest.mark.parametrize(
    "above",
    [
        [["Metal", "Density (kg/m^3)", "Max. stress [MPa]"]],
        [["Our metals", "", "", ""], ["", "density", "max stress (MPa)", ""]],
    ],
)
def test_a_catalogues_headings_are_no_item(above):
    pasted = ItemSheet("metals").paste(STUDY, {}, [*above, ["tin", "7310", "20"], ["steel", "7850", "250"]], [], 0)
    items = read_text(pasted.text).catalogues["metals"].items
    assert items == {"tin": {"density": 7310, "max_stress": 20}, "steel": {"density": 7850, "max_stress": 250}}
