"""What the window remembers between runs, in one versioned JSON file."""

from __future__ import annotations

from pathlib import Path
from typing import TypeVar, cast

from workbench.formats import FormatError, check_format
from workbench.json_files import reading_json, write_json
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
            with reading_json(self.path, FormatError, absent={"format": FORMAT, "settings": {}}) as stored:
                self._values = {**check_format(stored, FORMAT)["settings"]}
        except FormatError as error:
            self.writable = False
            self.problem = f"{error} Settings are not saved until it is mended or deleted."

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
            write_json(self.path, {"format": FORMAT, "settings": dict(sorted(self._values.items()))})
        except OSError as error:
            self.problem = f"Settings could not be saved to {self.path}: {error.strerror}."
