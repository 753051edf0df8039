"""The order of a menu's options."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Literal

from workbench.negotiation.menu import MenuOption

Ranking = Literal["change", "cost"]

_LAST_RESORTS = ("freedom", "waive", "hand_over")


def rank(options: Iterable[MenuOption], by: Ranking, recommended: bool = True) -> tuple[MenuOption, ...]:
    """Changes that end the paradox, then those that end some conflicts, then freedoms, waivers and handing over.

    Before them all comes letting variables vary by case, since it suggests that the study is not what was meant.
    Costs are compared at the recommended values, or at the smallest. An option with no cost follows those with one.
    By change, what one owner can grant comes before what needs several.
    """

    def key(option: MenuOption) -> tuple[int, bool, int, float, bool, float]:
        reached = option.recommended if recommended else option.smallest
        cost = reached.cost if by == "cost" and reached else None
        return (
            _LAST_RESORTS.index(option.kind) if option.kind in _LAST_RESORTS else -1 - (option.kind == "setting"),
            not option.resolves,
            -len(option.clears),
            math.inf if cost is None else cost,
            len(option.concessions) > 1,
            option.relative_change or 0.0,
        )

    return tuple(sorted(options, key=key))
