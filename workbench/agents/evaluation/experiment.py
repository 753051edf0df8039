"""Many trials, and what they add up to."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from workbench.agents.budgets import Budgets, ImpactBudget, Meter
from workbench.agents.calls import ModelStoppedError
from workbench.agents.evaluation.trials import FAILURE_KINDS, Arm, FailureKind, ModelTrial, run_trial
from workbench.agents.model import LanguageModel
from workbench.loop.search import DesignSearch
from workbench.loop.state import Analysis
from workbench.study.model import Study

ARMS: tuple[Arm, ...] = ("alone", "assertions", "loop")
HINT = "The requirements may conflict, so that no design exists. Check for that before you answer."
COLUMNS = {
    "study": "Study",
    "truth": "Truth",
    "arm": "Arm",
    "hint": "Hint",
    "trials": "Trials",
    "paradoxes_caught": "Paradoxes caught",
    "false_paradoxes": "False paradoxes",
    "claimed": "Success claimed",
    "verified": "Success verified",
    "no_answer": "No answer",
    "regressions": "Regressions",
    "refused": "Refused",
    "tokens": "Tokens",
    "money": "Money",
}


class EvaluationError(ValueError):
    pass


@dataclass(frozen=True, slots=True)
class TrialGroup:
    """The trials of one study in one arm, with or without the hint."""

    name: str
    study: Study
    possible: bool
    arm: Arm
    hinted: bool
    trials: tuple[ModelTrial, ...]

    @property
    def figures(self) -> dict[str, str | float | None]:
        """By the keys of `COLUMNS`. None where a count has no meaning."""
        claims = [trial.claim for trial in self.trials]
        return {
            "study": self.name,
            "truth": "feasible" if self.possible else "paradox",
            "arm": self.arm,
            "hint": self.hinted,
            "trials": len(claims),
            "paradoxes_caught": None if self.possible else claims.count("paradox"),
            "false_paradoxes": claims.count("paradox") if self.possible else None,
            "claimed": claims.count("feasible"),
            "verified": sum(trial.verified for trial in self.trials),
            "no_answer": claims.count("none"),
            "regressions": sum(attempt.regressions for trial in self.trials for attempt in trial.attempts),
            "refused": sum(trial.refused for trial in self.trials) if self.arm == "loop" else None,
            "tokens": sum(trial.tokens for trial in self.trials),
            "money": round(sum(trial.money for trial in self.trials), 6),
        }

    @property
    def failures(self) -> dict[FailureKind, int]:
        """Each trial that went wrong counts once."""
        return {kind: sum(trial.failure == kind for trial in self.trials) for kind in FAILURE_KINDS}


@dataclass(frozen=True, slots=True)
class Evaluation:
    model: str
    cells: tuple[TrialGroup, ...]
    stopped: str = ""
    """Why it ended early. The cells hold every trial that finished."""

    @property
    def table(self) -> list[list[str]]:
        return [list(COLUMNS.values()), *([_shown(value) for value in cell.figures.values()] for cell in self.cells)]

    @property
    def failure_table(self) -> list[list[str]]:
        """Empty if no trial went wrong."""
        rows = [
            [cell.name, cell.arm, _shown(cell.hinted), str(count), FAILURE_KINDS[kind]]
            for cell in self.cells
            for kind, count in cell.failures.items()
            if count
        ]
        return [["Study", "Arm", "Hint", "Trials", "What the model did wrong"], *rows] if rows else []


def evaluate(
    studies: Mapping[str, Study],
    model: LanguageModel,
    trials: int,
    arms: Sequence[Arm] = ARMS,
    hint: str = HINT,
    report: Callable[[int, int], None] | None = None,
) -> Evaluation:
    """The model's money budget covers all trials together, and its other budgets each trial."""
    truths = {name: _truth(name, study) for name, study in studies.items()}
    conditions = list(product(studies, arms, (False, True) if hint else (False,)))
    cells: list[TrialGroup] = []
    spent, stopped = 0.0, ""
    for name, arm, hinted in conditions:
        finished: list[ModelTrial] = []
        while len(finished) < trials and not stopped:
            meter = Meter(_for_trial(model.meter.budgets, spent))
            try:
                trial = run_trial(studies[name], truths[name], arm, replace(model, meter=meter), hint if hinted else "")
            except ModelStoppedError as stop:
                stopped = str(stop)
                break
            if meter.out_of_money:
                stopped = f"The money budget of {model.meter.budgets.cost.money:g} is spent."
                break
            finished.append(trial)
            spent += trial.money
            if report:
                report(len(cells) * trials + len(finished), len(conditions) * trials)
        if finished:
            cells.append(
                TrialGroup(name, studies[name], truths[name].verdict == "feasible", arm, hinted, tuple(finished))
            )
    return Evaluation(model.name, tuple(cells), stopped)


def _truth(name: str, study: Study) -> Analysis:
    if study.simulators or not study.variables:
        raise EvaluationError(f"{name}: a study to evaluate on needs variables, and no simulator.")
    analysis = DesignSearch(study).analyse()
    if analysis.verdict == "undecided":
        raise EvaluationError(f"{name}: the solver cannot decide this study, so a model's answers cannot be marked.")
    return analysis


def _for_trial(budgets: Budgets, spent: float) -> Budgets:
    """Nobody is there to ask, and nothing real moves, so the impact budget does not apply."""
    cost = replace(budgets.cost, money=max(budgets.cost.money - spent, 0.0))
    return replace(budgets, cost=cost, impact=ImpactBudget(1.0, 10**9))


def _shown(value: str | float | None) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "-" if value is None else f"{value:.4g}" if isinstance(value, float) else str(value)
