"""Gather the entries of a study's file and of the libraries that it includes."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from workbench.formats import check_format, reading
from workbench.formulas.errors import quoted
from workbench.study.errors import Fault, refusal
from workbench.study.model import SourceFile
from workbench.study.parsing.fields import Fields, collecting
from workbench.study.parsing.nodes import Node, Pairs, TextNode, compose

FORMAT = 1
MAX_ENTRIES = 50_000
MAX_FILES = 100

NOUNS = {
    "sets": "set",
    "functions": "function",
    "parameters": "parameter",
    "variables": "variable",
    "unknowns": "unknown",
    "derived": "derived value",
    "constraints": "constraint",
    "unchecked": "unchecked requirement",
    "tables": "table",
    "catalogues": "catalogue",
    "cases": "case",
    "examples": "example",
    "tasks": "task",
    "simulators": "simulator",
}
_HEADER = ("format", "title", "request", "version", "include")
_STUDY_ONLY = ("tasks", "simulators", "objective", "cost", "compiler", "workbook")
KEYS = tuple(dict.fromkeys((*_HEADER, *NOUNS, *_STUDY_ONLY)))


@dataclass
class StudyFiles:
    """`fetch` gives an included file's text by its path from the study's folder, or raises StudyError."""

    folder: Path
    fetch: Callable[[str], str]
    faults: list[Fault]
    sources: list[SourceFile] = field(default_factory=list)
    entries: dict[str, dict[str, Fields]] = field(default_factory=lambda: {section: {} for section in NOUNS})
    _versions: dict[str, str] = field(default_factory=dict)

    def read(self, source: SourceFile, including: tuple[str, ...] = ()) -> Fields:
        """Add a file's entries after those of its includes, and return its top level."""
        self.sources.append(source)
        file = str(self.folder / source.name)
        root = compose(source.text, file, self.faults)
        if not isinstance(root, Pairs):
            raise refusal(
                "", "This is not a study. A study starts with 'format: 1' and lists its constraints.", file, 1
            )
        top = Fields(file, 1, "", "", "", root, root.values)
        _require_format(top, self.faults)
        with collecting(self.faults):
            top.expect(*KEYS)
        with collecting(self.faults):
            self._versions[source.name] = top.text("version")
            if including and (key := next((key for key in _STUDY_ONLY if top.has(key)), "")):
                raise top.error(f"An included file cannot have '{key}'. Move it to the study.", key)
        for node in top.items("include"):
            with collecting(self.faults):
                entry = Fields(
                    file, node.line, "include", node.text if isinstance(node, TextNode) else "", "include", node
                )
                self._include(entry.expect("file", "version", short="file"), (*including, source.name))
        for section in NOUNS:
            with collecting(self.faults):
                self._add(top, section)
        return top

    def _include(self, entry: Fields, including: tuple[str, ...]) -> None:
        entry.name = entry.read("file", str)
        name = posixpath.normpath(posixpath.join(posixpath.dirname(including[-1]), entry.name.replace("\\", "/")))
        # An absolute path may name a network share, and opening a study contacts nothing.
        if name.startswith("/") or ":" in name or not name.lower().endswith((".yaml", ".yml")):
            raise entry.error(f"{quoted(name)} must be a .yaml file, given by its path from this file.", "file")
        if name in including:
            raise entry.error(f"The files include each other: {' → '.join((*including, name))}.", "file")
        if not any(source.name == name for source in self.sources):
            if len(self.sources) >= MAX_FILES:
                raise entry.error(f"A study can include at most {MAX_FILES} files.", "file")
            fetched: list[Fault] = []
            with collecting(fetched):
                text = self.fetch(name)
            if fetched:
                raise entry.error(f"{name}: {fetched[0].cause}", "file")
            self.read(SourceFile(name, text), including)
        wanted, found = entry.text("version"), self._versions.get(name, "")
        if wanted and wanted != found:
            cause = (
                f"Version {wanted} of {name} is asked for, but the file has {f'version {found}' if found else 'none'}."
            )
            raise entry.error(cause, "version")

    def _add(self, top: Fields, section: str) -> None:
        entries, nodes = self.entries[section], top.pairs(section)
        if len(entries) + len(nodes) > MAX_ENTRIES:
            raise top.error(f"'{section}' has more than {MAX_ENTRIES} entries.", section)
        listing = top.values.get(section)
        for name, node in nodes.items():
            line = listing.lines[name] if isinstance(listing, Pairs) else node.line
            entry = Fields(top.file, line, section, name, described(section, name, node), node, remarked=True)
            if name in entries:
                first = entries[name]
                self.faults += entry.error(f"It is already defined in {first.file}, line {first.line}.").faults
            elif not name.strip():
                self.faults += entry.error("It needs a name.").faults
            else:
                entries[name] = entry


def described(section: str, name: str, node: Node) -> str:
    """An entry as a fault names it, with the workbook cell that it came from."""
    cell = node.values.get("cell") if isinstance(node, Pairs) else None
    return f"{NOUNS[section]} {quoted(name)}" + (f" ({cell.text})" if isinstance(cell, TextNode) else "")


def _require_format(top: Fields, faults: list[Fault]) -> None:
    written = top.text("format")
    if not written:
        faults += top.error(f"'format' is missing. Start the file with 'format: {FORMAT}'.", "format").faults
        return
    number = re.fullmatch(r"([1-9][0-9]{0,8})(?:\.0)?", written)
    with reading("The study", lambda cause: top.error(cause, "format")):
        check_format({"format": number and int(number[1])}, FORMAT)
