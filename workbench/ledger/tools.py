"""What identifies an outside tool. Nothing here runs it, since reading a study's status must run no code."""

from __future__ import annotations

import shutil
from pathlib import Path

from workbench.file_hashes import file_hash, hash_with_any_line_ends
from workbench.ledger.digests import digest
from workbench.ledger.items import Item
from workbench.locations import PLUGIN_GROUP
from workbench.study.model import Simulator, Study

MISSING = Item(digest(None), "missing")


def tool_file_names(study: Study, simulator: Simulator) -> tuple[str, ...]:
    """The files that a simulator declares, and any beside the study that its command names."""
    folder = _folder(study)
    named = [argument for argument in simulator.command if not Path(argument).is_absolute()]
    names = [simulator.template, simulator.fmu, *simulator.files, *(n for n in named if _is_file(folder / n))]
    return tuple(filter(None, names))


def named_files(study: Study, simulator: Simulator) -> tuple[str, ...]:
    """Those, and any file elsewhere that an argument names by its full path, such as a shared script."""
    elsewhere = [word for word in simulator.command[1:] if Path(word).is_absolute() and _is_file(Path(word))]
    return (*tool_file_names(study, simulator), *elsewhere)


def tool_files(study: Study, simulator: Simulator) -> dict[str, Item]:
    """The hash of each of `named_files` as it is now. One that cannot be read is `MISSING`."""
    return {f"file:{name}": _file_item(_folder(study) / name) for name in named_files(study, simulator)}


def tool_version(study: Study, simulator: Simulator) -> Item:
    """A command's version is the hash of its program; a plug-in's and the FMU runner's is that of their package."""
    from importlib import metadata

    if simulator.command:
        program = simulator.command[0]
        found = shutil.which(_folder(study) / program) or shutil.which(program)
        return _file_item(Path(found)) if found else MISSING
    if simulator.plugin:
        entries = metadata.entry_points(group=PLUGIN_GROUP, name=simulator.plugin)
        shown = ", ".join(f"{entry.value} {entry.dist.version if entry.dist else ''}" for entry in entries)
        return Item(digest(shown), shown) if shown else MISSING
    try:
        shown = f"fmpy {metadata.version('fmpy')}"
    except metadata.PackageNotFoundError:
        return MISSING
    return Item(digest(shown), shown)


class ToolHashes:
    """Where the hashes of simulators' files and programs come from. This one reads them on this computer."""

    def files(self, study: Study, simulator: Simulator) -> dict[str, Item]:
        """An item for each file that the simulator reads, under the key `file:NAME`."""
        return tool_files(study, simulator)

    def version(self, study: Study, simulator: Simulator) -> Item:
        """The item that changes when the simulator's program does, or `MISSING` if it is not installed."""
        return tool_version(study, simulator)


INSTALLED = ToolHashes()


def content_item(content: bytes) -> Item:
    """The SHA-256 of a file's bytes. In a text file, Windows line endings count as plain ones."""
    return _item(hash_with_any_line_ends(content))


def _folder(study: Study) -> Path:
    return study.path.parent if study.path else Path()


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # An argument can be too long to be a file's name.
        return False


def _file_item(path: Path) -> Item:
    return _item(file_hash(path, any_line_ends=True))


def _item(found: str) -> Item:
    return Item(found, f"#{found[:8]}") if found else MISSING
