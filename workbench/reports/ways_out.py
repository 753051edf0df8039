"""A menu as a table like the window's: who gives what, by how much, at what cost and with what consequence."""

from __future__ import annotations

from collections.abc import Iterator

from workbench.negotiation.menu import Concession, Menu, MenuOption
from workbench.negotiation.options import is_loose
from workbench.negotiation.wording import cost_words, design_words, moves_of, remarks_on, size_words
from workbench.reports.document import Block, ReportRow, Text, row, table
from workbench.study.model import Study
from workbench.workspace.review.effects import Effect

_COLUMNS = {"No.": 7, "Way out": 41, "Owner": 16, "From": 15, "Just enough": 15, "To": 15, "Size": 14, "Cost": 14}


def ways_out(study: Study, menu: Menu, effect: Effect | None = None) -> Iterator[Block]:
    """With the `effect` of a decision, the option that it took is marked."""
    yield Text(
        f"“To” is just enough plus a margin of {float(100 * menu.margin):g} %, and “Size” is the size of that change. "
        "Each design shown passed every blocking constraint with the change made.",
        "muted",
    )
    numbered = enumerate(menu.options, 1)
    yield table(_COLUMNS, (each for n, option in numbered for each in _rows(study, menu, option, n, effect)))
    remarks = menu.notes or (() if menu.complete else ("There may be other conflicts or ways out.",))
    if remarks:
        yield Text(study.labelled(" ".join(remarks)), "muted")


def are_alike(first: Menu, second: Menu) -> bool:
    """Whether they offer the same changes for the same conflicts, in whatever order."""

    def gist(menu: Menu) -> tuple[object, object]:
        conflicts = {frozenset(each.constraints) for each in menu.conflicts}
        return conflicts, {(each.title, each.concessions) for each in menu.options}

    return gist(first) == gist(second)


def _rows(study: Study, menu: Menu, option: MenuOption, number: int, effect: Effect | None) -> Iterator[ReportRow]:
    given, titles, owners = moves_of(study, option)
    fate = effect.fate(option) if effect and effect.chosen is option else ""
    note = [Text(fate, "strong", "info")]
    note += [Text(words, "muted", "warn" if ink == "warn" else None) for words, ink in remarks_on(study, menu, option)]
    if (reached := option.recommended) and reached.design:
        note.append(Text(f"Checked at {study.labelled(design_words(study, reached.design, 4))}.", "muted"))
    cost = cost_words(study, reached.cost) if reached and study.cost else ""
    for line, (title, owner) in enumerate(zip(titles, owners, strict=True)):
        yield row(
            Text("" if line else str(number), "muted"),
            Text(title, "strong"),
            owner,
            *(_numbers(study, given[line]) if given else [""] * 4),
            "" if line else cost,
            tone="info" if fate else None,
            note=() if titles[line + 1 :] else note,
            goes_on=bool(titles[line + 1 :]),
        )


def _numbers(study: Study, given: Concession) -> tuple[Text, ...]:
    values = (given.before, given.smallest, given.recommended)
    before, enough, after = ("" if value is None else given.show(value) for value in values)
    return Text(before), Text("≈ " * is_loose(given) + enough), Text(after, "strong"), Text(size_words(study, given))
