"""The specification compiler at work on a study's draft, which may be unsaved, or not begun."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from workbench.agents.budgets import Meter
from workbench.agents.calls import ModelRequest
from workbench.agents.client import Client
from workbench.agents.compiler.classing import compile_specification
from workbench.agents.compiler.drafting import compiler_request, draft_with_model
from workbench.agents.compiler.drafts import Compilation, with_variables
from workbench.agents.compiler.names import NameResolver
from workbench.agents.compiler.specification import Specification
from workbench.agents.endpoint import EndpointError
from workbench.agents.model import LanguageModel
from workbench.agents.recording import Recorder, recording_path
from workbench.agents.settings import ModelSettings
from workbench.locations import data_folder
from workbench.solver.watch import Progress, Watch
from workbench.study.model import Study
from workbench.study.reader import read_draft


@dataclass(frozen=True, slots=True)
class Target:
    """The study that drafts are checked against."""

    text: str = ""
    path: Path | None = None

    def read(self) -> Study:
        return read_draft(self.text, self.path)[0] if self.text else Study()


def compile_for(target: Target, read: Callable[[Study], Specification]) -> Compilation:
    study = target.read()
    return compile_specification(read(study), study)


def draft_for(
    target: Target, compilation: Compilation, settings: ModelSettings, watch: Watch, only: int | None = None
) -> Compilation:
    """Ask the model about the fragments that no rule reads, or only about the one at this position."""
    if settings.endpoint is None:
        raise EndpointError("No model endpoint is set.")
    recording = recording_path(target.path or data_folder() / "unsaved")
    recording.parent.mkdir(parents=True, exist_ok=True)
    meter = Meter(settings.budgets)

    def report(done: int, total: int) -> None:
        spent, cost = meter.spent, settings.budgets.cost
        used = f"{spent.tokens:,} of {cost.tokens:,} tokens, {spent.money:.2f} of {cost.money:.2f} money"
        watch.report(Progress(f"Drafted {done} of {total} passages: {used}."))

    model = LanguageModel(Client(settings.endpoint), meter, Recorder(recording), watch.cancelled)
    return draft_with_model(compilation, target.read(), model, report, only)


def drafting_previews(
    target: Target, compilation: Compilation, settings: ModelSettings, selected: int = -1
) -> dict[str, ModelRequest]:
    """What `draft_for` would send, by a title for it, and what it would send for the selected passage."""
    permission = settings.budgets.permission
    if "compiler" not in permission.tools or "documents" not in permission.data:
        return {}
    names = NameResolver(with_variables(target.read(), compilation.variables))
    fragments = [
        item.fragment
        for position, item in enumerate(compilation.items)
        if item.open_to_model or (position == selected and not item.draft)
    ]
    return {f"{n}. {each.place}": compiler_request(each, names, permission.data) for n, each in enumerate(fragments, 1)}
