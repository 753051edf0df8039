"""Putting a report together: a design report or, while a paradox stands, a deadlock report."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from workbench.formulas.tree import Expression
from workbench.ledger.times import now, show_time
from workbench.overwriting import write_output
from workbench.reports import basis, negotiating, record, requirements, results, verdict, yields
from workbench.reports.document import (
    Block,
    Figure,
    Item,
    ReportDocument,
    ReportSection,
    Subheading,
    Text,
    callout,
    words_of,
)
from workbench.reports.page import to_html
from workbench.reports.renderer import Plot, Renderer
from workbench.reports.spreadsheet import report_xlsx
from workbench.reports.subject import ReportFacts
from workbench.reports.ways_out import ways_out
from workbench.study.model import Study
from workbench.study.symbols import with_symbols
from workbench.version import VERSION
from workbench.wording import counted

SUFFIXES = (".html", ".htm", ".pdf", ".xlsx")
MOST_TYPESET = 300
"""Formulas. Later ones are given as written, so that a report on a large study stays quick and small."""
MOST_PLOTS = 4
"""Of conflicts, and of decisions."""
_SMALLEST_SCALE = 0.68


class ReportError(ValueError):
    pass


def require_format(target: Path) -> None:
    if target.suffix.lower() not in SUFFIXES:
        raise ReportError(f"A report is a .html or a .pdf file, or .xlsx for results. {target.name or target} is none.")


def render(subject: ReportFacts, target: Path, renderer: Renderer) -> bytes:
    """The report in the format that the target's name asks for."""
    require_format(target)
    if target.suffix.lower() == ".xlsx":
        return report_xlsx(subject, subject.study.title or target.stem)
    document = compose(subject, renderer)
    return renderer.pdf(document) if target.suffix.lower() == ".pdf" else to_html(document).encode(errors="replace")


def write_report(subject: ReportFacts, target: Path, renderer: Renderer) -> None:
    write_output(target, render(subject, target, renderer))


def compose(subject: ReportFacts, renderer: Renderer) -> ReportDocument:
    study, menu, recording = subject.study, subject.snapshot.menu, subject.recording
    typeset = _Typesetting(study, renderer)
    parts: dict[str, Iterable[Block]] = {}
    if menu:
        parts["Ways out"] = ways_out(study, menu)
        parts["Who is asked"] = negotiating.requests(study, menu)
        parts["Conflicts"] = (*negotiating.conflicts(study, menu), *_conflict_plots(subject, renderer))
    design = "Design" if subject.analysis.verdict == "feasible" else "Reference point"
    parts[design] = (*requirements.design(subject), *(() if menu else _design_plot(subject, renderer)))
    parts["Objective"] = results.objective(subject)
    parts["Requirements and margins"] = requirements.margins(subject, typeset)
    parts["Estimated yield"] = yields.yields(subject, renderer)
    parts["Results"] = results.results(subject)
    parts["Decisions"] = _decisions(subject, renderer)
    parts["Formulas"] = basis.formulas(subject, typeset)
    parts["Task graph"] = _task_graph(subject, renderer)
    parts["Assumptions"] = basis.assumptions(subject)
    parts["Tables and catalogues"] = results.data(subject)
    parts["Unchecked items"] = basis.unchecked(subject)
    parts["Review notes"] = record.review_notes(subject)
    parts["Signatures"] = record.signatures(subject)
    parts["Audit record"] = record.audit(subject)
    sections = (ReportSection(title, tuple(blocks)) for title, blocks in parts.items())
    file = subject.snapshot.written.sources[0].name
    byline = [file, f"version {study.version}" if study.version else "", show_time(now())]
    head = f"Audit hash {recording.head[:16]}" if recording.records else "Nothing recorded"
    document = ReportDocument(
        kind="Deadlock report" if subject.analysis.verdict == "paradox" else "Design report",
        title=study.title or Path(file).stem,
        byline=" · ".join(filter(None, byline)),
        opening=tuple(verdict.opening(subject)),
        sections=tuple(section for section in sections if section.blocks),
        footer=f"CAAF Workbench {VERSION} · Study {subject.snapshot.digest[:16]} · {head}",
    )
    return _owning_up(document, renderer)


def _owning_up(document: ReportDocument, renderer: Renderer) -> ReportDocument:
    """Say so under the verdict if some of the study's letters cannot be drawn here."""
    blocks = (*document.opening, *(block for section in document.sections for block in section.blocks))
    if not (letters := renderer.undrawable(document.title + "".join(words_of(blocks)))):
        return document
    warning = (
        f"The computer that made this report has no font for {counted(len(letters), 'character')} of the study, such "
        f"as U+{ord(letters[0]):04X}. They are boxes in plots and in a PDF. Install a font that has them (for Chinese, "
        "Japanese or Korean, Noto Sans CJK), and make the report again."
    )
    return replace(document, opening=(*document.opening, callout("warn", Text(warning))))


class _Typesetting:
    def __init__(self, study: Study, renderer: Renderer) -> None:
        self._study, self._renderer, self._left = study, renderer, MOST_TYPESET

    def __call__(self, expression: Expression, text: str, room: float) -> Item:
        """The formula as written, if typeset it would have to shrink past reading."""
        if self._left and len(text) < room:
            self._left -= 1
            image = self._renderer.formula(with_symbols(expression, self._study), text)
            if image.width * _SMALLEST_SCALE <= room:
                return image
        return Text(" ".join(text.split()), "code")


def _design_plot(subject: ReportFacts, renderer: Renderer) -> Iterator[Block]:
    if image := renderer.plot(Plot(subject.snapshot, subject.design)):
        yield Figure(image, "Where the constraints hold, with the values above marked.")


def _conflict_plots(subject: ReportFacts, renderer: Renderer) -> Iterator[Block]:
    menu = subject.snapshot.menu
    numbered = enumerate(menu.explanations if menu else (), 1)
    for number, explanation in sorted(numbered, key=lambda each: -each[1].gap.share if each[1].gap else 0)[:MOST_PLOTS]:
        if image := renderer.plot(Plot(subject.snapshot, subject.design, explanation.conflict.constraints)):
            yield Figure(image, f"Conflict {number}, with its constraints alone: no point meets them all.")


def _decisions(subject: ReportFacts, renderer: Renderer) -> Iterator[Block]:
    effects = subject.recording.effects
    plotted = [effect for effect in effects if effect.decision.action == "relax"][-MOST_PLOTS:]
    printed = [("Ways out", menu)] if (menu := subject.snapshot.menu) else []
    for effect in effects:
        yield Subheading(negotiating.decision_title(effect.decision))
        yield from negotiating.decided(effect, subject.snapshot)
        yield from negotiating.offered(effect, printed)
        if effect.decision.menu:
            printed.append((f"decision {effect.decision.number}", effect.decision.menu))
        if any(effect is each for each in plotted) and (image := renderer.plot(Plot(effect.before))):
            yield Figure(image, f"The study before decision {effect.decision.number}.")


def _task_graph(subject: ReportFacts, renderer: Renderer) -> Iterator[Block]:
    snapshot = subject.snapshot
    if snapshot.graph.tasks:
        origin = "that the study declares" if snapshot.graph.declared else "derived from the formulas"
        state = "as the run left them" if snapshot.run.steps else "before any run"
        caption = f"The tasks {origin}, {state}. An arrow leads from a task to one that rests on it."
        yield Figure(renderer.task_graph(snapshot), caption)
