"""`workbench import --as model`: derive a study from a workbook, update it, and write a design back."""

from __future__ import annotations

import argparse
import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.cli import exits
from workbench.cli.output import print_json, print_table, say

if TYPE_CHECKING:
    from workbench.importers.workbooks.api import CellRef, Roles, Translation, VariedCell, Workbook, WorkbookChange

_FLAGS = (
    ("--vary", "CELL=SPAN", "the design chooses this cell: LOW..HIGH, LOW..HIGH:integer, choice, or A,B,C"),
    ("--require", "CELL<=LIMIT", "a limit (<=, >=, =), which is a number or a cell; a check cell alone must pass"),
    ("--negotiable", "CELL=LOW..HIGH", "this input may be renegotiated"),
    ("--parameter", "CELL", "keep this input as a parameter that can be set"),
    ("--freeze", "CELL", "keep this formula at the workbook's value"),
    ("--drop", "CELL", "give this cell none of the roles that were suggested, or that the study has"),
)
_CELL = r"((?:'.+?'!|[^'].*?!)?[^<>=!]+?)"
_REQUIREMENT = re.compile(rf"{_CELL}\s*(?:(<=|>=|<>|==|[<>=])\s*(.+))?", re.DOTALL)
_ASSIGNMENT = re.compile(rf"{_CELL}\s*(?:=\s*(.+))?", re.DOTALL)
_HINTS = {
    "untranslatable": "--freeze {cell}",
    "disagreement": "--freeze {cell}",
    "range": "--vary {cell}=LOW..HIGH",
    "check": "--require {cell}='\"TEXT\"'",
    "incomplete": "--vary CELL=LOW..HIGH and --require 'CELL<=NUMBER'",
}


def add_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("with --as model")
    for flag, form, text in _FLAGS:
        group.add_argument(flag, action="append", default=[], metavar=form, help=text)
    aim = group.add_mutually_exclusive_group()
    aim.add_argument("--minimise", "--minimize", default="", metavar="CELL", help="the objective")
    aim.add_argument("--maximise", "--maximize", default="", metavar="CELL", help="the objective")
    group.add_argument("--no-suggestions", action="store_true", help="ignore its checks, validation and Solver model")


def has_flags(arguments: argparse.Namespace) -> bool:
    return any(getattr(arguments, flag[2:]) for flag, _, _ in _FLAGS) or bool(arguments.minimise or arguments.maximise)


def import_model(arguments: argparse.Namespace) -> int:
    """Write a new study, or with `--into` update one."""
    from workbench.importers.workbooks import api
    from workbench.study.reader import text_of
    from workbench.workspace.importing import write_study

    book, path, changes = api.read_workbook(arguments.file), arguments.into or arguments.output, None
    try:
        if arguments.into:
            text = text_of(path)
            roles = _with_flags(api.roles_in(text, book, path=path), book, arguments) if has_flags(arguments) else None
            updated = api.update(text, book, path=path, roles=roles)
            translation, roles, changes = updated.translation, updated.roles, updated.changes
        else:
            translation, roles = _translate(book, arguments)
    except api.WorkbookError as error:
        raise api.WorkbookError(error.file, map(_with_hint, error.problems)) from None
    write_study(path, translation.text.encode())
    _report(arguments, translation, roles, changes)
    return exits.PASSED


