"""The banner says what the checker made of a paradox."""

import threading

import pytest

from tests.solver.faults import CLASH, OUR_FAULT, TILT, leave_no_time_to_check, take_cos_for_sin
from workbench.gui.jobs import Job
from workbench.loop.search import DesignSearch
from workbench.solver import certification


@pytest.fixture(autouse=True)
def work_stays_in_this_process(monkeypatch):
    monkeypatch.setattr(Job, "in_worker", lambda self, work, seconds=0: work())


@pytest.fixture
def opened(engineer, written):
    return lambda text: engineer(written(text.removeprefix("format: 1\n")))


@pytest.fixture
def slow_check(monkeypatch):
    """The first checks run out of time, and the one in the background ends when the event is set."""
    check, check_proof, ready = certification.check, DesignSearch.check_proof, threading.Event()

    def later(*arguments):
        ready.wait(60)
        monkeypatch.setattr(certification, "check", check)
        return check_proof(*arguments)

    leave_no_time_to_check(monkeypatch)
    monkeypatch.setattr(DesignSearch, "check_proof", later)
    yield ready
    ready.set()


def test_a_false_paradox_is_undecided_and_our_fault(opened, monkeypatch):
    take_cos_for_sin(monkeypatch)
    banner = opened(TILT).banner
    assert banner.headline.text().startswith("Undecided") and OUR_FAULT in banner.advice.text()
    assert not banner.proof.isVisible()


@pytest.mark.parametrize("sound", [True, False])
def test_a_proof_is_not_yet_checked_until_the_checker_has_ruled(shell, qtbot, tmp_path, monkeypatch, slow_check, sound):
    if not sound:
        take_cos_for_sin(monkeypatch)
    (tmp_path / "study.yaml").write_text(CLASH if sound else TILT, encoding="utf-8")
    shell.open_path(tmp_path / "study.yaml")
    qtbot.waitUntil(lambda: bool(shell.session.snapshot and shell.session.snapshot.menu), timeout=60_000)
    banner = shell.page("design").banner
    assert (banner.proof.isVisible(), banner.proof.text()) == (True, "Not yet checked")
    slow_check.set()
    qtbot.waitUntil(lambda: not shell.session.snapshot.analysis.unchecked, timeout=60_000)
    if sound:
        assert banner.proof.text() == "Proof checked" and "independent" in banner.proof.toolTip()
    else:
        assert OUR_FAULT in banner.advice.text() and not banner.proof.isVisible()
        assert shell.session.snapshot.menu is None
