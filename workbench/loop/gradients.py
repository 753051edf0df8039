"""From a failure to a variable, a direction and a boundary at which the constraint was checked to pass."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from workbench.formulas.decimals import round_to, simplest_between
from workbench.formulas.tree import has_equality
from workbench.loop.search import DesignSearch
from workbench.loop.state import Gradient, Move
from workbench.study.model import Design, Variable

Passes = Callable[[Fraction], bool]

_RESOLUTION = Fraction(1, 10**7)
_MOST_HALVINGS = 80
_MOST_TRIMMED = 12


def single_move(search: DesignSearch, design: Design, constraint: str, name: str) -> Gradient | None:
    """The nearest value found of one variable that mends the constraint while the others stay as they are."""
    if search.study.needs_simulator(constraint):
        return None
    variable, current = search.study.variables[name], design[name]
    others = {other: design[other] for other in search.study.variables_of(constraint) if other != name}

    def passes(value: Fraction) -> bool:
        return search.accepts({**others, name: value}, [constraint])

    good = next(filter(passes, _outward(variable, current)), None)
    if good is None:
        found = search.find([constraint], others, [design]).design
        if found is None:
            return None
        good = found[name]
    boundary, exact = (good, True) if variable.choices or variable.labels else _narrow(variable, current, good, passes)
    move = _move(name, current, boundary, exact)
    if has_equality(search.study.constraints[constraint].expression):
        move = replace(move, alone=not passes(boundary + (boundary - current) / 1000))
    return Gradient((move,), constraint)


def joint_move(
    search: DesignSearch,
    design: Design,
    target: Design,
    variables: Sequence[str],
    goal: Sequence[str],
    constraint: str = "",
) -> Gradient | None:
    """The move to a design that meets the goal, without the variables that turn out not to need moving."""
    moving = [name for name in variables if target[name] != design[name]]
    if 1 < len(moving) <= _MOST_TRIMMED:
        for name in tuple(moving):
            if search.accepts(trimmed := {**target, name: design[name]}, goal):
                target = trimmed
                moving.remove(name)
    moves = tuple(_move(name, design[name], target[name]) for name in moving)
    return Gradient(moves, constraint, joint=True) if moves else None


def _move(name: str, current: Fraction, boundary: Fraction, exact: bool = True) -> Move:
    return Move(name, "increase" if boundary > current else "decrease", boundary, exact)


def _outward(variable: Variable, current: Fraction) -> list[Fraction]:
    """Allowed values on both sides, nearest first, out to the ends of the range."""
    if variable.choices or variable.labels:
        values = set(variable.choices or map(Fraction, range(len(variable.labels))))
    else:
        width = variable.high - variable.low
        values = {variable.nearest(current + sign * width / 2**power) for power in range(7) for sign in (1, -1)}
    return sorted(values - {current}, key=lambda value: (abs(value - current), value))


def _narrow(variable: Variable, bad: Fraction, good: Fraction, passes: Passes) -> tuple[Fraction, bool]:
    """Bisect on short decimals, then round away from the failing side to the fewest digits (from 4) that pass."""
    for _ in range(_MOST_HALVINGS):
        low, high = sorted((bad, good))
        if high - low <= (1 if variable.integer else _RESOLUTION * abs(good)):
            break
        middle = variable.nearest(simplest_between(low + (high - low) / 3, high - (high - low) / 3))
        bad, good = (bad, middle) if passes(middle) else (middle, good)
    if variable.integer:
        return good, True
    if passes(shortest := simplest_between(min(bad, good), max(bad, good))):
        good = shortest
    for digits in range(4, 16):
        rounded = variable.nearest(round_to(good, digits, "up" if good > bad else "down"))
        if passes(rounded):
            return rounded, rounded == good
    return good, True
