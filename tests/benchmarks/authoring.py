"""Typing, scrolling and editing in Author mode with 1,000 constraints.

Run: python tests/benchmarks/authoring.py
"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from workbench.gui.application import dispose, settle
from workbench.gui.shell import Shell

CONSTRAINTS, VARIABLES = 1000, 100


def study_text():
    lines = ["format: 1", "title: A long specification", "variables:"]
    lines += [f"  length_{n}: {{unit: mm, range: [0, 100]}}" for n in range(VARIABLES)]
    lines.append("constraints:")
    for n in range(CONSTRAINTS):
        condition = f"length_{n % VARIABLES} + 2 * length_{(7 * n + 1) % VARIABLES} <= {100 + n} [mm]"
        lines += [f"  REQ-{n:04}:", f"    text: Stack {n} fits in its housing.", f"    assert: {condition}"]
    return "\n".join(lines) + "\n"


def timed(actions):
    """Seconds from each action until the window is repainted: of the GUI thread's own work, and by the clock."""
    times = []
    for action in actions:
        started = time.thread_time(), time.perf_counter()
        action()
        QApplication.processEvents()
        times.append((time.thread_time() - started[0], time.perf_counter() - started[1]))
        QTest.qWait(40)
    return times


def keys(shell, text):
    def press(key):
        QTest.keyClick(shell.window.focusWidget(), key)

    return [lambda key=key: press(key) for key in text]


def measurements(shell):
    view = shell.page("author")
    page = view.show_page("constraints")
    grid, bar = page.view, page.view.verticalScrollBar()
    yield "Scroll by a page", timed(lambda n=n: bar.setValue(n * bar.pageStep()) for n in range(1, 41))
    grid.setFocus()
    grid.setCurrentIndex(grid.model().index(500, 1))
    yield "Move down a row", timed(keys(shell, [Qt.Key.Key_Down] * 20))
    yield "Type a key of a formula", timed(keys(shell, "length_12 + 2 * length_31 + length_5 <= 250 [mm]"))
    finish = timed(keys(shell, [Qt.Key.Key_Return]))
    for limit in range(5):
        grid.edit(grid.currentIndex())
        grid.indexWidget(grid.currentIndex()).setText(f"length_12 <= {60 + limit} [mm]")
        finish += timed(keys(shell, [Qt.Key.Key_Return]))
    yield "Finish a cell", finish
    yield "Type while the verdict is worked out", timed(keys(shell, "length_1 + length_2 + length_3 <= 280 [mm]"))
    grid.finish()
    yield "Undo", timed([view.author.undo] * 5)
    page.filter.setFocus()
    yield "Type a key of a filter", timed(keys(shell, "length_42"))
    page.filter.clear()
    QGuiApplication.clipboard().setText("".join(f"NEW-{n}\tlength_1 >= {n / 1000} [mm]\n" for n in range(1000)))
    grid.setCurrentIndex(grid.model().index(CONSTRAINTS, 0))
    yield "Paste 1,000 more", timed([grid.paste])
    assert len(view.author.document.get("constraints")) == 2 * CONSTRAINTS


def main():
    application = QApplication(["benchmark"])
    sys.setswitchinterval(1e-4)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["WORKBENCH_HOME"] = folder
        path = Path(folder, "specification.yaml")
        path.write_text(study_text())
        shell = Shell("light")
        shell.install_features()
        shell.window.resize(1366, 768)
        shell.window.show()
        shell.open_path(path, "author")
        settle(shell, 45)
        print(f"| With {CONSTRAINTS:,} constraints | GUI thread, median | Clock, median | Clock, worst |")
        print("| --- | --- | --- | --- |")
        for name, times in measurements(shell):
            own, clock = zip(*times, strict=True)
            figures = statistics.median(own), statistics.median(clock), max(clock)
            print(f"| {name} | {' | '.join(f'{1000 * seconds:.0f} ms' for seconds in figures)} |", flush=True)
        dispose(shell)
    application.quit()


if __name__ == "__main__":
    main()
