from xml.etree import ElementTree

import pytest

from workbench.formulas.reading import parse
from workbench.gui.typeset import to_mathml, to_svg


@pytest.mark.parametrize(
    ("formula", "reading"),
    [
        ("a - (b - c)", "a−(b−c)"),
        ("(-2)^2 * (a + b)", "(−2)2⋅(a+b)"),
        ("exp(-k * t) - -a * b", "exp(−k⋅t)−(−a⋅b)"),
        ("1 < sigma_max <= 2 [m/s^2]", "1<σmax≤2m/s²"),
        ("not (a < b or c != d)", "not(a<borc≠d)"),
        ("abs(x) >= 1e-9", "|x|≥1×10−9"),
    ],
)
def test_brackets_and_signs_keep_the_formulas_meaning(formula, reading):
    assert "".join(ElementTree.fromstring(to_mathml(parse(formula))).itertext()) == reading


def test_an_image_needs_no_font():
    svg = to_svg(parse("if(x > 1, sqrt(a) / 2, 0)"), colour="#123456")
    assert "<path" in svg and "#123456" in svg and "<text" not in svg


def test_a_formula_too_deep_to_set_quickly_is_an_ellipsis():
    assert to_mathml(parse("1 / (1 + " * 15 + "x" + ")" * 15)) == '<math display="block"><mo>…</mo></math>'


def test_chinese_names_are_set_as_text_and_not_as_boxes():
    svg = to_svg(parse("转速 / 2 <= 上限_a"))
    assert "".join(each.text for each in ElementTree.fromstring(svg).findall(".//{*}text")) == "转速上限"
    assert "wide-" not in svg
