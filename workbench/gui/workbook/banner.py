"""The verdict on the workbook with its present roles or, until there is one, the next thing to do."""

from __future__ import annotations

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar

from workbench.gui import kit
from workbench.gui.design.verdict import Headline
from workbench.gui.window.activity import PATIENCE_MS, show_progress
from workbench.gui.workbook import assigning, words
from workbench.gui.workbook.session import WorkbookSession
from workbench.importers.workbooks.api import Workbook
from workbench.loop.wording import describe_conflict
from workbench.negotiation.wording import leading_option, what_it_takes
from workbench.wording import PROOFS, VERDICTS, counted, listed
from workbench.workspace.workbooks import WorkbookOutcome


class WorkbookBanner(QFrame):
    def __init__(self, session: WorkbookSession) -> None:
        super().__init__()
        self._session = session
        self.setProperty("role", "notice")
        self.setAccessibleName("Verdict")
        self._glyph = kit.Glyph("info", size=28)
        self.headline, self.detail = kit.ElidedLabel(role="heading"), kit.ElidedLabel()
        action = session.shell.action
        self.undo = kit.tool_button("undo", "Undo the last change of roles", action("workbook.undo").trigger)
        self.redo = kit.tool_button("redo", "Redo", action("workbook.redo").trigger)
        self.again = kit.button("Try again", session.refresh)
        self.as_sheet = kit.button("It is a list of requirements or parts", action("workbook.import").trigger, "flat")
        kit.set_tip(self.as_sheet, "Import its rows as requirements, a table or a catalogue, and not its formulas.")
        self.write = kit.button("Write into a copy…", action("workbook.write").trigger, icon="export")
        self.write.setToolTip(action("workbook.write").toolTip())
        self.proceed = kit.action_button(action("workbook.design"), "primary")
        self._bar = QProgressBar()
        self._bar.setFixedWidth(110)
        self._bar.setAccessibleName("Progress")
        self._slow = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._slow.timeout.connect(self._bar.show)
        text = kit.column(self.headline, self.detail, spacing=1)
        buttons = kit.row(self.as_sheet, self.undo, self.redo, self.again, self.write, self.proceed, spacing=6)
        self.setLayout(kit.row(self._glyph, (text, 1), self._bar, buttons, spacing=12, margins=(14, 8, 12, 8)))
        self._bar.hide()
        session.changed.connect(self._show)
        session.shell.jobs.changed.connect(self._show_progress)
        self._show()

    def _show(self) -> None:
        session, outcome = self._session, self._session.outcome
        if session.book is None:
            return
        headline = _headline(session, session.book)
        kit.restyle(self, "tone", headline.tone)
        self._glyph.set(headline.icon, headline.tone)
        self.headline.setText(headline.text)
        self.detail.setText(headline.detail)
        self.setAccessibleDescription(f"{headline.text}. {headline.detail}")
        self.undo.setEnabled(session.can_undo)
        self.redo.setEnabled(session.can_redo)
        self.as_sheet.setVisible(not (session.requirements or session.saved))
        self.again.setVisible(session.stopped)
        self.write.setVisible(outcome is not None and outcome.design is not None)
        paradox = outcome is not None and outcome.verdict.verdict == "paradox"
        self.proceed.setText("Choose a way out" if paradox else "Open in Design")
        kit.restyle(self.proceed, "kind", "normal" if session.outdated else "primary")
        saving = f"Save the study as {session.path}, and run it" if session.dirty else "Run the study"
        kit.set_tip(self.proceed, f"{saving} in Design mode. The workbook is not changed.")

    def _show_progress(self) -> None:
        if job := next((job for job in self._session.shell.jobs.titled if job.owner is self._session), None):
            show_progress(self._bar, job.fraction)
            if self._bar.isHidden() and not self._slow.isActive():
                self._slow.start()
        else:
            self._slow.stop()
            self._bar.hide()


