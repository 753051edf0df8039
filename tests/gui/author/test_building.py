from PySide6.QtCore import Qt

import workbench

PARAMETERS = """\
Name\tValue\tUnit\tMin\tMax\tOwner\r
cruise_speed\t120\tkm/h\t60\t120\tProduct\r
transition_window\t5\ts\t5\t15\tHuman factors\r
perception_range\t30\tm\t30\t150\tSensors\r
max_deceleration\t2,0\tm/s²\t2\t6\tRide comfort\r
"""


def test_the_driving_study_is_built_through_the_widgets_and_reopens_to_the_same_paradox(hands, shell, tmp_path):
    hands.control("n")
    assert hands.verdict == "No verdict yet"
    hands.type("L3 degradation\t")

    hands.turn_to("Parameters")
    hands.click_cell(0, 0)
    hands.paste(PARAMETERS)
    hands.click_cell(4, 0)
    hands.type("road_friction\t0.4\n")
    hands.type("g\t9.8 m/s^2\n")

    hands.turn_to("Variables")
    hands.click_cell(0, 0)
    hands.type("target_speed\tkm/h\t0\t130\t70\n")

    hands.turn_to("Derived")
    hands.click_cell(0, 0)
    hands.type("stopping_distance\ttar\t^2 / (2 * road_friction * g)\tm\n")
    hands.click_cell(1, 0)
    hands.type("deceleration\t(cruise_speed - target_speed) / transition_window\tm/s^2\n")

    page = hands.turn_to("Constraints")
    hands.click_cell(0, 0)
    hands.type("forward_safety\tstopping_distance < perception_range\tf\n")
    assert hands.verdict == "A design exists"
    hands.click_cell(1, 0)
    hands.type("rear_safety\t")
    hands.click(page.bar.as_form)
    hands.type("deceleration\t\tmax_deceleration\n")
    paradox = "No design exists: Forward safety conflicts with Rear safety"
    assert hands.verdict == paradox

    hands.show_whole_plot()
    hands.click(hands.view.plot.buttons["box"])
    hands.drag_plot((20,), (110,))
    assert hands.verdict == paradox

    path = tmp_path / "driving.yaml"
    shell.ask_save_path = lambda *arguments: path
    hands.control("s")
    hands.settle()
    hands.control("w")
    assert shell.mode == "start"
    shell.ask_open_path = lambda *arguments: path
    hands.control("o")
    hands.settle()

    assert shell.mode == "design"
    assert shell.session.snapshot.analysis.verdict == "paradox"
    assert shell.session.snapshot.analysis.conflicts == (("forward_safety", "rear_safety"),)
    hands.control(Qt.Key.Key_2)
    assert hands.verdict == paradox
    study = workbench.load(path)
    assert study.title == "L3 degradation"
    assert study.constraints["keep_in"].assertion == "20 [km/h] <= target_speed <= 110 [km/h]"
    assert study.constraints["forward_safety"].severity == "fatal"
    assert workbench.decide(workbench.load(path, {"max_deceleration": "3.6 m/s^2"})).verdict == "feasible"
