import zipfile
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QCheckBox, QLabel

from tests.workspace.recorded import MARKUP, decided
from workbench.gui.review.presentation import Presentation
from workbench.gui.review.slides import slide_at
from workbench.ledger.audit_file import audit
from workbench.ledger.audit_file.audit import audit_path
from workbench.reports.document import words_of
from workbench.workspace.bundles.opening import open_review

SAMPLE = Path(__file__).parents[2] / "formats" / "review-1.wbreview"
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def live(shell, open_study, settle, tmp_path):
    open_study(decided(tmp_path))
    shell.trigger("mode.review")
    settle()
    return shell.page("review")


@pytest.fixture
def bundle(shell, settle):
    shell.open_path(SAMPLE)
    settle()
    return shell.page("review")


def place_of(view, kind):
    return next(place for place, stop in enumerate(view.review_session.stops) if stop.kind == kind)


def test_scrubbing_shows_the_menu_and_then_the_design_and_changes_nothing(live, shell, qtbot, settle):
    before, snapshot = shell.session.workspace.audit_path.read_bytes(), shell.session.snapshot
    at = QPoint(round(live.scrubber.x_of(place_of(live, "options"))), 25)
    qtbot.mouseClick(live.scrubber, LEFT, pos=at)
    settle()
    assert live.replay.banner.headline.text().startswith("No design exists")
    titles = [option.title for option in live.replay.panel("negotiation").table.options.values()]
    assert {"Lower cruise_speed", "Raise max_deceleration"} <= set(titles)
    assert "Chosen: Raise Max deceleration" in live.sentence.text()
    qtbot.keyClick(live.scrubber, Qt.Key.Key_Right)
    assert MARKUP in live.sentence.text()
    assert live.sentence.textFormat() == Qt.TextFormat.PlainText
    qtbot.keyClick(live.scrubber, Qt.Key.Key_End)
    qtbot.mouseClick(live.tabs["comparison"], LEFT)
    settle()
    assert live.replay.banner.headline.text().startswith("Converged")
    assert "Max deceleration · 2 m/s² · 3.96 m/s²" in live.comparison.account.accessibleDescription()
    assert shell.session.snapshot is snapshot
    assert shell.session.workspace.audit_path.read_bytes() == before


def test_an_action_item_is_recorded_ticked_off_and_leads_back_to_its_moment(live, shell, qtbot, settle):
    live.review_session.go(5)
    shell.trigger("review.action")
    qtbot.mouseClick(live.notes.add, LEFT)
    settle()
    assert live.notes.notice.text() == "Write what is to be done."
    qtbot.keyClicks(live.notes.text, "<b>Check</b>")
    qtbot.keyClicks(live.notes.assignee, "Safety")
    qtbot.mouseClick(live.notes.add, LEFT)
    settle()
    (card,) = live.notes.cards.values()
    assert [each.textFormat() for each in card.findChildren(QLabel) if "<b>" in each.text()] == [
        Qt.TextFormat.PlainText
    ]
    live.review_session.go(0)
    qtbot.mouseClick(card, LEFT)
    assert live.review_session.place == 5
    card.findChild(QCheckBox).click()
    settle()
    (note,) = open_review(shell.session.workspace.audit_path).notes()
    assert (note.text, note.assignee, note.state) == ("<b>Check</b>", "Safety", "done")


def test_review_is_empty_until_there_is_a_run(shell, open_study, settle):
    open_study("l3_degradation")
    view = shell.show_mode("review")
    settle()
    assert not view.scrubber.isEnabled() and not shell.action("review.present").isEnabled()
    shell.show_mode("design")
    shell.trigger("design.step")
    settle()
    shell.show_mode("review")
    settle()
    assert view.scrubber.isEnabled() and shell.action("review.present").isEnabled()


def test_a_bundle_opens_verified_and_a_bookmark_outlives_closing_it(bundle, shell, qtbot, settle):
    content = SAMPLE.read_bytes()
    assert (shell.mode, shell.session.workspace, bundle.standing.text()) == ("review", None, "Verified")
    bundle.checks.head.setText("b" * 12)
    assert "No record has the given hash" in bundle.checks.answer.text()
    qtbot.mouseClick(bundle.bookmark, LEFT)
    settle()
    shell.trigger("review.close")
    assert shell.mode == "start"
    shell.open_path(SAMPLE)
    settle()
    assert bundle.bookmark.isChecked()
    assert SAMPLE.read_bytes() == content


