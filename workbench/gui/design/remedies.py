"""What to do about an undecided study."""

from __future__ import annotations

from workbench.gui import kit
from workbench.gui.shell import Shell


class UndecidedCard(kit.Card):
    def __init__(self, shell: Shell) -> None:
        super().__init__("warn")
        self.longer = kit.action_button(shell.action("design.longer"), "primary")
        self.narrow = kit.button("Narrow the ranges", lambda: shell.show_mode("author"))
        for button in (self.longer, self.narrow):
            button.setFixedWidth(150)
        self.body.setSpacing(6)
        self.body.addWidget(kit.label("What to do", "heading"))
        for button, words in (
            (self.longer, "Search and prove for four times as long."),
            (self.narrow, "A smaller design space is decided sooner."),
        ):
            self.body.addLayout(kit.row(button, (kit.label(words, wrap=True), 1)))
        hint = "If you know a design, type it below: one that passes settles the question."
        self.body.addWidget(kit.label(hint, "muted", wrap=True))
