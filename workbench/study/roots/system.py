"""The equations of one block of unknowns, as plain mathematics in SI units."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from workbench.formulas.tree import Expression
from workbench.study.model import Variable


@dataclass(frozen=True, eq=False)
class System:
    """A root gives each of `variables` a value in its range at which every residual is zero."""

    variables: tuple[Variable, ...]
    definitions: Mapping[str, Expression]
    """The derived values between the variables and the residuals, each after those that it reads."""
    residuals: tuple[Expression, ...]
    inputs: tuple[str, ...]
    """Every other name that these read."""
