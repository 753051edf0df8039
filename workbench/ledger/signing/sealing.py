"""A private key under a passphrase: scrypt gives the key for AES-GCM."""

from __future__ import annotations

import os
import secrets
import threading
import unicodedata
from dataclasses import dataclass
from typing import TYPE_CHECKING

from workbench.ledger.errors import Refused
from workbench.ledger.signing.asking import Prompt, ask

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

PASSPHRASE_VARIABLE = "WORKBENCH_PASSPHRASE"
_SALT, _NONCE = 16, 12
_SEALED_BYTES = _SALT + _NONCE + 32 + 16
_TRIES = 3

_turn = threading.Lock()
_opened: dict[Sealed, bytes] = {}


@dataclass(frozen=True, slots=True)
class Sealed:
    """A private key as it is stored under a passphrase. Raises ValueError if either part has the wrong length."""

    key: str
    """The public half, which the cipher vouches for."""
    content: bytes
    """Salt, nonce and ciphertext."""

    def __post_init__(self) -> None:
        if len(self.content) != _SEALED_BYTES or len(bytes.fromhex(self.key)) != 32:
            raise ValueError("not a sealed key")

    def open(self, owner: str) -> bytes:
        """The private half. The passphrase is asked for once, and only this process remembers the result.

        `WORKBENCH_PASSPHRASE` is used in place of asking. Raises Refused if the right one is not given.
        """
        with _turn:
            if self not in _opened:
                _opened[self] = self._ask(owner)
            return _opened[self]

    def _ask(self, owner: str) -> bytes:
        if given := os.environ.get(PASSPHRASE_VARIABLE):
            if seed := self._with(given):
                return seed
            raise Refused(f"{PASSPHRASE_VARIABLE} does not hold the passphrase of your key. Nothing was signed.")
        text = f"Your records are signed with the key of {owner}, which has a passphrase."
        for _ in range(_TRIES):
            if (given := ask(Prompt("Unlock your key", text, "Passphrase", secret=True))) is None:
                raise Refused(f"Your key has a passphrase. Give it at a terminal, or in {PASSPHRASE_VARIABLE}.")
            if not given:
                break
            if seed := self._with(given):
                return seed
            text = "That is not the passphrase. Try again."
        raise Refused("Your key stays locked, so nothing was signed or recorded.")

    def _with(self, passphrase: str) -> bytes | None:
        from cryptography.exceptions import InvalidTag

        salt, nonce, rest = self.content[:_SALT], self.content[_SALT : _SALT + _NONCE], self.content[_SALT + _NONCE :]
        try:
            return _cipher(passphrase, salt).decrypt(nonce, rest, self.key.encode())
        except InvalidTag:
            return None


def seal(key: str, seed: bytes, passphrase: str) -> Sealed:
    """Encrypt a private half with a new salt and nonce. This process can then open it without asking."""
    salt, nonce = secrets.token_bytes(_SALT), secrets.token_bytes(_NONCE)
    sealed = Sealed(key, salt + nonce + _cipher(passphrase, salt).encrypt(nonce, seed, key.encode()))
    _opened[sealed] = seed
    return sealed


def _cipher(passphrase: str, salt: bytes) -> AESGCM:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM
    from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

    typed = unicodedata.normalize("NFC", passphrase).encode(errors="surrogatepass")
    return AESGCM(Scrypt(salt, length=32, n=2**17, r=8, p=1).derive(typed))
