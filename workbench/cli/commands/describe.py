"""`workbench describe`: a request in words becomes a draft study, which is written only once a person accepts it."""

from __future__ import annotations

import argparse
import os
import shlex
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.cli import exits
from workbench.cli.arguments import Commands, add_command, add_endpoint, add_json, add_set, assignments
from workbench.cli.destinations import add_output
from workbench.cli.output import print_json, say, warn

if TYPE_CHECKING:
    from workbench.agents.compiler.specification import Specification
    from workbench.agents.describing.draft import ProblemDraft
    from workbench.agents.model import LanguageModel
    from workbench.agents.settings import ModelSettings


def register(commands: Commands) -> None:
    parser = add_command(commands, "describe", "Draft a study from a request in words, with a model.", _describe)
    add = parser.add_argument
    add("request", metavar="REQUEST", help="the problem in words, or a file that holds them")
    add("--document", metavar="FILE", type=Path, action="append", default=[], help="text, docx or PDF; repeatable")
    add_set(parser, "answer a question, or correct or add an entry: a value, LOW..HIGH or a formula")
    add("--reject", metavar="NAME", action="append", default=[], help="reject an entry; repeatable")
    add("--accept", action="store_true", help="accept all other entries, without being asked about each")
    add_output(parser, "-o", "--output", metavar="STUDY", help="write the accepted study here")
    add_endpoint(parser)
    add_output(parser, "--record", metavar="FILE", help="record the calls here, not in the user's data folder")
    earlier = parser.add_mutually_exclusive_group().add_argument
    earlier("--replay", metavar="FILE", type=Path, help="take the model's replies from recorded calls")
    earlier("--resume", metavar="FILE", type=Path, help="take what replies they hold, and ask the model for the rest")
    add_json(parser)


def _describe(arguments: argparse.Namespace) -> int:
    from workbench.agents.describing.draft import begin
    from workbench.agents.describing.drafting import draft_problem
    from workbench.agents.settings import load_settings
    from workbench.cli import draft_text
    from workbench.cli.progress import watching
    from workbench.solver.watch import Progress
    from workbench.workspace.drafts.describing import review, save_study

    settings, corrections = load_settings(), assignments(arguments.set)
    _check_outputs(arguments, settings)
    draft = begin(_sources(arguments))
    model, recording = _model(arguments, settings)
    with watching() as watch:
        model = replace(model, cancelled=watch.cancelled)
        draft = draft_problem(draft, model, lambda _, title: watch.report(Progress(title)))
    calls = shlex.quote(str(recording))
    if draft.stopped:
        warn(f"The model stopped early. {draft.stopped}" + f" Go on with --resume {calls}" * recording.exists())
    elif not arguments.replay:
        warn(f"For this same draft again, with no call, give --replay {calls}")
    draft = _decided(draft, corrections, arguments)
    if not arguments.json:
        draft_text.print_review(review(draft))
    writes = bool(arguments.output) and not draft.stopped
    if writes and not arguments.accept:
        draft = draft_text.ask_about(draft)
    reviewed = review(draft)
    if writes := writes and all(entry.decision != "open" for entry in draft.entries.values()):
        save_study(draft, arguments.output, recording)
    if reviewed.gaps and not draft.stopped:
        warn(reviewed.gaps)
    if arguments.json:
        print_json({**draft_text.as_json(reviewed), "written": str(arguments.output) if writes else None})
    elif writes:
        path = shlex.quote(str(arguments.output))
        say(f"\nWrote {path}. {reviewed.incomplete or f'For its answer: workbench solve {path}'}")
    else:
        say("\nNothing was written." + " To accept the draft, give --accept and -o STUDY." * (not draft.stopped))
    unfinished = draft.stopped or reviewed.incomplete or (arguments.output and not writes)
    return exits.UNFINISHED if unfinished else exits.PASSED


def _check_outputs(arguments: argparse.Namespace, settings: ModelSettings) -> None:
    """Before any call is paid for."""
    from workbench.agents.gate import rule_on
    from workbench.locations import STUDY_SUFFIXES

    if arguments.accept and not arguments.output:
        raise exits.UsageError("--accept needs -o STUDY, the file to write.")
    if arguments.output and arguments.output.suffix.lower() not in STUDY_SUFFIXES:
        raise exits.UsageError("-o writes a study, so give a name that ends in .yaml.")
    if arguments.output and not (ruling := rule_on("draft", settings.autonomy)).confirmable:
        raise exits.UsageError(f"{ruling.reason} Leave out -o, or change that in Settings > Models.")
    if arguments.record and (arguments.record.exists() or arguments.record == arguments.output):
        raise exits.UsageError(f"{arguments.record} is taken. Give --record a new file.")
    for path in filter(None, (arguments.output, arguments.record)):
        if not path.parent.is_dir():
            raise exits.UsageError(f"There is no folder {path.parent}.")


def _sources(arguments: argparse.Namespace) -> list[Specification]:
    from workbench.agents.compiler.documents import from_file, from_text

    words: str = arguments.request
    if not words.strip():
        raise exits.UsageError("REQUEST is empty. Say what is to be designed, and what it must do.")
    # Path.is_file raises for a sentence that is too long to be a file's name.
    is_file = os.path.isfile(words) or words.lower().endswith((".txt", ".md", ".docx", ".pdf"))  # noqa: PTH113
    sources = [
        from_file(Path(words)) if is_file else from_text(words.encode(errors="replace").decode(), "request"),
        *map(from_file, arguments.document),
    ]
    for source in sources:
        for warning in source.warnings:
            warn(f"{source.name}: {warning}")
    return sources


def _model(arguments: argparse.Namespace, settings: ModelSettings) -> tuple[LanguageModel, Path]:
    from workbench.agents.budgets import Meter
    from workbench.agents.client import Client
    from workbench.agents.model import LanguageModel
    from workbench.agents.recording import Recorder, ReplayTransport, ResumingTransport, new_recording, read_recording
    from workbench.agents.settings import endpoint_for

    meter, flags = Meter(settings.budgets), (arguments.base_url, arguments.model, arguments.api_key_env)
    if arguments.replay:
        if any(flags) or arguments.record:
            raise exits.UsageError(
                "--replay takes the place of the model, so it needs no endpoint and records nothing."
            )
        return LanguageModel(ReplayTransport(read_recording(arguments.replay)), meter), arguments.replay
    client = Client(endpoint_for(*flags))
    transport = ResumingTransport(read_recording(arguments.resume), client) if arguments.resume else client
    recording = arguments.record or new_recording("descriptions")
    return LanguageModel(transport, meter, Recorder(recording)), recording


def _decided(draft: ProblemDraft, corrections: dict[str, str], arguments: argparse.Namespace) -> ProblemDraft:
    """A draft that is cut short may lack the entries that these flags name, so it is left as it is."""
    from workbench.agents.describing.deciding import corrected, decided, with_rest_accepted
    from workbench.formulas.errors import FormulaError

    if draft.stopped:
        return draft
    for name, text in corrections.items():
        is_new = name not in draft.entries
        try:
            draft = corrected(draft, name, text)
        except FormulaError as error:
            raise exits.UsageError(f"--set {name}: {error.message}") from error
        if is_new:
            warn(f"The draft had no {name}, so it was added.")
    try:
        draft = decided(draft, arguments.reject, "rejected")
    except FormulaError as error:
        raise exits.UsageError(f"--reject: {error.message}") from error
    return with_rest_accepted(draft) if arguments.accept else draft
