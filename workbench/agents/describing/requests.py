"""What each step may see. While the model writes a formula or guesses a number, no limit's value is in sight."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Collection, Mapping
from typing import Literal, get_args

from workbench.agents.calls import Message, ModelRequest
from workbench.agents.describing.draft import QUANTITIES, ProblemDraft
from workbench.agents.prompts import Schema, facts_message, instructions

StepPrompt = Literal["number", "variables", "formula", "requirement", "estimate"]

_MOST_CLAUSES_SHOWN = 16
_MOST_NAMES_SHOWN = 40
_FILLERS = frozenset({"a", "an", "the", "of", "and", "its", "their", "for", "to", "in", "is", "be", "must", "per"})


def step_request(prompt: StepPrompt, facts: Mapping[str, object], schema: Schema, subject: str) -> ModelRequest:
    """A prompt's last paragraph holds worked examples, which go as earlier turns: small models copy those best.

    All but the last message is the same for each step of a kind, so that a server can keep it.
    """
    rules, _, examples = instructions(f"describe_{prompt}").rpartition("\n\n")
    turns = [Message("assistant" if n % 2 else "user", line) for n, line in enumerate(examples.splitlines())]
    messages = (Message("system", rules), *turns, facts_message(facts))
    return ModelRequest("compiler", prompts_hash(), messages, json.dumps(schema, ensure_ascii=False), subject)


def prompts_hash() -> str:
    texts = (instructions(f"describe_{prompt}") for prompt in get_args(StepPrompt))
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()


def masked(draft: ProblemDraft, position: int) -> str:
    """A clause with a name in the place of each number."""
    clause = draft.clauses[position]
    words = clause.words
    for index, number in reversed(list(enumerate(clause.numbers))):
        words = f"{words[: number.start]}<{draft.named.get((position, index), 'number')}>{words[number.end :]}"
    return words


def context(draft: ProblemDraft, about: str, own: int | None = None) -> str:
    """The request's clauses without their numbers. Of a long text, those that share most words with `about`."""
    shown = {n: masked(draft, n) for n, clause in enumerate(draft.clauses) if not clause.obstacle}
    wanted = words_in(about)
    ranked = sorted(shown, key=lambda n: (n != own, -len(wanted & words_in(shown[n]))))
    return "; ".join(shown[n] for n in sorted(ranked[:_MOST_CLAUSES_SHOWN]))


def names_for(draft: ProblemDraft, text: str, but: Collection[str] = ()) -> dict[str, str]:
    """Names with their units. Of very many, those that a text mentions come first."""
    entries = [entry for entry in draft.of_kind(*QUANTITIES) if entry.name not in but and entry.decision != "rejected"]
    kept = {e.name for e in sorted(entries, key=lambda e: bool(e.quote) and e.name not in text)[:_MOST_NAMES_SHOWN]}
    return {entry.name: entry.unit or "1" for entry in entries if entry.name in kept}


def words_in(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"[^\W\d_]+", text.lower()) if word not in _FILLERS}
