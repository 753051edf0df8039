"""One run of a tool, in a scratch folder that holds the trusted files and nothing else."""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Mapping
from fractions import Fraction
from pathlib import Path

from workbench.file_hashes import file_hash
from workbench.files import decoded
from workbench.simulators.child import FAILURE, FLAG, RESULT
from workbench.simulators.errors import ToolFailed, Unavailable, Untrusted
from workbench.simulators.outputs import read_outputs
from workbench.simulators.processes import read_text, run_process
from workbench.simulators.tools import InstalledTool

_PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")


def launch(tool: InstalledTool, inputs: Mapping[str, str], cancelled: Callable[[], bool]) -> dict[str, Fraction]:
    """`inputs` are decimals in the units that the tool expects. Returns its checked outputs."""
    entry = tool.simulator
    given = "{" + ", ".join(f"{json.dumps(name)}: {number}" for name, number in inputs.items()) + "}\n"
    with tempfile.TemporaryDirectory(prefix="workbench-", ignore_cleanup_errors=True) as scratch:
        folder = _furnish(tool, Path(scratch), inputs)
        if entry.command:
            program = folder / entry.command[0] if entry.command[0] in tool.files else tool.program
            arguments = [str(program), *(_fill(word, inputs, "its command") for word in entry.command[1:])]
            result = entry.options.get("result", "")
        else:
            # In a frozen build, sys.executable is the workbench itself.
            arguments = [sys.executable, *([] if getattr(sys, "frozen", False) else ["-P", "-m", "workbench"]), FLAG]
            given, result = _request(tool, given), RESULT
        if result:
            # A result left beside the study by an earlier run must not be taken for this one's.
            (folder / result).unlink(missing_ok=True)
        printed = run_process(arguments, folder, given.encode(), entry.timeout, cancelled, tool.variables)
        try:
            if entry.fmu and (folder / FAILURE).is_file():
                raise ToolFailed(_written(folder, FAILURE).removesuffix("."))
            return read_outputs(entry.outputs, _written(folder, result) if result else printed.output)
        except ToolFailed as error:
            raise ToolFailed(f"{error}{printed.last_words if printed.errors.strip() else ''}") from None


def _furnish(tool: InstalledTool, scratch: Path, inputs: Mapping[str, str]) -> Path:
    """Copy the files, each to its own place relative to the working folder, which is returned."""
    home = tool.study.parent
    places = {name: Path(os.path.normpath(home / name)) for name in tool.files if not Path(name).is_absolute()}
    root = os.path.commonpath([home, *places.values()])
    folder = scratch / home.relative_to(root)
    folder.mkdir(parents=True, exist_ok=True)
    for name, place in places.items():
        copy = scratch / place.relative_to(root)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(home / name, copy)
        copy.chmod((home / name).stat().st_mode & 0o700 | 0o600)
        if file_hash(copy) != tool.files[name]:
            raise Untrusted(f"the file {name} changed after it was trusted")
    if name := tool.simulator.template:
        template = scratch / places[name].relative_to(root)
        written = decoded(template.read_bytes())
        if "\0" in written.text:
            raise Unavailable(f"its template {name} is not text")
        template.write_bytes(written.encode(_fill(written.text, inputs, name)))
    return folder


def _fill(text: str, inputs: Mapping[str, str], place: str) -> str:
    def number(found: re.Match[str]) -> str:
        if found[1] not in inputs:
            raise Unavailable(f"{place} has {found[0]}, and its inputs are {', '.join(inputs) or 'none'}")
        return inputs[found[1]]

    return _PLACEHOLDER.sub(number, text)


def _request(tool: InstalledTool, inputs: str) -> str:
    entry = tool.simulator
    return json.dumps(
        {
            "fmu": entry.fmu,
            "plugin": entry.plugin,
            "inputs": json.loads(inputs, parse_int=float),
            "units": {name: unit.text for name, unit in entry.inputs.items()},
            "outputs": [output.key or name for name, output in entry.outputs.items()],
            "options": dict(entry.options),
        }
    )


def _written(folder: Path, name: str) -> str:
    if not (folder / name).is_file():
        raise ToolFailed("it ended without a result" if name == RESULT else f"it did not write {name}")
    with (folder / name).open("rb") as stream:
        return read_text(stream)
