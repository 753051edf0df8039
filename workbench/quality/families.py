"""Say a thing once for a family, however many of its members it is true of."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

from workbench.study.model import Study
from workbench.wording import some_names

_Item = TypeVar("_Item")
_NAMED = 4


def once_each(
    studies: Sequence[Study], items: Iterable[tuple[str, str, Hashable, _Item]]
) -> Iterator[tuple[str, str, _Item]]:
    """Merge the items of one key's members that say the same. Each comes with its section, name and what it says.

    Gives the name or key, words that say which members are meant (none if all are), and the first such item.
    """
    groups: dict[tuple[str, str, Hashable], tuple[list[str], _Item]] = {}
    sizes: dict[tuple[str, str], int] = {}
    for section, name, says, item in items:
        family = next(filter(None, (study.family_of(section, name) for study in studies)), None)
        key = family.members[name] if family else name
        if (section, key) not in sizes:
            sizes[section, key] = list(family.members.values()).count(key) if family else 1
        groups.setdefault((section, key, says), ([], item))[0].append(name)
    for (section, key, _), (names, item) in groups.items():
        if not names[1:]:
            yield names[0], "", item
        elif len(names) == sizes[section, key]:
            yield key, "", item
        else:
            yield key, f"For {some_names(names, _NAMED)}: ", item
