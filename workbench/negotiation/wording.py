"""An option's parts in words, the same on the command line, in the window and in reports."""

from __future__ import annotations

from collections.abc import Sequence

from workbench.formulas.decimals import show, show_exact
from workbench.formulas.tree import names_in
from workbench.negotiation.gaps import DIGITS, is_closed_by, proved_to, share_of_change
from workbench.negotiation.menu import Concession, Explanation, Gap, Menu, MenuOption
from workbench.negotiation.options import is_loose, share_moved, touches
from workbench.solver.conflicts.minimal import Conflict
from workbench.study.changes import Term, describe_term, term_unit
from workbench.study.model import Design, Study
from workbench.study.values import show_value
from workbench.wording import VERDICTS, capitalised, counted, listed, noun_for, share_words, some_names


def change_words(given: Concession) -> str:
    """Such as `2 m/s² → 3.78 m/s² (3.6 m/s² is just enough)`. Empty for a term that has no value."""
    if given.before is None or given.smallest is None or given.recommended is None:
        return ""
    words = f"{given.show(given.before)} → {given.show(given.recommended)}"
    return words if given.recommended == given.smallest else f"{words} ({given.show(given.smallest)} is just enough)"


def size_words(study: Study, given: Concession) -> str:
    """The size of the change that accepting the option applies: a share, or an amount where a share means nothing."""
    if given.before is None or given.recommended is None:
        return ""
    change, unit = given.recommended - given.before, term_unit(study, given.term)
    share = None if unit.offset else share_moved(study, given, given.recommended)
    return f"{'−' if change < 0 else '+'}{show(abs(change), unit.difference)}" if share is None else share_words(share)


def term_words(study: Study, term: Term) -> str:
    """Such as `Max residence time` or `The limit of Speed`."""
    if (words := describe_term(study, term)) == term.target:
        return study.label(words, "constraints" * (term.kind == "waive"))
    return capitalised(study.labelled(words, "constraints" * (term.kind == "limit")))


def title_of(study: Study, option: MenuOption) -> str:
    return study.labelled(option.title, "constraints" * (option.kind == "waive"))


def moves_of(study: Study, option: MenuOption) -> tuple[list[Concession], list[str], list[str]]:
    """An option's lines in a table: its terms if they all have numbers, and a title and an owner for each line."""
    valued = all(each.before is not None and each.smallest is not None for each in option.concessions)
    given = list(option.concessions) if valued else []
    if given[1:]:
        titles = [study.labelled(_move(each, first=not n)) for n, each in enumerate(given)]
        return given, titles, [each.owner for each in given]
    owners = dict.fromkeys(each.owner for each in option.concessions if each.owner)
    return given, [title_of(study, option)], [listed(owners, 2)]


def _move(given: Concession, first: bool) -> str:
    assert given.before is not None and given.smallest is not None
    verb = "tighten" if given.term.kind == "tolerance" else "raise" if given.smallest > given.before else "lower"
    return f"{verb.capitalize() if first else 'and ' + verb} {given.label}"


def remarks_on(study: Study, menu: Menu, option: MenuOption) -> list[tuple[str, str]]:
    """What stands under an option's lines, in parts, each with its ink: `warn`, `text` or `muted`."""
    parts = [(f"{clears_words(menu, option)}.", "warn")] if option.concessions and not option.resolves else []
    if loose := any(map(is_loose, option.concessions)):
        parts.append(("Not pinned down: less may do.", "warn"))
    if any(each.smallest is None for each in option.concessions):
        valued = ((each, to) for each in option.concessions if (to := each.recommended) is not None)
        parts += [(study.labelled(f"{each.label} goes to {each.show(to)}."), "text") for each, to in valued]
    own_words = option.kind == "waive"
    consequences = dict.fromkeys(
        study.labelled(c.consequence) if own_words else c.consequence for c in option.concessions
    )
    words = " ".join(filter(None, ["" if loose else study.labelled(option.note), *consequences]))
    return parts + [(" ".join(words.split()), "muted")] * bool(words)


def leading_option(study: Study, menu: Menu) -> MenuOption | None:
    """The way out to name first: the one that moves the limit on which the gap is measured, if that is enough."""
    changing = [each for each in menu.options if each.resolves and each.kind not in ("waive", "freedom")]
    measured = {name for each in menu.explanations if each.gap for name in each.gap.first.constraints}
    limits = {name for each in measured for name in names_in(study.constraints[each].expression)}

    def remoteness(option: MenuOption) -> tuple[bool, bool]:
        term = option.concessions[0].term
        moves_it = term.target in (measured if term.kind == "limit" else limits) and not option.concessions[1:]
        return option.kind != "setting", not moves_it

    return min(changing, key=remoteness, default=None)


