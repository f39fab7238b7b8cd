"""Runs tasks on several threads, and stops cleanly."""

import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context
from queue import Empty, SimpleQueue
from typing import Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_GRACE_SECONDS = 0.5
_IDLE_SECONDS = 0.02
_TURN_SECONDS = 0.0005
_BACKLOG = 256
"""Tasks queued beyond those running, so that no worker waits while the consumer is busy."""


def run_all(
    tasks: Iterable[T],
    work: Callable[[T], R],
    jobs: int,
    cancel: Callable[[], None],
    *,
    ahead: int | None = None,
    meanwhile: Callable[[], None] | None = None,
) -> Generator[R, None, None]:
    """Yield `work(task)` for each task, as they finish. Use it in `contextlib.closing`.

    With `ahead`, results come in the tasks' order, and at most that many are open at a time.
    `tasks` is read only in the consumer's thread, and with one job `work` runs there too.
    `meanwhile` is called there at most once, when there is nothing to do but wait.

    If `work` raises, or the iterator is interrupted or closed early, nothing new starts, `cancel`
    is called, and work in flight gets half a second to end before it is left behind.
    """
    pool = _Pool(work, jobs, in_order=ahead is not None, meanwhile=meanwhile)
    try:
        if jobs == 1:
            yield from map(work, tasks)
            return
        with _short_turns():
            for task in tasks:
                pool.submit(task)
                yield from pool.results(leave=(ahead or jobs + _BACKLOG) - 1)
            yield from pool.results(leave=0)
    except BaseException:
        pool.stop()
        cancel()
        pool.join()
        raise
    pool.stop()


@contextmanager
def _short_turns() -> Iterator[None]:
    """Keep a busy consumer from holding up the workers.

    A call needs the GIL back a dozen times, and by default waits 5 ms for it each time.
    """
    usual = sys.getswitchinterval()
    if usual <= _TURN_SECONDS:  # Another pool has shortened them, and will undo that.
        yield
        return
    sys.setswitchinterval(_TURN_SECONDS)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)


class _Pool(Generic[T, R]):
    def __init__(
        self,
        work: Callable[[T], R],
        jobs: int,
        *,
        in_order: bool,
        meanwhile: Callable[[], None] | None,
    ) -> None:
        self._meanwhile = meanwhile
        self._work, self._jobs, self._in_order = work, jobs, in_order
        self._submitted = self._yielded = 0
        self._stopped = False
        self._tasks: SimpleQueue[tuple[int, T] | None] = SimpleQueue()
        self._outcomes: SimpleQueue[tuple[int, R] | BaseException] = SimpleQueue()
        self._early: dict[int, R] = {}
        self._threads: list[threading.Thread] = []

    def submit(self, task: T) -> None:
        self._tasks.put((self._submitted, task))
        self._submitted += 1
        if len(self._threads) < self._jobs:
            thread = threading.Thread(target=copy_context().run, args=(self._serve,), daemon=True)
            thread.start()
            self._threads.append(thread)

    def results(self, leave: int) -> Iterator[R]:
        """What is ready, waiting for more while over `leave` tasks are open."""
        while self._submitted - self._yielded > leave or not self._outcomes.empty():
            number, result = self._next_outcome()
            self._early[number if self._in_order else self._yielded] = result
            while self._yielded in self._early:
                self._yielded += 1
                yield self._early.pop(self._yielded - 1)

    def stop(self) -> None:
        self._stopped = True
        for _ in self._threads:
            self._tasks.put(None)

    def join(self) -> None:
        give_up = time.monotonic() + _GRACE_SECONDS
        for thread in self._threads:
            thread.join(give_up - time.monotonic())

    def _next_outcome(self) -> tuple[int, R]:
        while True:
            with suppress(Empty):  # In steps: on Windows, Ctrl-C does not interrupt a wait.
                outcome = self._outcomes.get(timeout=_IDLE_SECONDS if self._meanwhile else 0.2)
                break
            if meanwhile := self._meanwhile:
                self._meanwhile = None
                meanwhile()
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome

    def _serve(self) -> None:
        try:
            while (taken := self._tasks.get()) and not self._stopped:
                self._outcomes.put((taken[0], self._work(taken[1])))
        except BaseException as error:
            self._stopped = True
            self._outcomes.put(error)
