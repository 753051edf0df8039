"""Random actions in every mode of the window: no exception, no leaked thread, no steady growth, audit files intact.

    python tests/benchmarks/soak.py [ACTIONS [SEED]] [--hasty]

A seed fixes the whole sequence, which the fingerprint shows. With --hasty, actions also come amid background work, and
so depend on how far that has got.
"""

import argparse
import contextlib
import faulthandler
import hashlib
import io
import os
import resource
import shutil
import sys
import tempfile
import threading
import time
import traceback
from collections import Counter
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

import openpyxl
from openpyxl.worksheet.datavalidation import DataValidation
from PySide6.QtWidgets import QApplication

from tests.gui.monkey import Monkey, confined
from workbench.cli import main as workbench
from workbench.garbage import collect_everything
from workbench.gui.application import dispose
from workbench.gui.features import install_all
from workbench.gui.shell import Shell
from workbench.locations import BUNDLED_STUDIES

STUDIES = ("l3_degradation", "flow_reactor", "flow_reactor_feasible", "pump_station", "heat_sink")
BEAM = (
    ("Width", 20, "mm"),
    ("Height", 30, "mm"),
    ("Check", "Value", "Limit", "Result", "Owner"),
    ("Area", "=B1*B2", 600, '=IF(B4>=C4,"PASS","FAIL")', "Stress"),
    ("Cost", "=B4*2+B2", 900, '=IF(B5<=C5,"PASS","FAIL")', "Finance"),
)
STAGES = 5
MOST_GROWTH = 0.15
"""Over the last two fifths of the run, by when most modules have been imported and most panels built."""


def resident_megabytes():
    # The window does both from time to time; doing them now keeps their timing out of the figure.
    collect_everything()
    statm = Path("/proc/self/statm")
    if statm.exists():
        return int(statm.read_text().split()[1]) * resource.getpagesize() / 2**20
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def files_to_open(folder):
    """Studies, and what leads into Workbook mode and the import dialog. The workbook is small, so it solves at once."""
    shutil.copytree(BUNDLED_STUDIES, folder)
    book = openpyxl.Workbook()
    for row in BEAM:
        book.active.append(row)
    book.active.add_data_validation(DataValidation("decimal", formula1="10", formula2="40", sqref="B1:B2"))
    book.save(folder / "beam.xlsx")
    (folder / "needs.csv").write_text("ID,Requirement,Owner\nR1,The mass shall not exceed 12 kg.,Structures\n")
    return [folder / name for name in (*(f"{name}.yaml" for name in STUDIES), "beam.xlsx", "needs.csv")]


def widgets_by_owner():
    """Counted by the nearest of the product's own classes above each, so that a leak names its place."""

    def owner(widget):
        while widget.parentWidget() and not type(widget).__module__.startswith("workbench."):
            widget = widget.parentWidget()
        return type(widget).__name__

    return Counter(map(owner, QApplication.allWidgets()))


def soak(folder, actions, seed, hasty):
    shell = Shell("light")
    shell.settings.set("design.animate", False)
    install_all(shell)
    shell.window.resize(1366, 768)
    shell.window.show()
    monkey = Monkey(shell, seed, files_to_open(folder / "studies"), folder, hasty)
    started, memory, widgets = time.monotonic(), [], []
    # Otherwise each page that is shown for the first time, however late, would look like a leak.
    monkey.tour()
    for _ in range(STAGES):
        shell.trigger("view.start")
        monkey.play(actions // STAGES)
        memory.append(resident_megabytes())
        widgets.append(widgets_by_owner())
    missed = [mode for mode in ("start", *shell.extensions.modes) if not monkey.modes[mode]]
    dispose(shell)
    shell.jobs.pool.close()
    threads = threading.active_count() - 1
    audits = sorted(folder.rglob("*.audit.jsonl"))
    with contextlib.redirect_stdout(io.StringIO()):
        intact = sum(workbench(["audit", "verify", str(path)]) == 0 for path in audits)
    for error, log in {repr(error): (error, log) for error, log in monkey.errors}.values():
        print(f"After {log}:", *traceback.format_exception(error), file=sys.stderr)
    print(f"| {actions} random actions, seed {seed}{', hasty' * hasty} | Result |\n| --- | --- |")
    print(f"| Actions in each mode | {', '.join(f'{mode} {count}' for mode, count in monkey.modes.most_common())} |")
    print(f"| Fingerprint of the actions | {hashlib.sha256(repr(monkey.log).encode()).hexdigest()[:12]} |")
    print(f"| Exceptions | {len(monkey.errors)} |\n| Threads left | {threads} |")
    print(f"| Memory after each fifth (MB) | {', '.join(f'{size:.0f}' for size in memory)} |")
    print(f"| Widgets after each fifth | {', '.join(str(each.total()) for each in widgets)} |")
    grown = ", ".join(f"{name} +{count}" for name, count in (widgets[-1] - widgets[2]).most_common(5))
    print(f"| Most widgets added in the last two fifths | {grown or 'none'} |")
    print(f"| Modes missed | {', '.join(missed) or 'none'} |")
    cpu = sum(os.times()[:4])
    print(f"| CPU for 1,000 actions, with the workers | {cpu * 1000 / actions:.0f} s |")
    print(f"| Audit files that verify | {intact} of {len(audits)} |\n| Time | {time.monotonic() - started:.0f} s |")
    steady = memory[-1] < memory[2] * (1 + MOST_GROWTH) and widgets[-1].total() < widgets[2].total() * (1 + MOST_GROWTH)
    return steady and not (monkey.errors or threads or missed) and intact == len(audits)


if __name__ == "__main__":
    faulthandler.enable()
    application = QApplication([])
    sys.setswitchinterval(1e-4)
    parser = argparse.ArgumentParser()
    parser.add_argument("actions", type=int, nargs="?", default=5000)
    parser.add_argument("seed", type=int, nargs="?", default=1)
    parser.add_argument("--hasty", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, confined(Path(scratch)):
        passed = soak(Path(scratch), **vars(arguments))
    sys.exit(0 if passed else 1)
