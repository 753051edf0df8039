"""The user's saved endpoint, budgets and autonomy levels. The file names where a key is, and never holds one."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from pathlib import Path

from workbench.agents.budgets import Budgets
from workbench.agents.endpoint import Endpoint, EndpointError
from workbench.agents.gate import Autonomy
from workbench.files import decode, write_atomically
from workbench.formats import reading, stored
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
    path = settings_path()
    try:
        saved = json.loads(decode(path.read_bytes()))
    except FileNotFoundError:
        return ModelSettings()
    except (OSError, ValueError, RecursionError) as error:
        raise EndpointError(f"{path}: the model settings cannot be read: {error}") from error
    with reading(path, EndpointError):
        return from_json(ModelSettings, saved)


def save_settings(settings: ModelSettings) -> None:
    path = settings_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, json.dumps(to_json(settings), indent=2).encode() + b"\n", private=True)
