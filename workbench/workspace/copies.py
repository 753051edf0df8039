"""The user's own copies of the bundled studies, so that nothing is ever written among the product's files."""

from __future__ import annotations

from pathlib import Path

from workbench.files import write_atomically
from workbench.locations import BUNDLED_STUDIES, studies_folder
from workbench.study.reader import load


def is_bundled(path: Path) -> bool:
    return path.resolve().is_relative_to(BUNDLED_STUDIES.resolve())


def own_copy(bundled: Path) -> Path:
    """Copy a bundled study with its includes, its workbook and its tools' files. A file already there is kept."""
    root, bundled = BUNDLED_STUDIES.resolve(), bundled.resolve()
    target = studies_folder() / bundled.relative_to(root)
    study = load(bundled)
    names = [source.name for source in study.sources[1:]]
    names += [study.workbook["path"]] if study.workbook else []
    for tool in study.simulators.values():
        names += filter(None, (tool.template, tool.fmu, *tool.files, *tool.command))
    # The study goes last, so that a copy that is cut short is never opened without its includes.
    for original in (*((bundled.parent / name).resolve() for name in names), bundled):
        if original.is_relative_to(root) and original.is_file():
            own_file(original)
    return target


def own_file(bundled: Path) -> Path:
    """Copy one bundled file, unless the user has it already."""
    copy = studies_folder() / bundled.resolve().relative_to(BUNDLED_STUDIES.resolve())
    if not copy.exists():
        copy.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(copy, bundled.read_bytes())
    return copy
