"""The whole job through the widgets: step to a paradox, choose a relaxation, converge, and find it all recorded."""

import json

from PySide6.QtCore import QPoint, Qt

from workbench.ledger.audit_file.audit import verify

PATIENCE_MS = 120_000


def relax(user, option, refused, accepted, reason):
    user.ask("answer")
    panel = user.view.panel("negotiation")
    user.click_cell(panel.table, option)
    card = panel.selected
    (field,) = card.fields.values()
    user.fill(field, refused)
    user.qtbot.waitUntil(lambda: "paradox remains" in card.notice.text(), timeout=PATIENCE_MS)
    assert not panel.bar.accept.isEnabled()
    user.fill(field, accepted)
    user.fill(panel.bar.reason, reason)
    user.qtbot.waitUntil(panel.bar.accept.isEnabled, timeout=PATIENCE_MS)
    offered = set(panel.table.options) - {"custom"}
    user.click(panel.bar.accept)
    return offered


def assert_recorded_and_restored(shell, user, offered, reason):
    path, audit = shell.session.workspace.path, shell.session.workspace.audit_path
    shown = (user.banner.headline.text(), user.values, user.statuses, user.sentences)
    shell.trigger("file.close")
    user.settle()
    assert shell.mode == "start"
    (line,) = [
        line for line in audit.read_text(encoding="utf-8").splitlines() if json.loads(line)["kind"] == "decision"
    ]
    assert all(json.dumps(words) in line for words in (*offered, reason))
    assert verify(audit).intact
    shell.open_path(path)
    user.settle()
    assert (user.banner.headline.text(), user.values, user.statuses, user.sentences) == shown


def test_the_driving_study_goes_from_a_paradox_to_an_audited_design(shell, engineer):
    user = engineer("l3_degradation.yaml")
    assert user.banner.headline.text().startswith("No design exists until")
    user.press("step")
    user.press("step")
    assert user.values == {"target_speed": "70 km/h"}
    assert user.statuses == {"forward_safety": "Fails", "rear_safety": "Fails"}
    assert user.column(user.constraints, 2) == {"forward_safety": "−18.3 m", "rear_safety": "−0.778 m/s²"}
    assert user.graph.isVisible() and not user.view.areas["conflict"].isVisible()

    user.press("run")
    assert "Forward safety (" in user.banner.detail.text() and "with Rear safety (" in user.banner.detail.text()
    offered = relax(user, "max_deceleration", "2.3", "3.6", "Agreed with ride comfort")
    assert {"perception_range", "transition_window", "cruise_speed", "hand_over"} <= offered

    user.press("run")
    assert user.banner.headline.text() == "Converged: the design meets every constraint (with 1 relaxation)"
    assert 55.2 <= float(user.values["target_speed"].split()[0]) < 55.2105
    assert set(user.statuses.values()) == {"Held"}
    assert any("Agreed with ride comfort" in sentence for sentence in user.sentences)
    assert_recorded_and_restored(shell, user, offered, "Agreed with ride comfort")


def test_three_of_the_reactors_constraints_conflict_while_the_other_four_are_held(shell, engineer):
    user = engineer("flow_reactor.yaml")
    user.press("run")
    assert sorted(user.statuses.values()) == ["Conflict"] * 3 + ["Held"] * 4
    offered = relax(user, "max_residence_time", "157", "180", "A longer coil fits")
    user.press("run")
    assert user.banner.headline.text().startswith("Converged")
    assert 157.05 < float(user.values["residence_time"].split()[0]) <= 180
    assert_recorded_and_restored(shell, user, offered, "A longer coil fits")


def test_locks_appear_mid_run_in_graph_table_and_plot_and_refuse_a_drag(shell, engineer, qtbot):
    user = engineer("pump_station")
    plot = user.view.panel("plot").plot
    seen = [set()]
    while len(seen) < 3:
        user.press("step")
        lines = [line for node in user.graph.nodes.values() for line in node.card.lines]
        in_graph = {line.selection.name for line in lines if line.locked}
        in_table = {name for name in user.values if user.variables.row_of(name)[3].icon == "lock"}
        assert in_graph & set(user.values) == in_table == set(shell.session.snapshot.run.locks)
        if in_table != seen[-1]:
            seen.append(in_table)
    assert set() < seen[1] < seen[2] < set(user.values)
    assert shell.session.snapshot.run.outcome is None

    x, y = sorted(seen[1])[:2]
    user.ask("answer")
    assert plot.setup.marks.locked == seen[2]
    before = shell.session.snapshot.run.design
    plot.set_axes(x, y)
    user.settle()
    qtbot.waitUntil(lambda: not plot.busy, timeout=PATIENCE_MS)
    start = plot.canvas.to_pixel(float(before[x]), float(before[y])).toPoint()
    qtbot.mousePress(plot.canvas.viewport(), Qt.MouseButton.LeftButton, pos=start)
    qtbot.mouseMove(plot.canvas.viewport(), start + QPoint(30, -30))
    qtbot.mouseRelease(plot.canvas.viewport(), Qt.MouseButton.LeftButton, pos=start + QPoint(30, -30))
    user.settle()
    assert shell.session.snapshot.run.design == before
    assert "locked" in shell.window.toast.text()
