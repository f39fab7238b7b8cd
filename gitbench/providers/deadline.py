"""Ends calls in flight: at their deadline, when their run is cancelled, or with the process."""

import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import Self, TypeVar

from gitbench.errors import UsageError
from gitbench.providers.faults import Cancelled, timed_out

T = TypeVar("T")

LONGEST_TIMEOUT = 7 * 24 * 3600
_UNWIND_SECONDS = 1.0
_FATAL_SIGNALS = [s for s in signal.Signals if s.name in ("SIGTERM", "SIGHUP", "SIGQUIT")]


def checked_timeout(seconds: float) -> float:
    if not isinstance(seconds, int | float) or not 0 < seconds <= LONGEST_TIMEOUT:
        raise UsageError(
            f"The timeout is {seconds!r}. Give a number of seconds above 0, up to a week."
        )
    return seconds


class Scope:
    """The calls of one run. Its timeout, if it has one, replaces each runner's own."""

    def __init__(self, timeout: float | None = None) -> None:
        self.timeout = timeout
        self.cancelled = threading.Event()

    def cancel(self) -> None:
        self.cancelled.set()
        deadlines = [each for each in _watchdog.deadlines.copy() if self in (each.scope, _process)]
        for deadline in deadlines:
            deadline.fire()
        # A thread that is just starting a command must get to kill it before the process exits.
        others = [deadline for deadline in deadlines if deadline.thread != threading.get_ident()]
        give_up = time.monotonic() + _UNWIND_SECONDS
        while not _watchdog.deadlines.isdisjoint(others) and time.monotonic() < give_up:
            time.sleep(0.002)


_process = Scope()
current_scope = ContextVar("current_scope", default=_process)
"""Ambient, so that a CmdRunner or HttpRunner inside a user's function is cancelled too."""


class Deadline:
    """Guards one attempt. If it fires, the block ends in Cancelled or a timeout."""

    def __init__(self, timeout: float) -> None:
        self.scope = current_scope.get()
        self.timeout = self.scope.timeout or timeout
        self.ends_at = time.monotonic() + self.timeout
        self.thread = threading.get_ident()
        self.fired = False
        self._abort: Callable[[], object] | None = None

    def __enter__(self) -> Self:
        _watchdog.add(self)
        if self._cancelled():
            _watchdog.deadlines.discard(self)
            raise Cancelled
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        _watchdog.deadlines.discard(self)
        self._abort = None
        if self.fired and (error is None or isinstance(error, Exception)):
            raise Cancelled if self._cancelled() else timed_out(self.timeout) from None

    def on_fire(self, abort: Callable[[], object]) -> None:
        """Name what unblocks the attempt. It may be called twice, and from any thread."""
        self._abort = abort
        if self.fired:
            abort()

    def fire(self) -> None:
        self.fired = True
        self.ends_at = math.inf
        if abort := self._abort:
            abort()

    def detached(self, function: Callable[[], T]) -> T:
        """Call what cannot be interrupted in a thread, left behind if the deadline fires."""
        results: list[T] = []
        errors: list[BaseException] = []
        done = threading.Event()

        def call() -> None:
            try:
                results.append(function())
            except BaseException as error:
                errors.append(error)
            done.set()

        self.on_fire(done.set)
        threading.Thread(target=copy_context().run, args=(call,), daemon=True).start()
        wait_for(done)
        if results:
            return results[0]
        raise errors[0] if errors else Cancelled

    def _cancelled(self) -> bool:
        return self.scope.cancelled.is_set() or _process.cancelled.is_set()


class _Watchdog:
    """One thread for every deadline, which wakes only for the earliest."""

    def __init__(self) -> None:
        self.deadlines: set[Deadline] = set()
        self._changed = threading.Condition()
        self._wakes_at = math.inf
        self._thread: threading.Thread | None = None

    def add(self, deadline: Deadline) -> None:
        with self._changed:
            self.deadlines.add(deadline)
            if self._thread is None or not self._thread.is_alive():  # A fork keeps no threads.
                self._thread = threading.Thread(target=self._run, daemon=True)
                self._thread.start()
            elif deadline.ends_at < self._wakes_at:
                self._changed.notify()

    def _run(self) -> None:
        while True:
            with self._changed:
                soonest = min((each.ends_at for each in self.deadlines.copy()), default=math.inf)
                self._wakes_at = soonest
                self._changed.wait(min(soonest - time.monotonic(), LONGEST_TIMEOUT))
            now = time.monotonic()
            for deadline in self.deadlines.copy():
                if deadline.ends_at <= now:
                    deadline.fire()


_watchdog = _Watchdog()


def wait_for(event: threading.Event) -> None:
    """Wait in steps: on Windows, Ctrl-C does not interrupt a wait."""
    while not event.wait(0.2):
        pass


def _die(number: int, frame: object) -> None:
    _process.cancel()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    raise SystemExit(128 + number)  # The first process of a container outlives that.


@contextmanager
def ending_calls_on_signals() -> Iterator[None]:
    """Where a signal would end the process, end every call first. Other handlers are left alone."""
    taken = []
    if threading.current_thread() is threading.main_thread():
        taken = [number for number in _FATAL_SIGNALS if signal.getsignal(number) is signal.SIG_DFL]
    for number in taken:
        signal.signal(number, _die)
    try:
        yield
    finally:
        for number in taken:
            if signal.getsignal(number) is _die:
                signal.signal(number, signal.SIG_DFL)
