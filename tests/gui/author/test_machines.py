from pathlib import Path

from PySide6.QtCore import Qt

import workbench
from tests.gui.author.hands import PLATE
from workbench.study.reader import read_text

MACHINES = Path(__file__).parents[2] / "cases" / "studies" / "machines"

PARAMETERS = """\
Name\tValue\tUnit\tMin\tMax\tOwner
flow\t30\tm^3/h
density\t1050\tkg/m^3
viscosity\t3\tmPa*s
roughness\t0.045\tmm
g\t9.81\tm/s^2
lift\t14\tm
max_power\t3\tkW\t3\t7.5\tElectrical
budget\t19500\tEUR\t19500\t30000\tFinance
"""
MAP = """\
n [rpm] \\ Q [m^3/h]\t10\t20\t30\t40
1200\t60%\t68%\t50%\t30%
2100\t45%\t66%\t73%\t66%
3000\t36%\t57%\t70%\t75%
"""
PIPES = """\
Size\tbore [mm]\tprice [EUR/m]
DN50\t52.5\t38
DN65\t62.7\t49
DN80\t77.9\t61
DN100\t102.3\t84
DN125\t128.2\t112
"""
DERIVED = """\
reynolds[r in run]\tdensity * velocity[r] * pipe[r].bore / viscosity\t
loss[r in run]\t(friction[r] * length[r] / pipe[r].bore + fittings[r]) * velocity[r]^2 / (2 * g)\tm
system_head\tlift + sum(loss[r] for r in run)\tm
pump_head\t46 [m] * (speed / 2900 [rpm])^2 - 8 [m] * (flow / 30 [m^3/h])^2\tm
power\tdensity * g * flow * pump_head / efficiency(speed, flow)\tkW
cost\tsum(length[r] * pipe[r].price for r in run)\tEUR
"""
COLEBROOK = (
    "1 / sqrt(friction[r]) == -2 * log10(roughness / (3.7 * pipe[r].bore) + 2.51 / (reynolds[r] * sqrt(friction[r])))"
)
CONSTRAINTS = """\
duty\tsystem_head <= pump_head <= system_head + 0.5 [m]
motor\tpower <= max_power
affordable\tcost <= budget
"""


def begin(hands, title, row=0):
    page = hands.turn_to(title)
    hands.click_cell(row, 0)
    return page


def saved(hands, path):
    hands.shell.ask_save_path = lambda *arguments: path
    hands.control("s")
    hands.settle()
    return workbench.load(path)


def test_the_cooling_loop_is_built_from_a_blank_window(hands, tmp_path):
    wanted = workbench.load(MACHINES / "cooling_loop.yaml")
    hands.control("n")
    hands.type(f"{wanted.title}\t\t{wanted.request}\t")
    begin(hands, "Sets")
    hands.type("run\tsuction, supply, drain\n")
    begin(hands, "Functions")
    hands.type("area(d)\tpi * d^2 / 4\n")

    begin(hands, "Parameters")
    hands.paste(PARAMETERS)
    hands.click_cell(8, 0)
    hands.type("length[run]\t12, 140, 160\tm\n")
    hands.type("fittings[run]\n")
    hands.unfold(9)
    hands.click_cell(10, 1)
    hands.paste("3\n14\n9\n")

    page = begin(hands, "Tables")
    hands.type("efficiency\n")
    hands.click_cell(0, 0, page.parts)
    hands.paste(MAP)
    page = begin(hands, "Catalogues")
    hands.type("pipes\n")
    hands.click_cell(0, 0, page.parts)
    hands.paste(PIPES)

    begin(hands, "Variables")
    hands.type("pipe[run]\n")
    hands.type("speed\trpm\t1200\t3000\n")
    hands.fill(0, "Catalogue", "p")
    hands.tick(1, "Per case")

    begin(hands, "Derived")
    hands.type("velocity[r in run]\tflow / are\tpip\t\t.b\t)\tm/s\n")
    hands.click_cell(1, 0)
    hands.paste(DERIVED)
    page = begin(hands, "Unknowns")
    hands.type(f"friction[r in run]\t{COLEBROOK}\t\t0.008\t0.1\n")

    begin(hands, "Cases")
    hands.type("cold_start\nturndown\n")
    hands.fill(0, "viscosity", "12")
    hands.fill(1, "flow", "18")

    constraints = begin(hands, "Constraints")
    hands.type("scouring[r in run]\t")
    hands.click(constraints.bar.as_form)
    assert constraints.bar.form.quantity.itemText(0) == "friction[r]"
    hands.type("velocity[r]\t")
    hands.key(Qt.Key.Key_Down)
    hands.key(Qt.Key.Key_Down)
    hands.type("\t0.6\n")
    hands.click_cell(1, 0)
    hands.paste(CONSTRAINTS)

    assert hands.verdict == "No design exists: Duty conflicts with Motor and Affordable"
    assert saved(hands, tmp_path / "loop.yaml") == wanted
    assert "length[run]: {values: [12, 140, 160], unit: m}" in hands.text
    assert "per_case: true" in hands.text


