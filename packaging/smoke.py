"""Do the main job with an installed copy, from a scratch folder: `python packaging/smoke.py COMMAND...`."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path


def smoke_test(command: Sequence[str]) -> None:
    """Raises SystemExit at the first step that goes wrong."""
    with tempfile.TemporaryDirectory() as scratch:
        environment = {**os.environ, "WORKBENCH_HOME": scratch, "QT_QPA_PLATFORM": "offscreen"}

        def run(expected: int, *arguments: str) -> str:
            reply = subprocess.run(
                [*command, *arguments], cwd=scratch, env=environment, capture_output=True, encoding="utf-8", timeout=240
            )
            if reply.returncode != expected or "Traceback" in reply.stderr:
                sys.exit(f"`{' '.join(arguments)}` gave exit {reply.returncode}, not {expected}:\n{reply.stderr}")
            return reply.stdout

        study = run(0, "bundled", "l3_degradation").strip()
        if json.loads(run(1, "solve", study, "--json", "--proof", "proof.json"))["verdict"] != "paradox":
            sys.exit("The driving study is not a paradox.")
        run(0, "check-proof", study, "proof.json")
        run(1, "run", study)
        run(0, "relax", study, "max_deceleration=3.6 m/s^2", "--reason", "Smoke test")
        if json.loads(run(0, "run", study, "--json"))["outcome"] != "converged":
            sys.exit("The run did not converge after the relaxation.")
        run(0, "audit", "verify", str(Path(study).with_suffix(".audit.jsonl")))
        run(0, study, "--screenshot", "window.png")
        run(0, "report", study, "-o", "report.pdf")
        run(0, "export", study, "-o", "table.xlsx")
        for name in ("window.png", "report.pdf"):
            if Path(scratch, name).stat().st_size < 10_000:
                sys.exit(f"{name} is all but empty.")


if __name__ == "__main__":
    smoke_test(sys.argv[1:] or ["workbench"])
    print("The installed copy does the main job.")
