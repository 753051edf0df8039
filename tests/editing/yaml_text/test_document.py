import difflib
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.editing import entries
from workbench.editing.yaml_text.document import EditError, StudyText

STUDIES = Path(__file__).parents[2] / "cases" / "studies"

STYLES = """\
# Heading
format: 1
title: 'Quoted'   # kept
request: >  # folded
  A first line
  and a second line.

parameters:
    # About g
    g: 9.8 m/s^2  # gravity
    empty:
    limit: {value: 5 s, negotiable: [5, 15], owner: "Human factors"}
    long:
        value: 3 m
        negotiable:
        - 1  # low
        - 4
        # more to come
variables: {
  x: {range: [0, 1]},  # first
  y: {range: [0, 2], start: },
}
derived:
  plain: a +
    b + c
  anchored: &shared {formula: x}
  copy: *shared
include:
  - file: a.yaml
    version: "1.10"
  - b.yaml
constraints:
  NO: |
    x <= 1
      and y >= 2
  1.10: x < 2"""

texts = st.text(st.sampled_from("ab 1:#,[]{}-?'\"\\\n\t*&!|>%@`~σ≤😀\x85\u2028\ufeff\x00"), max_size=8)
values = st.recursive(
    texts, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3), max_leaves=5
)


def paths(value, prefix=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for step, child in children:
        yield (*prefix, step)
        yield from paths(child, (*prefix, step))


def changed_lines(before, after):
    return [line for line in difflib.ndiff(before.text.splitlines(), after.text.splitlines()) if line[0] in "+-"]


@settings(max_examples=100)
@given(st.data(), st.sampled_from(["\n", "\r\n"]))
def test_any_edits_read_back_in_another_yaml_reader(data, newline):
    document = StudyText(STYLES.replace("\n", newline))
    for _ in range(3):
        path = data.draw(st.sampled_from(list(paths(document.data))))
        action = data.draw(st.sampled_from(["set", "remove", "add", "rename"]))
        if action == "remove":
            document = document.remove(path)
        elif action == "rename" and isinstance(path[-1], str):
            key = data.draw(texts.filter(lambda key, d=document, p=path: d.get(*p[:-1], key) is None))
            document = document.rename(path, key)
        else:
            if action == "add":
                siblings = document.get(*path[:-1])
                path = (*path[:-1], len(siblings) if isinstance(siblings, list) else data.draw(texts))
            value = data.draw(values)
            document = document.set(path, value)
            assert document.get(*path) == value
    assert yaml.load(document.text, yaml.BaseLoader) == document.data
    assert "# Heading" in document.text
    assert "\n" not in document.text.replace(newline, "")


@pytest.mark.parametrize("name", ["l3_degradation", "flow_reactor", "awkward_names", "stock_sizes"])
def test_changing_any_one_value_changes_one_line(name):
    document = StudyText((STUDIES / f"{name}.yaml").read_text(encoding="utf-8"))
    for path in paths(document.data):
        if isinstance(old := document.get(*path), str):
            assert len(changed_lines(document, document.set(path, "7" + old))) == 2, path


@pytest.mark.parametrize(
    ("path", "value", "line"),
    [
        (("title",), "It's", "title: 'It''s'   # kept"),
        (("request",), "A first line and a 2nd line.\n", "  and a 2nd line."),
        (("parameters", "empty"), "2", "    empty: 2"),
        (("parameters", "limit", "owner"), "A, B", '    limit: {value: 5 s, negotiable: [5, 15], owner: "A, B"}'),
        (("parameters", "long", "negotiable", 0), "2", "        - 2  # low"),
        (("variables", "x", "unit"), "m", "  x: {range: [0, 1], unit: m},  # first"),
        (("derived", "plain"), "a + b + d", "    b + d"),
        (("constraints", "NO"), "x <= 3\n  and y >= 2\n", "    x <= 3"),
        (("constraints", "1.10"), "x < 2 [m]", "  1.10: x < 2 [m]"),
    ],
)
def test_an_edit_keeps_the_style_and_comment_of_its_line(path, value, line):
    document = StudyText(STYLES)
    assert changed_lines(document, document.set(path, value))[1:] == ["+ " + line]


def test_a_short_entry_grows_into_a_long_one_on_its_own_line():
    document = StudyText(STYLES)
    edited = entries.set_fields(document, "parameters", "g", {"owner": "Physics"})
    assert changed_lines(document, edited)[1:] == ["+     g: {value: 9.8 m/s^2, owner: Physics}  # gravity"]


def test_changing_an_anchored_value_leaves_its_alias_as_it_was():
    edited = StudyText(STYLES).set(("derived", "anchored", "formula"), "y")
    assert edited.get("derived", "copy") == {"formula": "x"}


def test_a_new_study_lists_its_sections_in_the_usual_order():
    document = entries.add_entries(
        entries.new_study("Pump"), "constraints", {"c": {"assert": "x <= 5 [m]", "text": ""}}
    )
    document = entries.add_entries(document, "variables", {"x": {"unit": "m", "range": ("0", "9")}})
    assert document.text == (
        "format: 1\ntitle: Pump\n\nvariables:\n  x: {unit: m, range: [0, 9]}\n\nconstraints:\n  c: x <= 5 [m]\n"
    )


def test_a_name_in_use_in_a_neighbouring_section_is_refused():
    with pytest.raises(EditError, match="g is already in use"):
        entries.add_entries(StudyText(STYLES), "variables", {"g": {"range": ["0", "1"]}})


def test_a_repeated_key_is_visible_and_either_copy_can_be_removed():
    document = StudyText("a:\n  x: 1\n  x: 2\n")
    assert list(document.get("a")) == ["x", "x (repeated)"]
    assert document.remove(("a", "x")).text == "a:\n  x: 2\n"
    assert document.rename(("a", "x (repeated)"), "y").text == "a:\n  x: 1\n  y: 2\n"


@pytest.mark.parametrize(
    "text", ["a: [1", "- a", "a: 1\n---\nb: 2", "a: *nowhere", "a: " + "[" * 99 + "]" * 99, "a: \0"]
)
def test_text_that_is_not_a_study_is_refused(text):
    with pytest.raises(EditError):
        StudyText(text)
