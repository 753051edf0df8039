import pytest

from workbench.locations import BUNDLED_STUDIES
from workbench.study.reader import load
from workbench.workspace.copies import is_bundled, own_copy

BUNDLED = sorted(BUNDLED_STUDIES.glob("*.yaml"))


@pytest.mark.parametrize("bundled", BUNDLED, ids=lambda path: path.stem)
def test_a_copy_is_the_same_study_with_its_includes_and_tool_files(bundled):
    copy = own_copy(bundled)
    assert is_bundled(bundled) and not is_bundled(copy)
    study = load(copy)
    assert study == load(bundled)
    for tool in study.simulators.values():
        for name in filter(None, (tool.template, tool.fmu, *tool.files)):
            assert (copy.parent / name).exists() == (bundled.parent / name).exists()


def test_the_users_edits_to_a_copy_are_kept():
    own_copy(BUNDLED[0]).write_text("mine")
    assert own_copy(BUNDLED[0]).read_text() == "mine"
