"""How Workbook mode words and marks cells, roles and numbers, and reads the numbers that are typed."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from workbench.importers.sheet_files.number_formats import formatted
from workbench.importers.workbooks.api import CellRef, Roles, VariedCell, Workbook, WorkbookCell
from workbench.wording import counted


@dataclass(frozen=True, slots=True)
class RoleMark:
    """A role's icon and tone, which are the same in the grid, the lists and the editor."""

    icon: str
    tone: str


VARIED, REQUIRED, NEGOTIABLE = RoleMark("design", "info"), RoleMark("flag", "lock"), RoleMark("person", "warn")
FROZEN, FAULTY, CONFLICTING = RoleMark("pin", "warn"), RoleMark("warn", "fail"), RoleMark("scales", "fail")
UNBOUNDED = RoleMark("question", "warn")
AIMS = {"minimise": RoleMark("arrow-down", "pass"), "maximise": RoleMark("arrow-up", "pass")}
_SIGNS = {">=": "≥", "<=": "≤", "<>": "≠"}


def marks_of(roles: Roles) -> dict[CellRef, RoleMark]:
    marks = dict.fromkeys(roles.negotiable, NEGOTIABLE) | dict.fromkeys(roles.frozen, FROZEN)
    if roles.objective:
        marks[roles.objective.cell] = AIMS[roles.objective.sense]
    return marks | dict.fromkeys(roles.required, REQUIRED) | dict.fromkeys(roles.varied, VARIED)


def title_of(book: Workbook, ref: CellRef) -> str:
    return (" ".join(book.label(ref).split()) if ref.sheet in book.sheets else "") or str(ref)


def distinct_titles(book: Workbook, cells: Iterable[CellRef]) -> dict[CellRef, str]:
    titles = {ref: title_of(book, ref) for ref in cells}
    uses = Counter(titles.values())
    addresses = Counter((title, ref.address) for ref, title in titles.items())
    return {
        ref: f"{title} ({ref if addresses[title, ref.address] > 1 else ref.address})" if uses[title] > 1 else title
        for ref, title in titles.items()
    }


def shown_in(cell: WorkbookCell) -> str:
    """What a cell shows, on one line. A number with no format is rounded, as Excel rounds it to fit."""
    if cell.formula and cell.value is None:
        return "…"
    if isinstance(cell.value, float) and re.fullmatch(r"-?[0-9]+\.[0-9]{6,}([eE].*)?", cell.shown):
        return f"{cell.value:.7g}" if abs(cell.value) < 1e7 or "e" in cell.shown.lower() else f"{cell.value:.0f}"
    return " ".join(cell.shown[:300].split())


def unit_of(book: Workbook, ref: CellRef) -> str:
    """The unit to show after a number, from its format or from beside it. A percentage has none."""
    if (cell := book.cell(ref)) is None or _scale(book, ref) == 100:
        return ""
    style = book.sheets[ref.sheet].styles.get(ref[1:])
    own = formatted(1.0, style.number_format).after.strip() if style and isinstance(cell.value, float) else ""
    return own or book.unit(ref)


def _scale(book: Workbook, ref: CellRef) -> Decimal:
    """What the cell's format multiplies its number by: 100 for a percentage, and 0.001 for thousands."""
    style = book.sheets[ref.sheet].styles.get(ref[1:]) if ref.sheet in book.sheets else None
    return abs(formatted(1.0, style.number_format).number) if style else Decimal(1)


def show(book: Workbook, ref: CellRef, value: float | str | bool | CellRef | None, digits: int = 15) -> str:
    """A value for a cell, scaled as the cell shows it."""
    if value is None:
        return ""
    if isinstance(value, CellRef):
        return value.address if value.sheet == ref.sheet else str(value)
    if isinstance(value, str | bool):
        return value if isinstance(value, str) else str(value).upper()
    scale = _scale(book, ref)
    number, sign = value * float(scale), "%" if scale == 100 else ""
    return (f"{number:.0f}" if 10**digits <= abs(number) < 1e10 else f"{number:.{digits}g}") + sign


def with_unit(book: Workbook, ref: CellRef, text: str) -> str:
    return f"{text} {unit_of(book, ref)}".strip() if text else ""


def value_in(book: Workbook, ref: CellRef) -> str:
    """What the cell shows, with the unit beside it."""
    cell = book.cell(ref)
    shown = shown_in(cell) if cell else ""
    bare = cell is not None and isinstance(cell.value, float) and not shown.endswith(unit_of(book, ref))
    return with_unit(book, ref, shown) if bare else shown


def describe_span(book: Workbook, ref: CellRef, low: float | None, high: float | None) -> str:
    return with_unit(book, ref, f"{show(book, ref, low, 6)} to {show(book, ref, high, 6)}")


def describe_varied(book: Workbook, ref: CellRef, role: VariedCell) -> str:
    if not role.complete:
        return "needs a range"
    return counted(len(role.choices), "choice") if role.choices else describe_span(book, ref, role.low, role.high)


def describe_limits(book: Workbook, ref: CellRef, limits: Iterable[tuple[str, float | CellRef | str]]) -> str:
    parts = ((_SIGNS.get(relation, relation), limit, show(book, ref, limit, 6)) for relation, limit in limits)
    return ", ".join(
        f"{sign} {text if isinstance(limit, CellRef | str) else with_unit(book, ref, text)}"
        for sign, limit, text in parts
    )


def read_number(book: Workbook, ref: CellRef, text: str) -> float:
    """A number typed as the cell would show it, as the cell would hold it: 5 in a cell of percentages is 0.05.

    Raises ValueError, with a sentence.
    """
    typed, unit = text.strip().replace("−", "-"), unit_of(book, ref)
    digits = typed.removesuffix(unit).strip()
    scale = _scale(book, ref)
    if digits.endswith("%") and not unit:
        digits, scale = digits.removesuffix("%").strip(), Decimal(100)
    if re.fullmatch(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}", digits):
        raise ValueError(f"{digits} could mean {digits.replace(',', '.')} or {digits.replace(',', '')}. Type either.")
    try:
        number = float(Decimal(digits.replace(",", ".")) / scale)
    except ArithmeticError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"“{typed}” is not a number{f' in {unit}' if unit else ''}.")
    return number


def read_limit(book: Workbook, ref: CellRef, text: str) -> float | CellRef:
    """A number, or the address or defined name of the cell that holds one. Raises ValueError, with a sentence."""
    typed = text.strip().removeprefix("=")
    if "!" not in typed and not re.match(r"[^\W\d]|\$", typed):
        return read_number(book, ref, typed)
    try:
        local = re.fullmatch(r"\$?[A-Za-z]{1,3}\$?[0-9]+", typed)
        limit = CellRef.parse(typed)._replace(sheet=ref.sheet) if local else book.ref(typed)
    except ValueError:
        raise ValueError(f"“{typed}” is neither a number nor a cell of this workbook.") from None
    if (cell := book.cell(limit)) is None or isinstance(cell.value, str) or limit == ref:
        raise ValueError(f"{show(book, ref, limit)} must be another cell, with a number in it.")
    return limit