def leading_conflict(study: Study, menu: Menu) -> int:
    """The position of the conflict to show first: that whose gap the headline gives, or else the widest."""
    option = leading_option(study, menu)
    given = option.concessions[0] if option and not option.concessions[1:] else None

    def claim(each: Explanation) -> tuple[bool, bool, float]:
        if each.gap is None:
            return False, False, 0.0
        moved = given is not None and touches(study, given.term, Conflict(each.gap.first.constraints))
        return closes_all(study, menu, each.gap), moved, each.gap.share

    claims = list(map(claim, menu.explanations))
    return claims.index(max(claims)) if claims else 0


def closes_all(study: Study, menu: Menu, gap: Gap) -> bool:
    """Whether this gap is the change that the headline asks for."""
    option = leading_option(study, menu)
    return option is not None and not option.concessions[1:] and is_closed_by(study, gap, option.concessions[0])


def what_it_takes(study: Study, menu: Menu | None) -> str:
    """The verdict on a paradox, such as `No design exists until budget rises by 3260 EUR, or something else gives`.

    The amount is that of the gap which is shown beside it, or else the headline names that gap as well.
    """
    if menu is None or (option := leading_option(study, menu)) is None:
        return VERDICTS["paradox"]
    gap = menu.explanations[leading_conflict(study, menu)].gap if menu.explanations else None
    same = gap is not None and closes_all(study, menu, gap)

    def move(given: Concession) -> str:
        if given.before is None or given.smallest is None:
            return f"{given.label} may vary by case"
        change, unit = given.smallest - given.before, term_unit(study, given.term).difference
        amount = show_exact(proved_to(abs(change), DIGITS, is_ceiling=True), unit)
        if is_loose(given):
            amount = f"up to {amount}"
        elif gap and same and (share := share_of_change(study, gap, given)) and share < 1:
            amount = f"at least {show_exact(proved_to(share * abs(change), DIGITS, is_ceiling=False), unit)}"
        elif not (same or option.concessions[1:]) and given.short != given.smallest:
            amount = f"about {amount}"
        return f"{given.label} {'rises' if change > 0 else 'falls'} by {amount}"

    # With several conflicts, closing one gap would not do.
    named = gap and not same and not menu.explanations[1:] and gap.size.startswith("a gap")
    otherwise = f"closes {gap.size}" if gap and named else "gives"
    return f"{VERDICTS['paradox']} until {listed(map(move, option.concessions), 3)}, or something else {otherwise}"


def gap_words(study: Study, explanation: Explanation) -> str:
    """Such as `Speed must be below 55 km/h, but at least 84 km/h: a gap of 29 km/h.` Empty if none was measured."""
    if (gap := explanation.gap) is None:
        return ""
    return study.labelled(f"{gap.subject} must be {gap.first.words}, but {gap.second.words}: {gap.size}.")


def owner_of(study: Study, constraint: str) -> str:
    """Its own owner or else whoever owns the negotiable limits that it names."""
    entry = study.constraints[constraint]
    limits = (study.parameters.get(name) for name in names_in(entry.expression))
    return entry.owner or listed(
        dict.fromkeys(each.owner for each in limits if each and each.negotiable and each.owner)
    )


def conflict_words(study: Study, conflicts: Sequence[tuple[str, ...]]) -> str:
    """What conflicts and who owns it, with labels."""

    def owned(name: str) -> str:
        owner = owner_of(study, name)
        return study.label(name, "constraints") + (f" ({owner})" if owner else "")

    names = list(dict.fromkeys(name for conflict in conflicts for name in conflict))
    if conflicts[1:]:
        return f"{counted(len(conflicts), 'conflict')} among {listed(map(owned, names), 6)}."
    if names[2:]:
        return f"{listed(map(owned, names), 6)} cannot all hold."
    return " conflicts with ".join(map(owned, names)) + ("." if names[1:] else " cannot be met.")


def design_words(study: Study, design: Design, most: int = 6) -> str:
    """A design may also hold a parameter that its option frees, or a variable's value in one case."""

    def words(name: str) -> str:
        own, value = name if name in study.variables else name.partition("@")[0], design[name]
        return show_value(study, own, value) if own in study.variables else show_exact(value, study.unit_of(own))

    return some_names((f"{name} = {words(name)}" for name in design), most)


def cost_words(study: Study, cost: float | None) -> str:
    return "undefined" if cost is None or study.cost is None else show(cost, study.cost.unit)


def clears_words(menu: Menu, option: MenuOption) -> str:
    if option.resolves:
        return "Clears every conflict" if len(menu.explanations) > 1 else "Clears the conflict"
    if not option.clears:
        return "A paradox remains"
    numbers = listed(tuple(str(position + 1) for position in option.clears), 8)
    return f"Clears {noun_for(len(option.clears), 'conflict')} {numbers}; a paradox remains"
