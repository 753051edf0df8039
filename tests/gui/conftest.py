"""Fixtures for the window. A test fails if it leaves a thread running or a window open, or raises inside a slot."""

import gc
import shutil
import sys
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication

from workbench.gui import theme
from workbench.gui.application import dispose
from workbench.gui.features import install_all
from workbench.gui.jobs import Jobs
from workbench.gui.session import Session
from workbench.gui.shell import Shell
from workbench.locations import BUNDLED_STUDIES
from workbench.workers.pool import shared
from workbench.workers.process import THREAD_NAME

PATIENCE_MS = 120_000


@pytest.fixture(scope="module", autouse=True)
def one_worker():
    """All tests share a worker process. Jobs takes charge of the garbage collector, as it does for users."""
    shared().most = 1
    yield
    gc.collect()
    gc.enable()


@pytest.fixture(autouse=True)
def nothing_leaks(qapp):
    threads, interval = set(threading.enumerate()), sys.getswitchinterval()
    windows = set(QApplication.topLevelWidgets())
    # As in the product: see workbench.gui.application.
    sys.setswitchinterval(1e-4)
    yield
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    left_open = [widget for widget in QApplication.topLevelWidgets() if widget.isVisible() and widget not in windows]
    names = [
        f"{type(widget).__name__} {widget.windowTitle()}" for widget in left_open if not widget.inherits("QTipLabel")
    ]
    for widget in left_open:
        widget.hide()
    new_threads = {thread for thread in threading.enumerate() if thread.name != THREAD_NAME} - threads
    for thread in new_threads:
        thread.join(5)
    gc.collect(1)
    sys.setswitchinterval(interval)
    assert not [thread.name for thread in new_threads if thread.is_alive()], "threads were left running"
    assert not names, "windows were left open"


@pytest.fixture
def themed(qapp):
    theme.apply(theme.LIGHT)


@pytest.fixture
def jobs(themed):
    jobs = Jobs()
    yield jobs
    jobs.shut_down()


@pytest.fixture
def session(jobs):
    session = Session(jobs)
    yield session
    jobs.shut_down()
    if session.workspace is not None:
        session.workspace.close()


@pytest.fixture
def shell(qtbot):
    shell = Shell("light")
    shell.settings.set("design.animate", False)
    shell.ask_open_path = shell.ask_save_path = lambda *arguments: None
    install_all(shell)
    shell.window.resize(1366, 768)
    shell.window.show()
    shell.window.activateWindow()
    qtbot.waitExposed(shell.window)
    yield shell
    dispose(shell)


@pytest.fixture
def settle(qtbot, request):
    """Wait until no job is running."""

    def settle():
        jobs = (
            request.getfixturevalue("shell").jobs
            if "shell" in request.fixturenames
            else request.getfixturevalue("jobs")
        )
        while True:
            qtbot.waitUntil(lambda: jobs.idle, timeout=PATIENCE_MS)
            qtbot.wait(5)
            if jobs.idle:
                return

    return settle


@pytest.fixture
def choose(qtbot):
    """Click a way out in the negotiation panel, and get its form."""

    def choose(panel, option):
        index = panel.table.rows.index(panel.table.rows.names.index(option), 0)
        panel.table.scrollTo(index)
        qtbot.mouseClick(panel.table.viewport(), Qt.MouseButton.LeftButton, pos=panel.table.visualRect(index).center())
        return panel.selected

    return choose


@pytest.fixture
def open_study(shell, settle, tmp_path):
    """Open a copy of a study, given by its path or by a bundled study's name."""

    def open_study(study):
        if isinstance(study, Path):
            path = study if study.is_relative_to(tmp_path) else Path(shutil.copyfile(study, tmp_path / study.name))
        else:
            shutil.copytree(BUNDLED_STUDIES, tmp_path / "studies", dirs_exist_ok=True)
            path = (tmp_path / "studies" / study).with_suffix(".yaml")
        shell.open_path(path)
        settle()
        assert shell.session.snapshot is not None, shell.page("start").error.text()
        return path

    return open_study
