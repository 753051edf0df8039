"""What an executor, and a model on its own, are told: enough to act on, and nothing of another task."""

import json

import pytest

from tests.agents.scripts import bundled
from tests.loop.studies import run_to_end
from workbench.agents.budgets import PermissionBudget
from workbench.agents.evaluation.trials import whole_request
from workbench.agents.executor import executor_request
from workbench.loop.proposers import GradientFollower
from workbench.study.reader import read_text

DATA = PermissionBudget().data
XY = "variables: {x: {range: [0, 10], start: 1}, y: {range: [0, 10], start: 1}}\n"
HOT = """\
parameters: {load: {value: 2 W, tolerance: 10 %}, price: {value: 7, tolerance: 1}}
variables: {rating: {unit: W, range: [0, 10], start: 1}, stock: {range: [0, 100], start: 50}}
constraints: {strong: rating >= load, cheap: stock >= price}
cases: {summer: {values: {load: 5 W, price: 9}}, sale: {values: {price: 3}}}
"""


def study_of(text):
    return read_text(f"format: 1\n{text}")


def requests(study, data=DATA):
    sent = []

    class Listener(GradientFollower):
        def propose(self, context):
            sent.append(executor_request(context, data))
            return super().propose(context)

    run_to_end(study, Listener())
    return sent


def facts(request):
    return json.loads(request.messages[1].text)


def told(text, variable, data=DATA):
    """The last message to the task that chooses this variable."""
    return [each for each in map(facts, requests(study_of(text), data)) if variable in each["choose"]][-1]


def first_gradients(text):
    return next(each["gradients"] for each in map(facts, requests(study_of(text))) if "gradients" in each)


def test_a_gradient_keeps_its_constraint_and_its_alternatives():
    assert first_gradients(XY + "constraints: {enough: x + y >= 6}") == [
        "To mend enough, do one of these: increase x to 5 or a little more; or increase y to 5 or a little more."
    ]


def test_other_tasks_failures_stay_apart_and_unnamed():
    tasks = "tasks: {own: {variables: [x, y]}, other: {constraints: [secret, hidden]}}"
    assert first_gradients(XY + "constraints: {secret: x >= 3, hidden: y >= 4}\n" + tasks) == [
        "To mend a constraint of another task, increase x to 3 or a little more.",
        "To mend a constraint of another task, increase y to 4 or a little more.",
    ]


def test_two_boundaries_on_one_side_become_the_further_one():
    assert first_gradients(XY + "constraints: {near: x >= 3, far: x >= 7}") == [
        "To mend near, and far, increase x to 7 or a little more."
    ]


@pytest.mark.parametrize(
    ("variable", "assertion", "move"),
    [
        ("{choices: [1, 4, 9], start: 1}", "x >= 3", "4"),
        ("{type: integer, range: [0, 9], start: 1}", "x >= 2.5", "3"),
        ("{range: [0, 9], start: 1}", "x == 3", "3"),
        ("{range: [0, 9], start: 1}", "x >= 9", "9"),
    ],
)
def test_no_margin_is_offered_where_there_is_no_room_for_one(variable, assertion, move):
    (gradient,) = first_gradients(f"variables: {{x: {variable}}}\nconstraints: {{c: {assertion}}}")
    assert gradient.startswith("To mend c, set x to exactly ")
    assert float(gradient.split()[-1].rstrip(".")) == pytest.approx(float(move))


def test_a_joint_move_is_given_alone_whole_and_with_no_word_of_a_margin():
    text = "variables: {'x[1..7]': {range: [0, 10], start: 1}}\nconstraints: {all: 'min(x[i] for i in 1..7) >= 5'}"
    request = requests(study_of(text))[-1]
    (gradient,) = facts(request)["gradients"]
    assert gradient.startswith("To mend all, set x[1] to exactly ")
    assert gradient.count(" together with ") == 6
    assert "margin" not in request.preview and "a little" not in request.preview
    (gradient,) = facts(requests(bundled("flow_reactor_feasible"))[-1])["gradients"]
    assert "together with residence_time" in gradient and "a little" not in gradient


def test_a_gradient_names_its_case_and_tolerance_and_the_task_gets_only_its_own():
    sent = told(HOT, "rating")
    assert sent["gradients"] == [
        "To mend strong, which fails in the case summer with load high within tolerance, "
        "increase rating to 5.5 W or a little more."
    ]
    assert (sent["cases"], sent["tolerances"]) == ({"summer": {"load": "5 W"}}, {"load": "±10 %"})
    assert sent["constraints"]["strong"]["gives"] == "1 W, must be at least 5.5 W"


