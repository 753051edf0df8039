from functools import cache
from pathlib import Path

import yaml

from workbench.negotiation.builder import build_menu
from workbench.study.reader import load, read_text

STUDIES = Path(__file__).parents[1] / "cases" / "studies"
PATIENCE = 200


def study_of(**sections):
    return read_text(yaml.safe_dump({"format": 1, **sections}, sort_keys=False))


def menu_of(study, **settings):
    return build_menu(study, time_limit=PATIENCE, **settings)


@cache
def case(name):
    """A study of tests/cases and its menu."""
    study = load(STUDIES / f"{name}.yaml")
    return study, menu_of(study)


def of_kind(menu, kind):
    return [option for option in menu.options if option.kind == kind]
