from dataclasses import replace
from fractions import Fraction

import yaml
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLabel

from workbench.gui.negotiation.reasons import ReasonDialog
from workbench.negotiation import tradeoffs
from workbench.study.changes import Term

PATIENCE_MS = 120_000


def row(panel, option):
    return [cell.text for cell in panel.table.row_of(option)]


def words(widget):
    return "\n".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


def test_a_custom_value_is_checked_and_then_accepted_with_a_reason(shell, paradox, click, enter, qtbot, settle):
    panel = paradox("l3_degradation")
    assert panel.conflicts.heading.text() == "Target speed must be below 55.22 km/h, but at least 84 km/h"
    card = click(panel, option="max_deceleration")
    (field,) = card.fields.values()
    assert field.text() == "3.78 m/s²"

    enter(field, "2.3")
    assert not panel.bar.accept.isEnabled()
    qtbot.waitUntil(lambda: "A paradox remains" in card.notice.text(), timeout=PATIENCE_MS)
    assert "at least 78.6 km/h" in card.notice.text()
    qtbot.waitUntil(lambda: card.notice.visibleRegion().boundingRect() == card.notice.rect(), timeout=20_000)
    assert not panel.bar.accept.isEnabled()
    enter(field, "7")
    assert "negotiable" in card.notice.text()
    enter(field, "3 kg")
    assert "kg" in card.notice.text()

    click(card, "Just enough")
    click(panel.bar.accept)
    assert "Give a reason" in panel.bar.notice.text()
    enter(panel.bar.reason, "Agreed with ride comfort")
    menu = panel._negotiation.menu
    click(panel.bar.accept)
    settle()
    (decision,) = shell.session.snapshot.decisions
    assert (decision.choice, decision.reason, decision.menu) == ("max_deceleration", "Agreed with ride comfort", menu)
    assert shell.session.snapshot.study.parameters["max_deceleration"].value == Fraction("3.6")


def test_hovering_previews_and_margin_and_pins_rework_the_menu(shell, paradox, click, settle):
    panel = paradox("l3_degradation")
    panel.table.hovered.emit("perception_range")
    assert [change.value for change in shell.session.preview.changes] == [73]
    panel.table.hovered.emit("")
    assert shell.session.preview is None

    panel.margin.setValue(25)
    settle()
    assert "4.5 m/s²" in row(panel, "max_deceleration")
    click(click(panel, option="max_deceleration"), "Will not move")
    settle()
    assert not [name for name in panel.table.options if "max_deceleration" in name]
    click(panel, "Unpin")
    settle()
    assert "max_deceleration" in panel.table.options

    panel.conflicts.table.clicked.emit(panel.conflicts.table.rows.index(0, 3))
    settle()
    assert shell.session.focus == ("forward_safety", "rear_safety")
    assert "target_speed < √(" in words(panel.conflicts)


def test_an_option_that_clears_some_conflicts_needs_marking_as_partial(shell, paradox, click, enter, settle):
    panel = paradox("several_conflicts")
    click(panel, option="budget")
    enter(panel.bar.reason, "Finance agrees")
    assert not panel.bar.accept.isEnabled()
    panel.bar.partial.click()
    click(panel.bar.accept)
    settle()
    assert [decision.verdict for decision in shell.session.snapshot.decisions] == ["paradox"]


def test_an_option_is_accepted_with_the_keyboard_alone(shell, paradox, qtbot, settle):
    panel = paradox("l3_degradation")
    shell.trigger("negotiation.options")
    qtbot.keyClick(panel.focusWidget(), Qt.Key.Key_Escape)
    assert (panel.selected, shell.session.preview) == (None, None)
    qtbot.keyClick(panel.focusWidget(), Qt.Key.Key_Space)
    visited = []
    for _ in range(5):
        qtbot.keyClick(panel.focusWidget(), Qt.Key.Key_Tab)
        visited.append(panel.focusWidget().accessibleName())
    assert visited == [
        "New value of Cruise speed",
        "Just enough",
        "With margin",
        "Will not move",
        "Reason for the decision",
    ]
    qtbot.keyClicks(panel.focusWidget(), "Slower in rain")
    qtbot.keyClick(panel.focusWidget(), Qt.Key.Key_Return)
    settle()
    assert shell.session.snapshot.decisions[0].choice == "cruise_speed"


