"""A described problem at the terminal: its entries, the questions about them, and its JSON."""

from __future__ import annotations

from itertools import groupby

from workbench.agents.describing.deciding import corrected, decided, with_rest_accepted
from workbench.agents.describing.draft import ProblemDraft
from workbench.cli.output import say, warn
from workbench.formulas.errors import FormulaError
from workbench.ledger.signing.asking import Prompt, ask
from workbench.workspace.drafts.describing import KIND_TITLES, DraftReview, ReviewedEntry, review

_CHOICES = "y accepts, n rejects, all accepts the rest, Enter stops; or type a correction"


def print_review(reviewed: DraftReview) -> None:
    for kind, rows in groupby(reviewed.entries, lambda row: row.entry.kind):
        say(KIND_TITLES[kind])
        for row in rows:
            say(f"  {_line(row)}{' (rejected)' * (row.entry.decision == 'rejected')}")
            for note in _notes(row):
                say(f"      {note}")
    if reviewed.sample:
        say(f"\nSample point: {', '.join(f'{name} = {value}' for name, value in reviewed.sample.items())}")
    if questions := [row for row in reviewed.entries if row.question]:
        say("\nQuestions (answer with --set NAME=VALUE)")
        for row in questions:
            say(f"  {row.entry.name}: {row.question}")


def ask_about(draft: ProblemDraft) -> ProblemDraft:
    """Questions come first, since their answers change the other entries' values. A script is asked nothing."""
    while waiting := [row for row in review(draft).entries if row.entry.decision == "open"]:
        row = min(waiting, key=lambda row: not row.question)
        text = "\n    ".join(filter(None, [f"\n{_line(row)}", *_notes(row), row.question]))
        if not (answer := ask(Prompt("", text, _CHOICES))):
            break
        try:
            if answer.lower() in ("y", "yes", "n", "no"):
                draft = decided(draft, [row.entry.name], "accepted" if answer[0] in "yY" else "rejected")
            else:
                draft = with_rest_accepted(draft) if answer == "all" else corrected(draft, row.entry.name, answer)
        except FormulaError as error:
            warn(error.message)
    return draft


def as_json(reviewed: DraftReview) -> dict[str, object]:
    draft = reviewed.draft
    return {
        "model": draft.model,
        "complete": not draft.stopped,
        "entries": [_entry_json(draft, row) for row in reviewed.entries],
        "questions": [{"name": row.entry.name, "text": row.question} for row in reviewed.entries if row.question],
        "sample": reviewed.sample,
    }


def _entry_json(draft: ProblemDraft, row: ReviewedEntry) -> dict[str, object]:
    entry = row.entry
    quote = draft.quote_of(entry)
    return {
        "name": entry.name,
        "kind": entry.kind,
        "text": row.shown or None,
        "unit": entry.unit,
        "origin": entry.origin,
        "source": quote and {"document": quote.document, "quote": quote.text, "start": quote.start, "end": quote.end},
        "advisory": row.advisory,
        "assumed": row.assumed,
        "value": row.value or None,
        "doubts": row.doubts,
        "decision": entry.decision,
    }


def _line(row: ReviewedEntry) -> str:
    return f"{row.entry.name}{' (advisory)' * row.advisory}: {row.shown or 'missing'}"


def _notes(row: ReviewedEntry) -> list[str]:
    value = f"At the sample point: {row.value}" if row.value else ""
    return [note for note in (value, row.provenance, *(f"Look first: {doubt}" for doubt in row.doubts)) if note]
