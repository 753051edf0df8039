"""The cost of a frame while a slider is dragged, and the GUI thread's longest stall while the solver works.

Run: python tests/benchmarks/plot_frames.py
"""

import os
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from workbench.formulas.floats.arrays import evaluate, to_si
from workbench.gui.application import dispose, settle
from workbench.gui.features import install_all
from workbench.gui.shell import Shell
from workbench.locations import BUNDLED_STUDIES
from workbench.study.problem import flatten
from workbench.study.reader import load

FRAMES = 80
GRID = 512


def bare_evaluation(study, axes, design):
    """Seconds for numpy to evaluate both sides of every constraint on the grid, and nothing else."""
    problem = flatten(study)
    values = {name: to_si(float(design[name]), variable.unit) for name, variable in study.variables.items()}
    variables = [study.variables[name] for name in axes]
    grids = np.meshgrid(*(np.linspace(float(v.low), float(v.high), GRID) for v in variables))
    values |= {v.name: to_si(grid, v.unit) for v, grid in zip(variables, grids, strict=True)}

    def once():
        start = time.process_time()
        for name, expression in problem.definitions.items():
            values[name] = evaluate(expression, values)
        for condition in problem.conditions:
            for part in getattr(condition.expression, "parts", [condition.expression]):
                if hasattr(part, "relation"):
                    np.less_equal(evaluate(part.left, values), evaluate(part.right, values))
        return time.process_time() - start

    return statistics.median(once() for _ in range(9))


def drag(shell, plot):
    """CPU seconds of both processes, and clock seconds, from a slider's move until its drawing is on the screen."""
    plot.controls.sliders.setChecked(True)
    settle(shell, 60)
    slider = next(each for each in plot.sliders.sliders.values() if not each.variable.discrete)
    slider.setSliderDown(True)
    frames, in_worker = [], shell.jobs.pool.run(time.process_time)
    for position in np.linspace(100, 900, FRAMES).astype(int):
        before = plot.canvas.picture.drawing
        started = time.process_time(), time.perf_counter()
        slider.setValue(int(position))
        while plot.canvas.picture.drawing is before:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        QApplication.processEvents()
        frames.append((time.process_time() - started[0], time.perf_counter() - started[1]))
    in_worker = (shell.jobs.pool.run(time.process_time) - in_worker) / FRAMES
    slider.setSliderDown(False)
    plot.set_moved({})
    plot.controls.sliders.setChecked(False)
    settle(shell, 60)
    cpu, wall = (statistics.median(times) for times in zip(*frames, strict=True))
    return cpu + in_worker, wall


def longest_stall(shell):
    """The longest wait between the ticks of a 1 ms timer during a whole run, painting included: wall, and CPU."""
    ticks = [(time.perf_counter(), time.thread_time())]
    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append((time.perf_counter(), time.thread_time())))
    timer.start()
    shell.trigger("design.run")
    while not shell.jobs.idle:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    timer.stop()
    return np.diff(ticks, axis=0).max(axis=0, initial=0)


def main():
    largest = max(BUNDLED_STUDIES.glob("*.yaml"), key=lambda path: len(load(path).constraints))
    with tempfile.TemporaryDirectory() as home:
        os.environ["WORKBENCH_HOME"] = home
        studies = Path(shutil.copytree(BUNDLED_STUDIES, Path(home) / "copies"))
        sys.setswitchinterval(1e-4)
        application = QApplication([])
        shell = Shell("light")
        shell.settings.set("design.animate", False)
        shell.jobs.pool.most = 1
        install_all(shell)
        shell.window.resize(1366, 768)
        shell.window.show()
        print(
            "| Study | Bare numpy, 512×512 | Frame (CPU) | Ratio (at most 2) | Frames a second | Longest stall (CPU) |"
        )
        print("| --- | --- | --- | --- | --- | --- |")
        for name in ("flow_reactor.yaml", largest.name):
            shell.open_path(studies / name)
            settle(shell, 60)
            plot, snapshot = shell.show_panel("plot").plot, shell.session.snapshot
            stall, busy = longest_stall(shell)
            bare = bare_evaluation(snapshot.study, plot.axes, snapshot.run.design)
            cost, wall = drag(shell, plot)
            cells = [f"{bare * 1e3:.1f} ms", f"{cost * 1e3:.1f} ms", f"{cost / bare:.2f}", f"{1 / wall:.0f}"]
            print(f"| {Path(name).stem} | {' | '.join(cells)} | {stall * 1e3:.0f} ms ({busy * 1e3:.0f}) |", flush=True)
        dispose(shell)
        application.quit()


if __name__ == "__main__":
    main()
