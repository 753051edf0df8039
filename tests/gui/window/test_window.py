import shutil
from collections import Counter

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QWidget,
)

from workbench.gui import theme
from workbench.gui.frame.faults import FaultDialog, show_fault
from workbench.gui.frame.palette import Palette
from workbench.gui.frame.tour import Tour, offer_tour
from workbench.gui.session import Selection
from workbench.gui.settings import Settings
from workbench.gui.window.manual import pages
from workbench.locations import BUNDLED_STUDIES

LEFT = Qt.MouseButton.LeftButton


def drop(shell, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    shell.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier))


def test_a_bundled_study_opens_as_the_users_own_copy_and_becomes_recent(shell, settle, qtbot, private_home):
    settle()
    qtbot.keyClick(shell.window, Qt.Key.Key_0, Qt.KeyboardModifier.ControlModifier)
    qtbot.mouseClick(shell.page("start").cards["l3_degradation.yaml"], LEFT)
    settle()
    assert shell.mode == "design"
    assert shell.session.workspace.path.is_relative_to(private_home)
    assert Settings().get("recent", []) == [str(shell.session.workspace.path.resolve())]


def test_a_dropped_file_goes_to_whoever_opens_its_kind(shell, settle, tmp_path):
    opened = []
    shell.add_opener((".xyz",), "Points", opened.append)
    drop(shell, tmp_path / "cloud.XYZ")
    drop(shell, shutil.copy(BUNDLED_STUDIES / "l3_degradation.yaml", tmp_path))
    settle()
    assert opened == [tmp_path / "cloud.XYZ"]
    assert shell.window.windowTitle().startswith("L3 degradation")


def test_a_file_that_cannot_be_opened_is_explained_and_the_open_study_is_kept(shell, open_study, settle, tmp_path):
    path = open_study("l3_degradation")
    shell.open_path(tmp_path / "gone.yaml")
    settle()
    assert "gone.yaml" in shell.page("start").error.text()
    assert shell.session.workspace.path == path


def test_a_change_on_disk_is_noticed_and_only_taken_when_asked(shell, open_study, settle, qtbot):
    path, notice = open_study("l3_degradation"), shell.window.notice
    original = path.read_text(encoding="utf-8")
    for text, verdict, shown in (
        (original + "nonsense: 1\n", "paradox", True),
        (original.replace("2.0 m/s", "4 m/s"), "feasible", False),
    ):
        path.write_text(text, encoding="utf-8")
        shell.documents.look_for_changes()
        settle()
        assert notice.isVisible()
        assert shell.session.snapshot.analysis.verdict == "paradox"
        qtbot.mouseClick(notice.findChild(QAbstractButton), LEFT)
        settle()
        assert (shell.session.snapshot.analysis.verdict, "nonsense" in notice.text()) == (verdict, shown)


def test_a_feature_with_unsaved_work_can_keep_the_window_and_the_study_open(shell, open_study):
    open_study("l3_degradation")
    shell.before_close(lambda: False)
    shell.trigger("file.close")
    shell.trigger("file.quit")
    assert shell.window.isVisible()
    assert shell.session.snapshot is not None


def test_the_palette_runs_commands_and_finds_names(shell, open_study, settle, qtbot):
    open_study("l3_degradation")
    for query in ("step", "decel max"):
        shell.trigger("view.palette")
        palette = next(each for each in shell.window.findChildren(Palette) if each.isVisible())
        qtbot.keyClicks(palette.query, query)
        for key in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Up, Qt.Key.Key_Return):
            qtbot.keyClick(palette.query, key)
        settle()
    assert shell.session.snapshot.run.steps == 1
    assert shell.session.selection == Selection("parameter", "max_deceleration")


def test_no_two_actions_that_can_be_enabled_together_share_a_shortcut(shell):
    for mode in shell.extensions.modes:
        keys = Counter(item.shortcut().toString() for a, item in shell.actions if a.shortcut and a.mode in ("", mode))
        assert [key for key, count in keys.items() if count > 1 or not key] == []


