"""The changes that a click makes to the roles. Each returns new roles."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from workbench.importers.workbooks import api
from workbench.importers.workbooks.api import CellRef, NegotiableCell, RequiredCell, Roles, VariedCell, Workbook
from workbench.importers.workbooks.guesses import stated_span


def is_number(book: Workbook, ref: CellRef) -> bool:
    """An empty cell counts, as it does in Excel."""
    return (cell := book.cell(ref)) is None or not isinstance(cell.value, str | bool)


def can_vary(book: Workbook, ref: CellRef) -> bool:
    return (
        (cell := book.cell(ref)) is not None
        and cell.kind == "input"
        and (is_number(book, ref) or bool(book.choices(ref)))
    )


def with_varied(roles: Roles, ref: CellRef, role: VariedCell | None) -> Roles:
    """What the design chooses is not also negotiated."""
    varied = {**roles.varied, ref: role} if role else {each: r for each, r in roles.varied.items() if each != ref}
    return _own(replace(with_negotiable(roles, ref, None) if role else roles, varied=varied), ref)


def with_negotiable(roles: Roles, ref: CellRef, role: NegotiableCell | None) -> Roles:
    kept = {**roles.negotiable, ref: role} if role else {each: r for each, r in roles.negotiable.items() if each != ref}
    return _own(replace(with_varied(roles, ref, None) if role else roles, negotiable=kept), ref)


def with_required(roles: Roles, ref: CellRef, role: RequiredCell | None) -> Roles:
    required = {**roles.required, ref: role} if role else {each: r for each, r in roles.required.items() if each != ref}
    return _own(replace(roles, required=required), ref)


def vary(roles: Roles, book: Workbook, cells: Iterable[CellRef], on: bool) -> Roles:
    for ref in cells:
        roles = with_varied(roles, ref, (roles.varied.get(ref) or api.guess_varied(book, ref)) if on else None)
    return roles


def guess_ranges(roles: Roles, book: Workbook, cells: Iterable[CellRef]) -> Roles:
    """An end that the cell has already is kept."""
    for ref in cells:
        given, guess = roles.varied.get(ref, VariedCell()), api.guess_varied(book, ref)
        if guess.low is not None and guess.high is not None:
            least, most = guess.low, guess.high
            if not book.value(ref) and not stated_span(book, ref).complete:
                # A model that was saved at 0 says nothing of its size, except by its limits.
                limits = [limit for role in roles.required.values() for _, limit in role.limits]
                numbers = [book.value(each) if isinstance(each, CellRef) else each for each in limits]
                size = 2 * max([abs(each) for each in numbers if isinstance(each, float | int)] + [0.5])
                least, most = -size, size
            low = least if given.low is None else given.low
            high = most if given.high is None else given.high
            if low >= high:
                width = most - least
                low, high = (high - width, high) if given.low is None else (low, low + width)
            guess = replace(guess, low=low, high=high, integer=given.integer or guess.integer)
        roles = with_varied(roles, ref, guess)
    return roles


def negotiate(roles: Roles, book: Workbook, cells: Iterable[CellRef], on: bool) -> Roles:
    for ref in cells:
        role = (roles.negotiable.get(ref) or api.guess_negotiable(book, ref)) if on else None
        roles = with_negotiable(roles, ref, role)
    return roles


def require_to_pass(roles: Roles, cells: Iterable[CellRef], on: bool) -> Roles:
    for ref in cells:
        roles = with_required(roles, ref, roles.required.get(ref, RequiredCell()) if on else None)
    return roles


def freeze(roles: Roles, cells: Iterable[CellRef], on: bool = True) -> Roles:
    return replace(roles, frozen=roles.frozen.union(cells) if on else roles.frozen.difference(cells))


def _own(roles: Roles, ref: CellRef) -> Roles:
    """The cell's role is now the person's, and no longer a suggestion."""
    return replace(roles, reasons={each: reason for each, reason in roles.reasons.items() if each != ref})
