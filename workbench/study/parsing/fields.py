"""Typed reading of one entry's fields, with faults that name their place."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TypeVar

from workbench.formulas.dimensions import FaultyName
from workbench.formulas.errors import FormulaError, UndefinedName, quoted, suggestion
from workbench.formulas.templates import Member
from workbench.formulas.tree import Span
from workbench.study.errors import Fault, StudyError
from workbench.study.model import Place, Remarks
from workbench.study.parsing.nodes import Items, Node, Pairs, TextNode

_Value = TypeVar("_Value")
_REMARKS = ("label", "symbol", "cell", "doubt", "meant")


@dataclass(slots=True)
class Fields:
    """One entry of a file. Reading a faulty field raises StudyError."""

    file: str
    line: int
    section: str
    name: str
    entry: str
    node: Node
    values: dict[str, Node] = field(default_factory=dict)
    remarked: bool = False
    """It is an entry of a section, and so may have the keys of `Remarks`."""
    key: str = ""
    """Of a family's member: the key that was written."""
    bindings: Mapping[str, Member] = field(default_factory=dict)
    count: int = 1
    """How many members its key has."""

    @property
    def place(self) -> Place:
        """The file and line of the entry's key. A family's members share theirs."""
        return Place(self.file, self.line)

    def expect(self, *keys: str, short: str = "") -> Fields:
        """Admit only these keys. An entry that is not a mapping is the short form: the value of `short`."""
        if isinstance(self.node, Pairs):
            self.values = self.node.values
            keys = (*keys, *_REMARKS) if self.remarked else keys
            if faults := [self._unknown_key(key, keys, self.node.lines[key]) for key in self.values if key not in keys]:
                raise StudyError(faults)
        elif short:
            self.values = {short: self.node}
        elif not _is_blank(self.node):
            raise self.error(f"Expected keys such as {', '.join(keys[:3])}.")
        return self

    @property
    def has_remarks(self) -> bool:
        """Whether any key of `Remarks` is written. It is known only after `expect`."""
        return not self.values.keys().isdisjoint(_REMARKS)

    def remarks(self) -> Remarks:
        """Its label, cell and the like. Those that are not written are empty."""
        return Remarks(
            self.text("label"), self.text("cell"), self.text("doubt"), self.each("meant", str), self.text("symbol")
        )

    def flag(self, key: str) -> bool:
        """True for `true` or `yes`, in any case. False for `false`, `no` or nothing. Any other word is a fault."""
        return self.one_of(key, ("true", "false", "yes", "no"), "false") in ("true", "yes")

    def has(self, key: str) -> bool:
        """Whether the key is written with a value. A blank one counts as missing, but an empty list does not."""
        return key in self.values and not _is_blank(self.values[key])

    def text(self, key: str) -> str:
        """A single value without the space around it. Empty if it is missing."""
        return self._text(self.values[key], key).strip() if key in self.values else ""

    def read(self, key: str, parse: Callable[[str], _Value]) -> _Value:
        """A field that must be there."""
        if not self.has(key):
            raise self.error(f"'{key}' is missing.", key)
        return self.parsed(self.values[key], key, parse)

    def optional(self, key: str, parse: Callable[[str], _Value]) -> _Value | None:
        """As `read`, but None if the field is missing or blank."""
        return self.parsed(self.values[key], key, parse) if self.has(key) else None

    def one_of(self, key: str, words: tuple[_Value, ...], default: _Value) -> _Value:
        """One of some lower-case words, written in any case. The default stands only for a missing or blank field."""
        if key not in self.values:
            return default
        word = self.text(key).lower()
        for candidate in words:
            if candidate == word:
                return candidate
        if word:
            raise self.error(f"'{key}' must be one of {', '.join(map(str, words))}, not {quoted(word)}.", key)
        return default

    def items(self, key: str) -> list[Node]:
        """A list, or a single value standing for a list of one."""
        if not self.has(key):
            return []
        node = self.values[key]
        return node.items if isinstance(node, Items) else [node]

    def each(self, key: str, parse: Callable[[str], _Value]) -> tuple[_Value, ...]:
        """Each of `items`, parsed, in the order written."""
        return tuple([self.parsed(node, key, parse) for node in self.items(key)]) if key in self.values else ()

    def names(self, key: str, known: Collection[str], noun: str) -> tuple[str, ...]:
        """A list of names that must be known, without repeats. `noun` is as in "a case"."""
        if key not in self.values:
            return ()
        return tuple(dict.fromkeys(self.each(key, lambda name: require_known(name, known, noun))))

    def pairs(self, key: str) -> dict[str, Node]:
        """A mapping's values by name, in the order written. Empty if the field is missing."""
        if not self.has(key):
            return {}
        if not isinstance(node := self.values[key], Pairs):
            raise self.error(f"'{key}' must list names with their values, as in {{name: value}}.", key)
        return node.values

    def inner(self, node: Node) -> Fields:
        """A mapping within this entry, to be read in the same way. Its faults still name this entry."""
        return Fields(self.file, node.line, self.section, self.name, self.entry, node, key=self.key)

    def parsed(self, node: Node, key: str, parse: Callable[[str], _Value]) -> _Value:
        """Parse a single value. A FormulaError from `parse` becomes a StudyError with this line and key."""
        try:
            return parse(self._text(node, key).strip())
        except FormulaError as error:
            (fault,) = self.error(error.message, key, error.span if any(error.span) else None, node.line).faults
            raise StudyError([replace(fault, incomplete=isinstance(error, UndefinedName))]) from None

    def error(self, cause: str, key: str = "", span: Span | None = None, line: int = 0) -> StudyError:
        """The error, for the caller to raise. Its line is the one given, or else the key's, or else the entry's."""
        line = line or (self.values[key].line if key in self.values else self.line)
        name, member = (self.key, self.name) if self.key else (self.name, "")
        return StudyError([Fault(self.file, line, self.entry, cause, self.section, name, key, span, member=member)])

    def _text(self, node: Node, key: str) -> str:
        if not isinstance(node, TextNode):
            raise self.error(f"'{key}' must be a single value. Put it in quotes if it holds [ ] {{ }} or a colon.", key)
        return node.text

    def _unknown_key(self, key: str, keys: tuple[str, ...], line: int) -> Fault:
        hint = suggestion(key, keys) or f" The keys are {', '.join(keys)}."
        if _is_blank(self.values[key]) and not suggestion(key, keys):
            hint = " Inside { }, a comma ends a value: write decimals with a point, and quote text with commas."
        return self.error(f"Unknown key {quoted(key)}.{hint}", key, line=line).faults[0]


def require_known(name: str, known: Collection[str], noun: str) -> str:
    """The name, if it is known. Otherwise raises FormulaError, with the nearest that is."""
    if name not in known:
        raise FormulaError(f"{quoted(name)} is not {noun}.{suggestion(name, known)}")
    return name


@contextmanager
def collecting(faults: list[Fault]) -> Iterator[None]:
    """Note an entry's faults and go on to the next, so that all are reported together."""
    try:
        yield
    except StudyError as error:
        faults.extend(error.faults)
    except FaultyName:
        pass


def _is_blank(node: Node) -> bool:
    return isinstance(node, TextNode) and not node.text.strip()
