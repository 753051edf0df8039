"""An assistant's tools. Each is ruled on and recorded before it acts. The docstrings are what the assistant reads."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Annotated, TypeVar

from pydantic import Field, StrictBool

import workbench
from workbench.agents.gate import GateRuling, rule_on, rule_on_enquiry
from workbench.agents.settings import load_settings
from workbench.cli.assistant.folder import Folder, OpenedStudy, OutsideFolder
from workbench.cli.status_json import status_json
from workbench.formulas.printer import to_text
from workbench.negotiation.trial import try_changes
from workbench.study.changes import Change, parse_changes
from workbench.study.doubts import doubts_of
from workbench.study.errors import StudyError
from workbench.study.model import Study
from workbench.study.values import one_by_one
from workbench.workspace import assistant_requests
from workbench.workspace.decisions.relaxing import amendments
from workbench.workspace.errors import WorkspaceError
from workbench.workspace.signoff.obligations import summarise
from workbench.workspace.workspace import Workspace

Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]
Name = Annotated[str, Field(description="The study's path from the served folder, such as 'crane.yaml'.")]
Values = Annotated[
    dict[str, str | Number], Field(description="By name: text with a unit ('3 mm'), or a number in its declared unit.")
]
Changes = Annotated[
    dict[str, str | StrictBool | Number],
    Field(description="As in an option's `changes` from solve, such as {'budget': '2250 EUR', 'noise:waive': true}."),
]
Seconds = Annotated[float, Field(gt=0, le=120, description="Seconds to spend. Past them, the verdict is undecided.")]
Judged = TypeVar("Judged", workbench.Check, workbench.Solution)


class ActionBlocked(Exception):
    """The gate did not let an action through."""


class Tools:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def studies(self) -> object:
        """List the study files in the folder. Libraries that studies include are among them."""
        self._folder.record("studies", {}, rule_on_enquiry(load_settings().budgets))
        return {"studies": self._folder.studies()}

    def validate(self, study: Name) -> object:
        """Read a study. Gives its faults with their lines or, if it has none, its names, units and constraints."""
        try:
            read = self._admit("validate", study, {}).study
        except StudyError as error:
            return {"valid": False, "faults": [str(fault) for fault in error.faults]}
        return {
            "valid": True,
            "title": read.title,
            "doubts": [doubt.text for doubt in doubts_of(read)],
            "parameters": {
                name: {"value": each.value, "unit": each.unit.text, "negotiable": each.negotiable}
                for name, each in read.parameters.items()
            },
            "variables": {
                name: {"choices": each.labels or each.choices, "range": (each.low, each.high), "unit": each.unit.text}
                for name, each in read.variables.items()
            },
            "constraints": {
                name: {"text": each.text, "assert": to_text(each.expression), "blocking": name in read.blocking}
                for name, each in read.constraints.items()
            },
            "unchecked": {name: each.text for name, each in read.unchecked.items()},
        }

    def check(self, study: Name, values: Values) -> object:
        """Check one design against every constraint. Give a value for each variable."""

        def rule(opened: OpenedStudy) -> GateRuling:
            # A design that passes only with other parameters must not be reported as passing this study.
            others = [name for name in one_by_one(opened.study, values) if name not in opened.study.variables]
            breach = f"{others[0]} is not a variable. To change a parameter, use what_if." if others else ""
            return rule_on_enquiry(load_settings().budgets, breach=breach, simulators=opened.study.simulators)

        read = self._admit("check", study, {"values": values}, rule).study
        return _with_unchecked(workbench.check(read, values), read)

    def solve(self, study: Name, time_limit: Seconds = 30) -> object:
        """Find the best design, or prove a paradox and list its conflicts and ways out. Undecided is neither."""
        read = self._admit("solve", study, {"time_limit": time_limit}).study
        return _with_unchecked(workbench.solve(read, time_limit=time_limit), read)

    def what_if(
        self, study: Name, values: Values | None = None, changes: Changes | None = None, time_limit: Seconds = 30
    ) -> object:
        """Solve with `values` for parameters or pinned variables, or with a way out's `changes`. Nothing is kept."""
        opened = self._admit("what_if", study, {"values": values, "changes": changes, "time_limit": time_limit})
        changed = workbench.with_changes(opened.study, changes or {})
        return _with_unchecked(workbench.solve(changed, values, time_limit=time_limit), changed)

    def sweep(
        self,
        study: Name,
        name: str,
        low: str | Number | None = None,
        high: str | Number | None = None,
        points: Annotated[int, Field(ge=2, le=101)] = 11,
        time_limit: Seconds = 30,
    ) -> object:
        """Solve at evenly spaced values of a parameter or variable, by default over its range or negotiable range."""
        asked = {"name": name, "low": low, "high": high, "points": points, "time_limit": time_limit}
        return workbench.sweep(self._admit("sweep", study, asked).study, name, low, high, points, time_limit=time_limit)

    def status(self, study: Name) -> object:
        """Read each requirement's recorded evidence, the sign-off, the decisions, and the answers to your requests."""
        opened = self._admit("status", study, {})
        with Workspace(opened.written, opened.path, read_only=True) as workspace:
            return status_json(summarise(workspace)) | {
                "decisions": [decision.sentence for decision in workspace.snapshot.decisions],
                "requests": [
                    _request_json(request)
                    for request in assistant_requests.read_requests(opened.path, self._folder.holds)
                ],
            }

    def request_relaxation(
        self, study: Name, changes: Changes, reason: Annotated[str, Field(max_length=assistant_requests.LONGEST_REASON)]
    ) -> object:
        """Ask a person to relax requirements. Nothing changes unless they accept it in the window: see status."""
        found: list[Change] = []

        def rule(opened: OpenedStudy) -> GateRuling:
            autonomy = load_settings().autonomy
            try:
                for key, value in changes.items():
                    text = key if value is True else f"{key}={value}"
                    found.extend(parse_changes(opened.study, text, bare=not isinstance(value, str)))
                amendments(opened.written, opened.study, found)
            except (StudyError, WorkspaceError) as error:
                return rule_on("relax", autonomy, breach=str(error))
            return rule_on("relax", autonomy)

        asked = {"changes": changes, "reason": reason}
        opened = self._admit("request_relaxation", study, asked, rule, for_a_person=True)
        trial = try_changes(opened.study, found)
        request = assistant_requests.file_request(opened.path, amendments(opened.written, opened.study, found), reason)
        return _request_json(request) | {
            "applied": False,
            "verdict_if_accepted": trial.verdict,
            "check": trial.sentence,
        }

    def _admit(
        self,
        tool: str,
        name: str,
        arguments: Mapping[str, object],
        rule: Callable[[OpenedStudy], GateRuling] | None = None,
        for_a_person: bool = False,
    ) -> OpenedStudy:
        budgets = load_settings().budgets
        ruling = rule_on_enquiry(budgets)
        try:
            opened = self._folder.open(name)
            ruling = rule(opened) if rule else ruling
        except OutsideFolder as error:
            ruling = rule_on_enquiry(budgets, breach=str(error))
        finally:
            self._folder.record(tool, {"study": name, **arguments}, ruling)
        if ruling.verdict == "block" or (ruling.verdict == "unclear" and not for_a_person):
            raise ActionBlocked(ruling.reason)
        return opened


def _with_unchecked(answer: Judged, study: Study) -> Judged:
    """An assistant has no banner to read, and would report that every requirement is met."""
    return replace(answer, doubts=(*answer.doubts, *_in_words(study)))


def _in_words(study: Study) -> list[str]:
    return [f"{name} is in words, and was not checked: {each.text}" for name, each in study.unchecked.items()]


def _request_json(request: assistant_requests.AssistantRequest) -> dict[str, object]:
    changes = [amendment.description for amendment in request.amendments]
    return {
        "id": request.id,
        "changes": changes,
        "state": request.state,
        "answered_by": request.by,
        "answer": request.answer,
    }
