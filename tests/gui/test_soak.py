import shutil

from tests.gui.monkey import Monkey, confined, counting_orphans
from workbench.ledger.audit_file.audit import verify
from workbench.locations import BUNDLED_STUDIES


def test_random_actions_raise_nothing_and_leave_the_audit_file_intact(shell, tmp_path, open_study):
    """A short share of tests/benchmarks/soak.py."""
    study = shutil.copyfile(BUNDLED_STUDIES / "l3_degradation.yaml", tmp_path / "driving.yaml")
    with confined(tmp_path), counting_orphans() as orphans:
        open_study(study)
        shell.trigger("design.run")
        monkey = Monkey(shell, 1, [study], tmp_path)
        for mode in shell.extensions.modes:
            shell.trigger(f"mode.{mode}")
            monkey.play(20)
    assert monkey.errors == []
    assert not orphans
    assert verify(tmp_path / "driving.audit.jsonl").intact