def test_an_override_can_be_made_to_expire(shell, paradox, click, enter, settle):
    panel = paradox("l3_degradation")
    click(panel, option="max_deceleration")
    click(panel.bar.temporary)
    enter(panel.bar.reason, "Until the new sensor comes")
    enter(panel.bar.expiry, "soon")
    click(panel.bar.accept)
    assert "not an expiry" in panel.bar.notice.text()
    enter(panel.bar.expiry, "2999-01-31")
    click(panel.bar.accept)
    settle()
    assert shell.session.snapshot.decisions[0].expires == "2999-01-31T23:59:59Z"


def test_options_are_ranked_by_cost_or_by_change(paradox, tmp_path, qtbot):
    path = tmp_path / "costs.yaml"
    study = {
        "format": 1,
        "parameters": {"low": {"value": 20, "negotiable": [0, 20]}, "high": {"value": 10, "negotiable": [10, 30]}},
        "variables": {"x": {"range": [0, 100]}},
        "constraints": {"a": "x >= low", "b": "x <= high"},
        "cost": "100 * (20 - low) + (high - 10)",
    }
    path.write_text(yaml.safe_dump(study))
    panel = paradox(path)
    assert next(iter(panel.table.options)) == "high"
    qtbot.keyClick(panel.ranking, Qt.Key.Key_Down)
    assert next(iter(panel.table.options)) == "low"


def test_a_hand_over_is_recorded_and_can_be_withdrawn(shell, paradox, click, enter, settle):
    panel = paradox("l3_degradation")
    click(panel, option="hand_over")
    enter(panel.selected.recipient, "Safety board")
    enter(panel.bar.reason, "Above my authority")
    click(panel.bar.accept)
    settle()
    assert (shell.session.snapshot.run.outcome, shell.session.snapshot.decisions[0].to) == (
        "handed_over",
        "Safety board",
    )

    decisions = shell.show_panel("decisions")
    click(decisions.withdraw)
    dialog = decisions.findChild(ReasonDialog)
    assert not dialog.record.isEnabled()
    enter(dialog.reason, "Taken back")
    click(dialog.record)
    settle()
    assert [decision.action for decision in shell.session.snapshot.decisions] == ["hand_over", "withdraw"]


def test_an_override_suspended_by_an_edit_is_confirmed_and_then_withdrawn(shell, paradox, click, enter, settle):
    panel = paradox("l3_degradation")
    click(panel, option="max_deceleration")
    enter(panel.bar.reason, "Agreed")
    click(panel.bar.accept)
    settle()
    path = shell.session.workspace.path
    path.write_text(path.read_text().replace("2.0 m/s^2", "2.1 m/s^2"))
    shell.reload()
    settle()
    decisions = shell.show_panel("decisions")
    for before, button, value in (("Suspended", decisions.confirm, "3.78"), ("In force", decisions.withdraw, "2.1")):
        assert decisions.table.model().index(0, 2).data() == before
        click(button)
        (dialog,) = [each for each in decisions.findChildren(ReasonDialog) if each.isVisible()]
        enter(dialog.reason, "Looked at again")
        click(dialog.record)
        settle()
        assert shell.session.snapshot.study.parameters["max_deceleration"].value == Fraction(value)


def test_a_reply_that_was_not_proved_least_says_so_and_can_be_searched_again(
    shell, paradox, click, settle, monkeypatch
):
    paradox("l3_degradation")
    with monkeypatch.context() as patch:
        # A patch does not reach the worker process.
        patch.setattr(shell.jobs.pool, "run", lambda work, *limits: work())
        search = tradeoffs.least_change
        patch.setattr(tradeoffs, "least_change", lambda *arguments: replace(search(*arguments), short=None))
        trade = shell.show_panel("trade-off")
        settle()
    assert "a smaller change may be too" in words(trade)
    assert " must " not in words(trade)
    click(trade, "Try for longer")
    settle()
    assert " must " in words(trade)
    assert "ran out of time" not in words(trade)


