"""Run a study's examples, and measure how well they pin its constraints down."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from workbench.formulas import tree
from workbench.formulas.printer import to_text
from workbench.formulas.tree import MIRRORED, Compare, Expression, Number
from workbench.study.assertions import Measured
from workbench.study.examples import ExampleResult, run_example, run_examples
from workbench.study.model import Example, Study

SHIFT = Fraction(5, 100)


@dataclass(frozen=True, slots=True)
class Mutation:
    constraint: str
    description: str
    expression: Expression


@dataclass(frozen=True, slots=True)
class TestReport:
    results: tuple[ExampleResult, ...]
    without_poison: tuple[str, ...]
    """Constraints that no example makes fail."""
    survivors: tuple[Mutation, ...]
    """Mistakes that the examples would let through."""
    mutations: int

    @property
    def passed(self) -> bool:
        return all(result.passed for result in self.results)


def test_study(study: Study, measured: Measured | None = None) -> TestReport:
    results = run_examples(study, measured)
    sound: dict[str, list[Example]] = {}
    for example in (result.example for result in results if result.passed):
        for name in (example.constraint,) if example.constraint else study.blocking:
            sound.setdefault(name, []).append(replace(example, constraint=name))
    poisoned = {example.constraint for example in study.examples.values() if example.expect == "fail"}
    mutations = [mutation for name in study.constraints for mutation in mutations_of(study, name)]
    survivors = tuple(m for m in mutations if not _caught(study, m, sound.get(m.constraint, []), measured))
    return TestReport(results, tuple(n for n in study.constraints if n not in poisoned), survivors, len(mutations))


def mutations_of(study: Study, constraint: str) -> Iterator[Mutation]:
    """Each comparison with its relation flipped, and with its limit shifted up and down."""
    expression = study.constraints[constraint].expression
    for comparison in dict.fromkeys(node for node in tree.walk(expression) if isinstance(node, Compare)):
        for change, mutant in _variants(study, comparison):
            yield Mutation(constraint, f"{to_text(comparison)}, {change}", _swap(expression, comparison, mutant))


def _variants(study: Study, comparison: Compare) -> Iterator[tuple[str, Expression]]:
    if comparison.relation == "==":
        yield "with != for ==", tree.Not(comparison)
    else:
        flipped = MIRRORED[comparison.relation]
        yield f"with {flipped} for {comparison.relation}", replace(comparison, relation=flipped)
    on_left = _is_fixed(study, comparison.left) and not _is_fixed(study, comparison.right)
    limit, unit = comparison.left if on_left else comparison.right, comparison.unit.difference
    step: Expression = tree.Product((Number(SHIFT), tree.Call("abs", (limit,))), (1, 1))
    size = f"{SHIFT * 100} %"
    if comparison.unit.offset or (isinstance(limit, Number) and not limit.value):
        step, size = Number(Fraction(1), unit), f"1 {unit.symbol}".strip()
    for sign, verb in ((1, "raised"), (-1, "lowered")):
        shifted = tree.Sum((limit, step), (1, sign))
        mutant = replace(comparison, left=shifted) if on_left else replace(comparison, right=shifted)
        yield f"with its limit {verb} by {size}", mutant


def _is_fixed(study: Study, side: Expression) -> bool:
    return study.variables.keys().isdisjoint(study.closure(tree.names_in(side)))


def _swap(expression: Expression, old: Compare, new: Expression) -> Expression:
    return tree.rewrite(expression, lambda node: new if node == old else node)


def _caught(study: Study, mutation: Mutation, examples: list[Example], measured: Measured | None) -> bool:
    name = mutation.constraint
    mutant = replace(study, constraints={name: replace(study.constraints[name], expression=mutation.expression)})
    return not all(run_example(mutant, example, measured).passed for example in examples)
