"""One child process: with a bare environment, a time-out and a limit on its output. Nothing it starts outlives it."""

from __future__ import annotations

import contextlib
import itertools
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import psutil

from workbench.files import decode
from workbench.simulators import termination
from workbench.simulators.errors import Cancelled, ToolFailed, Unavailable

MAX_OUTPUT_BYTES = 16_000_000
SECRET = re.compile(r"KEY|TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|^OPENAI_", re.IGNORECASE)
_POLL_SECONDS = 0.05
_POLLS_PER_SURVEY = 10
# A key can be in a variable of any name, so only these are passed on.
_INHERITED = re.compile(
    r"PATH|PATHEXT|HOME|USER|USERNAME|LOGNAME|TZ|LANG|(DY)?LD_LIBRARY_PATH|PYTHON(PATH|HOME)|VIRTUAL_ENV|CONDA_PREFIX"
    r"|SYSTEM(ROOT|DRIVE)|WINDIR|COMSPEC|USERPROFILE|(LOCAL)?APPDATA|PROGRAM(DATA|FILES.*)|WORKBENCH_HOME"
)


@dataclass(frozen=True, slots=True)
class ProcessOutput:
    output: str
    errors: str

    @property
    def last_words(self) -> str:
        """The end of what it said, to follow a message of ours."""
        lines = [line.strip() for line in (self.errors.strip() or self.output).splitlines()]
        lines = [line for line in lines if any(map(str.isalnum, line))]  # No rules, nor a traceback's markers.
        words = "".join(c for c in " | ".join(lines[-3:])[-300:] if c.isprintable())
        return f" (it said: {words})" if words else ""


def environment(folder: Path, further: Iterable[str] = ()) -> dict[str, str]:
    wanted = {name for name in further if not SECRET.search(name)}
    values = {name: value for name, value in os.environ.items() if name in wanted or _INHERITED.fullmatch(name)}
    if getattr(sys, "frozen", False):
        # PyInstaller puts its own libraries first, and other programs must not load those.
        values.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.get("LD_LIBRARY_PATH_ORIG"):
            values["LD_LIBRARY_PATH"] = original
        values["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
    return values | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(folder)) | {"LC_NUMERIC": "C"}


def run_process(
    arguments: Sequence[str],
    folder: Path,
    given: bytes,
    timeout: float,
    cancelled: Callable[[], bool],
    variables: Iterable[str] = (),
) -> ProcessOutput:
    """Run to a clean exit, or raise. Its streams are files, so that no pipe can fill, or be held open by an orphan."""
    if termination.requested.is_set():
        raise Cancelled
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        stdin.write(given)
        stdin.seek(0)
        try:
            process = subprocess.Popen(
                arguments,
                cwd=folder,
                env=environment(folder, variables),
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except (OSError, ValueError) as error:
            raise Unavailable(f"{Path(arguments[0]).name} could not be started: {error}") from None
        _running.add(tree := _Tree(process))
        try:
            _wait(tree, (stdout, stderr), timeout, cancelled)
        finally:
            tree.kill()
            process.wait()
            _running.discard(tree)
        if termination.requested.is_set():
            raise Cancelled
        printed = ProcessOutput(read_text(stdout), read_text(stderr))
    if (code := process.returncode) < 0:
        raise ToolFailed(f"it crashed: {signal.strsignal(-code) or -code}{printed.last_words}")
    if code:
        raise ToolFailed(f"it exited with code {code}{printed.last_words}")
    return printed


def read_text(stream: IO[bytes]) -> str:
    _require_small([stream])
    stream.seek(0)
    return decode(stream.read(MAX_OUTPUT_BYTES))


def _wait(tree: _Tree, streams: Sequence[IO[bytes]], timeout: float, cancelled: Callable[[], bool]) -> None:
    deadline = time.monotonic() + timeout
    for poll in itertools.count():
        with contextlib.suppress(subprocess.TimeoutExpired):
            tree.process.wait(_POLL_SECONDS)
            return
        if poll % _POLLS_PER_SURVEY == 1:
            tree.survey()
        if cancelled() or termination.requested.is_set():
            raise Cancelled
        if time.monotonic() > deadline:
            raise ToolFailed(f"it was stopped at its time-out of {timeout:g} s")
        _require_small(streams)


def _require_small(streams: Sequence[IO[bytes]]) -> None:
    if any(os.fstat(stream.fileno()).st_size > MAX_OUTPUT_BYTES for stream in streams):
        raise ToolFailed(f"its output is over the limit of {MAX_OUTPUT_BYTES // 10**6} MB")


class _Tree:
    """A process and all that it starts. Launchers such as mpirun give their children groups of their own."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self.process = process
        self._seen: set[psutil.Process] = set()
        with contextlib.suppress(psutil.Error):
            self._seen.add(psutil.Process(process.pid))

    def survey(self) -> None:
        """Note the descendants now: one whose parent has ended can no longer be found."""
        found: set[psutil.Process] = set()
        for member in tuple(self._seen):
            with contextlib.suppress(psutil.Error):
                if member not in found and member.is_running():
                    found.update([member, *member.children(recursive=True)])
        self._seen = found

    def kill(self) -> None:
        self.survey()
        for member in self._seen:
            with contextlib.suppress(psutil.Error):
                member.kill()
        if sys.platform != "win32":
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)


_running: set[_Tree] = set()


def _kill_all() -> None:
    """For the end of this process, when the threads that wait for them may not get another turn."""
    for tree in tuple(_running):
        tree.kill()


termination.last_acts.append(_kill_all)
