"""The bytes that are hashed or signed for a piece of JSON."""

from __future__ import annotations

import hashlib
import json


def canonical(value: object) -> bytes:
    """The same bytes for the same JSON, whatever its spacing, line endings and order of members."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"), default=str).encode()


def digest(value: object) -> str:
    return hashlib.sha256(canonical(value)).hexdigest()