def test_the_end_play_stack_is_built_from_a_blank_window(hands, tmp_path):
    wanted = workbench.load(MACHINES / "end_play.yaml")
    hands.control("n")
    hands.type(f"{wanted.title}\t")
    page = begin(hands, "Parameters")
    assert "Finest" not in [column.title for column in page.view.sheet_model.columns]
    hands.type("housing\t50\tmm\t\t\t\t0.1 mm\t0.02 mm\n")
    hands.click_cell(1, 0)
    hands.paste(
        "Name\tValue\tTolerance\tMin\tMax\nbearing[1..2]\t12 mm\t0.06 mm\ngear\t20 mm\t0.05 mm\n"
        "max_play\t0.3 mm\t\t0.3\t0.7"
    )
    begin(hands, "Variables")
    hands.type("spacer\tmm\t4\t7\n")
    hands.fill(0, "Tolerance", "0.03 mm")
    begin(hands, "Derived")
    hands.type("play\thousing - sum(bearing[i] for i in 1..2) - gear - spacer\tmm\n")
    begin(hands, "Constraints")
    hands.type("turns_freely\tplay >= 0.05 [mm]\nno_rattle\tplay <= max_play\n")
    hands.fill(0, "Stack", "r")
    hands.control("d")
    assert hands.verdict.startswith("No design exists: Turns freely conflicts with")
    assert saved(hands, tmp_path / "stack.yaml") == wanted


SIZING = """\
format: 1
variables:
  payload: {unit: kg, range: [4, 10], start: 6}
derived:
  frame: 0.4 * mass
  mass: {formula: payload + frame, cell: Sheet1!B4}
constraints:
  light: mass <= 12 [kg]
"""


def test_a_cycle_becomes_an_unknown_in_one_click_from_its_error(hands, edit):
    edit(SIZING)
    assert hands.verdict == "No verdict: the draft has 1 error"
    hands.press("Make frame an unknown", hands.view.findings)
    assert hands.verdict == "A design exists"
    page = hands.view.page
    hands.settle()
    hands.qtbot.waitUntil(lambda: page.bar.preview.value.text() == "4 kg", timeout=30_000)
    assert page.view.model().index(0, hands.column("Value")).data() == "4 kg"
    assert "guessed" in page.remark.text()
    hands.press("Mark as confirmed", page)
    frame = read_text(hands.text).unknowns["frame"]
    assert (frame.equation, frame.unit.text, frame.review) == ("frame == 0.4 * mass", "kg", "")
    assert frame.low < 4 / 0.6 * 0.4 and frame.high > 10 / 0.6 * 0.4
    hands.control("z")
    hands.control("z")
    assert hands.text == SIZING


def test_an_ambiguous_unit_is_asked_about_under_its_row_as_it_is_typed(hands, edit):
    edit(PLATE)
    page = begin(hands, "Parameters", 1)
    hands.type("cargo\t5 mt\t")
    assert hands.verdict == "A design exists" and "a doubt" in hands.view.banner.detail.text()
    hands.press("Write t", page)
    hands.settle()
    assert "  cargo: 5 t\n" in hands.text and not hands.view.findings.problems.links


BEAMS = """\
format: 1
sets:
  span: [left, right]
parameters:
  cap[span]: {values: [6, 8], unit: m}
variables:
  depth[span]: {unit: m, range: [0, 10], start: 5}
  drop: {unit: m, range: [0, 30]}
constraints:
  deep[s in span]: depth[s] >= 2 [m]
  capped[s in span]: depth[s] <= cap[s]
  balance: 2 * drop == sum(depth)
"""


def test_a_variable_with_an_equality_becomes_an_unknown_from_its_menu(hands, edit):
    edit(BEAMS)
    hands.turn_to("Variables")
    hands.choose_from_menu(1, "Solve from balance")
    assert hands.verdict == "A design exists"
    assert hands.view.page.view.current_row.key == "drop"
    study = hands.view.author.study
    assert study.unknowns["drop"].equation == "2 * drop == sum(depth)" and "balance" not in study.constraints


def test_a_family_unfolds_into_its_members_values_and_their_boundaries_can_be_dragged(hands, edit):
    edit(BEAMS.replace("  drop: {unit: m, range: [0, 30]}\n", "").replace("  balance: 2 * drop == sum(depth)\n", ""))
    before, model = hands.text, hands.view.page.view.sheet_model
    hands.unfold(1)
    assert [model.index(row, hands.column("Margin")).data() for row in (1, 2, 3)] == ["+1 m", "+1 m", "+3 m"]
    hands.show_whole_plot()
    hands.drag_plot((3, 8), (3, 9))
    assert hands.text == before.replace("[6, 8]", "[6, 9]")
    assert hands.view.page.view.current_row.key == "capped[right]"
    hands.drag_plot((2, 4), (1, 4))
    assert hands.text == before.replace("[6, 8]", "[6, 9]").replace(">= 2 [m]", ">= 1 [m]")


def test_a_shape_drawn_on_a_settings_value_in_one_case_applies_in_that_case(hands, edit):
    edit(
        "format: 1\nparameters:\n  load: 2\nvariables:\n  speed: {range: [0, 10], per_case: true}\n"
        "  size: {range: [0, 10]}\nconstraints:\n  enough: speed * size >= load\ncases:\n  hot: {values: {load: 3}}\n"
    )
    hands.view.plot.plot.set_axes("speed@hot", "size")
    hands.show_whole_plot()
    hands.click(hands.view.plot.buttons["box"])
    hands.drag_plot((2, 2), (6, 8))
    assert hands.verdict == "A design exists"
    drawn = hands.view.author.study.constraints["keep_in"]
    assert (drawn.assertion, drawn.cases) == ("2 <= speed <= 6 and 2 <= size <= 8", ("hot",))
