import gc
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from tests.workers import chores
from workbench import from_dict
from workbench.locations import BUNDLED_STUDIES
from workbench.loop.search import DesignSearch
from workbench.solver.verdicts import decide
from workbench.solver.watch import Abandoned, Watch
from workbench.study.errors import StudyError
from workbench.study.reader import load
from workbench.workers import pool as pools
from workbench.workers.messages import Relay
from workbench.workers.pool import Pool, WorkerLost

REACTOR = BUNDLED_STUDIES / "flow_reactor.yaml"


@pytest.fixture(scope="module")
def pool():
    pool = Pool(1, os.getpid)
    yield pool
    pool.close()


def stopping_once_begun():
    begun = threading.Event()
    return Watch(begun.is_set, lambda progress: begun.set())


def test_a_worker_reads_and_decides_as_this_process_does(pool):
    watch = pool.behind(Watch())
    for path in (REACTOR, BUNDLED_STUDIES / "survey_aircraft.yaml"):
        study = watch.compute(load, path)
        assert study == load(path)
        assert watch.compute(decide, study, watch=watch) == decide(load(path))


def test_the_deepest_formula_that_can_be_read_reaches_the_worker(pool):
    def nested(depth):
        formula = "x"
        for _ in range(depth):
            formula = f"abs(1 + 2 * {formula})"
        return from_dict({"variables": {"x": {"range": [0, 1]}}, "constraints": {"c": f"{formula} >= 0"}})

    study = nested(1)
    for depth in range(10, 200, 5):
        try:
            study = nested(depth)
        except StudyError:
            break
    assert depth > 10
    assert pool.run(partial(decide, study)).verdict == "feasible"


def test_a_study_is_sent_once_comes_back_as_itself_and_is_forgotten_with_it(pool):
    studies = [load(REACTOR), pool.run(partial(load, REACTOR))]
    for study in studies:
        (first, back), (second, _) = (pool.run(partial(chores.identify, study)) for _ in range(2))
        assert first == second
        assert back is study
    gc.collect()
    pool.run(os.getpid)
    before = pool.run(chores.count_studies)
    del studies, study, back, _
    gc.collect()
    pool.run(os.getpid)
    assert pool.run(chores.count_studies) == before - 2


def test_errors_keep_their_kind_and_words_and_faults_say_where_they_happened(pool, tmp_path):
    with pytest.raises(StudyError) as here:
        load(tmp_path / "missing.yaml")
    with pytest.raises(StudyError) as there:
        pool.run(partial(load, tmp_path / "missing.yaml"))
    assert (str(there.value), there.value.faults) == (str(here.value), here.value.faults)
    with pytest.raises(ZeroDivisionError, match="In the worker process"):
        pool.run(partial(divmod, 1, 0))
    with pytest.raises(TypeError, match="pickle"):
        pool.run(threading.Lock)


def test_partial_results_arrive_in_order_whatever_the_work_prints(pool):
    seen = []
    pool.run(partial(Relay(seen.append).each, chores.chatter))
    assert seen == [0, 1, 2]


def test_work_that_heeds_a_cancellation_gives_what_it_has_and_keeps_its_worker(pool):
    before, watch = pool.run(os.getpid), stopping_once_begun()
    assert pool.run(partial(chores.cooperate, watch), cancelled=watch.cancelled, grace=60) == "what was found so far"
    assert pool.run(os.getpid) == before


def test_work_that_ignores_a_cancellation_is_ended_and_its_neighbour_is_done_again(pool, tmp_path):
    losses, neighbour, watch = [], stopping_once_begun(), stopping_once_begun()
    pool.on_loss = lambda: losses.append(1)
    before = pool.run(os.getpid)
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(pool.run, partial(chores.wait_for, tmp_path / "go", neighbour))
        with pytest.raises(Abandoned) as stopped:
            pool.behind(watch).compute(chores.hold_the_interpreter, watch)
        (tmp_path / "go").touch()
        assert waiting.result() != before
    assert stopped.value.cancelled
    assert not losses


def test_a_search_that_ignores_its_time_limit_is_undecided(pool, monkeypatch):
    monkeypatch.setattr(pools, "_OVERRUN_SECONDS", 0.0)
    watch = Watch(run=lambda work, seconds: pool.run(partial(chores.hold_the_interpreter, Watch()), seconds))
    analysis = DesignSearch(load(REACTOR), time_limit=0.05, watch=watch).analyse()
    assert analysis.verdict == "undecided"
    assert "time limit" in analysis.note


def test_work_is_done_again_after_a_crash_but_not_after_two(pool, tmp_path):
    losses = []
    pool.on_loss = lambda: losses.append(1)
    assert pool.run(partial(chores.die_once, tmp_path / "died")) == "done"
    assert losses == [1]
    with pytest.raises(WorkerLost):
        pool.run(partial(os._exit, 9))


def test_long_work_gets_further_workers_and_closing_ends_them_all(tmp_path, monkeypatch):
    monkeypatch.setattr(pools, "_BUSY_SECONDS", 0.0)
    pool = Pool(2, os.getpid)
    with ThreadPoolExecutor() as threads:
        long = threads.submit(pool.run, partial(chores.wait_for, tmp_path / "never", Watch()))
        while not pool.workers or pool.run(os.getpid) == pool.workers[0].process.pid:
            time.sleep(0.02)
        processes = [worker.process for worker in pool.workers]
        pool.close()
        assert isinstance(long.exception(), Abandoned)
    assert [process.poll() is not None for process in processes] == [True, True]


def test_a_busy_worker_ends_with_a_caller_that_is_killed_and_runs_nothing_from_its_folder(tmp_path):
    (tmp_path / "pickle.py").write_text("raise SystemExit('a file in the current folder was run')")
    script = """
import os
from tests.workers import chores
from workbench.solver.watch import Watch
from workbench.workers.pool import shared
watch = shared().behind(Watch(report=lambda progress: os._exit(7)))
watch.compute(chores.cooperate, watch)
"""
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    # The worker inherits the pipe for errors, so this returns only once both processes have gone.
    ended = subprocess.run(
        [sys.executable, "-P", "-c", script], cwd=tmp_path, env=environment, capture_output=True, timeout=60
    )
    assert (ended.returncode, ended.stderr) == (7, b"")
