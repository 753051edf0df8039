"""Scripted models that several tests share."""

import re
from functools import cache

from workbench.locations import BUNDLED_STUDIES
from workbench.study.reader import load


@cache
def bundled(name):
    return load(BUNDLED_STUDIES / f"{name}.yaml")


def each_variable(request, end):
    return {name: schema[end] for name, schema in request.schema["properties"].items()}


def following(request):
    """Keeps its values, and goes to the boundary of each gradient."""
    values = {name: float(entry["now"].split()[0]) for name, entry in request.facts["choose"].items()}
    gradients = request.facts.get("gradients", [])
    for gradient in [each for each in gradients if "together" in each] or gradients:
        for name, boundary in re.findall(r"(\w+), \w+, \D*([\d.]+)", gradient):
            values[name] = float(boundary)
    return values
