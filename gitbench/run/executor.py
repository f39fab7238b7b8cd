"""Runs tasks on several threads, and stops cleanly."""

import threading
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from contextvars import copy_context
from queue import Empty, SimpleQueue
from typing import Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_GRACE_SECONDS = 0.5
_BACKLOG = 256


def run_all(
    tasks: Iterable[T],
    work: Callable[[T], R],
    jobs: int,
    cancel: Callable[[], None],
    *,
    ahead: int | None = None,
) -> Generator[R, None, None]:
    """Yield `work(task)` for each task, as they finish. Use it in `contextlib.closing`.

    With `ahead`, task number n starts only once the results of all tasks up to n - `ahead` have
    been yielded and dealt with.

    If `work` raises, or the iterator is interrupted or closed early, nothing new starts, `cancel`
    is called, and work in flight gets half a second to end before it is left behind.
    """
    if jobs == 1:
        try:
            for task in tasks:
                yield work(task)
        except BaseException:
            cancel()
            raise
        return
    pool = _Pool(tasks, work, jobs, ahead)
    try:
        yield from pool.results()
    except BaseException:
        pool.stop()
        cancel()
        pool.join()
        raise


class _Pool(Generic[T, R]):
    """Workers take their own next task, so that none waits for the consumer to hand it one."""

    def __init__(
        self, tasks: Iterable[T], work: Callable[[T], R], jobs: int, ahead: int | None
    ) -> None:
        self._tasks = iter(tasks)
        self._work = work
        self._jobs = jobs
        self._ahead = ahead
        self._taken = 0
        self._open: dict[int, None] = {}  # Started and not yet dealt with, oldest first.
        self._stopped = False
        self._changed = threading.Condition()
        self._outcomes: SimpleQueue[tuple[int, R] | BaseException | None] = SimpleQueue()
        self._threads: list[threading.Thread] = []

    def results(self) -> Generator[R, None, None]:
        while len(self._threads) < self._jobs and not self._stopped:
            thread = threading.Thread(target=copy_context().run, args=(self._serve,), daemon=True)
            thread.start()
            self._threads.append(thread)
        serving = len(self._threads)
        while serving:
            outcome = self._next_outcome()
            if outcome is None:
                serving -= 1
            elif isinstance(outcome, BaseException):
                raise outcome
            else:
                yield outcome[1]
                with self._changed:
                    del self._open[outcome[0]]
                    self._changed.notify()

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            self._changed.notify_all()

    def join(self) -> None:
        give_up = time.monotonic() + _GRACE_SECONDS
        for thread in self._threads:
            thread.join(give_up - time.monotonic())

    def _next_outcome(self) -> tuple[int, R] | BaseException | None:
        while True:
            with suppress(Empty):  # In steps: on Windows, Ctrl-C does not interrupt a wait.
                return self._outcomes.get(timeout=0.2)

    def _has_room(self) -> bool:
        if self._ahead and self._open and self._taken - next(iter(self._open)) >= self._ahead:
            return False
        return len(self._open) < self._jobs + _BACKLOG

    def _take(self) -> tuple[int, T] | None:
        with self._changed:
            self._changed.wait_for(lambda: self._stopped or self._has_room())
            if not self._stopped:
                for task in self._tasks:
                    number = self._taken
                    self._taken += 1
                    self._open[number] = None
                    if self._has_room():
                        self._changed.notify()
                    return number, task
        return None

    def _serve(self) -> None:
        failure = None
        try:
            while taken := self._take():
                self._outcomes.put((taken[0], self._work(taken[1])))
        except BaseException as error:
            failure = error
        self.stop()
        self._outcomes.put(failure)
