import itertools
import random

import pytest
import yaml
from PySide6.QtCore import QPointF, Qt

from workbench.gui.design.graph.canvas import GraphCanvas
from workbench.gui.design.graph.causes import causes_of
from workbench.gui.design.graph.flow import flow
from workbench.gui.design.graph.items import whole_names
from workbench.gui.design.graph.layout import lay_out, layers_of
from workbench.gui.design.graph.panel import GraphPanel
from workbench.gui.session import Selection
from workbench.study.reader import read_text
from workbench.workspace.workspace import Workspace


def plant(groups=10, size=19):
    """A study of 200 tasks, in groups that each hold a small tree."""
    study = {"format": 1, "variables": {}, "constraints": {}, "tasks": {}}
    for group in range(groups):
        study["tasks"][f"unit_{group}"] = {"title": f"Unit {group}"}
        for part in range(size):
            name = f"x_{group}_{part}"
            above = f"x_{group}_{(part - 1) // 3}" if part else f"x_{(group - 1) // 3}_0" if group else "1"
            study["variables"][name] = {"range": [0, 100]}
            study["constraints"][f"c_{group}_{part}"] = f"{name} >= {above} + 1"
            study["tasks"][f"part_{group}_{part}"] = {
                "title": f"Part {group}.{part}",
                "variables": [name],
                "constraints": [f"c_{group}_{part}"],
                "parent": f"unit_{group}",
            }
    return yaml.safe_dump(study, sort_keys=False)


@pytest.fixture
def panel(session, qtbot):
    session.attach(Workspace.in_memory(read_text(plant())))
    panel = GraphPanel(session)
    qtbot.addWidget(panel)
    panel.resize(930, 470)
    panel.show()
    qtbot.wait(1)
    return panel


@pytest.mark.parametrize("columns", [1, 4, 200])
def test_at_200_nodes_no_node_overlaps_another_or_is_crossed_by_an_edge(columns):
    dice = random.Random(columns)
    nodes = [str(number) for number in range(200)]
    edges = list({(str(dice.randrange(target)), str(target)) for target in range(5, 200) for _ in range(2)})
    layout = lay_out(layers_of(nodes, edges), edges, {node: dice.choice([28, 70, 120]) for node in nodes}, 200, columns)

    def hits(box, left, top, right, bottom):
        return left < box.x + box.width and right > box.x and top < box.y + box.height and bottom > box.y

    for a, b in itertools.combinations(layout.boxes.values(), 2):
        assert not hits(a, b.x, b.y, b.x + b.width, b.y + b.height)
    for (source, target), route in layout.routes.items():
        assert layout.boxes[source].y < layout.boxes[target].y
        for (x1, y1), (x2, y2) in itertools.pairwise(route):
            assert not any(
                hits(box, min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)) for box in layout.boxes.values()
            )


@pytest.mark.parametrize("seed", range(5))
def test_a_flowing_graph_has_no_overlap_and_its_edges_pass_clear_of_nodes(seed):
    dice = random.Random(seed)
    nodes = [str(number) for number in range(25)]
    edges = sorted({(str(dice.randrange(target)), str(target)) for target in range(3, 25) for _ in range(2)})
    layers = layers_of(nodes, edges)
    layout = flow(layers, edges, {node: dice.choice([28, 70]) for node in nodes}, [100] * len(layers), 30, 400)
    for a, b in itertools.combinations(layout.boxes.values(), 2):
        assert a.x != b.x or a.y + a.height < b.y or b.y + b.height < a.y
    assert layout.routes.keys() == set(edges)
    for route in layout.routes.values():
        assert [x for x, _ in route] == sorted({x for x, _ in route})
        for (x, y), box in itertools.product(route[1:-1], layout.boxes.values()):
            assert not (box.x <= x <= box.x + box.width and box.y <= y <= box.y + box.height)


def test_all_of_the_aircrafts_tasks_are_in_sight_with_what_a_step_moved_and_locked(engineer):
    user = engineer("survey_aircraft")
    user.press("step")
    graph = user.graph
    assert graph.flowing and len(graph.nodes) == 11 + 1
    for node in graph.nodes.values():
        assert graph.viewport().rect().contains(graph.mapFromScene(node.sceneBoundingRect()).boundingRect())
    assert graph.tags[0].text.startswith("Proposes Mass ")
    while not any(graph.nodes["mission"].card.locks):
        user.press("step")
    assert graph.tags[0].text.startswith("Locks Mass ") and graph.nodes["mission"].card.locks == (True, True)
    assert "Tail mass" in [tag.text for tag in graph.tags]


