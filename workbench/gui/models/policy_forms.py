"""The forms for the four budgets and the autonomy levels."""

from __future__ import annotations

from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QWidget

from workbench.agents.budgets import DATA, TOOLS, Budgets, CostBudget, ImpactBudget, PermissionBudget, RunningBudget
from workbench.agents.gate import ACTIONS, LEVELS, NEED_A_PERSON, Autonomy
from workbench.gui import kit
from workbench.gui.models.fields import form, number


class BudgetForm(QWidget):
    def __init__(self, budgets: Budgets) -> None:
        super().__init__()
        running, cost, impact = budgets.running, budgets.cost, budgets.impact
        self.tools = {tool: _box(text, tool in budgets.permission.tools) for tool, text in TOOLS.items()}
        self.data = {kind: _box(text, kind in budgets.permission.data) for kind, text in DATA.items()}
        self.steps, self._retries = number(running.steps, 1, 100_000), number(running.retries, 0, 10)
        self._seconds, self._concurrency = number(running.seconds, 1, 86_400, " s"), number(running.concurrency, 1, 32)
        self._tokens, self._money = number(cost.tokens, 0, 1e9), number(cost.money, 0, 1e6, decimals=2)
        self.distance = number(round(100 * impact.distance, 6), 0, 100, " % of range")
        self._values = number(impact.values, 0, 100_000)
        limits = form(
            ("Proposals", self.steps),
            ("Retries a call", self._retries),
            ("Time in calls", self._seconds),
            ("Calls at once", self._concurrency),
        )
        sections = (
            ("Permission: what it may do", kit.column(*self.tools.values(), spacing=2)),
            ("Permission: what it may see", kit.column(*self.data.values(), spacing=2)),
            ("Running", limits),
            ("Impact of one proposal", form(("Distance", self.distance), ("Values moved", self._values))),
            ("Cost", form(("Tokens", self._tokens), ("Money", self._money))),
        )
        columns = [kit.column(kit.label(title, "section"), body, spacing=6) for title, body in sections]
        grid = QGridLayout()
        grid.setSpacing(16)
        for index, column in enumerate(columns):
            column.addStretch()
            grid.addLayout(column, *divmod(index, 2))
            grid.setColumnStretch(index % 2, 1)
        self.setLayout(kit.column(grid, kit.STRETCH, margins=12))

    def value(self) -> Budgets:
        return Budgets(
            PermissionBudget(
                tuple(tool for tool, box in self.tools.items() if box.isChecked()),
                tuple(kind for kind, box in self.data.items() if box.isChecked()),
            ),
            RunningBudget(
                int(self.steps.value()),
                int(self._retries.value()),
                self._seconds.value(),
                int(self._concurrency.value()),
            ),
            CostBudget(int(self._tokens.value()), self._money.value()),
            ImpactBudget(self.distance.value() / 100, int(self._values.value())),
        )


class AutonomyForm(QWidget):
    def __init__(self, autonomy: Autonomy) -> None:
        super().__init__()
        self.levels = {action: QComboBox() for action in ACTIONS}
        for action, box in self.levels.items():
            for level, text in LEVELS.items():
                if level != "automatic" or action not in NEED_A_PERSON:
                    box.addItem(text, level)
            box.setCurrentIndex(box.findData(getattr(autonomy, action)))
        note = (
            "The gate blocks what policy forbids at every level, and asks you when a proposal exceeds the impact "
            "budget. Adding a constraint and relaxing a requirement always need a person."
        )
        rows = form(*((ACTIONS[action], box) for action, box in self.levels.items()))
        self.setLayout(kit.column(rows, kit.label(note, "muted", wrap=True), kit.STRETCH, spacing=12, margins=12))

    def value(self) -> Autonomy:
        return Autonomy(**{action: box.currentData() for action, box in self.levels.items()})


def _box(text: str, checked: bool) -> QCheckBox:
    box = QCheckBox(text)
    box.setChecked(checked)
    return box
