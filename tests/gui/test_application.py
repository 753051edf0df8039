import subprocess
import sys

from PySide6.QtGui import QImage

from workbench.cli import main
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


def test_the_first_window_imports_no_slow_library(tmp_path):
    program = "import sys; from workbench.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", program, "--screenshot", str(tmp_path / "start.png")]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "workbench.gui.shell" in loaded
    assert not {"numpy", "scipy", "sympy", "pint", "networkx", "openai", "pyqtgraph", "pydantic", "keyring"} & set(
        loaded
    )