def test_dragging_to_140_seconds_shows_an_impurity_that_is_adopted_and_audited(
    shell, paradox, click, enter, qtbot, settle
):
    panel = paradox("flow_reactor")
    trade = shell.show_panel("trade-off")
    trade.term.setCurrentText("Max residence time")
    trade.term.activated.emit(trade.term.currentIndex())
    settle()
    chart = trade.chart
    place = chart.mapFromScene(chart.getPlotItem().getViewBox().mapViewToScene(QPoint(130, 5)))
    qtbot.mouseClick(chart.viewport(), Qt.MouseButton.LeftButton, pos=place)
    settle()
    assert abs(trade.shown.grant.smallest - 130) < 1

    enter(trade.value, "140 s")
    qtbot.keyClick(trade.value, Qt.Key.Key_Return)
    settle()
    card = trade.cards[Term("parameter", "max_impurity")]
    assert "Max impurity must rise to 2.244 %" in words(card)
    click(card, "Choose")
    enter(panel.bar.reason, "Process and quality meet halfway")
    click(panel.bar.accept)
    settle()

    (decision,) = shell.session.snapshot.decisions
    adopted = {change.term.target: change.value for change in decision.changes}
    assert adopted == {"max_residence_time": 140, "max_impurity": Fraction("2.244")}
    assert decision.verdict == "feasible"
    assert decision.menu.option(decision.choice).smallest_changes == decision.changes
    assert "2.244" in shell.session.workspace.audit_path.read_text(encoding="utf-8")


def test_what_was_typed_outlives_a_change_of_margin(paradox, click, settle):
    panel = paradox("l3_degradation")
    click(panel, option="hand_over").recipient.setText("Safety")
    panel.margin.setValue(25)
    settle()
    assert panel.selected.recipient.text() == "Safety"


def test_opening_says_what_conflicts_by_how_much_and_who_owns_it_and_writes_nothing(shell, open_study):
    open_study("flow_reactor")
    view = shell.page("design")
    panel = view.panel("negotiation")
    assert view.banner.headline.text().startswith("No design exists until Max residence time rises by at least 37.05 s")
    assert "Residence time limit (Process)" in view.banner.detail.text()
    assert panel.isVisible() and panel.conflicts.gap.text() == "Gap of 37.05 s"
    assert len(panel.table.in_sight) > 6
    assert row(panel, "max_residence_time")[:6] == [
        *("Raise Max residence time", "Process", "120 s", "157.1 s", "165 s", "+37.5 %")
    ]
    waiver = panel.table.options["residence_time_limit:waive"]
    assert panel.table.remarks(waiver)[0][0] == "Residence time limit gives 157.1 s in place of at most 120 s."
    assert not shell.session.workspace.audit_path.exists()


def test_the_ways_out_are_filtered_by_owner(shell, open_study, qtbot):
    open_study("flow_reactor")
    panel = shell.show_panel("negotiation")
    qtbot.keyClicks(panel.owner, "Process")
    options = [each for each in panel.table.options.values() if each.concessions]
    assert len(options) == 4 and all("Process" in row(panel, each.id)[1] for each in options)


def test_several_conflicts_are_a_matrix_that_leads_with_the_widest_gap(shell, paradox, qtbot, tmp_path):
    (tmp_path / "budget.yaml").write_text(
        "format: 1\nparameters: {most: {value: 10, negotiable: [10, 99], owner: Finance}}\n"
        "variables: {spend: {range: [0, 99]}}\n"
        "constraints: {cap: spend <= most, pipes: spend >= 11, motor: 2 * spend >= 80}\n"
    )
    conflicts = paradox(tmp_path / "budget.yaml").conflicts
    table = conflicts.table
    assert "until Most rises by 30," in shell.page("design").banner.headline.text()
    assert {name: [bool(cell.icon) for cell in table.row_of(name)[3:]].count(True) for name in table.rows.names} == {
        "cap": 2,
        "pipes": 1,
        "motor": 1,
    }
    assert (conflicts.gap.text(), table.row_of("cap")[1].text) == ("Gap of 30", "Finance")
    other = table.visualRect(table.rows.index(0, 4 - conflicts.current)).center()
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=other)
    assert (conflicts.gap.text(), shell.session.conflict) == ("Gap of 1", ("cap", "pipes"))
