"""Finding and storing keys. A key is tied to one address, and is never written to a file or a message."""

from __future__ import annotations

import contextlib
import os
import re

from workbench.agents.endpoint import Endpoint, EndpointError

_SERVICE = "caaf-workbench"
_INSTEAD = "Put it in an environment variable, and name that variable instead."


def key_for(endpoint: Endpoint) -> str:
    """The key that was given for this endpoint, or nothing."""
    if endpoint.api_key_env:
        return _from_environment(endpoint.api_key_env)
    if endpoint.keyring:
        return _from_keyring(endpoint)
    return checked_key(os.environ.get("OPENAI_API_KEY", "")) if endpoint.ambient else ""


def checked_key(key: str) -> str:
    key = key.strip()
    if not re.fullmatch(r"[!-~]*", key):
        raise EndpointError("The key holds a space, a line break or another character that no key has.")
    return key


def store_key(endpoint: Endpoint, key: str) -> None:
    import keyring
    from keyring.errors import KeyringError

    try:
        keyring.set_password(_SERVICE, endpoint.base_url, checked_key(key))
        kept = keyring.get_password(_SERVICE, endpoint.base_url)
    except (KeyringError, OSError) as error:
        raise EndpointError(f"The system keyring is missing or locked, so the key was not saved. {_INSTEAD}") from error
    if kept != checked_key(key):
        raise EndpointError(
            f"The system keyring is switched off or stores nothing, so the key was not saved. {_INSTEAD}"
        )


def forget_key(endpoint: Endpoint) -> None:
    import keyring
    from keyring.errors import KeyringError

    with contextlib.suppress(KeyringError, OSError):
        keyring.delete_password(_SERVICE, endpoint.base_url)


def checked_variable(variable: str) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w*", variable):
        # What was typed is not repeated: it may be the key itself.
        raise EndpointError("Give the name of the environment variable that holds the key, not the key.")
    return variable


def _from_environment(variable: str) -> str:
    if key := checked_key(os.environ.get(checked_variable(variable), "")):
        return key
    named = f" {variable}" if variable.isupper() else ""
    raise EndpointError(f"The environment variable{named} that should hold the key is not set.")


def _from_keyring(endpoint: Endpoint) -> str:
    import keyring
    from keyring.errors import KeyringError

    try:
        key = keyring.get_password(_SERVICE, endpoint.base_url)
    except (KeyringError, OSError) as error:
        raise EndpointError("The system keyring is missing or locked, so the key cannot be read.") from error
    if not key:
        raise EndpointError(f"The system keyring has no key for {endpoint.base_url}. Enter it in Settings > Models.")
    return checked_key(key)
