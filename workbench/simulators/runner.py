"""A study's tools, as the assertion engine's source of simulated values for the length of one command."""

from __future__ import annotations

import contextlib
import os
import shlex
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from fractions import Fraction
from typing import TypeVar

from workbench.formulas.decimals import decimal_text, round_to
from workbench.formulas.quantity import Quantity
from workbench.simulators import runs
from workbench.simulators.errors import ToolFailed, Unavailable, UnknownResult, Untrusted
from workbench.simulators.launch import launch
from workbench.simulators.tools import InstalledTool
from workbench.simulators.trust import doubt
from workbench.study.model import Simulator
from workbench.study.points import Measured, MeasurementError

Result = TypeVar("Result")

WORKERS = min(os.cpu_count() or 1, 4)
_DIGITS = 17


class ToolRunner:
    """Safe on several threads. A run that failed is not made again by the same runner, and is never cached."""

    def __init__(
        self,
        identify: Callable[[Simulator], InstalledTool],
        cancelled: Callable[[], bool] = lambda: False,
        workers: int = WORKERS,
    ) -> None:
        self.workers = workers
        self.started: list[str] = []
        """The key of each run that was really made."""
        self.limit: int | None = None
        """The number of started runs beyond which `settle` starts no more."""
        self.over_limit = False
        """Whether the last `settle` left out a run for that reason."""
        self._results: dict[str, Mapping[str, Fraction] | MeasurementError] = {}
        self._identify, self._cancelled = identify, cancelled
        self._tools: dict[str, InstalledTool] = {}
        self._abandoned = threading.Event()

    def __call__(self, simulator: Simulator, inputs: Mapping[str, Quantity]) -> Mapping[str, Quantity]:
        tool, numbers = self.tool(simulator), _decimals(simulator, inputs)
        key = runs.key_of(tool, numbers)
        try:
            return _quantities(simulator, self._result(tool, key))
        except _NotRun:
            return _quantities(simulator, self._run(tool, key, numbers))

    def known(self, simulator: Simulator, inputs: Mapping[str, Quantity]) -> Mapping[str, Quantity]:
        """Like a call, but it starts nothing."""
        tool = self.tool(simulator)
        return _quantities(simulator, self._result(tool, runs.key_of(tool, _decimals(simulator, inputs))))

    def tool(self, simulator: Simulator) -> InstalledTool:
        if simulator.name not in self._tools or self._tools[simulator.name].simulator != simulator:
            self._tools[simulator.name] = self._identify(simulator)
        return self._tools[simulator.name]

    def require_ready(self, tool: InstalledTool) -> None:
        if tool.fault:
            raise Unavailable(tool.fault)
        if why := doubt(tool):
            raise Untrusted(f"{why}. Look at it in the Simulators tab, or with: {_trust_command(tool)}")

    def require_known_results(self, tool: InstalledTool) -> None:
        if lost := runs.interrupted(tool):
            raise _unknown(tool, lost[0].description)

    def settle(self, work: Callable[[Measured], Result]) -> Result:
        """Do work that has no side effects, with the runs that it needs made in parallel.

        The work is tried on the results at hand, the runs that it missed are made, and so on until it misses none.
        """
        missed: dict[str, tuple[Simulator, Mapping[str, Quantity]]] = {}
        asked: set[str] = set()

        def noting(simulator: Simulator, inputs: Mapping[str, Quantity]) -> Mapping[str, Quantity]:
            try:
                return self.known(simulator, inputs)
            except _NotRun:
                if (key := runs.key_of(self.tool(simulator), _decimals(simulator, inputs))) not in asked:
                    missed[key] = simulator, inputs
                raise

        while True:
            result = work(noting)
            keys = list(missed)[: None if self.limit is None else max(0, self.limit - len(self.started))]
            self.over_limit = len(keys) < len(missed)
            if not keys:
                return result
            self._run_all([missed[key] for key in keys])
            asked.update(keys)
            missed.clear()

    def _run_all(self, requests: Sequence[tuple[Simulator, Mapping[str, Quantity]]]) -> None:
        with ThreadPoolExecutor(self.workers, thread_name_prefix="simulator") as pool:
            try:
                for future in as_completed([pool.submit(self, *request) for request in requests]):
                    with contextlib.suppress(MeasurementError):
                        future.result()
            except BaseException:
                # Or leaving the pool would wait for every tool to finish.
                self._abandoned.set()
                raise

    def _stopped(self) -> bool:
        return self._abandoned.is_set() or self._cancelled()

    def _run(self, tool: InstalledTool, key: str, inputs: Mapping[str, str]) -> Mapping[str, Fraction]:
        with runs.turn(tool, key, self._stopped):
            if key not in self._results:
                try:
                    self._results[key] = runs.cached(tool, key) or self._launch(tool, key, inputs)
                except MeasurementError as error:
                    self._results[key] = error
        return self._result(tool, key)

    def _launch(self, tool: InstalledTool, key: str, inputs: Mapping[str, str]) -> Mapping[str, Fraction]:
        if runs.was_interrupted(tool, key):
            raise _unknown(tool, "an earlier run with these values")
        self.require_ready(now := self._identify(tool.simulator))
        if now != tool:
            raise Untrusted("it changed while it was in use")
        with runs.intending(tool, key, inputs):
            self.started.append(key)
            try:
                outputs = launch(tool, inputs, self._stopped)
            except OSError as error:
                raise ToolFailed(str(error)) from None
            runs.keep(tool, key, outputs)
        return outputs

    def _result(self, tool: InstalledTool, key: str) -> Mapping[str, Fraction]:
        if key not in self._results:
            self.require_ready(tool)
            if (outputs := runs.cached(tool, key)) is None:
                raise _NotRun("it has not been run with these values")
            self._results[key] = outputs
        if isinstance(result := self._results[key], MeasurementError):
            raise result.with_traceback(None)
        return result


class _NotRun(MeasurementError):
    """The result is not at hand, and nothing stands in the way of a run."""


def _decimals(simulator: Simulator, inputs: Mapping[str, Quantity]) -> dict[str, str]:
    return {name: decimal_text(round_to(inputs[name].to(unit), _DIGITS)) for name, unit in simulator.inputs.items()}


def _quantities(simulator: Simulator, numbers: Mapping[str, Fraction]) -> dict[str, Quantity]:
    return {name: Quantity(numbers[name], output.unit) for name, output in simulator.outputs.items()}


def _trust_command(tool: InstalledTool) -> str:
    return f"workbench trust {shlex.quote(tool.study.name)}"


def _unknown(tool: InstalledTool, run: str) -> UnknownResult:
    return UnknownResult(
        f"{run} was interrupted, so its result is unknown. "
        f"Allow it to be repeated in the Simulators tab, or with: {_trust_command(tool)} --repeat"
    )
