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
    """Keeps its values, and goes to the boundary of each gradient's first way."""
    values = {name: float(entry["now"].split()[0]) for name, entry in request.facts["choose"].items()}
    for gradient in request.facts.get("gradients", []):
        for name, boundary in re.findall(r"(\S+) to (?:exactly )?([\d.]+)", gradient.partition("; or ")[0]):
            values[name] = float(boundary)
    return values
