"""A seeded user who does random things to whatever the window shows. It knows no action, so it covers them all."""

import contextlib
import functools
import gc
import os
import random
import subprocess
import sys
import time
from collections import Counter
from unittest import mock

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer, QTimerEvent
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QGraphicsItem,
    QGraphicsView,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QSplitterHandle,
    QTabBar,
    QWidget,
)
from shiboken6 import Shiboken, isValid

from workbench import workers
from workbench.gui import kit
from workbench.gui.author.navigator import Navigator
from workbench.gui.design.tabs import PanelTabs

INPUTS = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QGraphicsView,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QSplitterHandle,
    QTabBar,
    kit.Card,
)
TEXTS = (
    "70",
    "3.6",
    "140 s",
    "0",
    "-1",
    "1e400",
    "1,5",
    "2 m/s^2",
    "",
    "Agreed",
    "<b>x</b> & y",
    "x <= 2",
    "(",
    "mass",
)
KEYS = [
    getattr(Qt.Key, f"Key_{name}")
    for name in ["Up", "Down", "Left", "Right", "Space", "Return", "Escape", "Tab", "Delete", "F2"]
]
LEFT = Qt.MouseButton.LeftButton
REFUSAL = "Not available in a soak test"
NEVER = {"file.quit"}
# These are slow, or leave the study, so they are only taken one time in five.
SELDOM = ("view.theme", "view.start", "file.", "help.")


@functools.cache
def is_input(kind):
    return issubclass(kind, INPUTS)


