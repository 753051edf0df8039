"""The user's saved endpoint, budgets and autonomy levels. The file names where a key is, and never holds one."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from workbench.agents.budgets import Budgets
from workbench.agents.endpoint import Endpoint, EndpointError, normal_url
from workbench.agents.gate import Autonomy
from workbench.agents.keys import key_for
from workbench.formats import stored
from workbench.json_files import reading_json, write_json
from workbench.locations import settings_folder
from workbench.storing import from_json, to_json


@stored("model_settings", version=1)
@dataclass(frozen=True, slots=True)
class ModelSettings:
    # pydantic hands this on to the nested dataclasses: a budget must be a number.
    __pydantic_config__ = {"allow_inf_nan": False}  # noqa: RUF012

    endpoint: Endpoint | None = None
    budgets: Budgets = field(default_factory=Budgets)
    autonomy: Autonomy = field(default_factory=Autonomy)


def settings_path() -> Path:
    return settings_folder() / "models.json"


def load_settings() -> ModelSettings:
    with reading_json(settings_path(), EndpointError, absent={"format": 1}) as saved:
        return from_json(ModelSettings, saved)


def save_settings(settings: ModelSettings) -> None:
    write_json(settings_path(), to_json(settings), private=True)


def endpoint_for(base_url: str | None, model: str | None, api_key_env: str | None) -> Endpoint:
    """The endpoint that a command names, completed from the saved settings and then from `OPENAI_BASE_URL`."""
    saved = load_settings().endpoint
    address = base_url or (saved.base_url if saved else os.environ.get("OPENAI_BASE_URL"))
    if not address:
        raise EndpointError("No model endpoint is set. Give --base-url and --model, or set one in Settings > Models.")
    # The saved key, prices and model belong to the saved address alone.
    if saved and saved.base_url == normal_url(address):
        endpoint = replace(saved, model=model or saved.model)
    elif model:
        endpoint = Endpoint(address, model)
    else:
        raise EndpointError("Name the model to call with --model.")
    if api_key_env:
        endpoint = replace(endpoint, api_key_env=api_key_env, keyring=False)
    key_for(endpoint)
    return endpoint
