"""Keys with brackets: `loss[r in run]` for a family, `area(d)` for a function, and `loss[supply]` for a member."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from workbench.formulas import tree
from workbench.formulas.errors import FormulaError, quoted
from workbench.formulas.parser import IDENTIFIER, is_name, parse_clauses
from workbench.formulas.templates import (
    MAX_MEMBERS,
    Bindings,
    Clause,
    IndexRange,
    Listed,
    Member,
    StudyDefinitions,
    member_name,
)
from workbench.formulas.writing_out.indices import IndexFrame, Indices
from workbench.study.model import Study
from workbench.study.scope import definitions_of

_FAMILY = re.compile(rf"({IDENTIFIER})\s*\[(.*)\]", re.DOTALL)
_FUNCTION = re.compile(rf"({IDENTIFIER})\s*\((.*)\)", re.DOTALL)


class Key(NamedTuple):
    """An entry's key, as its bare name and what follows in brackets."""

    name: str
    indices: str
    """What the brackets hold, as written. Empty if there are none."""


class Instance(NamedTuple):
    """One member of a family: its full name, the value of each index, and those of the indices that have names."""

    name: str
    members: tuple[Member, ...]
    bindings: Bindings


def split_key(key: str) -> Key:
    """`loss[r in run]` is Key("loss", "r in run"), and a plain name is Key(name, "")."""
    found = _FAMILY.fullmatch(key.strip()) if "[" in key else None
    return Key(found[1], found[2].replace("][", ",").strip()) if found and found[2].strip() else Key(key, "")


def split_signature(key: str) -> tuple[str, tuple[str, ...]]:
    """`area(d)` is ("area", ("d",)). Raises FormulaError."""
    if not (found := _FUNCTION.fullmatch(key.strip())):
        raise FormulaError("Write its name and arguments, as in area(d). Inside { }, quote a key that holds a comma.")
    arguments = tuple(word.strip() for word in found[2].split(",")) if found[2].strip() else ()
    for place, word in enumerate(arguments):
        if not is_name(word):
            raise FormulaError(f"{quoted(word)} cannot be an argument. Use letters, digits and _.")
        if word in arguments[:place]:
            raise FormulaError(f"Two arguments are named {word}.")
    return found[1], arguments


def instances(key: Key, definitions: StudyDefinitions, outer: Bindings, taken: Collection[str] = ()) -> list[Instance]:
    """The members that a key stands for. A set's name is its own index, unless it is `taken`. Raises FormulaError."""
    clauses, public = [], dict.fromkeys(outer)
    written = parse_clauses(key.indices)
    for place, clause in enumerate(written):
        index, domain = clause.index, clause.domain
        if index and any(index == other.index for other in written[:place]):
            raise FormulaError(f"Two indices are named {index}.")
        if not index and isinstance(domain, tree.Name) and _is_set(domain.id, definitions, outer):
            if (
                domain.id not in taken
                and sum(each.domain == domain or each.index == domain.id for each in written) == 1
            ):
                index = domain.id
        elif not index and not isinstance(domain, IndexRange | Listed):
            domain = Listed((domain,))
        if index:
            public[index] = None
        clauses.append(Clause(index or str(place), domain, clause.condition))
    found = []
    for frame in Indices(definitions).frames(clauses, IndexFrame(outer)):
        bound: Mapping[str, Member] = frame.bound  # type: ignore[assignment]
        members = tuple([bound[clause.index] for clause in clauses])
        found.append(Instance(member_name(key.name, members), members, {name: bound[name] for name in public}))
        if len(found) > MAX_MEMBERS:
            raise FormulaError(f"The family is past the limit of {MAX_MEMBERS} members.")
    return found


def named(
    text: str, families: Mapping[str, Iterable[str]], definitions: StudyDefinitions, outer: Bindings
) -> list[str]:
    """The members that a reference stands for: `loss`, `loss[r]`, `x[2..4]` or `speed@cold`. Else the text itself."""
    reference, at, case = text.partition("@")
    key = split_key(reference.strip())
    if key.name not in families:
        return [text]
    names = [each.name for each in instances(key, definitions, outer)] if key.indices else families[key.name]
    return [name + at + case for name in names]


def names_meant(study: Study, text: str, *sections: str) -> tuple[str, ...]:
    """What a person means by a name in these sections: that entry, or a family's members, as for `length`.

    Text that names nothing is given back, for the caller to refuse.
    """
    if not study.families or any(text in getattr(study, section) for section in sections):
        return (text,)
    families: dict[str, list[str]] = {}
    for (section, name), family in study.families.items():
        if section in sections:
            families.setdefault(name, []).extend(_present(family.members, getattr(study, section)))
    try:
        return tuple(named(text, families, definitions_of(study), {})) or (text,)
    except FormulaError:
        return (text,)


def _present(names: Collection[str], entries: Collection[str]) -> Iterator[str]:
    return (name for name in names if name in entries)


def _is_set(name: str, definitions: StudyDefinitions, outer: Bindings) -> bool:
    """A name that is no index and no member can only be meant as a set."""
    return name not in outer and (name in definitions.sets or name not in definitions.labels)
