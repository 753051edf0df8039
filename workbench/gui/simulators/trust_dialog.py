"""What a tool would run, in full, before a person agrees to it."""

from __future__ import annotations

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QGridLayout, QPlainTextEdit, QWidget

from workbench.files import decode
from workbench.gui import kit, theme
from workbench.simulators.tools import InstalledTool, visible

_MOST_SHOWN = 200_000


def previews(tool: InstalledTool) -> dict[str, str]:
    """The text of each of its files. This reads the disk, so it belongs in the background."""
    texts = {}
    for name in tool.files:
        try:
            with (tool.study.parent / name).open("rb") as stream:
                content = stream.read(_MOST_SHOWN + 1)
            text = decode(content) if len(content) <= _MOST_SHOWN else "\0"
        except OSError:
            text = "\0"
        lines = map(visible, text.expandtabs(4).splitlines())
        texts[name] = "This file is not text, or is too long to show here." if "\0" in text else "\n".join(lines)
    return texts


def facts(tool: InstalledTool) -> QGridLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(12)
    grid.setVerticalSpacing(4)
    grid.setColumnStretch(1, 1)
    for row, (name, text) in enumerate(tool.description):
        value = kit.label(text, "mono" if row == 0 else "body", wrap=True)
        value.setMinimumWidth(1)
        value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        grid.addWidget(kit.label(name, "muted"), row, 0, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(value, row, 1)
    return grid


class TrustDialog(kit.Dialog):
    def __init__(self, parent: QWidget, tool: InstalledTool, texts: Mapping[str, str]) -> None:
        super().__init__(parent, "Trust a simulator")
        # One text box, which wraps anywhere and scrolls, so that no part of a long command can be out of sight.
        self.summary = _text_box("What will run", "\n".join(f"{name:<10}{text}" for name, text in tool.description))
        self.file, self.text = QComboBox(), _text_box("The file's text", "")
        self.file.setAccessibleName("File to read")
        self.file.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._texts = list(texts.values())
        self.file.currentIndexChanged.connect(self._show_file)
        self.file.addItems([visible(name) for name in texts])
        warning = kit.Notice("warn")
        warning.show_message(
            "It will run with your rights, and can do whatever you can. Trust it only if you know where it came from. "
            "You will be asked again if anything shown here changes."
        )
        self.trust = kit.button("Trust this tool", self.accept, "primary", "shield")
        cancel = kit.button("Cancel", self.reject)
        cancel.setDefault(True)
        reading: list[kit.Item] = [kit.row(kit.label("Read", "muted"), (self.file, 1)), (self.text, 3)] if texts else []
        heading = kit.ElidedLabel(f"Let {tool.name} run on this computer?", "heading")
        buttons = kit.row(kit.STRETCH, cancel, self.trust)
        self.setLayout(kit.column(heading, (self.summary, 2), *reading, warning, buttons, spacing=12, margins=20))
        self.resize(760, 640 if texts else 380)
        cancel.setFocus()

    def _show_file(self, index: int) -> None:
        self.text.setPlainText(self._texts[index])


def _text_box(name: str, text: str) -> QPlainTextEdit:
    box = QPlainTextEdit()
    box.setPlainText(text)
    box.setReadOnly(True)
    box.setTabChangesFocus(True)
    box.setFont(theme.font(-1, mono=True))
    box.setAccessibleName(name)
    return box
