"""Excel's operators and functions, as they act on live values."""

from workbench.importers.workbooks.calculation.functions import (
    aggregates,
    arithmetic,
    complex_numbers,
    conversion,
    logic,
    lookups,
    matrices,
    places,
    regression,
)
from workbench.importers.workbooks.calculation.functions.registry import FUNCTIONS

__all__ = [
    "FUNCTIONS",
    "aggregates",
    "arithmetic",
    "complex_numbers",
    "conversion",
    "logic",
    "lookups",
    "matrices",
    "places",
    "regression",
]
