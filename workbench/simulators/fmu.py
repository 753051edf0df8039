"""Simulating an FMU with fmpy. It loads the FMU's machine code, so only the child process calls it."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from workbench.formulas.errors import quoted, suggestion
from workbench.formulas.unit_text.units import parse_quantity, parse_unit
from workbench.simulators.outputs import in_unit

_STEPS = 500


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
    known = ("stop_time", "step", "environment", *(f"input.{name}" for name in inputs))
    if unknown := [name for name in options if name not in known]:
        raise ValueError(f"an FMU has no option {quoted(unknown[0])}.{suggestion(unknown[0], known)}")
    end, step = _timing(model, options)

    def goes_on(time: float, recorder: Any) -> bool:
        del recorder.rows[:-2]
        # fmpy would repeat a discarded step for ever.
        return model.coSimulation is None or recorder.rows[0][0] < time

    rows = fmpy.simulate_fmu(
        path,
        model_description=model,
        start_values=start,
        output=list(dict.fromkeys(outputs)),
        stop_time=end,
        output_interval=step,
        step_finished=goes_on,
    )
    # fmpy returns normally when the FMU gives up, and counts a time within 1e-9 of the stop time as reaching it.
    if (reached := float(rows["time"][-1])) < end and not math.isclose(reached, end, rel_tol=1e-8):
        uneven = model.coSimulation and not model.coSimulation.canHandleVariableCommunicationStepSize
        advice = f" It takes only whole steps of {step:g} s." if uneven and end - reached < step else ""
        raise ValueError(f"the FMU stopped early, at {reached:g} s of {end:g} s.{advice}")
    return {name: _output(variables[name], rows) for name in outputs}


def _timing(model: Any, options: Mapping[str, str]) -> tuple[float, float]:
    """The stop time and the step: the study's, else the FMU's own. fmpy would invent the one and widen the other."""
    experiment = model.defaultExperiment
    begin = float(getattr(experiment, "startTime", None) or 0)
    end = _seconds(options["stop_time"]) if "stop_time" in options else getattr(experiment, "stopTime", None)
    if end is None:
        raise ValueError("the FMU has no stop time of its own. Give one, as in options: {stop_time: 10 s}.")
    if float(end) < begin:
        raise ValueError(f"the stop time, {float(end):g} s, is before the FMU's start time, {begin:g} s.")
    if "step" in options:
        if (step := _seconds(options["step"])) <= 0:
            raise ValueError("the step must be longer than 0 s.")
        return float(end), step
    own = getattr(experiment, "stepSize", None) or getattr(model.coSimulation, "fixedInternalStepSize", None)
    return float(end), float(own or 0) or (float(end) - begin) / _STEPS or 1.0


def _output(variable: Any, rows: Any) -> object:
    if variable.name not in rows.dtype.names or rows[variable.name].ndim > 1:
        raise ValueError(f"the FMU's {variable.name} is not a single number")
    value = rows[variable.name][-1]
    if variable.type == "Boolean":
        return int(value)
    return {"value": value, "unit": unit} if (unit := _unit_of(variable)) else value


def _start_value(variable: Any, value: float, unit: str) -> float:
    if (declared := _unit_of(variable)) and declared != unit:
        value = float(in_unit(Fraction(str(value)), unit or "1", parse_unit("" if declared == "1" else declared)))
    if variable.type.startswith(("Real", "Float")):
        return value
    if variable.type == "Boolean" and value not in (0, 1):
        raise ValueError(f"{variable.name} takes 1 for true or 0 for false, not {value:g}")
    if not value.is_integer():
        raise ValueError(f"{variable.name} takes a whole number, not {value}")
    return int(value)


def _unit_of(variable: Any) -> str:
    """Modelica writes `kg.m/s2` for `kg*m/s^2`."""
    text = variable.unit or getattr(variable.declaredType, "unit", None) or ""
    if text in ("degC", "degF") and any(
        getattr(v, "relativeQuantity", False) for v in (variable, variable.declaredType)
    ):
        return f"delta_{text}"
    return re.sub(r"(?<=[A-Za-z])(-?\d+)", r"^\1", text).replace(".", "*")


def _seconds(text: str) -> float:
    given = parse_quantity(text)
    return float(in_unit(given.number, given.unit.text, parse_unit("s")))
