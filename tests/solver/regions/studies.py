"""Seeded random studies with curved, undefined, discrete and toleranced parts, for checks against the engine."""

import random
from fractions import Fraction
from pathlib import Path

from workbench.study.reader import load, read_text

CASES = Path(__file__).parents[2] / "cases" / "studies"

SHAPES = (
    "(x - {a})^2 + (y - {b})^2 <= p * {c} + 9",
    "(x - {a})^2 + (y - {b})^2 >= p",
    "x * y * p + z >= {c}",
    "sqrt(x - {a} + 3) + z >= p / 2",
    "x + p * sin(y) <= {a} + z + 3",
    "x <= {a} or y >= {b} - p",
    "if(x > {a}, y, z + 2) <= {b} + p + 2",
    "1 <= x / p + floor(y) - z <= {c} + 3",
    "exp(x / 4) - y * z / 3 - p - {a} <= 0",
)


def reactor(limit):
    return load(CASES / "flow_reactor.yaml", {"max_residence_time": f"{limit} s"})


def random_study(seed):
    draw = random.Random(seed)
    tolerance = ", tolerance: 0.1" * (seed % 2)
    y = draw.choice(["range: [0, 10]", "range: [0, 10], type: integer", "choices: [0.3, 1.1, 4, 6.6, 9.9]"])
    lines = [
        "format: 1",
        f"parameters: {{p: {{value: 2{tolerance}}}}}",
        f"variables: {{x: {{range: [0, 10]{tolerance}}}, y: {{{y}}}, z: {{range: [0, 4]}}}}",
        "cases: {hot: {values: {p: 2.5}}}" * (seed % 3 == 0),
        "constraints:",
    ]
    for index, shape in enumerate(draw.sample(SHAPES, 3)):
        lines.append(f"  c{index}: " + shape.format(a=draw.randint(3, 7), b=draw.randint(3, 7), c=draw.randint(2, 9)))
    return read_text("\n".join(lines))


def value_between(variable, low, high, draw):
    """An allowed value, often at an end, where a wrong claim is likeliest."""
    share = draw.choice([0, 1, Fraction(draw.randrange(1000), 1000)])
    return variable.nearest(Fraction(low) + (Fraction(high) - Fraction(low)) * share)
