"""The longest that the GUI thread is held by each action, at 1,000 constraints, and how soon Stop takes effect.

    python tests/benchmarks/stalls.py [WORD]

Modes and panels are taken from the window's own list of actions. With WORD, the rows that contain it are profiled.
"""

import contextlib
import cProfile
import os
import pstats
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from tests.workers.chores import hold_the_interpreter
from workbench.gui.application import dispose
from workbench.gui.features import install_all
from workbench.gui.frame.preloading import Preloader
from workbench.gui.session import Selection, watch_of
from workbench.gui.shell import Shell

CONSTRAINTS, VARIABLES = 1000, 100
ACTION, OPENING, STOP = 0.05, 0.2, 0.2
PROFILED = sys.argv[1] if sys.argv[1:] else None


def write_study(path, paradox):
    lines = ["format: 1", "title: A long specification", "parameters:"]
    lines += [f"  gap_{n}: {{value: 1 mm, negotiable: [0 mm, 2 mm], owner: Team {n % 7}}}" for n in range(VARIABLES)]
    lines += ["variables:", *(f"  length_{n}: {{unit: mm, range: [0, 100]}}" for n in range(VARIABLES))]
    lines.append("constraints:")
    for n in range(CONSTRAINTS - 1):
        own, other = n % VARIABLES, (7 * n + 1) % VARIABLES
        lines += [f"  REQ-{n:04}:", f"    text: Stack {n} fits in its housing."]
        lines.append(f"    assert: length_{own} + 2 * length_{other} + gap_{own} <= {100 + n} [mm]")
    lines.append(f"  reach: length_0 + length_1 >= {99.5 if paradox else 30} [mm]")
    path.write_text("\n".join(lines) + "\n")
    return path


def wait_until(done):
    loop, timer = QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: done() and loop.quit())
    timer.start()
    loop.exec()
    timer.stop()


def longest_stall(shell, action):
    """The longest wait of a 1 ms timer from the action until all its work is done and painted: CPU, and clock."""
    ticks, quiet_since = [(time.thread_time(), time.perf_counter())], time.perf_counter()

    def settled():
        nonlocal quiet_since
        ticks.append((time.thread_time(), time.perf_counter()))
        loading = any(each.isActive() for each in shell.jobs.findChildren(Preloader))
        if loading or not shell.jobs.idle or ticks[-1][0] - ticks[-2][0] > 0.005:
            quiet_since = ticks[-1][1]
        return ticks[-1][1] - quiet_since > 0.3

    QTimer.singleShot(0, action)
    wait_until(settled)
    return np.diff(ticks, axis=0).max(axis=0)


def actions(shell, folder):
    def each(prefix):
        return [action.id for action, item in shell.actions if action.id.startswith(prefix) and item.isEnabled()]

    def trigger(id):
        return partial(shell.trigger, id)

    yield "Start, while the rest of the program loads", OPENING, partial(Preloader, shell.jobs)
    for kind in ("feasible", "paradox"):
        path = write_study(folder / f"{kind}.yaml", kind == "paradox")
        yield f"Open, {kind}", OPENING, partial(shell.open_path, path)
        assert shell.session.snapshot.analysis.verdict == kind
        yield f"Select a constraint, {kind}", ACTION, partial(shell.session.select, Selection("constraint", "REQ-0500"))
        for number in (1, 2):
            yield f"Step {number}, {kind}", ACTION, trigger("design.step")
        for id in each("panel."):
            yield f"Show {shell.action(id).iconText()}, {kind}", ACTION, trigger(id)
        yield f"Run, {kind}", ACTION, trigger("design.run")
        for id in [*each("mode.")[1:], "mode.design"]:
            yield f"Enter {shell.action(id).iconText()}, {kind}", OPENING, trigger(id)
        yield f"Switch the theme, {kind}", ACTION, trigger("view.theme")
    from tests.benchmarks.workbooks import write

    yield "Open a workbook of 1,000 formulas", OPENING, partial(shell.open_path, write(folder / "book.xlsx", 1000))


def stop_time(shell, start):
    """Clock seconds from Stop until the window takes commands again."""
    start()
    started = time.perf_counter()
    wait_until(lambda: time.perf_counter() - started > 0.5)
    assert shell.session.busy
    started = time.perf_counter()
    shell.trigger("design.stop")
    wait_until(lambda: not shell.session.busy)
    return time.perf_counter() - started


def stops(shell, folder):
    def stuck(workspace, job):
        return job.compute(hold_the_interpreter, watch_of(job))

    longest_stall(shell, partial(shell.open_path, write_study(folder / "stopped.yaml", paradox=True)))
    yield "Stop a run", stop_time(shell, partial(shell.trigger, "design.run"))
    yield "Stop native code that never looks up", stop_time(shell, partial(shell.session.command, "Solving", stuck))


def main():
    application = QApplication(["benchmark"])
    sys.setswitchinterval(1e-4)
    with tempfile.TemporaryDirectory() as home:
        os.environ["WORKBENCH_HOME"] = home
        shell = Shell("light")
        install_all(shell)
        shell.window.resize(1366, 768)
        longest_stall(shell, shell.window.show)
        print("| Action | Longest stall, CPU | By the clock | Aim |\n| --- | --- | --- | --- |")
        for name, aim, action in actions(shell, Path(home)):
            with cProfile.Profile() if PROFILED and PROFILED in name else contextlib.nullcontext() as profile:
                cpu, clock = longest_stall(shell, action)
            missed = ", missed" * bool(cpu > aim)
            print(f"| {name} | {cpu * 1e3:.0f} ms | {clock * 1e3:.0f} ms | {aim * 1e3:.0f} ms{missed} |", flush=True)
            if profile:
                pstats.Stats(profile).sort_stats("cumulative").print_stats(45)
        for name, seconds in stops(shell, Path(home)):
            print(f"| {name} | | {seconds * 1e3:.0f} ms | {STOP * 1e3:.0f} ms{', missed' * (seconds > STOP)} |")
        dispose(shell)
    application.quit()


if __name__ == "__main__":
    main()
