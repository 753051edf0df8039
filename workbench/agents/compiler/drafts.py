"""What the compiler makes of each fragment, and the check that every draft must pass."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from workbench.agents.compiler.fragments import Fragment
from workbench.agents.compiler.specification import Specification
from workbench.formulas.decimals import round_to
from workbench.formulas.dimensions import check_condition
from workbench.formulas.quantity import Quantity
from workbench.formulas.tree import Expression, Number, names_in, walk
from workbench.formulas.unit_text.unit_questions import question_about
from workbench.study.model import Study, Variable
from workbench.study.parsing.assembly import scope_of

Category = Literal["hard", "advisory", "abstain", "residual"]
CATEGORY_NAMES: dict[Category, str] = {
    "hard": "Must hold",
    "advisory": "Advisory",
    "abstain": "In words",
    "residual": "Other text",
}

_WIDTH = 100


@dataclass(frozen=True, slots=True)
class DraftConstraint:
    name: str
    assertion: str
    expression: Expression
    doubts: tuple[str, ...] = ()
    """What a person should look at before accepting it."""
    model: str = ""
    prompt_hash: str = ""


@dataclass(frozen=True, slots=True)
class ClassedFragment:
    fragment: Fragment
    category: Category
    reason: str
    draft: DraftConstraint | None = None
    """A hard fragment always has one, and an advisory one may."""
    open_to_model: bool = False
    """No rule reads it, but nothing in its words rules a draft out."""
    context: tuple[str, ...] = ()
    """Doubts from the text around it, which hold whoever drafts it."""


@dataclass(frozen=True, slots=True)
class Compilation:
    specification: Specification
    items: tuple[ClassedFragment, ...]
    variables: Mapping[str, Variable]
    """Those that the drafts read and the study does not have yet."""
    stopped: str = ""
    """Why the model did not get to the end. The fragments that it missed keep what the rules made of them."""

    @property
    def counts(self) -> Counter[Category]:
        return Counter(item.category for item in self.items)

    @property
    def coverage(self) -> float:
        """The share of the text, white space apart, that stands in a fragment."""
        covered = sum(len("".join(item.fragment.text.split())) for item in self.items)
        return covered / len("".join(self.specification.text.split()))


def with_variables(study: Study, variables: Mapping[str, Variable]) -> Study:
    return replace(study, variables={**variables, **study.variables})


class AssertionChecker:
    """Parses and unit-checks assertions against a study's names."""

    def __init__(self, study: Study) -> None:
        self._scope = scope_of(study)

    def check(self, assertion: str) -> Expression:
        """Raises FormulaError."""
        return check_condition(self._scope.parse(assertion), self._scope)


def unit_questions(expression: Expression) -> tuple[str, ...]:
    """What to ask about the units of a draft's numbers, such as `mt` or `C`."""
    subject = next(iter(names_in(expression)), "")
    units = dict.fromkeys(node.unit.text for node in walk(expression) if isinstance(node, Number))
    return tuple(str(question) for unit in units if (question := question_about(unit, subject)))


def guess_variable(name: str, limits: list[Quantity]) -> Variable:
    """A range so far outside the limits that it takes no part in a conflict between them."""
    unit = limits[0].unit
    numbers = [limit.to(unit) for limit in limits if limit.unit.dimension == unit.dimension]
    high = round_to(max(map(abs, numbers)) * _WIDTH or _WIDTH, 1, "up")
    low = Fraction(0) if min(numbers) > 0 else -high
    if unit.offset:
        low = round_to(-unit.offset / unit.factor, 3, "up")
        high = max(high, Fraction(1000)) if unit.flavour == "temperature" else high
    return Variable(name=name, low=low, high=high, unit=unit, review="The range was guessed from the limits.")
