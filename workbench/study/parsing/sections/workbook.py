"""The `workbook` key: what a study records of the workbook that it was derived from."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class WorkbookRecord:
    """Entries give their own cells. This holds the rest of what updating and writing back need."""

    path: str = ""
    """From the study's folder, with forward slashes."""
    sha256: str = ""
    checks: Mapping[str, str] = field(default_factory=dict)
    """The constraints that are check cells, each with its text for a pass if that is not a usual one."""
    frozen: tuple[str, ...] = ()
    kept: tuple[str, ...] = ()
    choices: Mapping[str, tuple[float | str | bool, ...]] = field(default_factory=dict)
    """What the cell holds for each item of a catalogue variable, where that is not just the item's name."""
    rows: Mapping[str, str] = field(default_factory=dict)
    columns: Mapping[str, str] = field(default_factory=dict)
    """For each sheet, fingerprints by which its rows and columns are found again after they have moved."""

    def fields(self) -> dict[str, str]:
        """As the file holds it."""
        found = {"path": self.path, "sha256": self.sha256, "checks": " ".join(self.checks)}
        found |= {"frozen": " ".join(self.frozen), "kept": " ".join(self.kept)}
        found |= {f"pass of {name}": text for name, text in self.checks.items()}
        found |= {f"choices of {name}": json.dumps(each, ensure_ascii=False) for name, each in self.choices.items()}
        found |= {f"rows of {sheet}": marks for sheet, marks in self.rows.items()}
        found |= {f"columns of {sheet}": marks for sheet, marks in self.columns.items()}
        return {key: text for key, text in found.items() if text}


def read_record(fields: Mapping[str, str]) -> WorkbookRecord:
    """Read `Study.workbook`. No verdict rests on it, so what cannot be read is left out."""

    def group(prefix: str) -> dict[str, str]:
        return {key.removeprefix(prefix): text for key, text in fields.items() if key.startswith(prefix)}

    choices = {}
    for name, text in group("choices of ").items():
        with contextlib.suppress(ValueError, TypeError):
            choices[name] = tuple(item if isinstance(item, str | bool) else float(item) for item in json.loads(text))
    return WorkbookRecord(
        fields.get("path", ""),
        fields.get("sha256", ""),
        {name: fields.get(f"pass of {name}", "") for name in fields.get("checks", "").split()},
        tuple(fields.get("frozen", "").split()),
        tuple(fields.get("kept", "").split()),
        choices,
        group("rows of "),
        group("columns of "),
    )