def test_every_mode_and_panel_fits_a_small_screen_names_its_inputs_and_shows_no_markup(shell, open_study, settle):
    open_study("l3_degradation")
    shell.trigger("design.run")
    settle()
    inputs = (QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QPlainTextEdit, QSlider, QAbstractButton)
    faults = set()
    for id in [action.id for action, _ in shell.actions if action.id.startswith(("mode.", "panel."))]:
        shell.trigger(id)
        settle()
        needed = shell.window.minimumSizeHint()
        if needed.width() > 1366 or needed.height() > 700:
            faults.add(f"{id} needs {needed}")
        for widget in filter(QWidget.isVisible, shell.window.findChildren(QWidget)):
            where = f"{type(widget).__name__} in {type(widget.parent()).__name__} ({id})"
            part_of_another = isinstance(widget.parent(), inputs) or widget.parent().inherits("QTabBar")
            named = widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text())
            if isinstance(widget, inputs) and not named and not part_of_another:
                faults.add(f"{where} has no name")
            if isinstance(widget, QLabel) and widget.text() and widget.textFormat() == Qt.TextFormat.AutoText:
                faults.add(f"{where} guesses at markup")
    assert faults == set()


def test_the_tour_is_given_once_and_blocks_nothing(shell, open_study, settle, qtbot):
    offer_tour(shell)
    tour = shell.window.findChild(Tour)
    assert not tour.isVisible()
    open_study("l3_degradation")
    assert QApplication.activeModalWidget() is None
    titles = []
    while tour.isVisible():
        assert shell.window.rect().contains(tour.geometry())
        titles.append(tour.title.text())
        qtbot.mouseClick(tour.next, LEFT)
    assert len(set(titles)) == 5
    offer_tour(shell)
    assert shell.window.findChild(Tour) is None


def test_help_shows_every_page_and_searches_them(shell, qtbot):
    manual = shell.show_help()
    for page in pages():
        manual.turn_to(page.name)
        assert manual.page.toPlainText().startswith(page.title)
    qtbot.keyClicks(manual.search, "Ctrl+Shift+G")
    assert manual.page.textCursor().selectedText() == "Ctrl+Shift+G"


def test_settings_apply_on_ok(shell, qtbot):
    dialog = shell.show_settings()
    dialog.built["general"].time_limit.setValue(45)
    assert Settings().get("design.time_limit", 0) == 0
    qtbot.mouseClick(dialog.ok, LEFT)
    assert Settings().get("design.time_limit", 0) == 45


def test_an_unexpected_error_saves_the_users_work_before_it_is_shown(shell, tmp_path):
    dialogs_when_saved = []

    def save():
        dialogs_when_saved.append(len(shell.window.findChildren(FaultDialog)))
        return tmp_path / "draft.yaml"

    shell.on_rescue(lambda: (tmp_path / "missing").stat())
    shell.on_rescue(save)
    dialog = show_fault(shell, RuntimeError("<b>boom</b>"))
    assert dialogs_when_saved == [0]
    assert "draft.yaml" in dialog.outcome.text()
    assert "could not be saved" in dialog.outcome.text()
    assert "RuntimeError: <b>boom</b>" in dialog.details.toPlainText()
    assert show_fault(shell, RuntimeError("again")) is dialog


def test_a_refusal_from_background_work_is_a_message_and_not_a_fault(shell, settle, tmp_path):
    shell.jobs.start("read", lambda job: (tmp_path / "missing.csv").read_bytes())
    settle()
    assert "missing.csv" in shell.window.toast.text()


@pytest.mark.parametrize("width", [1100, 1366])
def test_a_long_toast_leaves_the_reason_for_a_decision_in_sight(shell, open_study, settle, width):
    open_study("l3_degradation")
    shell.window.resize(width, 768)
    panel = shell.show_panel("negotiation")
    panel.focus_options()
    settle()
    reason = panel.bar.reason
    shell.notify("A long message. " * 20, "warn")
    assert shell.window.toast.geometry().left() > reason.mapTo(shell.window, reason.rect().center()).x()


def test_a_switch_of_theme_reaches_hidden_modes_and_later_dialogs(shell, open_study, settle):
    def pictures():
        for mode in ("author", "design", "signoff"):
            shell.show_mode(mode)
            settle()
            shell.window.setFocus()
            yield shell.window.grab().toImage()
        dialog = shell.show_settings()
        settle()
        yield dialog.grab().toImage()
        dialog.close()

    open_study("l3_degradation")
    list(pictures())
    shell.apply_theme("dark")
    dressed = list(pictures())
    theme.apply(theme.DARK)
    assert dressed == list(pictures())
