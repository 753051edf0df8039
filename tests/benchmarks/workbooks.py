"""Importing a workbook, against openpyxl loading it with formulas and with values. CPU times, taken in turns.

Run as `python -m tests.benchmarks.workbooks [BOOK CELL_TO_REQUIRE CELL_TO_VARY...]`.
"""

import gc
import math
import re
import statistics
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import openpyxl

from workbench.garbage import collect_seldom
from workbench.importers.workbooks.api import RequiredCell, Roles, guess_varied, read_workbook, suggest_roles, translate

RUNS = 5
TARGET = 2


def write(path, count, shared=False):
    """A chain of labelled formulas that each read an input of their own, with the values that Excel would store."""
    book, values = openpyxl.Workbook(), [2.0]
    book.active.title = "S"
    book.active.append(["Start", 2.0])
    for row in range(2, count + 2):
        factor = 1 + row % 7 / 10
        book.active.append([f"Stage {row}", f"=SQRT(B{row - 1}*D{row})+IF(B{row - 1}>2,0.5,1)", "mm", factor])
        values.append(math.sqrt(values[-1] * factor) + (0.5 if values[-1] > 2 else 1))
    book.save(path)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    stored, sheet = iter(values[1:]), "xl/worksheets/sheet1.xml"
    parts[sheet] = re.sub(r"</f><v ?(?:/>|></v>)", lambda _: f"</f><v>{next(stored)}</v>", parts[sheet])
    if shared:  # as Excel stores a formula that was filled down
        head, tail = parts[sheet].split("<f>", 1)
        tail = re.sub(r"<f>.*?</f>", '<f t="shared" si="0"/>', tail)
        parts[sheet] = f'{head}<f t="shared" ref="B2:B{count + 1}" si="0">{tail}'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return path


def load(path):
    return [openpyxl.load_workbook(path, data_only=flag) for flag in (False, True)]


def derive(path, required, varied):
    book = read_workbook(path)
    suggest_roles(book)
    roles = Roles(
        {book.ref(cell): guess_varied(book, book.ref(cell)) for cell in varied},
        {book.ref(required): RequiredCell(high=9)},
    )
    return translate(book, roles)


def seconds(work, *arguments):
    gc.collect()
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def measure(title, path, required, varied, runs=RUNS):
    live = len(derive(path, required, varied).compared)
    times = [(seconds(load, path), seconds(derive, path, required, varied)) for _ in range(runs)]
    theirs, ours = map(statistics.median, zip(*times, strict=True))
    print(f"{title}, {live} live: {ours:.2f} s, openpyxl {theirs:.2f} s, ratio {ours / theirs:.1f} (target {TARGET})")
    return ours


def main(arguments):
    collect_seldom()  # as the command does
    if arguments:
        measure(arguments[0], Path(arguments[0]), arguments[1], arguments[2:])
        return
    with tempfile.TemporaryDirectory() as folder:
        small, large = write(Path(folder, "small.xlsx"), 2000), write(Path(folder, "large.xlsx"), 20000)
        measure("2,000 formulas", small, "B2001", ["D1902"])
        few = measure("2,000 formulas", small, "B2001", ["B1"])
        measure("2,000 shared formulas", write(Path(folder, "shared.xlsx"), 2000, shared=True), "B2001", ["B1"])
        many = measure("20,000 formulas", large, "B20001", ["B1"], runs=2)
        print(f"Ten times the live formulas take {many / few:.1f} times as long.")


if __name__ == "__main__":
    main(sys.argv[1:])