def test_a_changed_bundle_shows_only_what_failed(shell, settle, tmp_path):
    (path := tmp_path / "a.wbreview").write_bytes(SAMPLE.read_bytes())
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("extra.txt", "")
    shell.open_path(path)
    settle()
    view = shell.page("review")
    assert view.checks.isVisible() and not view.tabs["replay"].isEnabled()
    assert "extra.txt has been added" in view.checks.results.accessibleDescription()
    assert not shell.action("review.report").isEnabled()


def test_the_arrow_keys_drive_the_presentation(bundle, shell, qtbot, settle):
    shell.trigger("review.present")
    presentation = shell.window.findChild(Presentation)
    assert presentation.isFullScreen()
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Left):
        qtbot.keyClick(presentation, key)
    assert bundle.review_session.place == 1
    for _ in range(3):
        if bundle.review_session.stop.kind != "options":
            qtbot.keyClick(presentation, Qt.Key.Key_Down)
    settle()
    assert "Raise Max deceleration · 3.96 m/s² · +98 % · Ride comfort · Chosen" in presentation.accessibleDescription()
    assert presentation.plot.width() > presentation.width() / 2
    qtbot.keyClick(presentation, Qt.Key.Key_Escape)
    assert not presentation.isVisible()


def test_the_conflict_slide_gives_the_gap_and_the_owners_once(tmp_path):
    recording = open_review(audit_path(decided(tmp_path))).recording
    slide = slide_at(recording, [stop.kind for stop in recording.stops].index("verdict"))
    said = "\n".join([slide.headline, slide.sentence, *words_of(slide.blocks)])
    for words in ("No design exists", "a gap of 28.78 km/h", "Forward safety", "Rear safety", "Ride comfort"):
        assert said.count(words) == 1


def test_the_window_exports_a_pdf_and_a_bundle(live, shell, settle, tmp_path):
    shell.ask_save_path = lambda title, name, kinds: tmp_path / "out"
    shell.trigger("review.report")
    shell.trigger("review.bundle")
    settle()
    assert (tmp_path / "out.pdf").read_bytes().startswith(b"%PDF")
    review = open_review(tmp_path / "out.wbreview")
    assert (review.sound, review.recording.head) == (True, audit.read(shell.session.workspace.audit_path).head)


def test_a_cancelled_report_writes_nothing(bundle, shell, settle, tmp_path):
    shell.ask_save_path = lambda title, name, kinds: tmp_path / "out.html"
    shell.trigger("review.page")
    for job in shell.jobs.titled:
        job.cancel()
    settle()
    assert not (tmp_path / "out.html").exists()


def test_before_and_after_share_one_scale_and_zoom_together(live, qtbot):
    def spans(plot):
        return [(axis.name, axis.low, axis.high) for axis in plot.canvas.view_axes]

    live.turn_to("comparison")
    before, after = live.comparison.before, live.comparison.after
    qtbot.waitUntil(lambda: not (before.controls.fit.isChecked() or after.controls.fit.isChecked()), timeout=60_000)
    ((_, low, high),) = framed = spans(before)
    assert spans(after) == framed and low < 55 < 84 < high
    qtbot.keyClick(after.canvas, Qt.Key.Key_Plus)
    assert spans(before) == spans(after) != framed


def test_on_a_small_screen_the_notes_fit_beside_the_replay(bundle, shell, qtbot, settle):
    qtbot.mouseClick(bundle.show_notes, LEFT)
    settle()
    assert bundle.notes.isVisible() and bundle.replay.isVisible() and shell.window.width() == 1366


def test_the_chosen_option_is_marked_on_its_own_menu_alone(live, settle):
    def marked():
        table = live.replay.panel("negotiation").table
        return [option.title for option in table.options.values() if ("Chosen.", "pass") in table.remarks(option)]

    for _ in range(2):
        live.review_session.go(place_of(live, "options"))
    settle()
    assert marked() == [live.replay.panel("negotiation").selected.option.title] == ["Raise max_deceleration"]
    live.review_session.go(place_of(live, "options") - 1)
    assert marked() == []
