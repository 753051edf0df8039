"""Maps and stepped tables, from the file to the certificate, against plain interpolation in fractions."""

import math
import random
from fractions import Fraction

import numpy as np
import pytest

from tests.solver.certificates import written
from tests.solver.problems import study_of
from workbench.formulas.derivatives import derivative
from workbench.formulas.floats import arrays, intervals_maps
from workbench.formulas.rigorous.slopes import ANY, Encloser, Enclosure, MaybeUndefined
from workbench.formulas.tree import Number
from workbench.ledger.meaning import contents
from workbench.proofs.certificate import dumps, loads
from workbench.proofs.checker import check
from workbench.proofs.maps import less_plane
from workbench.proofs.spans import Span, closed, meet, point
from workbench.proofs.terms import ProofNode
from workbench.quality.opposites import does_not_pass, with_opposites
from workbench.solver.verdicts import Solver
from workbench.solver.watch import Clock
from workbench.study.assertions import assess, values_at
from workbench.study.errors import StudyError
from workbench.study.reader import read_text

PUMP = {
    "inputs": ["rpm", "m^3/h"],
    "output": "%",
    "rows": [1200, 2100, 3000],
    "columns": [10, 20, 30, 40],
    "values": [[60, 68, 50, "-"], [45, 66, 73, 66], [36, 57, 70, 75]],
}
DUTY = {"speed": {"range": [1000, 3000], "unit": "rpm"}, "flow": {"range": [5, 45], "unit": "m^3/h"}}


def random_map(chance, lookup, empty):
    rows, columns = (sorted(chance.sample(range(-30, 31), chance.randint(2, 6))) for _ in range(2))
    values = [["-" if chance.random() < empty else chance.randint(-99, 99) / 10 for _ in columns] for _ in rows]
    values[0][0] = 1.5
    return {"rows": [n / 10 for n in rows], "columns": [n / 10 for n in columns], "values": values, "lookup": lookup}


def knots_of(table, key):
    return [Fraction(str(knot)) for knot in table[key]]


def weights(knots, x, lookup):
    if not knots[0] <= x <= knots[-1]:
        return None
    below, above = max(i for i, k in enumerate(knots) if k <= x), min(i for i, k in enumerate(knots) if k >= x)
    if below == above or lookup != "linear":
        return {above if lookup == "above" else below: 1}
    share = (x - knots[below]) / (knots[above] - knots[below])
    return {below: 1 - share, above: share}


def oracle(table, x, y):
    down, along = (weights(knots_of(table, key), at, table["lookup"]) for key, at in (("rows", x), ("columns", y)))
    if not down or not along or any(table["values"][i][j] == "-" for i in down for j in along):
        return None
    return sum(a * b * Fraction(str(table["values"][i][j])) for i, a in down.items() for j, b in along.items())


def spot(chance, knots):
    return chance.choice([chance.choice(knots), *[Fraction(chance.uniform(knots[0] - 0.1, knots[-1] + 0.1))] * 2])


def map_study(table, *constraints):
    return study_of({"x": [-4, 4], "y": [-4, 4]}, constraints, tables={"t": table}, derived={"f": "t(x, y)"})


def assert_paradox(study):
    assert Solver(study).decide(20).verdict == "paradox"
    check(study, loads(dumps(written(study, study.blocking, Clock(20)))))


@pytest.mark.parametrize("lookup", ["linear", "below", "above"])
def test_every_evaluator_reads_a_map_as_plain_interpolation_does(lookup):
    chance, defined = random.Random(lookup), 0
    for _ in range(15):
        study = map_study(table := random_map(chance, lookup, 0.1), "f > 0")
        node = study.derived["f"].expression
        slope = derivative(node, {"x": Number(Fraction(1)), "y": Number(Fraction(2))}.get)
        for _ in range(15):
            x, y = spot(chance, knots_of(table, "rows")), spot(chance, knots_of(table, "columns"))
            expected, floats = oracle(table, x, y), {"x": float(x), "y": float(y)}
            exact, rough = values_at(study, {"x": x, "y": y})["f"], float(arrays.evaluate(node, floats))
            if expected is None:
                assert exact is None and math.isnan(rough)
                continue
            defined += 1
            assert [exact, rough] == pytest.approx([expected] * 2, abs=1e-9)
            step = Fraction(1, 10**12)
            if (further := oracle(table, x + step, y + 2 * step)) is not None and lookup == "linear":
                assert float(arrays.evaluate(slope, floats)) == pytest.approx((further - expected) / step, abs=1e-6)
            box = {name: Enclosure((at - 0.1, at + 0.1), {name: (1.0, 1.0)}) for name, at in floats.items()}
            try:
                found = Encloser(box.__getitem__).value(node)
            except MaybeUndefined:
                continue
            moved, (least, most) = oracle(table, x + Fraction(9, 100), y), found.slopes.get("x", (0, 0))
            assert found.bounds[0] <= min(expected, moved) and max(expected, moved) <= found.bounds[1]
            assert least <= (moved - expected) * 100 / 9 <= most
            assert lookup == "linear" or moved == expected or (least, most) == ANY
    assert defined > 100


