"""The user's saved endpoint, budgets and autonomy levels. The file names where a key is, and never holds one."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from workbench.agents.budgets import Budgets
from workbench.agents.endpoint import Endpoint, EndpointError
from workbench.agents.gate import Autonomy
from workbench.files import decode, write_atomically
from workbench.locations import settings_folder

FORMAT = 1


@dataclass(frozen=True, slots=True)
class ModelSettings:
    # pydantic hands this on to the nested dataclasses: a misspelt budget must not silently mean the default.
    __pydantic_config__ = {"extra": "forbid", "allow_inf_nan": False}  # noqa: RUF012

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
    if not isinstance(saved, dict) or not isinstance(version := saved.pop("format", None), int):
        raise EndpointError(f"{path}: this is not a file of model settings, since it has no format number.")
    if version > FORMAT:
        raise EndpointError(f"{path}: format {version} needs a newer version of the workbench.")

    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(ModelSettings).validate_python(saved)
    except ValidationError as error:
        faults = "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
        raise EndpointError(f"{path}: {faults}") from None


def save_settings(settings: ModelSettings) -> None:
    path = settings_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, json.dumps({"format": FORMAT, **asdict(settings)}, indent=2).encode() + b"\n", private=True)