@contextlib.contextmanager
def confined(folder):
    """Random clicks must reach no network, start no other program and write nowhere but in `folder`."""
    start = subprocess.Popen.__init__

    def start_only_workers(process, arguments, **options):
        if arguments[-1] != workers.FLAG:
            raise OSError(REFUSAL)
        start(process, arguments, **options)

    with contextlib.ExitStack() as stack:
        for call in ("socket.getaddrinfo", "socket.socket.connect", "socket.socket.connect_ex"):
            stack.enter_context(mock.patch(call, side_effect=OSError(REFUSAL)))
        stack.enter_context(mock.patch.object(subprocess.Popen, "__init__", start_only_workers))
        stack.enter_context(mock.patch.object(QDesktopServices, "openUrl"))
        environment = {name: value for name, value in os.environ.items() if not name.startswith("OPENAI_")}
        environment.update(WORKBENCH_HOME=str(folder / "home"), PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring")
        stack.enter_context(mock.patch.dict(os.environ, environment, clear=True))
        stack.enter_context(contextlib.chdir(folder))
        yield


@contextlib.contextmanager
def counting_orphans():
    """Counts, by class, the Qt objects that only the cycle collector would destroy, in an order of its own choosing."""
    found = Counter()
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        yield found
        gc.collect()
    finally:
        gc.set_debug(0)
    living = (each for each in gc.garbage if issubclass(type(each), (QObject, QGraphicsItem)) and isValid(each))
    found.update(type(each).__name__ for each in living if Shiboken.ownedByPython(each))
    gc.garbage.clear()


class Monkey:
    """It lets each action run its course, so a seed gives one sequence. A `hasty` one also acts amid the work."""

    def __init__(self, shell, seed, studies, folder, hasty=False):
        self._hasty = hasty
        self.shell, self.random, self.studies = shell, random.Random(seed), studies
        self.errors, self.log, self.modes = [], [], Counter()
        self._acting = False
        shell.ask_open_path = lambda *arguments: self.random.choice([None, *studies])
        shell.ask_save_path = lambda title, name, kinds: folder / f"saved-{os.path.split(name)[1]}"
        # A dialog or menu that blocks its caller runs its own event loop, in which only a timer can act.
        self._rescuer = QTimer(interval=20)
        self._rescuer.timeout.connect(self._escape)

    def play(self, actions):
        self._rescuer.start()
        with mock.patch.object(
            sys, "excepthook", lambda kind, error, trace: self.errors.append((error, self.log[-6:]))
        ):
            for _ in range(actions):
                self._acting = True
                # An error in an event handler can surface in the call that delivered the event.
                try:
                    self._act()
                    self._acting = False
                    QTest.qWait(0)
                    self._keep_pace() if self._hasty else self._settle()
                except Exception as error:
                    self.errors.append((error, self.log[-6:]))
                QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            while self._top() is not self.shell.window:
                self._dismiss()
            self._finish_jobs()
        self._rescuer.stop()

    def tour(self):
        """Open each file, and turn to every page within reach. Pages are built when first shown, and then kept."""
        shell = self.shell
        self._rescuer.start()
        for path in self.studies:
            shell.open_path(path)
            self._settle()
            while self._top() is not shell.window:
                self._dismiss()
            for mode in [id for id in shell.extensions.modes if shell.action(f"mode.{id}").isEnabled()]:
                page = shell.show_mode(mode)
                self._settle()
                for area in page.findChildren(PanelTabs):
                    for id in area.ids:
                        area.panel(id)
                for chooser in page.findChildren(Navigator):
                    for row in range(chooser.count()):
                        chooser.setCurrentRow(row)
                self._settle()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self._rescuer.stop()

    def _keep_pace(self):
        """Mostly let a command end, as a person would; sometimes act while it is still running."""
        for _ in range(self.random.choice([0, 10, 100])):
            if self.shell.session.busy or self.shell.jobs.titled:
                self._wait()

    def _settle(self):
        """Nothing may be left to the clock, so timers that wait for a pause go off at once."""
        for _ in range(20):
            self._finish_jobs()
            timers = [*self.shell.findChildren(QTimer), *self.shell.window.findChildren(QTimer)]
            if not (timers := [timer for timer in timers if timer.isActive() and timer.isSingleShot()]):
                return
            for timer in timers:
                if isValid(timer) and timer.isActive():
                    QApplication.sendEvent(timer, QTimerEvent(timer.timerId()))

    def _finish_jobs(self):
        QTest.qWait(0)
        while not self.shell.jobs.idle:
            time.sleep(0.003)
            QTest.qWait(0)

    def _wait(self):
        QTest.qWait(0)
        # Unlike qWait, this lets other Python threads run.
        time.sleep(0.003)

    def _top(self):
        windows = (window for window in QApplication.topLevelWindows() if window.isVisible())
        shown = (QWidget.find(window.winId()) for window in windows if window.type() != Qt.WindowType.ToolTip)
        others = (widget for widget in shown if widget not in (None, self.shell.window))
        return QApplication.activePopupWidget() or QApplication.activeModalWidget() or next(others, self.shell.window)

    def _escape(self):
        top = self._top()
        blocked = self._acting or self.shell.thread().loopLevel() > 0
        if blocked and top is not self.shell.window and (self._hasty or self.shell.jobs.idle):
            buttons = [
                button for button in top.findChildren(QAbstractButton) if button.isVisible() and button.isEnabled()
            ]
            self.random.choice(buttons).click() if buttons and self.random.random() < 0.8 else top.close()

    def _dismiss(self):
        top = self._top()
        self.log.append(f"close {type(top).__name__}")
        top.close() or top.hide()

    def _act(self):
        shell, top, roll = self.shell, self._top(), self.random.random()
        self.modes[shell.mode] += 1
        if top is not shell.window:
            self._dismiss() if roll < 0.2 else self._use_any(top)
        elif roll < 0.006 or (shell.session.snapshot is None and roll < 0.3):
            self.log.append("open a study")
            shell.open_path(self.random.choice(self.studies))
        elif roll < 0.12 and shell.mode == "design":
            self._trigger(("design.step", "design.run"))
        elif roll < 0.15:
            self._trigger(("mode.",))
        elif roll < 0.28:
            self._trigger(("",))
        else:
            self._use_any(shell.window.centralWidget())

    def _trigger(self, prefixes):
        seldom = () if self.random.random() < 0.2 else SELDOM
        ids = [a.id for a, item in self.shell.actions if item.isEnabled() and a.id not in NEVER]
        if not (ids := [id for id in ids if id.startswith(prefixes) and not id.startswith(seldom)]):
            return self._use_any(self.shell.window.centralWidget())
        self.log.append(self.random.choice(ids))
        return self.shell.trigger(self.log[-1])

    def _use_any(self, root):
        widgets = [w for w in root.findChildren(QWidget) if w.isVisible() and is_input(type(w)) and w.isEnabled()]
        if not widgets:
            return self._dismiss() if root.isWindow() else None
        weights = [4 if isinstance(w, (QAbstractItemView, QGraphicsView, QLineEdit)) else 1 for w in widgets]
        widget = self.random.choices(widgets, weights)[0]
        self.log.append(f"{type(widget).__name__} {widget.accessibleName()}")
        widget.setFocus()
        return self._use(widget)

    def _use(self, widget):
        roll = self.random.random()
        surface = widget.viewport() if isinstance(widget, (QAbstractItemView, QGraphicsView)) else widget
        if isinstance(widget, (QLineEdit, QPlainTextEdit)):
            widget.selectAll()
            QTest.keyClicks(widget, self.random.choice(TEXTS))
            if isValid(widget) and roll < 0.7:
                QTest.keyClick(widget, Qt.Key.Key_Return)
        elif isinstance(widget, (QComboBox, QAbstractSpinBox)):
            QTest.keyClick(widget, self.random.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))
        elif isinstance(widget, (QAbstractButton, kit.Card)):
            QTest.mouseClick(widget, LEFT)
        elif roll < 0.25:
            QTest.keyClick(widget, self.random.choice(KEYS))
        elif roll < 0.35:
            QTest.mouseDClick(surface, LEFT, pos=self._point(surface))
        elif roll < 0.6 and isinstance(widget, (QGraphicsView, QSlider, QSplitterHandle)):
            QTest.mousePress(surface, LEFT, pos=self._point(surface))
            end = self._point(surface) + QPoint(self.random.randint(-20, 20), self.random.randint(-20, 20))
            QTest.mouseMove(surface, end)
            QTest.mouseRelease(surface, LEFT, pos=end)
        else:
            QTest.mouseClick(surface, LEFT, pos=self._point(surface))

    def _point(self, widget):
        return QPoint(*(self.random.randint(1, max(1, extent - 1)) for extent in (widget.width(), widget.height())))
