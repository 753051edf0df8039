import pytest

from workbench.agents.compiler.accepting import accept
from workbench.agents.compiler.classing import compile_specification
from workbench.agents.compiler.documents import from_text, from_unchecked
from workbench.editing.yaml_text.document import StudyText
from workbench.study.reader import read_text

STUDY = "format: 1\nvariables: {width: {unit: mm, range: [1, 90]}}\nconstraints: {floor: 'width >= 2 [mm]'}\n"


def kept_unchecked(text):
    """The study after the text's last fragment, which has no draft, is kept in words."""
    study = read_text(STUDY)
    compilation = compile_specification(from_text(text), study)
    assert compilation.items[-1].draft is None
    return read_text(accept(StudyText(STUDY), study, compilation, compilation.items[-1:]).text)


@pytest.mark.parametrize(
    ("opening", "item"),
    [("The following are prohibited:", "Width > 40 mm"), ("During transport:", "The width shall be below 40 mm.")],
)
def test_an_item_kept_unchecked_keeps_its_list_s_opening_and_is_not_compiled_without_it(opening, item):
    study = kept_unchecked(f"{opening}\n\n- {item}")
    assert [entry.text for entry in study.unchecked.values()] == [f"{opening} {item}"]
    assert compile_specification(from_unchecked(study), study).items[0].draft is None


def test_a_requirement_kept_unchecked_is_never_ready_when_compiled_again():
    study = kept_unchecked("## Not allowed\n\n- Width > 40 mm")
    (item,) = compile_specification(from_unchecked(study), study).items
    assert "Not allowed" in " ".join(item.draft.doubts)
