"""What the window remembers between runs, in one versioned JSON file."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TypeVar, cast

from workbench.files import write_atomically
from workbench.formats import check_format
from workbench.locations import settings_folder

FORMAT = 1
Value = TypeVar("Value")


class Settings:
    """A file that cannot be read is left as it is, and `problem` says why; the window then runs on defaults."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or settings_folder() / "window.json"
        self.problem = ""
        self.writable = True
        self._unsaved = False
        self._values: dict[str, object] = {}
        try:
            self._values = _parse(self.path.read_bytes())
        except FileNotFoundError:
            pass
        except (OSError, ValueError, RecursionError) as error:
            self.writable = False
            self.problem = f"{self.path} was not read: {error}. Settings are not saved until it is mended or deleted."

    def get(self, key: str, default: Value) -> Value:
        """The stored value, unless it is missing or of another type than `default`."""
        value = self._values.get(key, default)
        if isinstance(default, float) and type(value) is int:
            value = float(value)
        return cast(Value, value) if default is None or type(value) is type(default) else default

    def set(self, key: str, value: object) -> None:
        self.set_later(key, value)
        self.save()

    def set_later(self, key: str, value: object) -> None:
        """For a value that changes throughout a drag. It is written with the next one, or when the window closes."""
        self._unsaved |= self._values.get(key) != value
        self._values[key] = value

    def save(self) -> None:
        if not (self.writable and self._unsaved):
            return
        self._unsaved = False
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            content = json.dumps({"format": FORMAT, "settings": self._values}, indent=2, sort_keys=True)
            write_atomically(self.path, f"{content}\n".encode())
        except OSError as error:
            self.problem = f"Settings could not be saved to {self.path}: {error.strerror}."


def _parse(content: bytes) -> dict[str, object]:
    stored = check_format(json.loads(content), FORMAT)
    if not isinstance(stored.get("settings"), dict):
        raise ValueError("it is not a settings file")
    return dict(stored["settings"])
