"""The time from starting the process to the first painted window, against a bare PySide6 and pyqtgraph window.

python tests/benchmarks/first_window.py
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from workbench.locations import BUNDLED_STUDIES

ROUNDS = 7
# Both programs are stopped the same way: once a child of a widget of the named class has been painted.
STOP = """
import os, sys
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication

class Stop(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint and type(watched.parent()).__name__ == sys.argv[1]:
            QTimer.singleShot(0, lambda: os._exit(0))
        return False

application = QApplication([])
def run(run=application.exec):
    application.installEventFilter(Stop(application))
    return run()
application.exec = run
"""
BARE = STOP + "import pyqtgraph\nwindow = pyqtgraph.PlotWidget()\nwindow.resize(1366, 768)\nwindow.show()\nrun()"
OURS = STOP + "from workbench.cli import main\nsys.exit(main(sys.argv[2:]) or 1)"


def seconds(arguments, environment):
    started = time.perf_counter()
    subprocess.run([sys.executable, "-c", *arguments], env=environment, check=True, timeout=30)
    return time.perf_counter() - started


def main():
    with tempfile.TemporaryDirectory() as home:
        environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ, "WORKBENCH_HOME": home}
        study = shutil.copy(BUNDLED_STUDIES / "flow_reactor.yaml", Path(home))
        programs = {
            "Bare PySide6 and pyqtgraph window": [BARE, "PlotWidget"],
            "`workbench`: first window": [OURS, "Header"],
            "`workbench STUDY`: first window": [OURS, "Header", study],
            "`workbench STUDY`: the reactor in Design mode": [OURS, "Banner", study],
        }
        # Interleaved, so that a busy moment slows them all alike. The first round only warms the caches.
        rounds = [{name: seconds(each, environment) for name, each in programs.items()} for _ in range(ROUNDS + 1)]
    medians = {name: statistics.median(times[name] for times in rounds[1:]) for name in programs}
    bare = next(iter(medians.values()))
    print(f"| Start to | Median of {ROUNDS} (s) | Times the bare window |\n| --- | --- | --- |")
    for name, median in medians.items():
        print(f"| {name} | {median:.2f} | {median / bare:.2f} |")


if __name__ == "__main__":
    main()
