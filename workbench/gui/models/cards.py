"""Cards for what a model produced: proposals at the gate, plans, commentary and the reading of a decision."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from workbench.agents.compliance import RequestedChange
from workbench.agents.executor import GatedProposal
from workbench.agents.explainers import Commentary, describe_option
from workbench.agents.gate import GateRuling
from workbench.agents.planner import Plan
from workbench.gui import kit
from workbench.gui.theme import Tone
from workbench.loop.wording import describe_values
from workbench.study.changes import describe_change
from workbench.study.model import Study
from workbench.wording import counted, first_few, listed

Choice = tuple[str, Callable[[], object]]

_RULINGS: dict[str, tuple[str, Tone, str]] = {
    "allow": ("Allowed", "info", "check"),
    "block": ("Blocked", "fail", "fail"),
    "unclear": ("Asks you", "warn", "question"),
}
_MOST_LINES = 12
_CHIP_COLUMN = 104


def ruling_row(study: Study, ruled: GatedProposal) -> QWidget:
    reason = "" if ruled.ruling.verdict == "allow" else f". {ruled.ruling.reason}"
    chip, row = _chip(ruled.ruling), QWidget()
    kit.set_tip(chip, ruled.ruling.reason)
    slot = QWidget()
    slot.setFixedWidth(_CHIP_COLUMN)
    slot.setLayout(kit.row(chip, kit.STRETCH, spacing=0))
    row.setLayout(kit.row(slot, (kit.label(f"{_proposal(study, ruled)}{reason}", wrap=True), 1)))
    return row


def pending_card(study: Study, ruled: GatedProposal, *choices: Choice) -> kit.Card:
    return _ruled_card(_proposal(study, ruled), ruled.ruling, [], choices)


def plan_card(study: Study, plan: Plan, ruling: GateRuling, *choices: Choice) -> kit.Card:
    lines = []
    for task in plan.tasks.values():
        parts = {"part of": [task.parent] * bool(task.parent), "chooses": task.variables, "checks": task.constraints}
        facts = [
            f"{verb} {listed(map(study.label, names))}"
            for verb, names in {**parts, "after": task.after}.items()
            if names
        ]
        lines.append(f"{study.label(task.name)}: {'; '.join(facts)}" if facts else study.label(task.name))
    if plan.integration:
        lines.append(f"At integration: {listed(map(study.label, plan.integration))}")
    state = "was adopted" if ruling.verdict == "allow" else "passed every check"
    return _ruled_card(f"The model's plan of {counted(len(plan.tasks), 'task')} {state}", ruling, lines, choices)


def reading_card(study: Study, reading: RequestedChange, *choices: Choice) -> kit.Card:
    title = study.labelled(describe_change(study, reading.change)) if reading.change else "Nothing will change"
    lines = [f"The term was picked by {reading.model}; the value is yours."] if reading.model and reading.change else []
    return _ruled_card(title, reading.ruling, lines, choices)


def commentary_card(study: Study, commentary: Commentary, *choices: Choice) -> kit.Card:
    card = kit.Card()
    mark = kit.row(kit.Chip("Model-written", "lock", "sparkle"), (kit.ElidedLabel(commentary.model, "caption"), 1))
    words = kit.column(mark, kit.label(commentary.text, wrap=True), spacing=4)
    if commentary.unfounded:
        warning = f"The solver did not give these figures: {listed(commentary.unfounded)}."
        words.addWidget(kit.label(warning, "caption", wrap=True, tone="warn"))
    words.addStretch()
    figures = (
        kit.label(study.labelled(line), "caption", wrap=True) for line in first_few(commentary.figures, _MOST_LINES)
    )
    solver = kit.column(kit.row(kit.Chip("Solver", "info", "shield"), kit.STRETCH), *figures, kit.STRETCH, spacing=4)
    if commentary.option:
        text = kit.label(f"The model suggests {study.labelled(describe_option(commentary.option))}.", wrap=True)
        card.body.addLayout(kit.row(kit.Chip("Verified", "pass", "pass"), (text, 1), *_buttons(choices)))
        card.body.addWidget(kit.divider())
    card.body.addLayout(kit.row((words, 1), (solver, 1), spacing=16))
    return card


def _ruled_card(title: str, ruling: GateRuling, lines: list[str], choices: tuple[Choice, ...]) -> kit.Card:
    card = kit.Card(_RULINGS[ruling.verdict][1])
    card.body.addLayout(kit.row(_chip(ruling), (kit.label(title, "heading", wrap=True), 1)))
    for line in first_few(lines, _MOST_LINES):
        card.body.addWidget(kit.label(line, wrap=True))
    card.body.addLayout(kit.row((kit.label(ruling.reason, "muted", wrap=True), 1), *_buttons(choices)))
    return card


def _buttons(choices: tuple[Choice, ...]) -> list[QWidget]:
    """The last of several is the one that acts."""
    return [
        kit.button(text, act, "primary" if 0 < index == len(choices) - 1 else "normal")
        for index, (text, act) in enumerate(choices)
    ]


def _chip(ruling: GateRuling) -> kit.Chip:
    return kit.Chip("Suggestion", "info", "sparkle") if ruling.suggestion else kit.Chip(*_RULINGS[ruling.verdict])


def _proposal(study: Study, ruled: GatedProposal) -> str:
    variables = {own.variable.name: own.variable for own in ruled.context.variables}
    return f"{ruled.context.title}: {study.labelled(describe_values(variables, ruled.values))}"
