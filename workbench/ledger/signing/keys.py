"""Ed25519 keys. A public key is 64 hexadecimal digits; the private half stays in the user's settings folder."""

from __future__ import annotations

import hashlib
import os
import re
import secrets
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.formats import check_format
from workbench.json_files import reading_json, write_json
from workbench.ledger.errors import LedgerError, Refused
from workbench.ledger.signing.sealing import Sealed, seal
from workbench.locations import settings_folder

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

FORMAT = 2
"""Of a key with a passphrase. One without is still written in format 1."""
KEY_VARIABLE = "WORKBENCH_KEY"
"""Names a key file to use in place of the one in the settings folder."""

_PRIME = 2**255 - 19
_EIGHTH = 0x05FC536D880238B13933C6D305ACDFD5F098EFF289F4C345B027B2C28F95E826
_SMALL_ORDER = (1, _PRIME - 1, 0, _EIGHTH, _PRIME - _EIGHTH)
"""The y of each point of order 1, 2, 4 or 8. Anybody can sign for such a key."""


@dataclass(frozen=True)
class Signer:
    """A person's name and private key. The name is only a claim: a team's roster says whose key it is."""

    name: str
    secret: bytes | Sealed = field(repr=False)

    @property
    def protected(self) -> bool:
        """Whether the private half is under a passphrase."""
        return isinstance(self.secret, Sealed)

    def unlock(self) -> bytes:
        """The private half. Only this needs the passphrase, if there is one, and raises Refused without it."""
        return self.secret.open(self.name) if isinstance(self.secret, Sealed) else self.secret

    @cached_property
    def key(self) -> str:
        """The public half, which is known without the passphrase."""
        if isinstance(self.secret, Sealed):
            return self.secret.key
        return self._private.public_key().public_bytes_raw().hex()

    def sign(self, message: bytes) -> str:
        """The signature of exactly these bytes, in hexadecimal. Raises Refused if the key stays locked."""
        return self._private.sign(message).hex()

    @cached_property
    def _private(self) -> Ed25519PrivateKey:
        from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

        return Ed25519PrivateKey.from_private_bytes(self.unlock())


def new_signer(name: str) -> Signer:
    """A random key, which is not saved. Raises LedgerError for a name that is empty or cannot be printed."""
    if not name.strip() or not name.isprintable():
        raise LedgerError("A key needs the name of the person who will sign with it.")
    return Signer(name.strip(), secrets.token_bytes(32))


def is_signed_by(key: str, signature: str, message: bytes) -> bool:
    """False, and never an error, for a malformed key or signature, and for a key that anybody could sign for."""
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

    try:
        Ed25519PublicKey.from_public_bytes(bytes.fromhex(key)).verify(bytes.fromhex(signature), message)
    except (InvalidSignature, ValueError):
        return False
    return not _has_small_order(key)


def _has_small_order(key: str) -> bool:
    return int.from_bytes(bytes.fromhex(key), "little") % 2**255 % _PRIME in _SMALL_ORDER


def parse_key(text: str) -> str:
    """A public key as it was pasted, perhaps from a message that wrapped it.

    Raises LedgerError if it is malformed, or is one that anybody could sign for.
    """
    key = "".join(text.split()).lower()
    if not re.fullmatch(r"[0-9a-f]{64}", key):
        raise LedgerError("A public key is 64 hexadecimal digits. Its owner gets it from `workbench key show`.")
    if _has_small_order(key):
        raise LedgerError("Anybody could sign for this public key, so it is refused. Ask its owner for a real one.")
    return key


def fingerprint(key: str) -> str:
    """A name for a key that is short enough to read out on the telephone."""
    digits = hashlib.sha256(key.encode()).hexdigest()
    return "-".join(digits[start : start + 4] for start in range(0, 16, 4))


def key_path() -> Path:
    """Where the user's key is or would be: the file that `WORKBENCH_KEY` names, or one in the settings folder."""
    return Path(os.environ.get(KEY_VARIABLE) or settings_folder() / "signing-key.json")


def own_key() -> Signer | None:
    """The user's key, if they have made one. A damaged one raises LedgerError, and is never taken for none."""
    path = key_path()
    return read_key(path) if os.environ.get(KEY_VARIABLE) or path.exists() else None


def require_key() -> Signer:
    """As `own_key`, but raises Refused if there is none."""
    if signer := own_key():
        return signer
    raise Refused("This needs your signing key, and you have none yet. Make one with `workbench key new NAME`.")


def create_key(name: str, passphrase: str = "") -> Signer:
    """Make the user's key and save it. Raises Refused if there is one already, which is left as it is."""
    path = key_path()
    if path.exists():
        raise Refused(f"You already have a signing key, in {path}. Move that file away first to make another.")
    signer = new_signer(name)
    write_key(path, signer, passphrase)
    return signer


def set_passphrase(passphrase: str) -> None:
    """Protect the user's key with a new passphrase, or with none."""
    write_key(key_path(), require_key(), passphrase)


def write_key(path: Path, signer: Signer, passphrase: str = "") -> None:
    """Replace the file atomically, readable by its owner alone. With no passphrase the key is in the clear.

    Raises LedgerError if it cannot be written, and Refused if the key stays locked.
    """
    content = {"format": FORMAT if passphrase else 1, "name": signer.name, "public": signer.key}
    if passphrase:
        content["sealed"] = seal(signer.key, signer.unlock(), passphrase).content.hex()
    else:
        content["private"] = signer.unlock().hex()
    try:
        write_json(path, content, private=True)
    except OSError as error:
        raise LedgerError(f"{path}: the key cannot be saved ({error.strerror}).") from error


def read_key(path: Path) -> Signer:
    """Asks for no passphrase. Raises LedgerError if the file is unreadable, damaged or of a newer format."""
    with reading_json(path, LedgerError, "Restore this signing key from a backup, or move it away.") as content:
        check_format(content, FORMAT if "sealed" in content else 1)
        if "sealed" in content:
            return Signer(str(content["name"]), Sealed(content["public"], bytes.fromhex(content["sealed"])))
        signer = Signer(str(content["name"]), bytes.fromhex(content["private"]))
        if signer.key != content["public"]:
            raise ValueError("the two halves of the key do not match")
        return signer
