"""A study's text, edited by saying what it should hold."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from workbench.editing.yaml_text import spelling
from workbench.editing.yaml_text.rereading import outline_again
from workbench.editing.yaml_text.splicing import rewritten, spliced, swapped
from workbench.editing.yaml_text.syntax import REPEATED, EditError, Value, YamlNode, outline

__all__ = ["Edit", "EditError", "KeyPath", "StudyText", "Value"]

KeyPath = Sequence[str | int]
# The first is tried first, and is many times quicker to test for.
_MAPPINGS = (dict, Mapping)

SECTION_ORDER = (
    *("format", "title", "version", "request", "include", "sets", "functions", "parameters", "tables", "catalogues"),
    *("variables", "simulators", "unknowns", "derived", "constraints", "unchecked", "cases", "objective", "cost"),
    *("tasks", "examples", "compiler", "workbook"),
)


class StudyText:
    """Immutable: each edit returns a new document, or this one if nothing changes."""

    def __init__(self, text: str, like: StudyText | None = None) -> None:
        """`like` is a document that differs little, which spares reading all of a long text again."""
        self.text: str = text.removeprefix("\ufeff")
        quick = outline_again(like.text, like._root, self.text) if like and like._root else None
        self._root: YamlNode | None = quick or outline(self.text)
        data = self._root.value if self._root else {}
        if not isinstance(data, Mapping):
            raise EditError("The file is not a study: it should hold sections such as variables and constraints.")
        self.data: Mapping[str, Value] = data

    def get(self, *path: str | int) -> Value | None:
        value: Value | None = self.data
        for step in path:
            value = _child(value, step)
        return value

    def set(self, path: KeyPath, value: Value) -> StudyText:
        """Set a value, making any missing parents. An index just past a list's end appends."""
        return self.holding(_changed(self.data, path, lambda _: value))

    def update(self, path: KeyPath, values: Mapping[str, Value]) -> StudyText:
        if path and (present := self.get(*path)) and not isinstance(present, Mapping):
            raise EditError(f"The file does not list {path[-1]} by name. Mend that in its text first.")
        return self.holding(_changed(self.data, path, lambda old: {**mapping_of(old), **values}))

    def remove(self, path: KeyPath) -> StudyText:
        return self if self.get(*path) is None else self.holding(_changed(self.data, path, lambda _: None))

    def rename(self, path: KeyPath, name: str) -> StudyText:
        """Change one key, and nothing that refers to it."""
        *parent, old = path
        if name != old and self.get(*parent, name) is not None:
            raise EditError(f"The name {name} is already in use.")
        return self.holding(_changed(self.data, parent, lambda value: with_key(mapping_of(value), str(old), name)))

    def swap(self, section: str, first: int, middle: int, end: int) -> StudyText:
        """Exchange a section's entries from `first` up to `middle` with those from there up to `end`."""
        order = list(mapping_of(self.get(section)))
        order[first:end] = order[middle:end] + order[first:middle]
        if self._root and (node := self._root.items[list(self.data).index(section)]).keys:
            with suppress(EditError):
                edited = StudyText(swapped(self.text, node, first, middle, end), self)
                if edited.data == self.data and list(mapping_of(edited.get(section))) == order:
                    return edited
        raise EditError("Those rows cannot be moved without altering something else. Move them in the file's text.")

    def holding(self, data: Value) -> StudyText:
        """The document that says `data`, and differs from this one as little as it can."""
        wanted = _in_section_order(self.data, mapping_of(_plain(data, self.data)))
        if wanted == self.data:
            return self
        with suppress(EditError):
            edited = StudyText(rewritten(self.text, self._root, wanted), self)
            if edited.data == wanted or _unmarked(edited.data) == _unmarked(wanted):
                return edited
        if self._root and (aliases := list(self._root.aliases())):
            # A change to an anchored value would also change its aliases, so they are written out first.
            copies = [(alias.start, alias.end, spelling.inline(alias.value, bracketed=True)) for alias in aliases]
            return StudyText(spliced(self.text, copies)).holding(wanted)
        raise EditError("That change cannot be written into this part of the file without altering something else.")


Edit = Callable[[StudyText], StudyText]


def mapping_of(value: Value | None) -> Mapping[str, Value]:
    return value if isinstance(value, _MAPPINGS) else {}


def list_of(value: Value | None) -> Sequence[Value]:
    """A list's items. A single value stands for a list of one."""
    if isinstance(value, str | Mapping):
        return [value] if value else []
    return value or []


def text_of(value: Value | None) -> str:
    """A scalar's text, without the line end that closes a block. Anything else is shown in brackets."""
    return "" if value is None else value.strip() if isinstance(value, str) else spelling.inline(value)


def with_key(mapping: Mapping[str, Value], old: str, new: str) -> dict[str, Value]:
    return {new if key == old else key: value for key, value in mapping.items()}


def _child(value: Value | None, step: str | int) -> Value | None:
    if isinstance(step, str):
        return mapping_of(value).get(step)
    items = list_of(value)
    return items[step] if 0 <= step < len(items) else None


def _changed(value: Value | None, path: KeyPath, change: Callable[[Value | None], Value | None]) -> Value:
    if not path:
        return change(value) or {}
    step, old = path[0], _child(value, path[0])
    new = _changed(old, path[1:], change) if path[1:] else change(old)
    if isinstance(step, int):
        items = list_of(value)
        return [*items[:step], *([] if new is None else [new]), *items[step + 1 :]]
    if new is None:
        return {key: item for key, item in mapping_of(value).items() if key != step}
    return {**mapping_of(value), step: new}


def _plain(value: Value, old: Value | None = None) -> Value:
    """In dicts and lists alone, as whatever is still the `old` value already is."""
    if value is old or isinstance(value, str):
        return value
    if isinstance(value, Mapping):
        before = mapping_of(old)
        return {key: item if item is (was := before.get(key)) else _plain(item, was) for key, item in value.items()}
    return [_plain(item) for item in value]


def _unmarked(value: Value) -> object:
    if isinstance(value, Mapping):
        return [(key.replace(REPEATED, ""), _unmarked(item)) for key, item in value.items()]
    return value


def _in_section_order(old: Mapping[str, Value], new: Mapping[str, Value]) -> dict[str, Value]:
    """Put each new section after the last one that usually comes before it. The author's own order stands."""
    added = [key for key in SECTION_ORDER if key in new and key not in old]
    order = [key for key in new if key not in added]
    for key in added:
        earlier = SECTION_ORDER[: SECTION_ORDER.index(key)]
        order.insert(max((order.index(other) + 1 for other in earlier if other in order), default=0), key)
    return {key: new[key] for key in order}
