"""Who stands behind a report, and how a reader checks it: notes, evidence, signatures and the audit hash."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from workbench.ledger.entries import ATTESTATION, SIGN_OFF
from workbench.ledger.signing.keys import fingerprint
from workbench.ledger.times import show_time
from workbench.reports.document import Block, Subheading, Text, facts, row, table
from workbench.reports.subject import ReportFacts
from workbench.wording import counted, shortened, some_clauses
from workbench.workspace.review.notes import KIND_NAMES
from workbench.workspace.signoff.obligations import Summary

_MOST_BLOCKERS = 6
_MOST_ACTIONS = 10
_LONGEST_ACTION = 180


def open_actions(subject: ReportFacts) -> Iterator[Block]:
    """Few and short enough for the first page. `review_notes` has them all in full."""
    waiting = [note for note in subject.notes if note.kind == "action" and note.state == "open"]
    if not waiting:
        return
    rows = (
        row(
            shortened(" ".join(note.text.split()), _LONGEST_ACTION + 1),
            Text(note.assignee, "strong") if note.assignee else Text("Not assigned", "muted"),
        )
        for note in waiting[:_MOST_ACTIONS]
    )
    yield Subheading(counted(len(waiting), "open action item"))
    yield table({"What is to be done": 76, "Who": 24}, rows)
    if more := len(waiting[_MOST_ACTIONS:]):
        yield Text(f"Review notes has {more:,} more.", "muted")


def review_notes(subject: ReportFacts) -> Iterator[Block]:
    recording, rows = subject.recording, []
    for note in sorted(subject.notes, key=lambda note: note.kind != "action"):
        place = recording.places.get(note.anchor)
        about = "" if place is None else f"At: {recording.stops[place].sentence}"
        standing = []
        if note.kind == "action":
            badge = Text("✓ Done", "badge", "pass") if note.state == "done" else Text("Open", "badge", "warn")
            standing = [badge, Text(note.assignee)]
        who = [Text(note.by), Text(show_time(note.at), "muted")]
        rows.append(row(Text(KIND_NAMES[note.kind], "strong"), [Text(note.text), Text(about, "muted")], who, standing))
    if rows:
        yield table({"Kind": 14, "Note": 48, "By": 22, "Action": 16}, rows)


def signatures(subject: ReportFacts) -> Iterator[Block]:
    if (summary := subject.summary) is None:
        signed = [moment for moment in subject.snapshot.timeline if moment.kind in (SIGN_OFF, ATTESTATION)]
        yield Text("These are in the record. Whether they still hold is not assessed." if signed else "None recorded.")
        if signed:
            yield table({"When": 24, "What": 76}, (row(show_time(each.at), each.sentence) for each in signed))
        return
    if summary.signatures:
        rows = (
            row(
                [Text(each.record.by, "strong"), Text(show_time(each.record.time), "muted")],
                each.content.statement,
                Text(fingerprint(each.record.key), "code") if each.record.key else Text("No key", "muted"),
                [Text("✓ Current", "badge", "pass")]
                if each.fresh
                else [Text("! Stale", "badge", "warn"), Text("; ".join(each.stale_because), "muted")],
            )
            for each in summary.signatures
        )
        yield table({"Signed off by": 23, "Statement": 31, "Key": 24, "Standing": 22}, rows)
    else:
        yield Text("Nobody has signed this design off.")
    yield facts(
        ("Evidence", _evidence(subject, summary)),
        ("In the way", _blockers(summary) if subject.origin == "converged" else ""),
        ("Release", summary.release),
    )


def audit(subject: ReportFacts) -> Iterator[Block]:
    recording, snapshot = subject.recording, subject.snapshot
    records = recording.records
    unrecorded = bool(records) and (not len(recording.replay) or recording.replay[-1].digest != snapshot.digest)
    yield facts(
        ("Files", ", ".join(source.name for source in snapshot.written.sources)),
        ("Study hash", Text(snapshot.digest, "code")),
        ("Audit file", f"{counted(len(records), 'record')}, to {show_time(records[-1].time)}." if records else ""),
        ("Audit hash", Text(recording.head, "code") if records else "None: nothing has been recorded for this study."),
    )
    if unrecorded:
        yield Text("The study was edited after the last record. This report is of the edited study.", tone="warn")
    if records:
        yield Text("To show that a copy of the audit file holds everything that this report rests on, run:", "muted")
        yield Text(f"workbench audit verify FILE --head {recording.head[:32]}", "code")


def _evidence(subject: ReportFacts, summary: Summary) -> str:
    if not any(each.record for each in summary.obligations.values()):
        return "None is recorded. A run that converges, or a re-check, records it."
    counts = Counter(each.state for each in summary.obligations.values())
    elsewhere = "" if summary.design == subject.design else " It is for another design than the one in this report."
    states = ", ".join(f"{count} {state}" for state, count in counts.most_common())
    return f"{counted(counts.total(), 'requirement')}: {states}.{elsewhere}"


def _blockers(summary: Summary) -> str:
    return some_clauses(map(summary.snapshot.study.labelled, summary.blockers), _MOST_BLOCKERS)
