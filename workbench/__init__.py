"""CAAF Workbench: find a design that meets every requirement, or prove that none exists.

The names in `__all__` are the whole public API. Everything in the subpackages may change between releases.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from workbench.version import VERSION

if TYPE_CHECKING:
    from workbench._api import (
        Answer,
        Check,
        Front,
        Solution,
        StudyError,
        Sweep,
        check,
        decide,
        from_dict,
        front,
        load,
        solve,
        sweep,
        with_changes,
    )

__all__ = [
    "Answer",
    "Check",
    "Front",
    "Solution",
    "StudyError",
    "Sweep",
    "__version__",
    "check",
    "decide",
    "from_dict",
    "front",
    "load",
    "solve",
    "sweep",
    "with_changes",
]
__version__ = VERSION


def __getattr__(name: str) -> object:
    """Import the API when it is first used, so that the command and the window start quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'workbench' has no attribute {name!r}")
    from workbench import _api

    return getattr(_api, name)
