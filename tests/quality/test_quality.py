from dataclasses import replace
from xml.etree import ElementTree

import pytest

from workbench.cli import main
from workbench.locations import BUNDLED_STUDIES
from workbench.quality import testing
from workbench.quality.comparison import compare_files
from workbench.quality.lint import lint
from workbench.quality.suggestions import suggest_examples
from workbench.study.reader import load, read_text

HEAD = "format: 1\nvariables: {x: {unit: m, range: [0, 10]}, y: {range: [-1, 1]}}\nconstraints:\n"


@pytest.mark.parametrize("path", sorted(BUNDLED_STUDIES.glob("*.yaml")), ids=lambda path: path.stem)
def test_every_bundled_study_has_examples_that_hold(path):
    assert main(["test", str(path)]) == 0
    assert any(example.kind == "poison" for example in load(path).examples.values())


def test_weak_examples_are_reported_and_a_wrong_one_fails(tmp_path):
    study, results = tmp_path / "s.yaml", tmp_path / "results.xml"
    text = f"{HEAD}  short: x <= 5 [m]\nexamples:\n  far: {{kind: golden, values: {{x: 1}}}}\n"
    report = testing.test_study(read_text(text))
    assert report.without_poison == ("short",)
    assert [m.description.split(", ")[1] for m in report.survivors] == [
        "with its limit raised by 5 %",
        "with its limit lowered by 5 %",
    ]
    study.write_text(text)
    assert (main(["test", str(study)]), main(["test", str(study), "--strict"])) == (0, 1)
    study.write_text(text + '  "<odd>": {kind: poison, constraint: short, values: {x: 5}}\n')
    assert main(["test", str(study), "--junit", str(results)]) == 1
    assert [
        case.get("name") for case in ElementTree.parse(results).iter("testcase") if case.find("failure") is not None
    ] == ["<odd>"]


def test_an_error_is_not_the_failure_that_a_poison_example_expects():
    study = read_text(f"{HEAD}  c: ln(y) < 0\nexamples: {{e: {{kind: poison, constraint: c, values: {{y: -1}}}}}}")
    assert not testing.test_study(study).passed


def test_suggested_examples_hold_and_catch_every_mutation():
    study = replace(load(BUNDLED_STUDIES / "l3_degradation.yaml"), examples={})
    report = testing.test_study(replace(study, examples={e.name: e for e in suggest_examples(study, 100)}))
    assert (report.passed, report.without_poison, report.survivors) == (True, (), ())


def test_lint_names_each_kind_of_needless_constraint():
    constraints = {
        "tight": "x <= 4 [m]",
        "loose": "x^2 <= 25 [m^2]",
        "vacuous": "x <= 11 [m]",
        "hopeless": "x >= 11 [m]",
        "domain": "sqrt(y) <= 5",
    }
    study = read_text(
        HEAD + "".join(f"  {name}: {text}\n" for name, text in constraints.items()) + "parameters: {spare: 1}"
    )
    found = {remark.name: remark.kind for remark in lint(study, 100).remarks}
    assert found == {"loose": "redundant", "vacuous": "always true", "hopeless": "never true", "spare": "unused"}


def test_a_constraint_that_bites_in_one_case_or_at_one_deviation_is_not_always_true():
    extra = "parameters: {p: 2, q: {value: 2, tolerance: 1.5}}\ncases: {hot: {values: {p: 0}}}"
    study = read_text(f"{HEAD}  a: y <= p\n  b: -y <= q\n  c: x <= 4 [m]\n{extra}")
    assert lint(study, 100).remarks == ()


def test_versions_of_a_library_are_compared_by_meaning(tmp_path):
    old = {
        "a": "mass <= 12 [kg]",
        "b": "span >= 2 [m]",
        "c": "gap <= 2 [m]",
        "d": "load <= top",
        "e": "stress <= strength / 1.5",
        "f": "k <= 1",
        "gone": "k > 0",
    }
    new = {
        "a": "mass <= 10 [kg]",
        "b": "span >= 1 [m]",
        "c": "2000 [mm] >= gap",
        "d": "load <= top",
        "e": "stress <= strength / 2",
        "f": "k >= 0",
        "fresh": "k > 0",
    }
    for name, constraints, top in (("old", old, 5), ("new", new, 6)):
        lines = "".join(f"  {key}: {text}\n" for key, text in constraints.items())
        (tmp_path / f"{name}.yaml").write_text(f"format: 1\nparameters: {{top: {top} N}}\nconstraints:\n{lines}")
    found = {d.name: d.kind for d in compare_files(tmp_path / "old.yaml", tmp_path / "new.yaml", 100).differences}
    assert found == {
        "a": "tightened",
        "b": "loosened",
        "c": "reworded",
        "d": "loosened",
        "e": "tightened",
        "f": "changed",
        "gone": "removed",
        "fresh": "added",
        "top": "changed",
    }
