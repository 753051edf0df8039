import subprocess
import sys

import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QLabel

from workbench.cli import main
from workbench.cli.entry import window_parser
from workbench.gui.application import size_for
from workbench.ledger.audit_file.audit import verify
from workbench.locations import BUNDLED_STUDIES


def test_a_screenshot_is_saved_once_the_study_is_drawn_and_changes_no_setting(tmp_path, private_home):
    assert main([str(BUNDLED_STUDIES / "l3_degradation.yaml"), "--screenshot", str(tmp_path / "window.png")]) == 0
    image = QImage(str(tmp_path / "window.png"))
    assert image.width() >= 1366
    banner = image.pixelColor(16, 60)
    assert banner.red() > banner.blue() + 15
    assert not (private_home / "settings" / "window.json").exists()


def test_a_screenshot_of_a_faulty_study_is_bad_input(tmp_path, capsys):
    (tmp_path / "bad.yaml").write_text("format: 1\nvariables:\n  x: {range: [0, 1]}\nconstraints:\n  c: y > 0\n")
    assert main([str(tmp_path / "bad.yaml"), "--screenshot", str(tmp_path / "window.png")]) == 2
    assert "bad.yaml" in capsys.readouterr().err
    assert not (tmp_path / "window.png").exists()


def test_an_empty_name_opens_no_study():
    assert window_parser().parse_args([""]).study is None


def test_the_first_window_imports_no_slow_library(tmp_path):
    program = "import sys; from workbench.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", program, "--screenshot", str(tmp_path / "start.png")]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "workbench.gui.shell" in loaded
    assert not {"numpy", "scipy", "sympy", "pint", "networkx", "openai", "pyqtgraph", "pydantic", "keyring"} & set(
        loaded
    )


@pytest.mark.parametrize(
    ("screen", "size"),
    [((1366, 768), 100), ((2560, 1600), 100), ((2880, 1800), 150), ((3840, 2160), 200), ((1080, 3840), 100)],
)
def test_a_large_screen_that_the_desktop_does_not_scale_gets_larger_text(screen, size):
    assert size_for(QSize(*screen)) == size


def test_a_native_crash_is_pointed_out_once_at_the_next_start(private_home):
    start = "import os\nfrom workbench.gui.frame.crashes import *\nwith recording_crashes() as said: print(said); "
    said = [
        subprocess.run([sys.executable, "-c", start + then], capture_output=True, text=True, cwd=private_home).stdout
        for then in ("os.abort()", "", "")
    ]
    assert ["last-crash.txt" in each for each in said] == [False, True, False]
    assert "Aborted" in next(private_home.rglob("last-crash.txt")).read_text()


def test_a_killed_worker_is_reported_and_the_run_goes_on_with_nothing_lost(shell, open_study, settle, qtbot):
    path = open_study("flow_reactor")
    shell.trigger("design.step")
    settle()
    with qtbot.waitSignal(shell.jobs.worker_lost, timeout=60_000):
        shell.jobs.pool.workers[0].process.kill()
    assert any("Nothing was lost" in label.text() for label in shell.window.toast.findChildren(QLabel))
    shell.trigger("design.run")
    settle()
    assert shell.session.snapshot.run.outcome == "paradox"
    assert shell.session.snapshot.menu.options
    assert verify(path.with_suffix(".audit.jsonl")).intact
