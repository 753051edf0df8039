"""Which model to call and where. Nothing here contacts anything."""

from __future__ import annotations

import ipaddress
import json
import os
import re
from dataclasses import dataclass
from urllib.parse import urlsplit, urlunsplit

DEFAULT_HOST = "https://api.openai.com/v1"
_API_VERSION = re.compile(r"api-version=[\w.-]{1,40}", re.ASCII)
_OWN_FIELDS = (
    "model",
    "messages",
    "stream",
    "n",
    "max_tokens",
    "max_completion_tokens",
    "response_format",
    "temperature",
)
"""The budgets, the record and the reading of replies rest on these."""


class EndpointError(ValueError):
    """An endpoint, its key or its settings cannot be used."""


@dataclass(frozen=True, slots=True)
class Endpoint:
    base_url: str
    model: str
    api_key_env: str = ""
    """The environment variable that holds this endpoint's key."""
    keyring: bool = False
    """The system keyring holds a key under this endpoint's address."""
    timeout: float = 60.0
    reply_tokens: int = 2048
    temperature: float | None = None
    price_in: float = 0.0
    """Money per million tokens sent, in the user's currency."""
    price_out: float = 0.0
    extra_body: str = ""
    """A JSON object of further fields for each request, as text."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "base_url", normal_url(self.base_url))
        if not self.model.strip():
            raise EndpointError("Name the model to call.")
        if not (self.timeout > 0 and self.reply_tokens > 0 and self.price_in >= 0 and self.price_out >= 0):
            raise EndpointError("The time-out and the reply limit must be positive, and prices cannot be negative.")
        if taken := [name for name in self.extra_fields if name in _OWN_FIELDS]:
            raise EndpointError(f"The workbench sets '{taken[0]}' itself, so it cannot be an extra field.")

    @property
    def extra_fields(self) -> dict[str, object]:
        try:
            fields = json.loads(self.extra_body.strip() or "{}")
            json.dumps(fields, allow_nan=False)
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise EndpointError('Write the extra fields as one JSON object, such as {"enable_thinking": false}.')
        return fields

    @property
    def azure(self) -> bool:
        """It has Azure's classic form, which takes the key in a header of its own."""
        return bool(urlsplit(self.base_url).query)

    @property
    def local(self) -> bool:
        host = urlsplit(self.base_url).hostname or ""
        try:
            return ipaddress.ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"

    @property
    def ambient(self) -> bool:
        """This is the endpoint for which the `OPENAI_*` environment variables were set."""
        try:
            return self.base_url == normal_url(os.environ.get("OPENAI_BASE_URL") or DEFAULT_HOST)
        except EndpointError:
            return False


def normal_url(text: str) -> str:
    """One spelling for each address, so that a key can be tied to it."""
    try:
        parts = urlsplit(text.strip())
        port = parts.port
    except ValueError as error:
        raise EndpointError(f"The endpoint's address cannot be read: {error}.") from error
    if "@" in parts.netloc or (parts.query and not _API_VERSION.fullmatch(parts.query)) or parts.fragment:
        # The address is not repeated, since such parts often hold a secret.
        raise EndpointError(
            "The endpoint's address cannot hold a user name, a password, '#', or any '?' but ?api-version=."
        )
    if parts.scheme not in ("http", "https") or not parts.hostname or any(c.isspace() for c in text.strip()):
        raise EndpointError(f"{text!r} is not an endpoint's address. Write one like http://127.0.0.1:8080/v1.")
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
    if port is not None and port != {"http": 80, "https": 443}[parts.scheme]:
        host += f":{port}"
    return urlunsplit((parts.scheme, host, parts.path.rstrip("/").removesuffix("/chat/completions"), parts.query, ""))