def test_the_solver_s_bounds_and_the_checker_s_hold_every_point_of_a_box():
    chance = random.Random(5)
    for _ in range(150):
        table = random_map(chance, "linear", 0)
        rows, columns, cells = table["rows"], table["columns"], [cell for line in table["values"] for cell in line]
        surface = intervals_maps.Surface(rows, columns, cells)
        term = ProofNode(
            "map", (0, 1), tuple(Fraction(str(n)) for n in (len(rows), len(columns), *rows, *columns, *cells))
        )
        (x0, x, x1), (y0, y, y1) = (sorted(float(spot(chance, knots)) for _ in range(3)) for knots in (rows, columns))
        axes = ((x, knots_of(table, "rows")), (y, knots_of(table, "columns")))
        value = oracle(table, *[min(max(Fraction(at), knots[0]), knots[-1]) for at, knots in axes])
        vertices, s, t = surface.vertices((x0, x1), (y0, y1)), chance.uniform(-9, 9), chance.uniform(-9, 9)
        spans = closed(Fraction(x0), Fraction(x1)), closed(Fraction(y0), Fraction(y1))
        batch = [float(end[0]) for end in surface.images(np.array([[x0], [x1]]), np.array([[y0], [y1]]))]
        plane = Fraction(s), Fraction(t)
        for (least, most), exact, inside in (
            (surface.image(vertices), less_plane(term, *spans), value),
            (batch, less_plane(term, *spans), value),
            (
                intervals_maps.less_plane(vertices, s, t),
                less_plane(term, *spans, *plane),
                value - plane[0] * Fraction(x) - plane[1] * Fraction(y),
            ),
        ):
            assert least <= exact.low[0] <= inside <= exact.high[0] <= most
            assert most - least <= exact.high[0] - exact.low[0] + 1e-8
        near = math.nextafter(value, -math.inf), math.nextafter(value, math.inf)
        for at, (first, last) in zip((x, y), intervals_maps.preimage(vertices, *near), strict=True):
            assert first <= at <= last


def test_the_checker_leaves_out_only_what_an_open_box_does_not_reach():
    level, rising = (ProofNode("map", (0, 1), (2, 2, 0, 1, 0, 1, 0, 0, top, top)) for top in (0, 1))
    between = Span((0, 1), (1, -1))
    assert less_plane(level, between, between) == point(0)
    assert meet(less_plane(rising, between, between), closed(0, 1)) == between


@pytest.mark.parametrize("seed", range(12))
def test_the_best_of_a_map_is_reached_and_nothing_better_can_be(seed):
    """Less a plane. A stepped map is tilted so that its best is reached, and not merely approached."""
    lookup = ("linear", "linear", "below", "above")[seed % 4]
    table, tilt = random_map(random.Random(seed), lookup, 0.25 * (seed % 3 > 0)), -1 if lookup == "above" else 1
    corners = [(x, y) for x in knots_of(table, "rows") for y in knots_of(table, "columns")]
    best = max(value - tilt * (2 * x + y) for x, y in corners if (value := oracle(table, x, y)) is not None)
    measure = f"f - {tilt} * (2 * x + y)"
    assert Solver(map_study(table, f"{measure} >= {float(best - Fraction(1, 100))}")).decide(20).verdict == "feasible"
    assert_paradox(map_study(table, f"{measure} >= {float(best + Fraction(1, 100))}"))


def test_a_map_reads_its_units_and_names_what_it_lacks():
    study = study_of(DUTY, ["eta(speed, flow) >= 59.75 [%]"], tables={"eta": PUMP})
    for speed, flow, status, cause in [
        (1650, 15, "pass", ""),
        (1650, 14.5, "fail", ""),
        (1650, 30, "pass", ""),
        (2100, 40, "pass", ""),
        (1650, 31, "error", "an empty cell of the table eta"),
        (1100, 20, "error", "outside the table eta"),
    ]:
        finding = assess(study, {"speed": Fraction(speed), "flow": Fraction(flow)}).findings["c1"]
        assert finding.status == status and cause in repr(finding)


@pytest.mark.parametrize(
    "constraints",
    [
        ["eta(speed, flow) > 75 [%]"],
        ["eta(speed, flow) > 0 [%]", "speed < 2100 [rpm]", "flow > 30 [m^3/h]"],
        ["eta(speed, 25 [m^3/h]) > 69.5 [%]"],
    ],
    ids=str,
)
def test_limits_that_touch_a_map_s_cells_are_settled_exactly(constraints):
    assert_paradox(study_of(DUTY, constraints, tables={"eta": PUMP}))


