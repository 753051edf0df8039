"""A line or two about each bundled study, read without loading it, so that the first screen is quick."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass
from pathlib import Path

from workbench.locations import BUNDLED_STUDIES
from workbench.wording import counted

_SUMMARY_LENGTH = 125


@dataclass(frozen=True, slots=True)
class GalleryStudy:
    path: Path
    title: str
    summary: str
    facts: tuple[str, ...]


def gallery_studies() -> tuple[GalleryStudy, ...]:
    """The bundled studies, smallest first."""
    import yaml

    found = []
    for path in BUNDLED_STUDIES.glob("*.yaml"):
        entries = yaml.load(path.read_bytes(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        variables, constraints = len(entries.get("variables", ())), len(entries.get("constraints", ()))
        if not variables:
            continue
        facts = [counted(variables, "variable")]
        if "include" in entries:  # Counting its constraints would mean loading the library.
            facts.append("Uses a library")
        elif constraints:
            facts.append(counted(constraints, "constraint"))
        summary = textwrap.shorten(entries.get("request", ""), _SUMMARY_LENGTH, placeholder="…")
        gallery_study = GalleryStudy(path, entries.get("title", path.stem), summary, tuple(facts))
        found.append((("simulators" in entries, variables, path.stem), gallery_study))
    return tuple(gallery_study for _, gallery_study in sorted(found, key=lambda pair: pair[0]))
