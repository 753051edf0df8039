"""Simulating an FMU with fmpy. It loads the FMU's machine code, so only the child process calls it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from workbench.formulas.units import parse_quantity, parse_unit
from workbench.simulators.outputs import in_unit


def simulate(
    path: str, inputs: Mapping[str, float], units: Mapping[str, str], outputs: Sequence[str], options: Mapping[str, str]
) -> dict[str, object]:
    """Set the inputs as start values, and give each output's last value with any unit that the FMU declares."""
    import fmpy

    model = fmpy.read_model_description(path)
    variables = {variable.name: variable for variable in model.modelVariables}
    own = {name: options.get(f"input.{name}", name) for name in inputs}
    if unknown := [name for name in (*own.values(), *outputs) if name not in variables]:
        raise ValueError(f"the FMU has no variable {unknown[0]}")
    start = {own[name]: _start_value(variables[own[name]], value, units[name]) for name, value in inputs.items()}
    rows = fmpy.simulate_fmu(
        path,
        model_description=model,
        start_values=start,
        output=list(dict.fromkeys(outputs)),
        stop_time=_seconds(options.get("stop_time")),
        output_interval=_seconds(options.get("step")),
    )
    last = {name: (rows[name][-1], _unit_of(variables[name])) for name in outputs}
    return {name: {"value": value, "unit": unit} if unit else value for name, (value, unit) in last.items()}


def _start_value(variable: Any, value: float, unit: str) -> float:
    if (declared := _unit_of(variable)) and declared != unit:
        value = float(in_unit(Fraction(str(value)), unit or "1", parse_unit("" if declared == "1" else declared)))
    if variable.type.startswith(("Real", "Float")):
        return value
    if not value.is_integer():
        raise ValueError(f"{variable.name} takes a whole number, not {value}")
    return int(value)


def _unit_of(variable: Any) -> str:
    """Modelica writes `kg.m/s2` for `kg*m/s^2`."""
    text = variable.unit or getattr(variable.declaredType, "unit", None) or ""
    return re.sub(r"(?<=[A-Za-z])(-?\d+)", r"^\1", text).replace(".", "*")


def _seconds(text: str | None) -> float | None:
    if text is None:
        return None
    given = parse_quantity(text)
    return float(in_unit(given.number, given.unit.text, parse_unit("s")))
