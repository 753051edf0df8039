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

DRAG_SECONDS = 2.0
MOUSE_MS = 8
"""An ordinary mouse reports 125 times a second, and does not wait for the window."""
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
    """The CPU seconds of both processes for a frame, and the frames a second that are painted with a new drawing."""
    plot.controls.sliders.setChecked(True)
    settle(shell, 60)
    slider = next(each for each in plot.sliders.sliders.values() if not each.variable.discrete)
    assert plot.canvas.isVisible()
    assert slider.isVisible()
    frames, paint, loop = [], plot.canvas.drawForeground, QEventLoop()

    def paint_and_count(*arguments):
        paint(*arguments)
        if not frames or plot.canvas.picture.drawing is not frames[-1]:
            frames.append(plot.canvas.picture.drawing)

    def move():
        if (share := (time.perf_counter() - started) / DRAG_SECONDS) < 1:
            slider.setValue(round(100 + 800 * share))
        else:
            loop.quit()

    def cpu():
        return time.process_time() + shell.jobs.pool.run(time.process_time)

    mouse = QTimer(interval=MOUSE_MS, timerType=Qt.TimerType.PreciseTimer)
    mouse.timeout.connect(move)
    plot.canvas.drawForeground = paint_and_count
    slider.setSliderDown(True)
    before, started = cpu(), time.perf_counter()
    mouse.start()
    loop.exec()
    mouse.stop()
    figures = (cpu() - before) / len(frames), len(frames) / DRAG_SECONDS
    del plot.canvas.drawForeground
    slider.setSliderDown(False)
    plot.set_moved({})
    plot.controls.sliders.setChecked(False)
    settle(shell, 60)
    return figures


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
            cost, rate = drag(shell, plot)
            cells = [f"{bare * 1e3:.1f} ms", f"{cost * 1e3:.1f} ms", f"{cost / bare:.2f}", f"{rate:.0f}"]
            print(f"| {Path(name).stem} | {' | '.join(cells)} | {stall * 1e3:.0f} ms ({busy * 1e3:.0f}) |", flush=True)
        dispose(shell)
        application.quit()


if __name__ == "__main__":
    main()
