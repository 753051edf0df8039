"""The bytes that are hashed or signed for a piece of JSON."""

from __future__ import annotations

import hashlib
import json


def canonical(value: object) -> bytes:
    """The same bytes for the same JSON, whatever its spacing, line endings and order of members."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"), default=str).encode()


def digest(value: object) -> str:
    """The SHA-256 of `canonical`, in hexadecimal. Stored evidence rests on it, so it must never change."""
    return hashlib.sha256(canonical(value)).hexdigest()