def _translate(book: Workbook, arguments: argparse.Namespace) -> tuple[Translation, Roles]:
    """Beside requirements that were asked for, suggested ones that cannot be translated are named and left out."""
    from workbench.importers.workbooks.api import Roles, WorkbookError, suggest_roles, translate
    from workbench.importers.workbooks.solver_model import solver_models

    suggested = Roles() if arguments.no_suggestions else suggest_roles(book)
    if arguments.vary and (arguments.require or not solver_models(book)):
        asked = {_split(book, _ASSIGNMENT, text)[0] for text in arguments.vary}
        fixed = ", ".join(str(cell) for cell in suggested.varied if cell not in asked)
        said = [f"Not varied, since --vary names others: {fixed}."] if fixed else []
        suggested = replace(suggested, varied={}, remarks=(*suggested.remarks, *said))
    roles, notes = _with_flags(suggested, book, arguments), list(suggested.remarks)
    own = _with_flags(Roles(varied=suggested.varied), book, arguments)
    if wider := [str(cell) for cell, role in suggested.varied.items() if _goes_beyond(roles.varied.get(cell), role)]:
        notes.append(f"--vary goes beyond the bounds that the workbook gives for {', '.join(wider)}.")

    def leave_out(cells: set[CellRef], reason: str) -> Roles:
        notes.append(
            f"Left out, since {reason}: the workbook's own requirements in {', '.join(map(str, sorted(cells)))}."
        )
        rest = {cell: role for cell, role in roles.required.items() if cell not in cells}
        read = {each for cell in rest for each in book.precedents(cell, deep=True)} | {*Roles(required=rest).cells}
        negotiable = {cell: role for cell, role in roles.negotiable.items() if cell in read or cell in own.negotiable}
        return replace(roles, required=rest, negotiable=negotiable)

    optional = roles.required.keys() - own.required.keys() if arguments.require else set()
    if idle := {cell for cell in optional if not _may_follow(book, cell, roles)}:
        roles = leave_out(idle, "nothing that is varied reaches them")
    try:
        translation = translate(book, roles, path=arguments.output)
    except WorkbookError as error:
        if not arguments.require or own == roles:
            raise
        # The command fails here, with the cause, if that is in what was asked for.
        translation = translate(book, own, path=arguments.output)
        failed = {problem.cell for problem in error.problems}
        blocked = {c for c in optional - idle if c in failed or not failed.isdisjoint(book.precedents(c, deep=True))}
        roles = leave_out(blocked or optional - idle, f"{error.problems[0].cell} cannot be translated")
        try:
            translation = translate(book, roles, path=arguments.output)
        except WorkbookError:
            roles = own
            notes.append("For that reason, so were all its other suggestions.")
    return replace(translation, remarks=(*notes, *translation.remarks)), roles


def _goes_beyond(given: VariedCell | None, stated: VariedCell) -> bool:
    pairs = ((given.low, stated.low), (stated.high, given.high)) if given else ()
    return any(first is not None and second is not None and first < second for first, second in pairs)


def _may_follow(book: Workbook, cell: CellRef, roles: Roles) -> bool:
    """Whether a varied cell may reach a requirement, or one of its limits."""
    ends = [cell, *(limit for _, limit in roles.required[cell].limits)]
    if any(isinstance(end, str) for end in ends):
        return True
    feeding = {each for end in ends if isinstance(end, tuple) for each in (end, *book.precedents(end, deep=True))}
    reads = [book.references.reads(each) for each in feeding]
    return not feeding.isdisjoint(roles.varied) or any(
        each.roaming or any(area.holds(varied) for area in each.areas for varied in roles.varied) for each in reads
    )


def _with_flags(roles: Roles, book: Workbook, arguments: argparse.Namespace) -> Roles:
    from workbench.importers.workbooks.api import NegotiableCell, ObjectiveCell, RequiredCell, guess_negotiable

    for text in arguments.drop:
        roles = roles.without(book.ref(text))
    varied, negotiable, required = dict(roles.varied), dict(roles.negotiable), dict[Any, RequiredCell]()
    for text in arguments.vary:
        cell, span = _split(book, _ASSIGNMENT, text)
        varied[cell] = _varied(book, cell, span, roles.varied.get(cell))
        negotiable.pop(cell, None)
    for text in arguments.negotiable:
        cell, span = _split(book, _ASSIGNMENT, text)
        negotiable[cell] = NegotiableCell(*_ends(span)) if span else guess_negotiable(book, cell)
    for text in arguments.require:
        cell, relation, limit = _split(book, _REQUIREMENT, text)
        role = required.get(cell) or replace(roles.required.get(cell, RequiredCell()), low=None, high=None, further=())
        if not relation:
            required[cell] = role
        elif relation in ("=", "==") and len(limit) > 1 and limit[0] == limit[-1] == '"':
            required[cell] = replace(role, passes=limit[1:-1])
        else:
            number = _number(limit)
            required[cell] = role.with_limit(relation.replace("==", "="), book.ref(limit) if number is None else number)
    aim = arguments.minimise or arguments.maximise
    return replace(
        roles,
        varied=varied,
        required={**roles.required, **required},
        negotiable=negotiable,
        objective=ObjectiveCell(book.ref(aim), "minimise" if arguments.minimise else "maximise")
        if aim
        else roles.objective,
        frozen=roles.frozen | set(map(book.ref, arguments.freeze)),
        kept=roles.kept | set(map(book.ref, arguments.parameter)),
    )