def test_the_causal_map_shows_the_conflict_and_then_a_selected_requirement(engineer):
    user = engineer("flow_reactor")
    user.click(user.view.panel("negotiation").conflicts.causes)
    causes = user.view.graph.map

    def labels():
        return {node.label for node in causes.nodes.values()}

    assert {"Temperature", "Rate", "Max impurity", "Impurity limit", "Residence time limit"} <= labels()
    user.click_cell(user.constraints, "residence_time_limit")
    assert labels() == {"Residence time", "Max residence time", "Residence time limit"}


def test_a_large_causal_map_keeps_the_paths_through_the_formulas_that_it_leaves_out():
    chain = {f"d{n}": f"d{n - 1} + 1" for n in range(1, 60)}
    document = {"format": 1, "variables": {"d0": {"range": [0, 1]}}, "derived": chain, "constraints": {"c": "d59 > 0"}}
    causes = causes_of(read_text(yaml.safe_dump(document)), ["c"])
    assert (causes.edges, causes.left_out) == ([("d0", "d59"), ("d59", "§c")], "58 formulas")


def test_a_large_graph_opens_folded_and_unfolds_by_click_and_key(panel, session, qtbot):
    canvas = panel.canvas
    assert len(canvas.nodes) == 10 + 1
    assert canvas.nodes["unit_0"].card.lines[0].name == "19 tasks inside"
    chevron = canvas.mapFromScene(canvas.nodes["unit_0"].pos() + QPointF(14, 14))
    qtbot.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=chevron)
    assert len(canvas.nodes) == 10 + 19 + 1
    session.select(Selection("task", "unit_0"))
    qtbot.keyClick(canvas, Qt.Key.Key_Space)
    assert len(canvas.nodes) == 10 + 1
    qtbot.mouseClick(panel.fold, Qt.MouseButton.LeftButton)
    assert len(canvas.nodes) == 200 + 1
    qtbot.mouseClick(panel.fit, Qt.MouseButton.LeftButton)
    assert (
        canvas.viewport()
        .rect()
        .contains(canvas.mapFromScene(canvas.scene().itemsBoundingRect()).boundingRect().center())
    )
    assert canvas.verticalScrollBar().maximum() == 0


def test_search_unfolds_the_way_to_a_task_and_brings_it_into_sight(panel, session, qtbot):
    panel.start_search()
    qtbot.keyClicks(panel.search, "C_7_12")
    assert panel.found.text() == "1 found"
    qtbot.keyClick(panel.search, Qt.Key.Key_Return)
    assert session.selection == Selection("task", "part_7_12")
    canvas = panel.canvas
    assert len(canvas.nodes) == 10 + 19 + 1
    assert (
        canvas.viewport().rect().contains(canvas.mapFromScene(canvas.nodes["part_7_12"].sceneBoundingRect().center()))
    )


def test_the_inspector_shows_what_a_task_may_see_and_nothing_of_another(shell, engineer, qtbot):
    user = engineer("l3_degradation")
    user.press("run")
    user.ask("steps")
    head = user.graph.mapFromScene(user.graph.nodes["braking"].pos() + QPointF(60, 14))
    qtbot.mouseClick(user.graph.viewport(), Qt.MouseButton.LeftButton, pos=head)
    user.settle()
    shown = user.view.panel("details").toPlainText().lower().replace(" ", "_")
    assert all(name in shown for name in ("target_speed", "perception_range", "forward_safety"))
    assert not any(name in shown for name in ("rear_safety", "max_deceleration", "cruise_speed", "downpour"))


def test_inputs_that_do_not_fit_are_counted_and_never_cut(shell):
    metrics, names = shell.window.fontMetrics(), ["residence_time", "pressure_rating", "viscosity"]
    for text in ("3 inputs", "residence_time +2", ", ".join(names)):
        assert whole_names(names, metrics, metrics.horizontalAdvance(text)) == text


def test_a_run_that_ends_in_a_paradox_leaves_the_blocked_task_in_sight(engineer):
    user = engineer("flow_reactor")
    user.press("run")
    user.ask("steps")
    assert user.graph.viewport().rect().contains(user.graph.mapFromScene(user.graph.nodes["kinetics"].pos()))


def test_a_graph_that_was_laid_out_while_hidden_follows_the_study_back(shell, open_study, engineer):
    user = engineer("l3_degradation")
    user.ask("steps")
    graph = shell.page("design").findChild(GraphCanvas)
    graph.hide()
    open_study("flow_reactor_feasible")
    graph.fit()
    open_study("l3_degradation")
    user.ask("steps")
    graph.show()
    assert set(graph.nodes) - {""} == set(shell.session.snapshot.graph.tasks)
