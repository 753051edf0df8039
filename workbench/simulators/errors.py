"""Why a tool gave no result. The assertion engine reports any MeasurementError as `error`."""

from __future__ import annotations

from workbench.study.points import MeasurementError


class ToolFailed(MeasurementError):
    """It ran, and hung, crashed or gave nothing usable."""


class Unavailable(MeasurementError):
    """It cannot start: its program, a package or a file is missing."""


class Untrusted(MeasurementError):
    """The user has not trusted it as it now is."""


class UnknownResult(MeasurementError):
    """An earlier run started, and its end was never recorded."""


class Cancelled(Exception):
    """The user stopped the work. That is no finding, so it passes through the assertion engine."""

    def __init__(self) -> None:
        super().__init__("The simulator was stopped.")


class StoreError(Exception):
    """The user's list of trusted tools cannot be used."""
