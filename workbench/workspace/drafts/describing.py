"""A described problem as the person reviews it: each entry with its origin, its sample value and its doubts."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from workbench.agents.describing.deciding import question_for
from workbench.agents.describing.draft import FORMULAS, DraftEntry, EntryKind, ProblemDraft
from workbench.agents.describing.writing import SECTIONS, assumed_numbers, document_of, lacking, provenance, study_text
from workbench.agents.recording import recording_path
from workbench.editing.families import WrittenFamilies
from workbench.formulas import tree
from workbench.formulas.reading import parse
from workbench.overwriting import write_output
from workbench.study.doubts import doubts_of
from workbench.study.findings import Status
from workbench.study.labels import made_label
from workbench.study.values import show_value
from workbench.wording import counted, listed
from workbench.workspace.drafts.checks import read, trial_design
from workbench.workspace.drafts.formulas import FormulaCheck, FormulaOwner, check_formula

KIND_TITLES: dict[EntryKind, str] = {
    "constraint": "Constraints",
    "objective": "Objective",
    "words": "Kept in words",
    "derived": "Formulas",
    "variable": "Variables",
    "parameter": "Parameters",
}


@dataclass(frozen=True, slots=True)
class ReviewedEntry:
    entry: DraftEntry
    label: str
    shown: str
    """The entry as a person would type it, or its words."""
    provenance: str
    assumed: tuple[str, ...]
    question: str
    doubts: tuple[str, ...]
    mathematics: tree.Expression | None = None
    value: str = ""
    status: Status | None = None
    advisory: bool = False


@dataclass(frozen=True, slots=True)
class DraftReview:
    draft: ProblemDraft
    entries: tuple[ReviewedEntry, ...]
    """In the order of `KIND_TITLES`."""
    sample: dict[str, str]
    """The value of each variable at the sample point."""
    incomplete: str
    """Why the study would have no verdict, if all that is not rejected were accepted."""

    @property
    def gaps(self) -> str:
        """What the verdict would leave out for want of an answer."""
        draft = self.draft
        chosen = [entry.name for entry in draft.entries.values() if entry.decision != "rejected"]
        limits = (entry.name for entry in draft.of_kind("constraint") if entry.name in chosen)
        if not (needs := [names for name in limits if (names := lacking(draft, name, chosen))]):
            return ""
        missing = listed(list(dict.fromkeys(name for names in needs for name in names)))
        return f"Without {missing}, the verdict leaves out {counted(len(needs), 'constraint')}."

    def so_far(self) -> DraftReview:
        """While the model is at work: the entries that it has finished, without the doubts that it may yet settle."""
        finished = (row for row in self.entries if row.entry.text)
        return replace(self, entries=tuple(replace(row, doubts=row.entry.doubts) for row in finished))


def review(draft: ProblemDraft) -> DraftReview:
    chosen = [entry.name for entry in draft.entries.values() if entry.decision != "rejected"]
    document = document_of(draft, chosen)
    reading = read(document.text, None)
    study, known, used = reading.study, WrittenFamilies([document]), draft.used
    design, study_doubts = trial_design(study, {}), doubts_of(study)

    def reviewed(entry: DraftEntry) -> ReviewedEntry:
        doubts = [entry.reason] if entry.reason else []
        doubts += [*entry.doubts, *(d.text for d in study_doubts if d.name == entry.name and d.kind != "remark")]
        doubts += (fault.cause for fault in reading.faults if fault.name == entry.name)
        check, mathematics = FormulaCheck(""), None
        if entry.kind in FORMULAS and entry.text:
            mathematics = parse(entry.text)
            if entry.kind == "derived":
                mathematics = tree.Compare("==", tree.Name(entry.name), mathematics)
            if not (needs := lacking(draft, entry.name, [*chosen, entry.name])):
                subject = FormulaOwner(SECTIONS.get(entry.kind, "derived"), entry.name, unit=entry.unit)
                check = check_formula(reading, known, design, entry.text, subject)
            else:
                fate = "it is left out" if entry.kind == "derived" else "it is kept in words"
                doubts.append(f"Without {listed(needs)}, {fate}.")
        doubts += _coverage_doubts(draft, entry, used)
        origin, assumed = provenance(draft, entry), tuple(assumed_numbers(entry))
        words = (_label(entry), _shown(draft, entry), origin, assumed, question_for(entry), tuple(doubts))
        is_requirement = entry.kind in ("constraint", "words")
        advisory = is_requirement and entry.clause is not None and draft.clauses[entry.clause].advisory
        return ReviewedEntry(entry, *words, mathematics, check.value, check.status, advisory)

    entries = tuple(reviewed(entry) for kind in KIND_TITLES for entry in draft.of_kind(kind))
    sample = {name: show_value(study, name, value) for name, value in design.items()}
    absent = [noun for noun, has in (("variable", study.variables), ("constraint", study.constraints)) if not has]
    incomplete = f"The study has no complete {' or '.join(absent)} yet." if absent else ""
    return DraftReview(draft, entries, sample, incomplete or next((fault.cause for fault in reading.faults), ""))


def save_study(draft: ProblemDraft, path: Path, recording: Path | None) -> None:
    """Write the accepted entries as a new study, with the calls that drafted it as its recorded calls."""
    write_output(path, study_text(draft).encode())
    if recording and recording.exists() and not recording_path(path).exists():
        write_output(recording_path(path), recording.read_bytes())


def _label(entry: DraftEntry) -> str:
    if entry.kind == "objective":
        return entry.sense.capitalize()
    return made_label(entry.name)


def _shown(draft: ProblemDraft, entry: DraftEntry) -> str:
    if entry.kind == "words" and entry.clause is not None:
        return draft.clauses[entry.clause].words
    if entry.kind == "variable" and entry.text:
        return f"{entry.text} {entry.unit}".strip()
    return f"{entry.sense} {entry.text}" if entry.kind == "objective" else entry.text


def _coverage_doubts(draft: ProblemDraft, entry: DraftEntry, used: list[str]) -> list[str]:
    if entry.kind == "parameter" and entry.quote and entry.name not in used:
        return ["No constraint uses it, so its sentence is kept in words."]
    if entry.kind == "variable" and entry.name in used:
        readers = [each for each in draft.entries.values() if entry.name in each.reads]
        if all(each.kind == "constraint" and len(each.reads) == 1 for each in readers):
            return ["It is chosen freely and nothing depends on it, so its limits check nothing. Give it a formula?"]
    if entry.kind == "constraint":
        rests_on = [draft.entries[name] for name in draft.closure(entry.reads)]
        if all(each.text and each.kind != "variable" for each in rests_on):
            return ["It depends on no variable, so no design can change it."]
    return []
