"""The time from starting the process to each stage of the window, against a bare PySide6 and pyqtgraph window.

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
# Both programs are watched in the same way: after each painting of the window, they say which stages they have reached.
# Only the window itself is watched, since a filter on every event would slow the one that has more widgets.
WATCH = """
import os, sys, time
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication

class Painted(QObject):
    def eventFilter(self, window, event):
        if event.type() in (QEvent.Type.Paint, QEvent.Type.UpdateRequest):
            if event.type() == QEvent.Type.UpdateRequest:
                window.event(event)
                self.report(window)
                return True
            QTimer.singleShot(0, lambda: self.report(window))
        return False

    def report(self, window):
        while stages[0](window):
            print(time.time(), flush=True)
            del stages[0]
            if not stages:
                os._exit(0)

def shown(window, module, name):
    kind = getattr(sys.modules.get("workbench.gui." + module), name, None)
    return next((each for each in window.findChildren(kind) if each.isVisible()), None) if kind else None

def plotted(window):
    canvas = shown(window, "plot.canvas", "Canvas")
    return canvas and canvas.plotter and canvas.plotter.lines

def answered(window):
    table = shown(window, "negotiation.ways_out", "WaysOutTable")
    return table and table.model().rowCount() and plotted(window)

stages = [lambda window: True, plotted, answered][: int(sys.argv[1])]
application = QApplication([])
def run(run=application.exec):
    for window in application.topLevelWidgets():
        if window.isVisible():
            window.installEventFilter(Painted(window))
    return run()
application.exec = run
"""
BARE = WATCH + "import pyqtgraph\nwindow = pyqtgraph.PlotWidget()\nwindow.resize(1366, 768)\nwindow.show()\nrun()"
OURS = WATCH + "from workbench.cli import main\nsys.exit(main(sys.argv[2:]) or 1)"


def seconds(program, stages, arguments, environment):
    command, started = [sys.executable, "-c", program, str(len(stages)), *arguments], time.time()
    said = subprocess.run(command, env=environment, check=True, timeout=30, stdout=subprocess.PIPE).stdout
    return {stage: float(at) - started for stage, at in zip(stages, said.split(), strict=True)}


def main():
    with tempfile.TemporaryDirectory() as home:
        environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ, "WORKBENCH_HOME": home}
        study = shutil.copy(BUNDLED_STUDIES / "flow_reactor.yaml", Path(home))
        programs = (
            (BARE, ["Bare PySide6 and pyqtgraph window"], []),
            (OURS, ["`workbench`: first window"], []),
            (OURS, ["`workbench STUDY`: first window", "The reactor's plot drawn", "Its ways out listed"], [study]),
        )
        # Interleaved, so that a busy moment slows them all alike. The first round only warms the caches.
        rounds = [
            {stage: time for each in programs for stage, time in seconds(*each, environment).items()}
            for _ in range(ROUNDS + 1)
        ]
    medians = {stage: statistics.median(times[stage] for times in rounds[1:]) for stage in rounds[0]}
    bare = next(iter(medians.values()))
    print(f"| Start to | Median of {ROUNDS} (s) | Times the bare window |\n| --- | --- | --- |")
    for name, median in medians.items():
        print(f"| {name} | {median:.2f} | {median / bare:.2f} |")


if __name__ == "__main__":
    main()
