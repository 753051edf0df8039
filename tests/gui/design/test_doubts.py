import pytest

from workbench.study.reader import load

STUDY = """parameters:
  hook: 20 mt  # from the crane's plate
  blades: 7
  rotor: 1200 rpm
variables:
  cargo: {unit: t, range: [0, 50]}
derived:
  passing: {formula: blades * rotor, unit: Hz}
constraints:
  worthwhile: cargo >= 5 [t]
  lifted: cargo <= hook
"""


def test_a_doubt_stands_until_it_is_mended_or_marked(engineer, written, shell):
    path = written(STUDY)
    design = engineer(path)
    bar = design.view.doubts
    assert "1 of 2" in bar.title.text()
    assert "'mt' is ambiguous" in bar.words.text()
    design.click(bar.remedies[0])
    assert "hook: 20 t  # from the crane's plate" in path.read_text()
    assert shell.session.snapshot.study.parameters["hook"].unit.text == "t"
    assert "2π" in bar.words.text()
    signing = shell.show_mode("signoff")
    design.settle()
    assert any("2π" in line for line in signing.monitor.reading.summary.caveats)
    design.click(signing.doubts.meant)
    assert load(path).remarks["derived", "passing"].meant == ("two_pi",)
    assert bar.isHidden() and signing.doubts.isHidden()


def test_a_remedy_does_not_save_other_unsaved_edits(engineer, written, shell):
    path = written(STUDY)
    design, before = engineer(path), path.read_text()
    author = shell.page("author").author
    author.edit("Title", lambda document: document.set(["title"], "Crane"))
    design.click(design.view.doubts.remedies[0])
    assert (shell.mode, path.read_text()) == ("author", before)
    assert "20 t " in author.draft.text
    author.saving.save()
    design.settle()


def test_a_second_root_is_ended_by_keeping_one(engineer, written):
    path = written("""variables: {load: {range: [3, 4]}}
unknowns:
  sway: {range: [-5, 5], equation: sway^2 == load}
constraints: {small: sway <= 3}
""")
    design = engineer(path)
    design.press("run")
    bar = design.view.doubts
    assert "more than one root" in bar.words.text()
    design.click(bar.remedies[1])
    assert (load(path).unknowns["sway"].low, load(path).unknowns["sway"].high) == pytest.approx((0, 5))
    assert bar.isHidden()
