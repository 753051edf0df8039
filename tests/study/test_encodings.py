import pytest

from workbench.cli import main
from workbench.workspace.workspace import Workspace

STUDY = "format: 1\nvariables: {t: {unit: °C, range: [0, 50]}}\nconstraints: {cool: 't <= 30 [°C]'}\n"


@pytest.mark.parametrize(("encoding", "times"), [("cp1252", 1), ("utf-8", 0), ("utf-16", 0)])
def test_a_study_that_is_not_unicode_says_which_encoding_was_assumed(tmp_path, capsys, encoding, times):
    (path := tmp_path / "study.yaml").write_bytes(STUDY.encode(encoding))
    assert main(["check", str(path), "--set", "t=20 degC"]) == 0
    assert capsys.readouterr().err.count("Windows-1252 was assumed") == times
    with Workspace.open(path, read_only=True) as workspace:
        assert sum("Windows-1252 was assumed" in notice for notice in workspace.snapshot.notices) == times
