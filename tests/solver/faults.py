"""Faults to plant in the solver, and studies on which they show."""

from dataclasses import replace

from workbench.solver import certification
from workbench.solver.terms.lowering import Lowering
from workbench.solver.watch import TimeUp

OUR_FAULT = "fault in CAAF Workbench"
TILT = """\
format: 1
parameters:
  least: {value: 0.9, negotiable: [0, 2]}
variables:
  tilt: {range: [0, 0.5]}
  lean: {range: [0, 1]}
constraints:
  upright: cos(tilt) >= least
"""
"""Feasible, but a paradox to a solver that takes the cosine for the sine."""
CLASH = f"{TILT}  far: lean >= 0.75\n  near: lean <= 0.25\n"
"""A true paradox as well."""


def take_cos_for_sin(monkeypatch):
    lower = Lowering._call
    monkeypatch.setattr(
        Lowering,
        "_call",
        lambda self, call: lower(self, replace(call, function="sin") if call.function == "cos" else call),
    )


def leave_no_time_to_check(monkeypatch):
    def check(*_):
        raise TimeUp(cancelled=False)

    monkeypatch.setattr(certification, "check", check)
