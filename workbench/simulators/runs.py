"""What is kept of runs: results by the hash of all that decides them, and the intent of each run under way.

An intent is on disk before its tool starts, and goes once the end is seen. Its lock is held meanwhile, and the system
frees a dead process's locks: so an intent whose lock is free belongs to a run that was interrupted.
"""

from __future__ import annotations

import contextlib
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from fractions import Fraction
from pathlib import Path

from filelock import FileLock, Timeout

from workbench.files import sync_folder
from workbench.formats import NewerFormat, check_format
from workbench.json_files import write_json
from workbench.locations import cache_folder, data_folder
from workbench.simulators.errors import Cancelled
from workbench.simulators.tools import InstalledTool, digest

FORMAT = 1
_FMU_FORMAT = 2
"""A result of format 1 may be of an FMU that stopped early, or that ran with another step."""


@dataclass(frozen=True, slots=True)
class Interrupted:
    path: Path
    description: str


def key_of(tool: InstalledTool, inputs: Mapping[str, str]) -> str:
    return digest([FORMAT, tool.parts, dict(inputs)])


def cached(tool: InstalledTool, key: str) -> dict[str, Fraction] | None:
    """A damaged entry, or one of another format, is merely absent."""
    try:
        stored = json.loads(_result_path(key).read_bytes())
        numbers = {name: Fraction(stored["outputs"][name]) for name in tool.simulator.outputs}
        return numbers if stored == _result(tool, key, numbers) else None
    except (OSError, ValueError, TypeError, KeyError, ArithmeticError):
        return None


def keep(tool: InstalledTool, key: str, outputs: Mapping[str, Fraction]) -> None:
    with contextlib.suppress(OSError):
        write_json(_result_path(key), _result(tool, key, outputs))


@contextlib.contextmanager
def turn(tool: InstalledTool, key: str, cancelled: Callable[[], bool]) -> Iterator[None]:
    """Wait for any other thread or process that is making the same run."""
    lock = _lock(_intent_path(tool, key))
    while not lock.is_locked:
        if cancelled():
            raise Cancelled
        with contextlib.suppress(Timeout):
            lock.acquire(timeout=0.2)
    try:
        yield
    finally:
        lock.release()


@contextlib.contextmanager
def intending(tool: InstalledTool, key: str, inputs: Mapping[str, str]) -> Iterator[None]:
    """A failure and a cancellation are ends that were seen. Only the end of this process leaves the intent behind."""
    path = _intent_path(tool, key)
    values = {name: f"{number} {tool.simulator.inputs[name].text}".strip() for name, number in inputs.items()}
    started = datetime.now(UTC).isoformat(timespec="seconds")
    intent = {"format": FORMAT, "study": str(tool.study), "simulator": tool.name, "inputs": values, "started": started}
    write_json(path, intent)
    try:
        yield
    finally:
        path.unlink(missing_ok=True)
        sync_folder(path.parent)


def was_interrupted(tool: InstalledTool, key: str) -> bool:
    """To be asked during the run's turn."""
    return _intent_path(tool, key).exists()


def interrupted(tool: InstalledTool) -> tuple[Interrupted, ...]:
    found = []
    for path in sorted(_intent_path(tool, "").parent.glob("*.json")):
        with contextlib.suppress(Timeout, FileNotFoundError), _lock(path).acquire(timeout=0):
            found.append(Interrupted(path, describe_intent(path.read_bytes())))
    return tuple(found)


def allow_repeat(run: Interrupted) -> None:
    run.path.unlink(missing_ok=True)


def describe_intent(content: bytes) -> str:
    try:
        intent = check_format(json.loads(content), FORMAT)
        inputs = ", ".join(f"{name} = {value}" for name, value in intent["inputs"].items())
        started = datetime.fromisoformat(intent["started"]).astimezone(UTC)
        return f"the run started on {started:%Y-%m-%d at %H:%M} UTC{' with ' + inputs if inputs else ''}"
    except NewerFormat:
        return "a run started by a newer Workbench"
    except (ValueError, TypeError, KeyError, AttributeError):
        return "a run whose record is damaged"


def _result(tool: InstalledTool, key: str, outputs: Mapping[str, Fraction]) -> dict[str, object]:
    numbers = {name: str(number) for name, number in outputs.items()}
    return {"format": _FMU_FORMAT if tool.simulator.fmu else FORMAT, "outputs": numbers, "hash": digest([key, numbers])}


def _result_path(key: str) -> Path:
    return cache_folder() / "simulator-results" / key[:2] / f"{key}.json"


def _intent_path(tool: InstalledTool, key: str) -> Path:
    return data_folder() / "simulator-runs" / digest([str(tool.study), tool.name])[:16] / f"{key}.json"


def _lock(intent: Path) -> FileLock:
    folder = cache_folder() / "simulator-locks"
    folder.mkdir(parents=True, exist_ok=True)
    return FileLock(folder / f"{intent.stem}.lock")
