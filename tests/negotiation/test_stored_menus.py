import json
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from tests.negotiation.studies import case
from workbench.negotiation.menu import Menu
from workbench.storing import from_json, to_json


@pytest.mark.parametrize("name", ["l3_degradation", "several_conflicts", "awkward_names"])
def test_a_menu_survives_json_unchanged(name):
    menu = replace(case(name)[1], margin=Fraction(1, 3))
    assert from_json(Menu, json.loads(json.dumps(to_json(menu)))) == menu


def test_a_menu_of_format_1_still_opens():
    record = json.loads((Path(__file__).parents[1] / "formats" / "menu-1.json").read_text(encoding="utf-8"))
    assert from_json(Menu, record).option("max_deceleration").concessions[0].smallest == Fraction("3.6")


@pytest.mark.parametrize(
    ("damage", "words"), [({"format": 2}, "format 2"), ({"options": [{}]}, "options.0.id"), ({"margin": "x"}, "margin")]
)
def test_a_later_or_damaged_menu_is_refused(damage, words):
    with pytest.raises(ValueError, match=words):
        from_json(Menu, to_json(case("l3_degradation")[1]) | damage)
