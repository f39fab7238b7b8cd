"""Tells a few failing prompts from a runner that is broken.

Only failures since the last reply count. Failures come back faster than replies, so when there
are enough of them new calls wait, and the run stops only if every open call fails as well.
"""

import threading
from collections import Counter
from collections.abc import Callable

from gitbench.providers.faults import NO_CREDIT, SETUP, TIMEOUT, Cancelled, Fault, Kind

FEW = 5
MANY = 100
SLOW_SECONDS = 45.0


class CircuitBreaker:
    def __init__(self, patient: bool, stop_error: Callable[[Fault, int], Exception]) -> None:
        self._patient = patient
        self._stop_error = stop_error
        self._answered = False
        self._open = 0
        self._kinds: Counter[Kind] = Counter()
        self._prompts: set[int] = set()
        self._slow = 0
        self._cause: Fault | None = None
        self._broken = False
        self._cancelled = False
        self._changed = threading.Condition()

    def begin(self) -> None:
        """Open a call. Each is closed by `answered`, `failed` or `dropped`."""
        with self._changed:
            while self._open and (self._slow or self._broken) and not self._cancelled:
                self._changed.wait()
            if self._cancelled:
                raise Cancelled
            self._stop_if_broken()
            self._open += 1

    def answered(self) -> None:
        with self._changed:
            self._answered = True
            if self._cause:
                self._kinds.clear()
                self._prompts.clear()
                self._slow, self._cause, self._broken = 0, None, False
                self._changed.notify_all()
            self._open -= 1

    def failed(self, fault: Fault, prompt: int, seconds: float) -> None:
        """Close a call that has used up its attempts. Raises if the run must stop."""
        with self._changed:
            self._kinds[fault.kind] += 1
            self._prompts.add(prompt)  # Repeats of one bad prompt say nothing about the runner.
            self._slow += fault.kind.general and seconds >= SLOW_SECONDS
            if not self._broken:
                self._cause = fault
                self._broken = self._looks_broken()
            self.dropped()
            self._stop_if_broken()

    def dropped(self) -> None:
        with self._changed:
            self._open -= 1
            self._changed.notify_all()

    def worth_retrying(self, fault: Fault, seconds: float) -> bool:
        with self._changed:
            if fault.kind is SETUP and not self._answered:
                return False
            if fault.kind is TIMEOUT and seconds >= SLOW_SECONDS:
                return self._answered and not self._slow
            return self._kinds[fault.kind] < FEW

    def cancel(self) -> None:
        with self._changed:
            self._cancelled = True
            self._changed.notify_all()

    def _looks_broken(self) -> bool:
        general = sum(calls for kind, calls in self._kinds.items() if kind.general)
        if general >= FEW or self._slow >= 2 or self._kinds.total() >= MANY:
            return True
        if NO_CREDIT in self._kinds:
            return True
        if self._answered:
            return False
        return SETUP in self._kinds or (len(self._prompts) >= FEW and not self._patient)

    def _stop_if_broken(self) -> None:
        if self._broken and self._cause and not self._open:
            raise self._stop_error(self._cause, self._kinds.total())
