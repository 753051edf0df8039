"""The words beside a limit that no name accounts for, such as "waterproof" in "a waterproof drone under 9 kg"."""

from __future__ import annotations

import re

from workbench.agents.compiler import wording
from workbench.agents.compiler.asides import gist_of
from workbench.agents.describing.draft import QUANTITIES, ProblemDraft
from workbench.agents.describing.requests import masked, words_in
from workbench.agents.quantities import HAN

_GRAMMAR = re.compile(
    rf"<\w+>|{wording.MODAL.pattern}|{wording.COMPARISON.pattern}|\b(?:{wording.ORDERS}|not?|it|its|their|i|we|an?|the"
    r"|and|or|but|of|to|at|on|for|from|by|that|which|is|are|has|have|need|want|design|build|make|stay|remain|kept|total"
    r"|more|less|\w+er(?= than)|weigh\w*|cost\w*|tak\w+|last\w*|reach\w*|carr\w+|deliver\w*|giv\w+|fall|go)\b"
    r"|设计|一[个台种]|[控保][制持]|[不在为的]",
    re.IGNORECASE,
)
_LINKS = frozenset({"with", "without"})
_LONGEST_CHINESE_NAME = 6


def leftover_words(draft: ProblemDraft, position: int) -> list[str]:
    """One word alone is mostly the thing designed, or a verb. Names are English, so Chinese goes by its length."""
    named = words_in(" ".join(entry.name for entry in draft.of_kind(*QUANTITIES)))
    runs = _GRAMMAR.sub("|", gist_of(masked(draft, position)).words).split("|")
    return [run.strip(" ,:;") for run in runs if _may_demand(run, named)]


def _may_demand(run: str, named: set[str]) -> bool:
    if characters := re.findall(f"[{HAN}]", run):
        return len(characters) > _LONGEST_CHINESE_NAME
    words = re.findall(r"[^\W\d_]+", run.lower())
    return len(words) > 1 and bool(words_in(run) - named - _LINKS)
