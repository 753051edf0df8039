"""An option's parts in words, the same on the command line, in the window and in reports."""

from __future__ import annotations

from workbench.formulas.decimals import show, show_exact
from workbench.negotiation.menu import Concession, Menu, Option
from workbench.study.model import Design, Study
from workbench.study.values import show_value
from workbench.wording import listed


def change_words(given: Concession) -> str:
    """Such as `2 m/s² → 3.78 m/s² (3.6 m/s² is just enough)`. Empty for a term that has no value."""
    if given.before is None or given.smallest is None or given.recommended is None:
        return ""
    words = f"{given.show(given.before)} → {given.show(given.recommended)}"
    return words if given.recommended == given.smallest else f"{words} ({given.show(given.smallest)} is just enough)"


def design_words(study: Study, design: Design, most: int = 6) -> str:
    """A design may also hold a parameter that its option frees, or a variable's value in one case."""

    def words(name: str) -> str:
        own, value = name if name in study.variables else name.partition("@")[0], design[name]
        return show_value(study, own, value) if own in study.variables else show_exact(value, study.unit_of(own))

    shown = [f"{name} = {words(name)}" for name in list(design)[:most]]
    return ", ".join(shown) + (f" and {len(design) - most:,} more" if len(design) > most else "")


def cost_words(study: Study, cost: float | None) -> str:
    return "undefined" if cost is None or study.cost is None else show(cost, study.cost.unit)


def clears_words(menu: Menu, option: Option) -> str:
    if option.resolves:
        return "Clears every conflict" if len(menu.explanations) > 1 else "Clears the conflict"
    if not option.clears:
        return "A paradox remains"
    numbers = listed(tuple(str(position + 1) for position in option.clears), 8)
    return f"Clears conflict{'s' if option.clears[1:] else ''} {numbers}; a paradox remains"
