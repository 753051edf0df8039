"""The exact words of requests: those that would be sent, and those that were."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QPlainTextEdit, QWidget

from workbench.agents.calls import ModelRequest, estimate_tokens
from workbench.agents.endpoint import Endpoint
from workbench.agents.recording import Exchange
from workbench.gui import kit, theme


class CallsDialog(kit.Dialog):
    def __init__(self, parent: QWidget, title: str, note: str, pages: Sequence[tuple[str, str]]) -> None:
        super().__init__(parent, title)
        self.resize(920, 560)
        self._pages = pages
        self.titles, self.words = QListWidget(), QPlainTextEdit()
        self.titles.setAccessibleName("Calls")
        self.titles.setFixedWidth(250)
        self.titles.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.titles.addItems([name for name, _ in pages])
        self.words.setAccessibleName("The call's words")
        self.words.setReadOnly(True)
        self.words.setFont(theme.font(-1, mono=True))
        body = kit.row(self.titles, (self.words, 1), spacing=12)
        close = kit.row(kit.STRETCH, kit.button("Close", self.accept, "primary"))
        heading = kit.label(title, "heading"), kit.label(note, "muted", wrap=True)
        self.setLayout(kit.column(*heading, (body, 1), close, margins=16))
        # Rows laid out before the style sheet applies lack its padding, and overlap.
        self.titles.ensurePolished()
        self.titles.doItemsLayout()
        self.titles.currentRowChanged.connect(self._show)
        self.titles.setCurrentRow(0)

    def _show(self, row: int) -> None:
        self.words.setPlainText(self._pages[row][1] if row >= 0 else "")


def show_requests(parent: QWidget, requests: Mapping[str, ModelRequest], endpoint: Endpoint | None) -> None:
    where = f"go to {endpoint.model} at {endpoint.base_url}" if endpoint else "be sent once you set an endpoint"
    note = f"Nothing has been sent. As things stand, exactly these words would {where}."
    pages = [
        (title, f"At most about {estimate_tokens(request.preview)} tokens.\n\n{request.preview}")
        for title, request in requests.items()
    ]
    CallsDialog(parent, "What will be sent", note if pages else "Nothing would be sent.", pages).open()


def show_recording(parent: QWidget, exchanges: Sequence[Exchange], path: Path) -> None:
    tokens, money = sum(each.reply.usage.tokens for each in exchanges), sum(each.money for each in exchanges)
    note = f"{len(exchanges):,} calls in {path.name}, newest first: {tokens:,} tokens, which cost {money:.4g}."
    pages = [(f"{n}. {e.request.role} {e.request.subject}", _page(e)) for n, e in enumerate(exchanges, 1)][::-1]
    CallsDialog(parent, "Recorded calls", note if pages else "No model has been called for this study.", pages).open()


def _page(exchange: Exchange) -> str:
    reply = exchange.reply
    tokens = f"{'about ' * reply.usage.estimated}{reply.usage.tokens} tokens"
    answer = f"[fault]\n{reply.fault.message}" if reply.fault else f"[reply, model-written]\n{reply.text}"
    facts = f"{exchange.model}, {exchange.time}, {exchange.seconds:g} s, {tokens}, cost {exchange.money:.4g}"
    return f"{facts}\nPrompt {exchange.request.prompt_hash}\n\n{exchange.request.preview}\n\n{answer}"