def _split(book: Workbook, form: re.Pattern[str], text: str) -> tuple[Any, ...]:
    if not (match := form.fullmatch(text.strip())):
        raise exits.UsageError(f"{text} does not start with a cell, such as 'My sheet'!B9.")
    return book.ref(match[1]), *(group or "" for group in match.groups()[1:])


def _varied(book: Workbook, cell: CellRef, span: str, suggested: VariedCell | None) -> VariedCell:
    from workbench.importers.workbooks.api import VariedCell, guess_varied

    if not span:
        return suggested if suggested and suggested.complete else guess_varied(book, cell)
    if span == "choice":
        if not (choices := book.choices(cell)):
            raise exits.UsageError(
                f"{cell} has no drop-down list and is the key of no look-up. List its choices: A,B,C."
            )
        return VariedCell(choices=choices)
    if ".." in span:
        whole = span.endswith(":integer") or bool(suggested and suggested.integer)
        return VariedCell(*_ends(span.removesuffix(":integer")), whole)
    if "," not in span:
        raise exits.UsageError(f"{span} is not a span. Write LOW..HIGH, LOW..HIGH:integer, choice, or A,B,C.")
    items, textual = [item.strip() for item in span.split(",") if item.strip()], isinstance(book.value(cell), str)
    if not textual and any(_number(item) is None for item in items) and book.value(cell) is not None:
        raise exits.UsageError(f"{cell} holds no text, so its choices must be numbers.")
    return VariedCell(choices=tuple(dict.fromkeys(i if textual or (n := _number(i)) is None else n for i in items)))


def _ends(span: str) -> tuple[float, float]:
    low, high = map(_number, span.partition("..")[::2])
    if low is None or high is None:
        raise exits.UsageError(f"{span} is not a range. Write LOW..HIGH, with a point for decimals and no unit.")
    return low, high


def _number(text: str) -> float | None:
    from workbench.importers.workbooks.calculation.values import numeral

    return numeral(text)


def _with_hint(problem: Any) -> Any:
    cell = problem.cell and f'"{problem.cell.excel}"'
    if problem.kind not in _HINTS or (problem.kind != "incomplete" and not cell):
        return problem
    return replace(problem, remedy=f"{problem.remedy} ({_HINTS[problem.kind].format(cell=cell)})")


def _report(
    arguments: argparse.Namespace, translation: Translation, roles: Roles, changes: tuple[WorkbookChange, ...] | None
) -> None:
    path: Path = arguments.into or arguments.output
    if arguments.json:
        compared = {str(each.cell): {"value": each.value, "excel": each.excel} for each in translation.compared}
        names = {str(cell): name for cell, name in translation.names.items()}
        changed = [str(change) for change in changes or ()]
        print_json({"names": names, "compared": compared, "notes": translation.remarks, "changes": changed})
        return
    agreeing = sum(each.excel is not None for each in translation.compared)
    say(f"{'Wrote' if changes is None else 'Updated'} {path}: {len(translation.compared)} formulas are translated.")
    if agreeing:
        say(f"All {agreeing} that have a value in the workbook agree with it.")
    groups = {
        "Varied": roles.varied,
        "Required": roles.required,
        "Negotiable": roles.negotiable,
        "Objective": [roles.objective.cell] if roles.objective else [],
        "Frozen": sorted(roles.frozen),
    }
    for title, cells in groups.items():
        if cells and changes is None:
            say(f"{title}:")
            print_table((str(cell), translation.names.get(cell, ""), roles.reasons.get(cell, "")) for cell in cells)
    if changes is not None:
        say("Changed:" if changes else "Nothing that the study rests on has changed.")
        print_table((str(change),) for change in changes)
    if translation.remarks:
        say("To confirm:")
        print_table((remark,) for remark in translation.remarks)
