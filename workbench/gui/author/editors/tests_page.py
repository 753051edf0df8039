"""The study's examples and their results, what they leave untested, lint, and the solver's suggestions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListWidgetItem, QSizePolicy, QTabWidget, QWidget

from workbench.editing.examples import add_examples
from workbench.editing.spreadsheets.sheets import Sheet
from workbench.gui import inputs, kit
from workbench.gui.author.editors.sheet_page import SheetPage
from workbench.gui.author.findings import PlaceLink, PlaceList, failure
from workbench.gui.author.session import AuthorSession, EditorPlace
from workbench.gui.author.sheets.sheet_model import RowIcon
from workbench.gui.jobs import Job
from workbench.gui.session import watch_of
from workbench.quality.lint import LintReport, lint
from workbench.quality.suggestions import suggest_examples
from workbench.quality.testing import TestReport, test_study
from workbench.study.model import Example, Study
from workbench.study.values import show_value
from workbench.workspace.simulators import tool_runner_for

_MEND_FIRST = "Mend the draft's errors first."


class TestsPage(SheetPage):
    """Everything is run again after each edit, while the page is on show. Simulators start only on request."""

    def __init__(self, author: AuthorSession, sheet: Sheet, title: str, hint: str) -> None:
        self.suggest = kit.button("Suggest", self._suggest, icon="sparkle", tip="Let the solver find missing examples.")
        self.simulate = kit.button("Run", self._simulate, icon="play", tip="Run the simulators that examples need.")
        super().__init__(author, sheet, title, hint, self.simulate, self.suggest)
        self._tested: Study | None = None
        self.summary = kit.Chip()
        self.results, self.gaps, self.lint = (PlaceList(author, name) for name in ("Failures", "Untested", "Advice"))
        self.suggestions = Suggestions(author)
        self.tabs = QTabWidget()
        for tab, name in (
            (self.results, "Failures"),
            (self.gaps, "Untested"),
            (self.lint, "Advice"),
            (self.suggestions, "Suggestions"),
        ):
            self.tabs.addTab(tab, name)
        corner = QWidget()
        corner.setLayout(kit.row(self.summary, margins=(0, 4, 10, 4)))
        self.tabs.setCornerWidget(corner)
        self.body.addWidget(kit.divider())
        self.body.addWidget(self.tabs, 2)
        self.body.setStretchFactor(self.view, 3)
        self.tabs.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        author.changed.connect(self._run)
        author.checked.connect(self._run)

    def showEvent(self, event: QShowEvent) -> None:
        self._run()

    def _run(self) -> None:
        author = self.author
        study = author.study if author.current and not author.reading.faults else None
        if study is not None and (study is self._tested or not self.isVisible()):
            return
        self._tested = study
        waiting = _MEND_FIRST if author.current and study is None else "Checking…"
        self.suggest.setEnabled(study is not None)
        self.simulate.setVisible(bool(author.study.simulators))
        self.simulate.setEnabled(study is not None)
        self.summary.set("Not run" if waiting == _MEND_FIRST else "Running")
        self.view.sheet_model.set_marks({})
        for links in (self.results, self.gaps, self.lint):
            self._list(links, [], waiting)
        for key in ("test", "lint", "suggest"):
            author.jobs.cancel(key, self)
        self.suggestions.offer(None, (), "Suggest finds the examples that are missing, for you to confirm.")
        if study is not None:
            self._test(lambda job: test_study(study, tool_runner_for(study).known))
            author.jobs.start(
                "lint", lambda job: job.compute(lint, study, watch=watch_of(job)), self._show_lint, owner=self
            )

    def _simulate(self) -> None:
        if study := self._tested:
            self._test(
                lambda job: tool_runner_for(study, watch_of(job)).settle(partial(test_study, study)), "Simulating"
            )

    def _test(self, work: Callable[[Job], TestReport], title: str = "") -> None:
        self.author.jobs.start("test", work, self._show_results, self.author.shell.session.report, title, self)

    def _show_results(self, report: TestReport) -> None:
        results = report.results
        failed = [result for result in results if not result.passed]
        if not results:
            self.summary.set("No examples")
        else:
            self.summary.set(
                f"{len(results) - len(failed)} of {len(results)} pass",
                "fail" if failed else "pass",
                "fail" if failed else "pass",
            )
        self.view.sheet_model.set_marks(
            {
                r.example.name: RowIcon("pass" if r.passed else "fail", self.author.study.labelled(r.message))
                for r in results
            }
        )
        study = self.author.study
        failures = [failure(study, result) for result in failed]
        empty = "Every example does what it should." if results else "Capture an example on the plot, or use Suggest."
        self._list(self.results, failures, empty)
        gaps = [(name, "No example makes it fail.") for name in report.without_poison]
        gaps += [
            (each.constraint, f"No example would catch this mistake: {each.description}") for each in report.survivors
        ]
        links = [
            PlaceLink(f"{study.label(name, 'constraints')}: {text}", EditorPlace("constraints", name), "warn", "warn")
            for name, text in gaps
        ]
        self._list(self.gaps, links, f"The examples catch all {report.mutations} mistakes that were tried.")

    def _show_lint(self, report: LintReport) -> None:
        study = self.author.study
        links = [
            PlaceLink(
                f"{study.label(r.name, r.section)}: {study.labelled(r.message)}",
                EditorPlace(r.section, r.name),
                "warn",
                "warn",
            )
            for r in report.remarks
        ]
        if not report.complete:
            links.append(
                PlaceLink(
                    "Some questions were not settled in time, so there may be more.", EditorPlace("examples"), "clock"
                )
            )
        self._list(self.lint, links, "Nothing is unused, redundant, always true or never true.")

    def _list(self, links: PlaceList, found: Sequence[PlaceLink], empty: str) -> None:
        links.show_links(found, empty)
        name = links.list.accessibleName()
        self.tabs.setTabText(self.tabs.indexOf(links), f"{name} ({len(found)})" if found else name)

    def _suggest(self) -> None:
        if (study := self._tested) is None:
            return

        def work(job: Job) -> tuple[Example, ...]:
            return job.compute(suggest_examples, study, watch=watch_of(job))

        def done(found: tuple[Example, ...]) -> None:
            self.suggestions.offer(study, found, "No further examples were found.")

        self.tabs.setCurrentWidget(self.suggestions)
        self.suggestions.offer(None, (), "Looking for examples…")
        self.author.jobs.start("suggest", work, done, title="Looking for examples", owner=self)


class Suggestions(QWidget):
    """They come from the formulas, so they test something only once the author agrees with them."""

    def __init__(self, author: AuthorSession) -> None:
        super().__init__()
        self._author = author
        self._study: Study | None = None
        self._examples: Sequence[Example] = ()
        self.list = inputs.sentences("Suggested examples")
        self._words = kit.ElidedLabel(role="muted")
        self.everything = kit.button("Tick all", self._tick_all, "flat")
        self.confirm = kit.button("Add ticked", self._confirm, "primary")
        bar = kit.row((self._words, 1), self.everything, self.confirm, margins=(12, 4, 8, 2))
        self.setLayout(kit.column(bar, (self.list, 1), spacing=0))
        self.list.itemChanged.connect(self._enable)

    def offer(self, study: Study | None, examples: Sequence[Example], empty: str) -> None:
        self._study, self._examples = study, examples
        self.list.clear()
        for example in examples if study else ():
            assert study
            values = (
                f"{study.label(n)} = {show_value(study, n, value.to(study.unit_of(n)))}"
                for n, value in example.values.items()
            )
            subject = study.label(example.constraint, "constraints") if example.constraint else "Every constraint"
            item = QListWidgetItem(f"{subject} must {example.expect} at {', '.join(values)}")
            item.setCheckState(Qt.CheckState.Unchecked)
            self.list.addItem(item)
        self._words.setText("Tick those that the requirement really means." if examples else empty)
        self.everything.setEnabled(bool(examples))
        self._enable()

    def _ticked(self) -> list[Example]:
        return [
            each for n, each in enumerate(self._examples) if self.list.item(n).checkState() == Qt.CheckState.Checked
        ]

    def _enable(self) -> None:
        self.confirm.setEnabled(bool(self._ticked()))

    def _tick_all(self) -> None:
        self.list.blockSignals(True)
        for number in range(self.list.count()):
            self.list.item(number).setCheckState(Qt.CheckState.Checked)
        self.list.blockSignals(False)
        self._enable()

    def _confirm(self) -> None:
        if study := self._study:
            ticked = self._ticked()
            self._author.edit("Add suggested examples", lambda document: add_examples(document, study, ticked))
