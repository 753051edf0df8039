"""The user's saved endpoint, budgets and autonomy levels. The file names where a key is, and never holds one."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from workbench.agents.budgets import Budgets
from workbench.agents.endpoint import Endpoint, EndpointError
from workbench.agents.gate import Autonomy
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
