import itertools
import threading
import time
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitbench.run.executor import run_all
from tests.providers.runner_tools import eventually


@given(st.integers(0, 400), st.integers(1, 9), st.none() | st.integers(1, 12))
def test_every_task_is_done_once(n, jobs, ahead):
    cancelled = threading.Event()
    results = run_all(iter(range(n)), lambda task: -task, jobs, cancelled.set, ahead=ahead)
    assert sorted(results, reverse=True) == [-task for task in range(n)]
    assert not cancelled.is_set()


@pytest.mark.parametrize("ahead", [None, 4])
def test_jobs_run_at_once_and_no_more(ahead):
    barrier = threading.Barrier(4, timeout=10)

    def work(task):
        barrier.wait()
        return threading.get_ident()

    assert len(set(run_all(range(20), work, 4, barrier.abort, ahead=ahead))) == 4


def test_results_come_as_they_finish():
    release = threading.Event()

    def work(task):
        assert task or release.wait(10)
        return task

    with closing(run_all(range(6), work, 4, release.set)) as results:
        assert sorted(itertools.islice(results, 5)) == [1, 2, 3, 4, 5]
        release.set()
        assert list(results) == [0]


def test_ahead_keeps_the_order_and_bounds_the_start():
    release, started = threading.Event(), []

    def work(task):
        started.append(task)
        assert task or release.wait(10)
        return task

    with closing(run_all(range(50), work, 4, release.set, ahead=6)) as results:
        threading.Timer(0.2, release.set).start()
        assert list(itertools.islice(results, 6)) == [0, 1, 2, 3, 4, 5]
    assert sorted(started) == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize("jobs", [1, 4])
def test_endless_tasks_wait_for_the_consumer_and_end_with_it(jobs):
    cancelled, started = threading.Event(), []
    with closing(run_all(itertools.count(), started.append, jobs, cancelled.set)) as results:
        next(results)
        time.sleep(0.05)
    assert cancelled.is_set()
    assert len(started) <= jobs + 256


@pytest.mark.parametrize("jobs", [1, 4])
@pytest.mark.parametrize("kind", [OSError, KeyboardInterrupt])
def test_the_first_error_is_raised_and_nothing_new_starts(jobs, kind):
    cancelled, started = threading.Event(), []

    def work(task):
        started.append(task)
        if task == 0:
            raise kind("first")
        cancelled.wait(10)
        raise ValueError("a consequence")

    with pytest.raises(kind, match="first"):
        list(run_all(range(50), work, jobs, cancelled.set))
    assert cancelled.is_set()
    assert len(started) <= jobs


def test_an_error_in_the_tasks_is_raised():
    with pytest.raises(ZeroDivisionError):
        list(run_all((1 / n for n in (2, 1, 0)), str, 4, threading.Event().set))


def test_closing_waits_for_work_that_ends_but_not_for_work_that_hangs():
    cancelled, release, started, ended = threading.Event(), threading.Event(), [], []

    def work(task):
        started.append(task)
        if task:
            (cancelled if task == 1 else release).wait(20)
        else:
            assert eventually(lambda: len(started) == 3)
        ended.append(task)

    with closing(run_all(range(3), work, 3, cancelled.set)) as results:
        next(results)
    assert ended == [0, 1]
    release.set()
