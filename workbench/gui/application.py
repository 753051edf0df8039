"""Starting and ending the window's process."""

from __future__ import annotations

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from PySide6.QtCore import QBuffer, QEvent, QEventLoop, QSize, QTimer
from PySide6.QtWidgets import QApplication

from workbench.gui.features import install_all
from workbench.gui.frame.crashes import recording_crashes
from workbench.gui.frame.preloading import Preloader
from workbench.gui.frame.prompts import Prompter
from workbench.gui.settings import Settings
from workbench.gui.shell import Shell
from workbench.gui.theme import SIZES
from workbench.gui.window.main_window import PRODUCT
from workbench.ledger.signing.asking import asking_through
from workbench.locations import STUDY_SUFFIXES
from workbench.overwriting import write_output
from workbench.simulators.termination import ending_on_request
from workbench.workers.pool import shared

_SMALLEST_SCREENSHOT = QSize(1366, 768)
_SCREENSHOT_PATIENCE = 90.0
# Each call into Qt gives up the interpreter's lock. At Python's default of 5 ms to get it back from a solving thread,
# one repaint would take seconds.
_SWITCH_INTERVAL = 1e-4


class LaunchError(Exception):
    """The window cannot open, or cannot show the study that was to be photographed."""


def launch(study: Path | None, screenshot: Path | None) -> int:
    """Open the window, on a study if one is given. With `screenshot`, save the window once it is drawn and return."""
    if study is not None:
        study.stat()
    application = QApplication.instance() or _application(offscreen_will_do=screenshot is not None)
    sys.setswitchinterval(_SWITCH_INTERVAL)
    if screenshot is not None:
        with _shell(study) as shell:
            _photograph(shell, study, screenshot)
        return 0
    with (
        ending_on_request(lambda: QTimer.singleShot(0, lambda: _leave(shell))),
        recording_crashes() as crash,
        _shell(study) as shell,
        closing(Prompter(shell)) as prompter,
        asking_through(prompter.ask),
    ):
        sys.excepthook = lambda kind, error, trace: _show_fault(shell, error)
        signal.signal(signal.SIGINT, lambda number, frame: QTimer.singleShot(0, shell.window.close))
        shell.window.appear()
        QTimer.singleShot(0, lambda: _greet(shell, study, crash))
        code = application.exec()
    shared().close()
    if threading.active_count() > 1:
        # All is saved, but a thread still waits for a server or a disk. It must not wake in a half-dismantled process.
        os._exit(code)
    return code


@contextmanager
def _shell(study: Path | None) -> Iterator[Shell]:
    shell = Shell(os.environ.get("WORKBENCH_THEME", ""))
    try:
        install_all(shell, start_screen=study is None or study.suffix not in STUDY_SUFFIXES)
        yield shell
    finally:
        sys.excepthook = sys.__excepthook__
        dispose(shell)


def dispose(shell: Shell) -> None:
    """Stop the threads, then destroy the widgets while Qt is still whole."""
    shell.shut_down()
    shell.window.hide()
    shell.window.deleteLater()
    shell.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def settle(shell: Shell, patience: float) -> None:
    """Handle events until no work has been running for a moment, or time is up."""
    deadline, quiet = time.monotonic() + patience, 0
    while quiet < 6 and time.monotonic() < deadline:
        loop = QEventLoop()
        QTimer.singleShot(50, loop.quit)
        loop.exec()
        quiet = quiet + 1 if shell.jobs.idle else 0


def size_for(screen: QSize) -> int:
    """In per cent, from what is left of a screen after the desktop's own scaling."""
    lines = min(screen.width(), screen.height())
    return 200 if lines >= 2000 else 150 if lines > 1600 else 100


def _application(offscreen_will_do: bool) -> QApplication:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        if not offscreen_will_do:
            raise LaunchError("There is no display to open a window on. The commands need none: see workbench --help.")
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = QApplication(["workbench"])
    if (size := Settings().get("size", 0)) not in SIZES:
        size = size_for(application.primaryScreen().size())
    if size != 100 and "QT_SCALE_FACTOR" not in os.environ:
        # Qt reads the factor as it starts, and knows the screen only afterwards.
        application.shutdown()
        os.environ["QT_SCALE_FACTOR"] = str(size / 100)
        application = QApplication(["workbench"])
    application.setApplicationName(PRODUCT)
    application.setDesktopFileName("caaf-workbench")
    return application


def _greet(shell: Shell, study: Path | None, crash: str) -> None:
    from workbench.gui.frame.tour import offer_tour

    offer_tour(shell)
    if problems := "\n".join(filter(None, (crash, shell.settings.problem))):
        shell.notify(problems, "warn")
    Preloader(shell.jobs)
    if study is not None:
        shell.open_path(study)


def _photograph(shell: Shell, study: Path | None, target: Path) -> None:
    failures: list[BaseException] = []
    sys.excepthook = lambda kind, error, trace: failures.append(error)
    shell.documents.failed.connect(lambda path, message: failures.append(LaunchError(message)))
    shell.settings.writable = False
    shell.window.resize(shell.window.size().expandedTo(_SMALLEST_SCREENSHOT))
    shell.window.show()
    if study is not None:
        shell.open_path(study)
    settle(shell, _SCREENSHOT_PATIENCE)
    if failures:
        raise failures[0]
    image = QBuffer()
    shell.window.grab().save(image, "PNG")
    write_output(target, bytes(image.data().data()))


def _leave(shell: Shell) -> None:
    """Nobody is there to ask, so unsaved edits are kept for the next start."""
    from workbench.gui.frame.faults import rescue

    rescue(shell)
    QApplication.exit()


def _show_fault(shell: Shell, error: BaseException) -> None:
    from workbench.gui.frame.faults import show_fault

    show_fault(shell, error)
