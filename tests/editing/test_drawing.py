import math
import random
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest

from workbench.editing import shapes
from workbench.editing.limits import limit_at
from workbench.editing.yaml_text.document import EditError, StudyText
from workbench.formulas.floats.arrays import slack
from workbench.formulas.reading import parse
from workbench.formulas.unit_text.units import parse_unit
from workbench.study.assertions import accepts
from workbench.study.reader import read_text


def study_text(condition, units=("m", "m")):
    return f"""format: 1
parameters: {{reach: 4 m}}
variables:
  x: {{unit: "{units[0]}", range: [-50, 50]}}
  y: {{unit: "{units[1]}", range: [-50, 50]}}
constraints:
  c: {condition}
"""


def winds_round(corners, x, y):
    angles = [math.atan2(b - y, a - x) for a, b in corners]
    return abs(sum(math.remainder(b - a, math.tau) for a, b in zip(angles, angles[1:] + angles[:1], strict=True))) > 1


@pytest.mark.parametrize(
    "units", [("m", "s"), ("degC", "degF"), ("%", "deg"), ("", "rpm"), ("deg", "degC"), ("K", "%")]
)
def test_a_polygon_admits_exactly_the_points_inside_or_outside_it(units):
    chance = random.Random(str(units))
    axes = [shapes.ShapeAxis(name, parse_unit(unit)) for name, unit in zip("xy", units, strict=True)]
    for count in (3, 5, 9):
        polar = [(chance.uniform(10, 45), math.tau * (n + chance.random() / 3) / count) for n in range(count)]
        corners = [(Fraction(round(r * math.cos(a))), Fraction(round(r * math.sin(a)))) for r, a in polar]
        corners = corners[:: chance.choice([1, -1])]
        for keep_in in (True, False):
            study = read_text(study_text(shapes.polygon(*axes, corners, keep_in=keep_in), units))
            for _ in range(25):
                x, y = chance.uniform(-40, 40), chance.uniform(-40, 40)
                assert accepts(study, {"x": Fraction(x), "y": Fraction(y)}) == (winds_round(corners, x, y) == keep_in)


def test_spirals_combs_and_other_polygons_on_a_coarse_grid_keep_their_insides():
    chance, axes = random.Random(1), [shapes.ShapeAxis(name, parse_unit("")) for name in "xy"]
    x, y = (grid.ravel() for grid in np.meshgrid(np.arange(-1.137, 7, 0.5), np.arange(-1.271, 7, 0.5)))
    for _ in range(20):
        corners = [(Fraction(a), Fraction(b)) for a, b in ((0, 0), (6, 0), (3, 6))]
        formula = ""
        for _ in range(30):
            at, corner = chance.randrange(len(corners)), (Fraction(chance.randrange(7)), Fraction(chance.randrange(7)))
            with suppress(EditError):
                formula = shapes.polygon(*axes, grown := [*corners[:at], corner, *corners[at:]], keep_in=True)
                corners = grown
        inside = [winds_round([(float(a), float(b)) for a, b in corners], *point) for point in zip(x, y, strict=True)]
        assert (slack(parse(formula), {"x": x, "y": y}) > 0).tolist() == inside, corners


@pytest.mark.parametrize("corners", [[(0, 0), (4, 4), (4, 0), (0, 4)], [(0, 0), (1, 1), (2, 2)]])
def test_a_polygon_with_no_clear_inside_is_refused(corners):
    axis = shapes.ShapeAxis("x", parse_unit("m"))
    with pytest.raises(EditError):
        shapes.polygon(axis, axis, corners, keep_in=True)


@pytest.mark.parametrize(
    ("condition", "start", "end", "old", "new"),
    [
        ("x <= 300 [cm]", (3, 0), (4.5, 7), "300", "450"),
        ("-2 [m] <= x <= 5 [m]", (-2, 0), (1, 0), "-2", "1"),
        ("-2 [m] <= x <= 5 [m]", (5, 0), (-1, 0), "5 [m]", "-1 [m]"),
        ("x + y <= 0.5 * reach", (1, 1), (2, 3), "4 m", "10 m"),
        ("y >= 2 * x - 3 [m]", (2, 1), (4, 1), "3 [m]", "7 [m]"),
        ("x * y <= (6 [m^2])", (2, 3), (4, 3), "6 [m", "12 [m"),
    ],
)
def test_a_dragged_boundary_passes_through_the_pointer(condition, start, end, old, new):
    def around(x, y):
        return [{"x": Fraction(x + dx), "y": Fraction(y + dy)} for dx, dy in ((0, 0), (0.01, 0), (0, 0.01))]

    text, (pressed, *steps), (released, *beside) = study_text(condition), around(*start), around(*end)
    limit = limit_at(read_text(text), "c", pressed, steps)
    assert limit.written(StudyText(text), limit.through(released, beside)).text == text.replace(old, new)