def _headline(session: WorkbookSession, book: Workbook) -> Headline:
    roles, problems = session.roles, session.derivation.problems
    if session.stopped:
        return Headline("warn", "pause", "No verdict: the work was stopped", "Try again, or change a role.")
    if not roles.required:
        how = "Click a result in the sheet, such as a margin or a mass, and give it a limit."
        return Headline("info", "flag", "What must hold?", how)
    if not roles.varied and (problems or not session.current):
        found = counted(len(roles.required), "requirement") + (" so far." if session.edited else " found.")
        how = "Tick the inputs that may vary in the list on the left, or select them in the sheet."
        return Headline("info", "design", "What may the design choose?", f"{found} {how}")
    if not session.current:
        return Headline("neutral", "clock", "Translating…", "Each formula's value is compared with Excel's.")
    if problems and all(problem.kind == "range" for problem in problems):
        why = "A proof holds within ranges. Click each marked cell, and give its lowest and highest value."
        return Headline("info", "design", "How far may each input go?", why)
    if problems:
        text = f"No verdict yet: {counted(len(problems), 'problem')} to settle"
        return Headline("warn", "warn", text, "Nothing is translated unless it means what it does in Excel.")
    if session.outcome is None:
        return Headline("neutral", "clock", "Solving…", "Looking for a design, or a proof that none exists.")
    return _verdict(session, book, session.outcome)


def _verdict(session: WorkbookSession, book: Workbook, outcome: WorkbookOutcome) -> Headline:
    verdict, roles, translation = outcome.verdict, session.roles, session.derivation.translation
    standings = [override.standing for override in outcome.overrides]
    relaxed, caveats = ", as relaxed by your decisions" * ("in force" in standings), ""
    if suspended := standings.count("suspended"):
        caveats += f" It leaves out {counted(suspended, 'relaxation')} that must be confirmed in Design mode."
    if translation and translation.compared and all(each.excel is None for each in translation.compared):
        caveats += " The file stores no results, so nothing was compared with Excel."
    left = sum(cell not in roles.required for cell in session.derivation.checks)
    if left and verdict.verdict == "feasible":
        caveats += f" It leaves out {left:,} of the workbook's checks."
    if roles.frozen:
        caveats += f" It rests on {counted(len(roles.frozen), 'frozen cell')}."
    if verdict.verdict == "undecided":
        return Headline("warn", "question", VERDICTS["undecided"], verdict.reason)
    if verdict.verdict == "feasible":
        values = ((ref, words.show(book, ref, session.value_of(ref))) for ref in roles.varied)
        design = listed(f"{session.title_of(ref)} {words.with_unit(book, ref, text)}" for ref, text in values if text)
        return Headline(
            "pass", "pass", f"A design exists that meets every requirement{relaxed}", f"{caveats} {design}.".strip()
        )
    text, reach = VERDICTS["paradox"], ""
    if verdict.conflicts:
        # What the person asked for comes before what was suggested.
        first = min(verdict.conflicts, key=lambda names: all(session.cell_of(n) in roles.reasons for n in names))
        ref = session.cell_of(first[0])
        if ref and assigning.is_number(book, ref) and (found := outcome.reaches.get(first[0])):
            reach = f"It is never {found[0]} {words.with_unit(book, ref, words.show(book, ref, float(found[1])))}. "
        titles = tuple(session.title_of(ref) if (ref := session.cell_of(n)) else n for n in first)
        more = len(verdict.conflicts) - 1
        text += f": {describe_conflict(titles)}" + (f", and {counted(more, 'more conflict')}" if more else "")
    if session.menu and leading_option(outcome.study, session.menu):
        text = outcome.study.labelled(what_it_takes(outcome.study, session.menu))
    proof = PROOFS[verdict.certified]
    guessed = sum(bool(role.review) for role in roles.varied.values())
    ranges = f", of which {guessed} {'is' if guessed == 1 else 'are'} still to be confirmed" if guessed else ""
    return Headline(
        "fail",
        "scales",
        text,
        f"{reach}Proved within the ranges that the design may choose from{ranges}{relaxed}. {proof}.{caveats}",
    )
