"""How many attempts may be in flight: halved when the runner struggles, regained as it answers."""

import threading

from gitbench.providers.faults import Cancelled

_REGAINED = 0.125  # Of a place, for each attempt that went through.


class Throttle:
    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._limit = float(jobs)
        self._flying = 0
        self._round = 0
        self._closed = False
        self._changed = threading.Condition()

    def enter(self) -> int:
        """Wait for a place. Returns a ticket for `leave`."""
        with self._changed:
            while self._flying + 1 > self._limit and not self._closed:
                self._changed.wait()
            if self._closed:
                raise Cancelled
            self._flying += 1
            return self._round

    def leave(self, ticket: int, *, strained: bool) -> None:
        with self._changed:
            if not strained:
                self._limit = min(self._jobs, self._limit + _REGAINED)
            elif ticket == self._round:  # Attempts that were sent together halve it only once.
                self._round += 1
                self._limit = max(1.0, self._limit / 2)
            self._flying -= 1
            self._changed.notify(max(0, int(self._limit) - self._flying))

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
