"""Which names fold under one row: the members of a family, and a setting's values in its cases."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence

from workbench.formulas.decimals import show
from workbench.gui.design.statuses import value_text
from workbench.study.model import Study
from workbench.workspace.snapshot import Snapshot

_LISTED = 3


class Folding:
    """Names as a forest. A family's row is named `loss[…]`, and a setting's row is its nominal variable."""

    def __init__(self, study: Study, sections: Sequence[str], names: Iterable[str]) -> None:
        listed = dict.fromkeys(names)
        self.families: dict[str, list[str]] = {}
        """The members under each family's row."""
        self.parents: dict[str, str] = {}
        for name in listed if study.families or study.settings else ():
            variable = study.variables.get(name) if "variables" in sections else None
            if variable and variable.setting in listed:
                self.parents[name] = variable.setting
            elif family := next(filter(None, (study.family_of(section, name) for section in sections)), None):
                self.families.setdefault(f"{family.name}[…]", []).append(name)
        self.families = {row: members for row, members in self.families.items() if members[1:]}
        self.children: dict[str, list[str]] = dict(self.families)
        for name, setting in self.parents.items():
            self.children.setdefault(setting, []).append(name)
        self.parents.update((name, row) for row, members in self.families.items() for name in members)
        self.top = tuple(dict.fromkeys((name, *self.above(name))[-1] for name in listed) if self.parents else listed)

    def above(self, name: str) -> tuple[str, ...]:
        """The rows that hold a name, from the innermost."""
        return (parent, *self.above(parent)) if (parent := self.parents.get(name)) else ()

    def within(self, row: str) -> list[str]:
        """The names that a row stands for when it is folded."""
        inner = [name for child in self.children.get(row, ()) for name in self.within(child)]
        return inner if row in self.families else [row, *inner]

    def rows(self, unfolded: Collection[str]) -> tuple[str, ...]:
        def shown(names: Sequence[str]) -> Iterator[str]:
            for name in names:
                yield name
                if name in unfolded:
                    yield from shown(self.children.get(name, ()))

        return tuple(shown(self.top))


def values_text(snapshot: Snapshot, names: Sequence[str]) -> str:
    """Several names' values in few words: a short list, or the least to the greatest."""
    study, run = snapshot.study, snapshot.run
    unit = study.unit_of(names[0])
    numbers = [
        study.parameters[name].value if name in study.parameters else run.design.get(name, run.outputs.get(name))
        for name in names
    ]
    if any(name in study.variables and study.variables[name].labels for name in names):
        words = [value_text(snapshot, name) for name in names]
        kinds = list(dict.fromkeys(words))
        return ", ".join(words if kinds[1:] and len(words) <= _LISTED else kinds[: 2 * _LISTED])
    if None in numbers:
        return "undefined" if any(run.outputs.get(name, 0) is None for name in names) else "–"
    if any(study.unit_of(name) != unit for name in names):
        return f"{len(names):,} values"
    known = [number for number in numbers if number is not None]
    low, high = show(min(known)), show(max(known), unit)
    return high if low == show(max(known)) else f"{low} to {high}"
