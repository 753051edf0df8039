"""Sets: what a family repeats over."""

from __future__ import annotations

import re
from collections.abc import Sequence

from workbench.formulas.errors import FormulaError, quoted
from workbench.formulas.full_width import plain_width
from workbench.formulas.parser import is_name
from workbench.formulas.templates import MAX_MEMBERS, Member
from workbench.study.model import IndexSet
from workbench.study.parsing.fields import Fields
from workbench.study.parsing.nodes import TextNode

MAX_IN_ALL_SETS = 100_000

_WHOLE = re.compile(r"([-+]?[0-9]{1,9})(?:\s*\.\.\s*([-+]?[0-9]{1,9}))?")
_FORMS = "List its members, as in [supply, drain], or give a range, as in 1..5."


def read_set(entry: Fields, sizes: list[int]) -> IndexSet:
    """`sizes` are those of the sets read so far, and gains this one's."""
    entry.expect("members", "text", short="members")
    if not is_name(entry.name):
        raise entry.error("A name is made of letters, digits and _, and does not start with a digit.")
    nodes = entry.items("members")
    if not nodes or (isinstance(entry.values["members"], TextNode) and ".." not in entry.text("members")):
        raise entry.error(_FORMS, "members")
    if sum(sizes) > MAX_IN_ALL_SETS:
        raise entry.error(f"The sets before it are past the limit of {MAX_IN_ALL_SETS} members in all.")
    members: dict[Member, None] = {}
    sizes.append(0)
    for node in nodes:
        for member in entry.parsed(node, "members", _members):
            if member in members:
                raise entry.error(f"{member} is listed twice.", "members", line=node.line)
            members[member] = None
        sizes[-1] = len(members)
        if len(members) > MAX_MEMBERS:
            raise entry.error(f"The set is past the limit of {MAX_MEMBERS} members.", "members")
    return IndexSet(name=entry.name, text=entry.text("text"), place=entry.place, members=tuple(members))


def _members(text: str) -> Sequence[Member]:
    if found := _WHOLE.fullmatch(plain_width(text)):
        low, high = int(found[1]), int(found[2] or found[1])
        if low > high:
            raise FormulaError(f"The range runs backwards: {low} is above {high}.")
        return range(low, min(high, low + MAX_MEMBERS) + 1)
    if ".." in text:
        raise FormulaError("A range runs between two whole numbers, as in 1..5.")
    if not is_name(text):
        raise FormulaError(
            f"{quoted(text)} cannot be a member. Use a whole number, or a name of letters, digits and _."
        )
    return [text]
