from workbench.quality.comparison import compare_files
from workbench.quality.lint import lint
from workbench.study.reader import read_text

STUDY = """format: 1
sets: {bay: 1..3}
functions:
  half(a): a / 2
parameters:
  load: 4
  weight[bay]: [1, 2, 3]
variables:
  x[bay]: {range: [0, 10]}
  speed: {range: [1, 9]}
unknowns:
  root: {range: [0, 9], equation: root^2 == load}
constraints:
  small[i in bay]: half(x[i]) * weight[i] <= 4
  fast: speed >= root
cases:
  heavy: {values: {load: 9}}
"""


def differences(tmp_path, *edits, text=STUDY):
    (tmp_path / "old.yaml").write_text(text)
    for before, after in edits:
        text = text.replace(before, after)
    (tmp_path / "new.yaml").write_text(text)
    return {(d.name, d.kind) for d in compare_files(tmp_path / "old.yaml", tmp_path / "new.yaml").differences}


def test_a_family_that_changes_in_one_way_is_one_difference(tmp_path):
    assert differences(tmp_path, ("<= 4", "<= 3")) == {("small[i in bay]", "tightened")}
    assert differences(tmp_path, ("a / 2", "a / 3")) == {("small[i in bay]", "loosened"), ("half", "changed")}
    assert differences(tmp_path, ("[1, 2, 3]", "[1, 5, 3]")) == {("small[2]", "tightened"), ("weight[2]", "changed")}
    assert differences(tmp_path, ("1..3", "1..4"), ("[1, 2, 3]", "[1, 2, 3, 4]")) == {
        ("bay", "changed"),
        *((f"{name}[4]", "added") for name in ("weight", "x", "small")),
    }


def test_a_changed_equation_or_setting_changes_what_rests_on_it(tmp_path):
    assert differences(tmp_path, ("root^2", "root^3")) == {("root", "changed"), ("fast", "changed")}
    assert differences(tmp_path, ("[1, 9]", "[1, 9], per_case: true")) == {("speed", "changed"), ("fast", "changed")}


def test_a_library_is_compared_without_the_studys_names_and_sets(tmp_path):
    text = "format: 1\nfunctions:\n  f(a): k * a\nconstraints:\n  a[i in 1..2]: y[i] <= i\n  b[r in run]: z[r] <= 1\n"
    text += "  c: f(w) <= 1\nsets: {unused: 1..2}"
    assert differences(tmp_path, text=text) == set()
    assert differences(tmp_path, ("<= i", "<= i - 1"), ("<= 1", "<= 2"), text=text) == {
        ("a[i in 1..2]", "tightened"),
        ("b[r in run]", "changed"),
        ("c", "loosened"),
    }


def test_lint_speaks_once_for_a_family_and_follows_equations():
    text = STUDY.replace("[1, 9]", "[1, 9], per_case: true").replace("bay: 1..3", "bay: 1..3, idle: 1..2")
    text = text.replace("  load: 4", "  load: 4\n  spare[1..50]: 1").replace("a / 2", "a / 2\n  never(a): a")
    remarks = lint(read_text(text.replace("<= 4", "<= 11"))).remarks
    assert {(remark.kind, remark.name) for remark in remarks} == {
        ("unused", "spare[1..50]"),
        ("unused", "idle"),
        ("unused", "never(a)"),
        ("always true", "small[i in bay]"),
    }
    assert remarks[-1].message.startswith("For small[1], small[2]: ")
