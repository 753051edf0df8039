"""The edits that end a doubt: its remedy, or marking it as meant."""

from __future__ import annotations

from collections.abc import Mapping

from workbench.editing.yaml_text.document import EditError, StudyText, Value, list_of, mapping_of
from workbench.study.doubts import Doubt, Remedy
from workbench.study.doubts.written import short_field
from workbench.study.section_names import SINGLE_ENTRIES

_CHANGED = "The study has changed since this doubt was raised. Save it, and look at the doubt again."


def remedied(document: StudyText, remedy: Remedy) -> StudyText:
    """Raises EditError if the text no longer says what the remedy replaces."""
    if any(document.get(*rewrite.path) != rewrite.old for rewrite in remedy.rewrites):
        raise EditError(_CHANGED)
    data: Value = document.data
    for rewrite in remedy.rewrites:
        data = _with(data, rewrite.path, rewrite.new)
    return document.holding(data)


def marked_as_meant(document: StudyText, doubt: Doubt) -> StudyText:
    """List the doubt's kind under `meant`, in each entry that it concerns."""
    if doubt.library:
        raise EditError(f"This is written in {doubt.library}. Open that file to mend it or to mark it as meant.")
    data: Value = document.data
    for section, key in doubt.entries or [(doubt.section, doubt.name)]:
        path = (section,) if section in SINGLE_ENTRIES else (section, key)
        if (entry := document.get(*path)) is None:
            raise EditError(_CHANGED)
        short = short_field(section, key, entry.keys() if isinstance(entry, Mapping) else None)
        fields = {short: entry} if short else mapping_of(entry)
        if doubt.kind not in (meant := list_of(fields.get("meant"))):
            data = _with(data, path, {**fields, "meant": [*meant, doubt.kind] if meant else doubt.kind})
    return document.holding(data)


def _with(value: Value, path: tuple[str | int, ...], new: Value) -> Value:
    """Many values change in one edit, since each edit reads the text again."""
    if not path:
        return new
    if isinstance(step := path[0], int):
        items = list_of(value)
        return [*items[:step], _with(items[step], path[1:], new), *items[step + 1 :]]
    fields = mapping_of(value)
    return {**fields, step: _with(fields[step], path[1:], new)}
