import threading

import pytest
from PySide6.QtCore import QObject
from shiboken6 import delete


def test_work_runs_off_the_gui_thread_and_reports_back_on_it(jobs, settle):
    seen = []

    def work(job):
        job.report("Halfway", 0.5)
        return threading.current_thread()

    jobs.start(
        "a", work, lambda worker: seen.append((worker, threading.current_thread())), progress=lambda *p: seen.append(p)
    )
    settle()
    progress, (worker, caller) = seen
    assert progress == ("Halfway", 0.5)
    assert worker is not caller is threading.main_thread()


def test_only_the_latest_of_a_burst_is_delivered_and_most_never_start(jobs, settle):
    started, delivered, release = [], [], threading.Event()
    for number in range(50):
        jobs.start("a", lambda job, n=number: (started.append(n), release.wait(60), n)[-1], delivered.append)
    release.set()
    settle()
    assert delivered == [49]
    assert sorted(started) == [0, 1, 49]


def test_a_cancelled_job_still_delivers_but_one_whose_owner_is_gone_does_not(jobs, settle):
    delivered, owner = [], QObject()
    jobs.start("a", lambda job: "orphan", delivered.append, owner=owner)
    delete(owner)
    jobs.start("b", lambda job: job.stop.wait(60), delivered.append).cancel()
    settle()
    assert delivered == [True]


def test_commands_take_turns_and_one_that_fails_does_not_stop_the_rest(jobs, settle):
    order = []
    for number in (2, 1, 0, 4):
        jobs.enqueue("", lambda job, n=number: order.append(4 / n), failed=lambda error: order.append("failed"))
    settle()
    assert order == [2, 4, "failed", 1]


def test_shutting_down_lets_a_decision_be_recorded_and_then_stops_the_rest(jobs):
    cancelled = []
    jobs.start("plot", lambda job: job.stop.wait(60), pytest.fail)
    jobs.enqueue("Recording", lambda job: cancelled.append(job.stop.wait(0.05)), pytest.fail)
    jobs.shut_down(grace=20)
    assert cancelled == [False]
    assert jobs.idle


def test_shutting_down_does_not_wait_for_a_long_command(jobs):
    cancelled = []
    jobs.enqueue("Solving", lambda job: cancelled.append(job.stop.wait(60)))
    jobs.shut_down(grace=0)
    assert cancelled == [True]
