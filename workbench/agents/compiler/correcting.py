"""A draft that a person writes or corrects."""

from __future__ import annotations

from dataclasses import replace

from workbench.agents.calls import UnusableReplyError
from workbench.agents.compiler.classing import is_preference, name_for
from workbench.agents.compiler.drafts import (
    AssertionChecker,
    Category,
    ClassedFragment,
    Compilation,
    DraftConstraint,
    unit_questions,
    with_variables,
)
from workbench.agents.compiler.grounding import require_grounding
from workbench.agents.compiler.names import NameResolver
from workbench.formulas.errors import FormulaError
from workbench.formulas.tree import names_in
from workbench.study.model import Study


def with_written_draft(compilation: Compilation, study: Study, position: int, assertion: str) -> Compilation:
    """Raises FormulaError. What would refuse a model's draft is only pointed out to a person."""
    study, items = with_variables(study, compilation.variables), list(compilation.items)
    item, expression = items[position], AssertionChecker(study).check(assertion)
    if not (read := names_in(expression)):
        raise FormulaError("It reads none of the study's names.")
    doubts = list(unit_questions(expression))
    try:
        require_grounding(expression, item.fragment, NameResolver(study))
    except UnusableReplyError:
        doubts.append("Its names or numbers are not those of its source.")
    taken = {
        *study.constraints,
        *study.unchecked,
        *(each.draft.name for each in items if each.draft and each is not item),
    }
    draft = DraftConstraint(name_for(item.fragment, read[0], taken), assertion, expression, tuple(doubts))
    category: Category = "advisory" if is_preference(item.fragment) else "hard"
    items[position] = ClassedFragment(item.fragment, category, "Written by you.", draft, context=item.context)
    return replace(compilation, items=tuple(items))
