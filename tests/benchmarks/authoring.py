"""Typing, scrolling and editing in Author mode with 1,000 constraints.

Run: python tests/benchmarks/authoring.py
"""

import gc
import os
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from workbench.gui.application import dispose, settle
from workbench.gui.features import install_all
from workbench.gui.frame.preloading import Preloader
from workbench.gui.shell import Shell

CONSTRAINTS, VARIABLES = 1000, 100
FULL_COLLECTIONS = []
"""The CPU time of each. They wait until the window is idle, and are counted apart."""


def note_collection(phase, details):
    if details["generation"] == 2:
        FULL_COLLECTIONS.append(time.thread_time() - (FULL_COLLECTIONS.pop() if phase == "stop" else 0))


def study_text():
    lines = ["format: 1", "title: A long specification", "variables:"]
    lines += [f"  length_{n}: {{unit: mm, range: [0, 100]}}" for n in range(VARIABLES)]
    lines.append("constraints:")
    for n in range(CONSTRAINTS):
        condition = f"length_{n % VARIABLES} + 2 * length_{(7 * n + 1) % VARIABLES} <= {100 + n} [mm]"
        lines += [f"  REQ-{n:04}:", f"    text: Stack {n} fits in its housing.", f"    assert: {condition}"]
    return "\n".join(lines) + "\n"


def turn(action=None):
    """The GUI thread's CPU for an action, if any, and one turn of the event loop, which repaints."""
    started = time.thread_time() - sum(FULL_COLLECTIONS)
    if action:
        action()
    QApplication.processEvents()
    return time.thread_time() - sum(FULL_COLLECTIONS) - started


def timed(shell, actions, wait=True):
    """For each action: its own turn, and the longest of those that show its results."""
    times = []
    for action in actions:
        own, later, quiet = turn(action), 0.0, 0
        while quiet < (40 if wait else 8):
            time.sleep(0.005)
            later = max(later, turn())
            quiet = quiet + 1 if shell.jobs.idle or not wait else 0
        times.append((own, later))
    return times


def keys(shell, text):
    def press(key):
        QTest.keyClick(shell.window.focusWidget(), key)

    return [partial(press, key) for key in text]


def finished(shell, grid, texts):
    times = []
    for text in texts:
        grid.setFocus()
        grid.edit(grid.currentIndex())
        grid.indexWidget(grid.currentIndex()).setText(text)
        turn()
        times += timed(shell, keys(shell, [Qt.Key.Key_Return]))
    return times


def measurements(shell):
    run, typed = partial(timed, shell), lambda text: timed(shell, keys(shell, text), wait=False)
    yield "First enter Author", run([lambda: shell.show_mode("author")])
    view = shell.page("author")
    page = view.show_page("constraints")
    grid, bar, cell = page.view, page.view.verticalScrollBar(), page.view.model().index
    yield "Scroll by a page", run((partial(bar.setValue, n * bar.pageStep()) for n in range(1, 21)), wait=False)
    grid.setFocus()
    grid.setCurrentIndex(cell(500, 1))
    yield "Move down a row", typed([Qt.Key.Key_Down] * 20)
    yield "Type a key of a formula", typed("length_12 + 2 * length_31 + length_5 <= 250 [mm]")
    grid.finish()
    yield "Type while the verdict is worked out", typed("length_1 + length_2 + length_3 <= 280 [mm]")
    run([grid.finish])
    yield "Finish a cell", finished(shell, grid, (f"length_12 <= {60 + limit} [mm]" for limit in range(5)))
    yield "Undo", run([view.author.undo] * 3)
    yield "Move a row", run([partial(grid.shift_rows, True)] * 3)
    yield "Delete a row", run([grid.delete_rows] * 3)
    grid.selectionModel().select(QItemSelection(cell(0, 1), cell(99, 1)), QItemSelectionModel.ClearAndSelect)
    yield "Fill down 100 rows", run([grid.fill_down])
    page.filter.setFocus()
    yield "Type a key of a filter", typed("length_42")
    page.filter.clear()
    others = ("study", "parameters", "derived", "tasks", "examples", "source", "variables")
    yield "First turn to another page", run(partial(view.show_page, id) for id in others)
    yield "Rename a variable everywhere", finished(shell, view.page.view, ("span", "Wall height", "depth"))
    run([partial(view.show_page, "constraints")])
    QGuiApplication.clipboard().setText("".join(f"NEW-{n}\tlength_9 >= {n / 1000} [mm]\n" for n in range(1000)))
    count = len(grid.sheet_model.rows)
    grid.setCurrentIndex(cell(count, 0))
    yield "Paste 1,000 more", run([grid.paste])
    assert len(view.author.document.get("constraints")) == count + 1000


def reading_times():
    """The CPU to read the draft from nothing, and again after one constraint is edited."""
    from workbench.garbage import collecting_seldom
    from workbench.workspace.drafts.checks import read

    def cost(*arguments):
        with collecting_seldom():
            started = time.thread_time()
            read(*arguments)
            return time.thread_time() - started

    earlier, text = read(study_text(), None), study_text().replace("<= 600 [mm]", "<= 601 [mm]")
    return [statistics.median(cost(text, None, each) for _ in range(5)) for each in (None, earlier)]


def main():
    application = QApplication(["benchmark"])
    with tempfile.TemporaryDirectory() as folder:
        os.environ["WORKBENCH_HOME"] = folder
        path = Path(folder, "specification.yaml")
        path.write_text(study_text())
        shell = Shell("light")
        install_all(shell)
        shell.window.resize(1366, 768)
        shell.window.show()
        preloader = Preloader(shell.jobs)
        shell.open_path(path)
        while preloader.isActive():
            settle(shell, 45)
        gc.callbacks.append(note_collection)
        print("| Action | Median | Worst | Showing its results, worst |")
        print("| --- | --- | --- | --- |")
        for name, times in measurements(shell):
            own, later = zip(*times, strict=True)
            figures = statistics.median(own), max(own), max(later)
            print(f"| {name} | {' | '.join(f'{1000 * seconds:.0f} ms' for seconds in figures)} |", flush=True)
        print(f"Longest full collection, while idle: {1000 * max(FULL_COLLECTIONS, default=0):.0f} ms")
        dispose(shell)
    print("Reading the draft: {:.0f} ms at first, {:.0f} ms after an edit".format(*(1000 * t for t in reading_times())))
    application.quit()


if __name__ == "__main__":
    main()
