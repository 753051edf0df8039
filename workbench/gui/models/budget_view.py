"""The four budgets, and how much of each is spent."""

from __future__ import annotations

from PySide6.QtWidgets import QProgressBar, QWidget

from workbench.agents.budgets import DATA, TOOLS, Budgets, Spending
from workbench.gui import kit
from workbench.wording import counted


class BudgetCard(kit.Card):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.lines = (kit.ElidedLabel(role="caption"), kit.ElidedLabel(role="caption"), kit.ElidedLabel(role="caption"))
        self._bar = QProgressBar()
        self._bar.setAccessibleName(f"{title} budget used")
        self._bar.setTextVisible(False)
        self.body.setContentsMargins(8, 6, 8, 8)
        self.body.setSpacing(1)
        for part in (kit.ElidedLabel(title, "section"), *self.lines):
            self.body.addWidget(part)
        self.body.addSpacing(4)
        self.body.addWidget(self._bar)

    def set(self, share: float, *lines: str, warns: bool = True) -> None:
        self._bar.setValue(round(100 * min(share, 1)))
        self.set_tone("warn" if warns and share >= 0.9 else None)
        for label, line in zip(self.lines, lines, strict=True):
            label.setText(line)


class BudgetView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.cards = {title: BudgetCard(title) for title in ("Permission", "Running", "Cost", "Impact")}
        self.setLayout(kit.row(*((card, 1) for card in self.cards.values())))

    def set(self, budgets: Budgets, spent: Spending) -> None:
        permission, running, cost, impact = budgets.permission, budgets.running, budgets.cost, budgets.impact
        self.cards["Permission"].set(
            (len(permission.tools) + len(permission.data)) / (len(TOOLS) + len(DATA)),
            f"{len(permission.tools)} of {len(TOOLS)} tools",
            f"{len(permission.data)} of {len(DATA)} kinds of data",
            "Costs shown" if "costs" in permission.data else "Costs withheld",
            warns=False,
        )
        withheld = [text for tool, text in TOOLS.items() if tool not in permission.tools]
        withheld += [text for kind, text in DATA.items() if kind not in permission.data]
        kit.set_tip(self.cards["Permission"], "\n".join(["Not allowed:", *withheld]) if withheld else "All allowed")
        self.cards["Running"].set(
            max(spent.steps / running.steps, spent.seconds / running.seconds),
            f"{spent.steps} of {running.steps} proposals",
            f"{spent.seconds:.0f} of {running.seconds:g} s",
            f"{spent.in_flight} of {running.concurrency} calls at once",
        )
        self.cards["Cost"].set(
            max(_share(spent.tokens, cost.tokens), _share(spent.money, cost.money)),
            f"{_thousands(spent.tokens)} of {_thousands(cost.tokens)} tokens",
            f"{spent.money:.2f} of {cost.money:.2f} money",
            f"{counted(spent.calls, 'call')}, {spent.retries} retried",
        )
        self.cards["Impact"].set(
            max(_share(spent.distance, impact.distance), _share(spent.moved, impact.values)),
            "Latest proposal:",
            f"{spent.moved} of {impact.values} values",
            f"{spent.distance:.0%} of {impact.distance:.0%} of range",
            warns=spent.distance > impact.distance or spent.moved > impact.values,
        )


def _share(used: float, allowed: float) -> float:
    return used / allowed if allowed else float(used > 0)


def _thousands(count: int) -> str:
    return f"{count / 1000:.0f}k" if count >= 10_000 else str(count)
