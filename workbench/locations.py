"""Where the product's own data and the user's folders are."""

from __future__ import annotations

import os
from pathlib import Path

import platformdirs

_APPLICATION = "caaf-workbench"
_PACKAGE = Path(__file__).resolve().parent
# A wheel and the frozen build carry the data inside the package; a checkout keeps it alongside.
_DATA = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent

RESOURCES = _DATA / "resources"
BUNDLED_STUDIES = _DATA / "constraints"

STUDY_SUFFIXES = (".yaml", ".yml")
AUDIT_SUFFIX = ".audit.jsonl"
REQUESTS_SUFFIX = ".requests"
TEAM_FOLDER = "workbench-team"
PLUGIN_GROUP = "workbench.simulators"
"""The entry points under which packages offer simulators."""


def settings_folder() -> Path:
    """Settings, keys and the list of trusted tools."""
    return _user_folder("settings", platformdirs.user_config_path(_APPLICATION, appauthor=False))


def data_folder() -> Path:
    """Autosaved drafts and other work that has no file of its own yet."""
    return _user_folder("data", platformdirs.user_data_path(_APPLICATION, appauthor=False))


def cache_folder() -> Path:
    """Files that can be deleted at any time."""
    return _user_folder("cache", platformdirs.user_cache_path(_APPLICATION, appauthor=False))


def studies_folder() -> Path:
    """The user's own copies of the bundled studies."""
    return _user_folder("studies", platformdirs.user_documents_path() / "CAAF Workbench")


def _user_folder(name: str, default: Path) -> Path:
    home = os.environ.get("WORKBENCH_HOME")
    return Path(home) / name if home else default
