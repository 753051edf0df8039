"""A study's entries as their author wrote them, before values were converted and families written out."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from workbench.study.errors import StudyError
from workbench.study.model import SourceFile
from workbench.study.parsing.nodes import Items, Node, Pairs, TextNode, compose
from workbench.study.section_names import SINGLE_ENTRIES

Path = tuple[str | int, ...]

_SHORT = {
    "parameters": "value", "derived": "formula", "functions": "formula", "cost": "formula", "constraints": "assert",
    "unchecked": "text",
}  # fmt: skip
_FORMULAS = ("formula", "assert", "equation", "minimise", "maximise", "minimize", "maximize")
_UNITS = ("unit", "units", "input", "inputs", "output")
_VALUES = (
    *("value", "values", "range", "ranges", "choices", "start", "starts", "negotiable"),
    *("tolerance", "tolerances", "finest", "points", "rows", "columns", "items"),
)
_ROLES = dict.fromkeys(_FORMULAS, "formula") | dict.fromkeys(_UNITS, "unit") | dict.fromkeys(_VALUES, "value")


@dataclass(frozen=True, slots=True)
class Scalar:
    """One text in an entry. `path` leads to it from the top of the file, and `field` is the key that it is under."""

    path: Path
    role: str
    """`unit`, `value` or `formula`."""
    field: str
    text: str


@dataclass(frozen=True, slots=True)
class Written:
    """An entry as it stands in a file. `library` names that file if it is an included one."""

    section: str
    key: str
    node: Node
    library: str

    @property
    def path(self) -> Path:
        """The keys that lead to it from the top of its file."""
        return (self.section,) if self.section in SINGLE_ENTRIES else (self.section, self.key)

    def has(self, field: str) -> bool:
        """Whether the key is written in it, even with no value. A short form has no keys."""
        return isinstance(self.node, Pairs) and field in self.node.values

    def scalars(self) -> Iterator[Scalar]:
        """Each unit, value and formula in it."""
        node = self.node
        if short := short_field(self.section, self.key, node.values if isinstance(node, Pairs) else None):
            yield from _scalars(node, self.path, short) if short in _ROLES else ()
            return
        for field, value in node.values.items() if isinstance(node, Pairs) else ():
            if field == "outputs" and isinstance(value, Pairs):
                for name, output in value.values.items():
                    if isinstance(output, TextNode):
                        yield from _scalars(output, (*self.path, field, name), "unit")
                    elif isinstance(output, Pairs) and "unit" in output.values:
                        yield from _scalars(output.values["unit"], (*self.path, field, name, "unit"), "unit")
            # A simulator's inputs are checked against the names that they come from.
            elif field in _ROLES and self.section != "simulators":
                yield from _scalars(value, (*self.path, field), field)


def short_field(section: str, key: str, fields: Collection[str] | None) -> str:
    """The field that an entry stands for, if it is a lone value or one for each member. `fields` are its keys."""
    by_member = fields is not None and "[" in key and section != "unchecked" and _ROLES.keys().isdisjoint(fields)
    return _SHORT.get(section, "") if fields is None or by_member else ""


@lru_cache(maxsize=2)
def entries_of(sources: tuple[SourceFile, ...]) -> Mapping[tuple[str, str], Written]:
    """By section and key. A study keeps its sources through every change, so they are read once."""
    found = {}
    for index, source in enumerate(sources):
        try:
            root = compose(source.text, source.name, [])
        except StudyError:
            continue
        library = source.name if index else ""
        for section, listing in root.values.items() if isinstance(root, Pairs) else ():
            if section in SINGLE_ENTRIES:
                found[section, section] = Written(section, section, listing, library)
            elif isinstance(listing, Pairs) and section not in ("workbook", "compiler"):
                found.update({(section, k): Written(section, k, node, library) for k, node in listing.values.items()})
    return found


def _scalars(node: Node, path: Path, field: str) -> Iterator[Scalar]:
    if isinstance(node, TextNode):
        yield Scalar(path, _ROLES[field], field, node.text)
    else:
        for step, child in enumerate(node.items) if isinstance(node, Items) else node.values.items():
            yield from _scalars(child, (*path, step), field)
