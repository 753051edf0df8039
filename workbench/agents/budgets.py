"""The four budgets (permission, running, cost and impact), and the meter that counts against them."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal, get_args

from workbench.agents.calls import ModelStoppedError, Usage

Tool = Literal["planner", "executor", "reviewer", "negotiator", "compliance", "compiler", "simulators"]
Data = Literal["request", "wording", "formulas", "values", "documents", "costs"]

TOOLS: dict[Tool, str] = {
    "planner": "Plan tasks",
    "executor": "Propose values",
    "reviewer": "Explain gradients",
    "negotiator": "Explain conflicts",
    "compliance": "Read decisions",
    "compiler": "Draft constraints",
    "simulators": "Start simulators",
}
DATA: dict[Data, str] = {
    "request": "The study's request",
    "wording": "Requirements' wording",
    "formulas": "Formulas",
    "values": "Parameters' values",
    "documents": "Specification text",
    "costs": "Costs and owners",
}


@dataclass(frozen=True, slots=True)
class PermissionBudget:
    """What a model may be used for, and what it may be shown. Names, units and ranges are always shown."""

    tools: tuple[Tool, ...] = tuple(tool for tool in get_args(Tool) if tool != "simulators")
    data: tuple[Data, ...] = tuple(kind for kind in get_args(Data) if kind != "costs")


@dataclass(frozen=True, slots=True)
class RunningBudget:
    steps: int = 100
    """Proposals, whether or not they are accepted."""
    retries: int = 2
    """Further attempts at one call."""
    seconds: float = 600.0
    """Time in which at least one call is under way."""
    concurrency: int = 4

    def __post_init__(self) -> None:
        if not (self.steps >= 1 and self.retries >= 0 and self.seconds > 0 and self.concurrency >= 1):
            raise ValueError("steps, seconds and concurrency must be positive, and retries cannot be negative")


@dataclass(frozen=True, slots=True)
class CostBudget:
    tokens: int = 200_000
    money: float = 1.0

    def __post_init__(self) -> None:
        if not (self.tokens >= 0 and self.money >= 0):
            raise ValueError("tokens and money cannot be negative")


@dataclass(frozen=True, slots=True)
class ImpactBudget:
    """What one proposal may do without asking."""

    distance: float = 1.0
    """How far a value may move, as a share of its range."""
    values: int = 100

    def __post_init__(self) -> None:
        if not (0 <= self.distance <= 1 and self.values >= 0):
            raise ValueError("distance must be from 0 to 1, and values cannot be negative")


@dataclass(frozen=True, slots=True)
class Budgets:
    permission: PermissionBudget = PermissionBudget()
    running: RunningBudget = RunningBudget()
    cost: CostBudget = CostBudget()
    impact: ImpactBudget = ImpactBudget()


@dataclass(frozen=True, slots=True)
class Spending:
    steps: int = 0
    calls: int = 0
    retries: int = 0
    seconds: float = 0.0
    in_flight: int = 0
    tokens: int = 0
    money: float = 0.0
    distance: float = 0.0
    """The longest move of the latest proposal."""
    moved: int = 0


class Meter:
    """Counts spending from any thread. A call reserves its worst case first, so parallel calls cannot overspend."""

    def __init__(self, budgets: Budgets) -> None:
        self.budgets = budgets
        self.out_of_money = False
        self._lock = threading.Lock()
        self._spent = Spending()
        self._busy = 0
        self._busy_since = 0.0
        self._reserved_tokens = 0
        self._reserved_money = 0.0

    @property
    def spent(self) -> Spending:
        with self._lock:
            open_time = time.monotonic() - self._busy_since if self._busy else 0.0
            return replace(self._spent, seconds=self._spent.seconds + open_time, in_flight=self._busy)

    def seconds_left(self) -> float:
        allowed = self.budgets.running.seconds
        if (left := allowed - self.spent.seconds) <= 0:
            raise ModelStoppedError("exhausted", f"The time budget of {allowed:g} s is spent.")
        return left

    def take_step(self) -> None:
        allowed = self.budgets.running.steps
        with self._lock:
            if self._spent.steps >= allowed:
                raise ModelStoppedError("exhausted", f"The budget of {allowed} proposals is spent.")
            self._spent = replace(self._spent, steps=self._spent.steps + 1)

    def count_moves(self, moves: Mapping[str, float]) -> None:
        with self._lock:
            self._spent = replace(self._spent, distance=max(moves.values(), default=0.0), moved=len(moves))

    def count_call(self, usage: Usage, money: float, *, retry: bool) -> None:
        with self._lock:
            spent = self._spent
            self._spent = replace(
                spent,
                calls=spent.calls + 1,
                retries=spent.retries + retry,
                tokens=spent.tokens + usage.tokens,
                money=spent.money + money,
            )

    @contextmanager
    def timing(self) -> Iterator[None]:
        with self._lock:
            if not self._busy:
                self._busy_since = time.monotonic()
            self._busy += 1
        try:
            yield
        finally:
            with self._lock:
                self._busy -= 1
                if not self._busy:
                    seconds = self._spent.seconds + time.monotonic() - self._busy_since
                    self._spent = replace(self._spent, seconds=seconds)

    @contextmanager
    def reserving(self, tokens: int, money: float) -> Iterator[None]:
        cost = self.budgets.cost
        with self._lock:
            if self._spent.tokens + self._reserved_tokens + tokens > cost.tokens:
                raise ModelStoppedError("exhausted", f"Another call could exceed the budget of {cost.tokens} tokens.")
            if money and self._spent.money + self._reserved_money + money > cost.money:
                self.out_of_money = True
                raise ModelStoppedError("exhausted", f"Another call could exceed the money budget of {cost.money:g}.")
            self._reserved_tokens += tokens
            self._reserved_money += money
        try:
            yield
        finally:
            with self._lock:
                self._reserved_tokens -= tokens
                self._reserved_money -= money
