"""Arguments that several commands share."""

from __future__ import annotations

import argparse
import math
import shlex
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from workbench.cli.exits import UsageError
from workbench.cli.output import warn

if TYPE_CHECKING:
    from workbench.study.model import Study
    from workbench.workspace.decisions.decision import Override
    from workbench.workspace.workspace import Workspace

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Handler = Callable[[argparse.Namespace], int]


def add_command(commands: Commands, name: str, summary: str, handler: Handler | None) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
    if handler:
        parser.set_defaults(handler=handler)
    return parser


def add_study(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", metavar="STUDY", type=Path, help="the study's YAML file")


def add_set(parser: argparse.ArgumentParser, summary: str = "replace a parameter's value, or pin a variable") -> None:
    parser.add_argument("--set", metavar="NAME=VALUE", action="append", default=[], help=f"{summary}; repeatable")


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON, with numbers in each name's declared unit")


def add_values(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--values", action="store_true", help="print every value and margin, in each case")


def add_with_decisions(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--with-decisions", action="store_true", help="apply the overrides in the study's audit file")


def add_endpoint(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--base-url", metavar="URL", help="the model's OpenAI-compatible endpoint")
    parser.add_argument("--model", metavar="NAME", help="the model's name there")
    parser.add_argument("--api-key-env", metavar="VAR", help="the environment variable that holds the endpoint's key")


def add_reason(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--reason", metavar="TEXT", required=True, help="why; it goes in the audit file")
    parser.add_argument("--by", metavar="NAME", help="who decides (default: you, as `workbench name` shows)")


def add_time_limit(parser: argparse.ArgumentParser, default: float) -> None:
    parser.add_argument(
        "--time-limit", metavar="S", type=_seconds, default=default, help=f"seconds to spend (default {default:g})"
    )


def assignments(texts: Iterable[str]) -> dict[str, str]:
    """Split each `NAME=VALUE`."""
    values: dict[str, str] = {}
    for text in texts:
        name, _, value = (part.strip() for part in text.partition("="))
        if not name or not value:
            raise UsageError(f"Write {text!r} as NAME=VALUE, such as 'speed=70 km/h'.")
        if values.setdefault(name, value) != value:
            raise UsageError(f"{name} is given twice, as {values[name]} and as {value}.")
    return values


def load_study(arguments: argparse.Namespace, *, apply_set: bool = True) -> Study:
    """Read STUDY, lay its overrides over it or mention them, then apply `--set`. Nothing is written."""
    from workbench.study.encodings import encoding_notices
    from workbench.study.reader import load
    from workbench.study.values import with_values

    study = load(arguments.study)
    for notice in encoding_notices(study):
        warn(notice)
    if hasattr(arguments, "with_decisions"):
        _warn_of_record_left_behind(arguments.study, study)
        study = _with_decisions(study, arguments.study, arguments.with_decisions)
    values = assignments(getattr(arguments, "set", ())) if apply_set else {}
    return with_values(study, values) if values else study


def open_workspace(path: Path, *, read_only: bool = False, settling: int = 0) -> Workspace:
    """Open a study with its audit file, and pass on what opening had to report.

    `settling` is a decision that is about to be confirmed or withdrawn, which settles its rivals' suspension too.
    """
    from workbench.workspace.workspace import Workspace

    workspace = Workspace.open(path, read_only)
    for notice in workspace.snapshot.notices:
        warn(notice)
    _warn_of_record_left_behind(path, workspace.snapshot.written)
    overrides = workspace.snapshot.overrides
    _warn_of_suspensions(each for each in overrides if settling not in (each.decision, *each.rivals))
    return workspace


def _warn_of_record_left_behind(path: Path, study: Study) -> None:
    from workbench.ledger.audit_file.stray_records import strays_near

    if not strays_near(path):
        return
    from workbench.workspace.history.renaming import left_behind

    if found := left_behind(path, study):
        warn(f"{found.sentence} Bring it along with:\n  workbench bring-record {shlex.quote(str(path))}")


def _warn_of_suspensions(overrides: Iterable[Override]) -> None:
    for number, why in {
        each.decision: each.why_suspended for each in overrides if each.standing == "suspended"
    }.items():
        warn(f"Decision {number} is suspended, since {why}: confirm or withdraw it, or relax again.")


def _with_decisions(study: Study, path: Path, wanted: bool) -> Study:
    from workbench.ledger.audit_file.audit import AuditError, audit_path

    if not audit_path(path).exists():
        return study
    from workbench.workspace.history.replay import decided

    try:
        relaxed, overrides = decided(study, audit_path(path))
    except (AuditError, ValueError, OSError) as error:
        if wanted:
            raise
        warn(f"The study's audit file was not read: {error}")
        return study
    _warn_of_suspensions(overrides)
    for override in overrides:
        if override.standing == "in force" and not wanted:
            description = override.amendment.description
            warn(f"An override exists (decision {override.decision}: {description}). Apply it with --with-decisions.")
    return relaxed if wanted else study


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds")
    return seconds
