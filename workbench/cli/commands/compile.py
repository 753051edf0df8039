"""`workbench compile`: what the rules make of each passage of a document. Nothing is written or sent."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.cli import exits
from workbench.cli.arguments import Commands, add_command, add_json, load_study
from workbench.cli.output import print_json, say, warn

if TYPE_CHECKING:
    from workbench.agents.compiler.drafts import ClassedFragment


def register(commands: Commands) -> None:
    parser = add_command(commands, "compile", "Draft constraints from a text, Markdown, docx or PDF file.", _compile)
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--study", type=Path, metavar="STUDY", help="the study whose names the drafts use")
    add_json(parser)


def _compile(arguments: argparse.Namespace) -> int:
    from workbench.agents.compiler.classing import compile_specification
    from workbench.agents.compiler.documents import from_file
    from workbench.agents.compiler.drafts import CATEGORY_NAMES
    from workbench.study.model import Study

    study = load_study(arguments) if arguments.study else Study()
    compilation = compile_specification(from_file(arguments.file), study)
    for warning in compilation.specification.warnings:
        warn(warning)
    if arguments.json:
        print_json({"items": [_as_json(item) for item in compilation.items], "new_variables": [*compilation.variables]})
        return exits.PASSED
    for item in compilation.items:
        if item.category != "residual":
            say(f"{CATEGORY_NAMES[item.category]}, {item.fragment.place}: {' '.join(item.fragment.text.split())}")
            say(f"  {item.draft.assertion if item.draft else item.reason}")
            for doubt in item.draft.doubts if item.draft else ():
                say(f"  Look first: {doubt}")
    counts = ", ".join(f"{name}: {compilation.counts[category]}" for category, name in CATEGORY_NAMES.items())
    say(f"\n{counts}. Nothing was written.")
    return exits.PASSED


def _as_json(item: ClassedFragment) -> dict[str, object]:
    return {
        "text": item.fragment.text,
        "class": item.category,
        "assertion": item.draft.assertion if item.draft else None,
        "doubts": list(item.draft.doubts if item.draft else ()),
        "reason": item.reason,
        "place": item.fragment.place,
    }