def test_the_solver_finds_where_a_map_has_no_value():
    ranges = {"speed": {"range": [1200, 3000], "unit": "rpm"}, "flow": {"range": [10, 40], "unit": "m^3/h"}}
    study = study_of(ranges, ["eta(speed, flow) > 0 [%]"], tables={"eta": PUMP})
    design = Solver(with_opposites(study)).decide(20, constraints=[does_not_pass("c1")]).design
    assert design["speed"] < 2100 and design["flow"] > 30


def test_a_worst_case_is_proved_along_a_map_s_edge():
    flow = {"value": "30 m^3/h", "tolerance": "3 m^3/h"}
    for least, status in (("66.1", "pass"), ("66.2", "fail")):
        constraint = f"eta(speed, flow) >= {least} [%]"
        study = study_of({"speed": DUTY["speed"]}, [constraint], tables={"eta": PUMP}, parameters={"flow": flow})
        assert assess(study, {"speed": Fraction(3000)}).findings["c1"].status == status


@pytest.mark.parametrize(("lookup", "expected"), [("below", [3, 3, 1, 1, 7]), ("above", [3, 1, 1, 7, 7])])
def test_a_stepped_table_reads_the_input_at_or_beside_its_argument(lookup, expected):
    table = {"input": "mm", "points": [[0.1, 3], [0.3, 1], [0.7, 7]], "lookup": lookup}
    ranges = {"d": {"range": [0, 1], "unit": "cm"}}
    study = study_of(ranges, ["f < 1"], tables={"t": table}, derived={"f": "t(d)"})
    for d, value in zip(
        ("0.009", "0.01", "0.02", "0.03", "0.05", "0.07", "0.071"), [None, *expected, None], strict=True
    ):
        rough = float(arrays.evaluate(study.derived["f"].expression, {"d": float(d) / 100}))
        assert values_at(study, {"d": Fraction(d)})["f"] == value == (None if math.isnan(rough) else rough)
    assert_paradox(study)
    beside = "d < 0.3 [mm]" if lookup == "below" else "d > 0.3 [mm]"
    assert_paradox(study_of(ranges, ["t(d) <= 1", beside], tables={"t": table}))
    on_it = study_of(ranges, ["t(d) <= 1", beside.replace(" 0.3", "= 0.3")], tables={"t": table})
    assert Solver(on_it).decide(20).design == {"d": Fraction("0.03")}


MAP = """format: 1
tables:
  t:
    inputs: [m, s]
    rows: [1, 2, 3]
    columns: [20, 10]
    values:
      - [1, 2]
      - [3, ""]
      - [-, 6]
variables: {x: {range: [1, 3], unit: m}}
constraints:
  c: t(x, 20 [s]) > 0
"""


def test_a_map_may_run_downward_and_means_the_same():
    rising = (
        MAP.replace("20, 10", "10, 20").replace("[1, 2]", "[2, 1]").replace('3, ""', '"-", 3').replace("-, 6", "6, -")
    )
    hashes = [contents(read_text(text))["table:t"] for text in (MAP, rising, MAP.replace("-, 6", "0, 6"))]
    assert (
        hashes[0]
        == hashes[1]
        != hashes[2]
        != contents(read_text(MAP.replace("rows:", "lookup: below\n    rows:")))["table:t"]
    )


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ('[3, ""]', "[3]", 9, "the row for 2 has values for 1"),
        ('[3, ""]', "3", 9, "Each row of values is a list"),
        ("[-, 6]", "[5, six]", 10, "six"),
        ("      - [-, 6]\n", "", 8, "3 rows, but values for 2"),
        ("[1, 2, 3]", "[1, 3, 2]", 5, "2 follows 3"),
        ("[20, 10]", "[20, 20]", 6, "column 20 is given twice"),
        ("[20, 10]", "[20]", 6, "at least 2 columns"),
        ("[20, 10]", str(list(range(14_000))), 5, "limit is 40,000"),
        ("[m, s]", "[m]", 4, "the rows' unit and then the columns'"),
        ("inputs: [m, s]", "input: m", 4, "some of each"),
        ("inputs: [m, s]", "lookup: nearest", 4, "linear, below, above"),
        ("t(x, 20 [s])", "t(x)", 13, "takes two values"),
        ("t(x, 20 [s])", "t(20 [s], x)", 13, "the row input of t"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_faulty_map_is_refused_at_the_line_written(old, new, line, message):
    with pytest.raises(StudyError) as error:
        read_text(MAP.replace(old, new))
    assert error.value.faults[0].line == line and message in error.value.faults[0].cause


def test_a_table_keeps_the_hash_that_the_first_release_gave_it():
    table = {"input": "degC", "output": "%", "points": [[0, 1], [0.3, 5], [2, 3]]}
    plain, stepped = (
        contents(study_of({"x": [0, 1]}, ["x > 0"], tables={"t": table | more}))["table:t"].hash
        for more in ({}, {"lookup": "below"})
    )
    assert plain == "20de685f45f18815c040d214f73478db2bfcb11bbc1e6c04023ceb3e9a89be8e" != stepped
