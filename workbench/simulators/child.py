"""The far side of a run of an FMU or a plug-in: a process of its own, so that it can hang or crash alone."""

from __future__ import annotations

import json
import sys
from pathlib import Path

FLAG = "--simulator-process"
RESULT = "workbench-result.json"
FAILURE = "workbench-failure.txt"
"""Why an FMU gave no result, where that is known."""


def serve() -> int:
    """Answer the request on stdin in a file, since the tool may print what it likes."""
    from importlib import metadata

    from workbench.locations import PLUGIN_GROUP

    result, failure = Path(RESULT).absolute(), Path(FAILURE).absolute()
    try:
        request = json.load(sys.stdin)
        if request["fmu"]:
            from workbench.simulators.fmu import simulate

            try:
                outputs = simulate(*(request[key] for key in ("fmu", "inputs", "units", "outputs", "options")))
            except ValueError as error:
                failure.write_text(str(error), encoding="utf-8")
                return 0
        else:
            (entry,) = metadata.entry_points(group=PLUGIN_GROUP, name=request["plugin"])
            outputs = entry.load()(request["inputs"], request["options"])
        # `item` turns NumPy's scalars into Python's, and keeps a boolean from passing as a number.
        text = json.dumps(dict(outputs), default=lambda value: value.item() if hasattr(value, "item") else str(value))
        result.write_text(text, encoding="utf-8")
    except Exception as error:
        print(f"{type(error).__name__}: {error}", file=sys.stderr)
        return 1
    return 0
