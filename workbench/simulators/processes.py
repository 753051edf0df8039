"""One child process: with a bare environment, a time-out and a limit on its output. Nothing it starts outlives it."""

from __future__ import annotations

import contextlib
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

from workbench.files import decode
from workbench.simulators.errors import Cancelled, ToolFailed, Unavailable

MAX_OUTPUT_BYTES = 16_000_000
SECRET = re.compile(r"KEY|TOKEN|SECRET|PASSW|CREDENTIAL|^OPENAI_", re.IGNORECASE)
_POLL_SECONDS = 0.05
# A key can be in a variable of any name, so only these are passed on.
_INHERITED = re.compile(
    r"PATH|PATHEXT|HOME|USER|USERNAME|LOGNAME|TZ|LANG|(DY)?LD_LIBRARY_PATH|PYTHON(PATH|HOME)|VIRTUAL_ENV|CONDA_PREFIX"
    r"|SYSTEM(ROOT|DRIVE)|WINDIR|COMSPEC|USERPROFILE|(LOCAL)?APPDATA|PROGRAM(DATA|FILES.*)|WORKBENCH_HOME"
)


@dataclass(frozen=True, slots=True)
class Printed:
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
) -> Printed:
    """Run to a clean exit, or raise. Its streams are files, so that no pipe can fill, or be held open by an orphan."""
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
        try:
            _wait(process, (stdout, stderr), timeout, cancelled)
        finally:
            _kill_tree(process)
        printed = Printed(read_text(stdout), read_text(stderr))
    if (code := process.returncode) < 0:
        raise ToolFailed(f"it crashed: {signal.strsignal(-code) or -code}{printed.last_words}")
    if code:
        raise ToolFailed(f"it exited with code {code}{printed.last_words}")
    return printed


def read_text(stream: IO[bytes]) -> str:
    _require_small([stream])
    stream.seek(0)
    return decode(stream.read(MAX_OUTPUT_BYTES))


def _wait(
    process: subprocess.Popen[bytes], streams: Sequence[IO[bytes]], timeout: float, cancelled: Callable[[], bool]
) -> None:
    deadline = time.monotonic() + timeout
    while True:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_POLL_SECONDS)
            return
        if cancelled():
            raise Cancelled
        if time.monotonic() > deadline:
            raise ToolFailed(f"it was stopped at its time-out of {timeout:g} s")
        _require_small(streams)


def _require_small(streams: Sequence[IO[bytes]]) -> None:
    if any(os.fstat(stream.fileno()).st_size > MAX_OUTPUT_BYTES for stream in streams):
        raise ToolFailed(f"its output is over the limit of {MAX_OUTPUT_BYTES // 10**6} MB")


def _kill_tree(process: subprocess.Popen[bytes]) -> None:
    running = process.poll() is None
    if sys.platform == "win32":
        if running:
            command = ["taskkill", "/F", "/T", "/PID", str(process.pid)]
            subprocess.run(command, capture_output=True, check=False, creationflags=subprocess.CREATE_NO_WINDOW)
            process.kill()
    else:
        # Launchers such as mpirun give their children groups of their own.
        for pid in [*(_descendants(process.pid) if running else ()), -process.pid]:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.kill(pid, signal.SIGKILL)
    process.wait()


def _descendants(pid: int) -> list[int]:
    """Linux lists them; elsewhere the process group has to do."""
    children: list[int] = []
    with contextlib.suppress(OSError):
        for listing in Path(f"/proc/{pid}/task").glob("*/children"):
            children += map(int, listing.read_text().split())
    return [each for child in children for each in (child, *_descendants(child))]
