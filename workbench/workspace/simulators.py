"""A study's outside tools: how each stands with this user, and the runner of the trusted ones."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.ledger.audit_file.records import Record
from workbench.ledger.obligations import Ledger
from workbench.ledger.tools import named_files
from workbench.solver.watch import Watch
from workbench.study.assertions import Measured
from workbench.study.model import Design, Simulator, Study
from workbench.workspace.team.standing import governance_of

# Most studies have no tools, and open sooner without the libraries that run them.
if TYPE_CHECKING:
    from workbench.simulators.runner import ToolRunner
    from workbench.simulators.runs import Interrupted
    from workbench.simulators.tools import InstalledTool

_UNWATCHED = Watch()


@dataclass(frozen=True, slots=True)
class ToolStanding:
    tool: InstalledTool
    doubt: str
    """Why it is not trusted."""
    interrupted: tuple[Interrupted, ...]

    @property
    def state(self) -> str:
        if self.tool.fault:
            return "unavailable"
        return "untrusted" if self.doubt else "unknown_result" if self.interrupted else "trusted"

    @property
    def sentences(self) -> tuple[str, ...]:
        found = [f"It cannot run: {self.tool.fault}."] * bool(self.tool.fault)
        found += [f"It may not run: {self.doubt}."] * bool(self.doubt and not self.tool.fault)
        found += [f"The result of {run.description} is unknown: it was interrupted." for run in self.interrupted]
        return tuple(found)


def standings(study: Study) -> tuple[ToolStanding, ...]:
    """It reads files, and runs nothing."""
    from workbench.simulators.runs import interrupted
    from workbench.simulators.trust import doubt

    tools = [_identify(study, simulator) for simulator in study.simulators.values()]
    return tuple(ToolStanding(tool, doubt(tool), interrupted(tool)) for tool in tools)


def tool_runner_for(study: Study, watch: Watch = _UNWATCHED) -> ToolRunner:
    """The study's `measured`, for one command. Its `known` gives results without starting anything."""
    from workbench.simulators.runner import ToolRunner

    return ToolRunner(partial(_identify, study), watch.cancelled)


def attestations(study: Study, records: Callable[[], Sequence[Record]]) -> Callable[[Design, str], bool]:
    """Whether the ledger lets tools run, at a design, after a requirement in words."""

    def attested(design: Design, name: str) -> bool:
        governance = governance_of(study)
        ledger = Ledger(study, design, records(), governance.distrust if governance else lambda _: "")
        return ledger.obligations[name].opens_gate

    return attested


def _identify(study: Study, simulator: Simulator) -> InstalledTool:
    from workbench.simulators.tools import identify

    path = study.path or Path("untitled.yaml")
    return identify(simulator, path.parent.resolve() / path.name, named_files(study, simulator))


def known_results(study: Study) -> Measured | None:
    """What the study's simulators have already given. It runs nothing."""
    return tool_runner_for(study).known if study.simulators and study.path else None