def test_a_case_or_tolerance_upstream_is_mentioned_without_its_source():
    tasks = "tasks: {up: {outputs: [demand]}, down: {variables: [rating, stock], constraints: [strong]}}"
    sent = told(HOT.replace(">= load", ">= demand") + "derived: {demand: 1.5 * load}\n" + tasks, "rating")
    assert sent["cases"] == {"summer": {"demand": "differs from the nominal value"}}
    assert "in the case summer with an input off within tolerance" in sent["gradients"][0]
    assert "load" not in json.dumps(sent)


TABLES = """\
tables:
  noise: {input: m/s, output: dBA, lookup: above, points: [[0, 22], [10, 50]]}
  grid: {inputs: [m, s], output: "%", rows: [0, 10], columns: [0, 10], values: [[61, 62], [63, "-"]]}
variables: {speed: {unit: m/s, range: [0, 10]}, reach: {unit: m, range: [0, 10]}}
constraints: {quiet: "noise(speed) <= 60 [dBA]", good: "grid(reach, 0 [s]) >= 50 [%]"}
"""


def test_a_task_is_sent_the_tables_that_it_reads():
    (noise,), (grid,) = told(TABLES, "speed")["tables"].values(), told(TABLES, "reach")["tables"].values()
    assert noise["values"] == {"0 m/s": "22 dBA", "10 m/s": "50 dBA"} and "at or above" in noise["is"]
    assert grid["values"] == {"0 m": {"0 s": "61 %", "10 s": "62 %"}, "10 m": {"0 s": "63 %", "10 s": "undefined"}}


def test_a_long_table_is_thinned_and_says_so():
    points = str([[x, 20] for x in range(200)])
    noise = told(TABLES.replace("[[0, 22], [10, 50]]", points), "speed")["tables"]["noise"]
    assert len(noise["values"]) == 60 and {"0 m/s", "199 m/s"} < set(noise["values"])
    assert "Only 60 of its 200" in noise["is"]


def test_tables_cases_and_tolerances_need_the_permission_to_send_values():
    sent = {*told(TABLES, "speed", ("formulas",)), *told(HOT, "rating", ("formulas",))}
    assert not sent & {"tables", "cases", "tolerances", "given"}


def test_a_catalogue_choice_made_elsewhere_comes_with_its_attributes():
    text = """\
catalogues: {metals: {units: {strength: MPa}, items: {steel: {strength: 250}}}}
variables: {metal: {catalogue: metals}, stress: {unit: MPa, range: [0, 400]}}
constraints: {holds: stress <= metal.strength}
tasks: {a: {variables: [metal]}, b: {variables: [stress], constraints: [holds]}}
"""
    assert told(text, "stress")["given"] == {"metal": {"steel": {"strength": "250 MPa"}}}


def test_a_constraint_says_where_and_how_closely_it_must_hold():
    text = """\
parameters: {gap: {value: 2 mm, tolerance: 0.1 mm}}
variables: {x: {unit: mm, range: [0, 10]}}
constraints:
  fits: {assert: x >= gap, stack: rss, cases: [cold]}
  level: {assert: "x == 5 [mm]", tolerance: 0.2 mm}
cases: {cold: {values: {gap: 3 mm}}}
"""
    assert [each["assert"] for each in told(text, "x")["constraints"].values()] == [
        "x >= gap (only in the case cold; tolerances add by root sum of squares)",
        "x == 5 [mm] (equal within 0.2 [mm])",
    ]


def test_a_model_on_its_own_sees_cases_tables_settings_unknowns_and_written_out_functions():
    sent = facts(whole_request(bundled("cooling_loop"), DATA, "", []))
    assert sent["cases"] == {"cold_start": {"viscosity": "12 mPa*s"}, "turndown": {"flow": "18 m^3/h"}}
    assert sent["tables"]["efficiency"]["values"]["2100 rpm"]["30 m^3/h"] == "73 %"
    assert sent["variables"]["speed@turndown"]["is"] == "speed in the case turndown"
    assert sent["formulas"]["velocity[drain]"] == "flow / (pi * pipe[drain].bore^2 / 4)"
    assert sent["formulas"]["friction[drain]"].startswith("the root of 1 / sqrt(friction[drain])")
    assert "loss[suction] + loss[supply] + loss[drain]" in sent["formulas"]["system_head"]
