"""A simulator as it is on this computer now: its program, its files and their hashes. Nothing here runs it."""

from __future__ import annotations

import hashlib
import json
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from workbench.file_hashes import file_hash
from workbench.formulas.quantity import Unit
from workbench.locations import PLUGIN_GROUP
from workbench.simulators.processes import SECRET
from workbench.study.model import Simulator

_SOURCES = {
    "ngspice": "Get it with 'sudo apt install ngspice' (Debian, Ubuntu) or 'brew install ngspice' (macOS), "
    "or from ngspice.sourceforge.io (Windows)"
}


@dataclass(frozen=True, slots=True)
class InstalledTool:
    simulator: Simulator
    study: Path
    program: str
    """The program's path, the plug-in's entry point or the FMU runner, with any version."""
    program_hash: str
    files: Mapping[str, str]
    """Each file's name and SHA-256, which is empty if it cannot be read."""
    fault: str
    """Why it cannot start, and what to do about it."""

    @property
    def name(self) -> str:
        return self.simulator.name

    @property
    def parts(self) -> dict[str, str]:
        """A hash of each thing that decides its result, under the words that tell a user what has changed."""
        entry = self.simulator
        inputs = {name: unit.text for name, unit in entry.inputs.items()}
        outputs = {name: (output.unit.text, output.key, output.pattern) for name, output in entry.outputs.items()}
        return {
            "its command": digest([entry.command, entry.fmu, entry.plugin, entry.template, dict(entry.options)]),
            "its inputs or outputs": digest([inputs, outputs]),
            "its program": digest([self.program, self.program_hash]),
            **{f"the file {name}": sha256 for name, sha256 in self.files.items()},
        }

    @property
    def variables(self) -> list[str]:
        """The further environment variables that it asks for."""
        return self.simulator.options.get("environment", "").replace(",", " ").split()

    @property
    def description(self) -> tuple[tuple[str, str], ...]:
        """All that a person who trusts it must see. Characters that could hide something are written as escapes."""
        entry = self.simulator
        kind = "Command" if entry.command else "FMU" if entry.fmu else "Plug-in"
        lines = [
            (kind, shlex.join(entry.command) or entry.fmu or entry.plugin),
            ("Program", self.program or "not found"),
            *(
                ("Template" if name == entry.template else "File", f"{name}  ({sha256[:12] or 'missing'})")
                for name, sha256 in self.files.items()
            ),
            ("Inputs", ", ".join(_named(name, unit) for name, unit in entry.inputs.items())),
            ("Outputs", ", ".join(_named(name, output.unit) for name, output in entry.outputs.items())),
            *(("Option", f"{name}: {value}") for name, value in entry.options.items()),
            ("Time-out", f"{entry.timeout:g} s"),
        ]
        return tuple((label, visible(text)) for label, text in lines if text)


def identify(simulator: Simulator, study: Path, file_names: Iterable[str]) -> InstalledTool:
    folder = study.parent
    files = {name: file_hash(folder / name) for name in file_names}
    program, program_hash, fault = _program(simulator, folder)
    if missing := [name for name, sha256 in files.items() if not sha256]:
        fault = fault or f"the file {missing[0]} is missing or cannot be read"
    if secrets := list(filter(SECRET.search, re.split(r"[\s,]+", simulator.options.get("environment", "")))):
        fault = f"it asks for the environment variable {secrets[0]}, and no key or password is given to a tool"
    return InstalledTool(simulator, study, program, program_hash, files, fault)


def visible(text: str) -> str:
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _named(name: str, unit: Unit) -> str:
    return f"{name} [{unit.text}]" if unit.text else name


def _program(simulator: Simulator, folder: Path) -> tuple[str, str, str]:
    """What runs, its hash, and why it cannot."""
    if simulator.command:
        name = simulator.command[0]
        if found := shutil.which(folder / name) or (None if os.sep in name else shutil.which(name)):
            return str(Path(found).absolute()), file_hash(Path(found)), ""
        if file_hash(folder / name):
            return "", "", f"{name} is not executable. Make it so, or name its interpreter first"
        return "", "", f"{name} is not installed. {_SOURCES.get(Path(name).stem, 'Install it, and put it on the PATH')}"
    frozen = getattr(sys, "frozen", False)
    where = "The stand-alone build takes no packages: install the workbench with pip, then " * frozen
    if simulator.fmu:
        try:
            return f"fmpy {metadata.version('fmpy')}", "", ""
        except metadata.PackageNotFoundError:
            return "", "", f"an FMU needs fmpy. {where}{'run' if frozen else 'Run'} 'pip install fmpy'"
    entries = list(metadata.entry_points(group=PLUGIN_GROUP, name=simulator.plugin))
    if len(entries) != 1:
        remedy = "Uninstall all but one" if entries else f"{where}{'install' if frozen else 'Install'} its package"
        return "", "", f"{len(entries) or 'no'} packages provide the plug-in {simulator.plugin}. {remedy}"
    entry = entries[0]
    package = f" of {entry.dist.name} {entry.dist.version}" if entry.dist else ""
    return entry.value + package, _module_hash(entry.module), ""


def _module_hash(module: str) -> str:
    """The hash of the Python files of a module's top package, found without importing it."""
    from importlib.util import find_spec

    spec = find_spec(module.partition(".")[0])
    if spec is None:
        return ""
    files = [path for folder in spec.submodule_search_locations or () for path in sorted(Path(folder).rglob("*.py"))]
    return digest([file_hash(path) for path in files or [Path(spec.origin or "")]])
