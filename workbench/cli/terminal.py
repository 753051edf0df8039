"""Questions for the person at a terminal. A script is asked nothing."""

from __future__ import annotations

import os
import sys
from contextlib import AbstractContextManager, nullcontext

from workbench.cli.exits import UsageError
from workbench.cli.output import warn
from workbench.ledger.signing.asking import Prompt, ask, asking_through


def asking_at_terminal() -> AbstractContextManager[None]:
    attended = all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))
    return asking_through(_answer) if attended else nullcontext()


def new_passphrase() -> str:
    from workbench.ledger.signing.sealing import PASSPHRASE_VARIABLE

    first = ask(Prompt("", "Choose a passphrase. A forgotten one cannot be recovered.", "New passphrase", secret=True))
    if not (passphrase := os.environ.get(PASSPHRASE_VARIABLE) if first is None else first):
        raise UsageError(f"No passphrase was given. Type one at a terminal, or put it in {PASSPHRASE_VARIABLE}.")
    if first and ask(Prompt("", "", "Once more", secret=True)) != first:
        raise UsageError("The two passphrases differ, so nothing was changed.")
    return passphrase


def _answer(prompt: Prompt) -> str:
    from getpass import getpass

    if words := f"{prompt.title}{'.' * prompt.title[-1:].isalpha()} {prompt.text}".strip():
        warn(words)
    if prompt.secret:
        try:
            return getpass(f"{prompt.field}: ")
        except EOFError:
            return ""
    print(f"{prompt.field}: ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()
